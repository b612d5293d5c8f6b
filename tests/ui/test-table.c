#include "present/table/pfo-cell-names.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/table/pfo-row-menu.h"
#include "ui/table/pfo-table-grid.h"
#include "ui/table/pfo-table-view.h"
#include "ui/test-ui.h"

#define HEADER                                                                                                     \
  "# Samples: 4K of event 'cpu-clock'\n# Event count (approx.): 10000000000\n# Overhead  Command  Shared Object  " \
  "Symbol\n"

static const char before[] = HEADER "    50.00%  app  app        [.] solve\n"
                                    "    30.00%  app  libc.so.6  [.] memcpy\n"
                                    "    20.00%  app  app        [.] assemble\n";
static const char after[] = HEADER "    60.00%  app  app        [.] solve.constprop.0\n"
                                   "    25.00%  app  libc.so.6  [.] memcpy\n"
                                   "    15.00%  app  app        [.] build_matrix\n";

static PfoWindow *
open_functions (const char *first, const char *second)
{
  g_autofree char *first_path = test_scratch_file ("before.txt", first, -1);
  g_autofree char *second_path = second != NULL ? test_scratch_file ("after.txt", second, -1) : NULL;
  PfoWindow *window = test_ui_open (first_path, second_path, NULL);

  test_ui_show_view (window, "functions");
  return window;
}

static PfoTableView *
table_of (PfoWindow *window)
{
  return test_ui_find (pfo_window_get_page (window), PFO_TYPE_TABLE_VIEW);
}

static PfoTableGrid *
grid_of (PfoWindow *window)
{
  return test_ui_find (table_of (window), PFO_TYPE_TABLE_GRID);
}

static const char *
name_at (PfoWindow *window, guint position)
{
  PfoCellView *cell = pfo_table_grid_find_cell (grid_of (window), position);

  return cell != NULL ? pfo_cell_view_get_text (cell) : NULL;
}

/* As the cells have them. */
static void
assert_names (PfoWindow *window, const char *expected)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; name_at (window, i) != NULL; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? " " : "", name_at (window, i));
  g_assert_cmpstr (names->str, ==, expected);
}

static void
select_position (PfoWindow *window, guint position)
{
  gtk_selection_model_select_item (GTK_SELECTION_MODEL (pfo_table_grid_get_list (grid_of (window))), position, TRUE);
  test_ui_settle ();
}

static void
sort_by_heading (PfoWindow *window, guint index, GtkSortType order)
{
  GtkColumnView *view = test_ui_find (table_of (window), GTK_TYPE_COLUMN_VIEW);
  g_autoptr (GtkColumnViewColumn) column = g_list_model_get_item (gtk_column_view_get_columns (view), index);

  gtk_column_view_sort_by_column (view, column, order);
  test_ui_settle ();
}

static void
search (PfoWindow *window, const char *text)
{
  pfo_navigation_set_search (pfo_window_get_session (window)->navigation, text);
  test_ui_settle ();
}

static void
choose_in_row_menu (PfoWindow *window, guint position, const char *item)
{
  PfoTableView *table = table_of (window);

  pfo_row_menu_popup (pfo_window_get_session (window), GTK_WIDGET (table), pfo_table_view_get_view (table),
                      g_array_index (pfo_table_view_get_rows (table), guint32, position), 10, 10);
  test_ui_settle ();
  test_ui_click (table, item);
}

static void
test_sort_and_search (void)
{
  PfoWindow *window = open_functions (before, NULL);

  assert_names (window, "solve memcpy assemble");
  select_position (window, 0);
  sort_by_heading (window, 0, GTK_SORT_ASCENDING);
  assert_names (window, "assemble memcpy solve");
  g_assert_cmpuint (gtk_bitset_get_minimum (pfo_row_list_get_selected (pfo_table_grid_get_list (grid_of (window)))), ==,
                    2);
  sort_by_heading (window, 0, GTK_SORT_DESCENDING);
  assert_names (window, "solve memcpy assemble");

  search (window, "LIBC");
  assert_names (window, "memcpy");
  search (window, "nothing");
  assert_names (window, "");
  test_ui_assert_shows (window, "No row matches");
  search (window, NULL);
  assert_names (window, "solve memcpy assemble");
  test_ui_close (window);
}

