/* The Source page, and the ways to it. */
#include "support/test-source-runs.h"
#include "ui/details/pfo-details-pane.h"
#include "ui/pages/pfo-welcome-page.h"
#include "ui/source/pfo-source-geometry.h"
#include "ui/source/pfo-source-head.h"
#include "ui/source/pfo-source-pane.h"
#include "ui/state/pfo-settings.h"
#include "ui/table/pfo-table-grid.h"
#include "ui/test-ui.h"

static PfoWindow *
open_study (PfoStudy *study, const char *view)
{
  PfoWindow *window = test_ui_open_empty ();

  pfo_document_commit_saved (pfo_window_get_session (window)->document, study);
  test_ui_show_view (window, view);
  return window;
}

static PfoSourceSheet *
sheet_of (gpointer root)
{
  PfoSourceSheet *sheet = test_ui_find (root, PFO_TYPE_SOURCE_SHEET);

  g_assert_nonnull (sheet);
  return sheet;
}

#define listing_of(root) pfo_source_sheet_get_listing (sheet_of (root))
#define cursor_of(root) pfo_source_sheet_get_cursor_cell (sheet_of (root))

static void
test_row_leads_to_the_line (void)
{
  PfoWindow *window = open_study (test_study_new_edited (), "compare");
  g_autofree char *copied = NULL;

  g_signal_emit_by_name (test_ui_find (window, PFO_TYPE_TABLE_GRID), "activated", 0);
  test_ui_settle ();
  test_ui_assert_shows (window, "Line 10 of app.c adds 600 ms");
  test_ui_assert_shows (window, "Change 1 of 1");
  g_assert_null (test_ui_find (window, PFO_TYPE_DETAILS_PANE));
  g_assert_cmpuint (listing_of (window)->n_sides, ==, 2);
  copied = pfo_source_sheet_dup_selection (sheet_of (window));
  g_assert_cmpstr (copied, ==, "    " TEST_SLOW_LINE "\n");

  test_ui_activate (window, "win.back", NULL);
  g_assert_true (pfo_navigation_get_view (pfo_window_get_session (window)->navigation) == &pfo_compare_view);
  test_ui_close (window);
}

static void
test_either_side_is_any_run (void)
{
  PfoWindow *window = open_study (test_study_new_edited (), "source");

  test_ui_activate (test_ui_find (window, PFO_TYPE_SOURCE_HEAD), "head.show-run", "'new'");
  g_assert_cmpstr (listing_of (window)->sides[0].name, ==, "new");
  g_assert_cmpstr (listing_of (window)->sides[1].name, ==, "old");

  test_ui_click (window, "Side by Side");
  g_assert_cmpuint (listing_of (window)->n_sides, ==, 1);
  g_assert_cmpstr (listing_of (window)->sides[0].name, ==, "old");
  g_assert_cmpuint (cursor_of (window)->line, ==, 4);
  test_ui_activate (sheet_of (window), "source.step", "1");
  g_assert_cmpuint (cursor_of (window)->line, ==, 6);
  test_ui_assert_shows (window, "Hot line 2 of 2");
  test_ui_activate (sheet_of (window), "source.step", "-1");
  g_assert_cmpuint (cursor_of (window)->line, ==, 4);

  test_ui_click (window, "Side by Side");
  g_assert_cmpstr (listing_of (window)->sides[1].name, ==, "new");
  test_ui_close (window);
}

static void
test_call_is_followed (void)
{
  PfoWindow *window = open_study (test_study_new_edited (), "source");
  PfoSession *session = pfo_window_get_session (window);
  g_autoptr (PfoView) view =
      test_view (pfo_document_get_study (session->document), "source", .function = (char *) "main");
  g_autofree char *key = pfo_table_dup_key (view->table, test_row (view, "app.c:18"));

  pfo_source_page_open (session, key, NULL);
  test_ui_settle ();
  g_assert_cmpuint (cursor_of (window)->line, ==, 22);
  g_signal_emit_by_name (sheet_of (window), "activated");
  test_ui_settle ();
  g_assert_cmpstr (listing_of (window)->function, ==, "steady");

  pfo_navigation_set_search (session->navigation, "VOID");
  g_assert_cmpuint (cursor_of (window)->line, ==, 14);
  test_ui_close (window);
}

