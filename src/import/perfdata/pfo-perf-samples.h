/* The pass over the samples: threads turn chunks into batches, and the calling thread merges those in file order, so
 * that the run is the same however many threads there are. */
#pragma once

#include "import/perfdata/pfo-perf-batch.h"

typedef struct
{
  PfoPerfContext context;
  PfoPerfTasks *tasks;
  PfoRun *run;
  PfoProfile **profiles; /* by event; NULL for one that is not shown */
  GArray *places;        /* PfoPerfPlace, by frame */
  PfoPerfStackCounts counts;
} PfoPerfSampling;

/* Adds nodes, threads and samples to the run, and the place of each frame to `places`; not the frames themselves.
 * Each profile's samples end up in order of their times, which are still the recording's own. */
gboolean pfo_perf_samples_read (PfoPerfSampling *sampling, const GArray *parts, const PfoJob *job, GError **error);
