ui_sources += files(
  'pfo-cell-view.c',
  'pfo-column-chooser.c',
  'pfo-column-layout.c',
  'pfo-heading.c',
  'pfo-row-copy.c',
  'pfo-row-list.c',
  'pfo-row-menu.c',
  'pfo-row-order.c',
  'pfo-table-columns.c',
  'pfo-table-grid.c',
  'pfo-table-view.c',
)
