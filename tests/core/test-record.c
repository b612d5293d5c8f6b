/* Recording, with the real perf where it may record, and with scripts that refuse as perf does. */
#include "record/pfo-record-commit.h"
#include "record/pfo-record-schedule.h"
#include "record/pfo-record-input.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-ranks.h"
#include "support/test-files.h"
#include "support/test-programs.h"
#include "support/test-reports.h"

#include <glib-unix.h>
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

  g_autoptr (GArray) none = pfo_record_list_warm_ups (plan);

  g_assert_cmpuint (none->len, ==, 0);
  pfo_record_plan_add_program (plan, NULL, WORDS ("b"));
  g_assert_true (pfo_record_plan_set_threads (plan, "1,2", NULL));

  g_autoptr (GArray) warm_ups = pfo_record_list_warm_ups (plan);

  g_assert_cmpmem (warm_ups->data, warm_ups->len * sizeof (guint), ((const guint[]){ 1, 3 }), 2 * sizeof (guint));
  for (guint round = 0; round < 40; round++)
    {
      g_autoptr (GArray) order = pfo_record_shuffle_round (plan, random);
      guint seen = 0;

      g_assert_cmpuint (order->len, ==, 4);
      for (guint i = 0; i < order->len; i++)
        seen |= 1U << g_array_index (order, guint, i);
      g_assert_cmphex (seen, ==, 0xf);
      leaders |= 1U << g_array_index (order, guint, 0);
    }
  g_assert_cmphex (leaders, ==, 0xf);
}

static void
test_refusals (void)
{
  static const char *const complaints[][2] = {
    { "Error:\nAccess to performance monitoring and observability operations is limited.\n"
      "Consider adjusting /proc/sys/kernel/perf_event_paranoid setting to open\n"
      "access to performance monitoring and observability operations for processes\n"
      "without CAP_PERFMON, CAP_SYS_PTRACE or CAP_SYS_ADMIN Linux capability.\n"
      "More information can be found at Perf events and tool security document:\n"
      "https://www.kernel.org/doc/html/latest/admin-guide/perf-security.html\n"
      "perf_event_paranoid setting is 4:\n"
      "  -1: Allow use of (almost) all events by all users\n"
      "      Ignore mlock limit after perf_event_mlock_kb without CAP_IPC_LOCK\n"
      ">= 0: Disallow raw and ftrace function tracepoint access\n"
      ">= 1: Disallow CPU event access\n"
      ">= 2: Disallow kernel profiling\n"
      "To make the adjusted perf_event_paranoid setting permanent preserve it\n"
      "in /etc/sysctl.conf (e.g. kernel.perf_event_paranoid = <setting>)",
      "sudo sysctl kernel.perf_event_paranoid=2" },
    { "Permission error mapping pages.\nConsider increasing /proc/sys/kernel/perf_event_mlock_kb,\n"
      "or try again with a smaller value of -m/--mmap_pages.",
      "sudo sysctl kernel.perf_event_mlock_kb" },
    { "failed to write perf data, error: No space left on device", "has no room" },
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

/* Plays the input to a reader that wants `wanted` bytes, or all. */
static GString *
read_input (PfoRecordInput *input, gsize wanted)
{
  GString *text = g_string_new (NULL);
  int descriptor;

  g_assert_true (pfo_record_input_restart (input, &descriptor, NULL));
  while (text->len < wanted)
    {
      GPollFD ready[] = { { descriptor, G_IO_IN }, pfo_record_input_get_poll (input) };
      char byte;

      g_assert_cmpint (g_poll (ready, 2, 30000), >, 0);
      if (ready[0].revents == 0)
        g_assert_true (pfo_record_input_write (input, NULL));
      else if (read (descriptor, &byte, 1) == 1)
        g_string_append_c (text, byte);
      else
        break;
    }
  return text;
}

static void
test_piped_input (void)
{
  g_autofree char *path = test_scratch_path ("input/none"), *folder = g_path_get_dirname (path);
  int ends[2];

  g_assert_true (g_unix_open_pipe (ends, FD_CLOEXEC, NULL));
  g_assert_cmpint (write (ends[1], "first ", 6), ==, 6);

  /* The pipe is still open, and a program that wants no more must not wait for its end. */
  g_autoptr (PfoRecordInput) input = pfo_record_input_new (ends[0], folder);
  g_autoptr (GString) part = read_input (input, 5);

  g_assert_cmpstr (part->str, ==, "first");
  g_assert_cmpint (write (ends[1], "second", 6), ==, 6);
  g_close (ends[1], NULL);
  for (guint run = 0; run < 2; run++)
    {
      g_autoptr (GString) whole = read_input (input, G_MAXSIZE);

      g_assert_cmpstr (whole->str, ==, "first second");
    }
  g_close (ends[0], NULL);
}

/* The child ignores SIGTERM, and has left both its parent and its session. */
static void
test_duration_ends_all (void)
{
  g_autofree char *spin = build_spin ();

  if (spin == NULL)
    return;

  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_autofree char *note = test_scratch_path ("orphan"), *pid = NULL, *status = NULL;
  const char *script = "trap '' TERM; (setsid \"$0\" 60000 & echo $! > \"$1\"); \"$0\" 60000";

  pfo_record_plan_add_program (plan, NULL, WORDS ("sh", "-c", script, spin, note));
  plan->duration = 1.5;

  g_autoptr (PfoStudy) study = pfo_record (plan, NULL, NULL, NULL);
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, 0), 0);

  g_assert_false (pfo_run_has_failed (run));
  g_assert_true (isnan (run->elapsed));
  g_assert_true (g_file_get_contents (note, &pid, NULL, NULL));

  g_autofree char *path = g_strdup_printf ("/proc/%s/stat", g_strstrip (pid));

  g_assert_true (!g_file_get_contents (path, &status, NULL, NULL) || strstr (status, ") Z") != NULL);
}

