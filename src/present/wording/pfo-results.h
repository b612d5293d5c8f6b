/* What came of several runs, in one sentence. */
#pragma once

#include "analysis/scaling/pfo-scaling.h"

/* One run against the baseline. Shares tell nothing of the whole, so they give the bucket that changed most. */
char *pfo_result_of_change (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, guint run,
                            PfoBasis basis);

char *pfo_result_of_scaling (const PfoScaling *scaling, guint run);

/* The scaling of a series, else the change of two runs, else the range of the changes. NULL for one run. */
char *pfo_result_of_study (const PfoMatching *matching, const PfoBuckets *functions, PfoBasis basis, gboolean weak);

/* "4 workers" */
char *pfo_workers_to_string (guint workers);
