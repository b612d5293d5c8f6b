core_sources += files(
  'pfo-advice-notes.c',
  'pfo-advice-wording.c',
  'pfo-check-wording.c',
  'pfo-issue-remedies.c',
  'pfo-issue-wording.c',
  'pfo-loop-columns.c',
)
