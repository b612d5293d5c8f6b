core_sources += files(
  'pfo-scaling.c',
)
