#include "analysis/pfo-activity.h"

/* A wrapper runs for less than this part of the busiest thread's time. */
#define WRAPPER_FRACTION 0.05

typedef struct
{
  double time;
  PfoId thread;
  gint8 alive, running; /* each changes by this much */
} Change;

static void
note_life (PfoThreadActivity *activity, guint64 time)
{
  activity->start = fmin (activity->start, (double) time / 1e9);
  activity->end = fmax (activity->end, (double) time / 1e9);
}

PfoThreadActivity *
pfo_activity_by_thread (const PfoRun *run, const PfoProfile *profile)
{
  PfoThreadActivity *threads = g_new (PfoThreadActivity, run->threads->len + 1);

  for (guint t = 0; t < run->threads->len; t++)
    threads[t] = (PfoThreadActivity){ NAN, NAN, 0, 0 };
  for (guint i = 0; profile->timed && i < profile->samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (profile->samples, i);

      if (sample.thread != PFO_NONE)
        note_life (&threads[sample.thread], sample.time);
    }
  for (guint i = 0; i < run->waits->len; i++)
    {
      const PfoWait *wait = &g_array_index (run->waits, PfoWait, i);
      double seconds = (double) (wait->end - wait->start) / 1e9;

      note_life (&threads[wait->thread], wait->start);
      note_life (&threads[wait->thread], wait->end);
      threads[wait->thread].waiting += seconds;
      threads[wait->thread].preempted += wait->preempted ? seconds : 0;
    }
  return threads;
}

static int
compare_changes (gconstpointer a, gconstpointer b)
{
  double x = ((const Change *) a)->time, y = ((const Change *) b)->time;

  return (x > y) - (x < y);
}

static GArray *
list_changes (const PfoRun *run, const PfoThreadActivity *threads)
{
  GArray *changes = g_array_new (FALSE, FALSE, sizeof (Change));

  for (PfoId t = 0; t < run->threads->len; t++)
    if (threads[t].start < threads[t].end)
      g_array_append_vals (changes, (Change[]){ { threads[t].start, t, 1, 1 }, { threads[t].end, t, -1, -1 } }, 2);
  for (guint i = 0; i < run->waits->len; i++)
    {
      const PfoWait *wait = &g_array_index (run->waits, PfoWait, i);
      Change pair[] = { { (double) wait->start / 1e9, wait->thread, 0, -1 },
                        { (double) wait->end / 1e9, wait->thread, 0, 1 } };

      if (!isnan (threads[wait->thread].start))
        g_array_append_vals (changes, pair, 2);
    }
  g_array_sort (changes, compare_changes);
  return changes;
}

static double
get_running (const PfoThreadActivity *thread)
{
  return fmax (thread->end - thread->start - thread->waiting, 0);
}

/* Forked workers share the busiest process's name, and the threads of one process share its id. */
static void
forget_wrappers (const PfoRun *run, PfoThreadActivity *threads)
{
  g_autoptr (GHashTable) working = g_hash_table_new (NULL, NULL);
  PfoId busiest = 0;

  for (PfoId t = 0; t < run->threads->len; t++)
    busiest = get_running (&threads[t]) > get_running (&threads[busiest]) ? t : busiest;
  for (PfoId t = 0; t < run->threads->len; t++)
    {
      const PfoThread *thread = pfo_run_thread (run, t);

      if (get_running (&threads[t]) >= WRAPPER_FRACTION * get_running (&threads[busiest]) || thread->rank >= 0
          || thread->name == pfo_run_thread (run, busiest)->name)
        g_hash_table_add (working, GINT_TO_POINTER (thread->pid));
    }
  for (PfoId t = 0; t < run->threads->len; t++)
    if (!g_hash_table_contains (working, GINT_TO_POINTER (pfo_run_thread (run, t)->pid)))
      threads[t] = (PfoThreadActivity){ NAN, NAN, 0, 0 };
}

/* Taken before the wrappers are forgotten: while a script sleeps, the run waits. */
static double
measure_span (const PfoRun *run, const PfoThreadActivity *threads)
{
  double start = NAN, end = NAN;

  for (PfoId t = 0; t < run->threads->len; t++)
    {
      start = fmin (start, threads[t].start);
      end = fmax (end, threads[t].end);
    }
  return end - start;
}

/* The main thread where one is known, else the earliest. */
static PfoId
find_first_thread (const PfoRun *run, const PfoThreadActivity *threads)
{
  PfoId first = PFO_NONE;
  gboolean first_is_main = FALSE;

  for (PfoId t = 0; t < run->threads->len; t++)
    {
      gboolean is_main = pfo_run_thread (run, t)->pid == pfo_run_thread (run, t)->tid;

      if (threads[t].start < threads[t].end
          && (first == PFO_NONE || is_main > first_is_main
              || (is_main == first_is_main && threads[t].start < threads[first].start)))
        {
          first = t;
          first_is_main = is_main;
        }
    }
  return first;
}

gboolean
pfo_activity_get_waiting (const PfoRun *run, const PfoProfile *profile, PfoWaiting *waiting)
{
  g_autofree PfoThreadActivity *threads = run->waits->len > 0 ? pfo_activity_by_thread (run, profile) : NULL;
  g_autoptr (GArray) changes = NULL;
  double serial = 0, work = 0, busiest = 0, seconds;
  int alive = 0, running = 0, first_running = 0, workers = 1;
  PfoId first;

  if (threads == NULL)
    return FALSE;
  seconds = measure_span (run, threads);
  forget_wrappers (run, threads);
  if ((first = find_first_thread (run, threads)) == PFO_NONE)
    return FALSE;
  changes = list_changes (run, threads);
  for (guint i = 0; i + 1 < changes->len; i++)
    {
      const Change *change = &g_array_index (changes, Change, i);
      double span = change[1].time - change->time;

      alive += change->alive;
      running += change->running;
      first_running += change->thread == first ? change->running : 0;
      if (span > 0)
        workers = MAX (workers, alive);
      work += span * MAX (running, 0);
      serial += running == 1 && first_running == 1 ? span : 0;
    }
  for (PfoId t = 0; t < run->threads->len; t++)
    busiest = fmax (busiest, threads[t].end - threads[t].start - threads[t].waiting - (t == first ? serial : 0));

  *waiting = (PfoWaiting){
    .workers = (guint) workers,
    .seconds = seconds,
    .busy = work / seconds,
    .serial = serial * (workers - 1) / seconds,
    .imbalance = fmax (busiest * workers - (work - serial), 0) / seconds,
  };
  for (PfoId t = 0; t < run->threads->len; t++)
    waiting->preempted += threads[t].preempted / seconds;
  waiting->waiting = fmax (workers - waiting->busy - waiting->serial - waiting->imbalance, 0);
  return TRUE;
}

gboolean
pfo_activity_get_mean_waiting (const PfoScope *scope, guint run, PfoWaiting *mean)
{
  guint n = scope->runs[run].n_repeats;

  *mean = (PfoWaiting){ 0 };
  for (guint i = 0; i < n; i++)
    {
      const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, run) + i;
      PfoWaiting one;

      if (!pfo_activity_get_waiting (repeat->data, repeat->profile, &one))
        return FALSE;
      mean->workers = MAX (mean->workers, one.workers);
      mean->seconds += one.seconds / n;
      mean->busy += one.busy / n;
      mean->serial += one.serial / n;
      mean->imbalance += one.imbalance / n;
      mean->waiting += one.waiting / n;
      mean->preempted += one.preempted / n;
    }
  return TRUE;
}
