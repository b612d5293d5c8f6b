#include "analysis/lines/pfo-line-costs.h"

PfoLineCosts *
pfo_line_costs_new_empty (const PfoMatching *matching, guint first_run, guint second_run)
{
  PfoLineCosts *costs = g_new0 (PfoLineCosts, 1);

  costs->matching = matching;
  costs->lines = pfo_line_matching_new (matching, first_run, second_run);
  costs->rows = g_array_new (FALSE, FALSE, sizeof (PfoLineRow));
  costs->buckets = pfo_buckets_new (matching->scope, FALSE);
  costs->buckets->columns = g_new (PfoColumns, matching->scope->n_repeats);
  for (guint repeat = 0; repeat < matching->scope->n_repeats; repeat++)
    pfo_columns_init (&costs->buckets->columns[repeat]);
  return costs;
}

void
pfo_line_costs_free (PfoLineCosts *costs)
{
  for (guint repeat = 0; repeat < costs->matching->scope->n_repeats; repeat++)
    pfo_columns_clear (&costs->buckets->columns[repeat]);
  g_free (costs->buckets->columns);
  pfo_buckets_free (costs->buckets);
  g_clear_pointer (&costs->loops, pfo_loop_matching_free);
  pfo_line_matching_free (costs->lines);
  g_array_unref (costs->rows);
  pfo_index_clear (&costs->index);
  g_free (costs);
}

static gboolean
same_row (gconstpointer rows, guint32 bucket, gconstpointer key)
{
  const PfoLineRow *held = (const PfoLineRow *) rows + bucket, *wanted = key;

  return held->group == wanted->group && pfo_line_id_equal (held->id, wanted->id);
}

guint32
pfo_line_costs_find (const PfoLineCosts *costs, guint32 group, PfoLineId id)
{
  return pfo_index_find (&costs->index, pfo_hash_pair (group, pfo_line_id_hash (id)), same_row, costs->rows->data,
                         &(PfoLineRow){ group, id });
}

guint32
pfo_line_costs_add_row (PfoLineCosts *costs, const PfoLineRow *row)
{
  pfo_index_insert (&costs->index, pfo_hash_pair (row->group, pfo_line_id_hash (row->id)), costs->rows->len);
  g_array_append_vals (costs->rows, row, 1);
  return costs->buckets->n++;
}

gboolean
pfo_line_costs_has_lines (const PfoLineCosts *costs, guint32 group)
{
  for (guint32 bucket = 0; bucket < costs->rows->len; bucket++)
    if (pfo_line_costs_row (costs, bucket)->group == group && pfo_line_costs_row (costs, bucket)->id.line > 0)
      return TRUE;
  return FALSE;
}
