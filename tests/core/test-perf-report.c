/* The fixtures are reports of one recording, in which sift has 128 samples of 217 and grind 88. */
#include "support/test-files.h"
#include "support/test-reports.h"

#define TITLE "# Samples: 2K of event 'cycles'\n# Event count (approx.): 1000\n"
#define HEADING "# Overhead  Command  Shared Object  Symbol\n"

static const PfoProfile *
get_profile (const PfoReport *report)
{
  return pfo_run_find_profile (test_run (report, 0), NULL);
}

static const char *
get_module (const PfoReport *report, PfoId function)
{
  return pfo_run_get_module_name (test_run (report, 0), function);
}

static char *
load (const char *name)
{
  g_autofree char *path = test_fixture_path (name);
  char *text;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

static char *
replace (const char *text, const char *pattern, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);

  return g_regex_replace (regex, text, -1, 0, replacement, 0, NULL);
}

/* The share of the fragment at "root>child>grandchild". */
static double
find_fragment (const PfoReport *report, const char *path)
{
  const GArray *fragments = get_profile (report)->fragments;
  g_auto (GStrv) names = g_strsplit (path, ">", -1);
  PfoId at = PFO_NONE;

  for (guint depth = 0, i = 0; names[depth] != NULL; i++)
    {
      if (i == fragments->len)
        return NAN;

      const PfoFragment *fragment = &g_array_index (fragments, PfoFragment, i);

      if (fragment->parent == at
          && g_str_equal (pfo_run_function (test_run (report, 0), fragment->function)->symbol, names[depth]))
        {
          at = i;
          depth++;
        }
    }
  return g_array_index (fragments, PfoFragment, at).share;
}

#define assert_fragment(report, path, want) g_assert_cmpfloat_with_epsilon (find_fragment (report, path), want, 0.02)

static void
test_layouts (void)
{
  static const char *const names[] = { "children",    "separated", "symbol-first", "threads",    "source-lines",
                                       "utilization", "verbose",   "quiet",        "blank-cell", "hierarchy" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = g_strdup_printf ("perf/%s.txt", names[i]);
      g_autofree char *text = load (name);
      g_autofree char *collapsed = replace (text, "^ +|( ) +", "\\1");
      g_autoptr (PfoReport) report = test_import_fixture (name);

      g_test_message ("%s", name);
      g_assert_cmpuint (report->warnings->len, ==, 0);
      test_assert_figure (test_run (report, 0), "sift", PFO_ROLE_SHARE, 58.99);
      g_assert_cmpfloat_with_epsilon (test_sum_figure (test_run (report, 0), NULL, "grind", PFO_ROLE_SHARE), 40.55,
                                      0.011);

      g_autoptr (PfoReport) pasted = test_import_text (collapsed);

      test_assert_figure (test_run (pasted, 0), "sift", PFO_ROLE_SHARE, 58.99);
      g_assert_cmpstr (get_module (pasted, 0), ==, get_module (report, 0));
    }
}

static void
test_other_keys (void)
{
  g_autoptr (PfoReport) lines = test_import_fixture ("perf/source-lines.txt");
  g_autoptr (PfoReport) threads = test_import_fixture ("perf/threads.txt");
  g_autoptr (PfoReport) verbose = test_import_fixture ("perf/verbose.txt");
  g_autoptr (PfoReport) modules = test_import_text (TITLE "# Overhead  Shared Object\n   100.00%  libm.so.6\n");
  const PfoLineCost *line = &g_array_index (get_profile (lines)->lines, PfoLineCost, 1);

  g_assert_cmpstr (line->file, ==, "p.c");
  g_assert_cmpuint (line->line, ==, 3);
  g_assert_cmpfloat (line->share, ==, 25.81);
  g_assert_cmpstr (pfo_run_thread (test_run (threads, 0), 0)->name, ==, "mill");
  g_assert_cmpstr (get_module (verbose, 0), ==, "mill");
  g_assert_cmpstr (get_module (modules, 0), ==, "libm.so.6");
  g_assert_true (test_warns (modules, "no Symbol column"));
}

static void
assert_callers (const PfoReport *report)
{
  g_assert_cmpint (get_profile (report)->fragment_kind, ==, PFO_TREE_CALLERS);
  assert_fragment (report, "sift>main>__libc_start_call_main", 58.99);
  assert_fragment (report, "grind>main>__libc_start_call_main", 11.06);
  assert_fragment (report, "grind>__libc_start_call_main", 29.49);
}

static void
test_graph_modes (void)
{
  static const char *const names[] = { "graph-fractal-callee", "graph-fractal-caller",
                                       "graph-flat",           "graph-folded",
                                       "graph-counts",         "graph-periods",
                                       "children-callee",      "hierarchy" };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *name = g_strdup_printf ("perf/%s.txt", names[i]);
      g_autoptr (PfoReport) report = test_import_fixture (name);

      g_test_message ("%s", name);
      assert_callers (report);
      g_assert_false (get_profile (report)->fragments_guessed);
    }
}

