/* From samples to the figures of loops, where frames name the loop around their address. */
#include "model/pfo-run-private.h"

#include "base/pfo-parallel.h"
#include "model/pfo-node-weights.h"

#define STRETCH_SAMPLES 2048

/* Fewer are not worth a thread. */
#define MANY_NODES 20000

typedef struct
{
  PfoId loop;
  PfoId thread;
  double weight;
  guint samples;
} Tally;

/* The tally that a loop's last sample went to, as its next one most likely will. */
typedef struct
{
  PfoId thread;
  guint id_plus_one;
} Recent;

typedef struct
{
  const PfoRun *run;
  PfoProfile *profile;
  const PfoJob *job;
  GArray *own; /* the weight of each loop without its inner loops, by thread */
} Sum;

static gboolean
same_tally (gconstpointer tallies, guint32 id, gconstpointer key)
{
  const Tally *held = (const Tally *) tallies + id;
  const Tally *wanted = key;

  return held->loop == wanted->loop && held->thread == wanted->thread;
}

static PfoId
ensure_tally (GArray *tallies, PfoIndex *index, PfoId loop, PfoId thread)
{
  Tally fresh = { loop, thread };
  guint32 hash = pfo_hash_pair (loop, thread);
  PfoId id = pfo_index_find (index, hash, same_tally, tallies->data, &fresh);

  if (id != PFO_NONE)
    return id;
  pfo_index_insert (index, hash, tallies->len);
  return g_array_append_val (tallies, fresh)->len - 1;
}

static void
add_to_tally (GArray *tallies, PfoId id, double weight, guint samples)
{
  g_array_index (tallies, Tally, id).weight += weight;
  g_array_index (tallies, Tally, id).samples += samples;
}

/* A loop belongs to the symbol that holds its code, also where the sample's leaf was inlined into that. */
static PfoId
find_self_function (const PfoRun *run, PfoId id)
{
  const PfoNode *node = pfo_run_node (run, id);

  while (!run->show_inlined && pfo_run_frame (run, node->frame)->inlined && node->parent != PFO_NONE)
    node = pfo_run_node (run, node->parent);
  return pfo_run_frame (run, node->frame)->function;
}

static PfoId
get_loop (const PfoRun *run, PfoId node)
{
  PfoId loop = pfo_run_frame (run, pfo_run_node (run, node)->frame)->loop - 1;

  return loop < run->loops->len ? loop : PFO_NONE;
}

/* What lies outside the loops, of each function that has any. */
static void
sum_own_shares (gpointer data)
{
  const PfoRun *run = ((const Sum *) data)->run;
  PfoProfile *profile = ((const Sum *) data)->profile;
  g_autoptr (GArray) weights = pfo_run_ref_node_weights (run, profile);
  g_autofree guint8 *has_loops = g_new0 (guint8, run->functions->len);

  for (PfoId loop = 0; loop < run->loops->len; loop++)
    has_loops[pfo_run_loop (run, loop)->function] = TRUE;
  for (PfoId node = 0; node < run->nodes->len; node++)
    {
      double weight = g_array_index (weights, double, node);
      PfoId function = find_self_function (run, node);

      if (has_loops[function] && !isnan (weight))
        pfo_columns_add (&profile->functions, PFO_ROLE_OWN_SHARE, function,
                         get_loop (run, node) != PFO_NONE ? 0 : weight * 100 / profile->event_count);
    }
}

