#include "study/pfo-study-open.h"
#include "present/charts/pfo-chart-spec.h"
#include "support/test-files.h"
#include "support/test-views.h"

/* One second of serial code and eight that divide ideally; from two threads on, also some spinning. */
static PfoStudy *
series_new (gboolean with_wall_time)
{
  static const guint counts[] = { 4, 1, 2 };
  PfoStudy *study = pfo_study_new ();

  for (guint i = 0; i < G_N_ELEMENTS (counts); i++)
    {
      g_autofree char *name = g_strdup_printf ("t%u", counts[i]);
      PfoRun *run = test_run_new (counts[i] == 1 ? "serial=1; parallel=8" : "serial=1; parallel=8; spin=1");
      PfoColumns *columns = &test_profile (run)->functions;

      run->workers = counts[i];
      run->elapsed = with_wall_time ? 1 + 8.0 / counts[i] : (double) NAN;
      pfo_columns_set (columns, PFO_ROLE_MAX_THREAD_SECONDS, 0, 1);
      pfo_columns_set (columns, PFO_ROLE_MAX_THREAD_SECONDS, 1, 8.0 / counts[i]);
      test_study_take (study, name, run);
    }
  return study;
}

static void
test_strong (void)
{
  g_autoptr (PfoStudy) study = series_new (TRUE);
  g_autoptr (PfoView) view = test_view (study, "scaling");
  g_autoptr (PfoView) slowest = test_view (study, "scaling", .time = PFO_TIME_SLOWEST);

  g_assert_cmpstr (view->table->runs[0].name, ==, "t1");
  g_assert_cmpfloat_with_epsilon (test_run_field (view, 2, "speedup"), 3, 1e-9);
  g_assert_cmpfloat_with_epsilon (test_run_field (view, 2, "efficiency"), 0.75, 1e-9);
  g_assert_cmpfloat_with_epsilon (json_object_get_double_member (view->table->fields, "serial_fraction"), 1.0 / 9,
                                  1e-9);
  g_assert_cmpuint (view->warnings->len, ==, 0);

  g_assert_cmpstr (view->table->rows[0].name, ==, "spin");
  g_assert_true (isnan (test_cell (view, "spin", "efficiency", 2)));
  test_assert_cell (view, "spin", "potential", 2, 10);
  test_assert_cell (view, "serial", "efficiency", 2, 1);
  test_assert_cell (view, "serial", "imbalance", 2, 4);

  g_assert_cmpstr (slowest->table->rows[0].name, ==, "serial");
  test_assert_cell (slowest, "serial", "efficiency", 2, 0.25);
  test_assert_cell (slowest, "serial", "potential", 2, 7.5);
  test_assert_cell (slowest, "parallel", "efficiency", 2, 1);
}

static void
test_weak (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("one", "work=2; halo=1", "four", "work=8; halo=8", NULL);
  g_autoptr (PfoView) view = NULL;

  pfo_study_run (study, 0)->workers = 1;
  pfo_study_run (study, 1)->workers = 4;
  view = test_view (study, "scaling", .weak = TRUE);
  test_assert_cell (view, "work", "efficiency", 1, 1);
  test_assert_cell (view, "halo", "efficiency", 1, 0.5);
  g_assert_cmpfloat_with_epsilon (test_run_field (view, 1, "efficiency"), 0.75, 1e-9);
}

static void
test_cpu_time_alone (void)
{
  g_autoptr (PfoStudy) study = series_new (FALSE);
  g_autoptr (PfoView) view = test_view (study, "scaling");

  g_assert_true (test_any_says (view->warnings, "cannot see serial code"));
  g_assert_true (json_object_get_null_member (view->table->fields, "serial_fraction"));
}

static void
test_refusals (void)
{
  g_autoptr (PfoStudy) study = test_study_new ("a", "f=1", "b", "f=1", NULL);
  PfoRequest request = { (char *) "scaling" };

  pfo_study_run (study, 0)->workers = 2;
  test_assert_no_view (study, &request, PFO_ERROR_NO_DATA, "b has none");
  pfo_study_run (study, 1)->workers = 2;
  test_assert_no_view (study, &request, PFO_ERROR_NO_DATA, "different numbers");
  pfo_study_run (study, 1)->workers = 4;
  request.time = PFO_TIME_SLOWEST;
  test_assert_no_view (study, &request, PFO_ERROR_USAGE, "slowest thread");
}

