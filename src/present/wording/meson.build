core_sources += files(
  'pfo-format.c',
  'pfo-gate-words.c',
  'pfo-history-words.c',
  'pfo-locale.c',
  'pfo-match-remarks.c',
  'pfo-memory-limit.c',
  'pfo-results.c',
  'pfo-run-facts.c',
  'pfo-thread-names.c',
)
