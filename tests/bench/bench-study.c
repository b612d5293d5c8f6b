/* Times the saving and opening of a study of a million functions. */
#include <stdio.h>

#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"

#define N_FUNCTIONS 1000000

static PfoRun *
make_run (void)
{
  PfoRun *run = pfo_run_new ("bench");
  PfoProfile *profile = pfo_run_ensure_profile (run, "cpu-clock");
  PfoId module = pfo_run_ensure_module (run, pfo_run_intern (run, "app", -1));
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint i = 0; i < N_FUNCTIONS; i++)
    {
      g_autofree char *symbol = g_strdup_printf ("solver::detail::kernel_%08x<double>", g_rand_int (random));

      pfo_columns_set (&profile->functions, PFO_ROLE_COUNT,
                       pfo_run_add_function (run, pfo_run_intern (run, symbol, -1), module),
                       250000.0 * g_rand_int_range (random, 1, 1000));
    }
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  return run;
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autofree char *path = test_scratch_path ("large.perfolio");
  g_autoptr (PfoRun) run = make_run ();
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoStudy) opened = pfo_study_new ();

  pfo_study_add_run (study, "large", run);
  g_test_timer_start ();
  g_assert_true (pfo_study_save (study, path, PFO_SAVE_DEFAULT, NULL, NULL));
  printf ("save: %.2f s\n", g_test_timer_elapsed ());
  g_test_timer_start ();
  g_assert_true (pfo_study_open (opened, path, NULL, NULL));
  printf ("open: %.2f s\n", g_test_timer_elapsed ());
  return 0;
}
