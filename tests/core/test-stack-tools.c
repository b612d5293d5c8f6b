/* Totals of profiles made on the spot, against what each tool's own report says. */

#include "support/test-files.h"
#include "support/test-programs.h"
#include "support/test-reports.h"

#define COMPILER "gcc -O1 -g -fno-omit-frame-pointer"

static const char *const functions[] = { "churn", "even", "odd", "main" };

/* The number in the pattern's group, whose %s is the function; NAN where no line fits. */
static double
find_figure (const char *text, const char *pattern, const char *function)
{
  g_autofree char *filled = g_strdup_printf (pattern, function);
  g_autoptr (GRegex) regex = g_regex_new (filled, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *figure = NULL;
  g_autoptr (GString) digits = NULL;

  if (!g_regex_match (regex, text, 0, &match))
    return NAN;
  figure = g_match_info_fetch (match, 1);
  digits = g_string_new (figure);
  g_string_replace (digits, ",", "", 0);
  return g_ascii_strtod (digits->str, NULL);
}

static void
test_callgrind (void)
{
  g_autofree char *program = test_build_program (COMPILER, "parity.c", "ground");
  g_autofree char *path = test_scratch_path ("callgrind.out");
  g_autofree char *ran =
      program != NULL
          ? test_try_command ("valgrind -q --tool=callgrind --callgrind-out-file=\"%s\" \"%s\"", path, program)
          : NULL;
  g_autofree char *self =
      ran != NULL ? test_try_command ("callgrind_annotate --auto=no --threshold=100 \"%s\"", path) : NULL;
  g_autofree char *totals = NULL;
  g_autoptr (PfoReport) report = NULL;
  const PfoRun *run;
  double whole;

  if (self == NULL)
    {
      g_test_skip ("callgrind does not run here");
      return;
    }
  totals = test_try_command ("callgrind_annotate --auto=no --inclusive=yes \"%s\"", path);
  report = pfo_import_path (path, NULL, NULL, NULL);
  g_assert_nonnull (report);
  g_assert_cmpuint (report->warnings->len, ==, 0);
  run = test_run (report, 0);
  whole = pfo_run_find_profile (run, NULL)->event_count;
  g_assert_cmpfloat (whole, ==, find_figure (self, "^ *([\\d,]+) .*%s", "PROGRAM TOTALS"));
  for (gsize i = 0; i < G_N_ELEMENTS (functions); i++)
    {
      /* callgrind_annotate lists the deeper levels of a recursion apart. */
      double outer = find_figure (self, "^ *([\\d,]+) .*parity\\.c:%s( |$)", functions[i]);
      double inner = find_figure (self, "^ *([\\d,]+) .*parity\\.c:%s'2", functions[i]);

      test_assert_figure (run, functions[i], PFO_ROLE_COUNT, outer + fmax (inner, 0));
      test_assert_figure (run, functions[i], PFO_ROLE_TOTAL_SHARE,
                          find_figure (totals, "^ *([\\d,]+) .*parity\\.c:%s( |$)", functions[i]) * 100 / whole);
    }
}

static void
test_gprof (void)
{
  g_autofree char *program = test_build_program (COMPILER " -pg -DSTEPS=3000000", "parity.c", "profiled");
  g_autofree char *folder = program != NULL ? g_path_get_dirname (program) : NULL;
  g_autofree char *text =
      program != NULL ? test_try_command ("env -C \"%s\" sh -c './profiled && gprof profiled'", folder) : NULL;
  g_autoptr (PfoReport) report = NULL;

  if (text == NULL)
    {
      g_test_skip ("gprof does not run here");
      return;
    }
  report = test_import_text (text);
  g_assert_cmpuint (test_run (report, 0)->functions->len, <=, 8);
  test_assert_figure (test_run (report, 0), "churn", PFO_ROLE_SECONDS,
                      find_figure (text, "^ *[\\d.]+ +[\\d.]+ +([\\d.]+) .* %s$", "churn"));
  test_assert_figure (test_run (report, 0), "churn", PFO_ROLE_CALLS, 5);
  test_assert_figure (test_run (report, 0), "even", PFO_ROLE_CALLS, 4);
}

static void
check_script (const char *recording, const char *fields, const char *expected)
{
  g_autofree char *text = test_try_command ("perf script -i \"%s\" %s", recording, fields);
  g_autoptr (PfoReport) report = NULL;

  g_test_message ("perf script %s", fields);
  g_assert_nonnull (text);
  report = test_import_text (text);
  test_assert_figure (test_run (report, 0), "churn", PFO_ROLE_SHARE,
                      find_figure (expected, "^ *[\\d.]+%% +([\\d.]+)%% +\\[\\.\\] %s\\b", "churn"));
  for (gsize i = 0; !g_str_has_prefix (fields, "-G") && i < G_N_ELEMENTS (functions); i++)
    {
      double total = find_figure (expected, "^ *([\\d.]+)%% +[\\d.]+%% +\\[\\.\\] %s\\b", functions[i]);

      if (!isnan (total))
        test_assert_figure (test_run (report, 0), functions[i], PFO_ROLE_TOTAL_SHARE, total);
    }
}

static void
test_perf_script (void)
{
  static const char *const field_lists[] = {
    "",
    "--header --ns",
    "--show-task-events --show-mmap-events",
    "-F +pid,+misc",
    "-F ip,sym",
    "-F comm,ip,sym",
    "-F tid,period,ip,sym,dso",
    "-F event,ip,sym,symoff",
    "-G",
    "-G -F ip,sym",
    "-G -F time,period,ip,sym",
    "-G -F +srcline",
  };
  g_autofree char *program = test_build_program (COMPILER " -DSTEPS=3000000", "parity.c", "sampled");
  g_autofree char *recording = test_record_program (program, "-g -c 1000000");
  g_autofree char *expected = NULL;

  if (recording == NULL)
    return;
  expected = test_try_command ("perf report -i \"%s\" --stdio -q --children -g none --sort sym", recording);
  g_assert_nonnull (expected);
  for (gsize i = 0; i < G_N_ELEMENTS (field_lists); i++)
    check_script (recording, field_lists[i], expected);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/tools/callgrind", test_callgrind);
  g_test_add_func ("/tools/gprof", test_gprof);
  g_test_add_func ("/tools/perf-script", test_perf_script);
  return g_test_run ();
}
