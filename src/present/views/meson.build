core_sources += files(
  'pfo-view-calls.c',
  'pfo-view-compare.c',
  'pfo-view-costs.c',
  'pfo-view-details.c',
  'pfo-view-findings.c',
  'pfo-view-flame.c',
  'pfo-view-gate.c',
  'pfo-view-lines.c',
  'pfo-view-runs.c',
  'pfo-view-scaling.c',
  'pfo-view-threads.c',
  'pfo-view-timeline.c',
)