static void
test_selection_follows (void)
{
  PfoWindow *window = open_functions (before, after);
  PfoTableView *table;

  search (window, "memcpy");
  select_position (window, 0);
  test_ui_show_view (window, "compare");
  table = table_of (window);
  assert_names (window, "memcpy");
  g_assert_cmpstr (pfo_table_view_get_view (table)->table->rows[pfo_table_view_get_selected_row (table)].name, ==,
                   "memcpy");
  test_ui_close (window);
}

static void
test_unfold_split_join (void)
{
  PfoWindow *window = open_functions (before, after);

  assert_names (window, "solve memcpy assemble build_matrix");
  g_signal_emit_by_name (grid_of (window), "activated", 0);
  test_ui_settle ();
  g_assert_cmpuint (pfo_table_view_get_rows (table_of (window))->len, ==, 6);
  test_ui_assert_shows (table_of (window), "solve.constprop.0");
  g_signal_emit_by_name (grid_of (window), "activated", 0);

  choose_in_row_menu (window, 2, "Join With Another Row");
  choose_in_row_menu (window, 3, "Join With “assemble”");
  g_assert_cmpuint (pfo_table_view_get_rows (table_of (window))->len, ==, 3);
  choose_in_row_menu (window, 0, "Split Into Its Members");
  g_assert_cmpuint (pfo_table_view_get_rows (table_of (window))->len, ==, 4);
  choose_in_row_menu (window, 0, "Match Automatically");
  test_ui_activate (window, "win.undo", NULL);
  test_ui_activate (window, "win.undo", NULL);
  test_ui_activate (window, "win.undo", NULL);
  assert_names (window, "solve memcpy assemble build_matrix");
  test_ui_close (window);
}

static void
test_filter_chips (void)
{
  PfoWindow *window = open_functions ("main;parse;scan 6\nmain;solve 3\nmain;print 1\n", NULL);

  choose_in_row_menu (window, 0, "Exclude");
  g_assert_cmpstr (name_at (window, 0), ==, "solve");
  test_ui_assert_shows (table_of (window), "75");
  test_ui_activate (window, "win.back", NULL);
  g_assert_cmpstr (name_at (window, 0), ==, "scan");

  choose_in_row_menu (window, 0, "Merge Into Caller");
  g_assert_cmpstr (name_at (window, 0), ==, "parse");
  test_ui_click (window, "scan");
  g_assert_cmpstr (name_at (window, 0), ==, "scan");
  test_ui_close (window);
}

static void
test_column_chooser (void)
{
  PfoWindow *window = open_functions (before, NULL);

  test_ui_assert_shows (table_of (window), "libc.so.6");
  test_ui_click (pfo_window_get_page (window), "Columns");
  test_ui_click (test_ui_find (window, GTK_TYPE_POPOVER), "Module");
  g_assert_false (test_ui_shows (table_of (window), "libc.so.6"));
  test_ui_close (window);

  window = open_functions (before, NULL);
  g_assert_false (test_ui_shows (table_of (window), "libc.so.6"));
  test_ui_click (pfo_window_get_page (window), "Columns");
  test_ui_click (test_ui_find (window, GTK_TYPE_POPOVER), "Reset Columns");
  test_ui_assert_shows (table_of (window), "libc.so.6");
  test_ui_close (window);
}

