core_sources += files(
  'pfo-table-csv.c',
  'pfo-table-json.c',
  'pfo-table-markdown.c',
  'pfo-table-text.c',
  'pfo-table-writer.c',
)
