/* Where the cost lies, by loop. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-sort.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-view.h"

static gboolean
has_guessed_loops (const PfoLoopMatching *loops)
{
  for (guint i = 0; i < loops->loops->len; i++)
    if (pfo_loop_group (loops, i)->loop->guessed)
      return TRUE;
  return FALSE;
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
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
  metric = pfo_cost_view_add_figures (&costs);
  if (!pfo_cost_view_add_changes (&costs, metric, error))
    return FALSE;
  pfo_cost_table_add_source_columns (&costs);

  pfo_cost_view_set_headline (builder, PFO_ROW_LOOP);
  if (has_guessed_loops (costs.loops))
    pfo_view_add_note (builder->view, _ ("The report does not show how its loops nest, so some depths are a guess."));
  g_ptr_array_add (builder->view->charts,
                   pfo_chart_top_rows (table, PFO_ROW_LOOP, metric, _ ("Hottest loops"), builder->request->search));
  return TRUE;
}

const PfoViewType pfo_loops_view = {
  .name = "loops",
  .title = N_ ("Loops"),
  .summary = N_ ("List loops, depth first"),
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .page = { .host = &pfo_functions_view },
  .deck = { PFO_DECK_PART_CAUSE, 2 },
};
