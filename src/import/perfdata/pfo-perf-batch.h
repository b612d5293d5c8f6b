/* The samples of one chunk, with their stacks as places. Batches are made on several threads at once. */
#pragma once

#include "import/perfdata/pfo-perf-chunks.h"
#include "import/perfdata/pfo-perf-locator.h"
#include "model/pfo-limits.h"

typedef struct
{
  PfoPerfStamp stamp;
  guint64 weight;
  guint32 counter; /* PFO_NONE, or the index of the counter whose running total `weight` is */
  guint32 first;   /* of its places, the leaf first */
  guint32 depth;
  guint32 cpu; /* or PFO_NONE */
} PfoPerfBatchSample;

typedef struct
{
  guint64 damaged;
  guint64 unwound;
  guint64 cut;         /* stacks deeper than the copy that perf took */
  guint64 unsupported; /* stacks of 32-bit programs */
  guint64 orphaned;    /* stacks whose deferred user frames never came */
} PfoPerfStackCounts;

typedef struct
{
  PfoPerfChunk chunk;
  PfoPerfBatchSample *samples;
  guint n_samples;
  guint n_of_event[PFO_LIMIT_EVENTS];
  guint samples_room;
  PfoPerfPlace *places;
  guint32 *hashes; /* for each place, of the path from the root down to it */
  guint n_places;
  guint places_room;
  PfoPerfStackCounts counts;
} PfoPerfBatch;

/* What one thread remembers from batch to batch. */
typedef struct PfoPerfWalker PfoPerfWalker;

PfoPerfWalker *pfo_perf_walker_new (const PfoPerfContext *context);
void pfo_perf_walker_free (PfoPerfWalker *walk);

/* Replaces the batch's samples with those of its chunk, which it clears. */
void pfo_perf_batch_fill (PfoPerfBatch *batch, PfoPerfWalker *walk);
void pfo_perf_batch_clear (PfoPerfBatch *batch);
