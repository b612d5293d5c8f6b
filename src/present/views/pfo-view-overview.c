/* What matters at first sight: the result, the top functions, and whose code they are. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/charts/pfo-compare-charts.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/charts/pfo-part-charts.h"
#include "present/costs/pfo-cost-view.h"
#include "present/wording/pfo-results.h"

#define OVERVIEW_ROWS 12

/* One part that is all of the run tells nothing. */
static void
add_composition (GPtrArray *charts, const PfoParts *parts, PfoBasis basis)
{
  PfoChartSpec *chart = pfo_chart_composition (parts, basis);

  if (chart->series->len > 1)
    g_ptr_array_add (charts, chart);
  else
    pfo_chart_spec_free (chart);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoParts) parts = pfo_parts_new_telling (builder);
  g_autoptr (PfoParts) categories = pfo_parts_new (builder, PFO_BY_CATEGORY);
  GPtrArray *charts = builder->view->charts;
  g_auto (PfoCostTable) costs = { 0 };
  g_autofree double *weights = NULL;
  g_autoptr (GArray) ranks = NULL;
  const char *metric;

  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION, PFO_NEST_NOTHING);
  costs.prefers_seconds = TRUE;
  weights = pfo_cost_view_weigh_rows (&costs);
  ranks = pfo_rank (weights, costs.main->n);
  for (guint i = OVERVIEW_ROWS; i < ranks->len; i++)
    weights[g_array_index (ranks, guint32, i)] = NAN;
  pfo_cost_table_add_rows (&costs, weights);
  pfo_cost_table_add_name_columns (&costs, NULL);
  metric = pfo_cost_view_add_figures (&costs);
  pfo_cost_table_add_source_columns (&costs);

  gboolean in_seconds = g_str_equal (metric, "seconds") && pfo_scope_is_told_in_seconds (builder->scope);

  if (in_seconds)
    pfo_view_set_basis (builder, pfo_clock_describe (builder->scope->runs[0].clock));
  builder->view->headline =
      pfo_result_of_study (builder->matching, costs.main, pfo_view_choose_basis (builder), builder->request->weak);
  if (builder->view->headline == NULL)
    pfo_cost_view_set_headline (builder, PFO_ROW_FUNCTION);
  if (builder->request->in_story && builder->scope->n_runs > 1 && pfo_view_choose_basis (builder) != PFO_BASIS_SHARE)
    g_ptr_array_add (charts, pfo_chart_result (builder->scope, pfo_view_choose_basis (builder)));
  g_ptr_array_add (charts,
                   pfo_chart_top_rows (builder->table, PFO_ROW_FUNCTION, metric, _ ("Hottest functions"), NULL));
  add_composition (charts, parts, in_seconds ? PFO_BASIS_SECONDS : PFO_BASIS_SHARE);
  add_composition (charts, categories, in_seconds ? PFO_BASIS_SECONDS : PFO_BASIS_SHARE);
  g_ptr_array_add (charts, pfo_chart_coverage (builder, costs.main));
  return TRUE;
}

const PfoViewType pfo_overview_view = {
  .name = "overview",
  .title = N_ ("Overview"),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .page = { N_ ("Overview"), "pfo-overview-symbolic" },
  .deck = { PFO_DECK_PART_RESULT, 1 },
};
