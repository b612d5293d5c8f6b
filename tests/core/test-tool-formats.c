/* The tables and files of profilers other than perf and MAQAO, and the formats that are refused by name. */
#include "support/test-files.h"
#include "support/test-reports.h"

static const PfoProfile *
get_profile (const PfoReport *report, guint run)
{
  return pfo_run_find_profile (test_run (report, run), NULL);
}

static void
test_pprof_top (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("table/pprof-top.txt");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpfloat (get_profile (report, 0)->seconds, ==, 4);
  test_assert_figure (run, "main.(*Deck).Load", PFO_ROLE_TOTAL_SHARE, 87.5);
  test_assert_figure (run, "main.lash[go.shape.int]", PFO_ROLE_SHARE, 25);
  test_assert_figure (run, "runtime.memmove", PFO_ROLE_SECONDS, 0.3);
}

static void
test_pprof_listings (void)
{
  g_autoptr (PfoReport) after_list =
      test_import_text ("Total: 9MB\n(pprof) top\n3s of 4s total (75%)\n3s 75% 75% 3s 75% a\n");

  test_assert_figure (test_run (after_list, 0), "a", PFO_ROLE_SECONDS, 3);

  g_autoptr (PfoReport) heap =
      test_import_text ("Type: inuse_space\nShowing nodes accounting for 1.50MB, 75% of 2MB total\n"
                        " flat flat% sum% cum cum%\n 1MB 50% 50% 1MB 50% a\n 512kB 25% 75% 2MB 100% b\n");
  g_autoptr (PfoReport) tree = test_import_text ("      flat  flat%   sum%   cum   cum%   calls calls% + context\n"
                                                 "                                          3s   100% |   main\n"
                                                 "        3s 75.00% 75.00%    3s 75.00%              | a\n");
  g_autoptr (PfoReport) lines = test_import_text ("flat flat% sum% cum cum%\n3s 60% 60% 3s 60% a /m/a.go:7\n"
                                                  "2s 40% 100% 5s 100% a /m/a.go:9 (inline)\n");
  g_autoptr (PfoReport) pair = test_import_text ("Before:\nflat flat% sum% cum cum%\n3s 60% 60% 3s 60% a\n"
                                                 "After:\nflat flat% sum% cum cum%\n1s 25% 25% 1s 25% a\n");

  test_assert_figure (test_run (heap, 0), "b", PFO_ROLE_COUNT, 512 * 1024);
  g_assert_true (isnan (get_profile (heap, 0)->seconds));
  g_assert_cmpuint (test_run (tree, 0)->functions->len, ==, 1);
  test_assert_figure (test_run (tree, 0), "a", PFO_ROLE_SECONDS, 3);
  test_assert_figure (test_run (lines, 0), "a", PFO_ROLE_SHARE, 100);
  g_assert_cmpuint (get_profile (lines, 0)->lines->len, ==, 2);
  g_assert_cmpstr (test_run (pair, 1)->name, ==, "After");
  g_assert_cmpfloat (get_profile (pair, 1)->seconds, ==, 4);
  test_assert_refused ("flat flat% sum% cum cum%\n-3s 60% 60% -3s 60% a\n", -1, PFO_ERROR_DAMAGED, "difference");
}

/* The two fixtures are of one run. */
static void
test_python (void)
{
  static const char *const names[] = { "table/cprofile.txt", "stacks/python.pstats" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autoptr (PfoReport) report = test_import_fixture (names[i]);
      const PfoRun *run = test_run (report, 0);

      g_assert_cmpuint (report->warnings->len, ==, 0);
      g_assert_cmpfloat (get_profile (report, 0)->seconds, ==, 5);
      g_assert_cmpint (get_profile (report, 0)->clock, ==, PFO_CLOCK_WALL);
      test_assert_figure (run, "knead", PFO_ROLE_SHARE, 60);
      test_assert_figure (run, "knead", PFO_ROLE_TOTAL_SHARE, 70);
      test_assert_figure (run, "knead", PFO_ROLE_CALLS, 1000);
      test_assert_figure (run, "{built-in method math.sqrt}", PFO_ROLE_SECONDS, 0.5);
      g_assert_cmpstr (pfo_run_get_module_name (run, 1), ==, "bake.py");
      g_assert_cmpuint (pfo_run_function (run, 1)->line, ==, 12);
    }
}

static void
test_cprofile_without_title (void)
{
  g_autoptr (PfoReport) report = test_import_text ("ncalls tottime percall cumtime percall filename:lineno(function)\n"
                                                   "1 1.0 1.0 4.0 4.0 /x/oven/__init__.py:1(<module>)\n");

  test_assert_figure (test_run (report, 0), "<module>", PFO_ROLE_SHARE, 25);
  g_assert_cmpstr (pfo_run_get_module_name (test_run (report, 0), 0), ==, "oven/__init__.py");
  g_assert_true (test_warns (report, "total time is missing"));
}

