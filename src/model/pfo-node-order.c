#include "model/pfo-node-order.h"

void
pfo_node_order_init (PfoNodeOrder *walk, const GArray *tree, const double *self)
{
  const PfoNode *nodes = (const PfoNode *) tree->data;
  guint n_nodes = tree->len, roots_end = 0;
  PfoId *order = g_new (PfoId, n_nodes);
  guint *ends = g_new0 (guint, n_nodes);
  double *totals = g_memdup2 (self, n_nodes * sizeof *self);

  /* Each entry of `ends` first counts the node's callees, and then tells where the next of them goes. */
  for (PfoId node = n_nodes; node-- > 0;)
    {
      PfoId parent = nodes[node].parent;

      if (parent == PFO_NONE)
        continue;
      ends[parent] += ends[node] + 1;
      if (!isnan (totals[node]))
        totals[parent] = isnan (totals[parent]) ? totals[node] : totals[parent] + totals[node];
    }
  for (PfoId node = 0; node < n_nodes; node++)
    {
      guint *next = nodes[node].parent != PFO_NONE ? &ends[nodes[node].parent] : &roots_end;
      guint place = *next;

      *next += ends[node] + 1;
      ends[node] = place + 1;
      order[place] = node;
    }
  *walk = (PfoNodeOrder){ order, ends, totals };
}

void
pfo_node_order_clear (PfoNodeOrder *walk)
{
  g_free (walk->order);
  g_free (walk->ends);
  g_free (walk->totals);
}
