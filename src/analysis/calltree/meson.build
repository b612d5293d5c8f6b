core_sources += files(
  'pfo-calltree-draft.c',
  'pfo-calltree-graph.c',
  'pfo-calltree-stacks.c',
  'pfo-calltree.c',
)
