/* Plain tables of functions. */
#include "support/test-reports.h"

static void
test_dialects (void)
{
  static const char *const tables[] = {
    "Function,Time (s)\nsolve,7.5\n\"pack(a, b)\",2.5\n",
    "sep=;\r\nMy timings;;\r\n;;\r\nFunction;Time (s);\r\nsolve;7,5;\r\npack(a, b);2,5;\r\n",
    "Self time [ms]\tName\n7,500.0\tsolve\n2,500.0\tpack(a, b)\n",
    "Function,Duration\nsolve,7.5 s\n\"pack(a,\nb)\",2500 ms\n",
    "Function,Time index,Time (s)\nsolve,1,7.5\n\"pack(a, b)\",2,2.5\n",
    "| Function | Seconds |\n|---|--:|\n| solve | 7.5 |\n| pack(a, b) | 2.5 |\n",
    "Function      Total time (s)\nsolve         7.5\npack(a, b)    2.5\nTotal         10\n",
  };

  for (guint i = 0; i < G_N_ELEMENTS (tables); i++)
    {
      g_autoptr (PfoReport) report = test_import_text (tables[i]);

      g_assert_cmpuint (test_run (report, 0)->functions->len, ==, 2);
      g_assert_cmpuint (report->warnings->len, ==, 0);
      test_assert_figure (test_run (report, 0), "pack(a, b)", PFO_ROLE_SECONDS, 2.5);
      test_assert_figure (test_run (report, 0), "solve", PFO_ROLE_SHARE, 75);
    }
}

static void
test_columns (void)
{
  g_autoptr (PfoReport) report = test_import_text ("Symbol,Library,Source,Self %,Self (s),Inclusive (s),Calls,Owner\n"
                                                   "solve,libs.so,s.c:12,40%,4,8,\"1,200\",core\n"
                                                   "pack,-,,10%,1,1,N/A,io\n");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpfloat (pfo_run_find_profile (run, NULL)->seconds, ==, 10);
  g_assert_cmpstr (pfo_run_get_module_name (run, 0), ==, "libs.so");
  g_assert_null (pfo_run_get_module_name (run, 1));
  g_assert_cmpuint (pfo_run_function (run, 0)->line, ==, 12);
  test_assert_figure (run, "solve", PFO_ROLE_TOTAL_SHARE, 80);
  test_assert_figure (run, "solve", PFO_ROLE_CALLS, 1200);
  g_assert_true (isnan (test_sum_figure (run, NULL, "pack", PFO_ROLE_CALLS)));
}

static void
test_totals (void)
{
  g_autoptr (PfoReport) larger = test_import_text ("Function,Time (s)\nsolve,5\nTotal,20\n");
  g_autoptr (PfoReport) smaller = test_import_text ("Function,Time (s)\nsolve,5\npack,5\nTotal,6\n");
  g_autoptr (PfoReport) fractions = test_import_text ("Function,Share\nsolve,0.75\npack,0.25\n");

  test_assert_figure (test_run (larger, 0), "solve", PFO_ROLE_SHARE, 25);
  g_assert_true (test_warns (smaller, "own total"));
  test_assert_figure (test_run (fractions, 0), "solve", PFO_ROLE_SHARE, 75);
}

static void
test_doubts (void)
{
  g_autoptr (PfoReport) unitless = test_import_text ("Function,Time\nsolve,5\n");
  g_autoptr (PfoReport) damaged =
      test_import_text ("Function,Time (s)\nsolve,5\npack(a, b),2\nload,#DIV/0!\nx,2,5\ny,n/a\n");
  g_autoptr (PfoReport) told = test_import_text ("Function;Time (s)\nsolve;1.234\npack;2,5\n");

  g_assert_true (test_warns (unitless, "no unit"));
  g_assert_true (test_warns (damaged, "4 damaged records"));
  test_assert_figure (test_run (told, 0), "solve", PFO_ROLE_SECONDS, 1234);
  test_assert_refused ("Function;Time (s)\nsolve;7\npack;1,234\n", -1, PFO_ERROR_DAMAGED, "line 3: “1,234”");
}

static void
test_two_tables (void)
{
  g_autoptr (PfoReport) report = test_import_text ("Function,Time (s)\nsolve,5\n\nFunction,Time (s)\nsolve,4\n");

  g_assert_cmpuint (report->runs->len, ==, 2);
  test_assert_figure (test_run (report, 1), "solve", PFO_ROLE_SECONDS, 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sheet/dialects", test_dialects);
  g_test_add_func ("/sheet/columns", test_columns);
  g_test_add_func ("/sheet/totals", test_totals);
  g_test_add_func ("/sheet/doubts", test_doubts);
  g_test_add_func ("/sheet/two-tables", test_two_tables);
  return g_test_run ();
}
