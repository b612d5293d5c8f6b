/* What came of several runs, in one sentence. */
#pragma once

#include "analysis/compare/pfo-compare-ranking.h"
#include "analysis/compare/pfo-gate.h"
#include "analysis/compare/pfo-outlier.h"
#include "analysis/scaling/pfo-scaling.h"

/* One run against the baseline. Shares tell nothing of the whole, so they give the bucket that changed most. */
char *pfo_result_of_change (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, guint run,
                            PfoBasis basis);

/* Its two forms: by the run's wall time or total, and by the function that changed most beyond noise. The second
 * serves where the whole is too noisy to show what the functions do. */
char *pfo_result_of_whole (const PfoScope *scope, guint run, PfoBasis basis);
char *pfo_result_of_rows (const PfoGate *gate, const PfoMatching *matching);
gboolean pfo_result_is_told_by_rows (const PfoGate *gate);

/* What `change` is judged by, such as "wall time"; for NULL, what the basis measures. */
const char *pfo_result_get_measure (const PfoScope *scope, const PfoRunChange *change, PfoBasis basis);

/* Whole sentences, with the offer to leave the repeat out. */
char *pfo_result_of_outlier (const PfoScope *scope, guint run, const PfoOutlier *outlier);

/* Says that several runs are all but equal, or all within noise. NULL where one stands out. */
char *pfo_result_of_ranking (const PfoScope *scope, const PfoRanking *ranking, PfoBasis basis);

char *pfo_result_of_scaling (const PfoScaling *scaling, guint run);

/* The scaling of a series of worker counts, the largest step in one of commits, the verdict that the runs were recorded
 * for, or else their ranking or change. NULL for one run. */
char *pfo_result_of_study (const PfoMatching *matching, const PfoBuckets *functions, PfoBasis basis, gboolean weak);

/* "4 workers" */
char *pfo_workers_to_string (guint workers);
