#include "analysis/compare/pfo-statistics.h"
#include "present/table/pfo-cell.h"
#include "present/charts/pfo-chart-spec.h"
#include "support/test-views.h"

static void
test_student (void)
{
  static const double known[][3] = {
    { 0.05, 1, 12.706205 },  { 0.05, 4, 2.776445 },    { 0.01, 8, 3.355387 },
    { 0.001, 30, 3.645959 }, { 0.05, 1000, 1.962339 }, { 1e-6, 2, 999.99925 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (known); i++)
    g_assert_cmpfloat_with_epsilon (pfo_student_quantile (known[i][0], known[i][1]) / known[i][2], 1, 1e-6);
  for (guint step = 0; step < 100; step++)
    {
      double freedom = pow (1.1, step);

      g_assert_cmpfloat (pfo_student_quantile (1e-12, freedom), >, pfo_student_quantile (1e-12, freedom * 1.1));
    }
}

static void
test_steps_add_up (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("old", "a=9; b=8; c=7; d=6; e=5; f=4; g=3; h=2; i=1; j @ libm.so.6=2", NULL);
  PfoRun *run = test_run_new ("a=1; b=1; c=1; d=1; e=1; f=1; g=1; h=1; j @ libm.so.6=7; k=0.5");

  test_profile (run)->event_count = 20e9;
  test_study_take (study, "new", run);
  for (PfoGrouping by = PFO_BY_FUNCTION; by <= PFO_BY_CATEGORY; by++)
    {
      g_autoptr (PfoView) view = test_view (study, "compare", .by = by);
      const PfoChartSpec *waterfall = g_ptr_array_index (view->charts, 0);
      const PfoChartItem *items = (const PfoChartItem *) waterfall->items->data;
      double rows = 0, level = 0;

      for (guint32 row = 0; row < view->table->n_rows; row++)
        rows += pfo_table_find_column (view->table, "delta", 1)->numbers[row];
      for (guint i = 0; i + 1 < waterfall->items->len; i++)
        level += items[i].value;
      g_assert_cmpfloat_with_epsilon (rows, -27, 1e-9);
      g_assert_cmpfloat_with_epsilon (level, 20, 1e-9);
      test_assert_cell (view, "Not listed", "delta", 1, 4.5);
      g_assert_cmpstr (view->headline, ==, "new is 27.0 s (57.4%) faster than old in CPU time");
    }
}

static void
test_below_threshold (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("old", "big=98; small=1.1", "old", "big=98; small=1.1", NULL);
  g_autoptr (PfoView) view = NULL;
  PfoCell cell;

  for (guint i = 0; i < 2; i++)
    {
      PfoRun *run = test_run_new ("big=98");

      test_profile (run)->event_count = 99e9;
      test_profile (run)->threshold = 1;
      test_study_take (study, "new", run);
    }
  view = test_view (study, "compare");
  pfo_table_get_cell (view->table, test_row (view, "small"), pfo_table_find_column (view->table, "cost", 1), &cell);
  g_assert_cmpstr (cell.text, ==, "below 1%");
  test_assert_cell (view, "small", "below", 1, 1);
  test_assert_cell (view, "small", "delta", 1, -1.1);
  g_assert_true (isnan (test_cell (view, "small", "percent", 1)));

  /* It may still take 0.99 s. */
  test_assert_cell (view, "small", "verdict", 1, PFO_VERDICT_WITHIN_NOISE);
}

static PfoRun *
run_of_event (const char *event, const char *costs)
{
  PfoRun *run = test_run_new (costs);

  test_profile (run)->event = pfo_run_intern (run, event, -1);
  return run;
}

static void
test_basis (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) events = NULL;
  g_autoptr (PfoView) shares = NULL;

  test_study_take (study, "a", run_of_event ("cycles:u", "f=1; g=1"));
  test_assert_no_view (study, &(PfoRequest){ (char *) "compare" }, PFO_ERROR_NO_DATA, "two runs");
  test_study_take (study, "b", run_of_event ("cpu/cycles/P", "f=1; g=3"));
  events = test_view (study, "compare");
  test_assert_cell (events, "g", "delta", 1, 2e9);
  test_assert_cell (events, "f", "delta", 1, 0);
  test_assert_no_view (study, &(PfoRequest){ (char *) "compare", .basis = PFO_BASIS_SECONDS }, PFO_ERROR_USAGE,
                       "no seconds");
  test_assert_no_view (study, &(PfoRequest){ (char *) "compare", .baseline = (char *) "z" }, PFO_ERROR_USAGE, "a, b");

  test_study_take (study, "c", test_run_new ("f=3; g=1"));
  shares = test_view (study, "compare");
  test_assert_cell (shares, "f", "delta", 2, 25);
  g_assert_true (test_any_says (shares->warnings, "by share"));
  g_assert_true (isnan (test_run_field (shares, 2, "percent")));
  test_assert_no_view (study, &(PfoRequest){ (char *) "compare", .fail_on = (char *) "5" }, PFO_ERROR_USAGE,
                       "Shares cannot");
}

