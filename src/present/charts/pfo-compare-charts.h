#pragma once

#include "present/charts/pfo-chart-spec.h"
#include "present/costs/pfo-cost-table.h"

typedef struct
{
  const char *name;
  double change;
} PfoNamedChange;

/* The largest change each way. It starts as zeros. */
typedef struct
{
  PfoNamedChange rise, fall;
} PfoExtremes;

/* Does not copy `name`. */
void pfo_extremes_add (PfoExtremes *extremes, const char *name, double change);
/* Its name is NULL where nothing changed. */
const PfoNamedChange *pfo_extremes_get_larger (const PfoExtremes *extremes);
/* "From old to new, parse adds 12 ms", and what saves most where that is comparable. Something must have changed. */
char *pfo_extremes_dup_conclusion (const PfoExtremes *extremes, const PfoScope *scope, guint run, PfoBasis basis);

/* From the baseline's total to the run's, by steps that add up exactly. */
PfoChartSpec *pfo_chart_waterfall (const PfoCostTable *costs, PfoBasis basis, guint run,
                                   const PfoChangeColumns *changes);

/* Each run's total, in wall time where all have it; with repeats, its mean, 95% interval and single runs. */
PfoChartSpec *pfo_chart_totals (const PfoScope *scope, PfoBasis basis);

/* The same, marked with the width of each interval in place of its mean. */
PfoChartSpec *pfo_chart_spread (const PfoScope *scope, PfoBasis basis);
/* The means alone, as bars from zero; the totals where the runs are too many for that. */
PfoChartSpec *pfo_chart_result (const PfoScope *scope, PfoBasis basis);

/* Intervals for the rows that changed most in `run`. `all` holds the PfoCosts of each run; of many, only that one
 * and the baseline are drawn. */
PfoChartSpec *pfo_chart_row_repeats (const PfoCostTable *costs, PfoBasis basis, const GPtrArray *all, guint run,
                                     const PfoChangeColumns *changes);
