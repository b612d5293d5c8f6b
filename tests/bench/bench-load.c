/* Usage: bench-load FILE [CANCELS]
 * Opens a file and builds its table of functions. Prints the processor seconds, the peak resident bytes and, of so many
 * evenly spaced cancellations, the most seconds that one took to stop and the part of the load at which it fell. */
#include <stdio.h>
#include <sys/resource.h>

#include "present/pfo-view.h"
#include "study/pfo-study-open.h"

typedef struct
{
  GCancellable *cancellable;
  gint64 delay;
  gint64 cancelled_at;
} Alarm;

static gboolean
load (const char *path, const PfoJob *job, GError **error)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoRequest) request = pfo_request_new ("functions");
  g_autoptr (PfoView) view =
      pfo_study_open_path (study, path, NULL, job, error) ? pfo_view_build (NULL, study, request, job, error) : NULL;

  return view != NULL;
}

static gpointer
ring (gpointer data)
{
  Alarm *alarm = data;

  g_usleep ((gulong) alarm->delay);
  alarm->cancelled_at = g_get_monotonic_time ();
  g_cancellable_cancel (alarm->cancellable);
  return NULL;
}

static gint64
time_cancelling (const char *path, gint64 delay)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  Alarm alarm = { cancellable, delay };
  GThread *thread = g_thread_new ("alarm", ring, &alarm);

  if (!load (path, &(PfoJob){ cancellable }, &error))
    g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  gint64 stopped_at = g_get_monotonic_time ();

  g_thread_join (thread);
  return stopped_at - alarm.cancelled_at;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;
  gint64 n_cancels = argc > 2 ? g_ascii_strtoll (argv[2], NULL, 10) : 0;
  gint64 start = g_get_monotonic_time (), worst = 0;
  double worst_at = 0;
  struct rusage usage;

  g_assert_cmpint (argc, >, 1);
  load (argv[1], NULL, &error);
  g_assert_no_error (error);
  getrusage (RUSAGE_SELF, &usage);
  for (gint64 i = 0, whole = g_get_monotonic_time () - start; i < n_cancels; i++)
    {
      double part = (i + 0.5) / n_cancels;
      gint64 taken = time_cancelling (argv[1], (gint64) (whole * part));

      worst_at = taken > worst ? part : worst_at;
      worst = MAX (worst, taken);
    }
  printf ("%.3f %ld %.3f %.2f\n",
          usage.ru_utime.tv_sec + usage.ru_stime.tv_sec + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6,
          usage.ru_maxrss * 1024, worst / 1e6, worst_at);
  return 0;
}
