#include "ui/details/pfo-details-pane.h"
#include "ui/dialogs/pfo-app-dialogs.h"
#include "ui/files/pfo-open.h"
#include "ui/files/pfo-save.h"
#include "ui/pages/pfo-pages.h"
#include "ui/sidebar/pfo-sidebar.h"
#include "ui/state/pfo-work.h"
#include "ui/table/pfo-table-view.h"
#include "ui/test-ui.h"

/* A report whose run took `seconds`. */
static char *
dup_report (guint seconds)
{
  return g_strdup_printf ("# Samples: 40K of event 'cpu-clock'\n# Event count (approx.): %u000000000\n"
                          "# Overhead  Command  Shared Object  Symbol\n"
                          "    70.00%%  app  app        [.] solve<a & b>\n"
                          "    30.00%%  app  libc.so.6  [.] memcpy\n",
                          seconds);
}

static char *
write_report (const char *name, guint seconds)
{
  g_autofree char *text = dup_report (seconds);

  return test_scratch_file (name, text, -1);
}

static PfoWindow *
open_pair (void)
{
  g_autofree char *slow = write_report ("slow.txt", 10);
  g_autofree char *fast = write_report ("fast.txt", 8);

  return test_ui_open (slow, fast, NULL);
}

static const PfoStudy *
study_of (PfoWindow *window)
{
  return pfo_document_get_study (pfo_window_get_session (window)->document);
}

static void
edit_run (PfoWindow *window, const char *name, const char *item)
{
  g_autofree char *button = g_strdup_printf ("Edit “%s”", name);

  test_ui_click (test_ui_find (window, PFO_TYPE_SIDEBAR), button);
  test_ui_click (test_ui_find (window, GTK_TYPE_POPOVER), item);
}

static void
visit_every_view (PfoWindow *window)
{
  for (const PfoViewType *const *view = pfo_view_types; *view != NULL; view++)
    if ((*view)->page.title != NULL || (*view)->page.host != NULL)
      {
        test_ui_show_view (window, (*view)->name);
        g_assert_true (gtk_widget_get_mapped (pfo_window_get_page (window)));
      }
}

/* The window lists the first row that the view has, and no page warns. */
static void
check_report (const char *path)
{
  PfoWindow *window = test_ui_open (path, NULL);
  g_autoptr (PfoRequest) request = pfo_request_new ("functions");
  g_autoptr (PfoView) view = pfo_view_build (NULL, study_of (window), request, NULL, NULL);

  g_assert_nonnull (view);
  visit_every_view (window);
  test_ui_show_view (window, "functions");
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_TABLE_VIEW), view->table->rows[0].name);
  test_ui_close (window);
}

static void
test_fixture (gconstpointer name)
{
  g_autofree char *path = test_fixture_path (name);

  check_report (path);
}

static void
test_samples (void)
{
  g_autofree char *folder = test_corpus_path ("samples");
  g_autoptr (GDir) dir = folder != NULL ? g_dir_open (folder, 0, NULL) : NULL;
  const char *name;

  while (dir != NULL && (name = g_dir_read_name (dir)) != NULL)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      check_report (path);
    }
}

/* It has counters and no rows. */
static void
test_stat (void)
{
  g_autofree char *path = test_fixture_path ("perf/stat.txt");
  PfoWindow *window = test_ui_open (path, NULL);

  test_ui_assert_shows (pfo_window_get_page (window), "task-clock");
  visit_every_view (window);
  test_ui_close (window);
}

static void
test_choose_event (void)
{
  g_autofree char *path = test_fixture_path ("perf/group.txt");
  PfoWindow *window = test_ui_open (path, NULL);
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study_of (window), 0), 0);
  g_autofree char *caption =
      g_strconcat ("Event: ", ((PfoProfile *) g_ptr_array_index (run->profiles, 1))->event, NULL);

  test_ui_show_view (window, "functions");
  g_assert_false (test_ui_shows (pfo_window_get_page (window), caption));
  gtk_drop_down_set_selected (test_ui_find (test_ui_find (window, PFO_TYPE_SIDEBAR), GTK_TYPE_DROP_DOWN), 1);
  test_ui_settle ();
  test_ui_assert_shows (pfo_window_get_page (window), caption);
  test_ui_close (window);
}

