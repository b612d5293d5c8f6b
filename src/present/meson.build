core_sources += files(
  'pfo-chart-spec.c',
  'pfo-module-paints.c',
  'pfo-locale.c',
)
