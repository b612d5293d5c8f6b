/* Chooses what each run can give to a tree, and finds a function's callers and callees. */
#include "analysis/calltree/pfo-calltree-draft.h"

#include <glib/gi18n.h>

PfoCallSource
pfo_call_source (const PfoProfile *profile)
{
  if (profile->has_stacks)
    return PFO_CALLS_STACKS;
  if (profile->fragments->len > 0)
    return PFO_CALLS_FRAGMENTS;
  return profile->edges->len > 0 ? PFO_CALLS_EDGES : PFO_CALLS_NONE;
}

static PfoCallSource
source_of_run (const PfoScope *scope, guint run)
{
  PfoCallSource source = PFO_CALLS_NONE;

  for (guint i = 0; i < scope->runs[run].n_repeats; i++)
    source = MAX (source, pfo_call_source (pfo_scope_first_repeat (scope, run)[i].profile));
  return source;
}

static gboolean
check_for_calls (const PfoScope *scope, GError **error)
{
  for (guint run = 0; run < scope->n_runs; run++)
    if (source_of_run (scope, run) != PFO_CALLS_NONE)
      return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
               _ ("These runs hold no call stacks. Record with “perf record -g”, or with “perf record --call-graph "
                  "dwarf” for code without frame pointers, and open perf.data."));
  return FALSE;
}

static gboolean
points_up (const PfoProfile *profile)
{
  return profile->fragment_kind == PFO_TREE_CALLERS;
}

/* Where all runs have fragments and none in the wanted direction, theirs is taken. */
static gboolean
choose_direction (const PfoScope *scope, gboolean bottom_up)
{
  for (guint run = 0; run < scope->n_repeats; run++)
    {
      PfoCallSource source = pfo_call_source (scope->repeats[run].profile);

      if (source != PFO_CALLS_NONE
          && (source != PFO_CALLS_FRAGMENTS || points_up (scope->repeats[run].profile) == bottom_up))
        return bottom_up;
    }
  return !bottom_up;
}

static gboolean
add_all_stacks (PfoDraft *draft, const PfoJob *job, GError **error)
{
  for (guint run = 0; run < draft->matching->scope->n_repeats; run++)
    {
      if (!pfo_job_check (job, error))
        return FALSE;
      if (pfo_call_source (draft->matching->scope->repeats[run].profile) == PFO_CALLS_STACKS)
        pfo_draft_add_stacks (draft, run);
    }
  return TRUE;
}

static gboolean
add_all_inverted (PfoDraft *draft, const PfoJob *job, GError **error)
{
  g_auto (PfoDraft) top_down = { 0 };

  pfo_draft_init (&top_down, draft->matching);
  return add_all_stacks (&top_down, job, error) && pfo_draft_add_inverted (draft, &top_down, job, error);
}

PfoCallTree *
pfo_call_tree_new (const PfoMatching *matching, gboolean bottom_up, const PfoJob *job, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_auto (PfoDraft) draft = { 0 };
  PfoCallTree *tree;

  if (!check_for_calls (scope, error))
    return NULL;
  bottom_up = choose_direction (scope, bottom_up);
  pfo_draft_init (&draft, matching);
  if (!(bottom_up ? add_all_inverted : add_all_stacks) (&draft, job, error))
    return NULL;
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    {
      PfoCallSource source = pfo_call_source (scope->repeats[repeat].profile);

      if (source == PFO_CALLS_FRAGMENTS && points_up (scope->repeats[repeat].profile) == bottom_up)
        pfo_draft_add_fragments (&draft, repeat);
      else if (source == PFO_CALLS_EDGES && !pfo_draft_add_edges (&draft, repeat, bottom_up, job, error))
        return NULL;
    }

  tree = pfo_draft_finish (&draft);
  tree->bottom_up = bottom_up;
  for (guint run = 0; run < scope->n_runs; run++)
    {
      PfoCallSource source = source_of_run (scope, run);
      double roots = 0;

      if (source == PFO_CALLS_FRAGMENTS && points_up (pfo_scope_first_repeat (scope, run)->profile) != bottom_up)
        continue;
      tree->sources[run] = source;
      for (guint32 node = 0; source == PFO_CALLS_FRAGMENTS && node < tree->n_nodes; node++)
        if (tree->nodes[node].parent == PFO_NONE)
          roots += fmax (pfo_call_tree_cost (tree, node, run)->total, 0);
      tree->roots_overlap |= source == PFO_CALLS_FRAGMENTS && (!bottom_up || roots > 102);
    }
  return tree;
}