static void
test_copy (void)
{
  PfoWindow *window = open_functions (before, NULL);
  g_auto (GValue) value = G_VALUE_INIT;

  select_position (window, 1);
  test_ui_activate (window, "win.copy", NULL);
  g_value_init (&value, G_TYPE_STRING);
  g_assert_true (gdk_content_provider_get_value (
      gdk_clipboard_get_content (gtk_widget_get_clipboard (GTK_WIDGET (window))), &value, NULL));
  g_assert_nonnull (strstr (g_value_get_string (&value), "memcpy\t"));
  g_assert_null (strstr (g_value_get_string (&value), "solve"));
  test_ui_close (window);
}

/* Large enough to be arranged by a worker, and listed in several steps. */
static void
test_large (void)
{
  g_autoptr (GString) text = g_string_new (NULL);
  PfoWindow *window;

  for (guint i = 0; i < 30000; i++)
    g_string_append_printf (text, "f%05u %u\n", i, 30000 - i);
  window = open_functions (text->str, NULL);
  g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (pfo_table_grid_get_list (grid_of (window)))), ==, 30000);
  pfo_table_view_reveal_row (table_of (window), 25000);
  test_ui_settle ();
  g_assert_cmpstr (name_at (window, 25000), ==, "f25000");

  /* The first of these is overtaken. */
  pfo_navigation_set_search (pfo_window_get_session (window)->navigation, "f1");
  search (window, "f29999");
  assert_names (window, "f29999");
  search (window, NULL);
  g_assert_cmpstr (name_at (window, 25000), ==, "f25000");
  sort_by_heading (window, 0, GTK_SORT_DESCENDING);
  g_assert_cmpstr (name_at (window, 0), ==, "f29999");
  test_ui_close (window);
}

static gboolean
scrolls_sideways (PfoWindow *window)
{
  GtkAdjustment *across =
      gtk_scrolled_window_get_hadjustment (test_ui_find (grid_of (window), GTK_TYPE_SCROLLED_WINDOW));

  return gtk_adjustment_get_upper (across) > gtk_adjustment_get_page_size (across);
}

static void
resize (PfoWindow *window, int width)
{
  int old = gtk_widget_get_width (GTK_WIDGET (window));

  gtk_window_set_default_size (GTK_WINDOW (window), width, 800);
  test_ui_wait_until (gtk_widget_get_width (GTK_WIDGET (window)) != old);
  test_ui_settle ();
}

static void
test_fits_width (void)
{
  g_autofree char *folder = test_scratch_path ("wide");
  PfoWindow *window;

  for (guint i = 0; i < 5; i++)
    {
      g_autofree char *name = g_strdup_printf ("wide/run%u.txt", i);
      g_autofree char *text =
          g_strdup_printf (HEADER "    5%u.00%%  app  libnumerics.so  [.] a_function_with_a_rather_long_name\n", i);

      g_free (test_scratch_file (name, text, -1));
    }
  window = test_ui_open (folder, NULL);
  test_ui_show_view (window, "functions");
  g_assert_false (scrolls_sideways (window));
  test_ui_assert_shows (table_of (window), "libnumerics");

  resize (window, 800);
  g_assert_false (scrolls_sideways (window));
  /* A newer toolkit needs more room for five runs. */
  resize (window, gtk_get_minor_version () > 8 ? 620 : 560);
  g_assert_false (test_ui_shows (table_of (window), "libnumerics"));
  test_ui_assert_shows (table_of (window), "run4");

  /* The user's choice outweighs the lack of room. */
  test_ui_click (pfo_window_get_page (window), "Columns");
  test_ui_click (test_ui_find (window, GTK_TYPE_POPOVER), "Module");
  test_ui_assert_shows (table_of (window), "libnumerics");
  test_ui_click (test_ui_find (window, GTK_TYPE_POPOVER), "Reset Columns");
  g_assert_false (test_ui_shows (table_of (window), "libnumerics"));
  test_ui_close (window);
}

