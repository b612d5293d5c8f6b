/* Real recordings of C, C++, OpenMP and Fortran programs, against perf's own report and the programs' sources. */
#include <glib/gstdio.h>
#include <json-glib/json-glib.h>
#include <string.h>

#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"
#include "support/test-programs.h"
#include "support/test-reports.h"
#include "symbols/pfo-symbol-key.h"

#define GCC "gcc -O2 -g -ftree-vectorize"
#define DWARF "-F 999 --call-graph dwarf"

typedef struct
{
  const char *name;
  const char *compiler;
  const char *source;
  const char *options;
} Case;

static PfoReport *
import (const char *path, const PfoImportOptions *options)
{
  g_autoptr (GError) error = NULL;
  PfoReport *report = pfo_import_path (path, options, NULL, &error);

  g_assert_no_error (error);
  return report;
}

static char *
record (const char *compiler, const char *source, const char *options)
{
  g_autofree char *program = test_build_program (compiler, source, "program");

  return test_record_program (program, options);
}

static PfoRun *
record_in_detail (const char *compiler, const char *source, const char *options)
{
  g_autofree char *path = record (compiler, source, options);
  g_autoptr (PfoReport) report = path != NULL ? import (path, NULL) : NULL;

  return report != NULL ? pfo_run_get_detailed (test_run (report, 0), PFO_DETAIL_FULL, NULL, NULL) : NULL;
}

/* The hottest function whose symbol starts so, since compilers add suffixes to their clones. */
static PfoId
find_function (const PfoRun *run, const char *prefix)
{
  const PfoColumns *columns = &pfo_run_find_profile (run, NULL)->functions;
  PfoId found = PFO_NONE;

  for (PfoId id = 0; id < run->functions->len; id++)
    if (g_str_has_prefix (pfo_run_function (run, id)->symbol, prefix)
        && (found == PFO_NONE
            || pfo_columns_get (columns, PFO_ROLE_SHARE, id) > pfo_columns_get (columns, PFO_ROLE_SHARE, found)))
      found = id;
  return found;
}

static double
get_figure (const PfoRun *run, const char *prefix, PfoRole role)
{
  return pfo_columns_get (&pfo_run_find_profile (run, NULL)->functions, role, find_function (run, prefix));
}

static void
add_share (GHashTable *shares, const char *module, const char *symbol, double share)
{
  g_autofree char *key = NULL;
  double *sum;

  /* Some versions of perf do not name the PLT's stubs, or count them to _init. It gives an address in the vDSO or the
   * kernel in more than one way. */
  if (g_str_has_suffix (symbol, "@plt") || g_str_equal (symbol, "_init") || g_str_has_prefix (symbol, "0x")
      || g_str_has_prefix (symbol, "0000") || g_str_equal (module, "[vdso]"))
    symbol = "";
  key = g_strdup_printf ("%s %s", g_str_has_prefix (module, "[kernel") ? "kernel" : module, symbol);
  sum = g_hash_table_lookup (shares, key);
  if (sum == NULL)
    g_hash_table_insert (shares, g_steal_pointer (&key), sum = g_new0 (double, 1));
  *sum += share;
}

static void
test_agrees_with_perf (gconstpointer data)
{
  const Case *test = data;
  g_autofree char *path = record (test->compiler, test->source, test->options);

  if (path == NULL)
    return;

  g_autofree char *text = test_try_command ("perf report -i \"%s\" --stdio -q --no-children --no-inline --no-demangle "
                                            "-g none -t | -F period,dso,sym",
                                            path);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);
  g_autoptr (GHashTable) differences = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (PfoReport) report = import (path, NULL);
  const PfoRun *run = test_run (report, 0);
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);
  GHashTableIter iter;
  gpointer key, difference;

  for (gsize i = 0; lines[i] != NULL; i++)
    {
      g_auto (GStrv) cells = g_strsplit (lines[i], "|", 3);

      if (g_strv_length (cells) == 3)
        add_share (differences, g_strstrip (cells[1]), g_strstrip (cells[2]) + strlen ("[.] "),
                   -100 * g_ascii_strtod (cells[0], NULL) / profile->event_count);
    }
  for (PfoId id = 0; id < run->functions->len; id++)
    add_share (differences, pfo_run_get_module_name (run, id), pfo_run_function (run, id)->symbol,
               pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, id));

  g_assert_cmpfloat (profile->n_samples, >, 20);
  for (g_hash_table_iter_init (&iter, differences); g_hash_table_iter_next (&iter, &key, &difference);)
    if (!(fabs (*(double *) difference) < 0.01))
      g_test_fail_printf ("%s differs from perf by %g", (const char *) key, *(double *) difference);
}

