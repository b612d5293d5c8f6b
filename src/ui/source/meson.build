ui_sources += files(
  'pfo-source-choices.c',
  'pfo-source-geometry.c',
  'pfo-source-head.c',
  'pfo-source-page.c',
  'pfo-source-painter.c',
  'pfo-source-pane.c',
  'pfo-source-sheet-input.c',
  'pfo-source-sheet.c',
  'pfo-source-syntax.c',
)
