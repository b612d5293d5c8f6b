ui_sources += files(
  'pfo-calls-page.c',
  'pfo-flame-pane.c',
  'pfo-module-menu.c',
  'pfo-overview-page.c',
  'pfo-pages.c',
  'pfo-table-page.c',
  'pfo-view-bar.c',
  'pfo-welcome-page.c',
)
