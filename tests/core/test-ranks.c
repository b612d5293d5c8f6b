/* The files of an MPI job's ranks, as one run. */
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-ranks.h"
#include "support/test-files.h"
#include "support/test-reports.h"

#define WORDS(...) ((const char *const[]){ __VA_ARGS__, NULL })

static void
add_loop_cost (PfoRun *run, const char *symbol, PfoId parent, guint line, double seconds)
{
  PfoId function = pfo_run_ensure_function (run, pfo_run_intern (run, symbol, -1), PFO_NONE, NULL);
  PfoId loop = pfo_run_add_loop (run, &(PfoLoop){ function, parent, pfo_run_intern (run, "Loop", -1), .line = line });
  PfoId frame = pfo_run_ensure_frame (run, &(PfoFrame){ .function = function, .line = line, .loop = loop + 1 });

  pfo_profile_add_weight (pfo_run_ensure_profile (run, "cpu-clock"), pfo_run_ensure_node (run, PFO_NONE, frame),
                          pfo_run_ensure_thread (run, &(PfoThread){ .pid = 9, .tid = 9, .rank = -1 }), seconds * 1e9);
}

/* Each rank has a second in each of two functions. Only the later ranks enter the inner loop, for `rank` seconds. */
static void
save_rank (const char *folder, const PfoRank *rank)
{
  g_autoptr (PfoRun) run = pfo_run_new ("test");
  g_autofree char *name = g_strdup_printf ("%s/%s-%d.perfolio", folder, rank->job, rank->rank);
  g_autofree char *path = test_scratch_path (name);

  add_loop_cost (run, "solve", PFO_NONE, 10, 1);
  if (rank->rank > 0)
    add_loop_cost (run, "solve", 0, 12, rank->rank);
  add_loop_cost (run, "exchange", PFO_NONE, 50, 1);
  run->elapsed = 2 + rank->rank;
  g_assert_true (pfo_run_freeze (run, NULL, NULL));

  g_autoptr (PfoStudy) study = pfo_study_new_for_rank (run, rank, "wave", NULL);

  g_assert_true (pfo_study_save (study, path, PFO_SAVE_WITHOUT_SOURCES, NULL, NULL));
}

static PfoStudy *
open_folder (const char *folder)
{
  g_autofree char *path = test_scratch_path (folder);
  PfoStudy *study = pfo_study_new ();

  g_assert_true (pfo_study_open_path (study, path, NULL, NULL, NULL));
  return study;
}

static void
test_job (void)
{
  for (int rank = 0; rank < 3; rank++)
    save_rank ("job", &(PfoRank){ rank, 3, "a" });

  g_autoptr (PfoStudy) study = open_folder ("job");
  const PfoRun *run = pfo_study_run_repeat (pfo_study_run (study, 0), 0);
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);

  g_assert_cmpuint (study->runs->len, ==, 1);
  g_assert_cmpuint (study->warnings->len, ==, 0);
  g_assert_cmpstr (pfo_study_run (study, 0)->name, ==, "wave");
  g_assert_cmpuint (run->workers, ==, 3);
  g_assert_cmpfloat (run->elapsed, ==, 4);
  g_assert_cmpint (pfo_run_thread (run, 2)->rank, ==, 2);
  test_assert_figure (run, "solve", PFO_ROLE_SECONDS, 6);
  test_assert_figure (run, "solve", PFO_ROLE_MAX_THREAD_SECONDS, 3);
  g_assert_cmpuint (run->loops->len, ==, 3);
  g_assert_cmpuint (pfo_run_loop (run, 1)->parent, ==, 0);
  g_assert_cmpfloat_with_epsilon (pfo_columns_get (&profile->loops, PFO_ROLE_SECONDS, 0), 6, 1e-9);
  g_assert_cmpfloat_with_epsilon (pfo_columns_get (&profile->loops, PFO_ROLE_SECONDS, 1), 3, 1e-9);
}

static void
test_two_jobs_in_one_folder (void)
{
  for (int rank = 0; rank < 2; rank++)
    {
      save_rank ("mixed", &(PfoRank){ rank, 2, "new" });
      save_rank ("mixed", &(PfoRank){ rank + 2, 4, "old" });
    }

  g_autoptr (PfoStudy) study = open_folder ("mixed");

  g_assert_cmpuint (study->runs->len, ==, 2);
  g_assert_cmpstr (pfo_study_run (study, 1)->name, ==, "wave (2)");
  g_assert_cmpuint (study->warnings->len, ==, 1);
  g_assert_nonnull (strstr (study->warnings->pdata[0], "Only 2 of the job’s 4 ranks"));
}

static void
test_launchers (void)
{
  PfoRank rank;

  g_assert_true (pfo_rank_from_environment (
      &rank, WORDS ("SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=2", "OMPI_COMM_WORLD_RANK=5", "OMPI_COMM_WORLD_SIZE=8")));
  g_assert_cmpint (rank.rank, ==, 5);
  g_assert_true (pfo_rank_from_environment (&rank, WORDS ("SLURM_PROCID=1", "SLURM_STEP_NUM_TASKS=2")));
  g_assert_cmpint (rank.size, ==, 2);
  g_assert_false (pfo_rank_from_environment (&rank, WORDS ("SLURM_PROCID=0", "SLURM_NTASKS=64")));
  g_assert_false (pfo_rank_from_environment (&rank, WORDS ("SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=1")));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/ranks/job", test_job);
  g_test_add_func ("/ranks/two-jobs-in-one-folder", test_two_jobs_in_one_folder);
  g_test_add_func ("/ranks/launchers", test_launchers);
  return g_test_run ();
}
