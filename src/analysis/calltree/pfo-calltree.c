/* Chooses what each run can give to a tree, and finds a function's callers and callees. */
#include "analysis/calltree/pfo-calltree.h"

#include <glib/gi18n.h>

#include "analysis/calltree/pfo-calltree-align.h"
#include "analysis/calltree/pfo-calltree-cut.h"
#include "analysis/calltree/pfo-calltree-fold.h"
#include "analysis/calltree/pfo-calltree-graft.h"
#include "analysis/calltree/pfo-calltree-graph.h"
#include "analysis/calltree/pfo-calltree-stacks.h"
#include "symbols/pfo-symbol.h"

/* What one round moves can hold further tail calls. */
#define MAX_GRAFT_ROUNDS 4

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
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    {
      PfoCallSource source = pfo_call_source (scope->repeats[repeat].profile);

      if (source != PFO_CALLS_NONE
          && (source != PFO_CALLS_FRAGMENTS || points_up (scope->repeats[repeat].profile) == bottom_up))
        return bottom_up;
    }
  return !bottom_up;
}

static gboolean
add_all_stacks (PfoDraft *draft, const PfoJob *job, GError **error)
{
  for (guint repeat = 0; repeat < draft->matching->scope->n_repeats; repeat++)
    {
      if (!pfo_job_check (job, error))
        return FALSE;
      if (pfo_call_source (draft->matching->scope->repeats[repeat].profile) == PFO_CALLS_STACKS)
        pfo_draft_add_stacks (draft, repeat);
    }
  return TRUE;
}

/* What was done to the runs' stacks to compare them. */
typedef struct
{
  GArray *folded; /* NULL where each run is to keep its stacks as they are */
  gboolean is_uprooted;
} Reshaping;

static gboolean
align_stacks (PfoDraft *draft, Reshaping *reshaping, const PfoJob *job, GError **error)
{
  if (reshaping->folded != NULL)
    {
      reshaping->is_uprooted = pfo_draft_cut_alike (draft);
      pfo_draft_fold_uneven_recursion (draft, reshaping->folded);
    }
  for (guint round = 0; pfo_draft_align (draft, TRUE, job, error); round++)
    if (reshaping->folded == NULL || round == MAX_GRAFT_ROUNDS || !pfo_draft_graft (draft))
      return TRUE;
  return FALSE;
}

static gboolean
has_only_stacks (const PfoScope *scope)
{
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    if (pfo_call_source (scope->repeats[repeat].profile) != PFO_CALLS_STACKS
        && pfo_call_source (scope->repeats[repeat].profile) != PFO_CALLS_NONE)
      return FALSE;
  return TRUE;
}

/* Stacks are aligned before they are turned round, and graphs afterwards. */
static gboolean
fill (PfoDraft *draft, gboolean bottom_up, gboolean aligned, Reshaping *reshaping, const PfoJob *job, GError **error)
{
  const PfoScope *scope = draft->matching->scope;
  gboolean only_stacks = has_only_stacks (scope);
  g_auto (PfoDraft) top_down = { 0 };
  PfoDraft *stacks = bottom_up ? &top_down : draft;

  if (bottom_up)
    pfo_draft_init (&top_down, draft->matching, draft->by_repeat != NULL);
  if (!add_all_stacks (stacks, job, error) || (aligned && only_stacks && !align_stacks (stacks, reshaping, job, error))
      || (bottom_up && !pfo_draft_add_inverted (draft, &top_down, job, error)))
    return FALSE;
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    {
      PfoCallSource source = pfo_call_source (scope->repeats[repeat].profile);

      if (source == PFO_CALLS_FRAGMENTS && points_up (scope->repeats[repeat].profile) == bottom_up)
        pfo_draft_add_fragments (draft, repeat);
      else if (source == PFO_CALLS_EDGES && !pfo_draft_add_edges (draft, repeat, bottom_up, job, error))
        return FALSE;
    }
  return !aligned || only_stacks || pfo_draft_align (draft, FALSE, job, error);
}