static void
test_charts_leave_no_gap (void)
{
  PfoWindow *window = open_functions (before, after);
  GtkWidget *chart;
  int natural;

  test_ui_show_view (window, "compare");
  chart = test_ui_find (pfo_window_get_page (window), PFO_TYPE_CHART_VIEW);
  gtk_widget_measure (chart, GTK_ORIENTATION_VERTICAL, -1, NULL, &natural, NULL, NULL);
  /* The table is short, so the chart grows, but no further than its bars can. */
  g_assert_cmpint (gtk_widget_get_allocated_height (chart), >, natural);
  g_assert_cmpint (gtk_widget_get_allocated_height (chart), <, 1.8 * natural);
  test_ui_close (window);
}

static void
test_sort_from_chooser (void)
{
  PfoWindow *window = open_functions (before, NULL);

  test_ui_click (pfo_window_get_page (window), "Columns");
  gtk_drop_down_set_selected (test_ui_find (test_ui_find (window, GTK_TYPE_POPOVER), GTK_TYPE_DROP_DOWN), 1);
  test_ui_settle ();
  assert_names (window, "assemble memcpy solve");
  test_ui_close (window);
}

static void
test_note_keeps_view (void)
{
  PfoWindow *window = open_functions (before, NULL);
  PfoSession *session = pfo_window_get_session (window);
  g_autoptr (PfoView) view = pfo_view_ref (pfo_table_view_get_view (table_of (window)));

  select_position (window, 0);
  pfo_document_set_note (session->document, pfo_navigation_get_selection (session->navigation), "h");
  pfo_document_set_note (session->document, pfo_navigation_get_selection (session->navigation), "hot");
  test_ui_settle ();
  g_assert_true (pfo_document_is_modified (session->document));
  test_ui_activate (window, "win.undo", NULL);
  g_assert_cmpuint (g_hash_table_size (pfo_document_get_study (session->document)->notes), ==, 0);
  g_assert_false (pfo_document_is_modified (session->document));
  g_assert_true (pfo_table_view_get_view (table_of (window)) == view);
  test_ui_close (window);
}

static void
test_many_runs (void)
{
  g_autofree char *folder = test_scratch_path ("many");
  PfoWindow *window;

  for (guint i = 0; i < 14; i++)
    {
      g_autofree char *name = g_strdup_printf ("many/run%02u.txt", i);

      g_free (test_scratch_file (name, before, -1));
    }
  window = test_ui_open (folder, NULL);
  test_ui_show_view (window, "functions");
  test_ui_assert_shows (table_of (window), "Runs 1–");
  g_assert_false (test_ui_shows (table_of (window), "run13"));
  g_assert_false (scrolls_sideways (window));
  test_ui_click (table_of (window), "Later Runs");
  test_ui_assert_shows (table_of (window), "run13");
  test_ui_assert_shows (table_of (window), "run00");
  g_assert_false (test_ui_shows (table_of (window), "run01"));
  test_ui_close (window);
}

static char *
write_repeat (const char *run, guint repeat, const double *seconds)
{
  static const char *const names[] = { "solve", "pack", "load", "tiny" };
  g_autofree char *file = g_strdup_printf ("%s%u.csv", run, repeat);
  g_autoptr (GString) text = g_string_new ("function,seconds\n");
  g_autofree char *path = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    g_string_append_printf (text, "%s,%.0fe-3\n", names[i], 1000 * seconds[i]);
  path = test_scratch_file (file, text->str, -1);
  return g_strconcat (run, "=", path, NULL);
}

static PfoCell
cell_at (PfoWindow *window, guint position, const char *id, int run)
{
  g_autoptr (PfoRowItem) item =
      g_list_model_get_item (G_LIST_MODEL (pfo_table_grid_get_list (grid_of (window))), position);
  PfoCell cell;

  pfo_row_item_get_cell (item, pfo_table_find_column (pfo_row_item_get_table (item), id, run), &cell);
  return cell;
}