static void
test_unwinding (gconstpointer compiler)
{
  g_autoptr (PfoRun) run = record_in_detail (compiler, "kernels.c", DWARF);

  if (run == NULL)
    return;
  g_assert_cmpfloat (get_figure (run, "relax", PFO_ROLE_SHARE), >, 1);
  g_assert_cmpfloat_with_epsilon (get_figure (run, "recurse", PFO_ROLE_TOTAL_SHARE),
                                  get_figure (run, "relax", PFO_ROLE_TOTAL_SHARE), 2);
  /* The way from scale() to main() leads through a signal frame, and that from the clock through the vDSO. */
  g_assert_cmpfloat (get_figure (run, "main", PFO_ROLE_TOTAL_SHARE) + 2, >,
                     get_figure (run, "recurse", PFO_ROLE_TOTAL_SHARE) + get_figure (run, "scale", PFO_ROLE_SHARE)
                         + get_figure (run, "read_clock", PFO_ROLE_TOTAL_SHARE));
  g_assert_cmpfloat (get_figure (run, "read_clock", PFO_ROLE_TOTAL_SHARE), >,
                     get_figure (run, "read_clock", PFO_ROLE_SHARE));
}

/* The hottest loop that begins on the marked line. */
static PfoId
find_loop (const PfoRun *run, const char *source, const char *mark)
{
  const PfoColumns *columns = &pfo_run_find_profile (run, NULL)->loops;
  PfoId found = PFO_NONE;

  for (PfoId id = 0; id < run->loops->len; id++)
    if (pfo_run_loop (run, id)->line == test_find_line (source, mark)
        && g_str_has_suffix (pfo_run_loop (run, id)->file, source)
        && !(pfo_columns_get (columns, PFO_ROLE_SHARE, id) < pfo_columns_get (columns, PFO_ROLE_SHARE, found)))
      found = id;
  g_assert_cmpuint (found, !=, PFO_NONE);
  return found;
}

static void
assert_details (const PfoRun *run)
{
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);
  PfoId relax = find_function (run, "relax");
  PfoId outer = find_loop (run, "kernels.c", "<relax>");
  PfoId inner = find_loop (run, "kernels.c", "<settle>");
  PfoId vectorised = find_loop (run, "kernels.c", "<scale>");
  double share = get_figure (run, "relax", PFO_ROLE_SHARE);
  double in_instructions = 0, in_settle = 0;

  g_assert_true (g_str_has_suffix (pfo_run_function (run, relax)->file, "/kernels.c"));
  g_assert_cmpuint (pfo_run_function (run, relax)->line, ==, test_find_line ("kernels.c", "relax (int"));
  g_assert_true (pfo_run_function (run, find_function (run, "settle"))->flags & PFO_FUNCTION_INLINED);

  g_assert_cmpuint (pfo_run_loop (run, inner)->parent, ==, outer);
  g_assert_cmpuint (pfo_run_loop (run, inner)->last_line, ==, test_find_line ("kernels.c", "<divide>"));
  g_assert_cmpuint (pfo_run_loop (run, outer)->last_line, ==, test_find_line ("kernels.c", "<call>"));
  g_assert_cmpfloat_with_epsilon (pfo_columns_get (&profile->loops, PFO_ROLE_SHARE, outer)
                                      + get_figure (run, "relax", PFO_ROLE_OWN_SHARE),
                                  share, 1e-9);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_THREADS, outer), ==, 1);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_VECTOR_SHARE, inner), ==, 0);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_VECTOR_SHARE, vectorised), ==, 100);
  g_assert_cmpfloat (pfo_columns_get (&profile->loops, PFO_ROLE_VECTOR_WIDTH, vectorised), ==, 128);

  for (guint i = 0; i < profile->instructions->len; i++)
    if (g_array_index (profile->instructions, PfoInstruction, i).function == relax)
      in_instructions += g_array_index (profile->instructions, PfoInstruction, i).share;
  for (guint i = 0; i < profile->lines->len; i++)
    {
      const PfoLineCost *line = &g_array_index (profile->lines, PfoLineCost, i);

      if (line->function == relax && line->line >= pfo_run_loop (run, inner)->line
          && line->line <= pfo_run_loop (run, inner)->last_line)
        in_settle += line->share;
    }
  g_assert_cmpfloat_with_epsilon (in_instructions, share, 1e-9);
  g_assert_cmpfloat (in_settle, >, share / 2);
}

