core_sources += files(
  'pfo-perf-process.c',
  'pfo-perf-remedy.c',
  'pfo-process-family.c',
  'pfo-record-commit.c',
  'pfo-record-input.c',
  'pfo-record-more.c',
  'pfo-record-plan.c',
  'pfo-record-schedule.c',
  'pfo-record-variant.c',
  'pfo-record.c',
)
