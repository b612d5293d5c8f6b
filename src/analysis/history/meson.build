core_sources += files(
  'pfo-history.c',
  'pfo-series.c',
  'pfo-steps.c',
)
