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
 * The samples are in the order of the file, with the recording's own times. Requests each module that a place lies in.
 */
gboolean pfo_perf_samples_read (PfoPerfSampling *sampling, PfoPerfChunks *chunks, const PfoJob *job, GError **error);
