/* How often `record --until` raises a false alarm, and how often it finds a function that is 5% slower.
 *
 *   bench-verdicts [TRIALS [STUDY…]]
 *
 * Without studies the rounds are simulated. With them, rounds are drawn from the runs "old", "same" and "slower" that
 * record-phases recorded. */
#include <stdio.h>

#include "study/pfo-study-open.h"
#include "support/test-rounds.h"

#define DEFAULT_TRIALS 1000
#define SLOWDOWN 0.05
#define ROUNDS_TO_FIND 20
#define ROUNDS_TO_ERR 40

enum
{
  OLD,
  SAME,
  SLOWER,
  N_PROGRAMS
};

typedef struct
{
  GPtrArray *const *repeats; /* by program */
  gboolean is_slower;
  GArray *unused; /* the rounds that this trial has not drawn */
} Replay;

/* The two unchanged programs are alike, so either may be the baseline of a round. */
static void
replay_round (PfoRun *runs[2], GRand *random, gconstpointer data)
{
  const Replay *replay = data;
  guint place = (guint) g_rand_int_range (random, 0, (gint32) replay->unused->len);
  guint round = g_array_index (replay->unused, guint, place), baseline = g_rand_boolean (random) ? OLD : SAME;
  const guint programs[] = { baseline, replay->is_slower ? SLOWER : OLD + SAME - baseline };

  g_array_remove_index_fast (replay->unused, place);
  for (guint side = 0; side < 2; side++)
    runs[side] = pfo_run_derive (replay->repeats[programs[side]]->pdata[round], PFO_DERIVE_FUNCTION_COSTS);
}

static TestOutcome
run_trial (const TestMachine *machine, GPtrArray *const *repeats, double until, gboolean is_slower, GRand *random)
{
  guint max_rounds = is_slower ? ROUNDS_TO_FIND : ROUNDS_TO_ERR;

  if (machine != NULL)
    {
      TestMachine changed = *machine;

      changed.slowdown = is_slower ? SLOWDOWN : 0;
      return test_record_until (NULL, until, max_rounds, test_simulate_round, random, &changed);
    }

  g_autoptr (GArray) unused = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint round = 0; round < repeats[OLD]->len; round++)
    g_array_append_val (unused, round);
  return test_record_until (NULL, until, MIN (max_rounds, unused->len), replay_round, random,
                            &(Replay){ repeats, is_slower, unused });
}

static void
measure (const char *name, const TestMachine *machine, GPtrArray *const *repeats, guint n_trials)
{
  static const double limits[] = { 1, 3 };

  for (gsize i = 0; i < G_N_ELEMENTS (limits); i++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (1);
      guint n_alarms = 0, n_decided = 0, n_found = 0, rounds_unchanged = 0, rounds_slower = 0;

      for (guint trial = 0; trial < n_trials; trial++)
        {
          TestOutcome unchanged = run_trial (machine, repeats, limits[i], FALSE, random);
          TestOutcome slower = run_trial (machine, repeats, limits[i], TRUE, random);

          n_alarms += unchanged.gate.n_rows > 0 || unchanged.gate.change.verdict != PFO_VERDICT_WITHIN_NOISE;
          n_decided += unchanged.gate.result == PFO_GATE_PASS;
          n_found += slower.blames_hot;
          rounds_unchanged += unchanged.n_rounds;
          rounds_slower += slower.n_rounds;
        }
      printf ("%s, --until %g, %u trials: unchanged: %u false alarms, %u passes, %.1f rounds; 5%% slower: %u found, "
              "%.1f rounds\n",
              name, limits[i], n_trials, n_alarms, n_decided, (double) rounds_unchanged / n_trials, n_found,
              (double) rounds_slower / n_trials);
      fflush (stdout);
    }
}

static void
measure_recordings (char **paths, guint n_trials)
{
  static const char *const names[N_PROGRAMS] = { "old", "same", "slower" };
  GPtrArray *repeats[N_PROGRAMS];

  for (guint program = 0; program < N_PROGRAMS; program++)
    repeats[program] = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref);
  for (; *paths != NULL; paths++)
    {
      g_autoptr (PfoStudy) study = pfo_study_new ();
      g_autoptr (GError) error = NULL;

      pfo_study_open_path (study, *paths, NULL, NULL, &error);
      g_assert_no_error (error);
      g_assert_cmpuint (study->runs->len, ==, N_PROGRAMS);
      for (guint program = 0; program < N_PROGRAMS; program++)
        {
          const PfoStudyRun *run = pfo_study_run (study, program);

          g_assert_cmpstr (run->name, ==, names[program]);
          for (guint i = 0; i < run->repeats->len; i++)
            g_ptr_array_add (repeats[program], pfo_run_ref (pfo_study_run_repeat (run, i)));
          g_assert_cmpuint (repeats[program]->len, ==, repeats[OLD]->len);
        }
    }

  g_autofree char *name = g_strdup_printf ("%u recorded rounds", repeats[OLD]->len);

  measure (name, NULL, repeats, n_trials);
  for (guint program = 0; program < N_PROGRAMS; program++)
    g_ptr_array_unref (repeats[program]);
}

int
main (int argc, char **argv)
{
  guint n_trials = argc > 1 ? (guint) g_ascii_strtoull (argv[1], NULL, 10) : DEFAULT_TRIALS;

  g_assert_cmpuint (n_trials, >, 0);
  if (argc > 2)
    {
      measure_recordings (argv + 2, n_trials);
      return 0;
    }
  measure ("idle", &(TestMachine){ .whole = 0.01, .function = 0.015, .waiting = 0.005 }, NULL, n_trials);
  measure ("busy", &(TestMachine){ .whole = 0.12, .function = 0.04, .waiting = 0.3, .spikes = 0.05 }, NULL, n_trials);
  return 0;
}
