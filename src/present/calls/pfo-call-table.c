#include "present/calls/pfo-call-table.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"

/* A frame is said to be missing from a run where it is on less than this part of the stacks that pass there. */
#define LEAST_PRESENT 0.75

void
pfo_call_table_add_rows (PfoTable *table, const PfoCallTree *tree, PfoRowKind kind)
{
  g_autofree guint32 *last_row = g_new0 (guint32, table->matching->n_groups + 1); /* plus one */
  g_autofree guint32 *earlier_row = g_new (guint32, tree->n_nodes);               /* of the same group, likewise */
  guint first = table->n_rows;

  pfo_table_reserve (table, first + tree->n_nodes);
  for (guint32 i = 0; i < tree->n_nodes; i++)
    if (tree->nodes[i].group == PFO_NONE)
      pfo_table_add_row (table, PFO_ROW_UNLISTED, tree->nodes[i].parent, _ ("(pruned)"))->key =
          pfo_table_intern_key (table, &(PfoRowKey){ PFO_ROW_UNLISTED, PFO_ROW_PRUNED });
    else
      {
        pfo_table_add_row (table, kind, tree->nodes[i].parent, NULL);
        earlier_row[table->n_rows - 1 - first] = last_row[tree->nodes[i].group];
        last_row[tree->nodes[i].group] = table->n_rows;
      }

  /* In the order of the groups, their names and places lie together in memory. */
  for (guint32 group = 0; group < table->matching->n_groups; group++)
    for (guint32 row = last_row[group]; row != 0; row = earlier_row[row - 1 - first])
      pfo_table_set_row_group (table, &table->rows[row - 1], group);
}

static PfoTableColumn *
add_cost_column (PfoTable *table, const PfoCallTree *tree, guint run, gsize member, const char *id, const char *title,
                 PfoUnit unit, PfoColumnFlags flags)
{
  PfoTableColumn *column = pfo_table_add_column (table, id, title, (int) run, unit, flags);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    column->numbers[node] = G_STRUCT_MEMBER (double, pfo_call_tree_cost (tree, node, run), member);
  return column;
}

static const PfoTableColumn *
add_change (PfoTable *table, const PfoCallTree *tree, guint run, guint baseline, const PfoTableColumn *shares)
{
  PfoTableColumn *change = pfo_table_add_column (table, "total_share_delta", _ ("Change of Total"), (int) run,
                                                 PFO_UNIT_POINTS, PFO_COLUMN_SIGNED | PFO_COLUMN_HIDDEN);

  /* A path that a pruned graph lacks may well have run. */
  gboolean whole = tree->sources[run] == PFO_CALLS_STACKS && tree->sources[baseline] == PFO_CALLS_STACKS && !tree->cut;
  g_autofree double *reach = pfo_call_tree_sum_reach (tree, baseline);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      double before = reach[node], after = shares->numbers[node];

      if (!isnan (after))
        change->numbers[node] = after - (whole ? fmax (before, 0) : before);
    }
  return change;
}

void
pfo_call_table_add_columns (PfoViewBuilder *builder, const PfoCallTree *tree)
{
  PfoTable *table = builder->table;
  guint baseline = builder->scope->baseline;
  PfoColumnFlags detail = tree->n_runs > 1 ? PFO_COLUMN_HIDDEN : 0;

  pfo_table_add_column (table, "name", _ ("Function"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  for (guint run = 0; run < tree->n_runs; run++)
    {
      PfoTableColumn *total = add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, total), "total_share",
                                               _ ("Total"), PFO_UNIT_PERCENT, PFO_COLUMN_BAR);
      const PfoTableColumn *change;

      add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, self), "share", _ ("Self"), PFO_UNIT_PERCENT,
                       detail);
      if (!isnan (builder->scope->runs[run].seconds))
        {
          add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, total_seconds), "total_seconds",
                           _ ("Total Time"), PFO_UNIT_SECONDS, detail);
          add_cost_column (table, tree, run, G_STRUCT_OFFSET (PfoCallCost, self_seconds), "seconds", _ ("Self Time"),
                           PFO_UNIT_SECONDS, PFO_COLUMN_HIDDEN);
        }
      if (run == baseline)
        continue;
      change = add_change (table, tree, run, baseline, total);
      /* A differential table has its changes in the basis's unit, which the shares could seem to contradict. */
      total->change = builder->request->differential ? NULL : change;
    }
  pfo_table_add_column (table, "module", _ ("Module"), PFO_NO_RUN, PFO_UNIT_MODULE, 0);
  pfo_table_add_column (table, "file", _ ("Source"), PFO_NO_RUN, PFO_UNIT_SOURCE, 0);
}

