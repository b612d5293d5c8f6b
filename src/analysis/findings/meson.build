core_sources += files(
  'pfo-findings.c',
)