static void
test_details (gconstpointer compiler)
{
  g_autoptr (PfoRun) run = record_in_detail (compiler, "kernels.c", "");
  const char *options;

  if (run == NULL)
    return;
  assert_details (run);
  g_assert_false (pfo_run_find_profile (run, NULL)->has_stacks);
  options = pfo_run_function (run, find_function (run, "relax"))->compile_options;
  if (g_str_has_prefix (compiler, "gcc"))
    g_assert_nonnull (strstr (options, "-O2"));
  else
    g_assert_nonnull (strstr (options, "clang version"));
}

static void
test_fortran_loops (void)
{
  g_autoptr (PfoRun) run = record_in_detail ("gfortran -O1 -fno-inline -g", "heat.f90", "");

  if (run != NULL)
    g_assert_cmpuint (pfo_run_loop (run, find_loop (run, "heat.f90", "<columns>"))->parent, ==,
                      find_loop (run, "heat.f90", "<rows>"));
}

static void
test_regions (gconstpointer compiler)
{
  g_autoptr (PfoRun) run = record_in_detail (compiler, "regions.c", "--switch-events");
  guint n_regions = 0;

  for (PfoId id = 0; run != NULL && id < run->functions->len; id++)
    {
      const PfoColumns *columns = &pfo_run_find_profile (run, NULL)->functions;
      const PfoFunction *function = pfo_run_function (run, id);
      double slowest = pfo_columns_get (columns, PFO_ROLE_MAX_THREAD_SECONDS, id);
      g_auto (PfoSymbolKey) key = { 0 };

      pfo_symbol_key_init (&key, function->symbol);
      if (key.kind != PFO_SYMBOL_REGION || isnan (slowest))
        continue;
      n_regions++;
      g_assert_cmpfloat (pfo_columns_get (columns, PFO_ROLE_THREADS, id), ==, 2);
      if (function->line == test_find_line ("regions.c", "<uneven>"))
        g_assert_cmpfloat (slowest, >, 0.6 * pfo_columns_get (columns, PFO_ROLE_SECONDS, id));
      else
        g_assert_cmpuint (function->line, ==, test_find_line ("regions.c", "<even>"));
    }
  if (run != NULL)
    g_assert_cmpuint (n_regions, ==, 2);
}

static void
test_regions_across_compilers (void)
{
  g_autofree char *by_gcc = test_build_program (GCC " -fopenmp", "regions.c", "first");
  g_autofree char *by_clang = test_build_program ("clang -O2 -g -fopenmp", "regions.c", "second");
  g_autofree char *first = test_record_program (by_gcc, "");
  g_autofree char *second = test_record_program (by_clang, "");

  if (first == NULL || second == NULL)
    return;

  g_autofree char *text =
      test_try_command ("\"%s\" functions --match smart --filter OpenMP --format json \"%s\" \"%s\"",
                        g_getenv ("PERFOLIO_CLI"), first, second);
  g_autoptr (JsonNode) table = json_from_string (text, NULL);
  JsonArray *rows = json_object_get_array_member (json_node_get_object (table), "rows");

  g_assert_cmpuint (json_array_get_length (rows), ==, 2);
}

/* A thread's stack is as large as the limit for stacks, and here that is more than the process may have. */
static void
test_without_threads (void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  g_test_skip ("A sanitizer does not work within a limit");
#else
  g_autofree char *program = test_build_program (GCC " -gz", "kernels.c", "alone");
  g_autofree char *data = test_record_program (program, "--call-graph dwarf");

  if (data == NULL)
    return;

  g_autofree char *expected = test_try_command ("'%s' functions --format csv '%s'", g_getenv ("PERFOLIO_CLI"), data);
  g_autofree char *got = test_try_command ("timeout 300 sh -c 'ulimit -S -s 4000000; ulimit -v 2000000; exec \"$0\" "
                                           "functions --format csv \"$1\"' '%s' '%s'",
                                           g_getenv ("PERFOLIO_CLI"), data);

  g_assert_nonnull (strstr (expected, "kernels.c"));
  g_assert_cmpstr (got, ==, expected);
#endif
}

static void
test_sleep (void)
{
  g_autoptr (PfoRun) run = record_in_detail (GCC, "kernels.c", "--switch-events");
  guint64 longest = 0;

  if (run == NULL)
    return;
  for (guint i = 0; i < run->waits->len; i++)
    if (!g_array_index (run->waits, PfoWait, i).preempted)
      longest =
          MAX (longest, g_array_index (run->waits, PfoWait, i).end - g_array_index (run->waits, PfoWait, i).start);
  g_assert_cmpuint (longest, >, 90000000);
  g_assert_cmpfloat (run->elapsed, >, 0.1);
  g_assert_cmpuint (run->threads->len, ==, 2);
  g_assert_true (g_str_has_suffix (pfo_run_get_fact (run, PFO_FACT_COMMAND), "/program"));
}

