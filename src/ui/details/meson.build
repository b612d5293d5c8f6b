ui_sources += files(
  'pfo-advice-pane.c',
  'pfo-details-dock.c',
  'pfo-details-pane.c',
  'pfo-editor.c',
  'pfo-note-entry.c',
  'pfo-selection-table.c',
)
