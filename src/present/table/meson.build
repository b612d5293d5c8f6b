core_sources += files(
  'pfo-arrange.c',
  'pfo-cell.c',
  'pfo-listing.c',
  'pfo-table.c',
)
