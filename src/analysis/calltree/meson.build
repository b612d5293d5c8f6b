core_sources += files(
  'pfo-call-changes.c',
  'pfo-call-nodes.c',
  'pfo-call-reroutes.c',
  'pfo-calltree-align.c',
  'pfo-calltree-cut.c',
  'pfo-calltree-draft.c',
  'pfo-calltree-fold.c',
  'pfo-calltree-graft.c',
  'pfo-calltree-graph.c',
  'pfo-calltree-stacks.c',
  'pfo-calltree.c',
)
