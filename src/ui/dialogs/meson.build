ui_sources += files(
  'pfo-about.c',
  'pfo-list-setting.c',
  'pfo-preferences.c',
  'pfo-record-dialog.c',
  'pfo-record-form.c',
  'pfo-record-rounds.c',
  'pfo-shortcuts.c',
)
