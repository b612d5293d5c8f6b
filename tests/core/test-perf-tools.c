/* perf diff, perf annotate and perf stat. */
#include "support/test-files.h"
#include "support/test-reports.h"

static double
get_counter (const PfoReport *report, const char *event)
{
  const GArray *counters = test_run (report, 0)->counters;

  for (guint i = 0; i < counters->len; i++)
    if (g_str_equal (g_array_index (counters, PfoCounter, i).event, event))
      return g_array_index (counters, PfoCounter, i).count;
  return NAN;
}

static void
test_diff (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("perf/diff.txt");

  g_assert_cmpuint (report->runs->len, ==, 2);
  test_assert_figure (test_run (report, 0), "sift", PFO_ROLE_SHARE, 58.99);
  test_assert_figure (test_run (report, 1), "sift", PFO_ROLE_SHARE, 43.21);
  test_assert_figure (test_run (report, 1), "blk_update_request", PFO_ROLE_SHARE, 0.35);
  g_assert_true (isnan (test_sum_figure (test_run (report, 0), NULL, "blk_update_request", PFO_ROLE_SHARE)));
  g_assert_true (isnan (test_sum_figure (test_run (report, 1), NULL, "kfree", PFO_ROLE_SHARE)));
}

static void
test_diff_of_three (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("perf/diff-three.txt");

  g_assert_cmpstr (test_run (report, 1)->name, ==, "b.data");
  test_assert_figure (test_run (report, 2), "kfree", PFO_ROLE_SHARE, 0.46);
  g_assert_true (isnan (test_sum_figure (test_run (report, 1), NULL, "kfree", PFO_ROLE_SHARE)));
  test_assert_refused ("# Baseline/0 Delta/1 Delta/2 Symbol\n5.00% +1.00% [.] f\n", -1, PFO_ERROR_DAMAGED, "collapsed");
}

static void
test_diff_ratios (void)
{
  g_autoptr (PfoReport) periods = test_import_fixture ("perf/diff-periods.txt");
  g_autoptr (PfoReport) bare = test_import_text ("# Baseline  Ratio  Symbol\n  100.00%  1.500000  [.] f\n");

  test_assert_figure (test_run (periods, 1), "grind", PFO_ROLE_SHARE, 55.40);
  test_assert_figure (test_run (periods, 1), "grind", PFO_ROLE_SECONDS, 0.159);
  g_assert_cmpuint (bare->runs->len, ==, 1);
  g_assert_true (test_warns (bare, "-c delta"));
}

static void
test_annotate (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("perf/annotate.txt");
  const PfoProfile *profile = pfo_run_find_profile (test_run (report, 0), "cpu-clock");
  const PfoInstruction *hottest = &g_array_index (profile->instructions, PfoInstruction, 6);
  double on_line_5 = 0;

  test_assert_figure (test_run (report, 0), "sift", PFO_ROLE_SHARE, 100.0 * 128 / 216);
  g_assert_cmpstr (hottest->text, ==, "pxor   %xmm0,%xmm0");
  g_assert_cmphex (hottest->address, ==, 0x1184);
  g_assert_cmpfloat_with_epsilon (hottest->share, 100.0 * 88 / 216, 0.01);
  for (guint i = 0; i < profile->lines->len; i++)
    if (g_array_index (profile->lines, PfoLineCost, i).line == 5)
      on_line_5 += g_array_index (profile->lines, PfoLineCost, i).share;
  g_assert_cmpfloat_with_epsilon (on_line_5, 100.0 * 128 / 216, 0.01);
  g_assert_true (test_warns (report, "annotated functions"));
}

static void
test_annotate_without_counts (void)
{
  g_autoptr (PfoReport) report = test_import_text (" Percent |\tSource code & Disassembly of /opt/mill\n"
                                                   "         :\t0000000000400100 <sift(int)>:\n"
                                                   " /opt/mill.c:8\n"
                                                   "  100.00 :\t  400100:  ret\n"
                                                   "Sorted summary for file /opt/mill\n"
                                                   "  100.00 /opt/mill.c:20\n"
                                                   " Percent |\tSource code & Disassembly of /opt/mill\n"
                                                   "         :\t0000000000400200 <grind>:\n"
                                                   "  100.00 :\t  400200:  ret\n");

  g_assert_cmpuint (pfo_run_find_profile (test_run (report, 0), NULL)->lines->len, ==, 1);
  g_assert_cmpuint (pfo_run_function (test_run (report, 0), 0)->line, ==, 8);
  g_assert_true (test_warns (report, "no sample counts"));
}

