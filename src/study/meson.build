core_sources += files(
  'pfo-source-finder.c',
  'pfo-study.c',
)