static void
assert_callees (const PfoReport *report)
{
  g_assert_cmpint (get_profile (report)->fragment_kind, ==, PFO_TREE_CALLEES);
  assert_fragment (report, "__libc_start_call_main>main>grind", 11.06);
  assert_fragment (report, "__libc_start_call_main>grind", 29.49);
  assert_fragment (report, "main>sift", 58.99);
  g_assert_true (isnan (find_fragment (report, "sift>__libc_start_call_main")));
  g_assert_true (isnan (find_fragment (report, "grind>main")));
}

static void
test_callees (void)
{
  g_autoptr (PfoReport) usual = test_import_fixture ("perf/children.txt");
  g_autoptr (PfoReport) by_symbol = test_import_fixture ("perf/children-by-symbol.txt");

  assert_callees (usual);
  assert_callees (by_symbol);
  test_assert_figure (test_run (usual, 0), "main", PFO_ROLE_TOTAL_SHARE, 70.05);
}

static void
test_lost_line_breaks (void)
{
  g_autofree char *text = load ("perf/children.txt");
  g_autofree char *joined = replace (text, "\\s+", " ");
  g_autoptr (PfoReport) report = test_import_text (joined);

  assert_callees (report);
  g_assert_true (get_profile (report)->fragments_guessed);
  g_assert_true (test_warns (report, "line breaks"));
  g_assert_cmpfloat (get_profile (report)->event_count, ==, 217217217);

  g_autoptr (PfoReport) screen =
      test_import_text ("Samples: 2K of event 'cycles', Event count (approx.): 9 Overhead Symbol "
                        "+ 60,00% [k] copy + 40,00% [.] sift");

  test_assert_figure (test_run (screen, 0), "copy", PFO_ROLE_SHARE, 60);
}

static void
test_inlined_frames (void)
{
  g_autoptr (PfoReport) report = test_import_text (TITLE HEADING "    90.00%  app  app  [.] outer\n"
                                                                 "            |\n"
                                                                 "            |--60.00%--inner (inlined)\n"
                                                                 "            |          outer\n"
                                                                 "            |          main\n"
                                                                 "            |\n"
                                                                 "             --20.00%--outer\n"
                                                                 "                       main\n");

  assert_fragment (report, "outer>inner>main", 60);
  assert_fragment (report, "outer>main", 20);
  g_assert_true (g_array_index (get_profile (report)->fragments, PfoFragment, 1).inlined);
}

static void
test_interactive_screen (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("Samples: 12K of event 'cpu-clock', Event count (approx.): 3000000000\n"
                        "  Children      Self  Command     Shared Object  Symbol\n"
                        "-   90,00%    10,50%  Pool Work 1  [JIT] tid 77   [.] run(int, long)\n"
                        "   - 79,50% run(int, long)\n"
                        "      + 50,00% step\n"
                        "      + 29,50% wait\n"
                        "+   50,00%    50,00%  Pool Work 1  app            [.] step\n");

  test_assert_figure (test_run (report, 0), "step", PFO_ROLE_SECONDS, 1.5);
  test_assert_figure (test_run (report, 0), "run(int, long)", PFO_ROLE_SHARE, 10.5);
  g_assert_cmpstr (get_module (report, 0), ==, "[JIT] tid 77");
  assert_fragment (report, "run(int, long)>wait", 29.5);
}

static void
test_narrow_screen (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("Samples: 2K of event 'cycles', 4000 Hz, Event count (approx.): 9 lost: 0/0\n"
                        "Overhead  Comma  Shared O  Symbol      \n"
                        "  60.00%  app    [kernel]  [k] copy   ◆\n"
                        "  40.00%  app    app       [.] sift   ▒\n"
                        "                                      ▒\n"
                        "Press '?' for help on key bindings\n");

  g_assert_cmpstr (get_module (report, 0), ==, "[kernel]");
  test_assert_figure (test_run (report, 0), "copy", PFO_ROLE_SHARE, 60);
  test_assert_figure (test_run (report, 0), "sift", PFO_ROLE_SHARE, 40);
  g_assert_cmpuint (test_run (report, 0)->functions->len, ==, 2);
}

static void
test_collapsed_cells (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("# Overhead Command Shared Object Symbol IPC [IPC Coverage]\n"
                        "60.00% Pool Work 1 [JIT] tid 77 [.] operator new(unsigned long) 1.50 [ 80.0%]\n"
                        "40.00% app app (deleted) [k] a b - -\n");

  g_assert_cmpstr (get_module (report, 0), ==, "[JIT] tid 77");
  g_assert_cmpstr (get_module (report, 1), ==, "app (deleted)");
  test_assert_figure (test_run (report, 0), "operator new(unsigned long)", PFO_ROLE_SHARE, 60);
  test_assert_figure (test_run (report, 0), "a b", PFO_ROLE_SHARE, 40);
}