static const PfoTableColumn *
find_reported (const PfoTable *table, const char *words, int run)
{
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i]->run == run && g_str_has_prefix (table->columns[i]->id, "report:")
        && strstr (table->columns[i]->id, words) != NULL)
      return table->columns[i];
  g_error ("The report has no column of %s", words);
}

/* The report rounds to hundredths of a second and of a percent, which matters the more, the smaller the row. */
static void
test_agrees_with_maqao (void)
{
  g_autofree char *path = test_corpus_path ("samples/maqao-scaling.txt");
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) view = NULL;
  guint n_cells = 0;

  if (path == NULL)
    return;
  g_assert_true (pfo_study_open (study, path, NULL, NULL));
  view = test_view (study, "scaling", .nested = TRUE);
  for (int run = 1; run < (int) view->table->n_runs; run++)
    for (guint32 row = 0; row < view->table->n_rows; row++)
      {
        double efficiency = pfo_table_find_column (view->table, "efficiency", run)->numbers[row];
        double potential = pfo_table_find_column (view->table, "potential", run)->numbers[row];
        double reported = find_reported (view->table, "Efficiency", run)->numbers[row];

        if (isnan (efficiency) || isnan (reported))
          continue;
        g_assert_cmpfloat_with_epsilon (efficiency, reported, 0.035);
        g_assert_cmpfloat_with_epsilon (potential, find_reported (view->table, "Potential", run)->numbers[row], 0.05);
        n_cells++;
      }
  g_assert_cmpuint (n_cells, ==, 95);
}

/* A thread works for `work` seconds, and spends `in_mpi` more in MPI. */
static void
add_thread (PfoRun *run, double work, double in_mpi)
{
  PfoId thread =
      pfo_run_ensure_thread (run, &(PfoThread){ .pid = 1, .tid = (gint32) run->threads->len + 1, .rank = -1 });
  const PfoThreadCost costs[] = { { thread, PFO_NONE, 1, work + in_mpi },
                                  { thread, 0, 1, work },
                                  { thread, 1, 1, in_mpi } };

  g_array_append_vals (test_profile (run)->thread_costs, costs, G_N_ELEMENTS (costs));
  run->workers++;
}

static void
test_factors (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  PfoRun *one = test_run_new ("work=10; MPI_Wait @ libmpi.so.40=0"),
         *two = test_run_new ("work=12; MPI_Wait @ libmpi.so.40=8");
  /* Of the 10 s, 2 are uneven work, 2 are waiting and 1 is extra work. */
  static const double steps[] = { 100, -20, -20, -10, 50 };

  one->elapsed = two->elapsed = 10;
  add_thread (one, 10, 0);
  add_thread (two, 8, 2);
  add_thread (two, 4, 6);
  test_study_take (study, "one", one);
  test_study_take (study, "two", two);

  g_autoptr (PfoView) view = test_view (study, "scaling", .by = PFO_BY_CATEGORY);
  g_autoptr (PfoView) findings = test_view (study, "findings");
  const PfoChartSpec *chart = g_ptr_array_index (view->charts, 1);

  g_assert_cmpstr (view->table->rows[0].name, ==, "MPI");
  g_assert_cmpfloat_with_epsilon (test_run_field (view, 1, "load_balance"), 0.75, 1e-9);
  g_assert_cmpfloat_with_epsilon (test_run_field (view, 1, "communication"), 0.8, 1e-9);
  g_assert_cmpfloat_with_epsilon (test_run_field (view, 1, "computation"), 10.0 / 12, 1e-9);
  g_assert_cmpuint (chart->items->len, ==, G_N_ELEMENTS (steps));
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    g_assert_cmpfloat_with_epsilon (g_array_index (chart->items, PfoChartItem, i).value, steps[i], 1e-9);
  g_assert_true (g_str_has_prefix (findings->table->rows[1].name, "MPI is the first thing that stops scaling"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/scaling/strong", test_strong);
  g_test_add_func ("/scaling/weak", test_weak);
  g_test_add_func ("/scaling/cpu-time-alone", test_cpu_time_alone);
  g_test_add_func ("/scaling/refusals", test_refusals);
  g_test_add_func ("/scaling/agrees-with-maqao", test_agrees_with_maqao);
  g_test_add_func ("/scaling/factors", test_factors);
  return g_test_run ();
}
