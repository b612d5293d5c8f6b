#include "support/test-rounds.h"

#define SAMPLE_SECONDS 0.00025

static double
draw_normal (GRand *random, double deviation)
{
  return deviation * sqrt (-2 * log (1 - g_rand_double (random))) * cos (2 * G_PI * g_rand_double (random));
}

PfoRun *
test_simulate_run (const TestMachine *machine, double slowdown, GRand *random)
{
  static const double costs[] = { 0.4, 0.2, 0.13, 0.1, 0.07, 0.05, 0.03, 0.013, 0.005, 0.002 };
  g_autoptr (GString) text = g_string_new (NULL);
  double speed = exp (draw_normal (random, machine->whole)) * (g_rand_double (random) < machine->spikes ? 1.5 : 1);
  double total = 0;

  for (guint f = 0; f < G_N_ELEMENTS (costs); f++)
    {
      double cost = costs[f] * speed * (f == 0 ? 1 + slowdown : 1) * exp (draw_normal (random, machine->function));
      double sampled = fmax (round (cost / SAMPLE_SECONDS + draw_normal (random, 2)), 1) * SAMPLE_SECONDS;

      if (f == 0)
        g_string_append_printf (text, "hot=%f", sampled);
      else
        g_string_append_printf (text, "; f%u=%f", f, sampled);
      total += cost;
    }

  PfoRun *run = test_run_new (text->str);

  run->elapsed = total * (1 + fabs (draw_normal (random, machine->waiting)));
  return run;
}

void
test_simulate_round (PfoRun *runs[2], GRand *random, gconstpointer machine)
{
  runs[0] = test_simulate_run (machine, 0, random);
  runs[1] = test_simulate_run (machine, ((const TestMachine *) machine)->slowdown, random);
}

static gboolean
blames_hot (const PfoMatching *matching, PfoBasis basis)
{
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, 0, basis);
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, 1, basis);
  g_auto (PfoPair) pair = { 0 };

  pfo_pair_init (&pair, matching->scope, basis, before, after, functions->n);
  return pfo_pair_compare (&pair, pfo_matching_find_name (matching, "hot")).verdict == PFO_VERDICT_SLOWER;
}

TestOutcome
test_record_until (PfoStudy *study, double until, guint max_rounds, TestRoundFunc take_round, GRand *random,
                   gconstpointer data)
{
  g_autoptr (PfoStudy) own = study == NULL ? pfo_study_new () : NULL;
  PfoStudy *into = study != NULL ? study : own;
  TestOutcome outcome = { 0 };

  while (!outcome.gate.is_settled && outcome.n_rounds < max_rounds)
    {
      PfoRun *runs[2];

      take_round (runs, random, data);
      outcome.n_rounds++;
      for (guint side = 0; side < 2; side++)
        {
          runs[side]->execution =
              (PfoExecution){ .session = 1, .round = outcome.n_rounds, .is_open_ended = TRUE, .until = until };
          test_study_take (into, side == 0 ? "old" : "new", runs[side]);
        }

      g_autoptr (PfoScope) scope = pfo_scope_new (NULL, into, &(PfoScopeOptions){ 0 }, NULL, NULL);
      g_autoptr (PfoMatching) matching = pfo_matching_new (NULL, into, scope, PFO_MATCH_EXACT, FALSE, NULL, NULL);

      g_assert_true (pfo_gate_check (&outcome.gate, matching, PFO_BASIS_AUTO, until, NULL));
      outcome.blames_hot = blames_hot (matching, outcome.gate.basis);
    }
  return outcome;
}
