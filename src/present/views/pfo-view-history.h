/* What the history view shares with its chart and the findings. */
#pragma once

#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view-builder.h"
#include "present/wording/pfo-history-words.h"

/* Makes `request` the comparison of the two runs around the step, with its function selected. */
void pfo_step_link (const PfoHistory *history, const PfoStep *step, PfoRequest *request);

/* `steps` (const PfoStep *) run parallel to the rows of `table`. */
PfoChartSpec *pfo_chart_history (const PfoTable *table, const PfoHistory *history, const GPtrArray *steps);
