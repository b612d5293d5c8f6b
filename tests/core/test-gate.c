/* The gate's three answers, the one headline, and the paired test. */
#include "analysis/compare/pfo-outlier.h"
#include "analysis/compare/pfo-sequential.h"
#include "present/charts/pfo-rounds-chart.h"
#include "support/test-rounds.h"

static const TestMachine idle = { .whole = 0.01, .function = 0.015, .waiting = 0.005 };
static const TestMachine busy = { .whole = 0.2, .function = 0.02, .waiting = 0.3 };

#define assert_says(text, words) g_assert_nonnull (strstr ((text), (words)))

static PfoStudy *
simulate (const TestMachine *machine, double slowdown)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; i < 5; i++)
    {
      test_study_take (study, "old", test_simulate_run (machine, 0, random));
      test_study_take (study, "new", test_simulate_run (machine, slowdown, random));
    }
  return study;
}

static void
add_timed (PfoStudy *study, const char *name, const char *costs, double elapsed, guint exit_status)
{
  PfoRun *run = test_run_new (costs);

  run->elapsed = elapsed;
  run->execution.exit_status = exit_status;
  test_study_take (study, name, run);
}

static void
test_three_answers (void)
{
  g_autoptr (PfoStudy) same = simulate (&idle, 0);
  g_autoptr (PfoStudy) slower = simulate (&idle, 0.5);
  g_autoptr (PfoStudy) noisy = simulate (&busy, 0);
  g_autoptr (PfoView) pass = test_view (same, "compare", .fail_on = (char *) "5");
  g_autoptr (PfoView) fail = test_view (slower, "compare", .fail_on = (char *) "5");
  g_autoptr (PfoView) open = test_view (noisy, "compare", .fail_on = (char *) "5");

  g_assert_true (g_str_has_prefix (pass->headline, "Pass: "));
  g_assert_cmpfloat (pass->gate->high, <=, 5);
  g_assert_true (g_str_has_prefix (fail->headline, "Fail: new is "));
  g_assert_cmpfloat (fail->gate->low, >, 10);
  g_assert_cmpfloat (fail->gate->high, <, 25);
  g_assert_true (g_str_has_prefix (open->headline, "Inconclusive: "));
  assert_says (open->explanation, "decide on 5%");
}

/* The change of 2.9% lies just below the limit, in an interval of about ±9%. */
static void
test_rounds_needed (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (int i = -2; i <= 2; i++)
    {
      add_timed (study, "old", "a=1", 1 + i * 0.04, 0);
      add_timed (study, "new", "a=1", 1.029 + i * 0.04, 0);
    }

  g_autoptr (PfoView) view = test_view (study, "compare", .fail_on = (char *) "3");
  g_autofree char *command = g_strdup_printf ("“record --until 3 --max-rounds %u”", view->gate->repeats_needed);

  g_assert_cmpuint (view->gate->repeats_needed, >, 40);
  assert_says (view->explanation, command);
}

static void
test_rows_decide_where_the_run_cannot (void)
{
  g_autoptr (PfoStudy) study = simulate (&(TestMachine){ .whole = 0.05, .function = 0.02, .waiting = 2 }, 0.5);
  g_autoptr (PfoView) view = test_view (study, "compare", .fail_on = (char *) "3");

  g_assert_cmpint (view->gate->change.verdict, ==, PFO_VERDICT_WITHIN_NOISE);
  g_assert_true (view->gate->by_rows);
  g_assert_true (g_str_has_prefix (view->headline, "Fail: hot takes "));
}

/* `n` functions share a second in old, and `kept` of it in new, where one more takes 0.2 s. Wall time tells nothing. */
static PfoStudy *
make_trade (guint n, double kept)
{
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; i < 10; i++)
    {
      g_autoptr (GString) costs = g_string_new (i < 5 ? "steady=0.1" : "steady=0.1; divide=0.2");

      for (guint f = 0; f < n; f++)
        g_string_append_printf (costs, "; f%u=%ue-6", f, (guint) ((i < 5 ? 1 : kept) * 1e6 / n));
      add_timed (study, i < 5 ? "old" : "new", costs->str, 2 + i % 5, 0);
    }
  return study;
}

