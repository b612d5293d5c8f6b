#include "symbols/pfo-compile-options.h"
#include "present/charts/pfo-chart-spec.h"
#include "study/pfo-study-open.h"
#include "support/test-views.h"

#define FLAT "a=1; b=1; c=1; d=1; e=1; f=1; g=1; h=1"

/* Asserts the rules that speak, in order, and that each link leads to a view with the selected row in it. */
static PfoView *
assert_rules (const PfoStudy *study, const char *want)
{
  PfoView *view = test_view (study, "findings");
  g_autoptr (GString) rules = g_string_new (NULL);

  for (guint32 row = 0; row < view->table->n_rows; row++)
    {
      const PfoRequest *link = g_ptr_array_index (view->links, row);
      g_autoptr (PfoView) evidence = test_view_new (study, link);

      g_string_append_printf (rules, "%s%s", row > 0 ? " " : "",
                              pfo_table_find_column (view->table, "rule", PFO_NO_RUN)->texts[row]);
      g_assert_cmpuint (evidence->table->n_rows, >, 0);
      if (link->selection != NULL && link->within == NULL)
        g_assert_cmpuint (pfo_table_find_key (evidence->table, link->selection), !=, PFO_NO_ROW);
    }
  g_assert_cmpstr (rules->str, ==, want);
  return view;
}

static void
test_silence (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("old", FLAT, "new", FLAT, NULL);

  pfo_view_unref (assert_rules (study, ""));
}

static void
test_costs (void)
{
  g_autoptr (PfoStudy) study = test_study_new (
      "run",
      "dgemm @ libblas.so.3=50; dscal @ libblas.so.3=10; MPI_Wait @ libmpi.so.40=12; malloc @ libc.so.6=8; main=20",
      NULL);
  g_autoptr (PfoView) view = assert_rules (study, "dominant-library dominant-function overhead overhead");

  g_assert_cmpstr (view->table->rows[1].name, ==, "dgemm is the hottest function, with 50.0% of run (50.0 s).");
  g_assert_true (g_str_has_prefix (view->table->rows[2].name, "MPI takes 12.0% of run"));
}

static void
test_c_library (void)
{
  g_autoptr (PfoStudy) copies =
      test_study_new ("run", FLAT "; memcpy @ libc.so.6=1.2; malloc @ libc.so.6=1.4; qsort_r @ libc.so.6=0.5", NULL);
  g_autoptr (PfoStudy) locks = test_study_new ("run", FLAT "; pthread_cond_wait @ libc.so.6=1", NULL);
  g_autoptr (PfoStudy) asleep =
      test_study_new ("run", FLAT "; pthread_cond_wait @ libc.so.6=1; __kmp_wait @ libomp.so.5=0.1", NULL);
  g_autoptr (PfoView) view = assert_rules (copies, "overhead overhead");

  g_assert_true (g_str_has_prefix (view->table->rows[1].name, "Copying"));
  pfo_view_unref (assert_rules (locks, "overhead"));
  pfo_view_unref (assert_rules (asleep, ""));
}

static void
test_flaws (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  PfoRun *run = test_run_new ("0x0000000000001234 @ libz.so.1=20; slow=12; fine=8");

  test_profile (run)->event_count = 100e9;
  test_profile (run)->n_samples = 400;
  test_profile (run)->lost = 10;
  pfo_run_function (run, 1)->compile_options = pfo_run_intern (run, "GNU C17 12.2.0 -mtune=generic -g", -1);
  test_study_take (study, "run", run);
  pfo_view_unref (assert_rules (study, "unlisted unresolved unoptimised few-samples lost-samples"));
}

static void
test_optimisation_level (void)
{
  g_assert_true (pfo_options_are_unoptimised ("clang -O2 -g -O0"));
  g_assert_false (pfo_options_are_unoptimised ("GNU C17 12.2.0 -O0 -O3"));
  g_assert_false (pfo_options_are_unoptimised ("GNU C17 12.2.0 -O"));
  g_assert_false (pfo_options_are_unoptimised ("GNU C17 12.2.0"));
  g_assert_false (pfo_options_are_unoptimised ("GNU C++17 12.2.0 -march=native -mm..."));
  g_assert_false (pfo_options_are_unoptimised ("clang version 14.0.6 -DX-O0"));
}

static void
test_change (void)
{
  g_autoptr (PfoStudy) once = test_study_new ("old", FLAT "; z=0.5", "new", FLAT "; z=1", NULL);
  g_autoptr (PfoStudy) noisy =
      test_study_new ("old", FLAT "; z=0.1", "old", FLAT "; z=0.9", "new", FLAT "; z=0.5", "new", FLAT "; z=1.3", NULL);
  g_autoptr (PfoView) view = assert_rules (once, "largest-change");

  g_assert_cmpstr (view->table->rows[0].name, ==,
                   "The largest change is z, which takes 500 ms (100.0%) more in new than in old. Without repeats this "
                   "is untested.");
  pfo_view_unref (assert_rules (noisy, "no-change"));
}

