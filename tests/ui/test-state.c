/* The state of a window, without its widgets. */
#include <sys/resource.h>

#include "ui/files/pfo-open.h"
#include "ui/pages/pfo-pages.h"
#include "ui/test-ui.h"

#define MIB ((gsize) 1 << 20)

static PfoSession *
open_pair (void)
{
  g_autofree char *before = test_scratch_file ("before.folded", "main;solve 6\nmain;print 1\n", -1);
  g_autofree char *after = test_scratch_file ("after.folded", "main;solve 3\nmain;print 1\n", -1);
  PfoSession *session = pfo_session_new ();

  pfo_open_paths (session, (const char *[]){ before, after, NULL });
  test_ui_settle ();
  return session;
}

static void
count (guint *counter)
{
  (*counter)++;
}

static void
watch (gpointer source, const char *signal, guint *counter)
{
  g_signal_connect_swapped (source, signal, G_CALLBACK (count), counter);
}

static void
test_runs_follow_edits (void)
{
  g_autoptr (PfoSession) session = open_pair ();
  GListModel *runs = pfo_document_get_runs (session->document);
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (session->document));
  guint list_changes = 0, first_changes = 0, second_changes = 0;

  g_assert_true (g_list_model_get_item_type (runs) == PFO_TYPE_RUN_ITEM);
  watch (runs, "items-changed", &list_changes);
  watch (pfo_list_peek (runs, 0), "notify", &first_changes);
  watch (pfo_list_peek (runs, 1), "notify", &second_changes);
  pfo_study_rename_run (study, 1, "tuned");
  pfo_document_commit (session->document, study, NULL);
  g_assert_cmpstr (g_value_get_string (pfo_item_peek (pfo_list_peek (runs, 1), "name")), ==, "tuned");
  g_assert_cmpuint (list_changes + first_changes, ==, 0);
  g_assert_cmpuint (second_changes, ==, 1);
  pfo_document_undo (session->document);
  g_assert_cmpstr (g_value_get_string (pfo_item_peek (pfo_list_peek (runs, 1), "name")), ==, "after");
}

static void
test_note_concerns_no_view (void)
{
  g_autoptr (PfoSession) session = open_pair ();
  guint others = 0, notes = 0;

  watch (session->document, "study-changed", &others);
  watch (session->navigation, "notify", &others);
  watch (pfo_navigation_get_options (session->navigation, &pfo_functions_view), "changed", &others);
  watch (session->document, "notes-changed", &notes);
  pfo_document_set_note (session->document, "row", "a");
  pfo_document_set_note (session->document, "row", "ab");
  pfo_document_undo (session->document);
  g_assert_cmpuint (notes, ==, 3);
  g_assert_cmpuint (others, ==, 0);
  g_assert_false (pfo_document_can_undo (session->document));
}

static void
test_options (void)
{
  g_autoptr (PfoSession) session = open_pair ();
  PfoViewOptions *compare = pfo_navigation_get_options (session->navigation, &pfo_compare_view);
  PfoViewOptions *calls = pfo_navigation_get_options (session->navigation, &pfo_calls_view);
  g_autoptr (PfoRequest) request = NULL;
  guint changes = 0, match_changes = 0;

  watch (calls, "changed", &changes);
  watch (calls, "notify::match", &match_changes);
  g_object_set (compare, "by", PFO_BY_MODULE, "fold-addresses", TRUE, NULL);
  g_assert_cmpuint (changes, ==, 0);
  g_object_set (compare, "match", PFO_MATCH_EXACT, NULL);
  g_object_set (compare, "match", PFO_MATCH_EXACT, NULL);
  g_assert_cmpuint (changes, ==, 1);
  g_assert_cmpuint (match_changes, ==, 1);

  request = pfo_navigation_dup_request (session->navigation, &pfo_calls_view);
  g_assert_cmpint (request->match, ==, PFO_MATCH_EXACT);
  g_assert_cmpint (request->by, ==, PFO_BY_FUNCTION);
}

static void
assert_arrived (PfoNavigation *navigation)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (navigation, NULL);

  g_assert_cmpstr (request->view, ==, pfo_compare_view.name);
  g_assert_cmpstr (request->search, ==, "solve");
  g_assert_cmpint (request->basis, ==, PFO_BASIS_SHARE);
  g_assert_cmpint (request->match, ==, PFO_MATCH_EXACT);
}

