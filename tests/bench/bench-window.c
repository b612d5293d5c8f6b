/* Times the window. Run it through tests/ui/on-display. Beside wall time it gives processor time, which a busy machine
 * disturbs less; a stall is the longest that the main thread worked between two polls. */
#include <sys/resource.h>
#include <time.h>

#include "support/test-source-runs.h"
#include "ui/files/pfo-open.h"
#include "ui/source/pfo-source-sheet.h"
#include "ui/table/pfo-row-menu.h"
#include "ui/sidebar/pfo-sidebar.h"
#include "ui/table/pfo-table-view.h"
#include "ui/state/pfo-work.h"
#include "ui/test-ui.h"

#define MANY_ROWS 1000000
#define MANY_RUNS 64
#define ROWS_OF_A_RUN 20000
#define EDITED_RUNS 300
#define SMALL_ROWS 300
#define LONG_FUNCTION_LINES 50000
#define STARTS 5
#define SCROLL_STEPS 60

static struct
{
  double wall, processor;
  double awake, stall;
} watch;

static double
read_clock (clockid_t clock)
{
  struct timespec now;

  clock_gettime (clock, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static void
note_stall (void)
{
  double now = read_clock (CLOCK_THREAD_CPUTIME_ID);

  watch.stall = MAX (watch.stall, now - watch.awake);
  watch.awake = now;
}

static int
watched_poll (GPollFD *descriptors, guint count, int timeout)
{
  note_stall ();
  return g_poll (descriptors, count, timeout);
}

static void
start_watch (void)
{
  note_stall ();
  watch.wall = read_clock (CLOCK_MONOTONIC);
  watch.processor = read_clock (CLOCK_PROCESS_CPUTIME_ID);
  watch.stall = 0;
}

static void
report (const char *name, guint steps)
{
  note_stall ();
  g_print ("%-44s %8.0f %10.0f %8.0f\n", name, (read_clock (CLOCK_MONOTONIC) - watch.wall) / steps,
           (read_clock (CLOCK_PROCESS_CPUTIME_ID) - watch.processor) / steps, watch.stall);
}

/* Rows fall in cost, as perf prints them. Names are in no order, and in another one for each seed. */
static char *
write_report (const char *name, guint n_rows, guint seed)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) text = g_string_new ("# Samples: 100M of event 'cpu-clock'\n"
                                           "# Event count (approx.): 100000000000\n"
                                           "# Overhead       Samples  Command  Shared Object  Symbol\n");
  g_autofree guint *functions = g_new0 (guint, n_rows);

  for (guint i = 0; i < n_rows; i++)
    {
      guint other = (guint) g_rand_int_range (random, 0, (gint32) i + 1);

      functions[i] = functions[other];
      functions[other] = i;
    }
  for (guint row = 0; row < n_rows; row++)
    {
      double share = 190.0 * (n_rows - row - g_rand_double (random)) / n_rows / n_rows;
      guint i = functions[row];

      g_string_append_printf (text, "%9.2f%%  %12.0f  solver   libpart%02u.so   [.] mesh::cell_%08x::update_%u\n",
                              share, share * 1e6, i % 40, i * 2654435761U, i);
    }
  return test_scratch_file (name, text->str, (gssize) text->len);
}

static void
on_painted (gboolean *painted)
{
  *painted = TRUE;
}

static void
wait_for_paint (gpointer window)
{
  GdkFrameClock *clock = gtk_widget_get_frame_clock (window);
  gboolean painted = FALSE;
  gulong handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (on_painted), &painted);

  gdk_frame_clock_request_phase (clock, GDK_FRAME_CLOCK_PHASE_AFTER_PAINT);
  while (!painted)
    g_main_context_iteration (NULL, TRUE);
  g_signal_handler_disconnect (clock, handler);
}

static PfoTableView *
wait_for_table (PfoWindow *window)
{
  PfoTableView *table;

  while (pfo_window_get_page (window) == NULL
         || (table = test_ui_find (pfo_window_get_page (window), PFO_TYPE_TABLE_VIEW)) == NULL
         || pfo_table_view_get_rows (table) == NULL)
    {
      g_assert_true (!pfo_work_is_idle () || pfo_document_has_runs (pfo_window_get_session (window)->document));
      g_assert_null (test_ui_find (window, ADW_TYPE_STATUS_PAGE) != NULL ? pfo_window_get_page (window) : NULL);
      g_main_context_iteration (NULL, TRUE);
    }
  wait_for_paint (window);
  return table;
}

static void
start_window (GtkApplication *application, const char *path)
{
  GtkWindow *window =
      GTK_WINDOW (path != NULL ? (gpointer) pfo_window_new (application) : adw_application_window_new (application));

  if (path == NULL)
    adw_application_window_set_content (ADW_APPLICATION_WINDOW (window),
                                        g_object_new (ADW_TYPE_HEADER_BAR, "valign", GTK_ALIGN_START, NULL));
  else
    {
      pfo_navigation_set_view (pfo_window_get_session (PFO_WINDOW (window))->navigation, &pfo_functions_view);
      pfo_open_paths (pfo_window_get_session (PFO_WINDOW (window)), (const char *[]){ path, NULL });
    }
  gtk_window_set_default_size (window, 1280, 800);
  gtk_window_present (window);
  if (path != NULL)
    wait_for_table (PFO_WINDOW (window));
  else
    wait_for_paint (window);
}

