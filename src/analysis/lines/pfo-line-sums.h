/* What the sums by line and by loop share. */
#pragma once

#include "analysis/lines/pfo-line-costs.h"

/* Whether the repeat's costs can be summed from its stacks. */
gboolean pfo_line_sums_have_stacks (const PfoScopeRepeat *repeat);

/* By node, the function that takes its cost. `apart`, or NULL, marks the groups to show even where they are inlined. */
PfoId *pfo_line_sums_find_holders (const PfoMatching *matching, guint repeat, const guint8 *apart);

/* `count` may be NAN. */
void pfo_line_sums_add (PfoLineCosts *costs, guint repeat, guint32 bucket, double share, double count);

/* By node, the weight of the samples that end there. */
double *pfo_line_sums_weigh_nodes (const PfoScopeRepeat *repeat);

/* `weights` are those of the nodes, and are used up. By node, `self_of` has the bucket that takes the samples that end
 * there, and `total_of` the one that takes those that pass through; either may be PFO_NONE. `outer`, or NULL, has for
 * each bucket an earlier one that does so too. */
void pfo_line_sums_add_stacks (PfoLineCosts *costs, guint repeat, double *weights, const guint32 *self_of,
                               const guint32 *total_of, const guint32 *outer);
