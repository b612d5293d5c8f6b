/* How often a history names a step that is none, how often it finds one, and how long 300 runs take.
 *
 *   bench-history [STUDY]
 *
 * With a path, the 300 runs are saved there, to be opened in the window. */
#include <stdio.h>

#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-rounds.h"

#define N_TRIALS 200
#define N_COMMITS 30
#define GUILTY_COMMIT 17
#define SLOWDOWN 0.1

#define N_NIGHTS 300
#define N_FUNCTIONS 1000
#define NIGHTS_BETWEEN_STEPS 37

typedef struct
{
  guint with_false_step, found, exact;
} Tally;

static void
run_trial (const TestMachine *machine, double slowdown, GRand *random, Tally *tally)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  gboolean has_false = FALSE;

  for (guint i = 0; i < N_COMMITS; i++)
    {
      g_autofree char *name = g_strdup_printf ("c%u", i);

      test_study_take (study, name, test_simulate_run (machine, i >= GUILTY_COMMIT ? slowdown : 0, random));
    }

  g_autoptr (PfoView) view = test_view (study, "history");
  const PfoTableColumn *at = pfo_table_find_column (view->table, "at", PFO_NO_RUN);

  for (guint row = 0; row < view->table->n_rows; row++)
    if (slowdown > 0 && g_str_equal (view->table->rows[row].name, "hot")
        && fabs (at->numbers[row] - GUILTY_COMMIT) <= 2)
      {
        tally->found++;
        tally->exact += at->numbers[row] == GUILTY_COMMIT;
      }
    else
      has_false = TRUE;
  tally->with_false_step += has_false;
}

static void
measure_rates (const char *name, const TestMachine *machine)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  Tally unchanged = { 0 }, slower = { 0 };

  for (guint trial = 0; trial < N_TRIALS; trial++)
    {
      run_trial (machine, 0, random, &unchanged);
      run_trial (machine, SLOWDOWN, random, &slower);
    }
  printf (
      "%s, %d trials: unchanged: %u with a step; 10%% slower: %u within two commits, %u exact, %u with a wrong step\n",
      name, N_TRIALS, unchanged.with_false_step, slower.found, slower.exact, slower.with_false_step);
}

/* One function after another steps, by turns up and down. */
static PfoRun *
make_night (guint night, GRand *random)
{
  g_autoptr (GString) costs = g_string_new (NULL);
  double speed = g_rand_double_range (random, 0.96, 1.04);

  for (guint f = 0; f < N_FUNCTIONS; f++)
    {
      double step = f >= night / NIGHTS_BETWEEN_STEPS ? 1 : f % 2 == 0 ? 1.6 : 0.6;

      g_string_append_printf (costs, "%skernel_%u=%f", f > 0 ? "; " : "", f,
                              speed * step * g_rand_double_range (random, 0.95, 1.05) / (f + 3));
    }
  return test_run_new (costs->str);
}

static void
measure_time (const char *path)
{
  static const char *const views[] = { "history", "overview", "findings" };
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoStudy) opened = pfo_study_new ();

  for (guint night = 0; night < N_NIGHTS; night++)
    {
      g_autofree char *name = g_strdup_printf ("night-%03u", night);

      test_study_take (study, name, make_night (night, random));
    }
  g_assert_true (pfo_study_save (study, path, PFO_SAVE_DEFAULT, NULL, NULL));
  g_test_timer_start ();
  g_assert_true (pfo_study_open (opened, path, NULL, NULL));
  printf ("open %d runs of %d functions: %.2f s\n", N_NIGHTS, N_FUNCTIONS, g_test_timer_elapsed ());
  for (gsize i = 0; i < G_N_ELEMENTS (views); i++)
    {
      g_test_timer_start ();

      g_autoptr (PfoView) view = test_view (opened, views[i]);

      printf ("%s: %.2f s, %u rows\n", views[i], g_test_timer_elapsed (), view->table->n_rows);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autofree char *path = argc > 1 ? g_strdup (argv[1]) : test_scratch_path ("nights.perfolio");

  measure_time (path);
  measure_rates ("idle", &(TestMachine){ .whole = 0.01, .function = 0.015, .waiting = 0.005 });
  measure_rates ("busy", &(TestMachine){ .whole = 0.12, .function = 0.04, .waiting = 0.3, .spikes = 0.05 });
  return 0;
}
