#include "base/pfo-parallel.h"

#define RANGE_STEPS 32768

typedef struct
{
  PfoTaskFunc func;
  gpointer data;
} Task;

static gpointer
run_task (gpointer data)
{
  const Task *task = data;

  task->func (task->data);
  return NULL;
}

void
pfo_parallel_both (PfoTaskFunc first, PfoTaskFunc second, gpointer data, gboolean is_large)
{
  Task task = { second, data };
  GThread *thread = is_large && g_get_num_processors () > 1 ? g_thread_try_new ("worker", run_task, &task, NULL) : NULL;

  first (data);
  if (thread != NULL)
    g_thread_join (thread);
  else
    second (data);
}

typedef struct
{
  const PfoPipeline *pipeline;
  gpointer data;
  guint n_slots;

  GMutex lock;
  GCond has_work;
  GCond has_result;
  guint64 begun;
  guint64 taken;
  gboolean done[PFO_PIPELINE_SLOTS];
  gboolean stopped;
  guint n_workers;
} Flow;

/* Called with the lock held. */
static void
work_or_wait (Flow *flow, guint worker, GCond *awaited)
{
  guint slot = flow->taken % flow->n_slots;

  if (flow->taken == flow->begun)
    {
      g_cond_wait (awaited, &flow->lock);
      return;
    }
  flow->taken++;
  g_mutex_unlock (&flow->lock);
  flow->pipeline->work (slot, worker, flow->data);
  g_mutex_lock (&flow->lock);
  flow->done[slot] = TRUE;
  g_cond_signal (&flow->has_result);
}

static gpointer
run_worker (gpointer data)
{
  Flow *flow = data;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&flow->lock);
  guint worker = flow->n_workers++;

  while (!flow->stopped)
    work_or_wait (flow, worker, &flow->has_work);
  return NULL;
}

static void
wait_for (Flow *flow, guint slot)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&flow->lock);

  while (!flow->done[slot])
    work_or_wait (flow, 0, &flow->has_result);
  flow->done[slot] = FALSE;
}

void
pfo_pipeline_run (const PfoPipeline *pipeline, gpointer data)
{
  guint n_threads = MIN (g_get_num_processors (), PFO_MAX_WORKERS);
  guint n_slots = pipeline->is_uneven ? PFO_PIPELINE_SLOTS : n_threads * (PFO_PIPELINE_SLOTS / PFO_MAX_WORKERS);
  Flow flow = { pipeline, data, n_slots, .n_workers = 1 };
  GThread *threads[PFO_MAX_WORKERS] = { NULL };
  gboolean has_more = TRUE;

  g_mutex_init (&flow.lock);
  g_cond_init (&flow.has_work);
  g_cond_init (&flow.has_result);
  for (guint64 ended = 0;; ended++)
    {
      while (flow.begun < ended + flow.n_slots
             && (has_more = has_more && pipeline->begin (flow.begun % flow.n_slots, data)))
        {
          /* A single piece needs no second thread. */
          if (flow.begun > 0 && flow.begun < n_threads)
            threads[flow.begun] = g_thread_try_new ("worker", run_worker, &flow, NULL);
          g_mutex_lock (&flow.lock);
          flow.begun++;
          g_mutex_unlock (&flow.lock);
          g_cond_signal (&flow.has_work);
        }
      if (ended == flow.begun)
        break;
      wait_for (&flow, ended % flow.n_slots);
      if (!pipeline->end (ended % flow.n_slots, data))
        break;
    }

  g_mutex_lock (&flow.lock);
  flow.stopped = TRUE;
  g_cond_broadcast (&flow.has_work);
  g_mutex_unlock (&flow.lock);
  for (guint i = 0; i < n_threads; i++)
    g_clear_pointer (&threads[i], g_thread_join);
  g_cond_clear (&flow.has_result);
  g_cond_clear (&flow.has_work);
  g_mutex_clear (&flow.lock);
}

typedef struct
{
  PfoRangeFunc func;
  gpointer data;
  guint n;
  guint next;
  guint firsts[PFO_PIPELINE_SLOTS];
} Ranges;

static gboolean
begin_range (guint slot, gpointer data)
{
  Ranges *ranges = data;

  ranges->firsts[slot] = ranges->next;
  ranges->next += MIN (RANGE_STEPS, ranges->n - ranges->next);
  return ranges->firsts[slot] < ranges->n;
}

static void
work_on_range (guint slot, guint worker, gpointer data)
{
  const Ranges *ranges = data;
  guint first = ranges->firsts[slot];

  ranges->func (first, first + MIN (RANGE_STEPS, ranges->n - first), ranges->data);
}

static gboolean
end_range (guint slot, gpointer data)
{
  return TRUE;
}

void
pfo_parallel_for (guint n, PfoRangeFunc func, gpointer data)
{
  pfo_pipeline_run (&(PfoPipeline){ begin_range, work_on_range, end_range }, &(Ranges){ func, data, n });
}