/* The other end of a call, where this end is the wanted function; else PFO_NONE. */
static guint32
other_end (guint32 caller, guint32 callee, guint32 group, gboolean callers)
{
  return (callers ? callee : caller) != group ? PFO_NONE : callers ? caller : callee;
}

/* Under recursion one call stands on a stack several times: only the outermost counts. */
static void
add_stack_neighbours (PfoDraft *draft, const PfoCallTree *stacks, guint32 group, gboolean callers)
{
  g_autofree guint32 *sizes = g_new0 (guint32, stacks->n_nodes + 1);
  g_autofree guint32 *counted_until = g_new0 (guint32, draft->matching->n_groups);

  for (guint32 node = stacks->n_nodes; node-- > 0;)
    if (stacks->nodes[node].parent != PFO_NONE)
      sizes[stacks->nodes[node].parent] += sizes[node] + 1;
  for (guint32 node = 0; node < stacks->n_nodes; node++)
    {
      guint32 parent = stacks->nodes[node].parent, other, place;

      other = parent != PFO_NONE ? other_end (stacks->nodes[parent].group, stacks->nodes[node].group, group, callers)
                                 : PFO_NONE;
      if (other == PFO_NONE || node < counted_until[other])
        continue;
      counted_until[other] = node + sizes[node] + 1;
      place = pfo_draft_child (draft, PFO_NONE, other);
      for (guint run = 0; run < draft->n_runs; run++)
        {
          pfo_accumulate (&pfo_draft_cost (draft, place, run)->total, pfo_call_tree_cost (stacks, node, run)->total);
          pfo_accumulate (&pfo_draft_cost (draft, place, run)->total_seconds,
                          pfo_call_tree_cost (stacks, node, run)->total_seconds);
        }
    }
}

static void
add_call (PfoDraft *draft, guint run, PfoId caller, PfoId callee, double share, guint32 group, gboolean callers)
{
  const guint32 *group_of = draft->matching->group_of[run];
  guint32 other = other_end (group_of[caller], group_of[callee], group, callers);

  if (other != PFO_NONE)
    pfo_draft_add (draft, pfo_draft_child (draft, PFO_NONE, other), run, share, NAN);
}

/* Of fragments only the first level counts: deeper calls recur under other runs. */
static void
add_listed_neighbours (PfoDraft *draft, guint run, guint32 group, gboolean callers)
{
  const PfoProfile *profile = draft->matching->scope->repeats[run].profile;
  const PfoFragment *fragments = (const PfoFragment *) profile->fragments->data;

  for (guint i = 0; i < profile->fragments->len; i++)
    if (fragments[i].parent != PFO_NONE && fragments[fragments[i].parent].parent == PFO_NONE)
      {
        PfoId listed = fragments[fragments[i].parent].function, child = fragments[i].function;

        add_call (draft, run, points_up (profile) ? child : listed, points_up (profile) ? listed : child,
                  fragments[i].share, group, callers);
      }
  for (guint i = 0; profile->fragments->len == 0 && i < profile->edges->len; i++)
    {
      const PfoEdge *edge = &g_array_index (profile->edges, PfoEdge, i);

      add_call (draft, run, edge->caller, edge->callee, edge->share, group, callers);
    }
}

PfoCallTree *
pfo_call_tree_new_neighbours (const PfoMatching *matching, guint32 group, gboolean callers, const PfoJob *job,
                              GError **error)
{
  const PfoScope *scope = matching->scope;
  g_auto (PfoDraft) top_down = { 0 };
  g_auto (PfoDraft) draft = { 0 };
  g_autoptr (PfoCallTree) stacks = NULL;
  PfoCallTree *tree;

  if (!check_for_calls (scope, error))
    return NULL;
  pfo_draft_init (&top_down, matching);
  if (!add_all_stacks (&top_down, job, error))
    return NULL;
  stacks = pfo_draft_finish (&top_down);
  pfo_draft_init (&draft, matching);
  add_stack_neighbours (&draft, stacks, group, callers);
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    if (pfo_call_source (scope->repeats[repeat].profile) != PFO_CALLS_STACKS)
      add_listed_neighbours (&draft, repeat, group, callers);

  tree = pfo_draft_finish (&draft);
  tree->bottom_up = callers;
  for (guint run = 0; run < scope->n_runs; run++)
    tree->sources[run] = source_of_run (scope, run);
  return tree;
}
