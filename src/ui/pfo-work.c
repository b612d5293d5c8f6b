#include "ui/pfo-work.h"

#define PROGRESS_STEPS 1000

typedef struct
{
  PfoWorkFunc work;
  PfoDoneFunc done;
  gpointer data;
  GDestroyNotify free_data;
  GCancellable *cancellable;

  /* Of a queued job. */
  PfoSession *session;
  char *label;
  int progress; /* atomic; negative where unknown */
} Job;

static guint n_jobs;

static void start (Job *job);

static Job *
job_new (GCancellable *cancellable, PfoWorkFunc work, PfoDoneFunc done, gpointer data, GDestroyNotify free_data)
{
  Job *job = g_new (Job, 1);

  *job = (Job){ work, done, data, free_data, .progress = -1 };
  job->cancellable = cancellable != NULL ? g_object_ref (cancellable) : g_cancellable_new ();
  n_jobs++;
  return job;
}

static void
job_free (Job *job)
{
  if (job->free_data != NULL)
    job->free_data (job->data);
  g_object_unref (job->cancellable);
  g_clear_object (&job->session);
  g_free (job->label);
  g_free (job);
  n_jobs--;
}

/* Its head is running. Each job keeps the session alive, so the queue is empty when that goes. */
static GQueue *
queue_of (PfoSession *session)
{
  GQueue *queue = g_object_get_data (G_OBJECT (session), "work-queue");

  if (queue == NULL)
    {
      queue = g_queue_new ();
      g_object_set_data_full (G_OBJECT (session), "work-queue", queue, (GDestroyNotify) g_queue_free);
    }
  return queue;
}

static void
on_progress (double fraction, const char *stage, gpointer data)
{
  Job *job = data;

  g_atomic_int_set (&job->progress, fraction >= 0 ? (int) (MIN (fraction, 1) * PROGRESS_STEPS) : -1);
}

static void
work_in_thread (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Job *job = data;
  const PfoJob watch = { cancellable, on_progress, job };
  GError *error = NULL;

  if (pfo_job_check (&watch, &error) && job->work (job->data, &watch, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
on_finished (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  if (!g_cancellable_is_cancelled (job->cancellable) && job->done != NULL)
    job->done (job->data, error);

  /* Cancelling, which `done` may do too, takes a job off its queue. */
  if (job->session != NULL && g_queue_remove (queue_of (job->session), job))
    {
      Job *next = g_queue_peek_head (queue_of (job->session));

      if (next != NULL)
        start (next);
      g_signal_emit_by_name (job->session, "work-changed");
    }
  job_free (job);
}

static void
start (Job *job)
{
  g_autoptr (GTask) task = g_task_new (NULL, job->cancellable, on_finished, job);

  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, work_in_thread);
}

void
pfo_work_run (GCancellable *cancellable, PfoWorkFunc work, PfoDoneFunc done, gpointer data, GDestroyNotify free_data)
{
  start (job_new (cancellable, work, done, data, free_data));
}

void
pfo_work_queue (PfoSession *session, const char *label, PfoWorkFunc work, PfoDoneFunc done, gpointer data,
                GDestroyNotify free_data)
{
  Job *job = job_new (NULL, work, done, data, free_data);
  GQueue *queue = queue_of (session);

  job->session = g_object_ref (session);
  job->label = g_utf8_make_valid (label, -1);
  g_queue_push_tail (queue, job);
  if (queue->length > 1)
    return;
  start (job);
  g_signal_emit_by_name (session, "work-changed");
}

void
pfo_work_cancel (PfoSession *session)
{
  GQueue *queue = queue_of (session);
  Job *running = g_queue_pop_head (queue);

  if (running == NULL)
    return;
  /* The window does not wait for the worker, which may be stuck in a read. */
  g_cancellable_cancel (running->cancellable);
  g_queue_clear_full (queue, (GDestroyNotify) job_free);
  g_signal_emit_by_name (session, "work-changed");
}

gboolean
pfo_work_get_progress (PfoSession *session, const char **label, double *fraction)
{
  Job *job = g_queue_peek_head (queue_of (session));

  if (job == NULL)
    return FALSE;
  if (label != NULL)
    *label = job->label;
  if (fraction != NULL)
    *fraction = (double) g_atomic_int_get (&job->progress) / PROGRESS_STEPS;
  return TRUE;
}

gboolean
pfo_work_is_idle (void)
{
  return n_jobs == 0;
}
