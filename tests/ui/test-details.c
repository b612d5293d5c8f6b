/* The details pane: source, notes, callers, and the editor. */
#include "ui/details/pfo-details-pane.h"
#include "ui/details/pfo-editor.h"
#include "ui/details/pfo-note-entry.h"
#include "ui/pages/pfo-welcome-page.h"
#include "ui/pfo-compat.h"
#include "ui/state/pfo-settings.h"
#include "ui/table/pfo-table-grid.h"
#include "ui/table/pfo-table-view.h"
#include "ui/test-ui.h"

static PfoWindow *
open_example (void)
{
  PfoWindow *window = test_ui_open_empty ();

  test_ui_activate (test_ui_find (window, PFO_TYPE_WELCOME_PAGE), "welcome.example", "'optimisation'");
  test_ui_show_view (window, "functions");
  return window;
}

static void
select_function (PfoWindow *window, const char *prefix)
{
  const PfoTable *table = pfo_table_view_get_view (test_ui_find (window, PFO_TYPE_TABLE_VIEW))->table;
  g_autofree char *key = NULL;

  for (guint row = 0; row < table->n_rows && !key; row++)
    if (table->rows[row].kind == PFO_ROW_FUNCTION && g_str_has_prefix (table->rows[row].name, prefix))
      key = pfo_table_dup_key (table, row);
  g_assert_nonnull (key);
  pfo_navigation_select (pfo_window_get_session (window)->navigation, key);
  pfo_session_open_details (pfo_window_get_session (window));
  test_ui_settle ();
}

static gpointer
details_of (PfoWindow *window)
{
  return test_ui_find (window, PFO_TYPE_DETAILS_PANE);
}

static void
test_callers (void)
{
  PfoWindow *window = open_example ();

  select_function (window, "balance_tones");
  test_ui_assert_shows (details_of (window), "balance_tones");
  test_ui_assert_shows (details_of (window), "Share");
  test_ui_click (details_of (window), "Callers");
  test_ui_assert_shows (details_of (window), "main");
  test_ui_assert_shows (details_of (window), "median_brightness");
  test_ui_close (window);
}

static int
get_row_height (PfoWindow *window, const char *name)
{
  PfoTableGrid *grid = test_ui_find (details_of (window), PFO_TYPE_TABLE_GRID);
  PfoCellView *cell;
  int height = 0;

  for (guint i = 0; (cell = pfo_table_grid_find_cell (grid, i)) != NULL; i++)
    if (g_str_equal (pfo_cell_view_get_text (cell), name))
      gtk_widget_measure (pfo_cell_get_row (GTK_WIDGET (cell)), GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL,
                          NULL);
  g_assert_cmpint (height, >, 0);
  return height;
}

static void
test_long_facts_wrap (void)
{
  PfoWindow *window = open_example ();

  select_function (window, "balance_tones");
  g_assert_cmpint (get_row_height (window, "Compile options"), >, get_row_height (window, "Share"));
  test_ui_close (window);
}

static void
test_note_stays_with_its_row (void)
{
  PfoWindow *window = open_example ();
  PfoSession *session = pfo_window_get_session (window);
  g_autofree char *key = NULL;
  GtkEditable *entry;

  select_function (window, "blur");
  key = g_strdup (pfo_navigation_get_selection (session->navigation));
  entry = test_ui_find (test_ui_find (window, PFO_TYPE_NOTE_ENTRY), GTK_TYPE_ENTRY);
  gtk_editable_set_text (entry, "separable <now>");
  select_function (window, "draw_fractal");
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "");
  g_assert_cmpstr (g_hash_table_lookup (pfo_document_get_study (session->document)->notes, key), ==, "separable <now>");

  select_function (window, "blur");
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "separable <now>");
  pfo_document_undo (session->document);
  g_assert_cmpstr (gtk_editable_get_text (entry), ==, "");
  test_ui_close (window);
}

static void
test_editor_command (void)
{
  const char *path = "/src/a b; $(c) {line}.c";
  g_auto (GStrv) filled = pfo_editor_expand_command ("'my editor' --goto {file}:{line}", path, 7, NULL);
  g_auto (GStrv) appended = pfo_editor_expand_command ("vi +{line}", path, 0, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpstrv (filled, ((const char *[]){ "my editor", "--goto", "/src/a b; $(c) {line}.c:7", NULL }));
  g_assert_cmpstrv (appended, ((const char *[]){ "vi", "+1", path, NULL }));
  g_assert_null (pfo_editor_expand_command ("vi 'open", path, 1, &error));
  g_assert_error (error, G_SHELL_ERROR, G_SHELL_ERROR_BAD_QUOTING);
}

static void
test_editor_starts (void)
{
  g_autofree char *source = test_scratch_file ("edit/k.c", "int k;\n", -1);
  g_autofree char *mark = g_strconcat (source, ".12", NULL);
  PfoWindow *window = test_ui_open_empty ();

  g_settings_set_string (pfo_settings_get (), "editor", "touch {file}.{line}");
  pfo_editor_open (pfo_window_get_session (window), source, 12);
  test_ui_wait_until (g_file_test (mark, G_FILE_TEST_EXISTS));
  g_settings_reset (pfo_settings_get (), "editor");
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/details/callers", test_callers);
  g_test_add_func ("/details/long-facts-wrap", test_long_facts_wrap);
  g_test_add_func ("/details/note-stays-with-its-row", test_note_stays_with_its_row);
  g_test_add_func ("/details/editor/command", test_editor_command);
  g_test_add_func ("/details/editor/starts", test_editor_starts);
  return g_test_run ();
}
