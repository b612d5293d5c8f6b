/* The readers of folded stacks, perf script, callgrind, gprof, pprof, speedscope and V8 profiles. */
#include <string.h>

#include "model/pfo-limits.h"
#include "support/test-files.h"
#include "support/test-reports.h"

#define SAMPLE(time) "bakery   700  " time ":       1000 cycles: \n"
#define FRAME(name) "\t            1200 " name "+0x10 (/opt/bakery)\n"

static const PfoProfile *
first_profile (const PfoReport *report)
{
  return pfo_run_find_profile (test_run (report, 0), NULL);
}

static double
line_share (const PfoReport *report, const char *file, guint line)
{
  const GArray *lines = first_profile (report)->lines;
  double share = 0;

  for (guint i = 0; i < lines->len; i++)
    if (g_array_index (lines, PfoLineCost, i).line == line
        && g_str_equal (g_array_index (lines, PfoLineCost, i).file, file))
      share += g_array_index (lines, PfoLineCost, i).share;
  return share;
}

static guint
count_functions (const PfoRun *run, const char *symbol, const char *module)
{
  guint count = 0;

  for (PfoId f = 0; f < run->functions->len; f++)
    count += g_str_equal (pfo_run_function (run, f)->symbol, symbol)
             && g_strcmp0 (pfo_run_get_module_name (run, f), module) == 0;
  return count;
}

static void
test_folded (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/folded.txt");
  const PfoRun *run = test_run (report, 0);

  test_assert_figure (run, "knead", PFO_ROLE_TOTAL_SHARE, 40);
  test_assert_figure (run, "operator new(unsigned long)", PFO_ROLE_COUNT, 25);
  test_assert_figure (run, "bake", PFO_ROLE_SHARE, 15);
  g_assert_cmpuint (count_functions (run, "read", "[kernel]"), ==, 1);
  g_assert_true (isnan (first_profile (report)->seconds));
  g_assert_cmpuint (report->warnings->len, ==, 0);
}

static void
test_folded_pairs (void)
{
  g_autoptr (PfoReport) pairs = test_import_text ("main;mix 3 1\nmain;bake 1 3\n");
  g_autoptr (PfoReport) numbered = test_import_text ("main;oven 2 3\nmain;bake 1\n");

  g_assert_cmpuint (pairs->runs->len, ==, 2);
  test_assert_figure (test_run (pairs, 0), "mix", PFO_ROLE_SHARE, 75);
  test_assert_figure (test_run (pairs, 1), "mix", PFO_ROLE_SHARE, 25);
  test_assert_figure (test_run (numbered, 0), "oven 2", PFO_ROLE_SHARE, 75);
}

static void
test_folded_damage (void)
{
  g_autoptr (PfoReport) report = test_import_text ("a;b 1\na;c 1\na;d inf\na;e -4\na;b 2\n");
  g_autoptr (GString) deep = g_string_new (NULL);

  test_assert_figure (test_run (report, 0), "b", PFO_ROLE_SHARE, 75);
  g_assert_true (test_warns (report, "2 damaged"));
  for (guint i = 0; i < PFO_LIMIT_STACK_DEPTH; i++)
    g_string_append (deep, "f;");
  g_string_append (deep, "g 1\n");
  test_assert_refused (deep->str, -1, PFO_ERROR_LIMIT, "200000 frames");
}

static void
test_script (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/script.txt");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpfloat_with_epsilon (first_profile (report)->seconds, 0.01, 1e-12);
  g_assert_cmpfloat (first_profile (report)->n_samples, ==, 3);
  test_assert_figure (run, "bake", PFO_ROLE_SHARE, 30);
  test_assert_figure (run, "main", PFO_ROLE_TOTAL_SHARE, 40);
  g_assert_cmpfloat (test_sum_figure (run, "page-faults", "tick(int, char const*)", PFO_ROLE_COUNT), ==, 7);
  g_assert_cmpuint (count_functions (run, "heat", "bakery"), ==, 1);
  g_assert_cmpuint (count_functions (run, "tick(int, char const*)", "libtimer.so"), ==, 1);
  g_assert_cmpfloat_with_epsilon (line_share (report, "oven.h", 21), 30, 1e-9);
  g_assert_cmpuint (run->threads->len, ==, 2);
  g_assert_cmpstr (pfo_run_thread (run, 0)->name, ==, "bakery");
  g_assert_cmpstr (pfo_run_thread (run, 1)->name, ==, "Oven Timer 2");
  g_assert_cmpstr (pfo_run_get_fact (run, PFO_FACT_HOST), ==, "oven");
}

