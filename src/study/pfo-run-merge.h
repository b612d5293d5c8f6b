/* Adds up recordings of the ranks of one job. */
#pragma once

#include "model/pfo-run.h"

typedef struct
{
  const PfoRun *run; /* frozen, with samples */
  int rank;
} PfoRankRun;

/* An unfrozen run with a sum for each stack and thread. It has no sample times, waits or instructions, so merging one
 * run makes it small. Facts are the first run's. */
PfoRun *pfo_run_merge (const PfoRankRun *ranks, guint n_ranks, const PfoJob *job, GError **error);
