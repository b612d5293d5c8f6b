ui_sources += files(
  'pfo-document.c',
  'pfo-filter-list.c',
  'pfo-item.c',
  'pfo-items.c',
  'pfo-memory-use.c',
  'pfo-navigation.c',
  'pfo-row-item.c',
  'pfo-session.c',
  'pfo-settings.c',
  'pfo-view-options.c',
  'pfo-work.c',
)
