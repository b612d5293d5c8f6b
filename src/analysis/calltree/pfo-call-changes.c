#include "analysis/calltree/pfo-call-changes.h"

#include "analysis/calltree/pfo-call-reroutes.h"
#include "analysis/calltree/pfo-calltree.h"

/* In percent of a run. A thinner path is not worth a test, of which a large tree would need a million. */
#define LEAST_TESTED 0.01

/* The path of a change goes on to a callee that has this part of it. */
#define LEAST_CONTINUED 0.4

/* The part of a change that must lie under one caller for that to be named. */
#define MOST_OF_CHANGE 0.6

/* The mean of each repeat's share times its whole, which is not the mean share times the mean whole. */
static double *
measure (const PfoCallTree *tree, const PfoScope *scope, guint run, PfoBasis basis)
{
  double *costs = pfo_call_tree_sum_reach (tree, run);
  double whole = pfo_scope_run_get_whole (&scope->runs[run], basis);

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
        g_ptr_array_add (reaches, pfo_call_tree_sum_repeat_reach (tree, scope->repeats[repeat].run, repeat));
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

static void
test_changes (PfoCallChanges *changes, const PfoCallTree *tree, const PfoMatching *matching, guint run, PfoBasis basis)
{
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, matching->scope->baseline, basis);
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, run, basis);
  g_auto (PfoPair) pair = { 0 };

  pfo_pair_init (&pair, matching->scope, basis, before, after, functions->n);
  if ((changes->is_tested = pair.is_tested))
    test_paths (changes, tree, &pair);
}

static void
mark_moves (PfoCallChanges *changes, const PfoCallTree *tree, const PfoMatching *matching, guint run, PfoBasis basis)
{
  g_autoptr (PfoReroutes) reroutes =
      matching->mode == PFO_MATCH_SMART ? pfo_reroutes_new (tree, matching, run, basis) : NULL;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      gboolean is_lone = isnan (changes->before[node]) || isnan (changes->after[node]);
      guint32 group = tree->nodes[node].group;

      if (changes->verdicts[node] == PFO_VERDICT_WITHIN_NOISE)
        continue;
      if (is_lone && pfo_doubts_lookup (matching->doubts, group, run) != NULL)
        changes->moves[node] = PFO_MOVE_NAME;
      else if (reroutes != NULL && pfo_reroutes_explain (reroutes, node, pfo_call_changes_get_delta (changes, node)))
        changes->moves[node] = PFO_MOVE_PATH;
      if (changes->moves[node] != PFO_MOVE_NONE
          || (is_lone && group != PFO_NONE
              && pfo_matching_is_unmatchable (matching, group, matching->scope->baseline, run)))
        changes->verdicts[node] = PFO_VERDICT_UNTESTED;
    }
}

PfoCallChanges *
pfo_call_changes_new (const PfoCallTree *tree, const PfoMatching *matching, guint run, PfoBasis basis)
{
  const PfoScope *scope = matching->scope;
  PfoCallChanges *changes = g_new0 (PfoCallChanges, 1);

  changes->before = measure (tree, scope, scope->baseline, basis);
  changes->after = measure (tree, scope, run, basis);
  changes->verdicts = g_new0 (guint8, tree->n_nodes + 1);
  changes->moves = g_new0 (guint8, tree->n_nodes + 1);
  if (tree->by_repeat != NULL)
    test_changes (changes, tree, matching, run, basis);
  mark_moves (changes, tree, matching, run, basis);
  return changes;
}

void
pfo_call_changes_free (PfoCallChanges *changes)
{
  g_free (changes->before);
  g_free (changes->after);
  g_free (changes->verdicts);
  g_free (changes->moves);
  g_free (changes);
}

static gboolean
may_be_origin (const PfoCallTree *tree, guint32 node)
{
  return tree->nodes[node].group != PFO_NONE && (tree->nodes[node].parent == PFO_NONE || !tree->bottom_up);
}

/* Without a test, the change that a node's callees leave. */
static guint32
find_largest_rest (const PfoCallChanges *changes, const PfoCallTree *tree, double *delta)
{
  g_autofree double *rests = g_new0 (double, tree->n_nodes + 1);
  guint32 origin = PFO_NONE;
  double largest = 1e-9;

  for (guint32 node = tree->n_nodes; node-- > 0;)
    {
      guint32 parent = tree->nodes[node].parent;
      double change = pfo_call_changes_get_delta (changes, node), rest = change - rests[node];

      if (parent != PFO_NONE && !tree->bottom_up)
        rests[parent] += changes->moves[node] == PFO_MOVE_NAME ? rests[node] : change;
      if (changes->moves[node] == PFO_MOVE_NONE && fabs (rest) >= largest && may_be_origin (tree, node))
        {
          largest = fabs (*delta = rest);
          origin = node;
        }
    }
  return origin;
}

