/* The Modules page, in a real window. */
#include "ui/chart/pfo-chart-view.h"
#include "ui/pages/pfo-part-panel.h"
#include "ui/test-ui.h"

#define REPORT(solve, cut)                                                                               \
  "# Samples: 4K of event 'cpu-clock'\n# Event count (approx.): 10000000000\n"                           \
  "# Overhead  Command  Shared Object  Symbol\n"                                                         \
  "    70.00%  app  libblas.so.3  [.] dgemm\n    " solve "%  app  app           [.] mill::grid::solve\n" \
  "    " cut "%  app  app           [.] mill::saw::cut\n     5.00%  app  libc.so.6     [.] memcpy\n"

static PfoWindow *
open_modules (void)
{
  g_autofree char *before = test_scratch_file ("before.txt", REPORT ("20.00", " 5.00"), -1);
  g_autofree char *after = test_scratch_file ("after.txt", REPORT ("10.00", "15.00"), -1);
  PfoWindow *window = test_ui_open (before, after, NULL);

  test_ui_show_view (window, "modules");
  return window;
}

static PfoChartView *
find_treemap (GtkWidget *widget)
{
  PfoChartView *found = NULL;

  if (PFO_IS_CHART_VIEW (widget) && pfo_chart_view_get_spec (PFO_CHART_VIEW (widget)) != NULL
      && pfo_chart_view_get_spec (PFO_CHART_VIEW (widget))->kind == PFO_CHART_TREEMAP)
    return PFO_CHART_VIEW (widget);
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL && found == NULL;
       child = gtk_widget_get_next_sibling (child))
    found = find_treemap (child);
  return found;
}

/* A tile or a step of the breadcrumb, by the first line of its tooltip. */
static const PfoRegion *
find_region (GtkWidget *page, const char *name)
{
  const PfoScene *scene = pfo_chart_view_get_scene (find_treemap (page));

  for (guint i = 0; i < scene->regions->len; i++)
    {
      g_autofree char *tooltip = pfo_region_dup_tooltip (&g_array_index (scene->regions, PfoRegion, i));

      if (g_str_equal (g_strdelimit (tooltip, "\n", '\0'), name))
        return &g_array_index (scene->regions, PfoRegion, i);
    }
  return NULL;
}

static void
click (GtkWidget *page, const char *name)
{
  g_assert_nonnull (find_region (page, name));
  pfo_chart_view_activate (find_treemap (page), find_region (page, name));
  test_ui_settle ();
}

static void
test_treemap_drills_down (void)
{
  PfoWindow *window = open_modules ();
  GtkWidget *page = pfo_window_get_page (window), *panel = test_ui_find (page, PFO_TYPE_PART_PANEL);

  test_ui_click (page, "Namespaces");
  click (page, "mill::grid");
  test_ui_assert_shows (panel, "1 function · 20.0% of before");
  test_ui_assert_shows (panel, "solve");
  g_assert_false (test_ui_shows (panel, "cut"));
  g_assert_nonnull (find_region (page, "mill::saw"));

  click (page, "mill::grid");
  g_assert_null (find_region (page, "mill::saw"));
  click (page, "mill");
  g_assert_nonnull (find_region (page, "mill::saw"));
  g_assert_null (find_region (page, "dgemm"));
  click (page, "Namespaces");
  g_assert_nonnull (find_region (page, "dgemm"));
  g_assert_false (test_ui_shows (window, "Namespace: "));
  test_ui_activate (window, "win.back", NULL);
  g_assert_null (find_region (page, "dgemm"));
  test_ui_close (window);
}

static void
test_dominant_part_is_left_out (void)
{
  PfoWindow *window = open_modules ();
  GtkWidget *page = pfo_window_get_page (window), *panel = test_ui_find (page, PFO_TYPE_PART_PANEL);

  test_ui_click (page, "Modules");
  test_ui_assert_shows (panel, "dgemm");
  test_ui_click (page, "Leave Out libblas.so.3");
  test_ui_assert_shows (page, "Of the rest, app is the largest, at 25.0% of before");
  test_ui_assert_shows (panel, "mill::saw::cut");
  g_assert_null (find_region (page, "libblas.so.3"));
  test_ui_activate (window, "win.back", NULL);
  g_assert_nonnull (find_region (page, "libblas.so.3"));
  test_ui_close (window);
}

static void
test_changes_and_table (void)
{
  PfoWindow *window = open_modules ();
  GtkWidget *page = pfo_window_get_page (window);

  test_ui_click (page, "Namespaces");
  test_ui_activate (test_ui_find (page, PFO_TYPE_PART_PANEL), "parts.differential", NULL);
  g_assert_true (pfo_chart_view_get_spec (find_treemap (page))->is_differential);
  test_ui_assert_shows (page, "From before to after, mill::");

  test_ui_show_view (window, "categories");
  test_ui_click (page, "Table");
  test_ui_assert_shows (page, "Math");
  test_ui_click (page, "Modules");
  test_ui_assert_shows (page, "libc.so.6");
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/modules/treemap-drills-down", test_treemap_drills_down);
  g_test_add_func ("/modules/dominant-part-is-left-out", test_dominant_part_is_left_out);
  g_test_add_func ("/modules/changes-and-table", test_changes_and_table);
  return g_test_run ();
}
