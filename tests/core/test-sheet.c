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
    "| 函数 | tottime |\n|---|--:|\n| `solve` | **~7.5** |\n| `pack`(a, `b`) | ≈ 2.5 |\n",
    "vtune: Executing actions 75 % Generating a report    Function  CPU Time\nsolve  7.5s\npack(a, b)  2.5s\n",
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

static void
assert_seconds (const PfoRun *run, const char *event, const char *symbol, double want)
{
  g_assert_cmpfloat_with_epsilon (test_sum_figure (run, event, symbol, PFO_ROLE_SECONDS), want, 1e-9);
}

static void
test_vtune (void)
{
  g_autoptr (PfoReport) summary = test_import_fixture ("table/vtune-summary.txt");
  g_autoptr (PfoReport) hotspots = test_import_fixture ("table/vtune-hotspots.txt");
  g_autoptr (PfoReport) compared =
      test_import_text ("Function  Result 1:CPU Time  Result 2:CPU Time  Difference:CPU Time\n"
                        "fire                 1.000s             1.500s              -0.500s\n");

  g_assert_cmpuint (summary->runs->len, ==, 1);
  g_assert_cmpuint (test_run (summary, 0)->functions->len, ==, 3);
  g_assert_cmpfloat (pfo_run_find_profile (test_run (summary, 0), NULL)->seconds, ==, 10);
  test_assert_figure (test_run (hotspots, 0), "kmp_wait_yield", PFO_ROLE_SHARE, 30);
  assert_seconds (test_run (hotspots, 0), "CPU Time:Spin Time", "kmp_wait_yield", 2.9);
  g_assert_true (test_warns (hotspots, "taken from “CPU Time” unless"));
  assert_seconds (test_run (compared, 1), NULL, "fire", 1.5);
}

static void
test_nvidia (void)
{
  static const char *const nvprof[] = { "table/nvprof.txt", "table/nvprof.csv" };
  g_autoptr (PfoReport) nsys = test_import_fixture ("table/nsys.txt");
  g_autoptr (PfoReport) trace = test_import_text ("   Start  Duration  Grid Size  Name\n"
                                                  "134.62ms  3.0000ms  (20 10 1)  ebb(float*) [94]\n"
                                                  "138.62ms  2.0000ms  (20 10 1)  ebb(float*) [99]\n");

  g_assert_cmpuint (nsys->runs->len, ==, 1);
  assert_seconds (test_run (nsys, 0), NULL, "void surge<float>(T1 *, int)", 2.4);
  assert_seconds (test_run (nsys, 0), "CUDA API Summary", "cudaMemcpy", 1);
  g_assert_true (isnan (test_sum_figure (test_run (nsys, 0), NULL, "poll", PFO_ROLE_SHARE)));
  assert_seconds (test_run (trace, 0), NULL, "ebb(float*)", 0.005);
  for (guint i = 0; i < G_N_ELEMENTS (nvprof); i++)
    {
      g_autoptr (PfoReport) report = test_import_fixture (nvprof[i]);

      g_assert_cmpuint (report->runs->len, ==, 1);
      g_assert_cmpint (pfo_run_find_profile (test_run (report, 0), NULL)->clock, ==, PFO_CLOCK_WALL);
      assert_seconds (test_run (report, 0), NULL, "surge(float*, int)", 1.5);
      assert_seconds (test_run (report, 0), "API calls", "cudaDeviceSynchronize", 2);
    }
}

static void
test_score_p (void)
{
  g_autoptr (PfoReport) regions = test_import_fixture ("table/scorep.txt");
  g_autoptr (PfoReport) types = test_import_text ("flt type  max_buf[B]  visits  time[s]  time[%]  region\n"
                                                  "     ALL       3,000      30     4.00    100.0  ALL\n"
                                                  "     MPI       1,000      10     1.00     25.0  MPI\n");

  g_assert_cmpuint (test_run (regions, 0)->functions->len, ==, 4);
  g_assert_cmpuint (regions->warnings->len, ==, 0);
  assert_seconds (test_run (regions, 0), NULL, "!$omp for @mesh.cc:43", 24);
  test_assert_figure (test_run (regions, 0), "double Mesh::area(int) const", PFO_ROLE_CALLS, 600000);
  g_assert_cmpuint (test_run (types, 0)->functions->len, ==, 1);
  g_assert_true (test_warns (types, "scorep-score -r"));
}

static void
test_markdown (void)
{
  g_autoptr (PfoReport) versions = test_import_fixture ("table/markdown.md");
  g_autoptr (PfoReport) remarks = test_import_text ("| Function | Self time | Total time |\n|-|-|-|\n"
                                                    "| a | ~3.0 s (30%) | 5 s (50%) |\n| b | <0.1 s | <0.1 s |\n"
                                                    "| c | 1 s (10%) | 1 s (10%) |\n");

  g_assert_cmpstr (test_run (versions, 1)->name, ==, "After");
  test_assert_figure (test_run (versions, 0), "Loom::weave<int>", PFO_ROLE_SHARE, 75);
  assert_seconds (test_run (versions, 1), NULL, "operator|", 0.2);
  assert_seconds (test_run (versions, 1), NULL, "__init__", 0.05);
  g_assert_true (test_warns (versions, "thousands"));
  test_assert_figure (test_run (remarks, 0), "a", PFO_ROLE_TOTAL_SHARE, 50);
  test_assert_figure (test_run (remarks, 0), "c", PFO_ROLE_SHARE, 10);
  g_assert_true (test_warns (remarks, "1 damaged"));
}