static void
test_script_flat (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/script-flat.txt");

  test_assert_figure (test_run (report, 0), "fade", PFO_ROLE_SHARE, 12.5);
  g_assert_cmpstr (first_profile (report)->event, ==, "cycles:u");
  g_assert_cmpstr (pfo_run_thread (test_run (report, 0), 1)->name, ==, "tmux: server");
  g_assert_false (first_profile (report)->has_stacks);
}

static void
test_script_without_periods (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("bakery 700 cpu-clock: \n" FRAME ("mix") "\nbakery 700 cpu-clock: \n" FRAME ("bake"));

  test_assert_figure (test_run (report, 0), "bake", PFO_ROLE_SHARE, 50);
  g_assert_true (isnan (first_profile (report)->seconds));
}

static void
test_script_tabs_expanded (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("\n                    1200 mix\n                    1100 main\n\n"
                        "\n                    1300 bake\n                    1100 main\n\n");

  test_assert_figure (test_run (report, 0), "mix", PFO_ROLE_SHARE, 50);
  test_assert_figure (test_run (report, 0), "main", PFO_ROLE_TOTAL_SHARE, 100);
}

static void
test_script_java_chain (void)
{
  g_autoptr (PfoReport) report =
      test_import_text (SAMPLE ("1.000000") "\t1200 LOven;::bake->LOven;::heat+0x4 (/tmp/perf-7.map)\n");

  test_assert_figure (test_run (report, 0), "LOven;::bake", PFO_ROLE_SHARE, 100);
  g_assert_true (pfo_run_frame (test_run (report, 0), 1)->inlined);
}

static void
test_script_damage (void)
{
  /* The second sample has lost its first line, and the last is cut. */
  g_autoptr (PfoReport) report = test_import_text (
      SAMPLE ("1.000000") FRAME ("mix") FRAME ("main") "\n" FRAME ("stray") "\n" SAMPLE ("1.000200") FRAME ("bake")
          FRAME ("main") "\n" SAMPLE ("1.000300") FRAME ("mix") "\t            1100 ma");

  test_assert_figure (test_run (report, 0), "mix", PFO_ROLE_SHARE, 50);
  test_assert_figure (test_run (report, 0), "main", PFO_ROLE_TOTAL_SHARE, 100);
  g_assert_true (isnan (test_sum_figure (test_run (report, 0), NULL, "stray", PFO_ROLE_TOTAL_SHARE)));
  g_assert_true (test_warns (report, "1 damaged"));
  g_assert_true (test_warns (report, "cut off"));
  test_assert_refused (SAMPLE ("1.000000") SAMPLE ("1.000100"), -1, PFO_ERROR_DAMAGED, "ip and sym");
}

static void
test_callgrind (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/callgrind.out");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  test_assert_figure (run, "knead", PFO_ROLE_COUNT, 500);
  test_assert_figure (run, "knead", PFO_ROLE_TOTAL_SHARE, 70);
  test_assert_figure (run, "knead", PFO_ROLE_CALLS, 4);
  test_assert_figure (run, "main", PFO_ROLE_TOTAL_SHARE, 100);
  g_assert_cmpfloat (test_sum_figure (run, "Dr", "knead", PFO_ROLE_COUNT), ==, 60);
  g_assert_cmpfloat_with_epsilon (line_share (report, "dough.h", 2), 20, 1e-9);
  g_assert_cmpfloat_with_epsilon (line_share (report, "mix.c", 8), 30, 1e-9);
}

static void
test_callgrind_other_writers (void)
{
  g_autoptr (PfoReport) script =
      test_import_text ("events: Ticks\nfl=a.py\nfn=run\n1 10\ncfn=run\ncfl=b.py\ncalls=1 1\n2 30\n"
                        "fl=b.py\nfn=run\n1 30\ncfl=a.py\ncfn=run\ncalls=1 1\n2 5\n");
  g_autoptr (PfoReport) cache =
      test_import_text ("cmd: ./a\nevents: Ir\nfl=a.c\nfn=f\n1 10\nfl=a.h\nfn=f\n1 30\nsummary: 80\n");

  g_assert_cmpuint (count_functions (test_run (script, 0), "run", NULL), ==, 2);
  g_assert_true (test_warns (script, "upper bounds"));
  g_assert_cmpuint (count_functions (test_run (cache, 0), "f", NULL), ==, 1);
  test_assert_figure (test_run (cache, 0), "f", PFO_ROLE_SHARE, 50);
  g_assert_true (test_warns (cache, "cut off"));
  test_assert_refused ("events: A\nfn=f\n1 1\nevents: B\n", -1, PFO_ERROR_DAMAGED, "line 4");
}