static PfoGateResult
judge (const PfoStudy *study, const char *threshold)
{
  g_autoptr (PfoView) view = test_view (study, "compare", .fail_on = (char *) threshold);

  return view->gate->result;
}

static void
test_wall_time (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) view = NULL;
  g_autoptr (PfoView) differences = NULL;

  for (guint i = 0; i < 6; i++)
    {
      PfoRun *run = test_run_new (i < 3 ? "f=2" : "f=1");

      run->elapsed = (i < 3 ? 2 : 3) + 0.01 * ((int) (i % 3) - 1);
      pfo_run_set_fact (run, PFO_FACT_HOST, i < 3 ? "node1" : "node2");
      pfo_run_set_fact (run, PFO_FACT_COMMAND, "./app");
      pfo_run_function (run, 0)->compile_options = pfo_run_intern (run, i < 3 ? "-g -O2" : "-g -O3 -flto", -1);
      test_study_take (study, i < 3 ? "old" : "new", run);
    }
  view = test_view (study, "compare");
  g_assert_cmpstr (view->headline, ==, "new is 1.00 s (50.0%) slower than old in wall time");
  g_assert_cmpstr (view->explanation, ==,
                   "CPU time changed by −50.0%, since new spends 2.00 s longer off the processor, asleep or waiting.");
  g_assert_cmpint (judge (study, "49"), ==, PFO_GATE_FAIL);
  g_assert_cmpint (judge (study, "51"), ==, PFO_GATE_INCONCLUSIVE);
  g_assert_cmpint (judge (study, "52"), ==, PFO_GATE_PASS);
  g_assert_true (test_any_says (view->notes, "Compile options (-O2 → -O3 -flto), Host"));

  differences = test_view (study, "differences");
  g_assert_cmpuint (differences->table->n_rows, ==, 2);
  g_assert_cmpstr (pfo_table_find_column (differences->table, "text", 1)->texts[0], ==, "-O3 -flto");
}

static void
test_noise_has_bounds (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("a", "f=9", "a", "f=10", "a", "f=11", "b", "f=10", "b", "f=11", "b", "f=12", NULL);
  g_autoptr (PfoView) view = test_view (study, "compare");
  g_autoptr (PfoView) details = test_view (study, "details", .function = (char *) "f");
  PfoCell cell;

  /* t(4) = 2.776, and the standard error is √(2/3). */
  g_assert_cmpstr (view->headline, ==, "b is within noise of a in CPU time: between −1.27 s and +3.27 s");
  pfo_table_get_cell (view->table, 0, pfo_table_find_column (view->table, "verdict", 1), &cell);
  g_assert_cmpstr (cell.text, ==, "within noise (−1.27 s to +3.27 s)");
  g_assert_cmpfloat_with_epsilon (test_cell (view, "f", "cost_high", 0), 12.484, 0.001);
  g_assert_cmpint (judge (study, "5"), ==, PFO_GATE_INCONCLUSIVE);
  g_assert_cmpstr (pfo_table_find_column (details->table, "text", 1)->texts[test_row (details, "Single runs")], ==,
                   "10.00 s; 11.00 s; 12.00 s");
}

