/* The summary on the Overview, and a loop's advice beside its source. */
#include "ui/details/pfo-advice-pane.h"
#include "ui/pages/pfo-facts-card.h"
#include "ui/pages/pfo-welcome-page.h"
#include "ui/source/pfo-source-sheet.h"
#include "ui/table/pfo-table-view.h"
#include "ui/test-ui.h"

static PfoWindow *
open_example (void)
{
  PfoWindow *window = test_ui_open_empty ();

  test_ui_activate (test_ui_find (window, PFO_TYPE_WELCOME_PAGE), "welcome.example", "'loops'");
  return window;
}

static void
select_loop (PfoWindow *window, const char *function)
{
  const PfoTable *table = pfo_table_view_get_view (test_ui_find (window, PFO_TYPE_TABLE_VIEW))->table;
  const PfoTableColumn *functions = pfo_table_find_column (table, "function", PFO_NO_RUN);
  g_autofree char *key = NULL;

  for (guint32 row = 0; row < table->n_rows && key == NULL; row++)
    if (g_str_equal (functions->texts[row], function) && !table->rows[row].has_children)
      key = pfo_table_dup_key (table, row);
  g_assert_nonnull (key);
  pfo_navigation_select (pfo_window_get_session (window)->navigation, key);
  pfo_session_open_details (pfo_window_get_session (window));
  test_ui_settle ();
}

static void
test_summary (void)
{
  PfoWindow *window = open_example ();

  test_ui_show_view (window, "overview");
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_FACTS_CARD), "Time in vectorised loops");
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_FACTS_CARD), "-march=native");
  test_ui_close (window);
}

static void
test_advice_beside_source (void)
{
  PfoWindow *window = open_example ();
  gpointer pane;

  test_ui_show_view (window, "loops");
  select_loop (window, "spread");
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_ADVICE_PANE), "now 256 bits wide, was scalar");

  select_loop (window, "calm");
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_ADVICE_PANE), "Swap the loops");

  test_ui_show_view (window, "source");
  pane = test_ui_find (window, PFO_TYPE_ADVICE_PANE);
  pfo_source_sheet_go_to (test_ui_find (window, PFO_TYPE_SOURCE_SHEET), 0);
  for (int i = 0; gtk_list_box_get_row_at_index (test_ui_find (pane, GTK_TYPE_LIST_BOX), i) != NULL; i++)
    {
      GtkListBoxRow *row = gtk_list_box_get_row_at_index (test_ui_find (pane, GTK_TYPE_LIST_BOX), i);

      if (test_ui_shows (row, "Swap the loops"))
        gtk_widget_activate (GTK_WIDGET (row));
    }
  g_assert_nonnull (
      strstr (pfo_source_sheet_get_cursor_cell (test_ui_find (window, PFO_TYPE_SOURCE_SHEET))->text, "height[y"));

  pfo_navigation_select (pfo_window_get_session (window)->navigation, NULL);
  test_ui_settle ();
  g_assert_null (test_ui_find (window, PFO_TYPE_ADVICE_PANE));
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/advice/summary", test_summary);
  g_test_add_func ("/advice/beside-source", test_advice_beside_source);
  return g_test_run ();
}
