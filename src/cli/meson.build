cli_sources = files(
  'pfo-cli-export.c',
  'pfo-cli-table.c',
  'pfo-cli-memory.c',
  'pfo-cli-options.c',
  'pfo-cli-query.c',
  'pfo-cli-record.c',
  'pfo-cli.c',
  'main.c',
)
