/* MAQAO's result folders, made on the spot. */
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-reports.h"

#define LPROF "shared/lprof_run_0/"

static void
put_data (const char *root, const char *name, const void *content, gssize length)
{
  g_autofree char *relative = g_build_filename (root, name, NULL);

  g_free (test_scratch_file (relative, content, length));
}

static void
put (const char *root, const char *name, const char *text)
{
  put_data (root, name, text, -1);
}

static void
put_fixture (const char *root, const char *name, const char *fixture)
{
  g_autofree char *path = test_fixture_path (fixture);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  put (root, name, text);
}

static PfoReport *
import_folder (const char *root)
{
  g_autofree char *path = test_scratch_path (root);
  g_autoptr (GError) error = NULL;
  PfoReport *report = pfo_import_path (path, NULL, NULL, &error);

  g_assert_no_error (error);
  return report;
}

static void
put_tables (const char *root)
{
  put_fixture (root, LPROF "lprof_functions.csv", "maqao/functions.csv");
  put (root, LPROF "lprof_loops.csv",
       "loop_id;module;function_name;function_id;source_info;level;time_p;time_s;\n"
       "6;wave;step<double>;4;wave.cc:12-14;Innermost;50;2.5;\n"
       "7;wave;step<double>;4;stencil.h:3-4;Innermost;30;1.5;\n");
}

/* The first function has one chain, for half of its time, and the second none. */
static const char chain_file[] = "\xff\xff\xff\xffOV_CALLC\1\0\0\0\2\0\0\0"
                                 "\17\0\0\0main - /a/m.c:7"
                                 "\4\0\0\0wave"
                                 "\1\0\0\0\0\0\0\0\0\0\xe0\x3f\1\0\0\0\1\0\0\0\0\0\0\0\2\0\0\0"
                                 "\0\0\0\0";

static void
test_experiment (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("maqao/result");
  const PfoRun *run = test_run (report, 0);
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);
  const PfoFragment *caller = &g_array_index (profile->fragments, PfoFragment, 1);
  const PfoThreadCost *cost = &g_array_index (profile->thread_costs, PfoThreadCost, 2);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpstr (run->name, ==, "tuned");
  g_assert_cmpfloat (run->elapsed, ==, 6.5);
  g_assert_cmpstr (pfo_run_function (run, 0)->file, ==, "/a/wave.cc");
  g_assert_cmpstr (pfo_run_function (run, 0)->compile_options, ==, "-O3");

  /* Loop 5 had no sample of its own. */
  g_assert_cmpuint (run->loops->len, ==, 3);
  g_assert_cmpuint (pfo_run_loop (run, 2)->parent, ==, 0);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_SHARE, 0), ==, 80);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_VECTOR_SHARE, 1), ==, 75);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_VECTOR_GAIN, 2), ==, 4);

  g_assert_cmpuint (profile->fragments->len, ==, 2);
  g_assert_cmpstr (pfo_run_function (run, caller->function)->symbol, ==, "main");
  g_assert_cmpfloat (caller->share, ==, 45);

  g_assert_cmpuint (profile->thread_costs->len, ==, 3);
  g_assert_cmpint (pfo_run_thread (run, cost->thread)->tid, ==, 9);
  g_assert_cmpfloat_with_epsilon (cost->share, 3.75, 1e-9);
}

static void
test_cut_chains (void)
{
  put_tables ("cut");
  for (gsize length = 1; length < sizeof chain_file - 1; length++)
    {
      put_data ("cut", LPROF "callchains/cc_fcts.cc", chain_file, (gssize) length);

      g_autoptr (PfoReport) report = import_folder ("cut");

      g_assert_true (test_warns (report, "call chains"));
      g_assert_cmpuint (pfo_run_find_profile (test_run (report, 0), NULL)->fragments->len, ==, 0);
    }
}

static void
test_pages (void)
{
  put_fixture ("pages", "fcts_and_loops.html", "maqao/page.html");
  put ("pages", "index.html", "<table><tr><td colspan=2>Total Time (s)</td><td>7.25</td></tr></table>");
  put ("pages", "loops_index.html",
       "<table><tr><th>Loop id</th><th>Source Location</th><th>Speedup If Fully Vectorized</th></tr>"
       "<tr><td>6</td><td>wave - wave.cc:12-14</td><td>2.5</td></tr></table>");
  put ("pages", "modals/fct_libm.so.6_31.html",
       "<h3>cos - Load Distribution</h3><table><tr id=_tr_2_1><td>○80</td><td>step&lt;double&gt;</td><td></td>"
       "<td>wave</td></tr></table>");

  g_autoptr (PfoReport) report = import_folder ("pages");
  const PfoProfile *profile = pfo_run_find_profile (test_run (report, 0), NULL);

  g_assert_cmpfloat (test_run (report, 0)->elapsed, ==, 7.25);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_VECTOR_GAIN, 1), ==, 2.5);
  g_assert_cmpuint (profile->fragments->len, ==, 2);
  g_assert_cmpuint (g_array_index (profile->fragments, PfoFragment, 1).function, ==, 0);
  g_assert_cmpfloat (g_array_index (profile->fragments, PfoFragment, 1).share, ==, 8);
}

static void
test_runs_and_repeats (void)
{
  g_autofree char *path = test_scratch_path ("several");
  g_autoptr (PfoStudy) study = pfo_study_new ();

  put_fixture ("several", "shared/lprof_npsu_run_0/lprof_functions.csv", "maqao/functions.csv");
  put_fixture ("several", "shared/lprof_npsu_run_10/lprof_functions.csv", "maqao/functions.csv");
  put_fixture ("several", "shared/lprof_npsu_run_2/lprof_functions.csv", "maqao/functions.csv");
  put ("several", "shared/lprof_npsu_run_11/lprof_functions.csv", "");

  g_autoptr (PfoReport) report = import_folder ("several");

  g_assert_cmpuint (report->runs->len, ==, 3);
  g_assert_cmpstr (test_run (report, 0)->name, ==, "run_0");
  g_assert_cmpstr (test_run (report, 2)->name, ==, "run_10");
  g_assert_true (test_warns (report, "run_11"));

  put ("several", "RESULTS/wave_stability_one_html/functions.html", "<title>OV - Stability Functions</title>");
  g_assert_true (pfo_study_open_path (study, path, NULL, NULL, NULL));
  g_assert_cmpuint (study->runs->len, ==, 1);
  g_assert_cmpuint (pfo_study_run (study, 0)->repeats->len, ==, 3);
}

static void
test_other_folders (void)
{
  g_autofree char *path = test_scratch_path ("manual");

  put ("manual", "index.html", "<title>A manual</title>");
  put ("manual", "functions.html", "<title>Its functions</title>");
  g_assert_false (pfo_import_is_report_folder (path));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/maqao-folder/experiment", test_experiment);
  g_test_add_func ("/maqao-folder/cut-chains", test_cut_chains);
  g_test_add_func ("/maqao-folder/pages", test_pages);
  g_test_add_func ("/maqao-folder/runs-and-repeats", test_runs_and_repeats);
  g_test_add_func ("/maqao-folder/other-folders", test_other_folders);
  return g_test_run ();
}