static void
test_compare_and_baseline (void)
{
  PfoWindow *window = open_pair ();
  GtkWidget *sidebar = test_ui_find (window, PFO_TYPE_SIDEBAR);

  test_ui_assert_shows (sidebar, "−20");
  test_ui_activate (window, "win.page", "'compare'");
  test_ui_assert_shows (pfo_window_get_page (window), "faster than slow");
  test_ui_assert_shows (pfo_window_get_page (window), "solve<a & b>");
  edit_run (window, "fast", "Set as Baseline");
  test_ui_assert_shows (sidebar, "+25");
  test_ui_assert_shows (pfo_window_get_page (window), "slower than fast");

  edit_run (window, "fast", "Hide");
  g_assert_cmpuint (study_of (window)->baseline, ==, 0);
  g_assert_nonnull (test_ui_find (pfo_window_get_page (window), ADW_TYPE_STATUS_PAGE));
  test_ui_close (window);
}

static void
test_edit_runs (void)
{
  PfoWindow *window = open_pair ();

  edit_run (window, "fast", "Rename");
  test_ui_answer ("rename", "slow");
  test_ui_assert_shows (window, "Another run is already called");
  edit_run (window, "fast", "Rename");
  test_ui_answer ("rename", "<b>_new");
  edit_run (window, "<b>_new", "Move Up");
  g_assert_cmpstr (pfo_study_run (study_of (window), 0)->name, ==, "<b>_new");
  g_assert_cmpuint (study_of (window)->baseline, ==, 1);

  test_ui_activate (test_ui_find (window, PFO_TYPE_SIDEBAR), "run.group", "(@u 1, @u 0)");
  test_ui_assert_shows (window, "2\u00a0repeats");
  edit_run (window, "slow", "Ungroup Repeats");
  g_assert_cmpuint (study_of (window)->runs->len, ==, 2);
  test_ui_close (window);
}

static void
test_remove_and_undo (void)
{
  PfoWindow *window = open_pair ();

  test_ui_show_view (window, "functions");
  edit_run (window, "fast", "Remove");
  edit_run (window, "slow", "Remove");
  g_assert_null (pfo_window_get_page (window));
  test_ui_click (window, "Undo");
  test_ui_assert_shows (pfo_window_get_page (window), "memcpy");
  test_ui_activate (window, "win.undo", NULL);
  g_assert_cmpuint (study_of (window)->runs->len, ==, 2);
  g_assert_false (pfo_document_is_modified (pfo_window_get_session (window)->document));
  test_ui_activate (window, "win.redo", NULL);
  g_assert_cmpuint (study_of (window)->runs->len, ==, 1);
  test_ui_close (window);
}

static void
test_workers_give_scaling (void)
{
  PfoWindow *window = open_pair ();

  test_ui_show_view (window, "scaling");
  g_assert_null (test_ui_find (pfo_window_get_page (window), PFO_TYPE_TABLE_VIEW));
  edit_run (window, "slow", "Worker Count");
  test_ui_answer ("workers", "many");
  test_ui_assert_shows (window, "is not a number");
  edit_run (window, "slow", "Worker Count");
  test_ui_answer ("workers", "1");
  edit_run (window, "fast", "Worker Count");
  test_ui_answer ("workers", "4");
  test_ui_assert_shows (window, "4\u00a0workers");
  test_ui_assert_shows (test_ui_find (pfo_window_get_page (window), PFO_TYPE_TABLE_VIEW), "memcpy");
  test_ui_close (window);
}

static void
test_bad_input (void)
{
  g_autofree char *good = write_report ("good.txt", 1);
  g_autofree char *bad = test_scratch_file ("letter.txt", "Dear all,\nsee you soon.\n", -1);
  g_autofree char *missing = test_scratch_path ("missing.txt");
  PfoWindow *window = test_ui_open (bad, good, NULL);

  test_ui_assert_shows (window, "letter.txt");
  pfo_open_paths (pfo_window_get_session (window), (const char *[]){ missing, NULL });
  test_ui_settle ();
  g_assert_cmpuint (study_of (window)->runs->len, ==, 1);
  test_ui_click (window, "Show 2 Messages");
  test_ui_assert_shows (test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG), "missing.txt");
  test_ui_assert_shows (test_ui_find_window (ADW_TYPE_MESSAGE_DIALOG), "letter.txt");
  test_ui_answer ("close", NULL);
  test_ui_click (window, "Dismiss");
  g_assert_false (test_ui_shows (window, "missing.txt"));
  test_ui_close (window);
}

