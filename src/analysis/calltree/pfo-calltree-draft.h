/* A call tree while it is filled: nodes in any order, parents first. Private to the pfo-calltree files. */
#pragma once

#include "analysis/calltree/pfo-calltree.h"
#include "model/pfo-index.h"

typedef struct
{
  const PfoMatching *matching;
  guint n_runs;
  GArray *nodes; /* PfoCallNode */
  GArray *costs; /* PfoCallCost, by node and run */
  PfoIndex index;
  gsize max_nodes; /* what estimated and inverted paths may grow to */
  gboolean cut;
} PfoDraft;

#define pfo_draft_cost(draft, node, run) \
  (&g_array_index ((draft)->costs, PfoCallCost, (gsize) (node) * (draft)->n_runs + (run)))

void pfo_draft_init (PfoDraft *draft, const PfoMatching *matching);
void pfo_draft_clear (PfoDraft *draft);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoDraft, pfo_draft_clear)

/* Finds the child or adds it. */
guint32 pfo_draft_child (PfoDraft *draft, guint32 parent, guint32 group);

/* Adds shares of one of the scope's runs to its run's mean. Either may be NAN. */
void pfo_draft_add (PfoDraft *draft, guint32 node, guint run, double total, double self);

/* A sum in which NAN is nothing. */
static inline void
pfo_accumulate (double *sum, double value)
{
  if (!isnan (value))
    *sum = isnan (*sum) ? value : *sum + value;
}

/* The tree in its final order, with every source PFO_CALLS_NONE. */
PfoCallTree *pfo_draft_finish (const PfoDraft *draft);

/* Each adds one run. */
void pfo_draft_add_stacks (PfoDraft *draft, guint run);
void pfo_draft_add_fragments (PfoDraft *draft, guint run);
gboolean pfo_draft_add_edges (PfoDraft *draft, guint run, gboolean bottom_up, const PfoJob *job, GError **error);

/* Adds the stacks of `top_down`, each from its leaf up. */
gboolean pfo_draft_add_inverted (PfoDraft *draft, const PfoDraft *top_down, const PfoJob *job, GError **error);
