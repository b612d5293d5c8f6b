/* Opening inputs into a study, and editing it. */
#include <string.h>

#include "study/pfo-study-open.h"
#include "support/test-files.h"

#define STACKS "main;solve 3\nmain;load 1\n"
#define COUNTERS "1200,,page-faults,1000000,100.00,,\n"

static void
open_file (PfoStudy *study, const char *prefix, const char *name, const char *content)
{
  g_autofree char *path = test_scratch_file (name, content, -1);
  g_autofree char *input = g_strconcat (prefix, path, NULL);
  g_autoptr (GError) error = NULL;

  pfo_study_open (study, input, NULL, &error);
  g_assert_no_error (error);
}

/* As "name×repeats …", with a star on the baseline. */
static void
assert_runs (const PfoStudy *study, const char *expected)
{
  g_autoptr (GString) listed = g_string_new (NULL);

  for (guint i = 0; i < study->runs->len; i++)
    g_string_append_printf (listed, "%s%s%s×%u", i > 0 ? " " : "", i == study->baseline ? "*" : "",
                            pfo_study_run (study, i)->name, pfo_study_run (study, i)->repeats->len);
  g_assert_cmpstr (listed->str, ==, expected);
}

static void
test_names (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  open_file (study, "", "names/before/perf.txt", STACKS);
  assert_runs (study, "*perf×1");
  open_file (study, "", "names/after/perf.txt", STACKS);
  open_file (study, "", "names/out.1", STACKS);
  open_file (study, "", "names/out.2", STACKS);
  open_file (study, "", "names/n=4.txt", STACKS);
  open_file (study, "", "names/n=4.txt", STACKS);
  assert_runs (study, "*before/perf×1 after/perf×1 out.1×1 out.2×1 n=4×1 n=4 (2)×1");
}

static void
test_only_explicit_names_make_repeats (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  open_file (study, "", "repeats/old.txt", STACKS);
  open_file (study, "new=", "repeats/1.txt", STACKS);
  open_file (study, "new=", "repeats/2.txt", STACKS);
  open_file (study, "old=", "repeats/3.txt", STACKS);
  open_file (study, "old=", "repeats/4.txt", STACKS);
  assert_runs (study, "*old (2)×1 new×2 old×2");
}

static void
test_counters_join_their_run (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  open_file (study, "a=", "counters/stacks", STACKS);
  open_file (study, "a=", "counters/stat", COUNTERS);
  open_file (study, "b=", "counters/stat", COUNTERS);
  open_file (study, "b=", "counters/stacks", STACKS);
  assert_runs (study, "*a×1 b×1");
  for (guint i = 0; i < 2; i++)
    {
      const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, i), 0);

      g_assert_cmpfloat (g_array_index (run->counters, PfoCounter, 0).count, ==, 1200);
      g_assert_cmpfloat (pfo_run_find_profile (run, NULL)->listed, ==, 100);
    }
}

static void
test_folder_and_failure (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autofree char *report = test_scratch_file ("folder/run2", STACKS, -1);
  g_autofree char *stray = test_scratch_file ("folder/notes", "Dear all,\n", -1);
  g_autofree char *folder = g_path_get_dirname (report);
  g_autoptr (GError) error = NULL;

  g_free (test_scratch_file ("folder/run10", STACKS, -1));
  g_assert_true (pfo_study_open (study, folder, NULL, NULL));
  g_assert_nonnull (strstr (g_ptr_array_index (study->warnings, 0), "notes"));
  g_assert_false (pfo_study_open (study, stray, NULL, &error));
  g_assert_error (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT);
  assert_runs (study, "*run2×1 run10×1");
}

static void
test_edits_keep_the_baseline (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  open_file (study, "a=", "edits", STACKS);
  open_file (study, "b=", "edits", STACKS);
  open_file (study, "c=", "edits", STACKS);
  study->baseline = 1;

  g_autoptr (PfoStudy) before = pfo_study_copy (study);

  pfo_study_move_run (study, 2, 0);
  assert_runs (study, "c×1 a×1 *b×1");
  pfo_study_group_runs (study, 1, 2);
  assert_runs (study, "c×1 *a×2");
  pfo_study_ungroup_run (study, 1);
  g_assert_false (pfo_study_rename_run (study, 2, "c"));
  assert_runs (study, "c×1 *a×1 a (2)×1");
  pfo_study_remove_run (study, 1);
  assert_runs (study, "*c×1 a (2)×1");
  assert_runs (before, "a×1 *b×1 c×1");
}

static void
test_reload (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  open_file (study, "kept=", "reload", STACKS);

  g_autofree char *path = test_scratch_file ("reload", "main;solve 9\nmain;load 1\n", -1);

  g_assert_true (pfo_study_reload (study, path, NULL, NULL));
  assert_runs (study, "*kept×1");
  g_assert_cmpfloat (pfo_run_find_profile (pfo_study_run_repeat (pfo_study_run (study, 0), 0), NULL)->event_count, ==,
                     10);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/study/names", test_names);
  g_test_add_func ("/study/only-explicit-names-make-repeats", test_only_explicit_names_make_repeats);
  g_test_add_func ("/study/counters-join-their-run", test_counters_join_their_run);
  g_test_add_func ("/study/folder-and-failure", test_folder_and_failure);
  g_test_add_func ("/study/edits-keep-the-baseline", test_edits_keep_the_baseline);
  g_test_add_func ("/study/reload", test_reload);
  return g_test_run ();
}
