ui_sources += files(
  'pfo-calls-page.c',
  'pfo-flame-pane.c',
  'pfo-module-menu.c',
  'pfo-modules-page.c',
  'pfo-facts-card.c',
  'pfo-overview-page.c',
  'pfo-pages.c',
  'pfo-part-panel.c',
  'pfo-table-page.c',
  'pfo-view-bar.c',
  'pfo-welcome-page.c',
)