/* Five functions gain together, so each only moves with the run. Of 500, each gain is within noise. */
static void
test_gains_offset_losses (void)
{
  for (guint n = 5; n <= 500; n *= 100)
    {
      g_autoptr (PfoStudy) cheaper = make_trade (n, 0.7);
      g_autoptr (PfoStudy) dearer = make_trade (n, 0.9);
      g_autoptr (PfoView) open = test_view (cheaper, "compare", .fail_on = (char *) "3");
      g_autoptr (PfoView) fail = test_view (dearer, "compare", .fail_on = (char *) "3");

      g_assert_cmpint (open->gate->result, ==, PFO_GATE_INCONCLUSIVE);
      assert_says (open->explanation, "other functions together save");
      g_assert_cmpint (fail->gate->result, ==, PFO_GATE_FAIL);
      g_assert_cmpfloat_with_epsilon (fail->gate->rows_percent + fail->gate->offset_percent, 0.1 / 1.1 * 100, 0.1);
    }
}

/* All functions take 40% more, but `jumpy` 160%, with a spread that only the test without drift gets past. */
static void
test_with_run_is_near_the_run (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (int i = -2; i <= 2; i++)
    {
      g_autofree char *costs = g_strdup_printf ("a=1.4; b=1.4; c=1.4; d=1.4; jumpy=%de-3", 2600 + i * 380);

      add_timed (study, "old", "a=1; b=1; c=1; d=1; jumpy=1", 5, 0);
      add_timed (study, "new", costs, 8, 0);
    }

  g_autoptr (PfoView) view = test_view (study, "compare");

  test_assert_cell (view, "a", "verdict", 1, PFO_VERDICT_WITH_RUN);
  test_assert_cell (view, "jumpy", "verdict", 1, PFO_VERDICT_WITHIN_NOISE);
  g_assert_cmpfloat (pfo_table_find_column (view->table, "delta_low", 1)->numbers[test_row (view, "jumpy")], <, 0);
}

static void
test_failure_is_never_faster (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (guint i = 0; i < 3; i++)
    {
      add_timed (study, "old", "a=1", 1 + i * 0.01, 0);
      add_timed (study, "new", i == 1 ? "a=0.2" : "a=1", i == 1 ? 0.2 : 1 + i * 0.01, i == 1 ? 9 : 0);
    }

  g_autoptr (PfoView) view = test_view (study, "compare");

  g_assert_cmpstr (view->headline, ==, "new failed in 1 of 3 repeats (exit status 9), and cannot be compared with old");
  test_assert_no_view (study, &(PfoRequest){ .view = (char *) "compare", .fail_on = (char *) "3" }, PFO_ERROR_USAGE,
                       "--leave-out failed");
  g_assert_true (pfo_study_leave_out (study, (const char *const[]){ "failed", NULL }, NULL));

  g_autoptr (PfoView) rest = test_view (study, "compare", .fail_on = (char *) "20");

  g_assert_cmpint (rest->gate->result, ==, PFO_GATE_PASS);
}

static void
test_clocks_disagree (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (guint i = 0; i < 4; i++)
    {
      add_timed (study, "old", "a=1", 1 + i * 0.001, 0);
      add_timed (study, "new", "a=0.8", 1.3 + i * 0.001, 0);
    }

  g_autoptr (PfoView) view = test_view (study, "compare");

  assert_says (view->headline, "slower than old in wall time");
  assert_says (view->explanation, "new spends 500 ms longer off the processor");
}