static void
test_identity (void)
{
  g_autoptr (PfoReport) report = test_import_text (TITLE HEADING "  40.00%  a  app    [.] mix\n"
                                                                 "  30.00%  b  app    [.] mix\n"
                                                                 "  20.00%  a  app    [.] mix\n"
                                                                 "  10.00%  a  other  [.] mix\n");
  const PfoColumns *columns = &get_profile (report)->functions;

  g_assert_cmpuint (test_run (report, 0)->functions->len, ==, 3);
  g_assert_cmpfloat (pfo_columns_get (columns, PFO_ROLE_SHARE, 0), ==, 70);
  g_assert_cmpfloat (pfo_columns_get (columns, PFO_ROLE_SHARE, 1), ==, 20);
  g_assert_cmpstr (get_module (report, 2), ==, "other");
}

static void
test_many_overloads (void)
{
  g_autoptr (GString) text = g_string_new (TITLE "# Overhead  Symbol\n");

  for (guint i = 0; i < 200000; i++)
    g_string_append (text, "  0.00%  [.] mix\n");

  g_autoptr (PfoReport) report = test_import_text (text->str);

  g_assert_cmpuint (test_run (report, 0)->functions->len, ==, 200000);
}

static void
test_through_a_spreadsheet (void)
{
  g_autoptr (PfoReport) report = test_import_text ("# Samples: 4  of event 'cycles';;;\n# Overhead;Symbol;;\n"
                                                   "75,00%;\"[.] say(\"\"a\"\")\";;\n25,00%;[.] sift;;\n;;;\n");

  test_assert_figure (test_run (report, 0), "say(\"a\")", PFO_ROLE_SHARE, 75);
  test_assert_figure (test_run (report, 0), "sift", PFO_ROLE_SHARE, 25);
  g_assert_cmpuint (report->warnings->len, ==, 0);
}

static void
test_events (void)
{
  g_autoptr (PfoReport) group = test_import_fixture ("perf/group.txt");
  g_autoptr (PfoReport) old = test_import_text ("# hostname : node7\n# Events: 0  faults\n# Overhead\1Symbol\n"
                                                "# Events: 4  cycles\n# Overhead\1Symbol\n100.00\1[.] spin\n");

  g_assert_cmpuint (test_run (group, 0)->profiles->len, ==, 2);
  g_assert_cmpfloat_with_epsilon (test_sum_figure (test_run (group, 0), "task-clock", "grind", PFO_ROLE_SECONDS),
                                  0.15015015, 1e-9);
  g_assert_cmpuint (test_run (old, 0)->profiles->len, ==, 2);
  g_assert_cmpstr (get_profile (old)->event, ==, "cycles");
  g_assert_cmpstr (pfo_run_get_fact (test_run (old, 0), PFO_FACT_HOST), ==, "node7");
}

static void
test_hybrid (void)
{
  g_autoptr (PfoReport) report = test_import_text (
      "# Samples: 10  of event 'cpu_atom/cycles/P'\n# Event count (approx.): 100\n" HEADING "  100.00%  a  app  [.] f\n"
      "# Samples: 30  of event 'cpu_core/cycles/P'\n# Event count (approx.): 900\n" HEADING "   80.00%  a  app  [.] g\n"
      "   20.00%  a  app  [.] f\n");

  g_assert_cmpstr (get_profile (report)->event, ==, "cycles:P");
  g_assert_cmpfloat (get_profile (report)->n_samples, ==, 40);
  test_assert_figure (test_run (report, 0), "f", PFO_ROLE_SHARE, 28);
  g_assert_cmpfloat (test_sum_figure (test_run (report, 0), "cpu_core/cycles/P", "f", PFO_ROLE_SHARE), ==, 20);
}

static void
test_two_reports (void)
{
  g_autoptr (PfoReport) named = test_import_text ("Before:\n" TITLE HEADING "  100.00%  a  app  [.] f\n"
                                                  "### After\n" TITLE HEADING "  100.00%  a  app  [.] g\n");
  g_autoptr (PfoReport) bare = test_import_text ("  90.00%  a  app  [.] f\n  10.00%  a  app  [.] g\n\n"
                                                 "  60.00%  a  app  [.] f\n  40.00%  a  app  [.] g\n");

  g_assert_cmpstr (test_run (named, 0)->name, ==, "Before");
  g_assert_cmpstr (test_run (named, 1)->name, ==, "After");
  g_assert_cmpuint (bare->runs->len, ==, 2);
  test_assert_figure (test_run (bare, 1), "g", PFO_ROLE_SHARE, 40);
}

