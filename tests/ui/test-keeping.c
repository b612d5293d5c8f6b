/* What outlasts a window or follows the disk: recovery, reloading, recent files and preferences. */
#include <glib/gstdio.h>

#include "study/pfo-study-open.h"
#include "ui/dialogs/pfo-app-dialogs.h"
#include "ui/files/pfo-open.h"
#include "ui/files/pfo-recent.h"
#include "ui/files/pfo-reload-bar.h"
#include "ui/files/pfo-save.h"
#include "ui/test-ui.h"

/* The path of a file in the recovery folder, or NULL. */
static char *
find_recovery_file (const char *suffix)
{
  g_autofree char *folder = g_build_filename (g_get_user_state_dir (), "perfolio", "recovery", NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  const char *name;

  while (dir && (name = g_dir_read_name (dir)))
    if (g_str_has_suffix (name, suffix))
      return g_build_filename (folder, name, NULL);
  return NULL;
}

static gboolean
has_recovery_copy (void)
{
  g_autofree char *path = find_recovery_file (".perfolio");

  return path != NULL;
}

/* Pastes a report, and puts back after an orderly close the files that a crash would have left. */
static void
leave_as_after_a_crash (void)
{
  static const char report[] = "main;pasted_work 10\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (report, strlen (report));
  PfoWindow *window = test_ui_open_empty ();
  char *paths[2], *contents[2];
  gsize lengths[2];

  pfo_open_bytes (pfo_window_get_session (window), bytes, "my paste");
  test_ui_wait_until (has_recovery_copy ());

  /* A window that is alive is not offered its own work. */
  pfo_window_offer_recovery (window);
  g_assert_null (test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG));

  for (guint i = 0; i < 2; i++)
    {
      paths[i] = find_recovery_file (i == 0 ? ".perfolio" : ".lock");
      g_assert_true (g_file_get_contents (paths[i], &contents[i], &lengths[i], NULL));
    }
  test_ui_close (window);
  g_assert_false (has_recovery_copy ());
  for (guint i = 0; i < 2; i++)
    {
      g_assert_true (g_file_set_contents (paths[i], contents[i], (gssize) lengths[i], NULL));
      g_free (paths[i]);
      g_free (contents[i]);
    }
}

static void
answer_offer (PfoWindow *window, const char *answer)
{
  if (!test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG))
    pfo_window_offer_recovery (window);
  test_ui_settle ();
  test_ui_assert_shows (test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG), "my paste");
  test_ui_answer (answer, NULL);
}

static void
test_recovery_restores (void)
{
  PfoWindow *window;

  leave_as_after_a_crash ();
  window = test_ui_open_empty ();
  answer_offer (window, "later");
  g_assert_true (has_recovery_copy ());
  answer_offer (window, "restore");
  test_ui_show_view (window, "functions");
  test_ui_assert_shows (window, "pasted_work");
  g_assert_true (pfo_document_is_modified (pfo_window_get_session (window)->document));
  test_ui_close (window);
  g_assert_false (has_recovery_copy ());
}

static void
test_recovery_discards (void)
{
  PfoWindow *window;

  leave_as_after_a_crash ();
  window = test_ui_open_empty ();
  answer_offer (window, "discard");
  g_assert_false (has_recovery_copy ());
  test_ui_close (window);
}

/* A second crash may come before the restored work has a copy of its own. */
static void
test_restore_leaves_no_gap (void)
{
  g_autofree char *old_copy = NULL;
  PfoWindow *window;

  leave_as_after_a_crash ();
  old_copy = find_recovery_file (".perfolio");
  window = test_ui_open_empty ();
  answer_offer (window, "restore");
  g_assert_true (pfo_document_has_runs (pfo_window_get_session (window)->document));
  while (g_file_test (old_copy, G_FILE_TEST_EXISTS))
    g_main_context_iteration (NULL, TRUE);
  g_assert_true (has_recovery_copy ());
  test_ui_close (window);
  g_assert_false (has_recovery_copy ());
}

static void
test_nothing_to_undo_after_opening (void)
{
  g_autofree char *path = test_scratch_file ("first.folded", "main;work 10\n", -1);
  PfoWindow *window = test_ui_open (path, NULL);
  PfoSession *session = pfo_window_get_session (window);

  test_ui_activate (window, "win.undo", NULL);
  g_assert_cmpuint (pfo_document_get_study (session->document)->runs->len, ==, 1);
  pfo_open_paths (session, (const char *[]){ path, NULL });
  test_ui_settle ();
  test_ui_activate (window, "win.undo", NULL);
  test_ui_activate (window, "win.undo", NULL);
  g_assert_cmpuint (pfo_document_get_study (session->document)->runs->len, ==, 1);
  test_ui_close (window);
}

static void
save_note (PfoWindow *window, const char *note)
{
  pfo_document_set_note (pfo_window_get_session (window)->document, "module\tapp", note);
  test_ui_activate (window, "win.save", NULL);
}

static void
assert_saved_note (const char *path, const char *note)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  g_assert_true (pfo_study_open_path (study, path, NULL, NULL, NULL));
  g_assert_cmpstr (g_hash_table_lookup (study->notes, "module\tapp"), ==, note);
}

