/* MAQAO's pages and single files. */
#include "support/test-files.h"
#include "support/test-reports.h"

static const PfoProfile *
profile_of (const PfoRun *run)
{
  return pfo_run_find_profile (run, NULL);
}

static const PfoColumn *
other_column (const PfoRun *run, const char *title)
{
  const GPtrArray *columns = profile_of (run)->functions.all;

  for (guint i = 0; i < columns->len; i++)
    if (g_strcmp0 (((const PfoColumn *) columns->pdata[i])->title, title) == 0)
      return columns->pdata[i];
  g_assert_not_reached ();
}

/* Each loop's id, its parent's after a colon, and ? where that is a guess. */
static void
assert_nest (const PfoRun *run, const char *expected)
{
  g_autoptr (GString) nest = g_string_new (NULL);

  for (PfoId id = 0; id < run->loops->len; id++)
    {
      const PfoLoop *loop = pfo_run_loop (run, id);

      g_string_append_printf (nest, "%s%s", id > 0 ? " " : "", loop->name + strlen ("Loop "));
      if (loop->parent != PFO_NONE)
        g_string_append_printf (nest, ":%s", pfo_run_loop (run, loop->parent)->name + strlen ("Loop "));
      g_string_append (nest, loop->guessed ? "?" : "");
    }
  g_assert_cmpstr (nest->str, ==, expected);
}

static void
test_series (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("maqao/series.txt");
  const PfoRun *one = test_run (report, 0);
  const PfoRun *two = test_run (report, 1);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpstr (two->name, ==, "two");
  g_assert_cmpuint (one->workers, ==, 2);
  g_assert_cmpuint (two->workers, ==, 4);
  g_assert_cmpfloat_with_epsilon (profile_of (two)->seconds, 12, 1e-9);
  g_assert_cmpfloat_with_epsilon (two->elapsed, 15, 1e-9);
  g_assert_cmpstr (pfo_run_get_fact (two, PFO_FACT_DIRECTORY), ==, "/work/wave");
  test_assert_figure (two, "advance(Grid&)", PFO_ROLE_OWN_SHARE, 5);
  g_assert_true (isnan (test_sum_figure (one, NULL, "schedule", PFO_ROLE_SHARE)));
  g_assert_cmpstr (pfo_run_function (two, 0)->compile_options, ==, "GNU C++17 -O3");
  g_assert_cmpfloat (pfo_column_get (other_column (two, "GFLOPS"), 0), ==, 6.1);
  g_assert_cmpfloat (pfo_column_get (other_column (two, "Efficiency"), 1), ==, 0.83);
  g_assert_cmpstr (pfo_column_get_text (other_column (two, "Category"), 2), ==, "MPI");
  assert_nest (two, "3 1:3 2:3 4");
  g_assert_cmpuint (pfo_run_loop (two, 0)->last_line, ==, 30);
  g_assert_null (pfo_run_loop (two, 3)->file);
}

static void
test_compare (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("maqao/compare.txt");
  const PfoRun *gnu = test_run (report, 0);
  const PfoRun *intel = test_run (report, 1);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpuint (gnu->functions->len, ==, 2);
  g_assert_cmpstr (pfo_run_function (gnu, 0)->file, ==, "/a/flow.f90");
  g_assert_cmpuint (pfo_run_function (gnu, 0)->last_line, ==, 31);
  g_assert_cmpstr (pfo_run_function (intel, 0)->file, ==, "/b/flow.f90");
  /* These two differ only in their threads. */
  g_assert_null (pfo_run_function (intel, 1)->file);
  g_assert_cmpuint (pfo_run_function (intel, 2)->line, ==, 3);
  g_assert_cmpfloat_with_epsilon (profile_of (intel)->seconds, 8, 1e-9);
}

static void
test_browser_copy (void)
{
  g_autoptr (PfoReport) functions = test_import_text ("MAQAO\nGlobal\nName\tModule\tCoverage run_0 (%)\n"
                                                      "▼step\tapp\t60\n"
                                                      "▼Loop 1 - a.c:1-9 - app\t\t5\n"
                                                      "○Loop 2 - a.c:2-3 - app\t\t25\n"
                                                      "►Loop 3 - a.c:20-29 - app\t\t1\n"
                                                      "►folded\tapp\t40");
  g_autoptr (PfoReport) compare = test_import_text ("Name\tModule\tCoverage (%)\tTime (s)\n1\t2\t1\t2\n"
                                                    "step\tapp\t100\t100\t2\t3\n");
  const PfoRun *run = test_run (functions, 0);

  g_assert_cmpuint (functions->warnings->len, ==, 0);
  g_assert_null (run->name);
  g_assert_true (isnan (profile_of (run)->seconds));
  test_assert_figure (run, "folded", PFO_ROLE_SHARE, 40);
  assert_nest (run, "1 2:1 3?");
  g_assert_cmpfloat (pfo_columns_get (&profile_of (run)->loops, PFO_ROLE_SHARE, 0), ==, 30);
  g_assert_true (isnan (pfo_columns_get (&profile_of (run)->loops, PFO_ROLE_SHARE, 2)));
  test_assert_figure (test_run (compare, 1), "step", PFO_ROLE_SECONDS, 3);
}

