core_sources += files(
  'pfo-call-flame.c',
  'pfo-call-table.c',
)
