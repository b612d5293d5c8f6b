/* Verdicts in the window: the gate, leaving out a repeat, and the way from a step of a history to its line. */
#include "support/test-views.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pages/pfo-welcome-page.h"
#include "ui/test-ui.h"

static PfoWindow *
open_study (PfoStudy *study, const char *view)
{
  PfoWindow *window = test_ui_open_empty ();

  pfo_document_commit (pfo_window_get_session (window)->document, study, NULL);
  test_ui_show_view (window, view);
  return window;
}

/* The last repeat of "new" takes `last` seconds, and ends with `exit_status`. */
static PfoStudy *
make_study (double last, guint exit_status)
{
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; i < 10; i++)
    {
      PfoRun *run = test_run_new (i % 2 == 0 ? "hot=1" : "hot=1.2");

      run->elapsed = i == 9 ? last : (i % 2 == 0 ? 1 : 1.2) + i * 0.001;
      run->execution.exit_status = i == 9 ? exit_status : 0;
      test_study_take (study, i % 2 == 0 ? "old" : "new", run);
    }
  return study;
}

static void
set_limit (PfoWindow *window, const char *limit)
{
  g_object_set (pfo_navigation_get_options (pfo_window_get_session (window)->navigation, &pfo_compare_view), "fail-on",
                limit, NULL);
  test_ui_settle ();
}

static guint
count_new_repeats (PfoWindow *window)
{
  return pfo_study_run (pfo_document_get_study (pfo_window_get_session (window)->document), 1)->repeats->len;
}

static void
test_limit (void)
{
  PfoWindow *window = open_study (make_study (1.209, 0), "compare");

  test_ui_assert_shows (window, "No Gate");
  set_limit (window, "10");
  test_ui_assert_shows (window, "Fail: new is ");
  test_ui_assert_shows (window, "The limit is a loss of 10%");
  set_limit (window, "30");
  test_ui_assert_shows (window, "Pass: ");
  g_assert_false (test_ui_shows (window, "Record More"));
  test_ui_close (window);
}

static void
test_leave_out (void)
{
  PfoWindow *window = open_study (make_study (4, 0), "compare");

  test_ui_assert_shows (window, "wall time varies too much");
  test_ui_click (window, "Leave Out Repeat 5 of new");
  test_ui_assert_shows (window, "slower than old");
  g_assert_cmpuint (count_new_repeats (window), ==, 4);
  test_ui_activate (window, "win.undo", NULL);
  g_assert_cmpuint (count_new_repeats (window), ==, 5);
  test_ui_show_view (window, "overview");
  test_ui_click (window, "Leave Out");
  g_assert_cmpuint (count_new_repeats (window), ==, 4);
  test_ui_close (window);
}

static void
test_failed_repeat (void)
{
  PfoWindow *window = open_study (make_study (0.1, 3), "compare");

  test_ui_assert_shows (window, "new failed in 1 of 5 repeats");
  test_ui_assert_shows (window, "1 of 5 failed");
  test_ui_click (window, "Leave Out Failed Repeats");
  test_ui_assert_shows (window, "slower than old");
  test_ui_close (window);
}

static void
click_first_flag (PfoWindow *window)
{
  PfoChartView *chart = test_ui_find (pfo_window_get_page (window), PFO_TYPE_CHART_VIEW);
  const PfoRegion *region = &g_array_index (pfo_chart_view_get_scene (chart)->regions, PfoRegion, 0);

  while (region->element != 0)
    region++;
  pfo_chart_view_activate (chart, region);
  test_ui_settle ();
}

static void
test_history (void)
{
  PfoWindow *window = test_ui_open_empty ();
  PfoNavigation *navigation = pfo_window_get_session (window)->navigation;

  test_ui_activate (test_ui_find (window, PFO_TYPE_WELCOME_PAGE), "welcome.example", "'history'");
  test_ui_show_view (window, "history");
  test_ui_assert_shows (pfo_window_get_page (window), "Mix the hash more thoroughly");
  click_first_flag (window);
  g_assert_true (pfo_navigation_get_view (navigation) == &pfo_compare_view);
  test_ui_assert_shows (window, "Some runs only");

  /* Coming back by the page's button must bring back all runs too. */
  test_ui_show_view (window, "history");
  test_ui_assert_shows (pfo_window_get_page (window), "18 runs from");
  test_ui_click (window, "Show Source");
  g_assert_true (pfo_navigation_get_view (navigation) == &pfo_source_view);
  test_ui_assert_shows (pfo_window_get_page (window), "Line 64 of words.c adds");
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/gate/limit", test_limit);
  g_test_add_func ("/gate/leave-out", test_leave_out);
  g_test_add_func ("/gate/failed-repeat", test_failed_repeat);
  g_test_add_func ("/gate/history", test_history);
  return g_test_run ();
}