static void
test_paste_save_reopen (void)
{
  PfoWindow *window = test_ui_open_empty ();
  PfoSession *session = pfo_window_get_session (window);
  g_autofree char *text = dup_report (3);
  g_autofree char *path = test_scratch_path ("kept.perfolio");
  g_autofree char *unwritable = g_build_filename (path, "inside.perfolio", NULL);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (window)), text);
  test_ui_activate (window, "win.paste", NULL);
  gtk_window_close (GTK_WINDOW (window));
  test_ui_settle ();
  test_ui_answer ("cancel", NULL);

  pfo_save_to (GTK_WINDOW (window), session, unwritable, PFO_SAVE_THEN_CLOSE);
  test_ui_settle ();
  test_ui_answer ("close", NULL);
  g_assert_true (pfo_document_is_modified (session->document));
  pfo_save_to (GTK_WINDOW (window), session, path, 0);
  test_ui_settle ();
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "kept.perfolio");

  edit_run (window, "Pasted", "Rename");
  test_ui_answer ("rename", "Monday");
  gtk_window_close (GTK_WINDOW (window));
  test_ui_settle ();
  test_ui_answer ("save", NULL);
  g_assert_null (test_ui_find_window (PFO_TYPE_WINDOW));

  window = test_ui_open (path, NULL);
  g_assert_cmpstr (pfo_document_get_path (pfo_window_get_session (window)->document), ==, path);
  g_assert_false (pfo_document_is_modified (pfo_window_get_session (window)->document));
  test_ui_assert_shows (window, "Monday");

  /* Removing every run and pasting starts a study that must not be saved over the file. */
  edit_run (window, "Monday", "Remove");
  test_ui_activate (window, "win.paste", NULL);
  g_assert_null (pfo_document_get_path (pfo_window_get_session (window)->document));
  gtk_window_close (GTK_WINDOW (window));
  test_ui_settle ();
  test_ui_answer ("discard", NULL);
  g_assert_null (test_ui_find_window (PFO_TYPE_WINDOW));
}

static void
drop (PfoWindow *window, const GValue *value)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (test_ui_find (window, ADW_TYPE_TOAST_OVERLAY));
  g_autoptr (GObject) target = g_list_model_get_item (controllers, 0);
  gboolean taken = FALSE;

  g_signal_emit_by_name (target, "drop", value, 0.0, 0.0, &taken);
  g_assert_true (taken);
  test_ui_settle ();
}

static void
test_drop (void)
{
  PfoWindow *window = test_ui_open_empty ();
  g_autofree char *path = write_report ("dragged.txt", 1);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_auto (GValue) files = G_VALUE_INIT;
  g_auto (GValue) text = G_VALUE_INIT;

  g_value_take_boxed (g_value_init (&files, GDK_TYPE_FILE_LIST), gdk_file_list_new_from_array (&file, 1));
  drop (window, &files);
  g_assert_cmpstr (gtk_window_get_title (GTK_WINDOW (window)), ==, "dragged");
  g_value_take_string (g_value_init (&text, G_TYPE_STRING), dup_report (2));
  drop (window, &text);
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_SIDEBAR), "+100");
  g_assert_true (pfo_document_is_modified (pfo_window_get_session (window)->document));
  test_ui_close (window);
}

static void
test_search_bar (void)
{
  PfoWindow *window = open_pair ();
  GtkWidget *bar = test_ui_find (window, GTK_TYPE_SEARCH_BAR);
  GtkEditable *entry;

  g_assert_cmpint (gtk_widget_get_height (bar), ==, 0);
  /* It takes keys before the next frame. */
  gtk_widget_activate_action (GTK_WIDGET (window), "win.search", NULL);
  entry = test_ui_find (bar, GTK_TYPE_SEARCH_ENTRY);
  g_assert_nonnull (entry);
  gtk_editable_set_text (entry, "memc");
  g_signal_emit_by_name (entry, "search-changed");
  test_ui_settle ();
  g_assert_cmpuint (pfo_table_view_get_rows (test_ui_find (window, PFO_TYPE_TABLE_VIEW))->len, ==, 1);
  test_ui_close (window);
}

