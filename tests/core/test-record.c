/* Recording, with the real perf where it may record, and with scripts that refuse as perf does. */
#include "record/pfo-record-schedule.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-programs.h"
#include "support/test-reports.h"

#include <glib/gstdio.h>

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* NULL, with the test skipped, where it cannot be built or recorded. */
static char *
build_spin (void)
{
  g_autofree char *spin = test_build_program ("cc -O1 -g", "spin.c", "spin");
  g_autofree char *probe = spin != NULL ? test_record_program ("true", "") : NULL;

  return probe != NULL ? g_steal_pointer (&spin) : NULL;
}

static void
collect (const char *bytes, gsize length, gpointer text)
{
  g_string_append_len (text, bytes, (gssize) length);
}

static void
assert_refused (const PfoRecordPlan *plan, const char *words)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (pfo_record (plan, NULL, NULL, &error));
  if (strstr (error->message, words) == NULL)
    g_error ("“%s” lacks “%s”", error->message, words);
}

static void
test_schedule (void)
{
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  guint leaders = 0;

  pfo_record_plan_add_program (plan, NULL, WORDS ("a"));

  g_autoptr (GArray) single = pfo_record_schedule (plan, random);

  g_assert_cmpuint (single->len, ==, 1);
  pfo_record_plan_add_program (plan, NULL, WORDS ("b"));
  g_assert_true (pfo_record_plan_set_threads (plan, "1,2", NULL));
  plan->repeats = 40;

  g_autoptr (GArray) steps = pfo_record_schedule (plan, random);

  g_assert_cmpuint (steps->len, ==, 2 + 4 * 40);
  g_assert_true (g_array_index (steps, PfoRecordStep, 1).is_warm_up);
  for (guint first = 2; first < steps->len; first += 4)
    {
      guint seen = 0;

      for (guint i = first; i < first + 4; i++)
        seen |= 1U << g_array_index (steps, PfoRecordStep, i).variant;
      g_assert_cmphex (seen, ==, 0xf);
      leaders |= 1U << g_array_index (steps, PfoRecordStep, first).variant;
    }
  g_assert_cmphex (leaders, ==, 0xf);
}

static void
test_refusals (void)
{
  static const char *const complaints[][2] = {
    { "perf_event_paranoid setting is 4:", "sudo sysctl kernel.perf_event_paranoid=2" },
    { "The cycles event is not supported.", "cpu-clock works" },
    { "WARNING: perf not found for kernel 6.8", "needs perf" },
    { "Something new", "Something new" },
  };
  g_autofree char *old_path = g_strdup (g_getenv ("PATH"));
  g_autofree char *perf = test_scratch_path ("tools/perf");
  g_autofree char *tools = g_path_get_dirname (perf);
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();

  g_assert_false (pfo_record_plan_set_threads (plan, "1,x", NULL));
  g_assert_false (pfo_record_plan_set_threads (plan, "2,2", NULL));
  g_assert_true (pfo_record_plan_set_threads (plan, "", NULL));
  assert_refused (plan, "Name the program");
  pfo_record_plan_add_program (plan, NULL, WORDS ("/bin/sh"));
  g_setenv ("PATH", tools, TRUE);
  assert_refused (plan, "needs perf");
  for (guint i = 0; i < G_N_ELEMENTS (complaints); i++)
    {
      g_autofree char *script = g_strdup_printf ("#!/bin/sh\necho '%s' >&2\nexit 255\n", complaints[i][0]);

      g_assert_true (g_file_set_contents_full (perf, script, -1, G_FILE_SET_CONTENTS_NONE, 0700, NULL));
      assert_refused (plan, complaints[i][1]);
    }
  pfo_record_plan_add_program (plan, NULL, WORDS ("absent-program"));
  assert_refused (plan, "absent-program");
  g_setenv ("PATH", old_path, TRUE);
}

static void
test_sweep (void)
{
  g_autofree char *spin = build_spin ();

  if (spin == NULL)
    return;

  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_autoptr (GString) output = g_string_new (NULL);
  g_autoptr (GError) error = NULL;

  plan->folder = g_path_get_dirname (spin);
  plan->repeats = 2;
  pfo_record_plan_add_program (plan, NULL, WORDS ("./spin", "6{threads}"));
  assert_refused (plan, "thread counts");
  pfo_record_plan_set_threads (plan, "1,3", NULL);

  g_autoptr (PfoStudy) study = pfo_record (plan, &(PfoRecordWatch){ collect, output }, NULL, &error);

  g_assert_no_error (error);

  const PfoStudyRun *run = pfo_study_run (study, 1);
  const PfoRun *repeat = pfo_study_run_repeat (run, 1);

  g_assert_cmpstr (run->name, ==, "spin ×3");
  g_assert_cmpuint (run->repeats->len, ==, 2);
  g_assert_cmpuint (repeat->workers, ==, 3);
  g_assert_cmpfloat (repeat->elapsed, >, 0.05);
  g_assert_cmpfloat (test_sum_figure (repeat, NULL, "spin", PFO_ROLE_SHARE), >, 0);
  g_assert_cmpstr (pfo_run_get_fact (repeat, PFO_FACT_COMMAND), ==, "./spin 63");
  g_assert_nonnull (strstr (output->str, "spinning 63 with 3\n"));
  g_assert_null (strchr (output->str, ']'));
}

