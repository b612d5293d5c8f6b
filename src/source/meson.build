core_sources += files(
  'pfo-line-map.c',
  'pfo-run-sources.c',
  'pfo-source-build.c',
  'pfo-source-check.c',
  'pfo-source-extent.c',
  'pfo-source-file.c',
  'pfo-source-finder.c',
  'pfo-source-git.c',
  'pfo-source-loops.c',
  'pfo-source-text.c',
  'pfo-sources.c',
)
