core_sources += files(
  'pfo-binary-search.c',
  'pfo-binary.c',
  'pfo-code-source.c',
  'pfo-debug-info.c',
  'pfo-disassembly.c',
  'pfo-elf-symbols.c',
  'pfo-loop-nest.c',
  'pfo-symbol-table.c',
  'pfo-unwind.c',
)
