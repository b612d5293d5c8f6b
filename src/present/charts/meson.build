core_sources += files(
  'pfo-chart-spec.c',
  'pfo-compare-charts.c',
  'pfo-cost-charts.c',
  'pfo-module-paints.c',
  'pfo-part-charts.c',
  'pfo-part-headlines.c',
  'pfo-part-words.c',
  'pfo-parts.c',
  'pfo-rounds-chart.c',
  'pfo-scaling-charts.c',
)
