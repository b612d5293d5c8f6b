core_sources += files(
  'pfo-cells.c',
  'pfo-decoder.c',
  'pfo-folder.c',
  'pfo-import.c',
  'pfo-lines.c',
  'pfo-reader.c',
  'pfo-readers.c',
  'pfo-scan.c',
  'pfo-sniff.c',
  'pfo-source.c',
  'pfo-unwrap.c',
)
subdir('maqao')
