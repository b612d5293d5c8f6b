/* One call tree for all runs of a scope, whose functions line up as the matching says. */
#pragma once

#include "analysis/calltree/pfo-call-nodes.h"
#include "analysis/match/pfo-matching.h"

PfoCallSource pfo_call_source (const PfoProfile *profile);

typedef enum
{
  PFO_CALLS_BOTTOM_UP = 1 << 0,
  PFO_CALLS_ALIGNED = 1 << 1,   /* a frame that only some runs have does not split the paths through it */
  PFO_CALLS_BY_REPEAT = 1 << 2, /* keep what the noise test needs */
  PFO_CALLS_RESHAPED =
      1 << 3, /* even out recursion, tail calls and broken stacks too, which alters each run's stacks */
} PfoCallFlags;

/* Fails with PFO_ERROR_NO_DATA where no run knows any call. */
PfoCallTree *pfo_call_tree_new (const PfoMatching *matching, PfoCallFlags flags, const PfoJob *job, GError **error);

/* One level: the direct callers or callees of a function, each with the cost that went through that call. A sample
 * counts once for each. Every node is a root. */
PfoCallTree *pfo_call_tree_new_neighbours (const PfoMatching *matching, guint32 group, gboolean callers,
                                           const PfoJob *job, GError **error);

/* The share of a run whose stacks end in an unresolved frame instead of a program's or thread's entry, which is how
 * failed unwinding shows. NAN where the profile has no stacks. */
double pfo_broken_stack_share (const PfoRun *data, const PfoProfile *profile);
