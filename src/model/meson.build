core_sources += files(
  'pfo-error.c',
)