PfoCallTree *
pfo_call_tree_new (const PfoMatching *matching, PfoCallFlags flags, const PfoJob *job, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_auto (PfoDraft) draft = { 0 };
  gboolean bottom_up = choose_direction (scope, (flags & PFO_CALLS_BOTTOM_UP) != 0);
  gboolean aligned = (flags & PFO_CALLS_ALIGNED) && scope->n_runs > 1;
  g_autoptr (GArray) folded = (flags & PFO_CALLS_RESHAPED) ? g_array_new (FALSE, FALSE, sizeof (guint32)) : NULL;
  Reshaping reshaping = { folded };
  PfoCallTree *tree;

  if (!check_for_calls (scope, error))
    return NULL;
  pfo_draft_init (&draft, matching, (flags & PFO_CALLS_BY_REPEAT) != 0);
  if (!fill (&draft, bottom_up, aligned, &reshaping, job, error))
    return NULL;

  tree = pfo_draft_finish (&draft);
  tree->bottom_up = bottom_up;
  tree->is_uprooted = reshaping.is_uprooted;
  tree->folded = g_steal_pointer (&folded);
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
add_call (PfoDraft *draft, guint repeat, PfoId caller, PfoId callee, double share, guint32 group, gboolean callers)
{
  const guint32 *group_of = draft->matching->group_of[repeat];
  guint32 other = other_end (group_of[caller], group_of[callee], group, callers);

  if (other != PFO_NONE)
    pfo_draft_add (draft, pfo_draft_child (draft, PFO_NONE, other), repeat, share, NAN);
}

/* Of fragments only the first level counts: deeper calls recur under other roots. */
static void
add_listed_neighbours (PfoDraft *draft, guint repeat, guint32 group, gboolean callers)
{
  const PfoProfile *profile = draft->matching->scope->repeats[repeat].profile;
  const PfoFragment *fragments = (const PfoFragment *) profile->fragments->data;

  for (guint i = 0; i < profile->fragments->len; i++)
    if (fragments[i].parent != PFO_NONE && fragments[fragments[i].parent].parent == PFO_NONE)
      {
        PfoId listed = fragments[fragments[i].parent].function, child = fragments[i].function;

        add_call (draft, repeat, points_up (profile) ? child : listed, points_up (profile) ? listed : child,
                  fragments[i].share, group, callers);
      }
  for (guint i = 0; profile->fragments->len == 0 && i < profile->edges->len; i++)
    {
      const PfoEdge *edge = &g_array_index (profile->edges, PfoEdge, i);

      add_call (draft, repeat, edge->caller, edge->callee, edge->share, group, callers);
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
  pfo_draft_init (&top_down, matching, FALSE);
  if (!add_all_stacks (&top_down, job, error))
    return NULL;
  stacks = pfo_draft_finish (&top_down);
  pfo_draft_init (&draft, matching, FALSE);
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

typedef enum
{
  MARK_NONE,
  MARK_BREAKS, /* a stack that has it as its root is broken */
  MARK_ENTERS,
} Mark;

/* An address within a known module is only a stripped entry point, and above a known entry point nothing is lost. */
static Mark
mark_function (const PfoRun *data, PfoId function)
{
  const char *symbol = pfo_run_function (data, function)->symbol;
  const char *module = pfo_run_get_module_name (data, function);

  if ((module == NULL || g_str_equal (module, "[unknown]")) && pfo_symbol_is_unresolved (symbol))
    return MARK_BREAKS;
  return g_str_equal (symbol, "main") || g_str_has_prefix (symbol, "__libc_start")
                 || g_str_equal (symbol, "start_thread") || g_str_equal (symbol, "clone3")
                 || g_str_has_suffix (symbol, "_start")
             ? MARK_ENTERS
             : MARK_NONE;
}

double
pfo_broken_stack_share (const PfoRun *data, const PfoProfile *profile)
{
  g_autofree double *self = NULL;
  g_autofree guint8 *marks = NULL;
  g_autofree guint8 *broken = NULL;
  double share = 0;

  if (!profile->has_stacks)
    return NAN;
  self = pfo_stacks_sum_self_shares (data, profile);
  marks = g_new (guint8, data->functions->len);
  for (PfoId function = 0; function < data->functions->len; function++)
    marks[function] = mark_function (data, function);
  broken = g_new (guint8, data->nodes->len);
  for (PfoId node = 0; node < data->nodes->len; node++)
    {
      PfoId parent = pfo_run_node (data, node)->parent;
      Mark mark = marks[pfo_run_frame (data, pfo_run_node (data, node)->frame)->function];

      broken[node] = parent == PFO_NONE ? mark == MARK_BREAKS : broken[parent] && mark != MARK_ENTERS;
      if (broken[node] && self[node] > 0)
        share += self[node];
    }
  return share;
}
