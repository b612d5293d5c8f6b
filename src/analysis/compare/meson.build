core_sources += files(
  'pfo-bucket-figures.c',
  'pfo-buckets.c',
  'pfo-builds.c',
  'pfo-compare-ranking.c',
  'pfo-compare.c',
  'pfo-gate.c',
  'pfo-outlier.c',
  'pfo-sequential.c',
  'pfo-statistics.c',
)
