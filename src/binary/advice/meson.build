core_sources += files(
  'pfo-dead-ends.c',
  'pfo-effect-aarch64.c',
  'pfo-effect-x86.c',
  'pfo-effect.c',
  'pfo-loop-body.c',
  'pfo-loop-streams.c',
  'pfo-loop-trace.c',
)
