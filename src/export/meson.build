core_sources += files(
  'pfo-folded.c',
  'pfo-exact-number.c',
  'pfo-export.c',
  'pfo-html-flame.c',
  'pfo-html-source.c',
  'pfo-text-source.c',
  'pfo-html-table.c',
  'pfo-html.c',
  'pfo-markup.c',
  'pfo-picture.c',
  'pfo-run-json.c',
  'pfo-svg.c',
  'pfo-table-csv.c',
  'pfo-table-json.c',
  'pfo-table-markdown.c',
  'pfo-table-text.c',
  'pfo-table-writer.c',
)

core_sources += import('gnome').compile_resources('pfo-html-resources', 'html.gresource.xml', c_name: 'pfo_html')