/* Whoever hears first finds all of the step in place. */
static void
test_step_is_whole (void)
{
  g_autoptr (PfoSession) session = open_pair ();
  PfoViewOptions *options = pfo_navigation_get_options (session->navigation, &pfo_compare_view);
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (session->navigation, &pfo_compare_view);
  GListModel *filters = pfo_navigation_get_filters (session->navigation);
  gulong handlers[] = {
    g_signal_connect (session->navigation, "notify", G_CALLBACK (assert_arrived), NULL),
    g_signal_connect_swapped (options, "notify", G_CALLBACK (assert_arrived), session->navigation),
  };

  pfo_request_set (&request->search, "solve");
  request->basis = PFO_BASIS_SHARE;
  request->match = PFO_MATCH_EXACT;
  pfo_navigation_go (session->navigation, request);
  g_signal_handler_disconnect (session->navigation, handlers[0]);
  g_signal_handler_disconnect (options, handlers[1]);

  g_assert_cmpuint (g_list_model_get_n_items (filters), ==, 1);
  pfo_navigation_remove_filter (session->navigation, 0);
  g_assert_cmpuint (g_list_model_get_n_items (filters), ==, 0);
  pfo_navigation_go_back (session->navigation);
  assert_arrived (session->navigation);
  pfo_navigation_go_back (session->navigation);
  g_assert_true (pfo_navigation_get_view (session->navigation) == &pfo_overview_view);
  g_assert_null (pfo_navigation_get_search (session->navigation));
}

static void
test_pages_keep_their_digits (void)
{
  const PfoViewType *const released[] = { &pfo_overview_view, &pfo_functions_view, &pfo_modules_view,
                                          &pfo_calls_view,    &pfo_compare_view,   &pfo_scaling_view };
  guint taken = 0;

  for (guint i = 0; i < G_N_ELEMENTS (released); i++)
    g_assert_cmpuint (pfo_page_get_digit (released[i]), ==, i + 1);
  for (guint i = 0; pfo_page_get (i) != NULL; i++)
    {
      guint digit = pfo_page_get_digit (pfo_page_get (i));

      g_assert_true (digit == 0 || !(taken & 1U << digit));
      taken |= 1U << digit;
    }
}

static gboolean
grow_until_stopped (gpointer data, const PfoJob *job, GError **error)
{
  g_autoptr (GPtrArray) blocks = g_ptr_array_new_with_free_func (g_free);

  while (pfo_job_check (job, error))
    {
      g_ptr_array_add (blocks, memset (g_malloc (MIB), 1, MIB));
      g_usleep (2 * G_TIME_SPAN_MILLISECOND);
    }
  return FALSE;
}

static gboolean
take_too_much (gpointer data, const PfoJob *job, GError **error)
{
  g_autofree char *block = g_malloc (G_MAXSIZE / 4);

  return pfo_job_report (job, 1, block, error);
}

static void
on_refused (gpointer refusals, const GError *error)
{
  g_assert_error (error, PFO_WORK_ERROR, PFO_WORK_ERROR_MEMORY);
  g_assert_nonnull (strstr (error->message, "needs more memory than this process's limit"));
  count (refusals);
}

static void
test_out_of_memory (void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  gboolean can_limit = FALSE;
#else
  gboolean can_limit = TRUE;
#endif
  g_autofree char *path = test_scratch_file ("kept.folded", "main;kept_work 6\n", -1);
  g_autofree char *status = NULL;
  struct rlimit limit;
  PfoWindow *window;
  guint refusals = 0;

  if (!can_limit)
    {
      g_test_skip ("A sanitizer does not work within a limit");
      return;
    }
  if (!g_test_subprocess ())
    {
      g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
      g_test_trap_assert_passed ();
      return;
    }
  window = test_ui_open (path, NULL);
  g_assert_true (g_file_get_contents ("/proc/self/status", &status, NULL, NULL));
  getrlimit (RLIMIT_DATA, &limit);
  limit.rlim_cur = g_ascii_strtoull (strstr (status, "VmData:") + strlen ("VmData:"), NULL, 10) * 1024 + 256 * MIB;
  g_assert_cmpint (setrlimit (RLIMIT_DATA, &limit), ==, 0);
  pfo_work_refuse_when_out_of_memory ();

  pfo_work_queue_add (pfo_window_get_session (window)->work, "", grow_until_stopped, on_refused, &refusals, NULL);
  pfo_work_queue_add (pfo_window_get_session (window)->work, "", take_too_much, on_refused, &refusals, NULL);
  test_ui_settle ();
  g_assert_cmpuint (refusals, ==, 2);
  test_ui_show_view (window, "functions");
  test_ui_assert_shows (window, "kept_work");
}

int
main (int argc, char **argv)
{
  test_ui_init (&argc, &argv);
  g_test_add_func ("/state/runs-follow-edits", test_runs_follow_edits);
  g_test_add_func ("/state/note-concerns-no-view", test_note_concerns_no_view);
  g_test_add_func ("/state/options", test_options);
  g_test_add_func ("/state/step-is-whole", test_step_is_whole);
  g_test_add_func ("/state/pages-keep-their-digits", test_pages_keep_their_digits);
  g_test_add_func ("/state/out-of-memory", test_out_of_memory);
  return g_test_run ();
}
