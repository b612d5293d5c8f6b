/* From samples to the figures of functions, threads and lines. Each pass is linear in samples or in nodes. */
#include "model/pfo-run-private.h"

typedef struct
{
  const PfoRun *run;
  PfoProfile *profile;
  double percent; /* of one unit of weight */
  double seconds; /* of one unit of weight, or NAN */
  PfoId *holder;  /* by node: the function that takes its self cost */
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

/* `hits`, or NULL, counts the samples of each function. */
static void
sum_nodes (Sum *sum, guint *hits)
{
  const PfoRun *run = sum->run;

  for (PfoId node = 0; node < run->nodes->len; node++)
    {
      sum->holder[node] =
          is_hidden (run, node) ? sum->holder[pfo_run_node (run, node)->parent] : frame_of (run, node)->function;
      sum->self[node] = NAN;
    }
  for (guint i = 0; i < sum->profile->samples->len; i++)
    {
      const PfoSample *sample = &g_array_index (sum->profile->samples, PfoSample, i);

      sum->self[sample->node] = plus (sum->self[sample->node], sample->weight);
      if (hits != NULL)
        hits[sum->holder[sample->node]]++;
    }
}

static void
sum_self (Sum *sum)
{
  const PfoRun *run = sum->run;
  PfoColumns *columns = &sum->profile->functions;
  PfoColumn *counts = pfo_columns_ensure (columns, PFO_ROLE_COUNT);
  g_autofree guint *hits = sum->profile->timed ? g_new0 (guint, run->functions->len) : NULL;

  sum_nodes (sum, hits);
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

static gboolean
same_thread_cost (gconstpointer costs, guint32 id, gconstpointer key)
{
  const PfoThreadCost *held = (const PfoThreadCost *) costs + id;
  const PfoThreadCost *wanted = key;

  return held->thread == wanted->thread && held->function == wanted->function;
}

/* `share` holds the weight until all is summed. */
static void
add_thread_weight (GArray *costs, PfoIndex *index, PfoId thread, PfoId function, double weight)
{
  PfoThreadCost cost = { .thread = thread, .function = function, .share = weight };
  guint32 hash = pfo_hash_pair (thread, function);
  PfoId id = pfo_index_find (index, hash, same_thread_cost, costs->data, &cost);

  if (id != PFO_NONE)
    {
      g_array_index (costs, PfoThreadCost, id).share += weight;
      return;
    }
  pfo_index_insert (index, hash, costs->len);
  g_array_append_val (costs, cost);
}

static void
sum_threads (const Sum *sum)
{
  GArray *costs = sum->profile->thread_costs;
  PfoColumns *columns = &sum->profile->functions;
  g_auto (PfoIndex) index = { 0 };

  for (guint i = 0; i < sum->profile->samples->len && pfo_job_step (sum->job, i, NULL); i++)
    {
      const PfoSample *sample = &g_array_index (sum->profile->samples, PfoSample, i);

      if (sample->thread != PFO_NONE)
        add_thread_weight (costs, &index, sample->thread, sum->holder[sample->node], sample->weight);
    }
  for (guint i = 0, n_pairs = costs->len; i < n_pairs && pfo_job_step (sum->job, i, NULL); i++)
    {
      PfoThreadCost cost = g_array_index (costs, PfoThreadCost, i);

      add_thread_weight (costs, &index, cost.thread, PFO_NONE, cost.share);
    }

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

void
pfo_run_sum_samples (const PfoRun *run, PfoProfile *profile, const PfoJob *job)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autofree double *self = g_new (double, run->nodes->len);
  Sum sum = { run, profile, 100 / profile->event_count, profile->seconds / profile->event_count, holder, self, job };

  sum_self (&sum);
  if (profile->has_stacks && pfo_job_check (job, NULL))
    sum_totals (&sum);
  if (profile->thread_costs->len == 0)
    sum_threads (&sum);
  if (profile->lines->len == 0)
    sum_lines (&sum);
}

void
pfo_run_sum_totals_by (const PfoRun *run, const PfoProfile *profile, const guint32 *set_of, guint n_sets,
                       PfoColumn *weights)
{
  g_autofree PfoId *holder = g_new (PfoId, run->nodes->len);
  g_autofree double *self = g_new (double, run->nodes->len);
  Sum sum = { .run = run, .profile = (PfoProfile *) profile, .holder = holder, .self = self };

  sum_nodes (&sum, NULL);
  for (PfoId node = 0; node < run->nodes->len; node++)
    holder[node] = MIN (set_of[holder[node]], n_sets);
  add_totals (&sum, n_sets + 1, weights);
}