static void
test_noise_is_folded (void)
{
  static const double seconds[6][4] = {
    { 50.0, 20.1, 10.2, 5.1 }, { 50.1, 19.8, 9.9, 4.9 },  { 49.9, 20.1, 9.9, 5.0 },
    { 70.0, 20.2, 9.8, 5.1 },  { 70.1, 19.9, 10.1, 5.0 }, { 69.9, 20.2, 10.1, 4.9 },
  };
  char *inputs[6];
  PfoWindow *window;

  for (guint i = 0; i < 6; i++)
    inputs[i] = write_repeat (i < 3 ? "old" : "new", i, seconds[i]);
  window = test_ui_open (inputs[0], inputs[1], inputs[2], inputs[3], inputs[4], inputs[5], NULL);
  test_ui_show_view (window, "compare");
  assert_names (window, "solve 3 rows within noise");
  g_assert_cmpstr (cell_at (window, 1, "cost", 0).text, ==, "35.00 s");
  g_assert_cmpstr (cell_at (window, 1, "cost", 1).text, ==, "35.10 s");
  g_assert_cmpint (cell_at (window, 1, "delta", 1).tone, ==, PFO_TONE_MUTED);

  g_signal_emit_by_name (grid_of (window), "activated", 1);
  test_ui_settle ();
  g_assert_cmpstr (name_at (window, 2), ==, "pack");
  g_assert_cmpstr (cell_at (window, 2, "cost", 1).text, ==, "20.10 s");
  g_signal_emit_by_name (grid_of (window), "activated", 1);
  search (window, "load");
  assert_names (window, "3 rows within noise load");
  test_ui_close (window);
  for (guint i = 0; i < 6; i++)
    g_free (inputs[i]);
}

/* The second report ends at 15%, so that "assemble" has fallen from 30% but "parse" may have risen. */
static void
test_change_to_below_a_threshold (void)
{
  PfoWindow *window = open_functions (HEADER "    60.00%  app  app  [.] solve\n"
                                             "    30.00%  app  app  [.] assemble\n"
                                             "    10.00%  app  app  [.] parse\n",
                                      HEADER "    55.00%  app  app  [.] solve\n"
                                             "    15.00%  app  app  [.] print\n");

  assert_names (window, "solve assemble print parse Not listed");
  g_assert_cmpstr (cell_at (window, 3, "share", 1).text, ==, "below 15%");
  g_assert_cmpint (cell_at (window, 1, "delta", 1).tone, ==, PFO_TONE_BETTER);
  g_assert_cmpint (cell_at (window, 3, "delta", 1).tone, ==, PFO_TONE_MUTED);
  test_ui_close (window);
}

static void
test_changes_have_their_weight (void)
{
  g_autofree char *old = write_repeat ("old", 0, (double[]){ 500, 20, 10, 5 });
  g_autofree char *new = write_repeat ("new", 0, (double[]){ 515, 20, 10, 5.01 });
  PfoWindow *window = test_ui_open (old, new, NULL);

  /* Seconds stand in a column of their own, not under "Share". */
  test_ui_show_view (window, "functions");
  g_assert_cmpstr (cell_at (window, 0, "share", 1).change, ==, "");
  test_ui_assert_shows (table_of (window), "Change");
  g_assert_cmpint (cell_at (window, 0, "delta", 1).tone, ==, PFO_TONE_WORSE);
  g_assert_cmpint (cell_at (window, 3, "delta", 1).tone, ==, PFO_TONE_MUTED);

  g_object_set (pfo_navigation_get_options (pfo_window_get_session (window)->navigation, &pfo_functions_view), "metric",
                "seconds", NULL);
  test_ui_settle ();
  g_assert_true (g_str_has_prefix (cell_at (window, 0, "seconds", 1).change, "▲ 15"));
  g_assert_false (test_ui_shows (table_of (window), "Change"));

  g_object_set (pfo_navigation_get_options (pfo_window_get_session (window)->navigation, &pfo_functions_view), "metric",
                "nonsense", NULL);
  test_ui_settle ();
  test_ui_assert_shows (window, "There is no metric called “nonsense”");
  test_ui_close (window);
}

