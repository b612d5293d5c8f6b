core_sources += files(
  'pfo-line-sources.c',
)
