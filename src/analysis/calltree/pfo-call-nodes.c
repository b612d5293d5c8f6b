#include "analysis/calltree/pfo-call-nodes.h"

#include "analysis/match/pfo-sort.h"

void
pfo_call_tree_free (PfoCallTree *tree)
{
  g_free (tree->nodes);
  g_free (tree->costs);
  g_free (tree->called);
  g_clear_pointer (&tree->folded, g_array_unref);
  g_free (tree->by_repeat);
  g_free (tree->sources);
  g_free (tree);
}

static double *
bridge (const PfoCallTree *tree, double *totals)
{
  g_autofree double *below = tree->is_aligned ? pfo_absent_new (tree->n_nodes) : NULL;

  for (guint32 node = tree->n_nodes; below != NULL && node-- > 0;)
    {
      guint32 parent = tree->nodes[node].parent;

      /* Bottom-up, one node can stand for paths with the frame and without it. */
      if (!(below[node] <= totals[node] * (1 + 1e-6)))
        totals[node] = fmax (totals[node], below[node]);
      if (parent != PFO_NONE && !isnan (totals[node]))
        below[parent] = fmax (below[parent], 0) + totals[node];
    }
  return totals;
}

double *
pfo_call_tree_sum_reach (const PfoCallTree *tree, guint run)
{
  double *totals = g_new (double, tree->n_nodes + 1);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    totals[node] = pfo_call_tree_cost (tree, node, run)->total;
  return bridge (tree, totals);
}

double *
pfo_call_tree_sum_repeat_reach (const PfoCallTree *tree, guint repeat)
{
  double *totals = g_new (double, tree->n_nodes + 1);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    totals[node] = tree->by_repeat[(gsize) node * tree->n_repeats + repeat].total;
  return bridge (tree, totals);
}
