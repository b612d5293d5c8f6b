ui_sources += files(
  'pfo-chart-input.c',
  'pfo-chart-view.c',
)