static void
test_narrow (void)
{
  PfoWindow *window = open_pair ();
  int least;

  gtk_window_set_default_size (GTK_WINDOW (window), 560, 600);
  while (test_ui_find (window, PFO_TYPE_SIDEBAR) != NULL)
    g_main_context_iteration (NULL, TRUE);
  visit_every_view (window);
  gtk_widget_measure (GTK_WIDGET (window), GTK_ORIENTATION_HORIZONTAL, -1, &least, NULL, NULL, NULL);
  g_assert_cmpint (least, <=, 560);
  test_ui_activate (window, "win.sidebar", NULL);
  test_ui_assert_shows (test_ui_find (window, PFO_TYPE_SIDEBAR), "baseline");
  test_ui_close (window);
}

static void
test_details_stand_beside (void)
{
  PfoWindow *window = open_pair ();
  GtkWidget *paned;

  test_ui_show_view (window, "functions");
  test_ui_activate (window, "win.details", NULL);
  paned = gtk_widget_get_ancestor (test_ui_find (window, PFO_TYPE_DETAILS_PANE), GTK_TYPE_PANED);
  g_assert_cmpint (gtk_orientable_get_orientation (GTK_ORIENTABLE (paned)), ==, GTK_ORIENTATION_VERTICAL);
  gtk_window_set_default_size (GTK_WINDOW (window), 1600, 800);
  test_ui_wait_until (gtk_orientable_get_orientation (GTK_ORIENTABLE (paned)) == GTK_ORIENTATION_HORIZONTAL);
  test_ui_settle ();
  g_assert_cmpint (gtk_widget_get_height (test_ui_find (window, PFO_TYPE_DETAILS_PANE)), >, 600);
  g_assert_cmpint (gtk_widget_get_width (test_ui_find (window, PFO_TYPE_DETAILS_PANE)), <, 600);
  test_ui_close (window);
}

static void
test_ranking (void)
{
  g_autofree char *first = write_report ("first.txt", 1000);
  g_autofree char *close = write_report ("close.txt", 1002);
  g_autofree char *quick = write_report ("quick.txt", 700);
  PfoWindow *window = test_ui_open (first, close, NULL);
  GtkWidget *sidebar = test_ui_find (window, PFO_TYPE_SIDEBAR);

  test_ui_assert_shows (sidebar, "all but equal");
  pfo_open_paths (pfo_window_get_session (window), (const char *[]){ quick, NULL });
  test_ui_settle ();
  test_ui_assert_shows (sidebar, "−30.0%\nfastest");
  g_assert_false (test_ui_shows (sidebar, "all but equal"));
  g_assert_false (test_ui_shows (sidebar, "slowest"));
  test_ui_close (window);
}

static void
test_runs_out_of_sight_catch_up (void)
{
  g_autofree char *folder = test_scratch_path ("many");
  PfoWindow *window;
  GtkWidget *sidebar;
  GtkAdjustment *scroll;

  for (guint i = 0; i < 30; i++)
    {
      g_autofree char *name = g_strdup_printf ("many/run%02u.txt", i);

      g_free (write_report (name, 100 + i));
    }
  window = test_ui_open (folder, NULL);
  sidebar = test_ui_find (window, PFO_TYPE_SIDEBAR);
  test_ui_activate (sidebar, "run.remove", "uint32 0");
  g_assert_false (test_ui_shows (sidebar, "run29"));
  scroll = gtk_scrollable_get_vadjustment (test_ui_find (sidebar, GTK_TYPE_LIST_VIEW));
  gtk_adjustment_set_value (scroll, gtk_adjustment_get_upper (scroll));
  test_ui_settle ();
  test_ui_assert_shows (sidebar, "run28\n128\u00a0s");
  test_ui_close (window);
}

static void
test_failed_run (void)
{
  PfoWindow *window = open_pair ();
  PfoStudy *study = pfo_study_copy (study_of (window));
  const PfoRun *finished = pfo_study_run_repeat (pfo_study_run (study, 1), 0);
  g_autoptr (PfoRun) failed = pfo_run_derive (finished, PFO_DERIVE_COSTS);
  GtkWidget *sidebar = test_ui_find (window, PFO_TYPE_SIDEBAR);

  test_ui_assert_shows (sidebar, "−20.0%");
  failed->execution.exit_status = 1;
  g_assert_true (pfo_run_freeze (failed, NULL, NULL));
  pfo_study_replace_repeat (study, finished, failed);
  pfo_document_commit (pfo_window_get_session (window)->document, study, NULL);
  test_ui_settle ();
  test_ui_assert_shows (sidebar, "fast\nfailed");
  g_assert_false (test_ui_shows (sidebar, "−20.0%"));
  test_ui_close (window);
}

