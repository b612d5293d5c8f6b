#include "ui/chart/pfo-chart-view.h"
#include "ui/details/pfo-details-pane.h"
#include "ui/sidebar/pfo-sidebar.h"
#include "ui/table/pfo-table-grid.h"
#include "ui/table/pfo-table-view.h"
#include "ui/test-ui.h"

static PfoWindow *
open_pair (void)
{
  g_autofree char *before = test_scratch_file ("before.txt", "main;parse;scan 6\nmain;solve 3\nmain;print 1\n", -1);
  g_autofree char *after = test_scratch_file ("after.txt", "main;parse;scan 5\nmain;solve 3\nmain;print 1\n", -1);

  return test_ui_open (before, after, NULL);
}

static GtkWidget *
get_focus (gpointer window)
{
  GtkWidget *focus = gtk_window_get_focus (window);

  g_assert_nonnull (focus);
  g_assert_true (gtk_widget_get_mapped (focus));
  return focus;
}

/* The ancestor of that type of the widget with the focus, or NULL. */
static gpointer
find_focused (gpointer window, GType type)
{
  return gtk_widget_get_ancestor (get_focus (window), type);
}

static void
assert_table_has_focus (PfoWindow *window, const char *view)
{
  PfoTableView *table = find_focused (window, PFO_TYPE_TABLE_VIEW);

  g_assert_nonnull (table);
  g_assert_cmpstr (pfo_table_view_get_view (table)->request->view, ==, view);
}

static void
tab (PfoWindow *window, GtkDirectionType direction)
{
  g_signal_emit_by_name (window, "move-focus", direction);
  test_ui_settle ();
}

static gboolean
run_shortcuts (GListModel *shortcuts, GtkWidget *widget, const char *keys)
{
  g_autoptr (GtkShortcutTrigger) trigger = gtk_shortcut_trigger_parse_string (keys);

  for (guint i = 0; i < g_list_model_get_n_items (shortcuts); i++)
    {
      g_autoptr (GtkShortcut) shortcut = g_list_model_get_item (shortcuts, i);

      if (gtk_shortcut_trigger_equal (trigger, gtk_shortcut_get_trigger (shortcut))
          && gtk_shortcut_action_activate (gtk_shortcut_get_action (shortcut), 0, widget,
                                           gtk_shortcut_get_arguments (shortcut)))
        return TRUE;
    }
  return FALSE;
}

/* GTK cannot make key events, so this offers the key to each controller from the focus upwards. */
static void
press (gpointer window, const char *keys)
{
  gboolean is_taken = FALSE;
  GdkModifierType modifiers;
  guint key;

  g_assert_true (gtk_accelerator_parse (keys, &key, &modifiers));
  for (GtkWidget *widget = get_focus (window); widget != NULL;
       widget = is_taken ? NULL : gtk_widget_get_parent (widget))
    {
      g_autoptr (GtkWidget) kept = g_object_ref (widget);
      g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (kept);

      for (guint i = 0; !is_taken && i < g_list_model_get_n_items (controllers); i++)
        {
          g_autoptr (GObject) controller = g_list_model_get_item (controllers, i);

          if (GTK_IS_SHORTCUT_CONTROLLER (controller))
            is_taken = run_shortcuts (G_LIST_MODEL (controller), widget, keys);
          else if (GTK_IS_EVENT_CONTROLLER_KEY (controller) && !GTK_IS_WINDOW (widget))
            g_signal_emit_by_name (controller, "key-pressed", key, 0, modifiers, &is_taken);
        }
    }
  g_assert_true (is_taken);
  test_ui_settle ();
}

static void
test_page_takes_focus (void)
{
  static const char *const tables[] = { "functions", "compare", "functions" };
  PfoWindow *window = open_pair ();

  g_assert_true (gtk_widget_is_ancestor (get_focus (window), pfo_window_get_page (window)));
  for (gsize i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autofree char *target = g_strdup_printf ("'%s'", tables[i]);

      test_ui_activate (window, "win.page", target);
      assert_table_has_focus (window, tables[i]);
    }
  test_ui_activate (window, "win.page", "'calls'");
  g_assert_true (PFO_IS_CHART_VIEW (get_focus (window)));
  test_ui_activate (window, "win.page", "'modules'");
  g_assert_true (PFO_IS_CHART_VIEW (get_focus (window)));

  /* It has no table for these runs. */
  test_ui_activate (window, "win.page", "'scaling'");
  g_assert_true (gtk_widget_is_ancestor (get_focus (window), pfo_window_get_page (window)));
  test_ui_close (window);
}

static void
test_table_is_one_stop (void)
{
  PfoWindow *window = open_pair ();

  test_ui_activate (window, "win.page", "'functions'");
  tab (window, GTK_DIR_TAB_BACKWARD);
  g_assert_null (find_focused (window, PFO_TYPE_TABLE_GRID));
  tab (window, GTK_DIR_TAB_FORWARD);
  assert_table_has_focus (window, "functions");
  tab (window, GTK_DIR_TAB_FORWARD);
  g_assert_null (find_focused (window, PFO_TYPE_TABLE_GRID));
  test_ui_close (window);
}

