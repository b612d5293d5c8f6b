/* Where the cost lies: the views of functions, loops, modules and categories. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-sort.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-results.h"

#define OVERVIEW_ROWS 12

static const char *
get_metric (const PfoViewBuilder *builder)
{
  gboolean has_shares = FALSE;

  if (builder->request->metric == NULL && pfo_view_is (builder->view, "overview")
      && pfo_scope_is_told_in_seconds (builder->scope))
    return "seconds";
  for (guint r = 0; r < builder->scope->n_repeats; r++)
    has_shares |= builder->scope->repeats[r].profile->functions.by_role[PFO_ROLE_SHARE] != NULL;
  return builder->request->metric != NULL ? builder->request->metric : has_shares ? "share" : "total_share";
}

/* Returns the id of the figure that is shown: shares stand in for one that no run has. */
static const char *
add_figures (PfoCostTable *costs)
{
  const char *metric = get_metric (costs->builder);
  PfoTable *table = costs->table;

  pfo_cost_table_add_figures (costs, metric);
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i]->id, metric))
      return metric;
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i]->id, "share"))
      table->columns[i]->flags = PFO_COLUMN_BAR | PFO_COLUMN_COST;
  return "share";
}

static gboolean
add_changes (PfoCostTable *costs, const char *metric, GError **error)
{
  PfoViewBuilder *builder = costs->builder;
  const PfoScopeRun *baseline = &builder->scope->runs[builder->scope->baseline];
  g_autofree PfoChangeColumns *changes = NULL;
  PfoBasis basis = pfo_view_choose_basis (builder);

  if (g_str_equal (metric, "seconds"))
    pfo_view_set_basis (builder, pfo_clock_describe (baseline->clock));
  if (builder->scope->n_runs == 1)
    return TRUE;
  if ((changes = pfo_cost_table_add_changes (costs, basis, FALSE, error)) == NULL)
    return FALSE;

  for (guint i = 0; i < costs->table->n_columns; i++)
    {
      PfoTableColumn *column = costs->table->columns[i];

      if ((column->flags & PFO_COLUMN_COST) && g_str_equal (column->id, metric))
        column->change = changes[column->run].delta;
    }
  pfo_view_set_basis_of_changes (builder, basis, g_str_equal (metric, "share"));
  return TRUE;
}

static void
set_headline (PfoViewBuilder *builder, PfoRowKind kind)
{
  const PfoTable *table = builder->table;
  guint run = pfo_view_get_chosen_run (builder, builder->scope->baseline);
  const PfoTableColumn *shares = pfo_table_find_column (table, "share", (int) run);
  g_autofree char *name = NULL, *function = NULL;
  guint32 top = PFO_NO_ROW;
  PfoFigure share;

  for (guint32 row = 0; shares != NULL && row < table->n_rows; row++)
    if (table->rows[row].kind == kind && shares->numbers[row] > (top != PFO_NO_ROW ? shares->numbers[top] : 0))
      top = row;
  if (top == PFO_NO_ROW)
    return;
  name = pfo_name_dup_short (table->rows[top].name);
  share = pfo_format_brief (shares->numbers[top], PFO_UNIT_PERCENT);
  if (kind == PFO_ROW_LOOP)
    /* Translators: a loop, its function, a percentage, a run. */
    pfo_view_set_headline (builder->view, _ ("%s in %s takes %s of %s"), name,
                           function = pfo_name_dup_short (table->matching->groups[table->rows[top].group].name),
                           share.text, table->runs[run].name);
  else if (kind == PFO_ROW_MODULE && table->rows[top].module == NULL)
    /* Translators: a percentage, a run. */
    pfo_view_set_headline (builder->view, _ ("The report names no module for %s of %s"), share.text,
                           table->runs[run].name);
  else
    /* Translators: a function, module or category, a percentage, a run. */
    pfo_view_set_headline (builder->view, _ ("%s takes %s of %s"), name, share.text, table->runs[run].name);
}

/* Rows stand in the order of the figure that they show, where that is a time which the runs share. */
static double *
weigh_rows (const PfoCostTable *costs)
{
  const PfoScope *scope = costs->builder->scope;
  double *weights = pfo_buckets_weigh (costs->main);
  PfoBasis basis = PFO_BASIS_SECONDS;

  if (scope->n_runs == 1 || !g_str_equal (get_metric (costs->builder), "seconds")
      || !pfo_basis_resolve (scope, &basis, NULL))
    return weights;
  for (guint b = 0; b < costs->main->n; b++)
    weights[b] *= DBL_EPSILON;
  for (guint run = 0; run < scope->n_runs; run++)
    {
      g_autofree double *seconds = pfo_buckets_mean (costs->main, run, PFO_ROLE_SECONDS);

      for (guint b = 0; seconds != NULL && b < costs->main->n; b++)
        weights[b] = fmax (weights[b], seconds[b]);
    }
  return weights;
}