static void
test_html (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("maqao/page.html");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpuint (report->warnings->len, ==, 0);
  g_assert_cmpuint (run->functions->len, ==, 2);
  test_assert_figure (run, "step<double>", PFO_ROLE_SECONDS, 4.5);
  assert_nest (run, "5 6:5 7:5 8");
  g_assert_cmpfloat (pfo_columns_get (&profile_of (run)->loops, PFO_ROLE_SHARE, 0), ==, 80);
  g_assert_cmpfloat (profile_of (run)->threshold, ==, 0.05);
}

static void
test_rows_without_ids (void)
{
  g_autoptr (GString) text = test_fixture_text ("maqao/page.html");

  g_string_replace (text, " id=\"_tr_1_1_1_2\"", "", 1);

  g_autoptr (PfoReport) report = test_import_text (text->str);

  assert_nest (test_run (report, 0), "5 6:5 7 8");
}

static void
test_old_and_stability_columns (void)
{
  g_autoptr (PfoReport) old = test_import_text ("Name\tModule\tCoverage (%)\tTime (s)\tNb Threads\n"
                                                "○work\tapp\t80\t4\t4\n○wait\tapp\t20\t4\t1\n");
  g_autoptr (PfoReport) stability =
      test_import_text ("Name\tModule\tCoverage (%)\tavg (Coverage) (%)\tmax (Coverage) (%)\n"
                        "○work\tapp\t97\t99\t100\n");

  test_assert_figure (test_run (old, 0), "wait", PFO_ROLE_SECONDS, 1);
  test_assert_figure (test_run (stability, 0), "work", PFO_ROLE_SHARE, 99);
}

static void
test_csv_and_terminal (void)
{
  g_autoptr (PfoReport) csv = test_import_fixture ("maqao/functions.csv");
  g_autoptr (PfoReport) terminal = test_import_fixture ("maqao/terminal.txt");
  g_autoptr (PfoReport) thread =
      test_import_text ("function_id;module;function_name;time_p;nb_threads;\n1;app;f;100;;\n");
  const PfoFunction *step = pfo_run_function (test_run (csv, 0), 0);

  g_assert_true (test_warns (thread, "one thread"));
  test_assert_figure (test_run (csv, 0), "cos", PFO_ROLE_SHARE, 10);
  g_assert_cmpstr (pfo_column_get_text (other_column (test_run (csv, 0), "Category"), 1), ==, "Math");
  g_assert_cmpstr (step->file, ==, "wave.cc");
  g_assert_cmpuint (step->line, ==, 208);
  g_assert_cmpuint (step->last_line, ==, 240);
  test_assert_figure (test_run (terminal, 0), "operator|(A, B)", PFO_ROLE_SECONDS, 2);
  g_assert_cmpfloat (test_run (terminal, 0)->elapsed, ==, 2.5);
  g_assert_cmpstr (pfo_run_get_fact (test_run (terminal, 0), PFO_FACT_HOST), ==, "node7");
}

static void
test_other_separators (void)
{
  static const char *const separators[] = { "    ", ";", " ", "  " };
  g_autoptr (PfoReport) original = test_import_fixture ("maqao/series.txt");
  g_autofree char *expected = test_describe_report (original);

  for (guint i = 0; i < G_N_ELEMENTS (separators); i++)
    {
      g_autoptr (GString) text = test_fixture_text ("maqao/series.txt");

      g_string_replace (text, "\t", separators[i], 0);

      g_autoptr (PfoReport) report = test_import_text (text->str);
      g_autofree char *description = test_describe_report (report);

      g_assert_cmpstr (description, ==, expected);
      assert_nest (test_run (report, 0), "3 1:3 2:3 4");
    }
}

static void
test_two_pages (void)
{
  g_autoptr (GString) text = test_fixture_text ("maqao/series.txt");
  g_autoptr (PfoReport) report = test_import_text (g_string_append_len (text, text->str, (gssize) text->len)->str);

  g_assert_cmpuint (report->runs->len, ==, 4);
  g_assert_cmpstr (test_run (report, 3)->name, ==, "two (2)");
  g_assert_cmpuint (test_run (report, 3)->workers, ==, 4);
}

static PfoReport *
import_until (const char *name, const char *words)
{
  g_autoptr (GString) text = test_fixture_text (name);

  return test_import_data (text->str, strstr (text->str, words) + strlen (words) - text->str);
}

static void
test_cut_off (void)
{
  g_autoptr (PfoReport) text = import_until ("maqao/series.txt", "libm.so.6\t16.00\t16.00\t2");
  g_autoptr (PfoReport) html = import_until ("maqao/page.html", "libm.so.6</td><td>1");
  g_autoptr (PfoReport) compare = import_until ("maqao/compare.txt", "1.60\t4\t4\n");

  g_assert_true (test_warns (text, "cut off"));
  g_assert_cmpuint (test_run (text, 0)->functions->len, ==, 1);
  g_assert_true (test_warns (html, "cut off"));
  g_assert_cmpuint (test_run (html, 0)->functions->len, ==, 1);
  g_assert_true (test_warns (compare, "cut off"));
}