static void
test_two_windows_on_one_study (void)
{
  g_autofree char *report = test_scratch_file ("shared.folded", "main;work 10\n", -1);
  g_autofree char *path = test_scratch_path ("shared.perfolio");
  PfoWindow *first = test_ui_open (report, NULL), *second;

  pfo_save_to (GTK_WINDOW (first), pfo_window_get_session (first), path, 0);
  test_ui_settle ();
  second = test_ui_open (path, NULL);
  save_note (second, "one");
  save_note (second, "two");
  g_assert_null (test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG));

  save_note (first, "mine");
  test_ui_assert_shows (test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG), "“shared.perfolio” has changed on disk");
  test_ui_answer ("cancel", NULL);
  assert_saved_note (path, "two");
  g_assert_true (pfo_document_is_modified (pfo_window_get_session (first)->document));

  test_ui_activate (first, "win.save", NULL);
  test_ui_answer ("overwrite", NULL);
  assert_saved_note (path, "mine");
  test_ui_close (second);
  test_ui_close (first);
}

static void
rewrite (PfoWindow *window, const char *path, const char *text)
{
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
  test_ui_wait_until (test_ui_find (window, PFO_TYPE_RELOAD_BAR) != NULL);
  test_ui_assert_shows (window, "live.folded has changed on disk");
}

static void
test_reload (void)
{
  g_autofree char *path = test_scratch_file ("live.folded", "main;first 10\n", -1);
  PfoWindow *window = test_ui_open (path, NULL);

  test_ui_show_view (window, "functions");
  g_assert_null (test_ui_find (window, PFO_TYPE_RELOAD_BAR));
  rewrite (window, path, "main;second_try 10\n");
  test_ui_click (window, "Reload");
  test_ui_assert_shows (window, "second_try");
  g_assert_null (test_ui_find (window, PFO_TYPE_RELOAD_BAR));

  rewrite (window, path, "no longer a report\n");
  test_ui_click (window, "Reload");
  test_ui_assert_shows (window, "second_try");
  test_ui_close (window);
}

static void
test_recent_files (void)
{
  g_autofree char *kept = test_scratch_file ("a&b.folded", "main;work 10\n", -1);
  g_autofree char *removed = test_scratch_file ("removed.folded", "main;work 10\n", -1);
  PfoWindow *window;

  pfo_recent_clear ();
  test_ui_close (test_ui_open (kept, removed, NULL));
  g_assert_cmpint (g_unlink (removed), ==, 0);
  window = test_ui_open_empty ();
  test_ui_assert_shows (window, "a&b.folded");
  g_assert_false (test_ui_shows (window, "removed.folded"));
  test_ui_click (window, "Clear");
  g_assert_false (test_ui_shows (window, "a&b.folded"));
  test_ui_close (window);
}

static void
test_category_rules (void)
{
  g_autofree char *path = test_scratch_file ("rules.folded", "main;cg_step 10\n", -1);
  PfoWindow *window = test_ui_open (path, NULL);
  GtkWindow *preferences = pfo_preferences_present (GTK_WINDOW (window));
  GtkEditable *rule;

  test_ui_settle ();
  rule = test_ui_find (preferences, ADW_TYPE_ENTRY_ROW);
  gtk_editable_set_text (rule, "no pattern");
  g_signal_emit_by_name (rule, "apply");
  g_assert_true (gtk_widget_has_css_class (GTK_WIDGET (rule), "error"));
  gtk_editable_set_text (rule, "Solver = cg_*");
  g_signal_emit_by_name (rule, "apply");
  test_ui_show_view (window, "categories");
  test_ui_click (pfo_window_get_page (window), "Table");
  test_ui_assert_shows (window, "Solver");

  test_ui_click (preferences, "Remove Solver = cg_*");
  g_assert_false (test_ui_shows (window, "Solver"));
  gtk_window_destroy (preferences);
  test_ui_close (window);
}

static void
test_help_windows (void)
{
  PfoWindow *window = test_ui_open_empty ();
  GtkWindow *shortcuts = pfo_shortcuts_present (GTK_WINDOW (window));
  GtkWindow *about = pfo_about_present (GTK_WINDOW (window));

  test_ui_settle ();
  test_ui_assert_shows (shortcuts, "Paste a report");
  test_ui_assert_shows (about, "Perfolio");
  gtk_window_destroy (shortcuts);
  gtk_window_destroy (about);
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/keeping/recovery/restores", test_recovery_restores);
  g_test_add_func ("/keeping/recovery/discards", test_recovery_discards);
  g_test_add_func ("/keeping/recovery/leaves-no-gap", test_restore_leaves_no_gap);
  g_test_add_func ("/keeping/nothing-to-undo-after-opening", test_nothing_to_undo_after_opening);
  g_test_add_func ("/keeping/two-windows-on-one-study", test_two_windows_on_one_study);
  g_test_add_func ("/keeping/reload", test_reload);
  g_test_add_func ("/keeping/recent-files", test_recent_files);
  g_test_add_func ("/keeping/category-rules", test_category_rules);
  g_test_add_func ("/keeping/help-windows", test_help_windows);
  return g_test_run ();
}