static void
test_column_of_a_plain_table (void)
{
  g_autofree char *path =
      test_scratch_file ("sheet.csv", "Function,CPU Time (s),Wait Time (s)\nsolve,9,1\npack,1,3\n", -1);
  PfoWindow *window = test_ui_open (path, NULL);

  test_ui_show_view (window, "functions");
  test_ui_assert_shows (window, "solve takes 90.0%");
  gtk_drop_down_set_selected (test_ui_find (test_ui_find (window, PFO_TYPE_SIDEBAR), GTK_TYPE_DROP_DOWN), 1);
  test_ui_settle ();
  test_ui_assert_shows (window, "pack takes 75.0%");
  test_ui_close (window);
}

static void
test_runs_make_way_for_source (void)
{
  PfoWindow *window = open_pair ();

  test_ui_show_view (window, "source");
  g_assert_null (test_ui_find (window, PFO_TYPE_SIDEBAR));
  test_ui_show_view (window, "compare");
  g_assert_nonnull (test_ui_find (window, PFO_TYPE_SIDEBAR));
  test_ui_close (window);
}

static void
collect_keys (GtkWidget *root, GHashTable *keys)
{
  g_autoptr (GPtrArray) widgets = g_ptr_array_new ();

  g_ptr_array_add (widgets, root);
  for (guint i = 0; i < widgets->len; i++)
    {
      GtkWidget *widget = widgets->pdata[i];
      g_auto (GStrv) words = g_strsplit (
          GTK_IS_SHORTCUT_LABEL (widget) ? gtk_shortcut_label_get_accelerator (GTK_SHORTCUT_LABEL (widget)) : "", " ",
          -1);
      GdkModifierType modifiers;
      guint key;

      for (guint w = 0; words[w] != NULL; w++)
        {
          g_assert_true (gtk_accelerator_parse (words[w], &key, &modifiers));
          g_hash_table_add (keys, gtk_accelerator_name (key, modifiers));
        }
      for (GtkWidget *child = gtk_widget_get_first_child (widget); child != NULL;
           child = gtk_widget_get_next_sibling (child))
        g_ptr_array_add (widgets, child);
    }
}

/* Whatever has an accelerator is in the list of shortcuts. */
static void
test_shortcuts_are_listed (void)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  g_auto (GStrv) actions = gtk_application_list_action_descriptions (application);
  g_autoptr (GHashTable) listed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  PfoWindow *window = test_ui_open_empty ();
  GtkWindow *list = pfo_shortcuts_present (GTK_WINDOW (window));

  collect_keys (GTK_WIDGET (list), listed);
  g_assert_cmpuint (g_strv_length (actions), >, 20);
  for (guint i = 0; actions[i] != NULL; i++)
    {
      g_auto (GStrv) keys = gtk_application_get_accels_for_action (application, actions[i]);

      if (!g_hash_table_contains (listed, keys[0]))
        g_error ("%s, for %s, is not listed", keys[0], actions[i]);
    }
  test_ui_settle ();
  gtk_window_destroy (list);
  test_ui_close (window);
}

/* GTK takes these for its inspector. */
static void
test_no_inspector_keys (void)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());
  g_auto (GStrv) with_d = gtk_application_get_actions_for_accel (application, "<Control><Shift>d");
  g_auto (GStrv) with_i = gtk_application_get_actions_for_accel (application, "<Control><Shift>i");

  g_assert_null (with_d[0]);
  g_assert_null (with_i[0]);
}

static void
test_cancel (void)
{
  g_autofree char *path = write_report ("unwanted.txt", 1);
  PfoWindow *window = open_pair ();
  PfoSession *session = pfo_window_get_session (window);

  pfo_open_paths (session, (const char *[]){ path, NULL });
  pfo_open_paths (session, (const char *[]){ path, NULL });
  pfo_work_queue_cancel (session->work);
  g_assert_false (pfo_work_queue_is_busy (session->work));
  test_ui_settle ();
  g_assert_cmpuint (study_of (window)->runs->len, ==, 2);
  g_assert_cmpuint (g_list_model_get_n_items (pfo_document_get_warnings (session->document)), ==, 0);

  /* Closing, with a load and a view under way. */
  pfo_open_paths (session, (const char *[]){ path, NULL });
  pfo_navigation_set_view (session->navigation, &pfo_compare_view);
  test_ui_close (window);
}

