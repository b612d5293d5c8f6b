core_sources += files(
  'pfo-remarks-clang.c',
  'pfo-remarks-gcc.c',
  'pfo-remarks.c',
)
