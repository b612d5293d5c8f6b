core_sources += files(
  'pfo-index.c',
  'pfo-memory.c',
  'pfo-parallel.c',
  'pfo-sort.c',
)

subdir('lazy')
