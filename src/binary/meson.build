core_sources += files(
  'pfo-binary-cache.c',
  'pfo-binary-search.c',
  'pfo-binary.c',
  'pfo-code-hash.c',
  'pfo-code-source-sums.c',
  'pfo-code-source.c',
  'pfo-debug-info.c',
  'pfo-debug-sections.c',
  'pfo-disassembly.c',
  'pfo-elf-symbols.c',
  'pfo-kernel-symbols.c',
  'pfo-loop-nest.c',
  'pfo-mapping.c',
  'pfo-symbol-table.c',
  'pfo-unwind.c',
)
subdir('advice')
