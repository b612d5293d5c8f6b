/* How the total cost of each path changed from the baseline to one run. */
#pragma once

#include "analysis/calltree/pfo-call-nodes.h"
#include "analysis/compare/pfo-compare.h"

typedef struct
{
  /* By node, in the basis's unit: its total, or at a frame that the run lacks what lies above it. Else NAN. */
  double *before, *after;
  guint8 *verdicts; /* PfoVerdict, by node */
  gboolean is_tested;
} PfoCallChanges;

/* Paths get the test that functions get, where the tree has `by_repeat`. */
PfoCallChanges *pfo_call_changes_new (const PfoCallTree *tree, const PfoMatching *matching, guint run, PfoBasis basis);
void pfo_call_changes_free (PfoCallChanges *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoCallChanges, pfo_call_changes_free)

static inline double
pfo_call_changes_get_delta (const PfoCallChanges *changes, guint32 node)
{
  return fmax (changes->after[node], 0) - fmax (changes->before[node], 0);
}

/* The node where most of a change that is no noise arises, which is its change less those of its callees; in a
 * bottom-up tree, a root. Sets `delta` to the node's change, or without a test to that part. PFO_NONE where nothing
 * changed. */
guint32 pfo_call_changes_find_origin (const PfoCallChanges *changes, const PfoCallTree *tree,
                                      const PfoMatching *matching, guint run, double *delta);
