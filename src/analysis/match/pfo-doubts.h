/* Where a report tells too little to join two rows, their costs can still suggest that nothing changed but a name, the
 * inlining, or the border between a function and its caller. Such rows get a remark in place of a verdict. */
#pragma once

#include "analysis/match/pfo-groups.h"

/* The doubts (PfoDoubt) between the baseline and each other run. */
GArray *pfo_doubts_find (const PfoMatching *matching);
