core_sources += files(
  'pfo-buckets.c',
  'pfo-compare.c',
  'pfo-statistics.c',
)