static void
test_gprof (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/gprof.txt");
  g_autoptr (PfoReport) graph = test_import_text ("index % time    self  children    called     name\n"
                                                  "[1]    100.0    1.00    3.00                 main [1]\n"
                                                  "                3.00    0.00       2/2           bake [2]\n"
                                                  "-----------------------------------------------\n"
                                                  "[2]     75.0    3.00    0.00       2+5       bake [2]\n");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpuint (run->functions->len, ==, 4);
  g_assert_cmpuint (first_profile (report)->edges->len, ==, 4);
  g_assert_cmpfloat (first_profile (report)->n_samples, ==, 400);
  test_assert_figure (run, "punch(int, double)", PFO_ROLE_SECONDS, 1);
  test_assert_figure (run, "main", PFO_ROLE_TOTAL_SHARE, 100);
  g_assert_true (isnan (test_sum_figure (run, NULL, "main", PFO_ROLE_CALLS)));
  test_assert_figure (test_run (graph, 0), "bake", PFO_ROLE_SHARE, 75);
  test_assert_figure (test_run (graph, 0), "bake", PFO_ROLE_CALLS, 7);
}

/* The fixture has 6 samples in heat, inlined in bake; 3 in main; and 1 at an address without a name. */
static void
test_pprof (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/pprof.pb");
  g_autofree char *path = test_fixture_path ("stacks/pprof.pb");
  g_autofree char *data = NULL;
  const PfoRun *run = test_run (report, 0);
  gsize length;

  g_assert_cmpstr (first_profile (report)->event, ==, "cpu");
  g_assert_cmpint (first_profile (report)->clock, ==, PFO_CLOCK_CPU);
  g_assert_cmpfloat (first_profile (report)->n_samples, ==, 10);
  test_assert_figure (run, "main.heat", PFO_ROLE_SECONDS, 0.06);
  test_assert_figure (run, "main.bake", PFO_ROLE_SHARE, 0);
  test_assert_figure (run, "main.bake", PFO_ROLE_TOTAL_SHARE, 60);
  test_assert_figure (run, "0x0000000000004010", PFO_ROLE_SHARE, 10);
  g_assert_true (g_file_get_contents (path, &data, &length, NULL));
  test_assert_refused (data, (gssize) length - 3, PFO_ERROR_DAMAGED, "cut off");
}

static void
test_speedscope (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/speedscope.json");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpfloat_with_epsilon (first_profile (report)->seconds, 0.1, 1e-9);
  g_assert_cmpuint (count_functions (run, "mix", NULL), ==, 2);
  test_assert_figure (run, "crème 🍰", PFO_ROLE_SHARE, 30);
  test_assert_figure (run, "main", PFO_ROLE_SHARE, 10);
  g_assert_cmpfloat_with_epsilon (line_share (report, "bakery.py", 12), 20, 1e-6);
  g_assert_cmpstr (pfo_run_thread (run, 1)->name, ==, "Timer");
}

static void
test_json_damage (void)
{
  g_autofree char *brackets = g_strnfill (100000, '[');
  g_autofree char *deep = g_strconcat ("{\"shared\":{\"frames\":[],\"x\":", brackets, NULL);
  g_autoptr (PfoReport) report = test_import_text (
      "{\"shared\":{\"frames\":[{\"name\":\"a\"}]},\"profiles\":[{\"samples\":[[0],[7],[0]],\"weights\":[1,1,-1]}]}");

  g_assert_true (test_warns (report, "2 damaged"));
  test_assert_refused (deep, -1, PFO_ERROR_LIMIT, "limit of 256");
  test_assert_refused ("{\"shared\":{\"frames\":[\n{\"name\":\"a", -1, PFO_ERROR_DAMAGED,
                       "line 2: the JSON is cut off");
}

static void
test_cpuprofile (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/v8.cpuprofile");
  g_autoptr (PfoReport) old =
      test_import_text ("{\"head\":{\"functionName\":\"(root)\",\"children\":[{\"functionName\":\"mix\",\"children\":"
                        "[{\"functionName\":\"bake\",\"hitCount\":3,\"children\":[]}],\"hitCount\":1}]},\"startTime\":"
                        "10,\"endTime\":12}");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpfloat_with_epsilon (first_profile (report)->seconds, 0.005, 1e-9);
  test_assert_figure (run, "mix", PFO_ROLE_SHARE, 40);
  test_assert_figure (run, "mix", PFO_ROLE_TOTAL_SHARE, 100);
  g_assert_cmpuint (count_functions (run, "(anonymous)", NULL), ==, 2);
  g_assert_cmpfloat_with_epsilon (line_share (report, "/opt/my bakery/app.js", 11), 30, 1e-6);
  test_assert_figure (test_run (old, 0), "bake", PFO_ROLE_SECONDS, 1.5);
  test_assert_figure (test_run (old, 0), "mix", PFO_ROLE_TOTAL_SHARE, 100);
}

