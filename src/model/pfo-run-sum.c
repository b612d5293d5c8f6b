/* From samples to the figures of functions, threads and lines. Each pass is linear in samples or in nodes. */
#include "model/pfo-run-private.h"

#include <string.h>

#include "base/pfo-parallel.h"
#include "model/pfo-node-order.h"
#include "model/pfo-node-weights.h"

/* Fewer are not worth a thread. */
#define MANY_SAMPLES 20000

/* The seconds of one function in each of its threads. */
typedef struct
{
  guint threads;
  double slowest, mean, squares;
} Spread;

typedef struct
{
  const PfoRun *run;
  PfoProfile *profile;
  double percent;     /* of one unit of weight */
  double seconds;     /* of one unit of weight, or NAN */
  PfoId *holder;      /* by node: the function that takes its self cost */
  PfoId *leaves;      /* by sample: the holder of its node */
  const double *self; /* by node; NAN where no sample ends there */
  const PfoJob *job;
  Spread *spreads; /* by function; NULL where the profile came with its thread costs */
} Sum;

static const PfoFrame *
frame_of (const PfoRun *run, PfoId node)
{
  return pfo_run_frame (run, pfo_run_node (run, node)->frame);
}

/* An inlined frame with no caller has no symbol to fall to, and stays. */
static gboolean
is_hidden (const PfoRun *run, PfoId node)
{
  return !run->show_inlined && frame_of (run, node)->inlined && pfo_run_node (run, node)->parent != PFO_NONE;
}

static void
find_holders (Sum *sum)
{
  const PfoRun *run = sum->run;

  for (PfoId node = 0; node < run->nodes->len; node++)
    sum->holder[node] =
        is_hidden (run, node) ? sum->holder[pfo_run_node (run, node)->parent] : frame_of (run, node)->function;
}

/* The run keeps them, since many views start from them. */
static void
sum_nodes (Sum *sum)
{
  sum->self = (const double *) pfo_run_keep_node_weights (sum->run, sum->profile)->data;
}

static void
sum_self (Sum *sum)
{
  const PfoRun *run = sum->run;
  PfoColumns *columns = &sum->profile->functions;
  PfoColumn *counts = pfo_columns_ensure (columns, PFO_ROLE_COUNT);
  g_autofree guint *hits = sum->profile->timed ? g_new0 (guint, run->functions->len) : NULL;

  sum_nodes (sum);
  for (guint i = 0; hits != NULL && i < sum->profile->samples->len; i++)
    hits[sum->leaves[i]]++;
  for (PfoId node = 0; node < run->nodes->len; node++)
    pfo_column_add (counts, sum->holder[node], sum->self[node]);
  for (PfoId function = run->functions->len; hits != NULL && function-- > 0;)
    if (hits[function] > 0)
      pfo_columns_set (columns, PFO_ROLE_SAMPLES, function, hits[function]);
}

/* A recursive function is on a stack several times, but the sample was taken once: only its outermost node counts.
 * `sum` gives the holders and weights of `nodes`. */
static void
add_totals (const Sum *sum, const GArray *nodes, guint n_holders, PfoColumn *totals)
{
  g_auto (PfoNodeOrder) walk = { 0 };
  g_autofree guint *counted_until = g_new0 (guint, n_holders);

  pfo_node_order_init (&walk, nodes, sum->self);
  for (guint place = 0; place < nodes->len && pfo_job_step (sum->job, place, NULL); place++)
    {
      PfoId node = walk.order[place], holder = sum->holder[node];

      if (place >= counted_until[holder])
        {
          counted_until[holder] = walk.ends[node];
          pfo_column_add (totals, holder, walk.totals[node]);
        }
    }
}

static void
sum_totals (const Sum *sum)
{
  PfoColumn *totals = pfo_columns_ensure (&sum->profile->functions, PFO_ROLE_TOTAL_SHARE);

  add_totals (sum, sum->run->nodes, sum->run->functions->len, totals);
  for (PfoId function = 0; function < totals->numbers->len; function++)
    if (!isnan (pfo_column_get (totals, function)))
      {
        pfo_column_set (totals, function, pfo_column_get (totals, function) * 100 / sum->profile->event_count);
        /* Every sample is known, so a pure caller's self cost is a true zero. */
        pfo_columns_add (&sum->profile->functions, PFO_ROLE_COUNT, function, 0);
      }
}

