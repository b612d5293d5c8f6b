#include "import/perfdata/pfo-perf-samples.h"

#include "base/pfo-parallel.h"
#include "import/perfdata/pfo-perf-tree.h"
#include "model/pfo-limits.h"

#include <glib/gi18n.h>

#define MAX_NODES (1U << 30)

typedef struct
{
  guint64 key; /* two ids; first, for g_int64_hash() */
  guint64 total;
} Tally;

typedef struct
{
  PfoPerfSampling *sampling;
  PfoPerfChunks *chunks;
  PfoPerfTree *tree;
  const PfoJob *job;
  GError *error;
  PfoPerfBatch *batches; /* by slot */
  PfoPerfWalker *walkers[PFO_MAX_WORKERS];

  GHashTable *readings;   /* by counter and thread, the last total */
  GHashTable *placements; /* by thread and processor, the number of samples */
  Tally *last_placement;
  guint n_requested; /* the places whose modules are being loaded */
} Pass;

static Tally *
ensure_tally (GHashTable *tallies, guint32 first, guint32 second)
{
  Tally fresh = { (guint64) first << 32 | second };
  Tally *tally = g_hash_table_lookup (tallies, &fresh);

  if (tally == NULL)
    {
      tally = g_memdup2 (&fresh, sizeof fresh);
      g_hash_table_add (tallies, tally);
    }
  return tally;
}

static guint
hash_tally (gconstpointer tally)
{
  return pfo_hash_pair (((const Tally *) tally)->key, 0);
}

/* What the counter has gained since its last sample. Each thread that inherits a counter counts for itself, from 0. */
static guint64
take_reading (Pass *pass, const PfoPerfBatchSample *sample)
{
  gboolean per_thread = pfo_perf_file_event (pass->sampling->context.header, sample->stamp.event)->attr.inherit;
  Tally *last = ensure_tally (pass->readings, sample->counter, per_thread ? sample->stamp.tid : 0);
  /* A smaller total is that of a new thread with an old one's id. */
  guint64 gain = sample->weight >= last->total ? sample->weight - last->total : per_thread ? sample->weight : 0;

  last->total = sample->weight;
  return gain;
}

static void
count_placement (Pass *pass, PfoId thread, guint32 cpu)
{
  if (pass->last_placement == NULL || pass->last_placement->key != ((guint64) thread << 32 | cpu))
    pass->last_placement = ensure_tally (pass->placements, thread, cpu);
  pass->last_placement->total++;
}

static void
set_affinity (PfoRun *run, GHashTable *placements)
{
  g_autofree guint64 *most = g_new0 (guint64, run->threads->len);
  guint64 at_home = 0, all = 0;
  GHashTableIter iter;
  const Tally *tally;

  g_hash_table_iter_init (&iter, placements);
  while (g_hash_table_iter_next (&iter, (gpointer *) &tally, NULL))
    {
      most[tally->key >> 32] = MAX (most[tally->key >> 32], tally->total);
      all += tally->total;
    }
  for (PfoId thread = 0; thread < run->threads->len; thread++)
    at_home += most[thread];
  if (all > 0)
    pfo_run_set_metric (run, PFO_METRIC_AFFINITY, 100.0 * (double) at_home / (double) all);
}

