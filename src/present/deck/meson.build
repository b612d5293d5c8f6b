core_sources += files(
  'pfo-deck-slide.c',
  'pfo-deck-steps.c',
  'pfo-deck.c',
  'pfo-story-titles.c',
  'pfo-story.c',
  'pfo-view-certainty.c',
  'pfo-view-next.c',
)
