/* The chart widget, and the pages that are made of it: Overview, Calls and the timeline. */
#include "ui/test-ui.h"
#include "ui/pages/pfo-calls-page.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pages/pfo-flame-pane.h"
#include "ui/pages/pfo-overview-page.h"
#include "ui/table/pfo-table-view.h"
#include "ui/window/pfo-timeline-dock.h"
#include "ui/pages/pfo-welcome-page.h"

#define BEFORE "main;parse;lex 600\nmain;parse 100\nmain;emit<T> 300\n"
#define AFTER "main;parse;lex 200\nmain;parse 100\nmain;link 100\n"

static PfoWindow *
open_stacks (gboolean both)
{
  g_autofree char *before = test_scratch_file ("before.folded", BEFORE, -1);
  g_autofree char *after = test_scratch_file ("after.folded", AFTER, -1);

  return test_ui_open (before, both ? after : NULL, NULL);
}

static PfoChartView *
chart_in (PfoWindow *window, GType container)
{
  PfoChartView *chart = test_ui_find (test_ui_find (window, container), PFO_TYPE_CHART_VIEW);

  g_assert_nonnull (chart);
  return chart;
}

/* The region whose tooltip begins with `name`, or NULL. */
static const PfoRegion *
find_region (PfoChartView *chart, const char *name)
{
  const GArray *regions = pfo_chart_view_get_scene (chart)->regions;

  for (guint i = 0; i < regions->len; i++)
    {
      g_autofree char *tooltip = pfo_region_dup_tooltip (&g_array_index (regions, PfoRegion, i));

      if (tooltip && g_str_has_prefix (tooltip, name))
        return &g_array_index (regions, PfoRegion, i);
    }
  return NULL;
}

static void
press (PfoChartView *chart, guint key, GdkModifierType modifiers)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (GTK_WIDGET (chart));
  gboolean handled = FALSE;

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++)
    {
      g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

      if (GTK_IS_EVENT_CONTROLLER_KEY (controller))
        g_signal_emit_by_name (controller, "key-pressed", key, 0, modifiers, &handled);
    }
  g_assert_true (handled);
  test_ui_settle ();
}

static void
test_overview_leads_to_rows (void)
{
  PfoWindow *window = open_stacks (FALSE);
  PfoSession *session = pfo_window_get_session (window);
  PfoChartView *chart;

  test_ui_show_view (window, "overview");
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_OVERVIEW_PAGE), "lex");
  chart = chart_in (window, PFO_TYPE_OVERVIEW_PAGE);
  pfo_chart_view_activate (chart, find_region (chart, "emit"));
  test_ui_settle ();
  g_assert_cmpstr (pfo_navigation_get_view (session->navigation)->name, ==, "functions");
  g_assert_nonnull (strstr (pfo_navigation_get_selection (session->navigation), "emit<T>"));
  test_ui_close (window);
}

static void
test_flame_zoom (void)
{
  PfoWindow *window = open_stacks (FALSE);
  PfoChartView *chart;
  double whole;

  test_ui_show_view (window, "calls");
  chart = chart_in (window, PFO_TYPE_FLAME_PANE);
  whole = find_region (chart, "main")->rect.width;
  g_assert_cmpfloat_with_epsilon (find_region (chart, "lex")->rect.width / whole, 0.6, 0.01);

  pfo_chart_view_activate (chart, find_region (chart, "parse"));
  test_ui_settle ();
  g_assert_null (find_region (chart, "emit"));
  g_assert_cmpfloat_with_epsilon (find_region (chart, "lex")->rect.width / whole, 6.0 / 7, 0.01);
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_FLAME_PANE), "parse");

  /* The zoom outlives a new view. */
  test_ui_activate (chart, "options.by", "uint32 2");
  g_assert_null (find_region (chart, "emit"));

  test_ui_click (window, "All Stacks");
  g_assert_nonnull (find_region (chart, "emit"));
  test_ui_close (window);
}

static void
test_flame_keyboard (void)
{
  PfoWindow *window = open_stacks (FALSE);
  PfoChartView *chart;

  test_ui_show_view (window, "calls");
  chart = chart_in (window, PFO_TYPE_FLAME_PANE);
  press (chart, GDK_KEY_Up, 0);
  press (chart, GDK_KEY_Up, 0);
  g_assert_nonnull (pfo_navigation_get_selection (pfo_window_get_session (window)->navigation));
  press (chart, GDK_KEY_Return, 0);
  g_assert_cmpuint (
      g_array_index (pfo_chart_view_get_spec (chart)->frames, PfoFlameFrame, pfo_chart_view_get_zoom (chart)).depth, ==,
      1);
  press (chart, GDK_KEY_Escape, 0);
  g_assert_cmpuint (pfo_chart_view_get_zoom (chart), ==, PFO_CHART_NONE);
  test_ui_close (window);
}

static void
test_flame_search (void)
{
  PfoWindow *window = open_stacks (FALSE);

  test_ui_show_view (window, "calls");
  pfo_navigation_set_search (pfo_window_get_session (window)->navigation, "PARSE");
  test_ui_settle ();
  test_ui_assert_shows (window, "1 frame matches: 70");
  pfo_navigation_set_search (pfo_window_get_session (window)->navigation, "absent");
  test_ui_settle ();
  test_ui_assert_shows (window, "No frame matches");
  test_ui_close (window);
}

