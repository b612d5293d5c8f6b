core_sources += files(
  'pfo-file-pairing.c',
  'pfo-line-alignment.c',
  'pfo-line-changes.c',
  'pfo-line-costs.c',
  'pfo-line-edits.c',
  'pfo-line-matching.c',
  'pfo-line-sources.c',
  'pfo-line-subject.c',
  'pfo-line-summer.c',
  'pfo-line-sums.c',
  'pfo-loop-costs.c',
)