static void
test_outlier (void)
{
  static const double times[] = { 1, 1.01, 1.9, 0.99, 1.02 };
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (times); i++)
    add_timed (study, "a:b", "a=1", times[i], 0);

  g_autoptr (PfoView) before = test_view (study, "findings");
  g_autofree char *choice = pfo_outlier_dup_choice ("a:b", 2);
  const PfoTableColumn *repeats = pfo_table_find_column (before->table, "repeat", PFO_NO_RUN);
  double named = 0;

  for (guint row = 0; row < before->table->n_rows; row++)
    named = fmax (named, repeats->numbers[row]);
  g_assert_cmpfloat (named, ==, 3);
  g_assert_false (pfo_study_leave_out (study, (const char *const[]){ "a:b:6", NULL }, NULL));
  g_assert_true (pfo_study_leave_out (study, (const char *const[]){ choice, NULL }, NULL));
  g_assert_cmpuint (pfo_study_run (study, 0)->repeats->len, ==, 4);
  g_assert_true (pfo_study_run (study, 1)->hidden);
  g_assert_cmpfloat (pfo_study_run_repeat (pfo_study_run (study, 1), 0)->elapsed, ==, 1.9);
}

static void
test_one_ranking (void)
{
  g_autoptr (PfoStudy) close = test_study_new ("a", "f=10", "b", "f=10.04", "c", "f=9.98", NULL);
  g_autoptr (PfoStudy) apart = test_study_new ("a", "f=5; g=5", "b", "f=1; g=9.1", "c", "f=4; g=4", NULL);

  for (const char *const *name = (const char *const[]){ "overview", "compare", NULL }; *name != NULL; name++)
    {
      g_autoptr (PfoView) equal = test_view (close, *name);
      g_autoptr (PfoView) unequal = test_view (apart, *name);

      assert_says (equal->headline, "all but equal");
      g_assert_true (g_str_has_prefix (unequal->headline, "c is "));
    }
}

static void
test_a_function_ranks_noisy_runs (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (guint i = 0; i < 5; i++)
    {
      add_timed (study, "a", "f=1; g=1", 3 + i * 0.5, 0);
      add_timed (study, "b", "f=1; g=1", 3.3 + i * 0.5, 0);
      add_timed (study, "c", "f=1.2; g=1", 3.1 + i * 0.5, 0);
    }
  for (const char *const *name = (const char *const[]){ "overview", "compare", NULL }; *name != NULL; name++)
    {
      g_autoptr (PfoView) view = test_view (study, *name);

      g_assert_cmpstr (view->headline, ==, "f takes 200 ms (20.0%) more in c than in a");
    }
}

/* With 10 rounds k = 41 and K = (√41 ÷ 0.01)^0.2 = 3.6415, so the margin is √(9 × 2.6415 ÷ 0.91118 ÷ 10). */
static void
test_margin (void)
{
  g_assert_cmpfloat_with_epsilon (pfo_sequential_margin (10, 1, 0.01), 1.6153, 1e-3);
  g_assert_true (isinf (pfo_sequential_margin (3, 1, 0.005)));
}

static void
test_until (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  TestMachine slower = idle;
  guint n_alarms = 0, n_found = 0;

  slower.slowdown = 0.05;
  for (guint trial = 0; trial < 40; trial++)
    {
      TestOutcome same = test_record_until (NULL, 3, 40, test_simulate_round, random, &idle);

      n_alarms += same.gate.n_rows > 0 || same.gate.result != PFO_GATE_PASS;
      n_found += test_record_until (NULL, 1, 20, test_simulate_round, random, &slower).blames_hot;
    }
  g_assert_cmpuint (n_alarms, <=, 1);
  g_assert_cmpuint (n_found, >=, 34);
}

/* The study says what it was recorded to decide, so no page needs to be told. */
static void
test_recorded_limit (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (1);
  g_autoptr (PfoStudy) study = pfo_study_new ();
  TestOutcome outcome =
      test_record_until (study, 3, 40, test_simulate_round, random, &(TestMachine){ .whole = 0.01, .slowdown = 0.5 });
  g_autoptr (PfoView) comparison = test_view (study, "compare");
  g_autoptr (PfoView) overview = test_view (study, "overview");

  g_assert_cmpuint (outcome.n_rounds, <, 10);
  g_assert_cmpuint (comparison->gate->change.n_rounds, ==, outcome.n_rounds);
  g_assert_true (g_str_has_prefix (comparison->headline, "Fail: "));
  g_assert_cmpstr (overview->headline, ==, comparison->headline);
}

