ui_sources += files(
  'pfo-export-dialog.c',
  'pfo-export-work.c',
  'pfo-file-stamp.c',
  'pfo-open.c',
  'pfo-recent.c',
  'pfo-recovery.c',
  'pfo-reload-bar.c',
  'pfo-save.c',
)