static void
test_areas (void)
{
  PfoWindow *window = open_pair ();

  test_ui_activate (window, "win.page", "'functions'");
  press (window, "Return");
  test_ui_activate (window, "win.cycle-focus", "1");
  g_assert_nonnull (find_focused (window, PFO_TYPE_DETAILS_PANE));
  test_ui_activate (window, "win.cycle-focus", "1");
  g_assert_nonnull (find_focused (window, PFO_TYPE_SIDEBAR));
  test_ui_activate (window, "win.cycle-focus", "1");
  assert_table_has_focus (window, "functions");

  /* An area that closes gives the focus back to the page. */
  test_ui_activate (window, "win.cycle-focus", "-1");
  test_ui_activate (window, "win.sidebar", NULL);
  assert_table_has_focus (window, "functions");
  test_ui_activate (window, "win.sidebar", NULL);
  test_ui_activate (window, "win.cycle-focus", "1");
  test_ui_activate (window, "win.details", NULL);
  assert_table_has_focus (window, "functions");
  test_ui_close (window);
}

static void
test_filter_and_search (void)
{
  PfoWindow *window = open_pair ();
  PfoSession *session = pfo_window_get_session (window);

  /* The row has the focus, and is not selected. */
  test_ui_activate (window, "win.page", "'functions'");
  press (window, "<Shift>F10");
  test_ui_click (test_ui_find (window, GTK_TYPE_POPOVER), "Exclude");
  g_assert_false (test_ui_shows (test_ui_find (window, PFO_TYPE_TABLE_VIEW), "scan"));
  test_ui_activate (window, "win.cycle-focus", "-1");
  tab (window, GTK_DIR_TAB_FORWARD);
  test_ui_click (get_focus (window), "scan");
  assert_table_has_focus (window, "functions");
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_TABLE_VIEW), "scan");

  pfo_navigation_set_search (session->navigation, "solve");
  test_ui_settle ();
  test_ui_activate (window, "win.focus-page", NULL);
  press (window, "Escape");
  g_assert_null (pfo_navigation_get_search (session->navigation));
  assert_table_has_focus (window, "functions");
  test_ui_close (window);
}

static void
test_arrows_in_column_chooser (void)
{
  PfoWindow *window = open_pair ();
  GtkCheckButton *first;
  gboolean was_active;

  test_ui_show_view (window, "functions");
  test_ui_click (pfo_window_get_page (window), "Columns");
  first = GTK_CHECK_BUTTON (get_focus (window));
  was_active = gtk_check_button_get_active (first);
  press (window, "Down");
  g_assert_true (get_focus (window) != GTK_WIDGET (first));
  g_assert_cmpint (gtk_check_button_get_active (first), ==, was_active);
  test_ui_close (window);
}

static void
test_runs (void)
{
  PfoWindow *window = open_pair ();
  PfoSession *session = pfo_window_get_session (window);

  test_ui_activate (window, "win.cycle-focus", "1");
  press (window, "<Alt>Down");
  g_assert_cmpstr (pfo_study_run (pfo_document_get_study (session->document), 1)->name, ==, "before");
  press (window, "Delete");
  g_assert_cmpuint (pfo_document_get_study (session->document)->runs->len, ==, 1);
  test_ui_assert_shows (get_focus (window), "after");
  press (window, "<Shift>F10");
  test_ui_assert_shows (test_ui_find (window, GTK_TYPE_POPOVER), "Rename");
  gtk_popover_popdown (test_ui_find (window, GTK_TYPE_POPOVER));
  test_ui_close (window);
}

static void
test_slides (void)
{
  PfoWindow *window = open_pair ();
  GtkWindow *list;

  test_ui_activate (window, "win.slides", NULL);
  list = test_ui_find_window (ADW_TYPE_WINDOW);
  g_assert_true (gtk_widget_grab_focus (gtk_widget_get_next_sibling (get_focus (list))));
  press (list, "<Alt>Down");
  test_ui_assert_shows (get_focus (list), "3 / ");
  test_ui_assert_shows (get_focus (list), "The result");
  press (list, "Delete");
  test_ui_assert_shows (get_focus (list), "Dropped · The result");
  gtk_window_close (list);
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/keyboard/page-takes-focus", test_page_takes_focus);
  g_test_add_func ("/keyboard/table-is-one-stop", test_table_is_one_stop);
  g_test_add_func ("/keyboard/areas", test_areas);
  g_test_add_func ("/keyboard/filter-and-search", test_filter_and_search);
  g_test_add_func ("/keyboard/arrows-in-column-chooser", test_arrows_in_column_chooser);
  g_test_add_func ("/keyboard/runs", test_runs);
  g_test_add_func ("/keyboard/slides", test_slides);
  return g_test_run ();
}
