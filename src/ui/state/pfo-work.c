#include "ui/state/pfo-work.h"

#include "present/wording/pfo-memory-limit.h"
#include "ui/state/pfo-memory-use.h"

#define PROGRESS_STEPS 1000

/* Work is stopped once it has taken LEAST_GROWTH and leaves less than RESERVE, which the window needs to go on. */
#define MEMORY_POLL_MS 25
#define RESERVE ((gint64) 96 << 20)
#define LEAST_GROWTH ((gint64) 32 << 20)

/* Also how long a job runs before it counts as slow, so that a quick one causes no flicker. */
#define POLL_MS 150

struct _PfoWorkQueue
{
  GObject parent_instance;

  GQueue jobs; /* its head is running. Each job keeps the queue alive */
  guint poll_source;
  gboolean is_slow;
};

G_DEFINE_FINAL_TYPE (PfoWorkQueue, pfo_work_queue, G_TYPE_OBJECT)

enum
{
  PROP_BUSY = 1,
  PROP_SLOW,
  PROP_LABEL,
  PROP_FRACTION,
  N_PROPERTIES
};
static GParamSpec *properties[N_PROPERTIES];

typedef struct
{
  PfoWorkFunc work;
  PfoDoneFunc done;
  gpointer data;
  GDestroyNotify free_data;
  GCancellable *cancellable; /* the caller's */
  GCancellable *stop;        /* the worker's: it follows the caller's, and is also cancelled for want of memory */
  gulong stop_handler;
  gboolean is_delivered;

  /* Of a queued job. */
  PfoWorkQueue *queue;
  char *label;
  int progress; /* atomic; negative where unknown */
} Job;

static guint n_jobs;
static GList *running;       /* Job */
static GPrivate current_job; /* of a worker thread */

static struct
{
  GError *refusal; /* worded ahead, while there is memory to word it; NULL where nothing is refused */
  GThread *main_thread;
  guint source;
  gint64 least_used; /* since work began */
} memory;

GQuark
pfo_work_error_quark (void)
{
  return g_quark_from_static_string ("pfo-work-error-quark");
}

static void start (Job *job);

static Job *
job_new (GCancellable *cancellable, PfoWorkFunc work, PfoDoneFunc done, gpointer data, GDestroyNotify free_data)
{
  Job *job = g_new (Job, 1);

  *job = (Job){ work, done, data, free_data, .progress = -1 };
  job->cancellable = cancellable != NULL ? g_object_ref (cancellable) : g_cancellable_new ();
  job->stop = g_cancellable_new ();
  n_jobs++;
  return job;
}

static void
job_free (Job *job)
{
  if (job->free_data != NULL)
    job->free_data (job->data);
  g_object_unref (job->cancellable);
  g_object_unref (job->stop);
  g_clear_object (&job->queue);
  g_free (job->label);
  n_jobs -= !job->is_delivered;
  g_free (job);
}

static gboolean
poll_progress (gpointer data)
{
  PfoWorkQueue *self = data;

  g_object_notify_by_pspec (data, properties[PROP_FRACTION]);
  if (!self->is_slow)
    {
      self->is_slow = TRUE;
      g_object_notify_by_pspec (data, properties[PROP_SLOW]);
    }
  return G_SOURCE_CONTINUE;
}

/* After the head of the queue has changed. */
static void
advance (PfoWorkQueue *self)
{
  if (self->jobs.length == 0)
    {
      g_clear_handle_id (&self->poll_source, g_source_remove);
      self->is_slow = FALSE;
    }
  else
    {
      start (g_queue_peek_head (&self->jobs));
      if (self->poll_source == 0)
        self->poll_source = g_timeout_add (POLL_MS, poll_progress, self);
    }
  for (guint id = PROP_BUSY; id <= PROP_LABEL; id++)
    g_object_notify_by_pspec (G_OBJECT (self), properties[id]);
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
  gboolean is_done;

  g_private_set (&current_job, job);
  is_done = pfo_job_check (&watch, &error) && job->work (job->data, &watch, &error);
  g_private_set (&current_job, NULL);
  if (is_done)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/* From here on the job counts as over, even if its worker never returns. */
static void
deliver (Job *job, const GError *error)
{
  if (job->is_delivered)
    return;
  job->is_delivered = TRUE;
  running = g_list_remove (running, job);
  if (!g_cancellable_is_cancelled (job->cancellable) && job->done != NULL)
    job->done (job->data, error);

  /* Cancelling, which `done` may do too, takes a job off its queue. */
  if (job->queue != NULL && g_queue_remove (&job->queue->jobs, job))
    advance (job->queue);
  n_jobs--;
}

static void
on_finished (GObject *source, GAsyncResult *result, gpointer data)
{
  Job *job = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_boolean (G_TASK (result), &error);
  g_cancellable_disconnect (job->cancellable, job->stop_handler);
  deliver (job, g_cancellable_is_cancelled (job->stop) ? memory.refusal : error);
  job_free (job);
}

/* A worker that is stopped in time frees what it has taken. */
static gboolean
watch_memory (gpointer data)
{
  PfoMemoryUse use;

  if (running == NULL)
    {
      memory.source = 0;
      return G_SOURCE_REMOVE;
    }
  use = pfo_memory_use_read ();
  memory.least_used = MIN (memory.least_used, use.used);
  if (use.left >= RESERVE || use.used - memory.least_used < LEAST_GROWTH)
    return G_SOURCE_CONTINUE;
  memory.least_used = use.used;
  for (const GList *job = running; job != NULL; job = job->next)
    g_cancellable_cancel (((Job *) job->data)->stop);
  return G_SOURCE_CONTINUE;
}

/* A NULL `stuck` is a thread that some job has started, so that any job may be waiting for it. */
static gboolean
give_up (gpointer stuck)
{
  g_autoptr (GList) jobs = g_list_copy (running);

  for (const GList *job = jobs; job != NULL; job = job->next)
    if (stuck == NULL || job->data == stuck)
      {
        g_cancellable_cancel (((Job *) job->data)->stop);
        deliver (job->data, memory.refusal);
      }
  return G_SOURCE_REMOVE;
}

/* One large allocation can pass the reserve in a step. GLib ends the process when this handler returns, so the thread
 * stays here, with what it has taken. */
static void
on_fatal_error (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (!pfo_memory_is_failure (message) || g_thread_self () == memory.main_thread)
    {
      g_log_default_handler (domain, level, message, data);
      return;
    }
  g_idle_add_full (G_PRIORITY_HIGH, give_up, g_private_get (&current_job), NULL);
  for (;;)
    g_usleep (G_TIME_SPAN_HOUR);
}

void
pfo_work_refuse_when_out_of_memory (void)
{
  g_autofree char *text = pfo_memory_dup_refusal ();

  if (memory.refusal == NULL)
    g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_error, NULL);
  g_clear_error (&memory.refusal);
  memory.refusal = g_error_new_literal (PFO_WORK_ERROR, PFO_WORK_ERROR_MEMORY, text);
  memory.main_thread = g_thread_self ();
}

