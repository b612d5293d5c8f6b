/* Cost by source line or by source loop, in rows that all runs share. This is the one place where it is summed.
 *
 * A row lies in one function of the matching, so the rows of a function add up to it. Code that was inlined there is
 * told on its own line, unless that is in a system header: then on the line that uses it. */
#pragma once

#include "analysis/lines/pfo-line-matching.h"
#include "analysis/match/pfo-loop-matching.h"

typedef struct
{
  guint32 group;
  PfoLineId id;        /* no line: what is left of the function, or a loop whose place is unknown */
  PfoLineId last;      /* of a loop */
  const PfoLoop *loop; /* a machine loop that is this one, in the first run that has such; else NULL */
  guint32 callee;      /* with a subject: the group that the line's calls spend most in, plus 1; else 0 */
} PfoLineRow;

typedef struct
{
  const PfoMatching *matching;
  PfoLineMatching *lines;
  GArray *rows;           /* PfoLineRow, by bucket */
  PfoBuckets *buckets;    /* with shares, seconds, counts and total shares. A loop's self cost leaves out inner loops */
  PfoLoopMatching *loops; /* by loop: the machine loops of each bucket. Else NULL */
  PfoIndex index;         /* private */
} PfoLineCosts;

typedef struct
{
  guint first_run, second_run; /* see pfo_line_matching_new() */
  const guint8 *subject;       /* by group, whether to sum it; NULL for all */
  gboolean with_rest;          /* a function's cost that is on no line gets a row too */
  gboolean with_edits; /* so does each edited line that the subject has instructions of, though no sample fell on it */
  guint32 sampled_in;  /* a group plus 1, to count only the stacks that end in it; else 0 */
} PfoLineOptions;

/* Each returns NULL only when cancelled. */
PfoLineCosts *pfo_line_costs_new (const PfoMatching *matching, const PfoLineOptions *options, const PfoJob *job,
                                  GError **error);
/* All the loops that a compiler made of one in the source (peeled, vectorised, unrolled) are one row. */
PfoLineCosts *pfo_loop_costs_new (const PfoMatching *matching, guint first_run, guint second_run, const PfoJob *job,
                                  GError **error);
void pfo_line_costs_free (PfoLineCosts *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLineCosts, pfo_line_costs_free)

#define pfo_line_costs_row(costs, bucket) (&g_array_index ((costs)->rows, PfoLineRow, (bucket)))

/* With no rows yet. */
PfoLineCosts *pfo_line_costs_new_empty (const PfoMatching *matching, guint first_run, guint second_run);

/* Returns its bucket. */
guint32 pfo_line_costs_add_row (PfoLineCosts *costs, const PfoLineRow *row);

/* PFO_NONE where the line has no cost in that function. */
guint32 pfo_line_costs_find (const PfoLineCosts *costs, guint32 group, PfoLineId id);

/* Whether any row of that function has a line. */
gboolean pfo_line_costs_has_lines (const PfoLineCosts *costs, guint32 group);
