#include "import/perfdata/pfo-perf-samples.h"

#include "import/perfdata/pfo-perf-tree.h"
#include "model/pfo-limits.h"

#include <glib/gi18n.h>

#define MAX_WORKERS 8
#define MAX_IN_FLIGHT (2 * MAX_WORKERS + 2)
#define MAX_NODES (1U << 30)

typedef struct
{
  PfoPerfBatch batch;
  gboolean done;
} Work;

/* The last total of a counter. */
typedef struct
{
  guint64 key; /* first, for g_int64_hash() */
  guint64 total;
} Reading;

typedef struct
{
  PfoPerfSampling *sampling;
  GMutex lock;
  GCond finished;
  Work works[MAX_IN_FLIGHT];
  GHashTable *readings; /* of Reading */
} Pipeline;

static void
run_work (gpointer task, gpointer data)
{
  Pipeline *pipeline = data;
  Work *work = task;

  pfo_perf_batch_fill (&work->batch, &pipeline->sampling->context);
  g_mutex_lock (&pipeline->lock);
  work->done = TRUE;
  g_cond_signal (&pipeline->finished);
  g_mutex_unlock (&pipeline->lock);
}

static void
wait_for (Pipeline *pipeline, Work *work)
{
  g_mutex_lock (&pipeline->lock);
  while (!work->done)
    g_cond_wait (&pipeline->finished, &pipeline->lock);
  work->done = FALSE;
  g_mutex_unlock (&pipeline->lock);
}

/* What the counter has gained since its last sample. Each thread that inherits a counter counts for itself, from 0. */
static guint64
take_reading (Pipeline *pipeline, const PfoPerfBatchSample *sample)
{
  gboolean per_thread = pfo_perf_file_event (pipeline->sampling->context.header, sample->stamp.event)->attr.inherit;
  Reading first = { (guint64) sample->counter << 32 | (per_thread ? (guint32) sample->stamp.tid : 0) };
  Reading *last = g_hash_table_lookup (pipeline->readings, &first);
  guint64 gain;

  if (last == NULL)
    {
      last = g_memdup2 (&first, sizeof first);
      g_hash_table_add (pipeline->readings, last);
    }
  /* A smaller total is that of a new thread with an old one's id. */
  gain = sample->weight >= last->total ? sample->weight - last->total : per_thread ? sample->weight : 0;
  last->total = sample->weight;
  return gain;
}

static void
merge_batch (Pipeline *pipeline, PfoPerfTree *tree, const PfoPerfBatch *batch)
{
  PfoPerfSampling *sampling = pipeline->sampling;
  const PfoId *leaves = pfo_perf_tree_add (tree, batch);
  guint used[PFO_LIMIT_EVENTS] = { 0 };
  guint n_events = sampling->context.header->events->len;

  /* Growing each array once is much quicker than appending sample by sample. */
  for (guint i = 0; i < batch->n_samples; i++)
    used[batch->samples[i].stamp.event]++;
  for (guint event = 0; event < n_events; event++)
    if (sampling->profiles[event] != NULL)
      {
        GArray *samples = sampling->profiles[event]->samples;
        guint before = samples->len;

        g_array_set_size (samples, before + used[event]);
        used[event] = before;
      }

  for (guint i = 0; i < batch->n_samples; i++)
    {
      const PfoPerfBatchSample *sample = &batch->samples[i];
      const PfoProfile *profile = sampling->profiles[sample->stamp.event];
      guint64 weight = sample->counter != PFO_NONE ? take_reading (pipeline, sample) : sample->weight;

      if (profile != NULL && (weight > 0 || sample->counter == PFO_NONE))
        g_array_index (profile->samples, PfoSample, used[sample->stamp.event]++) =
            (PfoSample){ leaves[i], pfo_perf_tasks_ensure_thread (sampling->tasks, sampling->run, &sample->stamp),
                         (double) weight, sample->stamp.time };
    }

  for (guint event = 0; event < n_events; event++)
    if (sampling->profiles[event] != NULL)
      g_array_set_size (sampling->profiles[event]->samples, used[event]);
  sampling->counts.damaged += batch->counts.damaged;
  sampling->counts.unwound += batch->counts.unwound;
  sampling->counts.cut += batch->counts.cut;
  sampling->counts.unsupported += batch->counts.unsupported;
  sampling->counts.orphaned += batch->counts.orphaned;
}

