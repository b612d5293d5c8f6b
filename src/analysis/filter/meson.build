core_sources += files(
  'pfo-filter-apply.c',
  'pfo-filter.c',
  'pfo-filtered-run.c',
  'pfo-stack-edit.c',
)
