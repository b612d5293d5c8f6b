core_sources += files(
  'pfo-binary-search.c',
  'pfo-binary.c',
  'pfo-debug-info.c',
  'pfo-elf-symbols.c',
  'pfo-symbol-table.c',
  'pfo-unwind.c',
)