static void
test_failing_program (void)
{
  g_autofree char *spin = build_spin ();

  if (spin == NULL)
    return;

  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();

  pfo_record_plan_add_program (plan, "broken", WORDS (spin, "60", "37"));

  g_autoptr (PfoStudy) study = pfo_record (plan, NULL, NULL, NULL);

  g_assert_cmpstr (study->warnings->pdata[0], ==, "broken: The program failed with exit status 37.");
}

static void
cancel_on_output (const char *bytes, gsize length, gpointer cancellable)
{
  if (g_strstr_len (bytes, (gssize) length, "spinning") != NULL)
    g_cancellable_cancel (cancellable);
}

/* The program would spin for longer than the test may take. */
static void
test_ending_early (void)
{
  g_autofree char *spin = build_spin ();

  if (spin == NULL)
    return;

  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_autoptr (GCancellable) cancel = g_cancellable_new ();
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_autoptr (GError) error = NULL;

  pfo_record_plan_add_program (plan, NULL, WORDS ("sh", "-c", "\"$0\" 60 >/dev/null; exec \"$0\" 700000", spin));
  g_assert_null (pfo_record (plan, &(PfoRecordWatch){ cancel_on_output, cancel }, &(PfoJob){ cancel }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

  g_autoptr (PfoStudy) study = pfo_record (plan, &(PfoRecordWatch){ cancel_on_output, stop, stop }, NULL, NULL);

  g_assert_cmpuint (study->runs->len, ==, 1);
}

static void
test_attach (void)
{
  g_autofree char *spin = build_spin ();

  if (spin == NULL)
    return;

  g_autoptr (GSubprocess) process = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_SILENCE, NULL, spin, "60000", NULL);
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_autoptr (GError) error = NULL;

  plan->pid = (int) g_ascii_strtoll (g_subprocess_get_identifier (process), NULL, 10);
  plan->duration = 1.5;

  g_autoptr (PfoStudy) study = pfo_record (plan, NULL, NULL, &error);
  gboolean survived = g_subprocess_get_identifier (process) != NULL;

  g_subprocess_force_exit (process);
  g_subprocess_wait (process, NULL, NULL);
  g_assert_no_error (error);
  g_assert_true (survived);
  g_assert_cmpfloat (test_sum_figure (pfo_study_run_repeat (pfo_study_run (study, 0), 0), NULL, "spin", PFO_ROLE_SHARE),
                     >, 0);
}

static void
test_open_mpi (void)
{
  g_autofree char *spin = build_spin ();
  g_autofree char *program = spin != NULL ? test_build_program ("mpicc -O1 -g", "ranks.c", "ranks") : NULL;

  if (program == NULL)
    return;

  const char *launch = "env OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 mpirun --oversubscribe "
                       "--mca btl self,vader -np 3";
  g_autofree char *unrecorded = test_try_command ("%s '%s'", launch, program);

  if (unrecorded == NULL || g_getenv ("PERFOLIO_CLI") == NULL)
    {
      g_test_skip ("Open MPI cannot launch here");
      return;
    }

  g_autofree char *folder = test_scratch_path ("job");
  g_autofree char *printed =
      test_try_command ("%s '%s' record -o '%s' -- '%s'", launch, g_getenv ("PERFOLIO_CLI"), folder, program);
  g_autoptr (PfoStudy) study = pfo_study_new ();
  guint ranks = 0;

  g_assert_nonnull (printed);
  g_unlink (program);
  g_assert_true (pfo_study_open_path (study, folder, NULL, NULL, NULL));
  g_assert_cmpuint (study->runs->len, ==, 1);

  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, 0), 0);

  for (PfoId thread = 0; thread < run->threads->len; thread++)
    ranks |= 1U << pfo_run_thread (run, thread)->rank;
  g_assert_cmphex (ranks, ==, 7);
  g_assert_cmpfloat (test_sum_figure (run, NULL, "work", PFO_ROLE_THREADS), ==, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/record/schedule", test_schedule);
  g_test_add_func ("/record/refusals", test_refusals);
  g_test_add_func ("/record/sweep", test_sweep);
  g_test_add_func ("/record/failing-program", test_failing_program);
  g_test_add_func ("/record/ending-early", test_ending_early);
  g_test_add_func ("/record/attach", test_attach);
  g_test_add_func ("/record/open-mpi", test_open_mpi);
  return g_test_run ();
}
