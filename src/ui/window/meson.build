ui_sources += files(
  'pfo-banner.c',
  'pfo-filter-bar.c',
  'pfo-page-stack.c',
  'pfo-page-switcher.c',
  'pfo-search-bar.c',
  'pfo-timeline-dock.c',
  'pfo-window-actions.c',
  'pfo-window.c',
  'pfo-work-bar.c',
)
