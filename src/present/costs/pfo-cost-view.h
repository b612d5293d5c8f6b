/* What the views of where the cost lies share: functions, loops, modules and categories. */
#pragma once

#include "present/costs/pfo-cost-table.h"

/* By main bucket. Rows stand in the order of the figure that they show, where that is a time which the runs share. */
double *pfo_cost_view_weigh_rows (const PfoCostTable *costs);

/* Returns the id of the figure that is shown: shares stand in for one that no run has. */
const char *pfo_cost_view_add_figures (PfoCostTable *costs);
/* Fails where the request names a metric that no report can have. */
gboolean pfo_cost_view_add_changes (PfoCostTable *costs, const char *metric, GError **error);

/* Names the costliest row of that kind. */
void pfo_cost_view_set_headline (PfoViewBuilder *builder, PfoRowKind kind);
