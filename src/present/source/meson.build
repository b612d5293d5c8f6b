core_sources += files(
  'pfo-line-comparison.c',
  'pfo-line-table.c',
  'pfo-source-code.c',
  'pfo-source-links.c',
  'pfo-source-lister.c',
  'pfo-source-listing.c',
  'pfo-source-words.c',
)
