ui_sources += files(
  'pfo-deck-work.c',
  'pfo-presenter.c',
  'pfo-slide-list.c',
  'pfo-slide-view.c',
  'pfo-slide-words.c',
  'pfo-speaker-view.c',
)