static void
count_round (const PfoGate *gate, const PfoMatching *matching, gpointer n_rounds)
{
  ++*(guint *) n_rounds;
  g_assert_cmpuint (matching->scope->runs[gate->run].n_repeats, ==, *(guint *) n_rounds);
}

/* Three rounds are too few for the paired test, whatever the machine does. */
static void
test_until_and_more (void)
{
  g_autofree char *spin = build_spin ();

  if (spin == NULL)
    return;

  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  guint n_rounds = 0;
  const PfoRecordWatch watch = { .data = &n_rounds, .round = count_round };

  plan->until = 3;
  plan->max_rounds = 2;
  plan->environment = g_strdupv ((GStrv) WORDS ("MODE=a b"));
  pfo_record_plan_add_program (plan, "old", WORDS (spin, "30"));
  assert_refused (plan, "needs two programs");
  pfo_record_plan_add_program (plan, "new", WORDS (spin, "40"));

  g_autoptr (PfoStudy) study = pfo_record (plan, &watch, NULL, NULL);
  g_autoptr (PfoRecordPlan) more = pfo_record_plan_new_for_more (study, NULL);

  g_assert_cmpuint (n_rounds, ==, 2);
  g_assert_cmpstrv (more->environment, plan->environment);
  g_assert_cmpint (more->stacks, ==, PFO_STACKS_FRAME_POINTERS);
  more->max_rounds = 1;

  g_autoptr (PfoStudy) added = pfo_record (more, &watch, NULL, NULL);

  pfo_record_add_to_study (study, added, more);
  g_assert_cmpuint (study->runs->len, ==, 2);
  g_assert_cmpuint (pfo_study_run_repeat (pfo_study_run (study, 1), 2)->execution.round, ==, 3);
  g_assert_cmpuint (pfo_study_run_repeat (pfo_study_run (study, 1), 2)->execution.session, ==,
                    pfo_study_run_repeat (pfo_study_run (study, 0), 0)->execution.session);

  g_free (test_build_program ("cc -O0 -g", "spin.c", "spin"));
  assert_refused (more, "has been rebuilt");
  g_ptr_array_set_size (more->programs, 1);
  pfo_record_plan_add_program (more, "new", WORDS (spin, "50"));
  assert_refused (more, "Give the same command");
}

static void
test_failure_ends_rounds (void)
{
  g_autofree char *spin = build_spin ();

  if (spin == NULL)
    return;

  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();

  plan->until = 3;
  plan->expected_status = 1;
  plan->frequency = 99;
  pfo_record_plan_add_program (plan, "old", WORDS (spin, "150", "1"));
  pfo_record_plan_add_program (plan, "new", WORDS ("sh", "-c", "exit 7"));

  g_autoptr (PfoStudy) study = pfo_record (plan, NULL, NULL, NULL);

  g_assert_cmpuint (pfo_study_run (study, 1)->repeats->len, ==, 1);
  g_assert_false (pfo_run_has_failed (pfo_study_run_repeat (pfo_study_run (study, 0), 0)));
  g_assert_cmpuint (pfo_study_run_repeat (pfo_study_run (study, 1), 0)->execution.exit_status, ==, 7);
}

