core_sources += files(
  'pfo-perf-process.c',
  'pfo-perf-remedy.c',
  'pfo-record-plan.c',
  'pfo-record-schedule.c',
  'pfo-record.c',
)