static void
test_difference_keeps_old_paths (void)
{
  PfoWindow *window = open_stacks (TRUE);
  PfoChartView *chart;

  test_ui_show_view (window, "calls");
  test_ui_click (window, "Difference");
  chart = chart_in (window, PFO_TYPE_FLAME_PANE);
  g_assert_true (pfo_chart_view_get_spec (chart)->is_differential);
  g_assert_nonnull (find_region (chart, "emit"));
  g_assert_nonnull (find_region (chart, "link"));
  test_ui_close (window);
}

static void
test_side_by_side (void)
{
  PfoWindow *window = open_stacks (TRUE);
  PfoChartView *left, *right;

  test_ui_show_view (window, "calls");
  test_ui_click (window, "Side by Side");
  left = chart_in (window, PFO_TYPE_FLAME_PANE);
  right = PFO_CHART_VIEW (gtk_widget_get_next_sibling (GTK_WIDGET (left)));
  g_assert_cmpstr (pfo_chart_view_get_spec (left)->run_name, ==, "before");
  g_assert_cmpstr (pfo_chart_view_get_spec (right)->run_name, ==, "after");

  pfo_chart_view_activate (right, find_region (right, "parse"));
  test_ui_settle ();
  g_assert_cmpfloat_with_epsilon (find_region (left, "lex")->rect.width / find_region (left, "parse")->rect.width,
                                  6.0 / 7, 0.01);
  g_assert_null (find_region (left, "emit"));
  g_assert_null (find_region (right, "link"));

  test_ui_click (window, "All Stacks");
  pfo_chart_view_activate (right, find_region (right, "link"));
  test_ui_settle ();
  test_ui_assert_shows (window, "before has no such call path");
  test_ui_close (window);
}

static void
test_hot_path (void)
{
  PfoWindow *window = open_stacks (FALSE);
  PfoTableView *tree;

  test_ui_show_view (window, "calls");
  test_ui_click (window, "Tree");
  test_ui_click (window, "Expand Hot Path");
  tree = test_ui_find (test_ui_find (window, PFO_TYPE_CALLS_PAGE), PFO_TYPE_TABLE_VIEW);
  g_assert_cmpstr (pfo_table_view_get_view (tree)->table->rows[pfo_table_view_get_selected_row (tree)].name, ==, "lex");

  test_ui_click (window, "Bottom-Up");
  g_assert_cmpstr (pfo_table_view_get_view (tree)->table->rows[0].name, ==, "lex");
  test_ui_close (window);
}

static void
test_calls_without_stacks (void)
{
  g_autofree char *path = test_scratch_file ("flat.csv", "function,seconds\nsolve,3\nload,1\n", -1);
  PfoWindow *window = test_ui_open (path, NULL);

  test_ui_show_view (window, "calls");
  test_ui_assert_shows (window, "perf record");
  g_assert_null (test_ui_find (window, PFO_TYPE_TIMELINE_DOCK));
  test_ui_close (window);
}

static void
test_timeline_filters (void)
{
  PfoWindow *window = test_ui_open_empty ();
  PfoSession *session = pfo_window_get_session (window);
  g_autoptr (PfoFilter) narrowed = NULL;
  g_autoptr (PfoFilter) cleared = NULL;
  PfoChartView *chart;
  double length;

  test_ui_activate (test_ui_find (window, PFO_TYPE_WELCOME_PAGE), "welcome.example", "'scaling'");
  /* The first run has one thread, which is always busy. */
  g_assert_null (test_ui_find (test_ui_find (window, PFO_TYPE_TIMELINE_DOCK), PFO_TYPE_CHART_VIEW));
  gtk_drop_down_set_selected (test_ui_find (test_ui_find (window, PFO_TYPE_TIMELINE_DOCK), GTK_TYPE_DROP_DOWN), 1);
  test_ui_settle ();
  chart = chart_in (window, PFO_TYPE_TIMELINE_DOCK);
  length = pfo_chart_view_get_scene (chart)->plot_end;
  press (chart, GDK_KEY_Left, GDK_SHIFT_MASK);
  narrowed = pfo_navigation_dup_filter (session->navigation);
  g_assert_cmpfloat_with_epsilon (pfo_filter_find (narrowed, PFO_FILTER_TIME)->end, 0.95 * length, 1e-6);
  g_assert_cmpfloat (pfo_chart_view_get_scene (chart)->plot_end, ==, length);

  press (chart, GDK_KEY_Escape, 0);
  cleared = pfo_navigation_dup_filter (session->navigation);
  g_assert_cmpuint (pfo_filter_get_n_steps (cleared), ==, 0);
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/charts/flame/zoom", test_flame_zoom);
  g_test_add_func ("/charts/flame/keyboard", test_flame_keyboard);
  g_test_add_func ("/charts/flame/search", test_flame_search);
  g_test_add_func ("/charts/flame/difference-keeps-old-paths", test_difference_keeps_old_paths);
  g_test_add_func ("/charts/flame/side-by-side", test_side_by_side);
  g_test_add_func ("/charts/calls/hot-path", test_hot_path);
  g_test_add_func ("/charts/calls/without-stacks", test_calls_without_stacks);
  g_test_add_func ("/charts/timeline/filters", test_timeline_filters);
  g_test_add_func ("/charts/overview/leads-to-rows", test_overview_leads_to_rows);
  return g_test_run ();
}