/* Leaves only the functions of the module or category whose key is `within`. */
static void
keep_within (PfoViewBuilder *builder, double *weights)
{
  const char *within = builder->request->within;
  PfoGrouping by = pfo_key_get_grouping (within);
  g_autoptr (PfoBuckets) buckets = pfo_buckets_new_by (builder->matching, by, builder->study->category_rules);
  guint32 wanted = pfo_buckets_find_key (builder->matching, buckets, by, within);

  for (guint32 group = 0; group < builder->matching->n_groups; group++)
    if (pfo_buckets_of_group (buckets, builder->matching, group) != wanted)
      weights[group] = NAN;
  if (wanted != PFO_NONE)
    pfo_view_set_title (builder->view, _ ("Functions in %s"), pfo_bucket_get_label (buckets, by, wanted));
}

gboolean
pfo_build_functions (PfoViewBuilder *builder, GError **error)
{
  g_auto (PfoCostTable) costs = { 0 };
  g_autofree double *weights = NULL;
  const char *metric;

  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION,
                       builder->request->nested ? PFO_NEST_MEMBERS | PFO_NEST_LOOPS : PFO_NEST_NOTHING);
  weights = weigh_rows (&costs);
  if (builder->request->within != NULL)
    keep_within (builder, weights);
  pfo_cost_table_add_rows (&costs, weights);
  g_clear_pointer (&weights, g_free);
  if (builder->request->within == NULL && pfo_scope_has_unlisted (builder->scope))
    pfo_cost_table_add_unlisted_row (&costs);

  pfo_cost_table_add_name_columns (&costs, NULL);
  metric = add_figures (&costs);
  if (!add_changes (&costs, metric, error))
    return FALSE;
  pfo_cost_table_add_source_columns (&costs);

  set_headline (builder, PFO_ROW_FUNCTION);
  if (builder->matching->n_groups == 0)
    pfo_view_add_note (builder->view, _ ("These runs list no functions. Record some with “perf record PROGRAM”."));
  g_ptr_array_add (builder->view->charts, pfo_chart_top_rows (builder->table, PFO_ROW_FUNCTION, metric,
                                                              _ ("Hottest functions"), builder->request->search));
  return TRUE;
}

gboolean
pfo_build_overview (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoBuckets) modules = pfo_buckets_new_by (builder->matching, PFO_BY_MODULE, NULL);
  g_autoptr (PfoBuckets) categories =
      pfo_buckets_new_by (builder->matching, PFO_BY_CATEGORY, builder->study->category_rules);
  GPtrArray *charts = builder->view->charts;
  g_auto (PfoCostTable) costs = { 0 };
  g_autofree double *weights = NULL;
  g_autoptr (GArray) ranks = NULL;
  const char *metric;

  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION, PFO_NEST_NOTHING);
  weights = weigh_rows (&costs);
  ranks = pfo_rank (weights, costs.main->n);
  for (guint i = OVERVIEW_ROWS; i < ranks->len; i++)
    weights[g_array_index (ranks, guint32, i)] = NAN;
  pfo_cost_table_add_rows (&costs, weights);
  pfo_cost_table_add_name_columns (&costs, NULL);
  metric = add_figures (&costs);
  pfo_cost_table_add_source_columns (&costs);

  gboolean in_seconds = g_str_equal (metric, "seconds") && pfo_scope_is_told_in_seconds (builder->scope);

  if (in_seconds)
    pfo_view_set_basis (builder, pfo_clock_describe (builder->scope->runs[0].clock));
  builder->view->headline =
      pfo_result_of_study (builder->matching, costs.main, pfo_view_choose_basis (builder), builder->request->weak);
  if (builder->view->headline == NULL)
    set_headline (builder, PFO_ROW_FUNCTION);
  g_ptr_array_add (charts,
                   pfo_chart_top_rows (builder->table, PFO_ROW_FUNCTION, metric, _ ("Hottest functions"), NULL));
  g_ptr_array_add (charts, pfo_chart_composition (builder, modules, PFO_BY_MODULE, in_seconds));
  g_ptr_array_add (charts, pfo_chart_composition (builder, categories, PFO_BY_CATEGORY, in_seconds));
  g_ptr_array_add (charts, pfo_chart_coverage (builder, costs.main));
  return TRUE;
}