static void
test_several_windows (void)
{
  PfoWindow *first = open_pair ();
  PfoWindow *second;

  test_ui_activate (first, "app.new-window", NULL);
  second = test_ui_find_window (PFO_TYPE_WINDOW);
  g_assert_true (second != first);
  g_assert_true (gtk_window_get_group (GTK_WINDOW (second)) != gtk_window_get_group (GTK_WINDOW (first)));
  g_assert_cmpuint (study_of (second)->runs->len, ==, 0);
  test_ui_close (first);
  test_ui_close (second);
}

static void
test_open_recent (void)
{
  g_autofree char *path = write_report ("last_week.txt", 1);
  PfoWindow *window = test_ui_open (path, NULL);

  test_ui_click (window, "More Ways to Open");
  test_ui_click (test_ui_find (window, GTK_TYPE_POPOVER), "last_week.txt");
  g_assert_cmpuint (study_of (window)->runs->len, ==, 2);
  test_ui_close (window);
}

static void
test_remembers_sidebar (void)
{
  PfoWindow *window = open_pair ();

  test_ui_activate (window, "win.sidebar", NULL);
  test_ui_close (window);
  window = open_pair ();
  g_assert_null (test_ui_find (window, PFO_TYPE_SIDEBAR));
  test_ui_activate (window, "win.sidebar", NULL);
  g_assert_nonnull (test_ui_find (window, PFO_TYPE_SIDEBAR));
  test_ui_close (window);
}

int
main (int argc, char **argv)
{
  static const char *const fixtures[] = {
    "perf/children.txt",   "perf/separated.txt",       "perf/group.txt",         "perf/diff.txt",
    "perf/annotate.txt",   "maqao/series.txt",         "maqao/compare.txt",      "maqao/page.html",
    "maqao/functions.csv", "stacks/pprof.pb",          "stacks/folded.txt",      "stacks/script.txt",
    "stacks/gprof.txt",    "stacks/callgrind.out",     "stacks/speedscope.json", "stacks/v8.cpuprofile",
    "table/times.csv",     "study/version-1.perfolio",
  };

  test_ui_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (fixtures); i++)
    {
      g_autofree char *path = g_strconcat ("/window/opens/", fixtures[i], NULL);

      g_test_add_data_func (path, fixtures[i], test_fixture);
    }
  g_test_add_func ("/window/samples", test_samples);
  g_test_add_func ("/window/compare-and-baseline", test_compare_and_baseline);
  g_test_add_func ("/window/edit-runs", test_edit_runs);
  g_test_add_func ("/window/remove-and-undo", test_remove_and_undo);
  g_test_add_func ("/window/workers-give-scaling", test_workers_give_scaling);
  g_test_add_func ("/window/bad-input", test_bad_input);
  g_test_add_func ("/window/paste-save-reopen", test_paste_save_reopen);
  g_test_add_func ("/window/stat", test_stat);
  g_test_add_func ("/window/choose-event", test_choose_event);
  g_test_add_func ("/window/drop", test_drop);
  g_test_add_func ("/window/search-bar", test_search_bar);
  g_test_add_func ("/window/narrow", test_narrow);
  g_test_add_func ("/window/details-stand-beside", test_details_stand_beside);
  g_test_add_func ("/window/ranking", test_ranking);
  g_test_add_func ("/window/runs-out-of-sight-catch-up", test_runs_out_of_sight_catch_up);
  g_test_add_func ("/window/failed-run", test_failed_run);
  g_test_add_func ("/window/column-of-a-plain-table", test_column_of_a_plain_table);
  g_test_add_func ("/window/runs-make-way-for-source", test_runs_make_way_for_source);
  g_test_add_func ("/window/shortcuts-are-listed", test_shortcuts_are_listed);
  g_test_add_func ("/window/no-inspector-keys", test_no_inspector_keys);
  g_test_add_func ("/window/cancel", test_cancel);
  g_test_add_func ("/window/several-windows", test_several_windows);
  g_test_add_func ("/window/open-recent", test_open_recent);
  g_test_add_func ("/window/remembers-sidebar", test_remembers_sidebar);
  return g_test_run ();
}