static double
children_time (void)
{
  struct rusage usage;

  getrusage (RUSAGE_CHILDREN, &usage);
  return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1e3
         + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e3;
}

/* The best of several, each a process of its own. */
static void
time_start (const char *name, const char *path)
{
  double wall = G_MAXDOUBLE, processor = G_MAXDOUBLE;

  for (guint i = 0; i < STARTS; i++)
    {
      double wall_before = read_clock (CLOCK_MONOTONIC), processor_before = children_time ();
      g_autoptr (GSubprocess) child = g_subprocess_new (0, NULL, "/proc/self/exe", "start", path, NULL);

      g_assert_true (g_subprocess_wait_check (child, NULL, NULL));
      wall = fmin (wall, read_clock (CLOCK_MONOTONIC) - wall_before);
      processor = fmin (processor, children_time () - processor_before);
    }
  g_print ("%-44s %8.0f %10.0f\n", name, wall, processor);
}

static void
time_request (PfoWindow *window, const char *name, const char *sort, const char *search)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (pfo_window_get_session (window)->navigation, NULL);

  test_ui_settle ();
  start_watch ();
  pfo_request_set (&request->sort, sort);
  pfo_request_set (&request->search, search);
  pfo_navigation_set_request (pfo_window_get_session (window)->navigation, request);
  while (!pfo_work_is_idle ())
    g_main_context_iteration (NULL, TRUE);
  wait_for_paint (window);
  report (name, 1);
}

static void
time_scrolling (PfoWindow *window, const char *name)
{
  GtkScrollable *list = test_ui_find (wait_for_table (window), GTK_TYPE_COLUMN_VIEW);
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment (list);

  test_ui_settle ();
  start_watch ();
  for (guint i = 0; i < SCROLL_STEPS; i++)
    {
      /* What GTK makes of one notch of the wheel. */
      gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment)
                                                + pow (gtk_adjustment_get_page_size (adjustment), 2.0 / 3));
      wait_for_paint (window);
    }
  report (name, SCROLL_STEPS);
}

static PfoWindow *
time_opening (const char *name, const char *path)
{
  PfoWindow *window = test_ui_open_empty ();

  pfo_navigation_set_view (pfo_window_get_session (window)->navigation, &pfo_functions_view);
  start_watch ();
  pfo_open_paths (pfo_window_get_session (window), (const char *[]){ path, NULL });
  wait_for_table (window);
  report (name, 1);
  start_watch ();
  test_ui_settle ();
  report ("  the rest of its list", 1);
  return window;
}

static PfoWindow *
open_a_third (const char *path)
{
  PfoWindow *window = test_ui_open_empty ();
  PfoSession *session = pfo_window_get_session (window);

  pfo_open_paths (session, (const char *[]){ path, NULL });
  while (pfo_work_queue_is_busy (session->work) && pfo_work_queue_get_fraction (session->work) < 0.3)
    g_usleep (G_TIME_SPAN_MILLISECOND);
  return window;
}

static void
time_cancelling (const char *path)
{
  PfoWindow *window = open_a_third (path);

  start_watch ();
  pfo_work_queue_cancel (pfo_window_get_session (window)->work);
  while (!pfo_work_is_idle ())
    g_main_context_iteration (NULL, TRUE);
  report ("Cancel, until the worker has stopped", 1);
  test_ui_close (window);

  window = open_a_third (path);
  start_watch ();
  test_ui_close (window);
  report ("Close while it is read, until all is freed", 1);
}

static void
time_many_rows (void)
{
  g_autofree char *path = write_report ("many-rows.txt", MANY_ROWS, 1);
  PfoWindow *window = time_opening ("1,000,000 rows: first table", path);
  g_autofree char *name_key = g_strdup (pfo_table_view_get_view (wait_for_table (window))->table->columns[0]->key);

  time_request (window, "  sort by name", name_key, NULL);
  time_request (window, "  search", NULL, "update_77");
  time_request (window, "  clear the search", NULL, NULL);
  time_scrolling (window, "  scroll step");
  start_watch ();
  test_ui_close (window);
  report ("  close, until all is freed", 1);
  time_cancelling (path);
}

static void
time_many_runs (void)
{
  g_autofree char *folder = test_scratch_path ("runs");
  PfoWindow *window;

  for (guint i = 0; i < MANY_RUNS; i++)
    {
      g_autofree char *name = g_strdup_printf ("runs/run%02u.txt", i);

      g_free (write_report (name, ROWS_OF_A_RUN, i));
    }
  window = time_opening ("64 runs of 20,000 functions: first table", folder);
  time_scrolling (window, "  scroll step");
  start_watch ();
  pfo_navigation_set_view (pfo_window_get_session (window)->navigation, &pfo_compare_view);
  wait_for_table (window);
  report ("  Compare", 1);
  time_scrolling (window, "  scroll step in Compare");
  test_ui_close (window);
}

