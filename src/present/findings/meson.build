core_sources += files(
  'pfo-find-builds.c',
  'pfo-find-change.c',
  'pfo-find-cost.c',
  'pfo-find-history.c',
  'pfo-find-names.c',
  'pfo-find-noise.c',
  'pfo-find-experiment.c',
  'pfo-find-loops.c',
  'pfo-find-quality.c',
  'pfo-find-scaling.c',
  'pfo-find-threads.c',
  'pfo-findings.c',
)
