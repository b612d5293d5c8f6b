/* A function's source with the versions of all runs aligned, as in a diff. */
#pragma once

#include "analysis/lines/pfo-line-costs.h"

typedef struct
{
  PfoLineId id;
  guint32 bucket;       /* PFO_NONE where the line has no cost */
  gboolean is_own;      /* it is in the function's definition, not in code that was inlined there */
  gboolean opens_block; /* it does not follow the line above */
} PfoAlignedLine;

/* Every line (PfoAlignedLine) of the definition of `group`, and then the other places that `costs` has for it, each
 * with the lines around it. Where no run has the text, only lines with a cost. `first` is as in the line matching. */
GArray *pfo_line_align (const PfoLineCosts *costs, guint32 group, guint first);