/* Sets `starts` to each thread's first sample, and gives for each sample the next of its thread. */
static guint *
link_by_thread (const PfoSamples *samples, guint *starts, guint n_threads)
{
  const PfoId *threads = pfo_samples_threads (samples);
  guint *links = g_new (guint, samples->len);

  memset (starts, 0xff, n_threads * sizeof *starts);
  for (guint i = samples->len; i-- > 0;)
    if (threads[i] != PFO_NONE)
      {
        links[i] = starts[threads[i]];
        starts[threads[i]] = i;
      }
  return links;
}

/* Taking one thread at a time, an array by function does the work of a hash table. `share` holds the weight until all
 * is summed. */
static void
gather_thread_weights (const Sum *sum)
{
  const double *weights = pfo_samples_weights (sum->profile->samples);
  guint n_threads = sum->run->threads->len, n_functions = sum->run->functions->len, n_done = 0;
  g_autofree guint *starts = g_new (guint, n_threads);
  g_autofree guint *links = link_by_thread (sum->profile->samples, starts, n_threads);
  g_autofree double *by_function = g_new (double, n_functions);
  g_autofree PfoId *met = g_new (PfoId, n_functions + 1);
  GArray *costs = sum->profile->thread_costs;

  /* As in the weights of nodes, -0 stands for none, and spares each sample a branch. */
  for (PfoId function = 0; function < n_functions; function++)
    by_function[function] = -0.0;
  for (PfoId thread = 0; thread < n_threads; thread++)
    {
      guint n_met = 0, first = costs->len;
      double whole = 0;

      for (guint i = starts[thread]; i != PFO_NONE; i = links[i])
        {
          if (!pfo_job_step (sum->job, n_done++, NULL))
            return;
          met[n_met] = sum->leaves[i];
          n_met += signbit (by_function[sum->leaves[i]]) != 0;
          by_function[sum->leaves[i]] += fabs (weights[i]);
          whole += weights[i];
        }
      if (n_met == 0)
        continue;
      g_array_set_size (costs, first + n_met + 1);
      for (guint i = 0; i < n_met; i++)
        {
          g_array_index (costs, PfoThreadCost, first + i) = (PfoThreadCost){ thread, met[i], by_function[met[i]] };
          by_function[met[i]] = -0.0;
        }
      g_array_index (costs, PfoThreadCost, first + n_met) = (PfoThreadCost){ thread, PFO_NONE, whole };
    }
}

static void
sum_threads (gpointer data)
{
  Sum *sum = data;
  GArray *costs = sum->profile->thread_costs;

  if (costs->len > 0 || sum->run->threads->len == 0)
    return;
  gather_thread_weights (sum);
  sum->spreads = g_new0 (Spread, sum->run->functions->len);
  for (guint i = 0; i < costs->len; i++)
    {
      PfoThreadCost *cost = &g_array_index (costs, PfoThreadCost, i);

      cost->seconds = cost->share * sum->seconds;
      cost->share *= sum->percent;
      if (cost->function == PFO_NONE)
        continue;

      /* Welford's update, which keeps its precision when the threads are nearly equal. */
      Spread *spread = &sum->spreads[cost->function];
      double step = cost->seconds - spread->mean;

      spread->mean += step / ++spread->threads;
      spread->squares += step * (cost->seconds - spread->mean);
      spread->slowest = MAX (spread->slowest, cost->seconds);
    }
}

/* From the last row, so that each column grows once. */
static void
add_spreads (const Sum *sum)
{
  PfoColumns *columns = &sum->profile->functions;

  for (PfoId function = sum->run->functions->len; sum->spreads != NULL && function-- > 0;)
    {
      const Spread *spread = &sum->spreads[function];

      if (spread->threads == 0)
        continue;
      pfo_columns_add (columns, PFO_ROLE_MAX_THREAD_SECONDS, function, spread->slowest);
      pfo_columns_set (columns, PFO_ROLE_THREADS, function, spread->threads);
      pfo_columns_set (columns, PFO_ROLE_DEVIATION_SECONDS, function, sqrt (spread->squares / spread->threads));
    }
}

static gboolean
same_line (gconstpointer lines, guint32 id, gconstpointer key)
{
  const PfoLineCost *held = (const PfoLineCost *) lines + id;
  const PfoLineCost *wanted = key;

  return held->function == wanted->function && held->line == wanted->line && held->file == wanted->file;
}