static gboolean
has_guessed_loops (const PfoLoopMatching *loops)
{
  for (guint i = 0; i < loops->loops->len; i++)
    if (pfo_loop_group (loops, i)->loop->guessed)
      return TRUE;
  return FALSE;
}

gboolean
pfo_build_loops (PfoViewBuilder *builder, GError **error)
{
  PfoTable *table = builder->table;
  g_auto (PfoCostTable) costs = { 0 };
  g_autofree double *weights = NULL;
  g_autoptr (GArray) ranks = NULL;
  PfoTableColumn *functions;
  const char *metric;

  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION, PFO_NEST_LOOPS);
  if (costs.loops->loops->len == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           _ ("These runs list no loops. Open a MAQAO report of functions and loops, or a perf.data "
                              "file from “perf record PROGRAM” with the program still in place."));
      return FALSE;
    }
  weights = pfo_buckets_weigh (costs.main);
  ranks = pfo_rank (weights, costs.main->n);
  for (guint i = 0; i < ranks->len; i++)
    pfo_cost_table_add_loop_rows (&costs, g_array_index (ranks, guint32, i), PFO_NO_ROW);
  table->depth_base = 1;

  pfo_table_add_column (table, "name", _ ("Loop"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  functions = pfo_table_add_column (table, "function", _ ("Function"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_SCREEN);
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      g_autofree char *name = pfo_name_dup_short (builder->matching->groups[table->rows[row].group].name);

      functions->texts[row] = pfo_table_intern (table, name);
    }
  pfo_table_add_column (table, "module", _ ("Module"), PFO_NO_RUN, PFO_UNIT_MODULE, PFO_COLUMN_HIDDEN);
  metric = add_figures (&costs);
  if (!add_changes (&costs, metric, error))
    return FALSE;
  pfo_cost_table_add_source_columns (&costs);

  set_headline (builder, PFO_ROW_LOOP);
  if (has_guessed_loops (costs.loops))
    pfo_view_add_note (builder->view, _ ("The report does not show how its loops nest, so some depths are a guess."));
  g_ptr_array_add (builder->view->charts,
                   pfo_chart_top_rows (table, PFO_ROW_LOOP, metric, _ ("Hottest loops"), builder->request->search));
  return TRUE;
}

static gboolean
build_composition (PfoViewBuilder *builder, PfoGrouping by, GError **error)
{
  g_auto (PfoCostTable) costs = { 0 };
  g_autofree double *weights = NULL;
  PfoBasis basis = PFO_BASIS_SECONDS;
  gboolean has_seconds = builder->scope->n_runs > 1 && pfo_basis_resolve (builder->scope, &basis, NULL);
  gboolean seconds_first;
  const char *metric;

  pfo_cost_table_init (&costs, builder, by, PFO_NEST_NOTHING);
  weights = weigh_rows (&costs);
  pfo_cost_table_add_rows (&costs, weights);
  if (pfo_scope_has_unlisted (builder->scope))
    pfo_cost_table_add_unlisted_row (&costs);
  pfo_cost_table_add_name_columns (&costs, NULL);
  metric = add_figures (&costs);
  if (!add_changes (&costs, metric, error))
    return FALSE;

  set_headline (builder, by == PFO_BY_MODULE ? PFO_ROW_MODULE : PFO_ROW_CATEGORY);
  seconds_first = has_seconds && g_str_equal (metric, "seconds");
  g_ptr_array_add (builder->view->charts, pfo_chart_composition (builder, costs.main, by, seconds_first));
  if (has_seconds)
    g_ptr_array_add (builder->view->charts, pfo_chart_composition (builder, costs.main, by, !seconds_first));
  return TRUE;
}

gboolean
pfo_build_categories (PfoViewBuilder *builder, GError **error)
{
  pfo_view_set_title (builder->view, "%s", _ ("Categories"));
  return build_composition (builder, PFO_BY_CATEGORY, error);
}

gboolean
pfo_build_modules (PfoViewBuilder *builder, GError **error)
{
  if (builder->request->by == PFO_BY_CATEGORY)
    return pfo_build_categories (builder, error);
  return build_composition (builder, PFO_BY_MODULE, error);
}