static void
test_stat (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("perf/stat.txt");

  g_assert_cmpuint (test_run (report, 0)->profiles->len, ==, 0);
  g_assert_cmpfloat (test_run (report, 0)->elapsed, ==, 0.217835120);
  g_assert_cmpstr (pfo_run_get_fact (test_run (report, 0), PFO_FACT_COMMAND), ==, "./mill");
  g_assert_cmpfloat (get_counter (report, "task-clock"), ==, 217400000);
  g_assert_cmpfloat (get_counter (report, "cycles"), ==, 487884005);
  g_assert_true (isnan (get_counter (report, "branches")));
  g_assert_true (test_warns (report, "estimates"));
}

static void
test_stat_locales (void)
{
  g_autoptr (PfoReport) german = test_import_text (" Performance counter stats for 'mill':\n"
                                                   "   1.205      page-faults\n"
                                                   "   2,500000000 seconds time elapsed\n");
  g_autoptr (PfoReport) french = test_import_text (" Performance counter stats for 'mill':\n"
                                                   "   1\u202f205,50 msec task-clock\n"
                                                   "   12\u202f345\u202f678      cycles\n");

  g_assert_cmpfloat (get_counter (german, "page-faults"), ==, 1205);
  g_assert_cmpfloat (get_counter (french, "task-clock"), ==, 1205500000);
  g_assert_cmpfloat (get_counter (french, "cycles"), ==, 12345678);
}

static void
test_stat_for_machines (void)
{
  g_autoptr (PfoReport) intervals = test_import_text ("1.000100000,CPU0,40,,cpu/event=0x3c,umask=0/,1000,100.00,,\n"
                                                      "1.000100000,CPU0,<not counted>,,branches,0,100.00,,\n"
                                                      "2.000200000,CPU1,2,,cpu/event=0x3c,umask=0/,1000,100.00,,\n");
  g_autoptr (PfoReport) json =
      test_import_text ("{\"counter-value\" : \"1.500000\", \"unit\" : \"msec\", \"event\" : \"task-clock\"}\n");

  g_assert_cmpfloat (get_counter (intervals, "cpu/event=0x3c,umask=0/"), ==, 42);
  g_assert_cmpfloat (test_run (intervals, 0)->elapsed, ==, 2.0002);
  g_assert_cmpfloat (get_counter (json, "task-clock"), ==, 1500000);
}

static void
test_diff_without_heading (void)
{
  g_autoptr (PfoReport) report = test_import_text (
      "  70.00%  -20.00%  mill  [.] grind\n          +50.00%  mill  [.] sift\n  30.00%           mill  [.] pack\n");
  g_autoptr (PfoReport) joined = test_import_text ("90.00%  +1.00%  [.] grind\n\n80.00%  +1.00%  [.] grind\n");

  g_assert_true (test_warns (joined, "170.00%"));
  test_assert_figure (test_run (report, 0), "pack", PFO_ROLE_SHARE, 30);
  test_assert_figure (test_run (report, 1), "grind", PFO_ROLE_SHARE, 50);
  g_assert_cmpstr (pfo_run_get_module_name (test_run (report, 1), 0), ==, "mill");
}

static void
test_diff_with_separators (void)
{
  const char *const separators[] = { "\t", ";", "||" };
  g_auto (GStrv) cells = g_strsplit ("# Baseline&Delta Abs&Shared Object&Symbol\n70.00%&-20.00%&mill&[.] grind\n"
                                     "&+50.00%&mill&[.] sift\n30.00%&&mill&[.] pack\n",
                                     "&", -1);

  for (guint i = 0; i < G_N_ELEMENTS (separators); i++)
    {
      g_autofree char *text = g_strjoinv (separators[i], cells);
      g_autoptr (PfoReport) report = test_import_text (text);

      g_assert_cmpuint (report->runs->len, ==, 2);
      test_assert_figure (test_run (report, 0), "pack", PFO_ROLE_SHARE, 30);
      test_assert_figure (test_run (report, 1), "grind", PFO_ROLE_SHARE, 50);
      test_assert_figure (test_run (report, 1), "sift", PFO_ROLE_SHARE, 50);
      g_assert_cmpstr (pfo_run_get_module_name (test_run (report, 1), 0), ==, "mill");
    }
}