static void
time_edit (PfoWindow *window, const char *name, const char *action, const char *target)
{
  start_watch ();
  test_ui_activate (test_ui_find (window, PFO_TYPE_SIDEBAR), action, target);
  report (name, 1);
}

/* The example has two runs, each with its sources. */
static void
time_editing (void)
{
  g_autofree char *example = test_fixture_path ("../../data/examples/optimisation.perfolio");
  const char *paths[EDITED_RUNS / 2 + 1] = { NULL };
  PfoWindow *window = test_ui_open_empty ();
  PfoSession *session = pfo_window_get_session (window);

  for (guint i = 0; i < EDITED_RUNS / 2; i++)
    paths[i] = example;
  pfo_navigation_set_view (session->navigation, &pfo_functions_view);
  pfo_open_paths (session, paths);
  test_ui_settle ();
  start_watch ();
  pfo_document_set_note (session->document, "module\tapp", "a");
  test_ui_settle ();
  report ("300 runs with sources: a letter of a note", 1);
  time_edit (window, "  another baseline", "run.baseline", "uint32 5");
  time_edit (window, "  move a run", "run.move", "(uint32 0, uint32 1)");
  time_edit (window, "  remove the first run", "run.remove", "uint32 0");
  time_edit (window, "  undo", "win.undo", NULL);
  test_ui_close (window);
}

/* From a double click on the first row of Compare to its two sources on the screen, and then on the second. */
static void
time_source (const char *name, PfoWindow *window)
{
  PfoNavigation *navigation = pfo_window_get_session (window)->navigation;

  test_ui_show_view (window, "compare");
  for (guint visit = 0; visit < 2; visit++)
    {
      const PfoTable *table = pfo_table_view_get_view (wait_for_table (window))->table;
      guint32 row = 0;

      for (guint skipped = 0; row + 1 < table->n_rows && (table->rows[row].file == NULL || skipped++ < visit);)
        row++;
      start_watch ();
      pfo_row_open_source (pfo_window_get_session (window), table, row, PFO_NO_RUN);
      do
        wait_for_paint (window);
      while (!pfo_work_is_idle ());
      wait_for_paint (window);
      report (visit == 0 ? name : "  the next row", 1);
      g_assert_nonnull (test_ui_find (window, PFO_TYPE_SOURCE_SHEET));
      pfo_navigation_go_back (navigation);
      test_ui_settle ();
    }
  test_ui_close (window);
}

static void
time_sources (void)
{
  g_autofree char *example = test_fixture_path ("../../data/examples/optimisation.perfolio");
  g_autoptr (GString) text = g_string_new ("void other (void) { }\nvoid solve (void)\n{\n");
  PfoStudy *study = pfo_study_new ();
  PfoWindow *window;

  time_source ("A row to its two sources", test_ui_open (example, NULL));
  for (guint line = 0; line < LONG_FUNCTION_LINES; line++)
    g_string_append_printf (text, "  sum += weigh (cell[%u]);\n", line);
  test_study_add_source_run (study, "old", 5, "old", g_string_append (text, "}\n")->str, "solve:40000=100; other:1=9");
  g_string_replace (text, "cell[39996]", "cell[39996] / 3", 1);
  test_study_add_source_run (study, "new", 5, "new", text->str, "solve:40000=300; other:1=9");
  window = test_ui_open_empty ();
  pfo_document_commit_saved (pfo_window_get_session (window)->document, study);
  time_source ("A function of 50,000 lines, likewise", window);
}

int
main (int argc, char **argv)
{
  g_autofree char *small = NULL;

  test_ui_init (&argc, &argv);
  if (g_strcmp0 (argv[1], "start") == 0)
    {
      start_window (GTK_APPLICATION (g_application_get_default ()), argv[2]);
      return 0;
    }
  g_main_context_set_poll_func (NULL, watched_poll);
  if (g_strcmp0 (argv[1], "source") == 0)
    {
      if (argv[2] != NULL)
        time_source ("A row to its two sources", test_ui_open (argv[2], argv[3], NULL));
      else
        time_sources ();
      return 0;
    }
  if (g_strcmp0 (argv[1], "edit") == 0)
    {
      time_editing ();
      return 0;
    }
  small = write_report ("small.txt", SMALL_ROWS, 1);
  g_print ("%-44s %8s %10s %8s\n", "milliseconds", "wall", "processor", "stall");
  time_start ("Start: an empty libadwaita window", NULL);
  time_start ("Start: first table, of 300 rows", small);
  time_many_rows ();
  time_many_runs ();
  time_editing ();
  time_sources ();
  return 0;
}
