ui_sources += files(
  'pfo-details-dock.c',
  'pfo-details-pane.c',
  'pfo-editor.c',
  'pfo-note-entry.c',
  'pfo-selection-table.c',
  'pfo-source-gutter.c',
  'pfo-source-pane.c',
  'pfo-source-view.c',
)
