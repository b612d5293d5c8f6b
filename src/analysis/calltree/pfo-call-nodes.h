/* A finished call tree. pfo-calltree.h makes them. */
#pragma once

#include "analysis/match/pfo-groups.h"

/* A path is all but absent from a run that has this many times less of it than another. */
#define PFO_ONE_SIDED_FACTOR 4

/* What a profile knows of calls, the better last. */
typedef enum
{
  PFO_CALLS_NONE,
  PFO_CALLS_EDGES,     /* caller and callee only, so paths longer than that are estimates */
  PFO_CALLS_FRAGMENTS, /* a pruned graph under each function */
  PFO_CALLS_STACKS,
} PfoCallSource;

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

/* In percent of one repeat, or NAN. */
typedef struct
{
  float total, self;
} PfoRepeatCost;

/* In an aligned tree, a run can lack a node and yet have its children: it makes those calls without that frame. */
typedef struct
{
  guint n_nodes;
  PfoCallNode *nodes; /* depth first, the heaviest child first */
  guint n_runs;
  PfoCallCost *costs;       /* see pfo_call_tree_cost() */
  guint8 *called;           /* by node and run: whether it is a frame of its own there, and not only inlined */
  guint n_repeats;          /* the scope's, where `by_repeat` is there */
  PfoRepeatCost *by_repeat; /* by node and repeat; NULL unless asked for */
  PfoCallSource *sources;   /* by run; PFO_CALLS_NONE where the run is not in the tree */
  gboolean bottom_up;       /* fragments cannot be turned round, so this may not be what was asked for */
  gboolean roots_overlap;   /* one sample counts under several roots */
  GArray *folded;           /* the groups (guint32) whose recursion was folded; or NULL */
  gboolean is_uprooted;     /* some stacks were cut where those of another run break off */
  gboolean is_aligned;      /* some frame was bridged */
  gboolean cut;             /* the lightest paths were pruned here, to bound the size */
} PfoCallTree;

#define pfo_call_tree_cost(tree, node, run) (&(tree)->costs[(gsize) (node) * (tree)->n_runs + (run)])

void pfo_call_tree_free (PfoCallTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoCallTree, pfo_call_tree_free)

/* Raises each node's total to the sum of its children's and, unless `selves` is NULL, its self cost. */
void pfo_call_totals_bridge (const PfoCallNode *nodes, guint n_nodes, double *totals, const double *selves);

/* By node, the total share of a run, with the calls that it makes without that frame. NAN where it has neither. */
double *pfo_call_tree_sum_reach (const PfoCallTree *tree, guint run);

/* The same for one of its repeats, in a tree that has `by_repeat`. */
double *pfo_call_tree_sum_repeat_reach (const PfoCallTree *tree, guint run, guint repeat);

/* What 100% of a run stands for, as a mean over its repeats. */
double pfo_scope_run_get_whole (const PfoScopeRun *run, PfoBasis basis);

/* By node, the change of its self cost from the baseline to a run, in the basis's unit. */
double *pfo_call_tree_dup_self_changes (const PfoCallTree *tree, const PfoScope *scope, guint run, PfoBasis basis);
