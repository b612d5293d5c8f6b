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

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tool-formats/pprof-top", test_pprof_top);
  return g_test_run ();
}