static void
tally_own (gpointer data)
{
  const Sum *sum = data;
  const PfoSamples *samples = sum->profile->samples;
  const PfoId *nodes = pfo_samples_nodes (samples);
  g_autofree PfoId *loops = g_new (PfoId, sum->run->nodes->len);
  g_autofree Recent *recent = g_new0 (Recent, sum->run->loops->len);
  g_auto (PfoIndex) index = { 0 };

  for (PfoId node = 0; node < sum->run->nodes->len; node++)
    loops[node] = get_loop (sum->run, node);
  for (guint first = 0; first < samples->len && pfo_job_check (sum->job, NULL); first += STRETCH_SAMPLES)
    {
      guint in_loops[STRETCH_SAMPLES], count = 0;

      /* Without a branch, which would wait for each look-up. */
      for (guint i = first; i < MIN (first + STRETCH_SAMPLES, samples->len); i++)
        {
          in_loops[count] = i;
          count += loops[nodes[i]] != PFO_NONE;
        }
      for (const guint *i = in_loops; i < in_loops + count; i++)
        {
          PfoId loop = loops[nodes[*i]], thread = pfo_samples_threads (samples)[*i];

          if (recent[loop].id_plus_one == 0 || recent[loop].thread != thread)
            recent[loop] = (Recent){ thread, ensure_tally (sum->own, &index, loop, thread) + 1 };
          add_to_tally (sum->own, recent[loop].id_plus_one - 1, pfo_samples_weights (samples)[*i], 1);
        }
    }
}

static void
add_deviations (PfoColumns *columns, const GArray *tallies, guint n_loops, double seconds)
{
  g_autofree double *squares = g_new0 (double, n_loops);

  for (guint i = 0; i < tallies->len; i++)
    {
      const Tally *tally = &g_array_index (tallies, Tally, i);
      double threads = pfo_columns_get (columns, PFO_ROLE_THREADS, tally->loop);
      double distance = tally->weight - pfo_columns_get (columns, PFO_ROLE_COUNT, tally->loop) / threads;

      squares[tally->loop] += distance * distance / threads;
    }
  for (PfoId loop = 0; loop < n_loops; loop++)
    if (!isnan (pfo_columns_get (columns, PFO_ROLE_THREADS, loop)))
      pfo_columns_set (columns, PFO_ROLE_DEVIATION_SECONDS, loop, sqrt (squares[loop]) * seconds);
}

void
pfo_run_sum_loops (const PfoRun *run, PfoProfile *profile, const PfoJob *job)
{
  g_autoptr (GArray) own = g_array_new (FALSE, FALSE, sizeof (Tally));
  g_autoptr (GArray) whole = g_array_new (FALSE, FALSE, sizeof (Tally));
  g_auto (PfoIndex) index = { 0 };
  PfoColumns *columns = &profile->loops;
  double seconds = profile->seconds / profile->event_count;

  pfo_parallel_both (tally_own, sum_own_shares, &(Sum){ run, profile, job, own }, run->nodes->len > MANY_NODES);
  for (guint i = 0; i < own->len; i++)
    {
      Tally tally = g_array_index (own, Tally, i);

      pfo_columns_add (columns, PFO_ROLE_OWN_SHARE, tally.loop, tally.weight * 100 / profile->event_count);
      for (; tally.loop != PFO_NONE; tally.loop = pfo_run_loop (run, tally.loop)->parent)
        add_to_tally (whole, ensure_tally (whole, &index, tally.loop, tally.thread), tally.weight, tally.samples);
    }
  for (guint i = 0; i < whole->len; i++)
    {
      const Tally *tally = &g_array_index (whole, Tally, i);

      pfo_columns_add (columns, PFO_ROLE_OWN_SHARE, tally->loop, 0);
      pfo_columns_add (columns, PFO_ROLE_COUNT, tally->loop, tally->weight);
      if (profile->timed)
        pfo_columns_add (columns, PFO_ROLE_SAMPLES, tally->loop, tally->samples);
      if (tally->thread == PFO_NONE)
        continue;
      pfo_columns_set (columns, PFO_ROLE_THREADS, tally->loop,
                       fmax (pfo_columns_get (columns, PFO_ROLE_THREADS, tally->loop), 0) + 1);
      pfo_columns_add (columns, PFO_ROLE_MAX_THREAD_SECONDS, tally->loop, tally->weight * seconds);
    }
  add_deviations (columns, whole, run->loops->len, seconds);
}