static void
test_machine_code_of_both (void)
{
  PfoWindow *window = test_ui_open_empty ();
  guint counts[2] = { 0 }, line;

  test_ui_activate (test_ui_find (window, PFO_TYPE_WELCOME_PAGE), "welcome.example", "'optimisation'");
  test_ui_show_view (window, "source");
  line = cursor_of (window)->line;
  test_ui_click (window, "Machine Code");
  for (guint i = 0; i < listing_of (window)->rows->len; i++)
    for (guint side = 0; side < 2 && pfo_listing_row (listing_of (window), i)->kind == PFO_LISTING_INSTRUCTION; side++)
      counts[side] += pfo_listing_row (listing_of (window), i)->cells[side].cost > 0;
  g_assert_cmpuint (counts[0], >, 0);
  g_assert_cmpuint (counts[1], >, 0);
  g_assert_cmpuint (cursor_of (window)->line, ==, line);
  test_ui_close (window);
}

static void
test_in_the_details (void)
{
  PfoWindow *window = open_study (test_study_new_edited (), "functions");
  PfoSession *session = pfo_window_get_session (window);
  g_autoptr (PfoView) view = test_view (pfo_document_get_study (session->document), "functions");
  g_autofree char *key = pfo_table_dup_key (view->table, test_row (view, "steady"));

  pfo_navigation_select (session->navigation, key);
  pfo_session_open_details (session);
  test_ui_settle ();
  test_ui_click (test_ui_find (window, PFO_TYPE_DETAILS_PANE), "Source");
  g_assert_cmpuint (cursor_of (test_ui_find (window, PFO_TYPE_DETAILS_PANE))->line, ==, 16);
  test_ui_click (window, "Open the Source Page");
  g_assert_cmpstr (listing_of (pfo_window_get_page (window))->function, ==, "steady");
  test_ui_close (window);
}

static void
test_missing_source_is_asked_for (void)
{
  g_autofree char *first = test_scratch_file ("tree/cpu/app.c", "solve () {\n  x = 1;\n}\n", -1);
  g_autofree char *second = test_scratch_file ("tree/gpu&co/app.c", "solve () {\n  x = 2;\n}\n", -1);
  g_autofree char *folder = test_scratch_path ("tree");
  g_autofree char *target = g_strdup_printf ("'%s'", second);
  PfoStudy *study = pfo_study_new ();
  PfoWindow *window;

  test_study_add_source_run (study, "remote", 1, "cluster", NULL, "solve:2=10");
  window = open_study (study, "source");
  test_ui_assert_shows (window, "is not on this machine");

  pfo_settings_add_to_list ("source-folders", folder);
  test_ui_settle ();
  g_assert_cmpstrv (listing_of (window)->sides[0].source->candidates, ((const char *[]){ first, second, NULL }));
  test_ui_activate (test_ui_find (window, PFO_TYPE_SOURCE_HEAD), "head.use-file", target);
  g_assert_cmpstr (cursor_of (window)->text, ==, "  x = 2;");

  test_ui_activate (test_ui_find (window, PFO_TYPE_SOURCE_HEAD), "head.choose-revision", NULL);
  test_ui_answer ("use", " v1.2 ");
  g_assert_cmpstr (pfo_study_run (pfo_document_get_study (pfo_window_get_session (window)->document), 0)->revision, ==,
                   "v1.2");
  pfo_settings_remove_from_list ("source-folders", folder);
  test_ui_close (window);
}

static void
test_wrapping_loses_nothing (void)
{
  static const char text[] = "    total = weigh (first, second) + a_very_long_name_without_any_break + 漢字漢字漢字;";

  for (guint width = 12; width < sizeof text; width++)
    {
      g_autoptr (GString) joined = g_string_new (NULL);
      g_autoptr (GString) whole = g_string_new (text);
      PfoSourcePiece piece = { 0 };

      while (pfo_source_piece_next (&piece, text, width))
        {
          g_assert_cmpuint (piece.indent + g_utf8_strlen (text + piece.start, piece.end - piece.start), <=, width);
          g_string_append_len (joined, text + piece.start, piece.end - piece.start);
        }
      g_string_replace (joined, " ", "", 0);
      g_string_replace (whole, " ", "", 0);
      g_assert_cmpstr (joined->str, ==, whole->str);
    }
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/source/row-leads-to-the-line", test_row_leads_to_the_line);
  g_test_add_func ("/source/either-side-is-any-run", test_either_side_is_any_run);
  g_test_add_func ("/source/call-is-followed", test_call_is_followed);
  g_test_add_func ("/source/machine-code-of-both", test_machine_code_of_both);
  g_test_add_func ("/source/in-the-details", test_in_the_details);
  g_test_add_func ("/source/missing-is-asked-for", test_missing_source_is_asked_for);
  g_test_add_func ("/source/wrapping-loses-nothing", test_wrapping_loses_nothing);
  return g_test_run ();
}