static gboolean
finds_source (const char *recording, const PfoImportOptions *options)
{
  g_autoptr (PfoReport) report = import (recording, options);
  g_autoptr (PfoRun) run = pfo_run_get_detailed (test_run (report, 0), PFO_DETAIL_SOURCE, NULL, NULL);
  PfoId relax = find_function (run, "relax");

  return relax != PFO_NONE && pfo_run_function (run, relax)->file != NULL;
}

static void
run_tool (const char *tool, const char *first, const char *second)
{
  g_autofree char *output = test_try_command ("%s \"%s\" \"%s\"", tool, first, second);

  g_assert_nonnull (output);
}

static void
test_finding_binaries (void)
{
  g_autofree char *program = test_build_program (GCC " -Wl,--build-id=0x0123456789abcdef", "kernels.c", "found/app");
  g_autofree char *path = test_record_program (program, "");

  if (path == NULL)
    return;

  g_autofree char *in_sysroot = g_build_filename ("sysroot", program, NULL);
  g_autofree char *rooted = test_scratch_path (in_sysroot);
  g_autofree char *sysroot = test_scratch_path ("sysroot");
  g_autofree char *cached = test_scratch_path ("cache/.build-id/01/23456789abcdef/elf");
  g_autofree char *cache = test_scratch_path ("cache");
  g_autofree char *debug = test_scratch_path ("found/.debug/app.debug");

  run_tool ("cp", program, rooted);
  run_tool ("cp", program, cached);
  run_tool ("objcopy --only-keep-debug", program, debug);
  run_tool ("objcopy --strip-all", rooted, program);
  g_assert_true (finds_source (path, NULL));
  g_assert_cmpint (g_unlink (debug), ==, 0);
  g_assert_false (finds_source (path, NULL));

  g_free (test_build_program ("gcc -O0 -g -Wl,--build-id", "kernels.c", "found/app"));

  g_autoptr (PfoReport) stale = import (path, NULL);

  g_assert_true (test_warns (stale, "has changed"));
  g_assert_cmpuint (find_function (test_run (stale, 0), "relax"), ==, PFO_NONE);
  g_assert_true (finds_source (path, &(PfoImportOptions){ .sysroot = sysroot }));
  g_assert_true (finds_source (path, &(PfoImportOptions){ .symbol_folders = (const char *const[]){ cache, NULL } }));
}

/* The program that stands in for debuginfod-find answers from a local file. */
static void
test_debuginfod (void)
{
  g_autofree char *program = test_build_program (GCC " -Wl,--build-id", "kernels.c", "served/app");
  g_autofree char *path = test_record_program (program, "");

  if (path == NULL)
    return;

  g_autofree char *kept = test_scratch_path ("served/kept");
  g_autofree char *script = g_strdup_printf ("#!/bin/sh\necho '%s'\n", kept);
  g_autofree char *finder = test_scratch_file ("served/debuginfod-find", script, -1);
  g_autofree char *folder = g_path_get_dirname (finder);
  g_autofree char *old_path = g_strdup (g_getenv ("PATH"));

  g_assert_cmpint (g_rename (program, kept), ==, 0);
  g_assert_cmpint (g_chmod (finder, 0700), ==, 0);
  g_setenv ("PATH", folder, TRUE);
  g_setenv ("DEBUGINFOD_URLS", "file:///nonexistent", TRUE);
  g_assert_false (finds_source (path, NULL));
  g_assert_true (finds_source (path, &(PfoImportOptions){ .allow_network = TRUE }));
  g_setenv ("DEBUGINFOD_URLS", "", TRUE);
  g_setenv ("PATH", old_path, TRUE);
}

static void
test_overwritten_after_opening (void)
{
  g_autofree char *program = test_build_program (GCC, "kernels.c", "overwritten");
  g_autofree char *path = test_record_program (program, "");

  if (path == NULL)
    return;

  g_autoptr (PfoReport) report = import (path, NULL);

  run_tool ("cp", "/dev/null", program);

  g_autoptr (PfoRun) run = pfo_run_get_detailed (test_run (report, 0), PFO_DETAIL_FULL, NULL, NULL);

  g_assert_null (pfo_run_function (run, find_function (run, "relax"))->file);
}

