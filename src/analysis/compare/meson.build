core_sources += files(
  'pfo-buckets.c',
  'pfo-compare-ranking.c',
  'pfo-compare.c',
  'pfo-gate.c',
  'pfo-outlier.c',
  'pfo-sequential.c',
  'pfo-statistics.c',
)
