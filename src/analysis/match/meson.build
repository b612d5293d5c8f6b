core_sources += files(
  'pfo-figures.c',
  'pfo-groups.c',
  'pfo-loop-matching.c',
  'pfo-match-functions.c',
  'pfo-match-regions.c',
  'pfo-matching.c',
  'pfo-module-matching.c',
  'pfo-sort.c',
  'pfo-spellings.c',
)
