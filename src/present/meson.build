core_sources += files(
  'pfo-chart-spec.c',
)
