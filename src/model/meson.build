core_sources += files(
  'pfo-error.c',
  'pfo-columns.c',
  'pfo-index.c',
  'pfo-profile.c',
  'pfo-report.c',
  'pfo-run-build.c',
  'pfo-run-freeze.c',
  'pfo-run-sum-loops.c',
  'pfo-run-sum.c',
  'pfo-run-validate.c',
  'pfo-run.c',
  'pfo-strings.c',
)
