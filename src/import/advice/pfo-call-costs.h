/* What each call site of a recording is answerable for. */
#pragma once

#include "model/pfo-run.h"

/* By frame: the profile's weight in what was called from there. Under recursion a sample counts for the innermost call
 * of each function, so a function's own samples and those of its call sites add up to its total. `profile` may be NULL.
 */
double *pfo_sum_call_costs (const PfoRun *run, const PfoProfile *profile);