static void
add_samples (Pass *pass, const PfoPerfBatch *batch, const PfoId *leaves)
{
  PfoPerfSampling *sampling = pass->sampling;
  guint n_events = sampling->context.header->events->len;
  guint used[PFO_LIMIT_EVENTS];

  /* Growing each array once is much quicker than appending sample by sample. */
  for (guint event = 0; event < n_events; event++)
    if (sampling->profiles[event] != NULL)
      {
        PfoSamples *samples = sampling->profiles[event]->samples;

        used[event] = samples->len;
        pfo_samples_set_size (samples, samples->len + batch->n_of_event[event]);
      }

  for (guint i = 0; i < batch->n_samples; i++)
    {
      const PfoPerfBatchSample *sample = &batch->samples[i];
      PfoProfile *profile = sampling->profiles[sample->stamp.event];
      guint64 weight = sample->counter != PFO_NONE ? take_reading (pass, sample) : sample->weight;
      PfoId thread;

      if (profile == NULL || (weight == 0 && sample->counter != PFO_NONE))
        continue;
      thread = pfo_perf_tasks_ensure_thread (sampling->tasks, sampling->run, &sample->stamp);
      pfo_samples_set (profile->samples, used[sample->stamp.event]++,
                       (PfoSample){ leaves[i], thread, (double) weight, sample->stamp.time });
      profile->event_count += (double) weight;
      if (sample->cpu != PFO_NONE && sample->stamp.tid > 0)
        count_placement (pass, thread, sample->cpu);
    }

  for (guint event = 0; event < n_events; event++)
    if (sampling->profiles[event] != NULL)
      pfo_samples_set_size (sampling->profiles[event]->samples, used[event]);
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

static gboolean
take_chunk (guint slot, gpointer data)
{
  Pass *pass = data;

  return pfo_perf_chunks_next (pass->chunks, &pass->batches[slot].chunk);
}

static void
fill_batch (guint slot, guint worker, gpointer data)
{
  Pass *pass = data;

  if (pass->walkers[worker] == NULL)
    pass->walkers[worker] = pfo_perf_walker_new (&pass->sampling->context);
  pfo_perf_batch_fill (&pass->batches[slot], pass->walkers[worker]);
}

static gboolean
merge_batch (guint slot, gpointer data)
{
  Pass *pass = data;
  PfoPerfSampling *sampling = pass->sampling;
  const PfoPerfBatch *batch = &pass->batches[slot];

  add_samples (pass, batch, pfo_perf_tree_add (pass->tree, batch));
  for (; pass->n_requested < sampling->places->len; pass->n_requested++)
    pfo_perf_modules_request (sampling->context.modules, PFO_PERF_PLACE_MODULE (g_array_index (
                                                             sampling->places, PfoPerfPlace, pass->n_requested)));
  sampling->counts.damaged += batch->counts.damaged;
  sampling->counts.unwound += batch->counts.unwound;
  sampling->counts.cut += batch->counts.cut;
  sampling->counts.unsupported += batch->counts.unsupported;
  sampling->counts.orphaned += batch->counts.orphaned;
  return check_size (sampling, &pass->error)
         && pfo_job_report (pass->job, 0.1 + 0.7 * pfo_perf_chunks_get_fraction (pass->chunks), _ ("Reading samples"),
                            &pass->error);
}

gboolean
pfo_perf_samples_read (PfoPerfSampling *sampling, PfoPerfChunks *chunks, const PfoJob *job, GError **error)
{
  const GPtrArray *profiles = sampling->run->profiles;
  g_autoptr (GHashTable) readings = g_hash_table_new_full (hash_tally, g_int64_equal, g_free, NULL);
  g_autoptr (GHashTable) placements = g_hash_table_new_full (hash_tally, g_int64_equal, g_free, NULL);
  g_autoptr (PfoPerfTree) tree = pfo_perf_tree_new (sampling->run->nodes, sampling->places);
  g_autofree PfoPerfBatch *batches = g_new0 (PfoPerfBatch, PFO_PIPELINE_SLOTS);
  Pass pass = { sampling, chunks, tree, job, .batches = batches, .readings = readings, .placements = placements };

  for (guint i = 0; i < profiles->len; i++)
    {
      PfoProfile *profile = profiles->pdata[i];

      profile->event_count = 0;
      pfo_samples_reserve (profile->samples,
                           MIN (pfo_perf_chunks_get_census (chunks)->n_samples / profiles->len, MAX_NODES));
    }
  pfo_pipeline_run (&(PfoPipeline){ take_chunk, fill_batch, merge_batch }, &pass);
  for (guint i = 0; i < PFO_PIPELINE_SLOTS; i++)
    pfo_perf_batch_clear (&pass.batches[i]);
  for (guint i = 0; i < PFO_MAX_WORKERS; i++)
    g_clear_pointer (&pass.walkers[i], pfo_perf_walker_free);
  if (pass.error != NULL)
    {
      g_propagate_error (error, pass.error);
      return FALSE;
    }
  set_affinity (sampling->run, placements);
  return TRUE;
}
