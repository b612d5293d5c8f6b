core_sources += files(
  'pfo-category.c',
  'pfo-compile-options.c',
  'pfo-demangle.c',
  'pfo-module-name.c',
  'pfo-namespace.c',
  'pfo-symbol-key.c',
  'pfo-symbol-parts.c',
  'pfo-symbol-shorten.c',
  'pfo-symbol.c',
)
