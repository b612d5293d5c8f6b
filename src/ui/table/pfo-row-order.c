#include "ui/table/pfo-row-order.h"

#include "present/table/pfo-arrange.h"
#include "ui/state/pfo-work.h"

static guint8 *
dup_open_flags (const PfoRowOrder *order)
{
  const PfoTable *table = order->view->table;
  guint8 *open;

  if (order->open != NULL)
    return g_memdup2 (g_bytes_get_data (order->open, NULL), table->n_rows);
  open = g_malloc (table->n_rows + 1);
  /* A nest of loops is shown whole, since its issues lie in the inner ones. */
  for (guint32 row = 0; row < table->n_rows; row++)
    open[row] = order->open_all || (table->rows[row].kind == PFO_ROW_LOOP && table->rows[0].kind == PFO_ROW_LOOP);
  for (gsize i = 0; order->open_keys != NULL && order->open_keys[i] != NULL; i++)
    {
      guint32 row = pfo_table_find_key (table, order->open_keys[i]);

      if (row != PFO_NO_ROW)
        open[row] = TRUE;
    }
  return open;
}

gboolean
pfo_row_order_compute (PfoRowOrder *order, const PfoJob *job, GError **error)
{
  const PfoTable *table = order->view->table;
  guint8 *open = dup_open_flags (order);
  const PfoArrangement arrangement = {
    .sort = order->sort, .ascending = order->ascending, .search = order->search, .open = open
  };

  if (order->selected == PFO_NO_ROW && order->selection != NULL)
    order->selected = pfo_table_find_key (table, order->selection);
  if (order->selected != PFO_NO_ROW && order->reveal)
    for (guint32 row = table->rows[order->selected].parent; row != PFO_NO_ROW; row = table->rows[row].parent)
      open[row] = TRUE;
  order->rows = pfo_table_arrange (table, &arrangement, job, error);
  g_clear_pointer (&order->open, g_bytes_unref);
  order->open = g_bytes_new_take (open, table->n_rows);
  if (order->rows == NULL)
    return FALSE;

  order->position = G_MAXUINT;
  for (guint i = 0; i < order->rows->len; i++)
    if (g_array_index (order->rows, guint32, i) == order->selected)
      order->position = i;
  return TRUE;
}

void
pfo_row_order_free (PfoRowOrder *order)
{
  pfo_work_unref_view (order->view);
  g_free (order->search);
  g_clear_pointer (&order->open, g_bytes_unref);
  g_strfreev (order->open_keys);
  g_free (order->selection);
  g_clear_pointer (&order->rows, g_array_unref);
  g_free (order);
}
