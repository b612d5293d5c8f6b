core_sources += files(
  'pfo-breakdown.c',
)