static void
test_commit (void)
{
  g_autofree char *spin = build_spin (), *file = test_scratch_file ("checkout/a.c", "int a;\n", -1);
  g_autofree char *folder = g_path_get_dirname (file);
  g_autofree char *head = test_try_command (
      "sh -c 'cd \"$0\" && git init -q && git add a.c && git -c user.name=t -c user.email=t@example.org "
      "commit -q -m \"Add a\" -m Why && git rev-parse HEAD' '%s'",
      folder);

  if (spin == NULL || head == NULL)
    {
      g_test_skip ("Needs perf and git");
      return;
    }

  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();

  plan->folder = g_strdup (folder);
  pfo_record_plan_add_program (plan, NULL, WORDS ("env", spin, "30"));

  g_autoptr (PfoStudy) study = pfo_record (plan, NULL, NULL, NULL);
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, 0), 0);

  g_assert_cmpstr (pfo_run_get_fact (run, PFO_FACT_COMMIT), ==, g_strstrip (head));
  g_assert_cmpstr (pfo_run_get_fact (run, PFO_FACT_SUBJECT), ==, "Add a");
  g_assert_true (g_file_set_contents (file, "long a;\n", -1, NULL));

  g_autoptr (PfoStudy) edited = pfo_record (plan, NULL, NULL, NULL);

  run = pfo_study_run_repeat (pfo_study_run (edited, 0), 0);
  g_assert_true (g_str_has_suffix (pfo_run_get_fact (run, PFO_FACT_COMMIT), "-dirty"));
}

/* As after a rebase, all commits have one date. */
static void
test_commits_of_one_second (void)
{
  g_autofree char *file = test_scratch_file ("rebased/a.c", "int a;\n", -1), *folder = g_path_get_dirname (file);
  guint64 previous = 0;

  for (guint i = 0; i < 3; i++)
    {
      g_autofree char *done =
          test_try_command ("sh -c 'cd \"$0\" && git init -q && GIT_COMMITTER_DATE=\"@1700000000 +0000\" git -c "
                            "user.name=t -c user.email=t@example.org commit -q --allow-empty -m Step' '%s'",
                            folder);

      if (done == NULL)
        {
          g_test_skip ("Needs git");
          return;
        }

      PfoCommit commit = pfo_commit_find ("true", folder);

      g_assert_cmpuint (commit.time, >, previous);
      previous = commit.time;
      pfo_commit_clear (&commit);
    }
}

static void
test_slurm_shell (void)
{
  PfoRank rank;

  g_assert_false (pfo_rank_from_environment (
      &rank, WORDS ("SLURM_JOB_ID=7", "SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=1", "PMI_RANK=0", "PMI_SIZE=1")));
  g_assert_true (pfo_rank_from_environment (
      &rank, WORDS ("SLURM_JOB_ID=7", "SLURM_PROCID=1", "SLURM_STEP_NUM_TASKS=2", "PMI_RANK=1", "PMI_SIZE=2")));
  g_assert_true (
      pfo_rank_from_environment (&rank, WORDS ("SLURM_JOB_ID=7", "MPI_LOCALNRANKS=1", "PMI_RANK=0", "PMI_SIZE=1")));
}

static void
test_advice_is_new (void)
{
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_autoptr (PfoRun) run = pfo_run_new ("test");
  PfoId function = pfo_run_add_function (run, pfo_run_intern (run, "f", -1), PFO_NONE);

  g_assert_nonnull (strstr (pfo_record_advise_on_stacks (run), "-fno-omit-frame-pointer"));
  pfo_run_function (run, function)->compile_options = pfo_run_intern (run, "-O2 -fno-omit-frame-pointer", -1);
  g_assert_null (strstr (pfo_record_advise_on_stacks (run), "-fno-omit-frame-pointer"));
  run->execution.stack_bytes = PFO_RECORD_DEFAULT_STACK_BYTES;
  g_assert_nonnull (strstr (pfo_record_advise_on_stacks (run), "dwarf,65528"));
  g_assert_true (pfo_record_plan_set_stacks (plan, "dwarf,65528", NULL));
  run->execution.stack_bytes = plan->stack_bytes;
  g_assert_null (strstr (pfo_record_advise_on_stacks (run), "dwarf"));
  g_assert_false (pfo_record_plan_set_stacks (plan, "dwarf,65536", NULL));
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
  g_test_add_func ("/record/piped-input", test_piped_input);
  g_test_add_func ("/record/duration-ends-all", test_duration_ends_all);
  g_test_add_func ("/record/until-and-more", test_until_and_more);
  g_test_add_func ("/record/failure-ends-rounds", test_failure_ends_rounds);
  g_test_add_func ("/record/commit", test_commit);
  g_test_add_func ("/record/commits-of-one-second", test_commits_of_one_second);
  g_test_add_func ("/record/slurm-shell", test_slurm_shell);
  g_test_add_func ("/record/advice-is-new", test_advice_is_new);
  g_test_add_func ("/record/attach", test_attach);
  g_test_add_func ("/record/open-mpi", test_open_mpi);
  return g_test_run ();
}