static void
test_gprofng (void)
{
  g_autoptr (PfoReport) plain = test_import_fixture ("table/gprofng.txt");
  g_autoptr (PfoReport) compared = test_import_fixture ("table/gprofng-compare.txt");

  test_assert_figure (test_run (plain, 0), "grind", PFO_ROLE_SHARE, 66.67);
  test_assert_figure (test_run (plain, 0), "mill", PFO_ROLE_TOTAL_SHARE, 100);
  g_assert_true (isnan (test_sum_figure (test_run (plain, 0), NULL, "<Total>", PFO_ROLE_SHARE)));
  g_assert_cmpuint (compared->runs->len, ==, 2);
  g_assert_cmpstr (test_run (compared, 1)->name, ==, "new.er");
  g_assert_cmpfloat (get_profile (compared, 1)->seconds, ==, 2);
  test_assert_figure (test_run (compared, 0), "grind", PFO_ROLE_TOTAL_SHARE, 100);
  test_assert_figure (test_run (compared, 1), "grind", PFO_ROLE_SECONDS, 1);
  test_assert_refused ("Excl. Total   Excl. Total    Name\nCPU           CPU\n sec.      %   delta      %\n"
                       "4.000 100.00  -2.000 100.00  <Total>\n",
                       -1, PFO_ERROR_DAMAGED, "-compare on");
}

static void
test_marked_rows (void)
{
  static const char *const pastes[] = {
    "flat flat% sum% cum cum%\n1s 25% 25% 1s 25% b\n=> 3s 75% 100% 3s 75% a  <-- here\n",
    "ncalls tottime percall cumtime percall\n1 1.0 1.0 1.0 1.0 m.py:2(b)\n* 1 3.0 3.0 3.0 3.0 m.py:1(a) <== slow\n",
    "Excl. Total   Name\nCPU\n sec.      %\n4.000 100.00  <Total>\n→ 3.000  75.00  a ← why?\n",
    "Time(%)  Time  Name\n25.00%  1.0s  b\n--> 75.00%  3.0s  a <<<\n",
  };

  for (guint i = 0; i < G_N_ELEMENTS (pastes); i++)
    {
      g_autoptr (PfoReport) report = test_import_text (pastes[i]);

      test_assert_figure (test_run (report, 0), "a", PFO_ROLE_SHARE, 75);
    }
}

static void
test_flame_graph (void)
{
  g_autoptr (GString) text = test_fixture_text ("stacks/flame.svg");

  /* The second round is of an icicle graph. */
  for (guint round = 0; round < 2; round++)
    {
      g_string_replace (text, "y=\"", round > 0 ? "y=\"-" : "y=\"", 0);

      g_autoptr (PfoReport) report = test_import_text (text->str);

      g_assert_cmpuint (report->warnings->len, ==, 0);
      test_assert_figure (test_run (report, 0), "grind", PFO_ROLE_SHARE, 55);
      test_assert_figure (test_run (report, 0), "grind", PFO_ROLE_TOTAL_SHARE, 75);
      test_assert_figure (test_run (report, 0), "Sieve<int>::shake(int, char)", PFO_ROLE_COUNT, 700);
    }
  g_string_replace (text, " (400 samples, 20.00%)", "", 1);

  g_autoptr (PfoReport) untitled = test_import_text (text->str);

  g_assert_true (test_warns (untitled, "1 damaged"));
  test_assert_refused (text->str, (gssize) text->len - 20, PFO_ERROR_DAMAGED, "cut off");
  g_string_replace (text, "main (2,000 samples, 100.00%)", "all (2,000 samples, 100%)", 1);
  test_assert_refused (text->str, -1, PFO_ERROR_DAMAGED, "one frame");
}

static void
test_firefox (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/firefox.json");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (run->threads->len, ==, 2);
  g_assert_cmpint (get_profile (report, 0)->clock, ==, PFO_CLOCK_WALL);
  test_assert_figure (run, "wait", PFO_ROLE_SECONDS, 0.012);
  test_assert_figure (run, "main", PFO_ROLE_TOTAL_SHARE, 90);
  g_assert_cmpfloat_with_epsilon (test_sum_figure (run, "cpu", "grind", PFO_ROLE_SHARE), 75, 1e-9);
  g_assert_true (test_warns (report, "waiting in 60%"));
}

