/* How the total cost of each path changed from the baseline to one run. */
#pragma once

#include "analysis/calltree/pfo-call-nodes.h"
#include "analysis/compare/pfo-compare.h"

/* Why a path's change is probably none, and gets no verdict. */
typedef enum
{
  PFO_MOVE_NONE,
  PFO_MOVE_NAME, /* the function was probably renamed or inlined */
  PFO_MOVE_PATH, /* the other run has that cost on other paths */
} PfoCallMove;

typedef struct
{
  /* By node, in the basis's unit: its total, with the calls that the run makes without this frame. NAN for neither. */
  double *before, *after;
  guint8 *verdicts; /* PfoVerdict, by node */
  guint8 *moves;    /* PfoCallMove, by node */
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

/* Where the path that changed most ends, following the largest change beyond noise from callee to callee; in a
 * bottom-up tree, a root. Without a test it is the node whose callees leave most of its change, and `delta` is that
 * part. PFO_NONE where nothing changed. */
guint32 pfo_call_changes_find_origin (const PfoCallChanges *changes, const PfoCallTree *tree, double *delta);

/* The doubts (PfoDoubt) about the functions' totals in all runs. NULL when cancelled. */
GArray *pfo_doubts_find_in_totals (const PfoMatching *matching, PfoBasis basis, const PfoJob *job, GError **error);

/* Of the groups marked in `callers`, the one that is the nearest on the stacks where most of the change of the
 * `changed` groups' self cost lies. PFO_NONE where none has most of it, or stacks are missing. */
guint32 pfo_find_caller_of_change (const PfoMatching *matching, guint run, PfoBasis basis, const guint8 *changed,
                                   const guint8 *callers, const PfoJob *job);
