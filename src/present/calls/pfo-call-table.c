#include "present/calls/pfo-call-table.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"

void
pfo_call_table_add_rows (PfoTable *table, const PfoCallTree *tree, PfoRowKind kind)
{
  /* A function can stand at a great many nodes: its place is looked up once. */
  g_autofree guint32 *first_row = g_new0 (guint32, table->matching->n_groups + 1);

  for (guint32 i = 0; i < tree->n_nodes; i++)
    {
      const PfoCallNode *node = &tree->nodes[i];
      PfoRow *row;

      if (node->group == PFO_NONE)
        pfo_table_add_row (table, PFO_ROW_UNLISTED, node->parent, _ ("(pruned)"))->key =
            pfo_table_intern_key (table, &(PfoRowKey){ PFO_ROW_UNLISTED, "pruned" });
      else if (first_row[node->group] == 0)
        {
          pfo_table_add_group_row (table, kind, node->parent, node->group);
          first_row[node->group] = table->n_rows;
        }
      else
        {
          PfoRow like = table->rows[first_row[node->group] - 1];

          row = pfo_table_add_row (table, kind, node->parent, like.name);
          like.parent = row->parent;
          like.depth = row->depth;
          like.has_children = FALSE;
          *row = like;
        }
    }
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