static void
test_short_names_differ (void)
{
  static const char *const names[] = {
    "alloc::collections::binary_heap::BinaryHeap<planner::graph::search::Edge<u32>>::pop",
    "alloc::collections::binary_heap::BinaryHeap<planner::graph::search::Node<u32>>::pop",
    "alloc::collections::binary_heap::BinaryHeap<planner::graph::other::Node<u32>>::pop",
    "mkl_dft_def_ownscDftInv_Fact3_64fc",
    "mkl_dft_def_ownscDftFwd_Fact3_64fc",
    "mkl_dft_def_ownscDftInv_Fact5_64fc",
    "mkl_dft_def_ownscDftFwd_Fact5_64fc",
    "solver::mix<first_kind_of_cell, second_kind_of_cell>(int)",
    "solver::mix<second_kind_of_cell, first_kind_of_cell>(int)",
  };
  g_autoptr (PfoNameMarks) marks = pfo_name_marks_new (names, 7, 20);
  g_autofree char *first = pfo_name_marks_shorten (marks, names[0], 20);
  g_autofree char *plain = pfo_name_marks_shorten (marks, names[3], 20);

  g_assert_true (g_str_has_suffix (first, "pop [Edge]"));
  g_assert_cmpstr (plain, ==, "mkl_d…Inv_Fact3_64fc");
  for (guint width = 18; width < 90; width++)
    {
      g_autoptr (PfoNameMarks) all = pfo_name_marks_new (names, G_N_ELEMENTS (names), width);
      g_autoptr (GHashTable) texts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

      for (guint i = 0; i < G_N_ELEMENTS (names); i++)
        {
          char *text = pfo_name_marks_shorten (all, names[i], width);

          g_assert_cmpint (g_utf8_strlen (text, -1), <=, width);
          g_assert_true (g_hash_table_add (texts, text));
        }
    }
}

static void
test_module_menu (void)
{
  PfoWindow *window = open_functions (before, NULL);
  GtkWidget *popover;

  test_ui_click (window, "List the Functions of One Module");
  popover = test_ui_find (window, GTK_TYPE_POPOVER);
  test_ui_assert_shows (popover, "libc.so.6\n30.0");
  g_signal_emit_by_name (test_ui_find (popover, GTK_TYPE_COLUMN_VIEW), "activate", 1);
  test_ui_settle ();
  assert_names (window, "memcpy");
  test_ui_click (window, "Module: libc.so");
  assert_names (window, "solve memcpy assemble");
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/table/sort-and-search", test_sort_and_search);
  g_test_add_func ("/table/selection-follows", test_selection_follows);
  g_test_add_func ("/table/unfold-split-join", test_unfold_split_join);
  g_test_add_func ("/table/filter-chips", test_filter_chips);
  g_test_add_func ("/table/column-chooser", test_column_chooser);
  g_test_add_func ("/table/copy", test_copy);
  g_test_add_func ("/table/large", test_large);
  g_test_add_func ("/table/fits-width", test_fits_width);
  g_test_add_func ("/table/charts-leave-no-gap", test_charts_leave_no_gap);
  g_test_add_func ("/table/sort-from-chooser", test_sort_from_chooser);
  g_test_add_func ("/table/note-keeps-view", test_note_keeps_view);
  g_test_add_func ("/table/many-runs", test_many_runs);
  g_test_add_func ("/table/noise-is-folded", test_noise_is_folded);
  g_test_add_func ("/table/change-to-below-a-threshold", test_change_to_below_a_threshold);
  g_test_add_func ("/table/changes-have-their-weight", test_changes_have_their_weight);
  g_test_add_func ("/table/short-names-differ", test_short_names_differ);
  g_test_add_func ("/table/module-menu", test_module_menu);
  return g_test_run ();
}
