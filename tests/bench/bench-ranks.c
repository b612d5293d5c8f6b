/* Times the opening of a job's folder. Each rank has a made-up recording of 500 functions, with 1,000 of the
 * 3,000 stacks of the job. */
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-ranks.h"
#include "support/test-files.h"

#include <stdio.h>
#include <time.h>

#define N_RANKS 1000
#define N_FUNCTIONS 500
#define N_STACKS 3000
#define STACKS_PER_RANK 1000
#define DEPTH 8

static PfoRun *
make_recording (guint rank)
{
  PfoRun *run = pfo_run_new ("bench");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");
  PfoId thread = pfo_run_ensure_thread (run, &(PfoThread){ .pid = 1, .tid = 1, .rank = -1 });

  for (guint i = 0; i < N_FUNCTIONS; i++)
    {
      g_autofree char *symbol = g_strdup_printf ("_ZN6solver6detail12kernel_%05uEPdm", i);

      pfo_run_add_function (run, pfo_run_intern (run, symbol, -1), PFO_NONE);
    }
  for (guint i = 0; i < STACKS_PER_RANK; i++)
    {
      guint stack = (rank * 7 + i) % N_STACKS;
      PfoId node = PFO_NONE;

      for (guint depth = 0; depth < DEPTH; depth++)
        {
          guint branch = stack >> (DEPTH - 1 - depth);
          PfoFrame frame = { .function = (branch * 31 + depth) % N_FUNCTIONS, .line = 1 + branch };

          node = pfo_run_ensure_node (run, node, pfo_run_ensure_frame (run, &frame));
        }
      pfo_profile_add_weight (profile, node, thread, 1e6 * (1 + (stack + rank) % 9));
    }
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  return run;
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  for (int rank = 0; rank < N_RANKS; rank++)
    {
      g_autoptr (PfoRun) run = make_recording ((guint) rank);
      g_autoptr (PfoStudy) study = pfo_study_new_for_rank (run, &(PfoRank){ rank, N_RANKS }, "job", NULL);
      g_autofree char *name = g_strdup_printf ("job/rank-%d.perfolio", rank);
      g_autoptr (GBytes) bytes = pfo_study_to_bytes (study, PFO_SAVE_WITHOUT_SOURCES, NULL, NULL);

      g_free (test_scratch_file (name, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes)));
    }

  g_autofree char *folder = test_scratch_path ("job");
  g_autoptr (PfoStudy) study = pfo_study_new ();
  clock_t start = clock ();

  g_assert_true (pfo_study_open_path (study, folder, NULL, NULL, NULL));
  g_assert_cmpuint (pfo_study_run_get_workers (pfo_study_run (study, 0)), ==, N_RANKS);
  printf ("%d ranks open in %.2f s of processor time\n", N_RANKS, (double) (clock () - start) / CLOCKS_PER_SEC);
  return 0;
}
