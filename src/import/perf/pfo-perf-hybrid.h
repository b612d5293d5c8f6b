#pragma once

#include "model/pfo-run.h"

/* A hybrid processor splits an event into "cpu_core/cycles/P" and "cpu_atom/cycles/P". Adds their sum as "cycles:P",
 * and makes the first such sum the default. The run is not frozen, and its profiles have either samples, or shares
 * with an event count. */
void pfo_perf_hybrid_combine (PfoRun *run);

/* The name of that sum, or NULL for an event of no hybrid processor. */
char *pfo_perf_hybrid_get_sum_name (const char *event);