static void
test_parallel (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  for (guint workers = 1; workers <= 4; workers += 3)
    {
      PfoRun *run = test_run_new (workers == 1 ? FLAT "; z=1" : FLAT "; z=2");

      run->workers = workers;
      run->elapsed = 12.0 / workers;
      pfo_columns_set (&test_profile (run)->functions, PFO_ROLE_THREADS, 0, workers);
      pfo_columns_set (&test_profile (run)->functions, PFO_ROLE_MAX_THREAD_SECONDS, 0, workers == 1 ? 1 : 0.75);
      test_study_take (study, workers == 1 ? "one" : "four", run);
    }
  pfo_view_unref (assert_rules (study, "scaling imbalance"));
}

static void
assert_overview (const PfoStudy *study, const char *want)
{
  g_autoptr (PfoView) view = test_view (study, "overview");

  g_assert_cmpstr (view->headline, ==, want);
}

static void
test_change_leads (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("old", "f=9; g=1", NULL);
  g_autoptr (PfoStudy) noisy =
      test_study_new ("a", "f=9", "a", "f=11", "b", "f=9", "b", "f=12", "c", "f=8", "c", "f=11", NULL);

  assert_overview (study, "f takes 90.0% of old");
  test_study_take (study, "new", test_run_new ("f=9; g=2"));
  assert_overview (study, "new is 1.00 s (10.0%) slower than old in CPU time");
  pfo_view_unref (assert_rules (study, "largest-change dominant-function"));

  g_autoptr (PfoView) overview = test_view (study, "overview");

  g_assert_cmpint (((const PfoChartSpec *) overview->charts->pdata[0])->unit, ==, PFO_CHART_UNIT_SECONDS);

  test_study_take (study, "tuned", test_run_new ("f=7; g=1"));
  assert_overview (study, "tuned is 2.00 s (20.0%) faster than old in CPU time");
  assert_overview (noisy, "Every run is within noise of a in CPU time");
}

static void
test_doubtful_name (void)
{
  g_autoptr (PfoStudy) stripped = test_study_new ("run", "f64mulf128 @ libm.so.6=4; " FLAT "; i=9", NULL);
  g_autoptr (PfoStudy) own = test_study_new ("run", "f64mulf128=2; " FLAT "; i=1; j=1; k=1; l=1", NULL);
  g_autoptr (PfoView) view = assert_rules (stripped, "dominant-function doubtful-name");

  g_assert_true (g_str_has_prefix (view->table->rows[1].name, "f64mulf128, at 19.0% of run, is probably no real"));
  pfo_view_unref (assert_rules (own, ""));
}

static void
test_themes (void)
{
  g_autoptr (PfoStudy) sorting = test_study_new ("run", "std::__introsort_loop<int*>=1; qsort_r=1; " FLAT, NULL);
  g_autoptr (PfoStudy) lookalikes = test_study_new ("run", "assorted=1; resort=1; fold<sort_key>=1; " FLAT, NULL);
  g_autoptr (PfoView) view = assert_rules (sorting, "theme");

  g_assert_true (
      g_str_has_prefix (view->table->rows[0].name, "Sorting and heap operations come to 20.0% of run, spread over 2"));
  pfo_view_unref (assert_rules (lookalikes, ""));
}

static void
test_harness (void)
{
  static const char stacks[] = "main;criterion::analysis::common;criterion::Bencher::iter;parse 10\n"
                               "main;criterion::analysis::common;criterion::stats::kde;criterion::stats::sum;exp 30\n";
  g_autoptr (GBytes) bytes = g_bytes_new_static (stacks, strlen (stacks));
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) view = NULL;
  guint n_said = 0;

  g_assert_true (pfo_study_open_bytes (study, bytes, "run", NULL, NULL));
  view = test_view (study, "findings");
  for (guint32 row = 0; row < view->table->n_rows; row++)
    n_said +=
        g_str_has_prefix (view->table->rows[row].name, "At least 75.0% of run is the statistics of the benchmark");
  g_assert_cmpuint (n_said, ==, 1);
}

static void
test_own_code (void)
{
  g_autoptr (PfoStudy) study =
      test_study_new ("gcc", "dgemm @ libblas.so.3=95; main=5", "clang", "dgemm @ libblas.so.3=95; main=4.5", NULL);
  g_autoptr (PfoView) view = assert_rules (study, "own-code dominant-function");

  g_assert_nonnull (strstr (view->table->rows[0].name, "within 0.50% of each other because 95.0% of their time"));
  g_assert_nonnull (strstr (view->table->rows[0].name, "clang is probably fastest, with 4.50 s against 5.00 s in gcc"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/findings/silence", test_silence);
  g_test_add_func ("/findings/costs", test_costs);
  g_test_add_func ("/findings/c-library", test_c_library);
  g_test_add_func ("/findings/flaws", test_flaws);
  g_test_add_func ("/findings/optimisation-level", test_optimisation_level);
  g_test_add_func ("/findings/change", test_change);
  g_test_add_func ("/findings/parallel", test_parallel);
  g_test_add_func ("/findings/change-leads", test_change_leads);
  g_test_add_func ("/findings/doubtful-name", test_doubtful_name);
  g_test_add_func ("/findings/themes", test_themes);
  g_test_add_func ("/findings/harness", test_harness);
  g_test_add_func ("/findings/own-code", test_own_code);
  return g_test_run ();
}