/* The largest change beyond noise among the descendants of `root`, which may be PFO_NONE, that goes its way. */
static guint32
find_largest_above (const PfoCallChanges *changes, const PfoCallTree *tree, guint32 root)
{
  double own = root != PFO_NONE ? pfo_call_changes_get_delta (changes, root) : 0,
         largest = LEAST_CONTINUED * fabs (own);
  guint32 found = PFO_NONE;

  for (guint32 node = root + 1; node < tree->n_nodes && (root == PFO_NONE || tree->nodes[node].parent + 1 > root);
       node++)
    {
      double change = pfo_call_changes_get_delta (changes, node);

      if (changes->verdicts[node] >= PFO_VERDICT_SLOWER && change * own >= 0 && fabs (change) >= largest
          && may_be_origin (tree, node))
        {
          largest = fabs (change);
          found = node;
        }
    }
  return found;
}

guint32
pfo_call_changes_find_origin (const PfoCallChanges *changes, const PfoCallTree *tree, double *delta)
{
  guint32 origin = PFO_NONE;

  if (!changes->is_tested)
    return find_largest_rest (changes, tree, delta);
  for (guint32 next; (next = find_largest_above (changes, tree, origin)) != PFO_NONE;)
    origin = next;
  if (origin == PFO_NONE)
    return PFO_NONE;
  while (tree->nodes[origin].parent != PFO_NONE
         && tree->nodes[tree->nodes[origin].parent].group == tree->nodes[origin].group
         && changes->verdicts[tree->nodes[origin].parent] == changes->verdicts[origin])
    origin = tree->nodes[origin].parent;
  *delta = pfo_call_changes_get_delta (changes, origin);
  return origin;
}

static gboolean
has_stacks (const PfoScope *scope, guint run)
{
  return pfo_scope_first_repeat (scope, run)->profile->has_stacks;
}

GArray *
pfo_doubts_find_in_totals (const PfoMatching *matching, PfoBasis basis, const PfoJob *job, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoCallTree) tree = NULL;
  GArray *doubts;

  if (matching->mode == PFO_MATCH_SMART && has_stacks (scope, scope->baseline)
      && (tree = pfo_call_tree_new (matching, 0, job, error)) == NULL)
    return NULL;
  doubts = g_array_new (FALSE, FALSE, sizeof (PfoDoubt));
  /* A caller's total holds its callee, wherever the border between them lies. */
  for (guint i = 0; i < matching->doubts->len; i++)
    {
      const PfoDoubt *doubt = &g_array_index (matching->doubts, PfoDoubt, i);

      if (doubt->kind != PFO_DOUBT_HOLDS && doubt->kind != PFO_DOUBT_MAKES_UP)
        g_array_append_vals (doubts, doubt, 1);
    }
  for (guint run = 0; tree != NULL && run < scope->n_runs; run++)
    {
      g_autoptr (PfoReroutes) reroutes = run != scope->baseline ? pfo_reroutes_new (tree, matching, run, basis) : NULL;

      if (reroutes != NULL)
        pfo_reroutes_add_doubts (reroutes, doubts);
    }
  return doubts;
}

guint32
pfo_find_caller_of_change (const PfoMatching *matching, guint run, PfoBasis basis, const guint8 *changed,
                           const guint8 *callers, const PfoJob *job)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoCallTree) tree = has_stacks (scope, run) && has_stacks (scope, scope->baseline)
                                     ? pfo_call_tree_new (matching, 0, job, NULL)
                                     : NULL;

  if (tree == NULL || tree->bottom_up)
    return PFO_NONE;

  g_autofree double *changes = pfo_call_tree_dup_self_changes (tree, scope, run, basis);
  g_autofree guint32 *nearest = g_new (guint32, tree->n_nodes + 1);
  g_autofree double *under = g_new0 (double, matching->n_groups + 1);
  guint32 found = PFO_NONE;
  double all = 0;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 group = tree->nodes[node].group, parent = tree->nodes[node].parent;

      nearest[node] = group != PFO_NONE && callers[group] && !changed[group] ? group
                      : parent != PFO_NONE                                   ? nearest[parent]
                                                                             : PFO_NONE;
      if (group == PFO_NONE || !changed[group])
        continue;
      all += changes[node];
      if (nearest[node] != PFO_NONE)
        under[nearest[node]] += changes[node];
    }
  /* A caller with far more than the whole change took the rest over from another. */
  for (guint32 group = 0; all != 0 && group < matching->n_groups; group++)
    if (under[group] / all >= MOST_OF_CHANGE && under[group] / all <= 2 - MOST_OF_CHANGE)
      {
        if (found != PFO_NONE)
          return PFO_NONE;
        found = group;
      }
  return found;
}
