core_sources += files(
  'pfo-scaling-factors.c',
  'pfo-scaling.c',
)
