core_sources += files(
  'pfo-activity.c',
  'pfo-calltree-graph.c',
  'pfo-calltree-stacks.c',
  'pfo-calltree-draft.c',
  'pfo-calltree.c',
  'pfo-filter-apply.c',
  'pfo-filter.c',
  'pfo-stack-edit.c',
)
