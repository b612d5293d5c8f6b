#include "analysis/calltree/pfo-call-nodes.h"

#include "base/pfo-sort.h"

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

void
pfo_call_totals_bridge (const PfoCallNode *nodes, guint n_nodes, double *totals, const double *selves)
{
  g_autofree double *below = pfo_absent_new (n_nodes);

  for (guint32 node = n_nodes; node-- > 0;)
    {
      guint32 parent = nodes[node].parent;
      double sum = below[node] + (selves != NULL ? fmax (selves[node], 0) : 0);

      /* A sum that differs only by rounding is no more. */
      if (!(sum <= totals[node] * (1 + 1e-6)))
        totals[node] = fmax (totals[node], sum);
      if (parent != PFO_NONE && !isnan (totals[node]))
        below[parent] = fmax (below[parent], 0) + totals[node];
    }
}

/* Only whole stacks, top-down, have a self cost beside each node's children. */
static double *
bridge (const PfoCallTree *tree, guint run, double *totals, const double *selves)
{
  if (tree->is_aligned)
    pfo_call_totals_bridge (tree->nodes, tree->n_nodes, totals,
                            !tree->bottom_up && tree->sources[run] == PFO_CALLS_STACKS ? selves : NULL);
  return totals;
}

double *
pfo_call_tree_sum_reach (const PfoCallTree *tree, guint run)
{
  double *totals = g_new (double, tree->n_nodes + 1);
  g_autofree double *selves = g_new (double, tree->n_nodes + 1);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      totals[node] = pfo_call_tree_cost (tree, node, run)->total;
      selves[node] = pfo_call_tree_cost (tree, node, run)->self;
    }
  return bridge (tree, run, totals, selves);
}

double *
pfo_call_tree_sum_repeat_reach (const PfoCallTree *tree, guint run, guint repeat)
{
  double *totals = g_new (double, tree->n_nodes + 1);
  g_autofree double *selves = g_new (double, tree->n_nodes + 1);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      totals[node] = tree->by_repeat[(gsize) node * tree->n_repeats + repeat].total;
      selves[node] = tree->by_repeat[(gsize) node * tree->n_repeats + repeat].self;
    }
  return bridge (tree, run, totals, selves);
}

double
pfo_scope_run_get_whole (const PfoScopeRun *run, PfoBasis basis)
{
  return basis == PFO_BASIS_SECONDS ? run->seconds : basis == PFO_BASIS_EVENTS ? run->event_count : 100;
}

static double
get_self (const PfoCallTree *tree, const PfoScope *scope, guint32 node, guint run, PfoBasis basis)
{
  const PfoCallCost *cost = pfo_call_tree_cost (tree, node, run);

  return fmax (basis == PFO_BASIS_SECONDS ? cost->self_seconds
                                          : cost->self * pfo_scope_run_get_whole (&scope->runs[run], basis) / 100,
               0);
}

double *
pfo_call_tree_dup_self_changes (const PfoCallTree *tree, const PfoScope *scope, guint run, PfoBasis basis)
{
  double *changes = g_new (double, tree->n_nodes + 1);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    changes[node] = get_self (tree, scope, node, run, basis) - get_self (tree, scope, node, scope->baseline, basis);
  return changes;
}
