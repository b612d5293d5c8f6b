/* What ONE View says beyond its table of functions, from a folder made on the spot and from single pages. */
#include "present/charts/pfo-chart-spec.h"
#include "source/pfo-run-sources.h"
#include "study/pfo-study-file.h"
#include "support/test-advice.h"
#include "support/test-files.h"

#define SECRET "hunter2"
#define DIVISION                                                                                                  \
  "[SA] Presence of expensive FP instructions - Perform hoisting. There are 1 issues (= instructions) costing 4 " \
  "points each."
#define UNALIGNED                                                                                                \
  "[SA] Inefficient vectorization: the vector loads are unaligned - Align them. There are 0 issues ( = arrays) " \
  "costing 2 points each"

static const char *const files[][2] = {
  { "shared/lprof_run_0/lprof_functions.csv",
    "function_id;module;function_name;source_info;time_p;time_s;nb_threads;cats;\n"
    "4;wave;step;wave.c:10-30;100;20;1;\"100,0,0,0,0,0,0,0,0,0\";\n" },
  { "shared/lprof_run_0/lprof_loops.csv", "loop_id;module;function_name;function_id;source_info;level;time_p;time_s;\n"
                                          "6;wave;step;4;wave.c:12-14;Single;60;12;\n"
                                          "7;wave;step;4;wave.c:20-21;Single;30;6;\n" },
  { "shared/run_0/global_metrics.csv",
    "metric;help;value;color;details\nloops_time;;90.5;;\narray_access_efficiency;;Not Available;;\n"
    "speedup_if_fully_vect;;;;\nspeedup_if_fully_vectorised;;2.25;;\n" },
  { "shared/run_0/env_node1-77.txt", "TOKEN=" SECRET "\n" },
  { "shared/run_0/summary_0.json",
    "{\"report\": [{\"name\": \"lvl0_architecture_options\", \"score\": 0, \"max_score\": 3, \"text\": \"Not for the "
    "target processor\", \"desc\": \"Use -xHost.\"}]}" },
  { "shared/run_0/summary_1.json",
    "{\"report\": [{\"name\": \"lvl1_blas1\", \"score\": 3, \"max_score\": 3, \"text\": \"Little BLAS1\"},"
    "{\"name\": \"lvl1_libm_usage\", \"score\": 0, \"max_score\": 2, \"text\": \"Much Libm\"}]}" },
  { "shared/run_0/summary_2.json",
    "{\"report\": [{\"module\": \"wave\", \"id\": 6, \"issues\": [{\"issues\": [{\"analysis\": \"" DIVISION
    "\",},{\"analysis\": \"" UNALIGNED "\",},],},"
    "{\"issues\": [{\"analysis\": \"" DIVISION "\",},],},],},],}" },
  { "static_data/cqa/wave_6_cqa.csv", "packed ratio all;cycles L1;cycles L1 if fully vectorized;nb paths;CALL "
                                      "count;stride_n;stride_unknown;stride_indirect\n0;8;2;1;0;0;1;1\n" },
  { "static_data/cqa/wave_7_cqa.csv",
    "packed ratio all;cycles L1;cycles L1 if fully vectorized;nb paths;CALL count\n0;16;1;1;1\n" },
  { "static_data/cqa/wave_6_text.json",
    "{\"_cqa_text_report\": {\"AVG\": {\"gain\": [{\"title\": \"Vectorization\", \"txt\": \"Your loop is not "
    "vectorized.\", \"workaround\": \"Try another compiler\"}]}}}" },
  { "static_data/asm/wave_6.csv", "address;source_location;insn;indent\n0x10;/a/wave.c:13;MOVSD\t(%RDI),%XMM1;0\n0x14;/"
                                  "a/wave.c:14;DIVSD\t%XMM0,%XMM1;0\n"
                                  "0x18;/a/wave.c:14;MOVSD\t%XMM1,(%RDI);0\n0x1c;/a/"
                                  "wave.c:12;LEA\t0x8(%RDI),%RDI;0\n0x20;/a/wave.c:12;CMP\t%RDI,%RSI;0\n"
                                  "0x23;/a/wave.c:12;JNE\t10 <step+0x10>;0\n" },
  { "static_data/sources/src_wave_6.txt",
    "/a/wave.c: 12 - 14\n--------\n12: for (; p != end; p++)\n13:   *p = *p\n14:     / mass;\n" },
};

