#include "present/costs/pfo-cost-view.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/wording/pfo-format.h"

static const char *
get_metric (const PfoCostTable *costs)
{
  const PfoViewBuilder *builder = costs->builder;
  gboolean has_shares = FALSE;

  if (builder->request->metric == NULL && costs->prefers_seconds && pfo_scope_is_told_in_seconds (builder->scope))
    return "seconds";
  for (guint r = 0; r < builder->scope->n_repeats; r++)
    has_shares |= builder->scope->repeats[r].profile->functions.by_role[PFO_ROLE_SHARE] != NULL;
  return builder->request->metric != NULL ? builder->request->metric : has_shares ? "share" : "total_share";
}

const char *
pfo_cost_view_add_figures (PfoCostTable *costs)
{
  const char *metric = get_metric (costs);
  PfoTable *table = costs->table;

  pfo_cost_table_add_figures (costs, metric);
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i]->run != PFO_NO_RUN && g_str_equal (table->columns[i]->id, metric))
      return metric;
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i]->id, "share"))
      table->columns[i]->flags = PFO_COLUMN_BAR | PFO_COLUMN_COST;
  return "share";
}

/* A saved slide may ask for a figure that its runs have since lost, so only nonsense is refused. */
static gboolean
check_metric (const PfoCostTable *costs, const char *shown, GError **error)
{
  const char *asked = costs->builder->request->metric;
  g_autoptr (GPtrArray) ids = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  g_autofree char *list = NULL;

  if (asked == NULL || g_str_equal (asked, shown))
    return TRUE;
  for (guint i = 0; i < costs->table->n_columns; i++)
    {
      const PfoTableColumn *column = costs->table->columns[i];

      if (column->run != PFO_NO_RUN && column->numbers != NULL
          && !g_ptr_array_find_with_equal_func (ids, column->id, g_str_equal, NULL))
        g_ptr_array_add (ids, (gpointer) column->id);
    }
  list = g_strjoinv (", ", (GStrv) ids->pdata);
  if (!pfo_metric_is_known (asked))
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("There is no metric called “%s”. These runs have: %s."), asked,
                   list);
      return FALSE;
    }
  pfo_view_add_warning (costs->builder->view,
                        _ ("These runs do not have the metric “%s”, so shares are shown. They have: %s."), asked, list);
  return TRUE;
}

/* A change in another unit than its figure's gets a column of its own: a column has one unit. */
static void
place_change (PfoTable *table, const char *metric, guint run, const PfoTableColumn *delta)
{
  for (guint i = 0; delta != NULL && i < table->n_columns; i++)
    {
      PfoTableColumn *column = table->columns[i];

      if (column->run != (int) run || !(column->flags & PFO_COLUMN_COST) || !g_str_equal (column->id, metric))
        continue;
      if (column->unit == delta->unit || (column->unit == PFO_UNIT_PERCENT && delta->unit == PFO_UNIT_POINTS))
        column->change = delta;
      else
        {
          pfo_table_show_column (table, delta->id, delta->run);
          pfo_table_move_column (table, delta->id, delta->run, i + 1);
        }
      return;
    }
}

gboolean
pfo_cost_view_add_changes (PfoCostTable *costs, const char *metric, GError **error)
{
  PfoViewBuilder *builder = costs->builder;
  const PfoScopeRun *baseline = &builder->scope->runs[builder->scope->baseline];
  g_autofree PfoChangeColumns *changes = NULL;
  PfoBasis basis = pfo_view_choose_basis (builder);

  if (!check_metric (costs, metric, error))
    return FALSE;
  if (g_str_equal (metric, "seconds"))
    pfo_view_set_basis (builder, pfo_clock_describe (baseline->clock));
  if (builder->scope->n_runs == 1)
    return TRUE;
  if ((changes = pfo_cost_table_add_changes (costs, basis, FALSE, error)) == NULL)
    return FALSE;

  for (guint run = 0; run < builder->scope->n_runs; run++)
    place_change (costs->table, metric, run, changes[run].delta);
  pfo_view_set_basis_of_changes (builder, basis, g_str_equal (metric, "share"));
  return TRUE;
}

void
pfo_cost_view_set_headline (PfoViewBuilder *builder, PfoRowKind kind)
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
  else
    /* Translators: a function, module or category, a percentage, a run. */
    pfo_view_set_headline (builder->view, _ ("%s takes %s of %s"), name, share.text, table->runs[run].name);
}

double *
pfo_cost_view_weigh_rows (const PfoCostTable *costs)
{
  const PfoScope *scope = costs->builder->scope;
  double *weights = pfo_buckets_weigh (costs->main);
  PfoBasis basis = PFO_BASIS_SECONDS;

  if (scope->n_runs == 1 || !g_str_equal (get_metric (costs), "seconds") || !pfo_basis_resolve (scope, &basis, NULL))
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
