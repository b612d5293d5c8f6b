/* Times building, sorting and searching large tables, in CPU milliseconds; reading the reports is left out. */
#include <stdio.h>
#include <time.h>

#include "present/table/pfo-arrange.h"
#include "support/test-views.h"

static double
cpu_milliseconds (void)
{
  return 1e3 * (double) clock () / CLOCKS_PER_SEC;
}

static PfoStudy *
study_new (guint n_runs, guint n_repeats, guint n_functions)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);
  PfoStudy *study = pfo_study_new ();

  for (guint r = 0; r < n_runs * n_repeats; r++)
    {
      g_autoptr (GString) costs = g_string_new (NULL);
      g_autofree char *name = g_strdup_printf ("run%u", r / n_repeats);

      for (guint f = 0; f < n_functions; f++)
        g_string_append_printf (costs, "%ssolver::Grid::relax_%u=%.6f", f > 0 ? "; " : "", f * 2654435761U,
                                g_rand_double_range (rand, 0.9, 1.1) * 100 / (f + 10));
      test_study_take (study, name, test_run_new (costs->str));
    }
  return study;
}

static PfoView *
time_view (const char *label, const PfoStudy *study, const PfoRequest *request)
{
  double start = cpu_milliseconds ();
  PfoView *view = test_view_new (study, request);

  printf ("%-58s %6.0f ms\n", label, cpu_milliseconds () - start);
  return view;
}

static void
time_arrangement (const char *label, const PfoTable *table, const PfoArrangement *arrangement)
{
  double start = cpu_milliseconds ();

  g_array_unref (pfo_table_arrange (table, arrangement, NULL, NULL));
  printf ("%-58s %6.0f ms\n", label, cpu_milliseconds () - start);
}

static void
time_one_run (guint n_functions)
{
  g_autoptr (PfoStudy) study = study_new (1, 1, n_functions);
  g_autofree char *label = g_strdup_printf ("%u functions: the table", n_functions);
  g_autoptr (PfoView) view = time_view (label, study, &(PfoRequest){ (char *) "functions", .nested = TRUE });
  const PfoTable *table = view->table;
  g_autofree char *key = pfo_table_dup_key (table, table->n_rows / 2);

  time_arrangement ("  sort by time", table, &(PfoArrangement){ pfo_table_find_column (table, "seconds", 0), TRUE });
  time_arrangement ("  sort by name", table, &(PfoArrangement){ table->columns[0], TRUE });
  time_arrangement ("  search", table, &(PfoArrangement){ .search = "relax_77" });
  pfo_view_unref (time_view ("  details of a row", study, &(PfoRequest){ (char *) "details", .selection = key }));
}

static void
time_comparison (guint n_runs, guint n_repeats)
{
  g_autoptr (PfoStudy) study = study_new (n_runs, n_repeats, 20000);
  g_autofree char *label = g_strdup_printf ("compare %u runs with %u repeats of 20000 functions", n_runs, n_repeats);

  pfo_view_unref (time_view (label, study, &(PfoRequest){ (char *) "compare", .nested = TRUE }));
}

int
main (void)
{
  time_one_run (100000);
  time_one_run (1000000);
  time_comparison (64, 1);
  time_comparison (16, 4);
  return 0;
}
