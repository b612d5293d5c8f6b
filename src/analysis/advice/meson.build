core_sources += files(
  'pfo-loop-advice.c',
  'pfo-summary.c',
)