static void
test_versions_by_row (void)
{
  g_autoptr (PfoReport) labelled = test_import_text ("| | Self % | Function |\n|-|-|-|\n| master: | 41.5% | [.] a |\n"
                                                     "| updated: | 27.25% | [.] a |\n| | 3% | [.] b |\n");
  g_autoptr (PfoReport) titled = test_import_text ("Build,Function,Time (s)\ngcc,a,3\nclang,a,2\ngcc,b,1\nclang,b,2\n");
  g_autoptr (PfoReport) summed = test_import_text ("Thread,Function,Time (s)\n1,a,3\n2,a,2\n");

  test_assert_figure (test_run (labelled, 0), "a", PFO_ROLE_SHARE, 41.5);
  test_assert_figure (test_run (labelled, 1), "b", PFO_ROLE_SHARE, 3);
  g_assert_cmpstr (test_run (labelled, 1)->name, ==, "updated");
  g_assert_cmpuint (titled->runs->len, ==, 2);
  test_assert_figure (test_run (titled, 0), "a", PFO_ROLE_SHARE, 75);
  test_assert_figure (test_run (titled, 1), "a", PFO_ROLE_SHARE, 50);
  assert_seconds (test_run (summed, 0), NULL, "a", 5);
  g_assert_true (test_warns (summed, "line 3, is given their sum"));
}

static void
test_misleading_titles (void)
{
  g_autoptr (PfoReport) ratio = test_import_text ("Function,Total time (s),Vectorized (%)\na,3,20\nb,1,70\n");
  g_autoptr (PfoReport) running = test_import_text ("Name,Cumulative (s),Self (s)\na,0.6,0.6\nb,0.9,0.3\nc,1.0,0.1\n");

  test_assert_figure (test_run (ratio, 0), "a", PFO_ROLE_SHARE, 75);
  g_assert_true (test_warns (ratio, "from “Total time (s)” alone"));
  g_assert_true (isnan (test_sum_figure (test_run (running, 0), NULL, "c", PFO_ROLE_TOTAL_SHARE)));
}

static void
test_part_of_a_run (void)
{
  g_autoptr (PfoReport) top = test_import_text ("Function,tottime,cumtime\nmain,1,20\nsolve,4,10\n");
  g_autoptr (PfoReport) rest = test_import_text ("Function,Time (s)\nsolve,1\nOthers,3\n");

  test_assert_figure (test_run (top, 0), "solve", PFO_ROLE_SHARE, 20);
  test_assert_figure (test_run (top, 0), "solve", PFO_ROLE_TOTAL_SHARE, 50);
  g_assert_true (test_warns (top, "largest value of “cumtime”"));
  test_assert_figure (test_run (rest, 0), "solve", PFO_ROLE_SHARE, 25);
  g_assert_cmpuint (test_run (rest, 0)->functions->len, ==, 1);
}

static void
test_totals_alone (void)
{
  g_autoptr (PfoReport) report = test_import_text ("Function,Samples,%\nmain,99,99\nsolve,80,80\n");

  test_assert_figure (test_run (report, 0), "solve", PFO_ROLE_TOTAL_SHARE, 80);
  g_assert_true (isnan (test_sum_figure (test_run (report, 0), NULL, "solve", PFO_ROLE_SHARE)));
  g_assert_cmpfloat (pfo_run_find_profile (test_run (report, 0), NULL)->n_samples, ==, 100);
  g_assert_true (test_warns (report, "no self cost"));
}

static void
test_cells_without_costs (void)
{
  g_autoptr (PfoReport) pair =
      test_import_text ("| Function | Before | After |\n| a | 9% | 3% |\n| b | 6% | <0.1% |\n| c | 4% | gone |\n");
  g_autoptr (PfoReport) heap = test_import_text ("| Function | Flat | Flat% |\n| a | 1.5 MB | 50% |\n| b | 0 | 0% |\n");

  test_assert_figure (test_run (pair, 0), "b", PFO_ROLE_SHARE, 6);
  test_assert_figure (test_run (pair, 0), "c", PFO_ROLE_SHARE, 4);
  g_assert_true (isnan (test_sum_figure (test_run (pair, 1), NULL, "b", PFO_ROLE_SHARE)));
  test_assert_figure (test_run (heap, 0), "a", PFO_ROLE_SHARE, 50);
  g_assert_true (isnan (pfo_run_find_profile (test_run (heap, 0), NULL)->seconds));
  g_assert_cmpuint (pair->warnings->len + heap->warnings->len, ==, 0);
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
  g_test_add_func ("/sheet/vtune", test_vtune);
  g_test_add_func ("/sheet/nvidia", test_nvidia);
  g_test_add_func ("/sheet/score-p", test_score_p);
  g_test_add_func ("/sheet/markdown", test_markdown);
  g_test_add_func ("/sheet/misleading-titles", test_misleading_titles);
  g_test_add_func ("/sheet/versions-by-row", test_versions_by_row);
  g_test_add_func ("/sheet/part-of-a-run", test_part_of_a_run);
  g_test_add_func ("/sheet/cells-without-costs", test_cells_without_costs);
  g_test_add_func ("/sheet/totals-alone", test_totals_alone);
  return g_test_run ();
}