static void
test_damage (void)
{
  g_autoptr (PfoReport) report = test_import_text ("Name\tModule\tCoverage (%)\n○a\tapp\t95\n"
                                                   "►b+\tapp\t4x\n○Loop 1 - - app\t\t4\n");
  g_autoptr (PfoReport) doubled = test_import_text ("Name\tModule\tCoverage (%)\n○a\tapp\t95\n○a\tapp\t95\n");
  g_autoptr (GString) deep = g_string_new ("Name\tModule\tCoverage (%)\n▼a\tapp\t100\n");

  g_assert_true (test_warns (report, "skipped"));
  g_assert_cmpuint (test_run (report, 0)->loops->len, ==, 0);
  g_assert_true (test_warns (doubled, "190"));
  for (guint i = 0; i < 300; i++)
    g_string_append_printf (deep, "▼Loop %u\t\t0\n", i);
  test_assert_refused (deep->str, -1, PFO_ERROR_LIMIT, "limit");
  test_assert_refused ("<html><title>OV - app - Global</title></html>", -1, PFO_ERROR_DAMAGED, "Functions page");
}

static void
test_tabs_as_spaces (void)
{
  g_autoptr (GString) series = test_fixture_text ("maqao/series.txt");
  g_autoptr (GString) compare = test_fixture_text ("maqao/compare.txt");

  g_string_replace (series, "\t", " ", 0);
  g_string_replace (compare, "\t", " ", 0);

  g_autoptr (PfoReport) runs = test_import_text (series->str);
  g_autoptr (PfoReport) compared = test_import_text (compare->str);
  g_autoptr (PfoReport) padded = test_import_text ("Name    Module  Coverage run_0 (%)\n"
                                                   "○fill(int, char*) wave    60\n○Unknown function SYSTEM CALL 40\n");
  const PfoRun *two = test_run (runs, 1);

  g_assert_cmpuint (two->workers, ==, 4);
  g_assert_cmpstr (pfo_run_function (two, 0)->compile_options, ==, "GNU C++17 -O3");
  g_assert_cmpstr (pfo_column_get_text (other_column (two, "Category"), 2), ==, "MPI");
  g_assert_cmpfloat (pfo_column_get (other_column (two, "Efficiency"), 1), ==, 0.83);
  test_assert_figure (test_run (compared, 1), "edge", PFO_ROLE_SECONDS, 1.6);
  g_assert_true (test_warns (compared, "source groups"));
  test_assert_figure (test_run (padded, 0), "Unknown function", PFO_ROLE_SHARE, 40);
  test_assert_refused ("Name Module Coverage a (%) Coverage b (%) Nb Threads a Nb Threads b\n○f wave 99.5 4 4\n", -1,
                       PFO_ERROR_DAMAGED, "line 2: the tabs");
}

static void
test_csv_from_a_spreadsheet (void)
{
#define TABLE "time_s,function_name,module,time_p,nb_threads,cats\n3,step,wave,75,2,\n1,sin,libm.so.6,25,2,\n"
  g_autoptr (PfoReport) report = test_import_text (TABLE TABLE);
  g_autoptr (PfoReport) retitled = test_import_text ("Module;Function Name;TIME_P;Time S\nwave;step;100;4 s\n");

  g_assert_cmpuint (report->runs->len, ==, 2);
  g_assert_true (test_warns (retitled, "“4 s”"));
  g_assert_cmpstr (test_run (report, 1)->format, ==, "maqao");
  test_assert_figure (test_run (report, 1), "step", PFO_ROLE_SHARE, 75);
  test_assert_figure (test_run (report, 1), "step", PFO_ROLE_SECONDS, 3);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/maqao/series", test_series);
  g_test_add_func ("/maqao/compare", test_compare);
  g_test_add_func ("/maqao/browser-copy", test_browser_copy);
  g_test_add_func ("/maqao/html", test_html);
  g_test_add_func ("/maqao/rows-without-ids", test_rows_without_ids);
  g_test_add_func ("/maqao/old-and-stability-columns", test_old_and_stability_columns);
  g_test_add_func ("/maqao/csv-and-terminal", test_csv_and_terminal);
  g_test_add_func ("/maqao/other-separators", test_other_separators);
  g_test_add_func ("/maqao/two-pages", test_two_pages);
  g_test_add_func ("/maqao/cut-off", test_cut_off);
  g_test_add_func ("/maqao/damage", test_damage);
  g_test_add_func ("/maqao/tabs-as-spaces", test_tabs_as_spaces);
  g_test_add_func ("/maqao/csv-from-a-spreadsheet", test_csv_from_a_spreadsheet);
  return g_test_run ();
}
