core_sources += files(
  'pfo-maqao-build.c',
  'pfo-maqao-facts.c',
  'pfo-maqao-groups.c',
  'pfo-maqao-headings.c',
  'pfo-maqao-html.c',
  'pfo-maqao-nest.c',
  'pfo-maqao-page.c',
  'pfo-maqao-sheet.c',
  'pfo-maqao-text.c',
)