static void
test_two_in_one_paste (void)
{
  static const char *const reports[] = {
    "main;mix 3\nmain;bake 1\n",
    SAMPLE ("1.000000") FRAME ("mix") FRAME ("main") "\n",
    "events: Ir\nfn=mix\n1 10\n",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (reports); i++)
    {
      g_autofree char *text = g_strconcat ("Before:\n", reports[i], "After the change:\n", reports[i], "$ cat third\n",
                                           reports[i], "$ \n", NULL);
      g_autoptr (PfoReport) report = test_import_text (text);

      g_assert_cmpuint (report->runs->len, ==, 3);
      g_assert_cmpuint (report->warnings->len, ==, 0);
    }
}

static void
test_callgrind_table (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/callgrind-table.txt");
  g_autoptr (PfoReport) inclusive =
      test_import_text ("100  PROGRAM TOTALS\n Ir  file:function\n-----\n100  *  m.c:main [/mill]\n 60  >  m.c:grind "
                        "(1x) [/mill]\n 60  *  m.c:grind [/mill]\n");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (run->functions->len, ==, 3);
  test_assert_figure (run, "Mill::grind(int)", PFO_ROLE_SHARE, 70);
  test_assert_figure (run, "sift", PFO_ROLE_COUNT, 2500);
  g_assert_cmpfloat (test_sum_figure (run, "Dr", "sift", PFO_ROLE_SHARE), ==, 50);
  test_assert_figure (test_run (inclusive, 0), "grind", PFO_ROLE_TOTAL_SHARE, 60);
  g_assert_true (isnan (test_sum_figure (test_run (inclusive, 0), NULL, "grind", PFO_ROLE_SHARE)));
}

static void
test_callgrind_contexts (void)
{
  g_autoptr (PfoReport) report = test_import_text ("creator: callgrind-3.19\nevents: Ir\nfn=sift'grind'main\n1 "
                                                   "30\nfn=sift'main\n1 20\nfn=Bag<'a>::put'main\n1 50\ntotals: 100\n");

  test_assert_figure (test_run (report, 0), "sift", PFO_ROLE_SHARE, 50);
  test_assert_figure (test_run (report, 0), "Bag<'a>::put", PFO_ROLE_SHARE, 50);
}

static void
test_gprof_translated (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("stacks/gprof-french.txt");

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpuint (test_run (report, 0)->functions->len, ==, 2);
  test_assert_figure (test_run (report, 0), "grind", PFO_ROLE_SECONDS, 0.3);
  test_assert_figure (test_run (report, 0), "main", PFO_ROLE_TOTAL_SHARE, 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/folded/figures", test_folded);
  g_test_add_func ("/folded/pairs", test_folded_pairs);
  g_test_add_func ("/folded/damage", test_folded_damage);
  g_test_add_func ("/script/stacks", test_script);
  g_test_add_func ("/script/flat", test_script_flat);
  g_test_add_func ("/script/without-periods", test_script_without_periods);
  g_test_add_func ("/script/tabs-expanded", test_script_tabs_expanded);
  g_test_add_func ("/script/java-chain", test_script_java_chain);
  g_test_add_func ("/script/damage", test_script_damage);
  g_test_add_func ("/callgrind/figures", test_callgrind);
  g_test_add_func ("/callgrind/other-writers", test_callgrind_other_writers);
  g_test_add_func ("/gprof/figures", test_gprof);
  g_test_add_func ("/pprof/figures", test_pprof);
  g_test_add_func ("/speedscope/figures", test_speedscope);
  g_test_add_func ("/speedscope/damage", test_json_damage);
  g_test_add_func ("/cpuprofile/figures", test_cpuprofile);
  g_test_add_func ("/paste/several", test_two_in_one_paste);
  g_test_add_func ("/stack-readers/callgrind-table", test_callgrind_table);
  g_test_add_func ("/stack-readers/callgrind-contexts", test_callgrind_contexts);
  g_test_add_func ("/stack-readers/gprof-translated", test_gprof_translated);
  return g_test_run ();
}
