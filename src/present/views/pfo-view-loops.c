/* Where the cost lies, by loop, with what slows each down and what curing that could save. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/advice/pfo-advice-wording.h"
#include "present/advice/pfo-loop-columns.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-view.h"
#include "present/wording/pfo-format.h"

/* Percent of a run. A smaller gain does not make the headline. */
#define TELLING_GAIN 4

static gboolean
has_guessed_loops (const PfoLoopMatching *loops)
{
  for (guint i = 0; i < loops->loops->len; i++)
    if (pfo_loop_group (loops, i)->loop->guessed)
      return TRUE;
  return FALSE;
}

/* The heaviest nest first, whichever function holds it. */
static void
add_rows (PfoCostTable *costs)
{
  const PfoLoopMatching *loops = costs->loops;
  g_autofree double *weights = pfo_buckets_weigh (loops->buckets);
  g_autoptr (GArray) ranks = NULL;

  for (guint32 id = 0; id < loops->loops->len; id++)
    weights[id] = pfo_loop_group (loops, id)->parent == PFO_NONE ? fmax (weights[id], 0) : (double) NAN;
  ranks = pfo_rank (weights, loops->loops->len);
  for (guint i = 0; i < ranks->len; i++)
    {
      guint32 id = g_array_index (ranks, guint32, i);

      do
        {
          pfo_cost_table_add_loop_row (costs, id, PFO_NO_ROW);
          id = pfo_loop_matching_next (loops, id);
        }
      while (id != PFO_NONE && pfo_loop_group (loops, id)->parent != PFO_NONE);
    }
  costs->table->depth_base = 1;
}

static void
add_name_columns (PfoViewBuilder *builder)
{
  PfoTable *table = builder->table;
  PfoTableColumn *functions;

  pfo_table_add_column (table, "name", _ ("Loop"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  functions = pfo_table_add_column (table, "function", _ ("Function"), PFO_NO_RUN, PFO_UNIT_TEXT, PFO_COLUMN_SCREEN);
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      g_autofree char *name = pfo_name_dup_short (builder->matching->groups[table->rows[row].group].name);

      functions->texts[row] = pfo_table_intern (table, name);
    }
  pfo_table_add_column (table, "module", _ ("Module"), PFO_NO_RUN, PFO_UNIT_MODULE, PFO_COLUMN_HIDDEN);
}

/* The columns of advice say the same in fewer words. */
static void
hide_vector_figures (PfoTable *table, const char *metric)
{
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_has_prefix (table->columns[i]->id, "vector_") && !g_str_equal (table->columns[i]->id, metric))
      table->columns[i]->flags |= PFO_COLUMN_HIDDEN;
}

static void
set_headline (PfoViewBuilder *builder, const PfoLoopAdvice *advice, guint run)
{
  guint32 best = PFO_NONE, hottest = PFO_NONE;
  double gain = TELLING_GAIN, share = 0;
  g_autofree char *phrase = NULL;
  const PfoLoopFacts *facts;

  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      facts = pfo_loop_facts (advice, run, id);
      if (facts->gain > gain)
        gain = facts->gain, best = id;
      if (facts->own_share > share)
        share = facts->own_share, hottest = id;
    }
  if (hottest == PFO_NONE)
    return;
  best = best != PFO_NONE ? best : hottest;
  facts = pfo_loop_facts (advice, run, best);
  phrase = pfo_loop_dup_phrase (facts, builder->matching, pfo_loop_group (advice->loops, best)->group, TRUE);
  if (facts->gain > TELLING_GAIN)
    /* Translators: "The loop at grid.c:40 in relax", an issue such as "division", a percentage, a run. */
    pfo_view_set_headline (builder->view, _ ("%s has the most to gain (%s): at most %s of %s"), phrase,
                           pfo_issue_get_label (pfo_loop_facts_issue (facts, 0)->whole.kind),
                           pfo_format_brief (facts->gain, PFO_UNIT_PERCENT).text, builder->table->runs[run].name);
  else
    /* Translators: a function, module or category, a percentage, a run. */
    pfo_view_set_headline (builder->view, _ ("%s takes %s of %s"), phrase,
                           pfo_format_brief (facts->own_share, PFO_UNIT_PERCENT).text, builder->table->runs[run].name);
}

/* A loop's share holds those of its inner loops, so only their own costs can stand side by side. */
static void
add_charts (PfoViewBuilder *builder, const char *metric)
{
  const char *own = g_str_equal (metric, "share")     ? "own_share"
                    : g_str_equal (metric, "seconds") ? "own_seconds"
                                                      : metric;
  const char *search = builder->request->search;
  PfoChartSpec *costs = pfo_chart_top_rows (builder->table, PFO_ROW_LOOP, own, _ ("Hottest loops"), search);
  g_autoptr (PfoChartSpec) gains =
      pfo_chart_top_rows (builder->table, PFO_ROW_LOOP, "gain", _ ("What tuning a loop saves at most"), search);

  if (own != metric)
    costs->value_label = pfo_chart_spec_intern (costs, _ ("Without inner loops"));
  g_ptr_array_add (builder->view->charts, costs);
  if (!pfo_chart_spec_is_empty (gains))
    g_ptr_array_add (builder->view->charts, g_steal_pointer (&gains));
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  guint run = pfo_scope_choose_advised_run (builder->scope, builder->request->run);
  g_auto (PfoCostTable) costs = { 0 };
  g_autoptr (PfoLoopAdvice) advice = NULL;
  const char *metric;

  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION, PFO_NEST_LOOPS);
  if (costs.loops->loops->len == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           _ ("These runs list no loops. Open a MAQAO report of functions and loops, or a perf.data "
                              "file from “perf record PROGRAM” with the program still in place."));
      return FALSE;
    }
  advice = pfo_loop_advice_new (costs.loops);
  add_rows (&costs);
  add_name_columns (builder);
  metric = pfo_cost_view_add_figures (&costs);
  hide_vector_figures (builder->table, metric);
  if (!pfo_cost_view_add_changes (&costs, metric, error))
    return FALSE;
  pfo_loop_columns_add (builder->table, advice, costs.sets[PFO_SET_LOOPS].row_of, run);
  pfo_loop_columns_add_changes (builder->table, advice, costs.sets[PFO_SET_LOOPS].row_of, run);
  pfo_cost_table_add_source_columns (&costs);

  set_headline (builder, advice, run);
  pfo_loop_advice_warn (builder->view, advice);
  if (has_guessed_loops (costs.loops))
    pfo_view_add_note (builder->view, _ ("The report does not show how its loops nest, so some depths are a guess."));
  add_charts (builder, metric);
  return TRUE;
}

const PfoViewType pfo_loops_view = {
  .name = "loops",
  .title = N_ ("Loops"),
  .summary = N_ ("List loops by cost, with their issues"),
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .page = { .host = &pfo_functions_view },
  .deck = { PFO_DECK_PART_CAUSE, 2, PFO_DECK_NOT_FOR_CHANGES },
};
