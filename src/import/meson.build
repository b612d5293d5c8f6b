core_sources += files(
  'pfo-cells.c',
  'pfo-scan.c',
)