/* With the file `changed` holding `content`, or left out where that is NULL. */
static PfoStudy *
open_folder (const char *root, const char *changed, const char *content)
{
  g_autofree char *path = test_scratch_path (root);

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++)
    {
      g_autofree char *name = g_build_filename (root, files[i][0], NULL);
      const char *text = changed != NULL && g_str_has_suffix (name, changed) ? content : files[i][1];

      if (text != NULL)
        g_free (test_scratch_file (name, text, -1));
    }
  return test_study_open (path, NULL);
}

static PfoStudy *
open_page (const char *text)
{
  g_autofree char *path = test_scratch_file ("page", text, -1);

  return test_study_open (path, NULL);
}

static const PfoRun *
first_run (const PfoStudy *study)
{
  return pfo_study_run (study, 0)->repeats->pdata[0];
}

static void
assert_whole (const PfoStudy *study)
{
  g_autoptr (PfoView) loops = test_view (study, "loops");
  g_autoptr (PfoView) advice = test_view (study, "advice", .function = (char *) "step");
  g_autoptr (PfoView) summary = test_view (study, "summary");
  g_autoptr (PfoView) code = test_view (study, "disassembly", .function = (char *) "step");

  /* The listing refutes the stride and the indirect access, and no array is unaligned. */
  g_assert_cmpstr (test_text (loops, test_row (loops, "Loop 6"), "issues", 0), ==, "not vectorised, division");
  test_assert_cell (loops, "Loop 6", "gain", 0, 45);
  g_assert_cmpstr (test_text (loops, test_row (loops, "Loop 7"), "issues", 0), ==, "call");
  g_assert_true (isnan (test_cell (loops, "Loop 7", "gain", 0)));
  test_assert_says (advice, "Division (line 14). Presence of expensive FP instructions. Perform hoisting.");
  test_assert_says (advice, "Your loop is not vectorized. Try another compiler.");
  test_assert_says (code, "divsd %xmm0,%xmm1");

  g_assert_cmpfloat (test_summary_figure (study, "loops_time", 0), ==, 90.5);
  g_assert_cmpfloat (test_summary_figure (study, "speedup_if_vectorised", 0), ==, 2.25);
  g_assert_true (isnan (test_summary_figure (study, "array_access_efficiency", 0)));
  g_assert_cmpfloat (test_summary_figure (study, "check_target", 0), ==, 0);
  g_assert_cmpfloat (test_summary_figure (study, "lvl1_libm_usage", 0), ==, 0);
  g_assert_cmpfloat (test_summary_figure (study, "lvl1_blas1", 0), ==, 1);
  g_assert_true (test_any_says (summary->notes, "Use -xHost."));

  g_assert_cmpstr (pfo_run_loop (first_run (study), 0)->file, ==, "/a/wave.c");
  g_assert_cmpint (pfo_run_get_source (first_run (study), "/a/wave.c")->state, ==, PFO_SOURCE_REPORTED);
}

static void
test_folder (void)
{
  g_autoptr (PfoStudy) study = open_folder ("whole", NULL, NULL);
  g_autoptr (PfoView) runs = test_view (study, "runs");
  g_autoptr (GBytes) saved = pfo_study_to_bytes (study, PFO_SAVE_DEFAULT, NULL, NULL);
  g_autoptr (PfoStudy) again = pfo_study_from_bytes (saved, NULL, NULL);

  g_assert_cmpuint (runs->import_warnings->len, ==, 0);
  assert_whole (study);
  assert_whole (again);
  for (guint i = 0; i < first_run (study)->facts->len; i++)
    g_assert_null (strstr (g_array_index (first_run (study)->facts, PfoFact, i).value, SECRET));
}