/* Merges two neighbouring sorted runs. Only the part where they overlap in time is moved. */
static void
merge_runs (PfoSample *samples, guint first, guint middle, guint end, GArray *scratch)
{
  const PfoSample *moved;
  guint right = middle;

  for (guint high = middle; first < high;)
    {
      guint probe = first + (high - first) / 2;

      if (samples[probe].time <= samples[middle].time)
        first = probe + 1;
      else
        high = probe;
    }
  g_array_set_size (scratch, 0);
  g_array_append_vals (scratch, samples + first, middle - first);
  moved = (const PfoSample *) scratch->data;
  for (guint left = 0; left < scratch->len;)
    samples[first++] = right < end && samples[right].time < moved[left].time ? samples[right++] : moved[left++];
}

/* perf empties the processors' buffers in turn, so the samples come in sorted runs that overlap only their neighbours.
 * A general sort would not profit from that. */
static void
sort_by_time (GArray *array, const PfoJob *job)
{
  PfoSample *samples = (PfoSample *) array->data;
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) scratch = g_array_new (FALSE, FALSE, sizeof (PfoSample));
  const guint *start;
  guint n_runs;

  for (guint i = 0; i < array->len; i++)
    if (i == 0 || samples[i].time < samples[i - 1].time)
      g_array_append_val (starts, i);
  n_runs = starts->len;
  start = (const guint *) g_array_append_val (starts, array->len)->data;
  for (guint width = 1; width < n_runs && pfo_job_check (job, NULL); width *= 2)
    for (guint run = 0; run + width < n_runs; run += 2 * width)
      merge_runs (samples, start[run], start[run + width], start[MIN (run + 2 * width, n_runs)], scratch);
}

static gboolean
check_size (const PfoPerfSampling *sampling, GError **error)
{
  gboolean fits = sampling->run->nodes->len < MAX_NODES;

  for (guint event = 0; event < sampling->context.header->events->len; event++)
    fits = fits && (sampling->profiles[event] == NULL || sampling->profiles[event]->samples->len < MAX_NODES);
  if (!fits)
    g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The recording passes the limit of %u samples or stacks"),
                 MAX_NODES);
  return fits;
}

gboolean
pfo_perf_samples_read (PfoPerfSampling *sampling, const GArray *parts, const PfoJob *job, GError **error)
{
  guint n_workers = MIN (g_get_num_processors (), MAX_WORKERS);
  guint window = 2 * n_workers + 2;
  g_autoptr (GHashTable) readings = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  g_autoptr (PfoPerfChunks) chunks = pfo_perf_chunks_new (parts);
  g_autoptr (PfoPerfTree) tree = pfo_perf_tree_new (sampling->run->nodes, sampling->places);
  g_autoptr (GError) failure = NULL;
  Pipeline pipeline = { .sampling = sampling, .readings = readings };
  GThreadPool *pool = g_thread_pool_new (run_work, &pipeline, (gint) n_workers, TRUE, NULL);

  g_mutex_init (&pipeline.lock);
  g_cond_init (&pipeline.finished);
  for (guint64 started = 0, merged = 0; failure == NULL; merged++)
    {
      Work *oldest = &pipeline.works[merged % window];

      while (started < merged + window
             && pfo_perf_chunks_next (chunks, &pipeline.works[started % window].batch.chunk, &failure))
        g_thread_pool_push (pool, &pipeline.works[started++ % window], NULL);
      if (merged == started || failure != NULL)
        break;
      wait_for (&pipeline, oldest);
      merge_batch (&pipeline, tree, &oldest->batch);
      if (check_size (sampling, &failure))
        pfo_job_report (job, 0.1 + 0.7 * pfo_perf_chunks_get_fraction (chunks), _ ("Reading samples"), &failure);
    }
  g_thread_pool_free (pool, TRUE, TRUE);
  for (guint i = 0; i < window; i++)
    pfo_perf_batch_clear (&pipeline.works[i].batch);
  g_mutex_clear (&pipeline.lock);
  g_cond_clear (&pipeline.finished);

  if (failure != NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }
  for (guint i = 0; i < sampling->run->profiles->len; i++)
    sort_by_time (((PfoProfile *) sampling->run->profiles->pdata[i])->samples, job);
  return pfo_job_check (job, error);
}
