/* Charts of a program's parts. */
#pragma once

#include "present/charts/pfo-parts.h"

/* One bar for each run, cut into the slices; in shares, or in seconds. */
PfoChartSpec *pfo_chart_composition (const PfoParts *parts, PfoBasis basis);

/* The slices of one run, with the parts and functions that they hold. `shows_change` colours them by their change
 * against the baseline. */
PfoChartSpec *pfo_chart_treemap (const PfoParts *parts, guint run, PfoBasis basis, gboolean shows_change);

/* The series that takes most of every bar of a composition, and so hides the others; or NULL. */
const PfoChartSeries *pfo_composition_find_dominant (const PfoChartSpec *spec);
