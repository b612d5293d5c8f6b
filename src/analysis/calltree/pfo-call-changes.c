#include "analysis/calltree/pfo-call-changes.h"

/* In percent of a run. A thinner path is not worth a test, of which a large tree would need a million. */
#define LEAST_TESTED 0.01

/* The mean of each repeat's share times its whole, which is not the mean share times the mean whole. */
static double *
measure (const PfoCallTree *tree, const PfoScope *scope, guint run, PfoBasis basis)
{
  double *costs = pfo_call_tree_sum_reach (tree, run);
  double whole = basis == PFO_BASIS_SECONDS ? scope->runs[run].seconds : scope->runs[run].event_count;

  for (guint32 node = 0; basis != PFO_BASIS_SHARE && node < tree->n_nodes; node++)
    {
      const PfoCallCost *cost = pfo_call_tree_cost (tree, node, run);

      costs[node] =
          basis == PFO_BASIS_SECONDS && costs[node] == cost->total ? cost->total_seconds : costs[node] * whole / 100;
    }
  return costs;
}

static void
test_paths (PfoCallChanges *changes, const PfoCallTree *tree, const PfoPair *pair)
{
  const PfoScope *scope = pair->scope;
  const PfoScopeRun *sides[] = { &scope->runs[pair->before->run], &scope->runs[pair->after->run] };
  guint n = sides[0]->n_repeats + sides[1]->n_repeats;
  double least = LEAST_TESTED / 100 * fmax (pair->before->total, pair->after->total);
  g_autoptr (GPtrArray) reaches = g_ptr_array_new_with_free_func (g_free);
  g_autofree double *wholes = g_new (double, n);
  g_autofree double *figures = g_new (double, n);

  for (guint side = 0; side < 2; side++)
    for (guint repeat = sides[side]->first_repeat; repeat < sides[side]->first_repeat + sides[side]->n_repeats;
         repeat++)
      {
        wholes[reaches->len] = pfo_basis_total (&scope->repeats[repeat], pair->basis);
        g_ptr_array_add (reaches, pfo_call_tree_sum_repeat_reach (tree, repeat));
      }
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      changes->verdicts[node] = PFO_VERDICT_WITHIN_NOISE;
      if (fabs (pfo_call_changes_get_delta (changes, node)) < least)
        continue;
      for (guint i = 0; i < n; i++)
        figures[i] = ((const double *) reaches->pdata[i])[node] * wholes[i] / 100;
      changes->verdicts[node] = pfo_pair_compare_figures (pair, figures, figures + sides[0]->n_repeats).verdict;
    }
}

static gboolean
is_in_doubt (const PfoCallChanges *changes, const PfoCallTree *tree, const PfoMatching *matching, guint run,
             guint32 node)
{
  return (isnan (changes->before[node]) || isnan (changes->after[node]))
         && pfo_matching_find_doubt (matching, tree->nodes[node].group, run, PFO_COST_SELF) != NULL;
}

PfoCallChanges *
pfo_call_changes_new (const PfoCallTree *tree, const PfoMatching *matching, guint run, PfoBasis basis)
{
  const PfoScope *scope = matching->scope;
  PfoCallChanges *changes = g_new0 (PfoCallChanges, 1);

  changes->before = measure (tree, scope, scope->baseline, basis);
  changes->after = measure (tree, scope, run, basis);
  changes->verdicts = g_new0 (guint8, tree->n_nodes + 1);
  if (tree->by_repeat == NULL)
    return changes;

  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, scope->baseline, basis);
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, run, basis);
  g_auto (PfoPair) pair = { 0 };

  pfo_pair_init (&pair, scope, basis, before, after, functions->n);
  if ((changes->is_tested = pair.is_tested))
    test_paths (changes, tree, &pair);
  for (guint32 node = 0; node < tree->n_nodes; node++)
    if (is_in_doubt (changes, tree, matching, run, node))
      changes->verdicts[node] = PFO_VERDICT_UNTESTED;
  return changes;
}

void
pfo_call_changes_free (PfoCallChanges *changes)
{
  g_free (changes->before);
  g_free (changes->after);
  g_free (changes->verdicts);
  g_free (changes);
}

guint32
pfo_call_changes_find_origin (const PfoCallChanges *changes, const PfoCallTree *tree, const PfoMatching *matching,
                              guint run, double *delta)
{
  g_autofree double *rests = g_new0 (double, tree->n_nodes + 1);
  guint32 origin = PFO_NONE;
  double largest = 1e-9;

  for (guint32 node = tree->n_nodes; node-- > 0;)
    {
      guint32 parent = tree->nodes[node].parent;
      double change = pfo_call_changes_get_delta (changes, node), rest = change - rests[node];
      gboolean is_real = changes->is_tested ? changes->verdicts[node] >= PFO_VERDICT_SLOWER
                                            : !is_in_doubt (changes, tree, matching, run, node);

      if (parent != PFO_NONE && !tree->bottom_up)
        rests[parent] += is_real ? change : rests[node];
      /* A caller gathers the small changes of all its callees, and is not their origin. */
      if (changes->is_tested && !(rest / change >= 0.5))
        continue;
      if (is_real && fabs (rest) >= largest && tree->nodes[node].group != PFO_NONE
          && (parent == PFO_NONE || !tree->bottom_up))
        {
          largest = fabs (rest);
          origin = node;
          *delta = changes->is_tested ? change : rest;
        }
    }
  return origin;
}