static gboolean
has_lines (const PfoRun *run)
{
  for (PfoId frame = 0; frame < run->frames->len; frame++)
    if (pfo_run_frame (run, frame)->line != 0)
      return TRUE;
  return FALSE;
}

static void
sum_lines (const Sum *sum)
{
  GArray *lines = sum->profile->lines;
  g_auto (PfoIndex) index = { 0 };

  for (PfoId node = 0; node < sum->run->nodes->len && pfo_job_step (sum->job, node, NULL); node++)
    {
      const PfoFrame *frame = frame_of (sum->run, node);

      if (isnan (sum->self[node]) || frame->line == 0)
        continue;

      PfoLineCost line = { .function = sum->holder[node], .line = frame->line, .file = frame->file };
      guint32 hash = pfo_hash_pair ((guint64) line.function << 32 | line.line, (guintptr) line.file);
      PfoId id = pfo_index_find (&index, hash, same_line, lines->data, &line);

      if (id == PFO_NONE)
        {
          id = lines->len;
          pfo_index_insert (&index, hash, id);
          g_array_append_val (lines, line);
        }

      PfoLineCost *held = &g_array_index (lines, PfoLineCost, id);

      held->count += sum->self[node];
      held->share = held->count * sum->percent;
    }
}

/* In a loop of their own, these look-ups wait for memory together and not in turn. */
static void
find_leaves (guint first, guint end, gpointer data)
{
  const Sum *sum = data;
  const PfoId *nodes = pfo_samples_nodes (sum->profile->samples);

  for (guint i = first; i < end; i++)
    sum->leaves[i] = sum->holder[nodes[i]];
}

static void
sum_functions (gpointer data)
{
  Sum *sum = data;

  sum_self (sum);
  if ((sum->run->priv->derived_with & PFO_DERIVE_SELF_ONLY) != 0)
    return;
  if (sum->profile->has_stacks && pfo_job_check (sum->job, NULL))
    sum_totals (sum);
  if (sum->profile->lines->len == 0 && has_lines (sum->run))
    sum_lines (sum);
}

void
pfo_run_sum_samples (const PfoRun *run, PfoProfile *profile, const PfoJob *job)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autofree PfoId *leaves = g_new (PfoId, profile->samples->len);
  Sum sum = { run,    profile,   100 / profile->event_count, profile->seconds / profile->event_count, holder,
              leaves, .job = job };

  find_holders (&sum);
  pfo_parallel_for (profile->samples->len, find_leaves, &sum);
  pfo_parallel_both (sum_functions, sum_threads, &sum, profile->samples->len > MANY_SAMPLES);
  add_spreads (&sum);
  g_free (sum.spreads);
}

void
pfo_run_sum_lines (const PfoRun *run, PfoProfile *profile, const PfoJob *job)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  Sum sum = { run, profile, 100 / profile->event_count, NAN, holder, .job = job };

  find_holders (&sum);
  sum_nodes (&sum);
  sum_lines (&sum);
}

/* Only the nodes at which a stack enters a set matter, and they make a much smaller tree. */
void
pfo_run_sum_totals_by (const PfoRun *run, const PfoProfile *profile, const guint32 *set_of, guint n_sets,
                       PfoColumn *weights)
{
  g_autoptr (GArray) self = pfo_run_ref_node_weights (run, profile);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (PfoNode));
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autofree PfoId *last_entry = g_new (PfoId, run->nodes->len);
  g_autofree PfoId *sets = g_new (PfoId, run->nodes->len);
  g_autofree double *below = g_new (double, run->nodes->len);

  find_holders (&(Sum){ .run = run, .holder = holder });
  for (PfoId node = 0; node < run->nodes->len; node++)
    {
      PfoId parent = pfo_run_node (run, node)->parent, set = set_of[holder[node]];
      PfoId entry = parent != PFO_NONE ? last_entry[parent] : PFO_NONE;
      double weight = g_array_index (self, double, node);

      if (set != PFO_NONE && (entry == PFO_NONE || sets[entry] != set))
        {
          g_array_append_vals (entries, &(PfoNode){ .parent = entry }, 1);
          entry = entries->len - 1;
          sets[entry] = set;
          below[entry] = weight;
        }
      else if (entry != PFO_NONE && !isnan (weight))
        below[entry] = isnan (below[entry]) ? weight : below[entry] + weight;
      last_entry[node] = entry;
    }
  add_totals (&(Sum){ .holder = sets, .self = below }, entries, n_sets, weights);
}
