/* From samples to the figures of functions, threads and lines. Each pass is linear in samples or in nodes. */
#include "model/pfo-run-private.h"

#include <string.h>

#include "model/pfo-memory.h"
#include "model/pfo-node-weights.h"
#include "model/pfo-parallel.h"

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

static double
plus (double sum, double weight)
{
  return isnan (sum) ? weight : sum + weight;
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

/* Lists the nodes depth first. `ends` starts as zeros, and gets the place in that list after each node's last callee.
 */
static PfoId *
list_depth_first (const PfoRun *run, guint *ends)
{
  const PfoNode *nodes = (const PfoNode *) run->nodes->data;
  PfoId *order = g_new (PfoId, run->nodes->len);
  guint roots_end = 0;

  /* Each entry first counts the node's callees, and then tells where the next of them goes. */
  for (PfoId node = run->nodes->len; node-- > 0;)
    if (nodes[node].parent != PFO_NONE)
      ends[nodes[node].parent] += ends[node] + 1;
  for (PfoId node = 0; node < run->nodes->len; node++)
    {
      guint *next = nodes[node].parent != PFO_NONE ? &ends[nodes[node].parent] : &roots_end;
      guint place = *next;

      *next += ends[node] + 1;
      ends[node] = place + 1;
      order[place] = node;
    }
  return order;
}

/* A recursive function is on a stack several times, but the sample was taken once: only its outermost node counts.
 * Holders from `n_holders` up are left out. */
static void
add_totals (const Sum *sum, guint n_holders, PfoColumn *totals)
{
  const PfoNode *nodes = (const PfoNode *) sum->run->nodes->data;
  guint n_nodes = sum->run->nodes->len;
  g_autofree double *below = pfo_new_dense (double, n_nodes);
  g_autofree guint *ends = pfo_new0_dense (guint, n_nodes);
  g_autofree PfoId *order = list_depth_first (sum->run, ends);
  g_autofree guint *counted_until = pfo_new0_dense (guint, n_holders);

  for (PfoId node = 0; node < n_nodes; node++)
    below[node] = sum->self[node];
  for (PfoId node = n_nodes; node-- > 0;)
    if (nodes[node].parent != PFO_NONE && !isnan (below[node]))
      below[nodes[node].parent] = plus (below[nodes[node].parent], below[node]);
  for (guint place = 0; place < n_nodes && pfo_job_step (sum->job, place, NULL); place++)
    {
      PfoId node = order[place], holder = sum->holder[node];

      if (holder < n_holders && place >= counted_until[holder])
        {
          counted_until[holder] = ends[node];
          pfo_column_add (totals, holder, below[node]);
        }
    }
}

static void
sum_totals (const Sum *sum)
{
  PfoColumn *totals = pfo_columns_ensure (&sum->profile->functions, PFO_ROLE_TOTAL_SHARE);

  add_totals (sum, sum->run->functions->len, totals);
  for (PfoId function = 0; function < totals->numbers->len; function++)
    if (!isnan (pfo_column_get (totals, function)))
      {
        pfo_column_set (totals, function, pfo_column_get (totals, function) * 100 / sum->profile->event_count);
        /* Every sample is known, so a pure caller's self cost is a true zero. */
        pfo_columns_add (&sum->profile->functions, PFO_ROLE_COUNT, function, 0);
      }
}

/* Gives each sample the first sample of the same thread and function, and counts those firsts. Taking one thread at a
 * time, an array by function does the work of a hash table. */
static guint
find_firsts (const Sum *sum, guint *firsts)
{
  const PfoSample *samples = (const PfoSample *) sum->profile->samples->data;
  guint n_threads = sum->run->threads->len, count = 0;
  g_autofree guint *starts = g_new (guint, n_threads);
  g_autofree struct
  {
    PfoId thread_plus_one;
    guint first;
  } *seen = pfo_malloc0_dense (sum->run->functions->len, sizeof *seen);

  /* Until a sample has its first, `firsts` holds the next sample of its thread. */
  memset (starts, 0xff, n_threads * sizeof *starts);
  for (guint i = sum->profile->samples->len; i-- > 0;)
    if (samples[i].thread != PFO_NONE)
      {
        firsts[i] = starts[samples[i].thread];
        starts[samples[i].thread] = i;
      }
  for (PfoId thread = 0; thread < n_threads; thread++)
    for (guint i = starts[thread], next; i != PFO_NONE; i = next)
      {
        PfoId function = sum->leaves[i];
        guint is_first = seen[function].thread_plus_one != thread + 1;

        next = firsts[i];
        seen[function].thread_plus_one = thread + 1;
        firsts[i] = seen[function].first += (i - seen[function].first) * is_first;
        count += is_first;
      }
  return count;
}

/* `share` holds the weight until all is summed. */
static void
gather_thread_weights (const Sum *sum)
{
  const PfoSample *samples = (const PfoSample *) sum->profile->samples->data;
  guint n_samples = sum->profile->samples->len, n_threads = sum->run->threads->len;
  g_autofree guint *links = pfo_new_dense (guint, n_samples);
  guint n_pairs = find_firsts (sum, links), n_costs = 0, n_wholes = 0;
  g_autofree guint *whole_of = g_new0 (guint, n_threads);
  PfoThreadCost *costs;

  pfo_array_reserve (sum->profile->thread_costs, n_pairs + n_threads);
  costs = (PfoThreadCost *) g_array_set_size (sum->profile->thread_costs, n_pairs + n_threads)->data;
  for (guint i = 0; i < n_samples && pfo_job_step (sum->job, i, NULL); i++)
    {
      PfoId thread = samples[i].thread;
      guint first;

      if (thread == PFO_NONE)
        continue;
      if (whole_of[thread] == 0)
        costs[whole_of[thread] = n_pairs + n_wholes++] = (PfoThreadCost){ thread, PFO_NONE };
      costs[whole_of[thread]].share += samples[i].weight;

      /* The link of a first sample becomes the index of its cost. */
      first = links[i];
      if (first == i)
        costs[links[i] = n_costs++] = (PfoThreadCost){ thread, sum->leaves[i] };
      costs[links[first]].share += samples[i].weight;
    }
  g_array_set_size (sum->profile->thread_costs, n_costs == n_pairs ? n_pairs + n_wholes : 0);
}

static void
sum_threads (gpointer data)
{
  Sum *sum = data;
  GArray *costs = sum->profile->thread_costs;

  if (costs->len > 0 || sum->run->threads->len == 0)
    return;
  gather_thread_weights (sum);
  sum->spreads = pfo_new0_dense (Spread, sum->run->functions->len);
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
  const PfoSample *samples = (const PfoSample *) sum->profile->samples->data;

  for (guint i = first; i < end; i++)
    sum->leaves[i] = sum->holder[samples[i].node];
}

static void
sum_functions (gpointer data)
{
  Sum *sum = data;

  sum_self (sum);
  if (sum->profile->has_stacks && pfo_job_check (sum->job, NULL))
    sum_totals (sum);
  if (sum->profile->lines->len == 0)
    sum_lines (sum);
}

void
pfo_run_sum_samples (const PfoRun *run, PfoProfile *profile, const PfoJob *job)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autofree PfoId *leaves = pfo_new_dense (PfoId, profile->samples->len);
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

void
pfo_run_sum_totals_by (const PfoRun *run, const PfoProfile *profile, const guint32 *set_of, guint n_sets,
                       PfoColumn *weights)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autoptr (GArray) self = pfo_run_ref_node_weights (run, profile);
  Sum sum = { .run = run, .holder = holder, .self = (const double *) self->data };

  find_holders (&sum);
  for (PfoId node = 0; node < run->nodes->len; node++)
    holder[node] = set_of[holder[node]];
  add_totals (&sum, n_sets, weights);
}