/* The figure whose change is shown takes the place of the share. */
static void
add_compared (PfoTable *table, const double *costs, guint run, PfoBasis basis)
{
  PfoTableColumn *column =
      pfo_table_add_column (table, "cost", basis == PFO_BASIS_SECONDS ? _ ("Total Time") : _ ("Total Count"), (int) run,
                            pfo_basis_get_unit (basis), PFO_COLUMN_BAR);

  memcpy (column->numbers, costs, table->n_rows * sizeof (double));
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i]->run == (int) run && g_str_equal (table->columns[i]->id, "total_share"))
      table->columns[i]->flags |= PFO_COLUMN_HIDDEN;
}

static void
remark_on_missing_frames (PfoTable *table, const PfoCallTree *tree, guint run, PfoTableColumn *remarks)
{
  g_autofree double *reach = pfo_call_tree_sum_reach (tree, run);
  /* Translators: the name of a run. */
  g_autofree char *text = g_strdup_printf (_ ("no such frame in %s"), table->runs[run].name);
  const char *remark = pfo_table_intern (table, text);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    if (fmax (pfo_call_tree_cost (tree, node, run)->total, 0) < LEAST_PRESENT * reach[node])
      remarks->texts[node] = remark;
}

void
pfo_call_table_add_changes (PfoViewBuilder *builder, const PfoCallTree *tree, const PfoCallChanges *changes, guint run,
                            PfoBasis basis)
{
  PfoTable *table = builder->table;
  guint baseline = builder->scope->baseline;

  if (basis != PFO_BASIS_SHARE)
    {
      add_compared (table, changes->before, baseline, basis);
      add_compared (table, changes->after, run, basis);
    }

  PfoTableColumn *delta =
      pfo_table_add_column (table, "delta", _ ("Change"), (int) run, pfo_basis_get_change_unit (basis),
                            PFO_COLUMN_CHANGE | PFO_COLUMN_SIGNED);
  PfoTableColumn *verdict = pfo_table_add_column (table, "verdict", _ ("Verdict"), (int) run, PFO_UNIT_VERDICT,
                                                  PFO_COLUMN_CHANGE | (changes->is_tested ? 0 : PFO_COLUMN_HIDDEN));
  PfoTableColumn *remarks = pfo_table_add_column (table, "remark", _ ("Remark"), (int) run, PFO_UNIT_TEXT,
                                                  PFO_COLUMN_CHANGE | PFO_COLUMN_HIDDEN);

  delta->verdict = verdict;
  remark_on_missing_frames (table, tree, baseline, remarks);
  remark_on_missing_frames (table, tree, run, remarks);
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      if (isnan (changes->before[node]) && isnan (changes->after[node]))
        continue;
      delta->numbers[node] = pfo_call_changes_get_delta (changes, node);
      verdict->numbers[node] = changes->verdicts[node];
      if (changes->moves[node] != PFO_MOVE_NONE)
        remarks->texts[node] = _ ("probably only moved");
      if (remarks->texts[node] != NULL)
        remarks->flags &= ~PFO_COLUMN_HIDDEN;
    }
  pfo_table_move_column (table, "module", PFO_NO_RUN, G_MAXUINT);
  pfo_table_move_column (table, "file", PFO_NO_RUN, G_MAXUINT);
}
