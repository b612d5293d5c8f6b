#pragma once

#include "present/pfo-chart-spec.h"
#include "present/pfo-cost-table.h"

/* From the baseline's total to the entry's, by steps that add up exactly. */
PfoChartSpec *pfo_chart_waterfall (const PfoCostTable *costs, PfoBasis basis, guint entry,
                                   const PfoChangeColumns *changes);

/* Each entry's mean, 95% interval and single runs: of the whole, in wall time where all have it, and of the table's
 * first rows. `all` holds the PfoCosts of each entry. */
PfoChartSpec *pfo_chart_repeats (const PfoScope *scope, PfoBasis basis);
PfoChartSpec *pfo_chart_row_repeats (const PfoCostTable *costs, PfoBasis basis, const GPtrArray *all);