static void
test_cut_and_unfinished (void)
{
  g_autofree char *path = record (GCC, "kernels.c", DWARF);
  g_autofree char *content = NULL;
  gsize size;

  if (path == NULL)
    return;
  g_assert_true (g_file_get_contents (path, &content, &size, NULL));

  g_autoptr (PfoReport) whole = import (path, NULL);
  g_autoptr (PfoReport) half = test_import_data (content, (gssize) size / 2);

  g_assert_true (test_warns (half, "cut off"));
  g_assert_cmpuint (find_function (test_run (half, 0), "main"), !=, PFO_NONE);

  /* A perf that is killed leaves the size of the data at 0. */
  memset (content + 48, 0, sizeof (guint64));

  g_autoptr (PfoReport) unfinished = test_import_data (content, (gssize) size);

  g_assert_true (test_warns (unfinished, "did not finish"));
  g_assert_cmpfloat (pfo_run_find_profile (test_run (unfinished, 0), NULL)->n_samples, ==,
                     pfo_run_find_profile (test_run (whole, 0), NULL)->n_samples);
}

static void
test_saved_without_binaries (void)
{
  g_autofree char *program = test_build_program (GCC, "kernels.c", "saved");
  g_autofree char *path = test_record_program (program, "-g");

  if (path == NULL)
    return;

  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_assert_true (pfo_study_open_path (study, path, NULL, NULL, NULL));
  g_autoptr (GBytes) bytes = pfo_study_to_bytes (study, PFO_SAVE_DEFAULT, NULL, NULL);

  g_assert_cmpint (g_unlink (program), ==, 0);

  g_autoptr (PfoStudy) opened = pfo_study_from_bytes (bytes, NULL, NULL);

  assert_details (pfo_study_run_repeat (pfo_study_run (opened, 0), 0));
}

int
main (int argc, char **argv)
{
  static const Case cases[] = {
    { "c", GCC, "kernels.c", "" },
    { "c-fixed-address", GCC " -no-pie -fno-omit-frame-pointer", "kernels.c", "-g" },
    { "c-dwarf", GCC, "kernels.c", DWARF },
    { "c-compressed", GCC, "kernels.c", "-g -z" },
    { "c-parts", GCC, "kernels.c", "--threads --buildid-mmap --sample-cpu -d" },
    { "c++", "g++ -O1 -g", "shapes.cc", "-g" },
    { "openmp", GCC " -fopenmp", "regions.c", "-g --switch-events" },
    { "fortran", "gfortran -O1 -fno-inline -g", "heat.f90", "" },
  };

  g_setenv ("DEBUGINFOD_URLS", "", TRUE);
  g_setenv ("OMP_WAIT_POLICY", "passive", TRUE);
  g_test_init (&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *name = g_strconcat ("/recordings/agrees-with-perf/", cases[i].name, NULL);

      g_test_add_data_func (name, &cases[i], test_agrees_with_perf);
    }
  g_test_add_data_func ("/recordings/unwinding/eh-frame", GCC, test_unwinding);
  g_test_add_data_func ("/recordings/unwinding/debug-frame", GCC " -fno-asynchronous-unwind-tables", test_unwinding);
  g_test_add_data_func ("/recordings/details/gcc", GCC, test_details);
  g_test_add_data_func ("/recordings/details/dwarf-4", GCC " -gdwarf-4 -gz", test_details);
  g_test_add_data_func ("/recordings/details/split-dwarf", GCC " -gsplit-dwarf", test_details);
  g_test_add_data_func ("/recordings/details/clang", "clang -O2 -g -fno-unroll-loops", test_details);
  g_test_add_func ("/recordings/fortran-loops", test_fortran_loops);
  g_test_add_data_func ("/recordings/regions/gcc", GCC " -fopenmp", test_regions);
  g_test_add_data_func ("/recordings/regions/clang", "clang -O2 -g -fopenmp", test_regions);
  g_test_add_func ("/recordings/regions/across-compilers", test_regions_across_compilers);
  g_test_add_func ("/recordings/without-threads", test_without_threads);
  g_test_add_func ("/recordings/sleep", test_sleep);
  g_test_add_func ("/recordings/finding-binaries", test_finding_binaries);
  g_test_add_func ("/recordings/debuginfod", test_debuginfod);
  g_test_add_func ("/recordings/overwritten-after-opening", test_overwritten_after_opening);
  g_test_add_func ("/recordings/cut-and-unfinished", test_cut_and_unfinished);
  g_test_add_func ("/recordings/saved-without-binaries", test_saved_without_binaries);
  return g_test_run ();
}
