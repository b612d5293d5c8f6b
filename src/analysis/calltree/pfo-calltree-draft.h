/* A call tree while it is filled: nodes in any order, parents first. Private to the pfo-calltree files. */
#pragma once

#include "analysis/calltree/pfo-call-nodes.h"
#include "base/pfo-index.h"

typedef struct
{
  const PfoMatching *matching;
  guint n_runs;
  GArray *nodes;     /* PfoCallNode */
  GArray *costs;     /* PfoCallCost, by node and run */
  GArray *called;    /* guint8, likewise */
  guint n_repeats;   /* 0 without `by_repeat` */
  GArray *by_repeat; /* PfoRepeatCost, by node and repeat; or NULL */
  PfoIndex index;
  gsize max_nodes; /* what estimated and inverted paths may grow to */
  gboolean is_aligned;
  gboolean cut;
} PfoDraft;

#define pfo_draft_node(draft, node) (&g_array_index ((draft)->nodes, PfoCallNode, (node)))
#define pfo_draft_cost(draft, node, run) \
  (&g_array_index ((draft)->costs, PfoCallCost, (gsize) (node) * (draft)->n_runs + (run)))

#define pfo_draft_called(draft, node, run) \
  g_array_index ((draft)->called, guint8, (gsize) (node) * (draft)->n_runs + (run))
#define pfo_draft_repeat_cost(draft, node, repeat) \
  (&g_array_index ((draft)->by_repeat, PfoRepeatCost, (gsize) (node) * (draft)->n_repeats + (repeat)))

void pfo_draft_init (PfoDraft *draft, const PfoMatching *matching, gboolean by_repeat);
void pfo_draft_clear (PfoDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoDraft, pfo_draft_clear)

/* Makes room for so many nodes in all. */
void pfo_draft_reserve (PfoDraft *draft, guint n_nodes);

/* Finds the child or adds it. */
guint32 pfo_draft_child (PfoDraft *draft, guint32 parent, guint32 group);
void pfo_draft_prefetch_child (const PfoDraft *draft, guint32 parent, guint32 group);

/* Adds shares of one of the scope's repeats to its run's mean. Either may be NAN. */
void pfo_draft_add (PfoDraft *draft, guint32 node, guint repeat, double total, double self);

typedef enum
{
  PFO_TAKE_WHOLE,
  PFO_TAKE_TOTAL,
  PFO_TAKE_SELF, /* as both self and total */
  PFO_TAKE_SELF_AS_TOTAL,
} PfoTaking;

/* Adds a run's figures at a node of another draft. */
void pfo_draft_take (PfoDraft *draft, guint32 node, const PfoDraft *from, guint32 from_node, guint run,
                     PfoTaking taking);

/* Gives the node of the new `draft` for a frame of `group` whose caller went to `parent`. */
typedef guint32 (*PfoPlaceFunc) (PfoDraft *draft, guint32 parent, guint32 group, gconstpointer data);

/* Replaces a draft of whole stacks, not yet aligned, by one where each self cost is at its new place. */
void pfo_draft_reshape (PfoDraft *draft, PfoPlaceFunc place, gconstpointer data);

/* As pfo_call_tree_sum_reach(). An aligned draft must be of whole stacks, top-down. */
double *pfo_draft_sum_reach (const PfoDraft *draft, guint run);

/* A sum in which NAN is nothing. */
static inline void
pfo_accumulate (double *sum, double value)
{
  if (!isnan (value))
    *sum = isnan (*sum) ? value : *sum + value;
}

/* The tree in its final order, with every source PFO_CALLS_NONE. */
PfoCallTree *pfo_draft_finish (const PfoDraft *draft);
