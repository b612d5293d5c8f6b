/* One call tree for all runs of a scope, whose functions line up as the matching says. */
#pragma once

#include "analysis/match/pfo-matching.h"

/* What a profile knows of calls, the better last. */
typedef enum
{
  PFO_CALLS_NONE,
  PFO_CALLS_EDGES,     /* caller and callee only, so paths longer than that are estimates */
  PFO_CALLS_FRAGMENTS, /* a pruned graph under each run */
  PFO_CALLS_STACKS,
} PfoCallSource;

PfoCallSource pfo_call_source (const PfoProfile *profile);

typedef struct
{
  guint32 parent; /* an earlier node, or PFO_NONE */
  guint32 group;  /* in the matching; PFO_NONE for what was pruned */
} PfoCallNode;

/* Means over a run's repeats. `total` is NAN where the run lacks the path, and any other where it is unknown. */
typedef struct
{
  double total, self; /* percent of the run */
  double total_seconds, self_seconds;
} PfoCallCost;

typedef struct
{
  guint n_nodes;
  PfoCallNode *nodes; /* depth first, the heaviest child first */
  guint n_runs;
  PfoCallCost *costs;     /* see pfo_call_tree_cost() */
  PfoCallSource *sources; /* by run; PFO_CALLS_NONE where the run is not in the tree */
  gboolean bottom_up;     /* fragments cannot be turned round, so this may not be what was asked for */
  gboolean roots_overlap; /* one sample counts under several roots */
  gboolean cut;           /* the lightest paths were pruned here, to bound the size */
} PfoCallTree;

#define pfo_call_tree_cost(tree, node, run) (&(tree)->costs[(gsize) (node) * (tree)->n_runs + (run)])

/* Fails with PFO_ERROR_NO_DATA where no run knows any call. */
PfoCallTree *pfo_call_tree_new (const PfoMatching *matching, gboolean bottom_up, const PfoJob *job, GError **error);

/* One level: the direct callers or callees of a function, each with the cost that went through that call. A sample
 * counts once for each. Every node is a root. */
PfoCallTree *pfo_call_tree_new_neighbours (const PfoMatching *matching, guint32 group, gboolean callers,
                                           const PfoJob *job, GError **error);

void pfo_call_tree_free (PfoCallTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoCallTree, pfo_call_tree_free)

/* The share of a run whose stacks end in an unresolved frame instead of a program's or thread's run, which is how
 * failed unwinding shows. NAN where the profile has no stacks. */
double pfo_broken_stack_share (const PfoRun *run, const PfoProfile *profile);
