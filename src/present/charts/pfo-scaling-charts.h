#pragma once

#include "analysis/scaling/pfo-scaling-factors.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/table/pfo-table.h"

PfoChartSpec *pfo_chart_speedup (const PfoScaling *scaling);

/* From the ideal 100% down to the run's efficiency, a step for each factor. */
PfoChartSpec *pfo_chart_lost_efficiency (const PfoScaling *scaling, guint run, const PfoScalingFactors *factors);

/* Both read the table of the scaling view. */
PfoChartSpec *pfo_chart_efficiency (const PfoTable *table, const char *title, guint focus);
PfoChartSpec *pfo_chart_potential (const PfoTable *table, guint focus);