static void
pass_on_cancel (GCancellable *cancellable, gpointer stop)
{
  g_cancellable_cancel (stop);
}

static void
start (Job *job)
{
  g_autoptr (GTask) task = g_task_new (NULL, job->stop, on_finished, job);

  job->stop_handler = g_cancellable_connect (job->cancellable, G_CALLBACK (pass_on_cancel), job->stop, NULL);
  running = g_list_prepend (running, job);
  if (memory.refusal != NULL && memory.source == 0)
    {
      memory.least_used = G_MAXINT64;
      memory.source = g_timeout_add (MEMORY_POLL_MS, watch_memory, NULL);
    }
  g_task_set_task_data (task, job, NULL);
  g_task_run_in_thread (task, work_in_thread);
}

void
pfo_work_run (GCancellable *cancellable, PfoWorkFunc work, PfoDoneFunc done, gpointer data, GDestroyNotify free_data)
{
  start (job_new (cancellable, work, done, data, free_data));
}

static gboolean
unref_view (gpointer view, const PfoJob *job, GError **error)
{
  pfo_view_unref (view);
  return TRUE;
}

void
pfo_work_unref_view (PfoView *view)
{
  if (!pfo_view_unref_unless_last (view))
    pfo_work_run (NULL, unref_view, NULL, view, NULL);
}

gboolean
pfo_work_is_idle (void)
{
  return n_jobs == 0;
}

void
pfo_work_queue_add (PfoWorkQueue *self, const char *label, PfoWorkFunc work, PfoDoneFunc done, gpointer data,
                    GDestroyNotify free_data)
{
  Job *job = job_new (NULL, work, done, data, free_data);

  job->queue = g_object_ref (self);
  job->label = g_utf8_make_valid (label, -1);
  g_queue_push_tail (&self->jobs, job);
  if (self->jobs.length == 1)
    advance (self);
}

void
pfo_work_queue_cancel (PfoWorkQueue *self)
{
  Job *head = g_queue_pop_head (&self->jobs);

  if (head == NULL)
    return;
  /* The window does not wait for the worker, which may be stuck in a read. */
  g_cancellable_cancel (head->cancellable);
  g_queue_clear_full (&self->jobs, (GDestroyNotify) job_free);
  advance (self);
}

gboolean
pfo_work_queue_is_busy (PfoWorkQueue *self)
{
  return self->jobs.length > 0;
}

double
pfo_work_queue_get_fraction (PfoWorkQueue *self)
{
  Job *job = g_queue_peek_head (&self->jobs);
  int progress = job != NULL ? g_atomic_int_get (&job->progress) : -1;

  return progress >= 0 ? (double) progress / PROGRESS_STEPS : -1;
}

static void
pfo_work_queue_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  PfoWorkQueue *self = PFO_WORK_QUEUE (object);
  const Job *job = g_queue_peek_head (&self->jobs);

  switch (id)
    {
    case PROP_BUSY:
      g_value_set_boolean (value, job != NULL);
      break;
    case PROP_SLOW:
      g_value_set_boolean (value, self->is_slow);
      break;
    case PROP_LABEL:
      g_value_set_string (value, job != NULL ? job->label : "");
      break;
    case PROP_FRACTION:
      g_value_set_double (value, pfo_work_queue_get_fraction (self));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, spec);
    }
}

static void
pfo_work_queue_class_init (PfoWorkQueueClass *klass)
{
  const GParamFlags flags = G_PARAM_READABLE | G_PARAM_STATIC_STRINGS;

  G_OBJECT_CLASS (klass)->get_property = pfo_work_queue_get_property;
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, flags);
  properties[PROP_SLOW] = g_param_spec_boolean ("slow", NULL, NULL, FALSE, flags);
  properties[PROP_LABEL] = g_param_spec_string ("label", NULL, NULL, "", flags);
  properties[PROP_FRACTION] = g_param_spec_double ("fraction", NULL, NULL, -1, 1, -1, flags);
  g_object_class_install_properties (G_OBJECT_CLASS (klass), N_PROPERTIES, properties);
}

static void
pfo_work_queue_init (PfoWorkQueue *self)
{
}

PfoWorkQueue *
pfo_work_queue_new (void)
{
  return g_object_new (PFO_TYPE_WORK_QUEUE, NULL);
}
