/* The record dialog, with the real perf where the machine allows it. */
#include "ui/test-ui.h"
#include "ui/dialogs/pfo-record-dialog.h"
#include "ui/state/pfo-settings.h"

#define BUSY "sh -c 'i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done'"

static gboolean
can_record (void)
{
  int status;

  if (g_spawn_command_line_sync ("sh -c 'perf record -q -e cpu-clock -o - true >/dev/null 2>&1'", NULL, NULL, &status,
                                 NULL)
      && status == 0)
    return TRUE;
  g_test_skip ("perf cannot record here");
  return FALSE;
}

/* `commands` are the remembered ones, in GVariant's text form. */
static GtkWindow *
record (PfoWindow *window, const char *commands)
{
  GtkWindow *dialog;

  g_settings_set_value (pfo_settings_get (), "record-commands", g_variant_new_parsed (commands));
  dialog = pfo_record_dialog_present (GTK_WINDOW (window), pfo_window_get_session (window));
  test_ui_settle ();
  gtk_widget_activate_action (GTK_WIDGET (dialog), "record.start", NULL);
  return dialog;
}

static gboolean
has_printed (GtkWindow *dialog, const char *text)
{
  GtkTextView *output = test_ui_find (dialog, GTK_TYPE_TEXT_VIEW);
  g_autofree char *printed = NULL;

  if (output)
    g_object_get (gtk_text_view_get_buffer (output), "text", &printed, NULL);
  return printed && strstr (printed, text);
}

static guint
count_runs (PfoWindow *window)
{
  return pfo_document_get_study (pfo_window_get_session (window)->document)->runs->len;
}

static void
test_bad_command (void)
{
  PfoWindow *window = test_ui_open_empty ();
  GtkWindow *dialog = record (window, "[('', 'prog \"open')]");

  test_ui_settle ();
  test_ui_assert_shows (dialog, "quote");
  gtk_window_destroy (dialog);
  test_ui_close (window);
}

static void
test_two_programs (void)
{
  PfoWindow *window;

  if (!can_record ())
    return;
  window = test_ui_open_empty ();
  record (window, "[('old', \"" BUSY "\"), ('new', \"" BUSY "\")]");
  test_ui_wait_until (count_runs (window) == 2);
  test_ui_settle ();
  g_assert_null (test_ui_find_window (PFO_TYPE_RECORD_DIALOG));
  g_assert_cmpstr (pfo_navigation_get_view (pfo_window_get_session (window)->navigation)->name, ==, "compare");
  g_assert_cmpstr (pfo_study_run (pfo_document_get_study (pfo_window_get_session (window)->document), 1)->name, ==,
                   "new");
  test_ui_close (window);
}

static void
test_failure_shows_status_and_output (void)
{
  PfoWindow *window;
  GtkWindow *dialog;

  if (!can_record ())
    return;
  window = test_ui_open_empty ();
  dialog = record (window, "[('', \"sh -c 'echo no input; exit 3'\")]");
  test_ui_settle ();
  test_ui_assert_shows (dialog, "status 3");
  g_assert_true (has_printed (dialog, "no input"));
  gtk_window_destroy (dialog);
  test_ui_close (window);
}

static void
test_output_and_cancel (void)
{
  PfoWindow *window;
  GtkWindow *dialog;

  if (!can_record ())
    return;
  window = test_ui_open_empty ();
  dialog = record (window, "[('', \"sh -c 'echo under way; exec sleep 600'\")]");
  test_ui_wait_until (has_printed (dialog, "under way"));
  test_ui_activate (dialog, "record.cancel", NULL);
  test_ui_assert_shows (dialog, "Working folder");
  g_assert_cmpuint (count_runs (window), ==, 0);
  gtk_window_destroy (dialog);
  test_ui_close (window);
}

static guint
count_repeats (PfoWindow *window, guint run)
{
  return pfo_study_run (pfo_document_get_study (pfo_window_get_session (window)->document), run)->repeats->len;
}

/* The second program hangs in its fourth start, which after the warm-up is the third round. */
static void
test_until_stop_and_more (void)
{
  g_autofree char *starts = test_scratch_path ("starts");
  g_autofree char *hanging = g_strdup_printf (
      "sh -c 'echo >> %s; [ $(wc -l < %s) = 4 ] && echo hanging && exec sleep 600; exec \"$@\"' - " BUSY, starts,
      starts);
  PfoWindow *window;
  GtkWindow *dialog;

  if (!can_record ())
    return;
  window = test_ui_open_empty ();
  g_settings_set_value (pfo_settings_get (), "record-commands",
                        g_variant_new_parsed ("[('old', %s), ('new', %s)]", BUSY, hanging));
  dialog = pfo_record_dialog_present (GTK_WINDOW (window), pfo_window_get_session (window));
  test_ui_settle ();
  gtk_switch_set_active (test_ui_find (dialog, GTK_TYPE_SWITCH), TRUE);
  gtk_widget_activate_action (GTK_WIDGET (dialog), "record.start", NULL);
  test_ui_wait_until (has_printed (dialog, "hanging"));
  test_ui_assert_shows (dialog, "Round 2: new against old");
  test_ui_activate (dialog, "record.stop", NULL);
  g_assert_cmpuint (count_repeats (window, 0), ==, 2);
  g_assert_cmpuint (count_repeats (window, 1), ==, 2);
  test_ui_assert_shows (window, "Inconclusive: ");

  test_ui_click (window, "Record More…");
  dialog = test_ui_find_window (PFO_TYPE_RECORD_DIALOG);
  test_ui_assert_shows (dialog, "exec sleep 600");
  gtk_switch_set_active (test_ui_find (dialog, GTK_TYPE_SWITCH), FALSE);
  test_ui_settle ();
  gtk_spin_button_set_value (test_ui_find (dialog, GTK_TYPE_SPIN_BUTTON), 1);
  test_ui_activate (dialog, "record.start", NULL);
  g_assert_cmpuint (count_runs (window), ==, 2);
  g_assert_cmpuint (count_repeats (window, 1), ==, 3);
  test_ui_close (window);
}

static void
test_until_needs_two (void)
{
  PfoWindow *window = test_ui_open_empty ();
  GtkWindow *dialog;

  g_settings_set_value (pfo_settings_get (), "record-commands", g_variant_new_parsed ("[('', 'true')]"));
  dialog = pfo_record_dialog_present (GTK_WINDOW (window), pfo_window_get_session (window));
  test_ui_settle ();
  gtk_switch_set_active (test_ui_find (dialog, GTK_TYPE_SWITCH), TRUE);
  test_ui_activate (dialog, "record.start", NULL);
  test_ui_assert_shows (dialog, "needs two programs");
  gtk_window_destroy (dialog);
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/record-dialog/bad-command", test_bad_command);
  g_test_add_func ("/record-dialog/two-programs", test_two_programs);
  g_test_add_func ("/record-dialog/failure-shows-status-and-output", test_failure_shows_status_and_output);
  g_test_add_func ("/record-dialog/output-and-cancel", test_output_and_cancel);
  g_test_add_func ("/record-dialog/until-stop-and-more", test_until_stop_and_more);
  g_test_add_func ("/record-dialog/until-needs-two", test_until_needs_two);
  return g_test_run ();
}
