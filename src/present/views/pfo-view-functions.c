/* Where the cost lies, by function. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/breakdown/pfo-breakdown.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-view.h"

/* Leaves only the functions of the module or category whose key is `within`. */
static void
keep_within (PfoViewBuilder *builder, double *weights)
{
  const char *within = builder->request->within;
  PfoGrouping by = pfo_key_get_grouping (within);
  g_autoptr (PfoBuckets) buckets = pfo_buckets_new_by (builder->matching, by, builder->study->category_rules);
  guint32 wanted = pfo_buckets_find_key (builder->matching, buckets, by, within);

  for (guint32 group = 0; group < builder->matching->n_groups; group++)
    if (wanted == PFO_NONE
        || !pfo_part_is_within (buckets, pfo_buckets_of_group (buckets, builder->matching, group), wanted))
      weights[group] = NAN;
  if (wanted != PFO_NONE)
    pfo_view_set_title (builder->view, _ ("Functions in %s"), pfo_bucket_get_label (buckets, by, wanted));
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_auto (PfoCostTable) costs = { 0 };
  g_autofree double *weights = NULL;
  const char *metric;

  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION,
                       builder->request->nested ? PFO_NEST_MEMBERS | PFO_NEST_LOOPS : PFO_NEST_NOTHING);
  weights = pfo_cost_view_weigh_rows (&costs);
  if (builder->request->within != NULL)
    keep_within (builder, weights);
  pfo_cost_table_add_rows (&costs, weights);
  g_clear_pointer (&weights, g_free);
  if (builder->request->within == NULL && pfo_scope_has_unlisted (builder->scope))
    pfo_cost_table_add_unlisted_row (&costs);

  pfo_cost_table_add_name_columns (&costs, NULL);
  metric = pfo_cost_view_add_figures (&costs);
  if (!pfo_cost_view_add_changes (&costs, metric, error))
    return FALSE;
  pfo_cost_table_add_source_columns (&costs);

  pfo_cost_view_set_headline (builder, PFO_ROW_FUNCTION);
  if (builder->matching->n_groups == 0)
    pfo_view_add_note (builder->view, _ ("These runs list no functions. Record some with “perf record PROGRAM”."));
  g_ptr_array_add (builder->view->charts, pfo_chart_top_rows (builder->table, PFO_ROW_FUNCTION, metric,
                                                              _ ("Hottest functions"), builder->request->search));
  return TRUE;
}

static gboolean
unfolds_to_loops (const PfoRequest *request)
{
  return request->nested;
}

const PfoViewType pfo_functions_view = {
  .name = "functions",
  .title = N_ ("Functions"),
  .summary = N_ ("List functions, by their highest share in any run"),
  .flags = PFO_VIEW_EXACT_IN_COMMAND,
  .options = PFO_OPTIONS ({ "metric", PFO_OPTION_METRIC, N_ ("The figure to show for each run, by its JSON name"),
                            N_ ("Figure to Show for Each Run") },
                          { "within", PFO_OPTION_MODULE, NULL, N_ ("List the Functions of One Module") },
                          { "fold_addresses", PFO_OPTION_FLAG, N_ ("One row for the raw addresses of each module"),
                            N_ ("Fold _Addresses") }),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .needs_all = unfolds_to_loops,
  .page = { N_ ("Functions"), "pfo-functions-symbolic" },
  .deck = { PFO_DECK_PART_ORIGIN, 2, PFO_DECK_ONLY_TABLE },
};