static void
test_firefox_shared_tables (void)
{
  g_autoptr (PfoReport) report = test_import_text (
      "{\"meta\": {\"interval\": 1, \"preprocessedProfileVersion\": 60},"
      "\"threads\": [{\"samples\": {\"stack\": [1, 1, 1, 0, null], \"weight\": null}}],"
      "\"libs\": [{\"name\": \"gone.so\", \"path\": \"/none/gone.so\", \"codeId\": \"0123456789abcdef\"}],"
      "\"shared\": {\"stringArray\": [\"main\", \"0x1a0\"], \"stackTable\": {\"prefix\": [null, 0], \"frame\": [0, 1]},"
      "\"frameTable\": {\"func\": [0, 1], \"address\": [-1, 416]}, \"resourceTable\": {\"lib\": [0]},"
      "\"funcTable\": {\"name\": [0, 1], \"resource\": [-1, 0]}}}");

  test_assert_figure (test_run (report, 0), "0x1a0", PFO_ROLE_SHARE, 75);
  g_assert_true (test_warns (report, "not found: gone.so"));
}

static void
test_refused_by_name (void)
{
  static const char *const cases[][2] = {
    { "\tThu Jan  2 03:04 2031 Time and Allocation Profiling Report  (Final)\n", "ghc-prof-flamegraph" },
    { " [JavaScript]:\n   ticks  total  nonlib   name\n  66  66.0%  82.5%  sow\n", "node --cpu-prof" },
    { "{\"traceEvents\": [{\"name\": \"sow\", \"ph\": \"X\", \"ts\": 1, \"dur\": 2}]}", "Chrome trace" },
    { "desc: (none)\ncmd: ./sow\nsnapshot=0\nmem_heap_B=0\n", "Massif" },
    { "Total: 1s\nROUTINE ======================== main.sow in sow.go\n", "pprof -top" },
    { "Index  % CPU Time:Total  CPU Time:Self  CPU Time:Children  Name\n[1]    100.0  1.0  3.0  sow\n",
      "-report hotspots" },
    { "==7== Profiling result:\n==7== Metric result:\n", "nvprof" },
    { "{\"dhatFileVersion\": 2}\n", "DHAT" },
    { "  9.10   -2.1   7.00   perf-profile.self.cycles-pp.tow\n", "kernel test robot" },
    { "[{\"pid\":1,\"ph\":\"M\"}]\n", "Chrome trace" },
    { "Line #      Hits         Time  Per Hit   % Time  Line Contents\n", "line_profiler" },
    { "<!DOCTYPE html>\n<html><script>const cpool = [\n'all'];</script></html>\n", "jfrconv" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    test_assert_refused (cases[i][0], -1, PFO_ERROR_UNKNOWN_FORMAT, cases[i][1]);
  test_assert_refused ("FLR\0\0\2\0\1", 8, PFO_ERROR_UNKNOWN_FORMAT, "Flight Recorder");
  test_assert_refused ("gmon\1\0\0\0", 8, PFO_ERROR_UNKNOWN_FORMAT, "gprof PROGRAM");

  /* The refusal comes before the end of the compressed data, which is not therefore cut off. */
  g_autoptr (GString) trace = g_string_new ("{\"traceEvents\": [");

  for (guint i = 0; trace->len < 1 << 21; i++)
    g_string_append_printf (trace, "%u,", i);

  g_autoptr (GBytes) packed = test_gzip (trace->str, trace->len);

  test_assert_refused (g_bytes_get_data (packed, NULL), (gssize) g_bytes_get_size (packed), PFO_ERROR_UNKNOWN_FORMAT,
                       "Chrome trace");

  /* A magic number may also begin a name. */
  g_autoptr (PfoReport) stacks = test_import_text ("gmond;poll 3\n");

  test_assert_figure (test_run (stacks, 0), "poll", PFO_ROLE_SHARE, 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tool-formats/pprof-top", test_pprof_top);
  g_test_add_func ("/tool-formats/pprof-listings", test_pprof_listings);
  g_test_add_func ("/tool-formats/python", test_python);
  g_test_add_func ("/tool-formats/cprofile-without-title", test_cprofile_without_title);
  g_test_add_func ("/tool-formats/gprofng", test_gprofng);
  g_test_add_func ("/tool-formats/flame-graph", test_flame_graph);
  g_test_add_func ("/tool-formats/firefox", test_firefox);
  g_test_add_func ("/tool-formats/firefox-shared-tables", test_firefox_shared_tables);
  g_test_add_func ("/tool-formats/refused-by-name", test_refused_by_name);
  g_test_add_func ("/tool-formats/marked-rows", test_marked_rows);
  return g_test_run ();
}
