/* From samples to the figures of functions, threads and lines. Each pass is linear in samples or in nodes. */
#include "model/pfo-run-private.h"

#include "model/pfo-parallel.h"

/* Fewer are not worth a thread. */
#define MANY_SAMPLES 20000

typedef struct
{
  const PfoRun *run;
  PfoProfile *profile;
  double percent; /* of one unit of weight */
  double seconds; /* of one unit of weight, or NAN */
  PfoId *holder;  /* by node: the function that takes its self cost */
  PfoId *leaves;  /* by sample: the holder of its node */
  double *self;   /* by node; NAN where no sample ends there */
  const PfoJob *job;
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

static void
sum_nodes (Sum *sum)
{
  const PfoSample *samples = (const PfoSample *) sum->profile->samples->data;

  for (PfoId node = 0; node < sum->run->nodes->len; node++)
    sum->self[node] = NAN;
  for (guint i = 0, n = sum->profile->samples->len; i < n; i++)
    sum->self[samples[i].node] = plus (sum->self[samples[i].node], samples[i].weight);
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
  for (PfoId function = 0; hits != NULL && function < run->functions->len; function++)
    if (hits[function] > 0)
      pfo_columns_set (columns, PFO_ROLE_SAMPLES, function, hits[function]);
}

/* A recursive function is on a stack several times, but the sample was taken once: only its outermost node counts. */
static void
add_totals (const Sum *sum, guint n_holders, PfoColumn *totals)
{
  const PfoRun *run = sum->run;
  guint n_nodes = run->nodes->len;
  g_autofree double *below = g_memdup2 (sum->self, n_nodes * sizeof (double));
  g_autofree PfoId *first_child = g_new (PfoId, n_nodes);
  g_autofree PfoId *next_sibling = g_new (PfoId, n_nodes);
  g_autofree PfoId *outermost = g_new (PfoId, n_holders);
  PfoId node = PFO_NONE;

  for (guint i = 0; i < n_nodes; i++)
    first_child[i] = PFO_NONE;
  for (guint i = 0; i < n_holders; i++)
    outermost[i] = PFO_NONE;
  for (PfoId child = n_nodes; child-- > 0;)
    {
      PfoId parent = pfo_run_node (run, child)->parent;
      PfoId *head = parent != PFO_NONE ? &first_child[parent] : &node;

      if (isnan (below[child]))
        continue;
      next_sibling[child] = *head;
      *head = child;
      if (parent != PFO_NONE)
        below[parent] = plus (below[parent], below[child]);
    }

  for (gsize step = 0; node != PFO_NONE && pfo_job_step (sum->job, step, NULL); step++)
    {
      if (outermost[sum->holder[node]] == PFO_NONE)
        {
          outermost[sum->holder[node]] = node;
          pfo_column_add (totals, sum->holder[node], below[node]);
        }

      PfoId next = first_child[node];

      for (; next == PFO_NONE && node != PFO_NONE; node = pfo_run_node (run, node)->parent)
        {
          if (outermost[sum->holder[node]] == node)
            outermost[sum->holder[node]] = PFO_NONE;
          next = next_sibling[node];
        }
      node = next;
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

/* The hash below gives each function a value of its own. */
static gboolean
always (gconstpointer costs, guint32 id, gconstpointer key)
{
  return TRUE;
}

static inline guint32
hash_function (PfoId function)
{
  guint32 hash = function * 0x9e3779b1;

  return hash ^ hash >> 15;
}

/* `share` holds the weight until all is summed. Each thread has an index of its own: few threads run at one time, and
 * their indexes then stay in the cache. */
static void
gather_thread_weights (gpointer data)
{
  const Sum *sum = data;
  const GArray *samples = sum->profile->samples;
  GArray *costs = sum->profile->thread_costs;
  guint n_threads = sum->run->threads->len;
  g_autofree PfoIndex *indexes = g_new0 (PfoIndex, n_threads);
  g_autofree double *wholes = g_new0 (double, n_threads);
  g_autoptr (GArray) order = g_array_new (FALSE, FALSE, sizeof (PfoId));

  if (costs->len > 0 || n_threads == 0)
    return;
  for (guint i = 0; i < samples->len && pfo_job_step (sum->job, i, NULL); i++)
    {
      const PfoSample *sample = &g_array_index (samples, PfoSample, i);
      PfoId function = sum->leaves[i], id;

      if (sample->thread == PFO_NONE)
        continue;
      id = pfo_index_find (&indexes[sample->thread], hash_function (function), always, NULL, NULL);
      if (id == PFO_NONE)
        {
          if (indexes[sample->thread].size == 0)
            g_array_append_val (order, sample->thread);
          id = costs->len;
          pfo_index_insert (&indexes[sample->thread], hash_function (function), id);
          g_array_append_vals (costs, &(PfoThreadCost){ sample->thread, function }, 1);
        }
      g_array_index (costs, PfoThreadCost, id).share += sample->weight;
      wholes[sample->thread] += sample->weight;
    }
  for (guint i = 0; i < order->len; i++)
    {
      PfoId thread = g_array_index (order, PfoId, i);

      g_array_append_vals (costs, &(PfoThreadCost){ thread, PFO_NONE, wholes[thread] }, 1);
      pfo_index_clear (&indexes[thread]);
    }
}

static void
sum_threads (const Sum *sum)
{
  GArray *costs = sum->profile->thread_costs;
  PfoColumns *columns = &sum->profile->functions;
  g_autofree guint *threads = g_new0 (guint, sum->run->functions->len);
  g_autofree double *means = g_new0 (double, sum->run->functions->len);
  g_autofree double *squares = g_new0 (double, sum->run->functions->len);

  for (guint i = 0; i < costs->len; i++)
    {
      PfoThreadCost *cost = &g_array_index (costs, PfoThreadCost, i);

      cost->seconds = cost->share * sum->seconds;
      cost->share *= sum->percent;
      if (cost->function == PFO_NONE)
        continue;

      /* Welford's update, which keeps its precision when the threads are nearly equal. */
      double step = cost->seconds - means[cost->function];

      means[cost->function] += step / ++threads[cost->function];
      squares[cost->function] += step * (cost->seconds - means[cost->function]);
      pfo_columns_add (columns, PFO_ROLE_MAX_THREAD_SECONDS, cost->function, cost->seconds);
    }
  for (PfoId function = 0; function < sum->run->functions->len; function++)
    if (threads[function] > 0)
      {
        pfo_columns_set (columns, PFO_ROLE_THREADS, function, threads[function]);
        pfo_columns_set (columns, PFO_ROLE_DEVIATION_SECONDS, function, sqrt (squares[function] / threads[function]));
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
  g_autofree double *self = g_new (double, run->nodes->len);
  g_autofree PfoId *leaves = g_new (PfoId, profile->samples->len);
  Sum sum = { run,  profile, 100 / profile->event_count, profile->seconds / profile->event_count, holder, leaves,
              self, job };
  gboolean has_thread_costs = profile->thread_costs->len > 0;

  find_holders (&sum);
  pfo_parallel_for (profile->samples->len, find_leaves, &sum);
  pfo_parallel_both (sum_functions, gather_thread_weights, &sum, profile->samples->len > MANY_SAMPLES);
  if (!has_thread_costs)
    sum_threads (&sum);
}

void
pfo_run_sum_lines (const PfoRun *run, PfoProfile *profile, const PfoJob *job)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autofree double *self = g_new (double, run->nodes->len);
  Sum sum = { run, profile, 100 / profile->event_count, NAN, holder, NULL, self, job };

  find_holders (&sum);
  sum_nodes (&sum);
  sum_lines (&sum);
}

void
pfo_run_sum_totals_by (const PfoRun *run, const PfoProfile *profile, const guint32 *set_of, guint n_sets,
                       PfoColumn *weights)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autofree double *self = g_new (double, run->nodes->len);
  Sum sum = { .run = run, .profile = (PfoProfile *) profile, .holder = holder, .self = self };

  find_holders (&sum);
  sum_nodes (&sum);
  for (PfoId node = 0; node < run->nodes->len; node++)
    holder[node] = MIN (set_of[holder[node]], n_sets);
  add_totals (&sum, n_sets + 1, weights);
}
