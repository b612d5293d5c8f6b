core_sources += files(
  'pfo-study-slides.c',
  'pfo-source-finder.c',
  'pfo-study.c',
  'pfo-run-pack.c',
  'pfo-run-schema.c',
  'pfo-run-unpack.c',
  'pfo-study-anonymise.c',
  'pfo-study-complete.c',
  'pfo-study-file.c',
  'pfo-study-names.c',
  'pfo-study-open.c',
  'pfo-study-pack.c',
)
