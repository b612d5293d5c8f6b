ui_sources += files(
  'pfo-presenter.c',
  'pfo-slide-list.c',
  'pfo-slide-view.c',
)
