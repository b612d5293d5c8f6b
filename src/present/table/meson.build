core_sources += files(
  'pfo-arrange-noise.c',
  'pfo-arrange.c',
  'pfo-cell-names.c',
  'pfo-cell.c',
  'pfo-table.c',
)
