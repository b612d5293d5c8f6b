/* The change after each round of a recording, and its interval as that narrows. */
#pragma once

#include "analysis/compare/pfo-gate.h"
#include "present/charts/pfo-chart-spec.h"

/* In percent of the baseline. */
typedef struct
{
  guint round, run;
  double change;
  double low, high; /* NAN in the first few rounds */
} PfoRoundResult;

PfoRoundResult pfo_round_result_of (const PfoGate *gate, const PfoScope *scope);

/* `results` holds at least one PfoRoundResult. The chart is of the run that the last one is about. */
PfoChartSpec *pfo_chart_rounds (const GArray *results, double threshold);
