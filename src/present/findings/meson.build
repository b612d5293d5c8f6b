core_sources += files(
  'pfo-find-change.c',
  'pfo-find-cost.c',
  'pfo-find-quality.c',
  'pfo-find-scaling.c',
  'pfo-find-threads.c',
  'pfo-findings.c',
)