static void
test_two_diffs (void)
{
  g_autoptr (GString) text = test_fixture_text ("perf/diff.txt");
  g_autoptr (PfoReport) report = test_import_text (g_string_append (text, text->str)->str);

  g_assert_cmpuint (report->runs->len, ==, 4);
  g_assert_cmpstr (test_run (report, 2)->name, ==, "baseline (2)");
  test_assert_figure (test_run (report, 3), "sift", PFO_ROLE_SHARE, 43.21);
}

static void
test_annotate_stdio2 (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("perf/annotate-stdio2.txt");
  const PfoProfile *profile = pfo_run_find_profile (test_run (report, 0), "cpu-clock");
  const PfoInstruction *loop = &g_array_index (profile->instructions, PfoInstruction, 1);

  test_assert_figure (test_run (report, 0), "grind", PFO_ROLE_SHARE, 75);
  test_assert_figure (test_run (report, 0), "sift", PFO_ROLE_SAMPLES, 50);
  g_assert_cmpuint (profile->instructions->len, ==, 6);
  g_assert_cmpstr (loop->text, ==, "addsd    (%rdi),%xmm0");
  g_assert_cmpfloat (loop->share, ==, 60);
  g_assert_cmpuint (loop->line, ==, 12);
}

static void
test_annotate_screen (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("Samples: 2K of event 'cycles', 4000 Hz, Event count (approx.): 9000\n"
                        "grind  /opt/mill [Percent: global period]\n  10.00 │      push   %rbp\n        │3d:   mov    "
                        "$0x0,%eax\n  30.00 │    ↑ jne    3d\n");

  g_assert_cmpuint (report->warnings->len, ==, 0);
  test_assert_figure (test_run (report, 0), "grind", PFO_ROLE_SHARE, 40);
  g_assert_cmpuint (pfo_run_find_profile (test_run (report, 0), "cycles")->instructions->len, ==, 3);
}

static void
test_stat_of_hybrid_cores (void)
{
#define COUNTS "':\n  1,000  cpu_atom/cycles/  (10.00%)\n  3,000  cpu_core/cycles/  (90.00%)\n"
  g_autoptr (PfoReport) program = test_import_text (" Performance counter stats for 'mill" COUNTS);
  g_autoptr (PfoReport) system = test_import_text (" Performance counter stats for 'system wide" COUNTS);

  g_assert_cmpfloat (get_counter (program, "cycles"), ==, 2800);
  g_assert_cmpfloat (get_counter (system, "cycles"), ==, 4000);
}

static void
test_stat_twice (void)
{
#define LINES "5,,cycles,900,100.00,,\n7,,branches,900,100.00,,\n"
  g_autoptr (PfoReport) report = test_import_text (LINES LINES);

  g_assert_cmpuint (report->runs->len, ==, 2);
  g_assert_cmpfloat (get_counter (report, "cycles"), ==, 5);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-tools/diff", test_diff);
  g_test_add_func ("/perf-tools/diff-of-three", test_diff_of_three);
  g_test_add_func ("/perf-tools/diff-ratios", test_diff_ratios);
  g_test_add_func ("/perf-tools/annotate", test_annotate);
  g_test_add_func ("/perf-tools/annotate-without-counts", test_annotate_without_counts);
  g_test_add_func ("/perf-tools/stat", test_stat);
  g_test_add_func ("/perf-tools/stat-locales", test_stat_locales);
  g_test_add_func ("/perf-tools/stat-for-machines", test_stat_for_machines);
  g_test_add_func ("/perf-tools/diff-without-heading", test_diff_without_heading);
  g_test_add_func ("/perf-tools/diff-with-separators", test_diff_with_separators);
  g_test_add_func ("/perf-tools/two-diffs", test_two_diffs);
  g_test_add_func ("/perf-tools/annotate-stdio2", test_annotate_stdio2);
  g_test_add_func ("/perf-tools/annotate-screen", test_annotate_screen);
  g_test_add_func ("/perf-tools/stat-of-hybrid-cores", test_stat_of_hybrid_cores);
  g_test_add_func ("/perf-tools/stat-twice", test_stat_twice);
  return g_test_run ();
}