static void
test_stopped_too_soon (void)
{
  for (guint n_rounds = 1; n_rounds <= 2; n_rounds++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (1);
      g_autoptr (PfoStudy) study = pfo_study_new ();

      test_record_until (study, 3, n_rounds, test_simulate_round, random,
                         &(TestMachine){ .whole = 0.01, .slowdown = 0.5 });

      g_autoptr (PfoView) view = test_view (study, "compare");

      g_assert_cmpint (view->gate->result, ==, PFO_GATE_INCONCLUSIVE);
      assert_says (view->explanation, "Add rounds");
    }
}

static void
test_small_rows_in_few_rounds (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (guint i = 0; i < 12; i++)
    {
      PfoRun *run = test_run_new ("large=1; small=0.012");

      run->execution = (PfoExecution){ .until = 3, .session = 1, .round = i / 2 + 1, .is_open_ended = TRUE };
      test_study_take (study, i % 2 == 0 ? "old" : "new", run);
    }

  g_autoptr (PfoView) view = test_view (study, "compare");
  const PfoTableColumn *low = pfo_table_find_column (view->table, "delta_low", 1);

  g_assert_cmpuint (view->gate->change.n_rounds, ==, 6);
  g_assert_cmpfloat (low->numbers[test_row (view, "large")], >, -0.1);
  g_assert_true (isnan (low->numbers[test_row (view, "small")]));
}

static void
test_rounds_chart (void)
{
  static const PfoRoundResult rounds[] = {
    { 3, 1, 9, NAN, NAN }, { 4, 1, 7, -300, 314 }, { 5, 2, 1, -8, 10 }, { 6, 1, 5, -9, 19 }, { 7, 1, 4, 1, 7 },
  };
  g_autoptr (GArray) results =
      g_array_append_vals (g_array_new (FALSE, FALSE, sizeof *rounds), rounds, G_N_ELEMENTS (rounds));
  g_autoptr (PfoChartSpec) spec = pfo_chart_rounds (results, 3);
  const PfoChartItem *items = &g_array_index (spec->items, PfoChartItem, 0);

  g_assert_cmpuint (spec->items->len, ==, 4 + 2 * 2);
  g_assert_false (items[0].low < items[0].high || items[1].low < items[1].high);
  g_assert_true (items[2].x == 6 && items[2].low == -9 && items[3].high == 7);
  g_assert_true (items[4].value == 3 && items[6].value == -3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/gate/three-answers", test_three_answers);
  g_test_add_func ("/gate/rounds-needed", test_rounds_needed);
  g_test_add_func ("/gate/rows-decide", test_rows_decide_where_the_run_cannot);
  g_test_add_func ("/gate/gains-offset-losses", test_gains_offset_losses);
  g_test_add_func ("/gate/with-run-is-near-the-run", test_with_run_is_near_the_run);
  g_test_add_func ("/gate/failure-is-never-faster", test_failure_is_never_faster);
  g_test_add_func ("/gate/clocks-disagree", test_clocks_disagree);
  g_test_add_func ("/gate/outlier", test_outlier);
  g_test_add_func ("/gate/one-ranking", test_one_ranking);
  g_test_add_func ("/gate/a-function-ranks-noisy-runs", test_a_function_ranks_noisy_runs);
  g_test_add_func ("/gate/until/margin", test_margin);
  g_test_add_func ("/gate/until/rates", test_until);
  g_test_add_func ("/gate/until/recorded-limit", test_recorded_limit);
  g_test_add_func ("/gate/until/stopped-too-soon", test_stopped_too_soon);
  g_test_add_func ("/gate/until/small-rows", test_small_rows_in_few_rounds);
  g_test_add_func ("/gate/until/chart", test_rounds_chart);
  return g_test_run ();
}
