core_sources += files(
  'pfo-listing.c',
  'pfo-chart-spec.c',
  'pfo-module-paints.c',
  'pfo-locale.c',
)