static void
test_damage_costs_its_own_part (void)
{
  static const char *const damage[][3] = {
    { "summary_2.json", "{\"report\": [{\"module\": ", "summary_2.json cannot be read" },
    { "summary_1.json", NULL, "summary_1.json is missing" },
    { "wave_6_text.json", "]]", "wave_6_text.json cannot be read" },
    { "wave_6.csv", "\1\2\3", "wave_6.csv cannot be read" },
    { "wave_7_cqa.csv", "", "wave_7_cqa.csv cannot be read" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (damage); i++)
    {
      g_autoptr (PfoStudy) study = open_folder (damage[i][0], damage[i][0], damage[i][1]);
      g_autoptr (PfoView) loops = test_view (study, "loops");

      g_assert_cmpuint (loops->import_warnings->len, ==, 1);
      g_assert_true (test_any_says (loops->import_warnings, damage[i][2]));
      test_assert_cell (loops, "Loop 6", "gain", 0, 45);
      g_assert_cmpfloat (test_summary_figure (study, "check_target", 0), ==, 0);
    }
}

#define GLOBAL_PAGE                                                                                      \
  "Global Metrics\nTotal Time (s)\t21.5\nTime in analyzed loops (%)\t90.5\nFully Vectorised\tPotential " \
  "Speedup\t2.25\nNb Loops to get 80%\t3\n"
#define SUMMARY_PAGE                                                                                       \
  "[ 0 / 4 ] Application profile is too short (2.04 s)\nRun it for longer.\n"                              \
  "[ 4 / 4 ] Enough time of the experiment time spent in analyzed loops (96.56%)\n"                        \
  "Loop ID\tAnalysis\tPenalty Score\n►Loop 6 - wave+\tExecution Time: 60 % - Vectorization Ratio: 0.00 " \
  "%\t\n○\t" DIVISION "\t4\n"

static void
test_global_page (void)
{
  static const char *const pages[] = {
    GLOBAL_PAGE,
    "<html><head><title>OV - wave - Global</title></head><body><div>Global Metrics</div><table>"
    "<tr><td colspan=2>Total Time (s)</td><td>21.5</td></tr><tr><td colspan=2>Time in analyzed loops "
    "(%)</td><td>90.5</td></tr>"
    "<tr><td rowspan=2>Fully Vectorised</td><td>Potential Speedup</td><td>2.25</td></tr>"
    "<tr><td>Nb Loops to get 80%</td><td>3</td></tr></table></body></html>",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (pages); i++)
    {
      g_autoptr (PfoStudy) study = open_page (pages[i]);

      g_assert_cmpfloat (test_summary_figure (study, "elapsed", 0), ==, 21.5);
      g_assert_cmpfloat (test_summary_figure (study, "loops_time", 0), ==, 90.5);
      g_assert_cmpfloat (test_summary_figure (study, "speedup_if_vectorised", 0), ==, 2.25);
      g_assert_cmpfloat (test_summary_figure (study, "loops_to_vectorise", 0), ==, 3);
    }
}

static void
test_compared_global_page (void)
{
  g_autoptr (PfoStudy) study = open_page (
      "r0: O2\nr1: O3\nGlobal Metrics\nMetric\tr0\tr1\nTotal Time (s)\t6.5\t6\nTime in analyzed loops (%)\t80\t70\n");

  g_assert_cmpstr (pfo_study_run (study, 1)->name, ==, "O3");
  g_assert_cmpfloat (test_summary_figure (study, "loops_time", 1), ==, 70);
}

/* It lists a few loops, whose sums say nothing of the run. */
static void
test_summary_page (void)
{
  g_autoptr (PfoStudy) study = open_page (SUMMARY_PAGE);
  g_autoptr (PfoView) loops = test_view (study, "loops");

  g_assert_cmpstr (test_text (loops, 0, "issues", 0), ==, "division");
  g_assert_cmpfloat (test_summary_figure (study, "check_length", 0), ==, 0);
  g_assert_cmpfloat (test_summary_figure (study, "loops_time", 0), ==, 96.56);
  g_assert_true (isnan (test_summary_figure (study, "innermost_loops_time", 0)));
  g_assert_true (isnan (test_summary_figure (study, "own_code_time", 0)));
}

static void
test_loops_page (void)
{
  g_autoptr (PfoStudy) study = open_page ("Loop id\tSource Location\tSource Function\tLevel\tExclusive Coverage run_0 "
                                          "(%)\tVectorization Ratio (%)\tSpeedup If Fully Vectorized\n"
                                          "7\twave - wave.c:20-21\tidle\tSingle\t2\t100\t1\n"
                                          "6\twave - wave.c:12-14\tstep\tInnermost\t60\t0\t4\n"
                                          "5\twave - wave.c:11-15\tstep\tOutermost\t1\t0\t1\n");
  g_autoptr (PfoView) loops = test_view (study, "loops");
  const PfoChartSpec *chart = loops->charts->pdata[0];
  g_autofree char *inner = pfo_table_dup_key (loops->table, 1);

  /* The heaviest nest comes first, and the chart has each loop's own cost. */
  g_assert_cmpstr (loops->table->rows[0].name, ==, "Loop 5");
  g_assert_cmpuint (loops->table->rows[test_row (loops, "Loop 6")].parent, ==, 0);
  test_assert_cell (loops, "Loop 5", "share", 0, 61);
  test_assert_cell (loops, "Loop 6", "gain", 0, 45);
  g_assert_cmpstr (pfo_chart_spec_get_key (chart, 0), ==, inner);
  g_assert_cmpfloat (test_summary_figure (study, "innermost_loops_time", 0), ==, 62);
}

static void
test_page_of_a_loop (void)
{
  g_autoptr (PfoStudy) study =
      open_page ("No Prev\tLoop Id: 6\tModule: wave\tSource: wave.c:12-13\tCoverage: 60%\tNext\n"
                 "0x10 MOVSD\t(%RBX),%XMM0    [1]\n0x14 CALL\t900 <exp@plt>\n0x19 ADD\t$0x8,%RBX\n0x1d "
                 "CMP\t%RBX,%R12\n0x20 JNE\t10\n"
                 "/a/wave.c: 12 - 13\n--------\n12: for (; p != end; p++)\n13:   use (exp (*p));\n"
                 "Function\tstep\nCQA speedup if fully vectorized\t16.00\nVectorization ratio all\t0\n"
                 "CALL instructions\nDetected function call instructions.\nWorkaround\nInline them\n");
  g_autoptr (PfoView) advice = test_view (study, "advice", .function = (char *) "step");

  test_assert_says (advice, "It calls exp.");
  test_assert_says (advice, "Detected function call instructions. Inline them.");
  test_assert_never_says (advice, "saves at most");
  g_assert_cmpstr (
      pfo_run_find_profile (first_run (study), NULL)->instructions->len == 5
          ? g_array_index (pfo_run_find_profile (first_run (study), NULL)->instructions, PfoInstruction, 0).text
          : NULL,
      ==, "movsd (%rbx),%xmm0");
  g_assert_nonnull (pfo_run_get_source (first_run (study), "/a/wave.c"));
}

static void
test_pages_pasted_together (void)
{
#define FUNCTIONS_PAGE "Name\tModule\tCoverage run_0 (%)\n▼step\twave\t100\n○Loop 6 - wave.c:12-14 - wave\t\t60.25\n"
  static const char *const pastes[] = { GLOBAL_PAGE SUMMARY_PAGE FUNCTIONS_PAGE,
                                        FUNCTIONS_PAGE "OV - wave - Global\n" GLOBAL_PAGE SUMMARY_PAGE };

  for (gsize i = 0; i < G_N_ELEMENTS (pastes); i++)
    {
      g_autoptr (PfoStudy) study = open_page (pastes[i]);
      g_autoptr (PfoView) loops = test_view (study, "loops");

      g_assert_cmpuint (study->runs->len, ==, 1);
      test_assert_cell (loops, "Loop 6", "share", 0, 60.25);
      g_assert_cmpstr (test_text (loops, 0, "issues", 0), ==, "division");
      g_assert_cmpfloat (test_summary_figure (study, "loops_time", 0), ==, 90.5);
    }
}

/* The pages round the files' figures. */
static void
test_real_pages_agree_with_their_folder (void)
{
  static const char *const keys[] = { "loops_time", "innermost_loops_time", "affinity_stability",
                                      "speedup_if_vectorised", "speedup_if_fp_only" };
  g_autofree char *root = test_corpus_path ("corpus/maqao/folder/measure-icx");

  if (root == NULL)
    return;

  g_autofree char *pages = g_build_filename (root, "RESULTS", "measure_one_html", NULL);
  g_autoptr (PfoStudy) study = test_study_open (root, pages, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (keys); i++)
    g_assert_cmpfloat_with_epsilon (test_summary_figure (study, keys[i], 0), test_summary_figure (study, keys[i], 1),
                                    0.06);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/maqao-advice/folder", test_folder);
  g_test_add_func ("/maqao-advice/damage-costs-its-own-part", test_damage_costs_its_own_part);
  g_test_add_func ("/maqao-advice/global-page", test_global_page);
  g_test_add_func ("/maqao-advice/compared-global-page", test_compared_global_page);
  g_test_add_func ("/maqao-advice/summary-page", test_summary_page);
  g_test_add_func ("/maqao-advice/loops-page", test_loops_page);
  g_test_add_func ("/maqao-advice/page-of-a-loop", test_page_of_a_loop);
  g_test_add_func ("/maqao-advice/pages-pasted-together", test_pages_pasted_together);
  g_test_add_func ("/maqao-advice/real-pages-agree-with-their-folder", test_real_pages_agree_with_their_folder);
  return g_test_run ();
}
