core_sources += files(
  'pfo-auto-deck.c',
  'pfo-deck.c',
)
