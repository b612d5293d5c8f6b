core_sources += files(
  'pfo-cost-changes.c',
  'pfo-cost-columns.c',
  'pfo-cost-rows.c',
  'pfo-cost-view.c',
)