#define N_FUNCTIONS 200
#define N_TRIALS 200

static double
gauss (GRand *rand, double mean, double deviation)
{
  double radius = sqrt (-2 * log (1 - g_rand_double (rand)));

  return mean + deviation * radius * cos (2 * G_PI * g_rand_double (rand));
}

/* 40,000 samples. f0 holds a fifth; each function varies by 3%, f1 by 18%; and sampling adds its own noise. */
static PfoRun *
simulate (GRand *rand, double slowdown, double drift)
{
  g_autoptr (GString) costs = g_string_new (NULL);

  for (guint f = 0; f < N_FUNCTIONS; f++)
    {
      double seconds = (f == 0 ? 2 * slowdown : 1.825 / (f + 2)) * drift * gauss (rand, 1, f == 1 ? 0.18 : 0.03);

      g_string_append_printf (costs, "%sf%u=%.5f", f > 0 ? "; " : "", f,
                              fmax (gauss (rand, seconds, sqrt (seconds / 4000)), 0));
    }
  return test_run_new (costs->str);
}

typedef struct
{
  guint found, false_alarms, warned, covered;
} Tally;

static Tally
run_trials (double slowdown, double drift)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (7);
  Tally tally = { 0 };

  for (guint trial = 0; trial < N_TRIALS; trial++)
    {
      g_autoptr (PfoStudy) study = pfo_study_new ();
      g_autoptr (PfoView) view = NULL;
      double truth = 2 * (slowdown * drift - 1);
      gboolean false_alarm = FALSE;

      for (guint i = 0; i < 10; i++)
        test_study_take (study, i < 5 ? "old" : "new",
                         i < 5 ? simulate (rand, 1, 1) : simulate (rand, slowdown, drift));
      view = test_view (study, "compare");
      for (guint32 row = 0; row < view->table->n_rows; row++)
        false_alarm |= pfo_table_find_column (view->table, "verdict", 1)->numbers[row] >= PFO_VERDICT_SLOWER
                       && (slowdown == 1 || row != test_row (view, "f0"));
      tally.false_alarms += false_alarm;
      tally.found += test_cell (view, "f0", "verdict", 1) == PFO_VERDICT_SLOWER;
      tally.warned += test_any_says (view->warnings, "the machine or the build");
      tally.covered +=
          test_cell (view, "f0", "delta_low", 1) <= truth && truth <= test_cell (view, "f0", "delta_high", 1);
    }
  g_test_message ("of %u: found %u, false alarms %u, warned of drift %u, covered %u", N_TRIALS, tally.found,
                  tally.false_alarms, tally.warned, tally.covered);
  return tally;
}

static void
test_no_change (void)
{
  Tally tally = run_trials (1, 1);

  g_assert_cmpuint (tally.false_alarms, <=, N_TRIALS / 20);
  g_assert_cmpuint (tally.warned, <=, N_TRIALS / 20);
}

static void
test_drift (void)
{
  Tally tally = run_trials (1, 1.09);

  g_assert_cmpuint (tally.false_alarms, <=, N_TRIALS / 20);
  g_assert_cmpuint (tally.warned, ==, N_TRIALS);
}

static void
test_slowdown (void)
{
  Tally tally = run_trials (1.15, 1);

  g_assert_cmpuint (tally.found, >=, N_TRIALS * 9 / 10);
  g_assert_cmpuint (tally.covered, >=, N_TRIALS * 95 / 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/compare/student", test_student);
  g_test_add_func ("/compare/steps-add-up", test_steps_add_up);
  g_test_add_func ("/compare/below-threshold", test_below_threshold);
  g_test_add_func ("/compare/basis", test_basis);
  g_test_add_func ("/compare/wall-time", test_wall_time);
  g_test_add_func ("/compare/noise/bounds", test_noise_has_bounds);
  g_test_add_func ("/compare/noise/no-change", test_no_change);
  g_test_add_func ("/compare/noise/drift", test_drift);
  g_test_add_func ("/compare/noise/slowdown", test_slowdown);
  return g_test_run ();
}