static void
test_threshold (void)
{
  g_autoptr (PfoReport) part = test_import_text (TITLE HEADING "  60.00%  a  app  [.] f\n   2.00%  a  app  [.] g\n");
  g_autoptr (PfoReport) whole = test_import_fixture ("perf/threads.txt");

  g_assert_cmpfloat (get_profile (part)->listed, ==, 62);
  g_assert_cmpfloat (get_profile (part)->threshold, ==, 2);
  g_assert_cmpuint (part->warnings->len, ==, 0);
  g_assert_cmpfloat (get_profile (whole)->threshold, ==, 0);
}

static void
test_doubts (void)
{
  g_autoptr (PfoReport) cut = test_import_text (TITLE HEADING "  60.00%  a  app  [.] f\n  20.00%  a  a");
  g_autoptr (PfoReport) damaged = test_import_text (TITLE HEADING "  60.00%  a  app  [.] f\n  30.00%  a  app  [] g\n"
                                                                  "  1x.00%  a  app  [.] h\n");
  g_autoptr (PfoReport) excess = test_import_text (TITLE HEADING "  60.00%  a  app  [.] f\n  50.00%  a  app  [.] g\n");
  g_autoptr (PfoReport) periods = test_import_text (TITLE "# Overhead  Period  Symbol\n  100.00%  700  [.] f\n");
  g_autoptr (PfoReport) group = test_import_text ("  60.00%  10.00%  app  [.] f\n  40.00%  90.00%  app  [.] g\n");

  g_assert_true (test_warns (group, "two events"));
  g_assert_true (test_warns (cut, "cut off"));
  g_assert_cmpfloat (get_profile (cut)->listed, ==, 60);
  g_assert_true (test_warns (damaged, "2 damaged records were skipped, the first at line 5"));
  g_assert_true (test_warns (excess, "110.00%"));
  g_assert_true (test_warns (periods, "do not agree"));
  test_assert_refused (TITLE "# Overhead  Command / \n", -1, PFO_ERROR_DAMAGED, "first row");
  test_assert_refused (TITLE HEADING "  60.00%  [.] f\n", -1, PFO_ERROR_DAMAGED, "line 4");
}

static void
test_rare_keys (void)
{
  g_autoptr (PfoReport) files =
      test_import_text ("# Overhead  Symbol  Source File\n  60.00%  [.] grind  mill.c\n  40.00%  [.] sift(int, int)\n");
  g_autoptr (PfoReport) blank =
      test_import_text ("# Overhead  Transaction  Symbol\n  100.00%               [.] grind\n");
  g_autoptr (PfoReport) moved =
      test_import_text ("# Samples: 4 of event 'cycles'\nSymbol,# Overhead\n[.] grind,100.00%\n");
  g_autoptr (PfoReport) latency =
      test_import_text ("# Overhead  Local INSTR Latency  Symbol\n  100.00%  0  [.] grind\n");

  test_assert_figure (test_run (files, 0), "sift(int, int)", PFO_ROLE_SHARE, 40);
  test_assert_figure (test_run (moved, 0), "grind", PFO_ROLE_SHARE, 100);
  test_assert_figure (test_run (blank, 0), "grind", PFO_ROLE_SHARE, 100);
  test_assert_figure (test_run (latency, 0), "grind", PFO_ROLE_SHARE, 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-report/layouts", test_layouts);
  g_test_add_func ("/perf-report/other-keys", test_other_keys);
  g_test_add_func ("/perf-report/graph-modes", test_graph_modes);
  g_test_add_func ("/perf-report/callees", test_callees);
  g_test_add_func ("/perf-report/lost-line-breaks", test_lost_line_breaks);
  g_test_add_func ("/perf-report/inlined-frames", test_inlined_frames);
  g_test_add_func ("/perf-report/interactive-screen", test_interactive_screen);
  g_test_add_func ("/perf-report/collapsed-cells", test_collapsed_cells);
  g_test_add_func ("/perf-report/identity", test_identity);
  g_test_add_func ("/perf-report/events", test_events);
  g_test_add_func ("/perf-report/hybrid", test_hybrid);
  g_test_add_func ("/perf-report/two-reports", test_two_reports);
  g_test_add_func ("/perf-report/threshold", test_threshold);
  g_test_add_func ("/perf-report/doubts", test_doubts);
  g_test_add_func ("/perf-report/many-overloads", test_many_overloads);
  g_test_add_func ("/perf-report/through-a-spreadsheet", test_through_a_spreadsheet);
  g_test_add_func ("/perf-report/narrow-screen", test_narrow_screen);
  g_test_add_func ("/perf-report/rare-keys", test_rare_keys);
  return g_test_run ();
}
