ui_sources += files(
  'pfo-run-actions.c',
  'pfo-run-row.c',
  'pfo-sidebar.c',
)
