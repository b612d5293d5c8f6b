/* perf.data files written by the test itself: histories, forms and damage that real recordings give only by chance.
 * Their binaries do not exist, so a function's name is its offset in the file, which shows the mapping used. */
#include <glib/gstdio.h>
#include <string.h>

#include "import/perfdata/pfo-perf-format.h"
#include "import/perfdata/pfo-perf-ratios.h"
#include "support/test-files.h"
#include "support/test-perf-writer.h"
#include "support/test-reports.h"

#define MS G_GUINT64_CONSTANT (1000000)
#define KERNEL G_GUINT64_CONSTANT (0xffffffff81000000)
#define CPU_CLOCK ((struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK })

static GByteArray *
new_recording (void)
{
  GByteArray *file = test_perf_new ();

  test_perf_event (file, 0, CPU_CLOCK);
  test_perf_name (file, 10, 0, FALSE, "perf-exec");
  test_perf_name (file, 10, 1 * MS, TRUE, "app");
  test_perf_map (file, 10, 1 * MS, 0x10000, 0x1000, 0x2000, "/nonexistent/app");
  return file;
}

static PfoReport *
import (const GByteArray *file)
{
  return test_import_data (file->data, file->len);
}

static double
module_share (const PfoRun *run, const char *module)
{
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);
  double share = 0;

  for (PfoId function = 0; function < run->functions->len; function++)
    if (g_str_equal (pfo_run_get_module_name (run, function), module))
      share += pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, function);
  return share;
}

static void
test_file_form (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("perf-data/file.data");
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpstr (pfo_run_find_profile (run, NULL)->event, ==, "cpu-clock:ppp");
  g_assert_cmpfloat (pfo_run_find_profile (run, "faults")->event_count, ==, 5);
  g_assert_cmpstr (pfo_run_get_fact (run, PFO_FACT_COMMAND), ==, "./app input");
  g_assert_cmpstr (pfo_run_get_fact (run, PFO_FACT_HOST), ==, "node1");
  test_assert_figure (run, "0xffffffff81000010", PFO_ROLE_SHARE, 25);
  g_assert_true (test_warns (report, "another kernel"));
}

static void
test_pipe_form (void)
{
  g_autoptr (PfoReport) report = test_import_fixture ("perf-data/pipe-dwarf-zstd.data");

  g_assert_cmpfloat (pfo_run_find_profile (test_run (report, 0), NULL)->n_samples, ==, 2);
  test_assert_figure (test_run (report, 0), "0x0000000000000200", PFO_ROLE_TOTAL_SHARE, 100);
}

static void
test_remapped_library (void)
{
  g_autoptr (GByteArray) file = new_recording ();

  /* Each processor has its own buffer, so a sample can come before the mapping that it needs. */
  test_perf_sample (file, 0, 10, 6 * MS, 3 * MS, TEST_WORDS (0x50010));
  test_perf_sample (file, 0, 10, 3 * MS, 1 * MS, TEST_WORDS (0x50010));
  test_perf_sample (file, 0, 10, 7 * MS, 4 * MS, TEST_WORDS (0x51010));
  test_perf_map (file, 10, 5 * MS, 0x50000, 0x1000, 0, "/nonexistent/second.so");
  test_perf_map (file, 10, 2 * MS, 0x50000, 0x2000, 0, "/nonexistent/first.so");

  g_autoptr (PfoReport) report = import (file);
  const PfoRun *run = test_run (report, 0);
  const PfoSamples *samples = pfo_run_find_profile (run, NULL)->samples;

  g_assert_cmpfloat (module_share (run, "first.so"), ==, 62.5);
  g_assert_cmpfloat (module_share (run, "second.so"), ==, 37.5);
  g_assert_cmpuint (pfo_samples_times (samples)[0], ==, 2 * MS);
  g_assert_cmpuint (pfo_samples_times (samples)[1], ==, 5 * MS);
  g_assert_true (test_warns (report, "not found"));
}

static void
test_fork_exec_and_reused_pid (void)
{
  g_autoptr (GByteArray) file = new_recording ();

  test_perf_task (file, PERF_RECORD_FORK, 11, 10, 2 * MS);
  test_perf_map (file, 10, 3 * MS, 0x50000, 0x1000, 0, "/nonexistent/late.so");
  test_perf_sample (file, 0, 11, 4 * MS, 10, TEST_WORDS (0x10010));
  test_perf_sample (file, 0, 11, 5 * MS, 20, TEST_WORDS (0x50010));
  test_perf_name (file, 11, 6 * MS, TRUE, "tool");
  test_perf_map (file, 11, 6 * MS, 0x10000, 0x1000, 0, "/nonexistent/tool");
  test_perf_sample (file, 0, 11, 7 * MS, 30, TEST_WORDS (0x10010));
  test_perf_task (file, PERF_RECORD_EXIT, 11, 10, 8 * MS);
  test_perf_task (file, PERF_RECORD_FORK, 11, 10, 9 * MS);
  test_perf_sample (file, 0, 11, 10 * MS, 40, TEST_WORDS (0x50010));
  test_perf_task (file, PERF_RECORD_EXIT, 10, 1, 501 * MS);

  g_autoptr (PfoReport) report = import (file);
  const PfoRun *run = test_run (report, 0);

  test_assert_figure (run, "0x0000000000002010", PFO_ROLE_SHARE, 10);
  g_assert_cmpfloat (module_share (run, "[unknown]"), ==, 20);
  g_assert_cmpfloat (module_share (run, "tool"), ==, 30);
  g_assert_cmpfloat (module_share (run, "late.so"), ==, 40);
  g_assert_cmpuint (run->threads->len, ==, 2);
  g_assert_cmpstr (pfo_run_thread (run, 0)->name, ==, "tool");
  g_assert_cmpstr (pfo_run_thread (run, 1)->name, ==, "app");
  g_assert_cmpfloat (run->elapsed, ==, 0.5);
}

static void
test_kernel_and_jit_symbols (void)
{
  g_autoptr (GByteArray) file = new_recording ();
  g_autofree char *map =
      test_scratch_file ("symbols/perf-10.map", "70000 100 old\n70000 100 JS:*hot a.js:1\n70100 10 outer\n", -1);
  g_autofree char *kallsyms = test_scratch_file (
      "symbols/kallsyms", "ffffffff99000000 T _text\nffffffff99000100 t copy_page\nffffffff99000200 T _etext\n", -1);
  g_autofree char *folder = g_path_get_dirname (map);
  PfoImportOptions options = { .symbol_folders = (const char *const[]){ folder, NULL } };

  test_perf_map (file, -1, 0, KERNEL, 0x1000, KERNEL, "[kernel.kallsyms]_text");
  test_perf_map (file, 10, 2 * MS, 0x70000, 0x1000, 0x70000, "//anon");
  /* The last call of `outer` returns to the byte after it. What follows is a trail of garbage. */
  test_perf_sample (file, 0, 10, 3 * MS, 1, TEST_WORDS (KERNEL + 0x110, 0x70000, 0x70110, 1, 2, 3));
  test_perf_sample (file, 0, 10, 4 * MS, 3, TEST_WORDS (0x70020, 0x70030, 0x70110));

  g_autoptr (GBytes) bytes = g_bytes_new (file->data, file->len);
  g_autoptr (PfoReport) report = pfo_import_bytes (bytes, "input", &options, NULL, NULL);
  const PfoRun *run = test_run (report, 0);

  g_assert_true (g_file_test (kallsyms, G_FILE_TEST_EXISTS));
  test_assert_figure (run, "copy_page", PFO_ROLE_SHARE, 25);
  test_assert_figure (run, "JS:*hot a.js:1", PFO_ROLE_SHARE, 75);
  test_assert_figure (run, "JS:*hot a.js:1", PFO_ROLE_TOTAL_SHARE, 100);
  test_assert_figure (run, "outer", PFO_ROLE_TOTAL_SHARE, 100);
  test_assert_figure (run, "[unknown]", PFO_ROLE_TOTAL_SHARE, 25);
  g_assert_cmpuint (run->functions->len, ==, 4);
}

static void
test_waits_and_losses (void)
{
  g_autoptr (GByteArray) file = new_recording ();
  guint record;

  test_perf_switch (file, 10, 9 * MS, 0);
  test_perf_switch (file, 10, 3 * MS, PERF_RECORD_MISC_SWITCH_OUT);
  test_perf_switch (file, 10, 11 * MS, PERF_RECORD_MISC_SWITCH_OUT | PERF_RECORD_MISC_SWITCH_OUT_PREEMPT);
  test_perf_switch (file, 10, 12 * MS, 0);
  test_perf_sample (file, 0, 10, 2 * MS, MS, TEST_WORDS (0x10010));
  record = file->len;
  test_perf_record (file, PERF_RECORD_LOST, 0, TEST_WORDS (1, 7), NULL);
  test_perf_stamp (file, record, 10, 10, 13 * MS);
  record = file->len;
  test_perf_record (file, PERF_RECORD_LOST_SAMPLES, 0, TEST_WORDS (7), NULL);
  test_perf_stamp (file, record, 0, 0, 0);

  g_autoptr (PfoReport) report = import (file);
  const PfoRun *run = test_run (report, 0);
  const PfoWait expected[] = { { 0, FALSE, 2 * MS, 8 * MS }, { 0, TRUE, 10 * MS, 11 * MS } };

  g_assert_cmpmem (run->waits->data, run->waits->len * sizeof (PfoWait), expected, sizeof expected);
  g_assert_cmpfloat (pfo_run_find_profile (run, NULL)->lost, ==, 7);
  g_assert_true (test_warns (report, "lost 7 of 8"));
}

static void
test_few_lost (void)
{
  g_autoptr (GByteArray) file = test_perf_new ();
  guint record;

  test_perf_event (file, 0, (struct perf_event_attr){ 0 });
  for (guint i = 1; i <= 2000; i++)
    test_perf_sample (file, 0, 10, i * MS, MS, TEST_WORDS (0x10010));
  record = file->len;
  test_perf_record (file, PERF_RECORD_LOST, 0, TEST_WORDS (1, 1), NULL);
  test_perf_stamp (file, record, 10, 10, 13 * MS);

  g_autoptr (PfoReport) report = import (file);

  g_assert_cmpfloat (pfo_run_find_profile (test_run (report, 0), NULL)->lost, ==, 1);
  g_assert_false (test_warns (report, "lost"));
}

/* The leader's samples carry the running totals of its whole group. */
static void
test_group_and_ratio (void)
{
  g_autoptr (GByteArray) file = test_perf_new ();
  struct perf_event_attr attr = { .sample_type = PERF_SAMPLE_READ, .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID };
  guint64 instructions = 0;

  test_perf_event (file, 0, attr);
  attr.config = PERF_COUNT_HW_INSTRUCTIONS;
  test_perf_event (file, 1, attr);
  for (guint64 i = 1; i <= 100; i++)
    {
      instructions += i % 2 ? 3000 : 500;
      test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                        TEST_WORDS (1, 0x10 + i % 2, TEST_PAIR (10, 10), i, 1, 2, 1000 * i, 1, instructions, 2, 0),
                        NULL);
    }

  g_autoptr (PfoReport) report = import (file);
  const PfoRun *run = test_run (report, 0);
  const PfoProfile *cycles = pfo_run_find_profile (run, "cycles");
  const PfoColumn *ratio = cycles->functions.all->pdata[0];

  g_assert_cmpfloat (cycles->event_count, ==, 100000);
  g_assert_true (isnan (cycles->seconds));
  g_assert_cmpfloat (test_sum_figure (run, "instructions", "0x0000000000000011", PFO_ROLE_COUNT), ==, 150000);
  g_assert_cmpstr (ratio->title, ==, "IPC");
  g_assert_cmpfloat (pfo_column_get (ratio, 0), ==, 3);
  g_assert_cmpfloat (pfo_column_get (ratio, 1), ==, 0.5);
}

/* Setting inlined functions apart works the ratios out again, for a run of any format. */
static void
test_unnamed_event_has_no_ratio (void)
{
  g_autoptr (PfoRun) run = pfo_run_new ("folded");
  const PfoProfile *unnamed = pfo_run_ensure_profile (run, NULL);
  const PfoProfile *instructions = pfo_run_ensure_profile (run, "instructions");

  pfo_perf_ratios_add (run);
  g_assert_cmpuint (unnamed->functions.all->len, ==, 0);
  g_assert_cmpuint (instructions->functions.all->len, ==, 0);
}

static void
test_branch_call_stack (void)
{
  g_autoptr (GByteArray) file = test_perf_new ();
  struct perf_event_attr attr = CPU_CLOCK;

  attr.sample_type = PERF_SAMPLE_BRANCH_STACK;
  attr.branch_sample_type = PERF_SAMPLE_BRANCH_CALL_STACK;
  test_perf_event (file, 0, attr);
  test_perf_map (file, 10, 1, 0x10000, 0x1000, 0, "/nonexistent/app");
  test_perf_record (
      file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
      TEST_WORDS (1, 0x10010, TEST_PAIR (10, 10), 2, 1, 3, PERF_CONTEXT_USER, 0x10010, 0xbad, 1, 0x10020, 0x10000, 0),
      NULL);

  g_autoptr (PfoReport) report = import (file);

  test_assert_figure (test_run (report, 0), "0x0000000000000020", PFO_ROLE_TOTAL_SHARE, 100);
  g_assert_cmpuint (test_run (report, 0)->nodes->len, ==, 2);
}

/* With no call frame information, the unwinder follows frame pointers through the copy of the stack. */
static void
test_aarch64_stack (void)
{
  g_autoptr (GByteArray) file = test_perf_new ();
  struct perf_event_attr attr = CPU_CLOCK;

  attr.sample_type = PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
  attr.sample_regs_user = (guint64) 0xf << 29;
  test_perf_event (file, 0, attr);
  test_perf_record (file, PFO_RECORD_FEATURE, 0, TEST_WORDS (6, TEST_PAIR (8, 'a' | 'r' << 8 | 'm' << 16 | '6' << 24)),
                    "4");
  test_perf_map (file, 10, 1, 0x10000, 0x1000, 0, "/nonexistent/app");
  test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                    TEST_WORDS (1, 0x10010, TEST_PAIR (10, 10), 2, 1, 0, PERF_SAMPLE_REGS_ABI_64, 0x8000, 0, 0x8000,
                                0x10010, 32, 0x8010, 0x7f00000000010021, 0, 0x10031, 32),
                    NULL);

  g_autoptr (PfoReport) report = import (file);

  test_assert_figure (test_run (report, 0), "0x0000000000000020", PFO_ROLE_TOTAL_SHARE, 100);
  test_assert_figure (test_run (report, 0), "0x0000000000000030", PFO_ROLE_TOTAL_SHARE, 100);
}

/* Samples in two interleaved streams, as from two processors. Address 0x2000 + n has n + 1 parts in 10. */
static GByteArray *
make_samples (guint count)
{
  GByteArray *records = g_byte_array_new ();

  for (guint i = 0; i < count; i++)
    test_perf_sample (records, 0, 10, 2 * MS + (i / 100 * 100 + i % 50 * 2 + i % 100 / 50), i % 4 + 1,
                      TEST_WORDS (0x10000 + i % 4, 0x10100 + i % 997, 0x10801));
  return records;
}

static void
test_many_chunks (gconstpointer piece)
{
  g_autoptr (GByteArray) file = new_recording ();
  g_autoptr (GByteArray) records = make_samples (40000);

  if (piece != NULL)
    test_perf_compress (file, records, GPOINTER_TO_SIZE (piece));
  else
    g_byte_array_append (file, records->data, records->len);

  g_autoptr (PfoReport) report = import (file);
  const PfoRun *run = test_run (report, 0);
  const PfoSamples *samples = pfo_run_find_profile (run, NULL)->samples;

  g_assert_cmpuint (samples->len, ==, 40000);
  for (guint i = 0; i < samples->len; i++)
    g_assert_cmpuint (pfo_samples_times (samples)[i], ==, MS + i);
  g_assert_cmpuint (run->nodes->len, ==, 1 + 997 + 4 * 997);
  test_assert_figure (run, "0x0000000000002003", PFO_ROLE_SHARE, 40);
  test_assert_figure (run, "0x0000000000002800", PFO_ROLE_TOTAL_SHARE, 100);
  g_assert_false (test_warns (report, "cut off"));
}

static void
test_cut_and_damaged (void)
{
  g_autoptr (GByteArray) file = new_recording ();
  g_autoptr (GByteArray) records = make_samples (4);
  guint start = file->len, size = records->len / 4;

  g_byte_array_append (file, records->data, records->len);
  test_assert_refused (file->data, start, PFO_ERROR_NO_DATA, "no samples");
  test_assert_refused (file->data, start + 9, PFO_ERROR_DAMAGED, "cut off");

  g_autoptr (PfoReport) cut = test_import_data (file->data, file->len - 1);
  g_assert_cmpfloat (pfo_run_find_profile (test_run (cut, 0), NULL)->n_samples, ==, 3);
  g_assert_true (test_warns (cut, "cut off"));

  /* The first sample claims 2^61 callers, which wraps to 0 bytes; the last has a size of 0. */
  memcpy (file->data + start + 6 * sizeof (guint64), &(guint64){ (guint64) 1 << 61 }, sizeof (guint64));
  memset (file->data + start + 3 * size + 6, 0, 2);

  g_autoptr (PfoReport) damaged = import (file);
  g_assert_cmpfloat (pfo_run_find_profile (test_run (damaged, 0), NULL)->n_samples, ==, 2);
  g_assert_true (test_warns (damaged, "1 damaged record"));
  g_assert_true (test_warns (damaged, "damaged at byte"));
}

static void
test_any_byte_changed (void)
{
  g_autoptr (GByteArray) file = new_recording ();
  g_autoptr (GByteArray) records = make_samples (2);

  test_perf_task (file, PERF_RECORD_FORK, 11, 10, 2 * MS);
  test_perf_switch (file, 10, 3 * MS, PERF_RECORD_MISC_SWITCH_OUT);
  g_byte_array_append (file, records->data, records->len);
  test_perf_compress (file, records, 40);
  for (guint at = 0; at < 2 * file->len; at++)
    {
      g_autoptr (GError) error = NULL;
      guint8 *copy = g_memdup2 (file->data, file->len);

      copy[at / 2] ^= at % 2 ? 0xff : 0x01;

      g_autoptr (GBytes) bytes = g_bytes_new_take (copy, file->len);
      g_autoptr (PfoReport) report = pfo_import_bytes (bytes, "input", NULL, NULL, &error);

      g_assert_true ((report == NULL) == (error != NULL));
    }
}

static void
test_features_left_to_perf (void)
{
  g_autoptr (GByteArray) traced = new_recording ();
  g_autoptr (GByteArray) foreign = test_perf_new ();

  test_perf_record (traced, PFO_RECORD_AUXTRACE, 0, TEST_WORDS (0, 0, 0, 0, 0), NULL);
  test_assert_refused (traced->data, traced->len, PFO_ERROR_UNSUPPORTED, "hardware trace");

  test_perf_event (foreign, 0, (struct perf_event_attr){ .sample_type = PERF_SAMPLE_STACK_USER });
  test_perf_record (foreign, PFO_RECORD_FEATURE, 0,
                    TEST_WORDS (6, TEST_PAIR (8, 's' | '3' << 8 | '9' << 16 | '0' << 24)), "x");
  test_assert_refused (foreign->data, foreign->len, PFO_ERROR_UNSUPPORTED, "architecture");

  test_assert_refused (PFO_PERF_MAGIC_SWAPPED "\0\0\0\0\0\0\0\x68", 16, PFO_ERROR_UNSUPPORTED, "byte order");
}

static void
test_through_perf_script (void)
{
  g_autoptr (GByteArray) file = new_recording ();
  g_autofree char *perf = test_scratch_file (
      "bin/perf", "#!/bin/sh\necho 'app 10 1.000000: 1000 instructions:u: 401000 traced+0x1 (/opt/app)'\n", -1);
  g_autofree char *folder = g_path_get_dirname (perf);
  g_autofree char *old_path = g_strdup (g_getenv ("PATH"));

  test_perf_record (file, PFO_RECORD_AUXTRACE, 0, TEST_WORDS (0, 0, 0, 0, 0), NULL);
  g_assert_cmpint (g_chmod (perf, 0700), ==, 0);
  g_setenv ("PATH", folder, TRUE);

  g_autofree char *path = test_scratch_file ("traced", file->data, file->len);
  g_autoptr (PfoReport) report = pfo_import_path (path, NULL, NULL, NULL);

  g_setenv ("PATH", old_path, TRUE);
  test_assert_figure (test_run (report, 0), "traced", PFO_ROLE_SHARE, 100);
  g_assert_true (test_warns (report, "hardware trace"));
}

static void
cancel_among_samples (double fraction, const char *stage, gpointer cancellable)
{
  if (fraction > 0.1)
    g_cancellable_cancel (cancellable);
}

static void
test_cancel (void)
{
  g_autoptr (GByteArray) file = new_recording ();
  g_autoptr (GByteArray) records = make_samples (60000);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  g_byte_array_append (file, records->data, records->len);
  path = test_scratch_file ("cancelled", file->data, file->len);
  g_assert_null (pfo_import_path (path, NULL, &(PfoJob){ cancellable, cancel_among_samples, cancellable }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

static void
test_endless_command_line (void)
{
  enum
  {
    COMMAND_LINE = 11
  };
  g_autoptr (GByteArray) file = new_recording ();

  test_perf_record (file, PFO_RECORD_FEATURE, 0, TEST_WORDS (COMMAND_LINE, TEST_PAIR (G_MAXUINT32, 8)), "perf");
  test_perf_sample (file, 0, 10, 2 * MS, 1000, TEST_WORDS (0x10010));

  g_autoptr (PfoReport) report = import (file);

  g_assert_cmpfloat (module_share (test_run (report, 0), "app"), ==, 100);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/perf-data/through-perf-script", test_through_perf_script);
  g_test_add_func ("/perf-data/file-form", test_file_form);
  g_test_add_func ("/perf-data/pipe-form", test_pipe_form);
  g_test_add_func ("/perf-data/remapped-library", test_remapped_library);
  g_test_add_func ("/perf-data/fork-exec-and-reused-pid", test_fork_exec_and_reused_pid);
  g_test_add_func ("/perf-data/kernel-and-jit-symbols", test_kernel_and_jit_symbols);
  g_test_add_func ("/perf-data/waits-and-losses", test_waits_and_losses);
  g_test_add_func ("/perf-data/group-and-ratio", test_group_and_ratio);
  g_test_add_func ("/perf-data/unnamed-event-has-no-ratio", test_unnamed_event_has_no_ratio);
  g_test_add_func ("/perf-data/branch-call-stack", test_branch_call_stack);
  g_test_add_func ("/perf-data/aarch64-stack", test_aarch64_stack);
  g_test_add_data_func ("/perf-data/many-chunks/plain", NULL, test_many_chunks);
  g_test_add_data_func ("/perf-data/many-chunks/small-pieces", GSIZE_TO_POINTER (61), test_many_chunks);
  g_test_add_data_func ("/perf-data/many-chunks/large-pieces", GSIZE_TO_POINTER (65000), test_many_chunks);
  g_test_add_func ("/perf-data/cut-and-damaged", test_cut_and_damaged);
  g_test_add_func ("/perf-data/any-byte-changed", test_any_byte_changed);
  g_test_add_func ("/perf-data/features-left-to-perf", test_features_left_to_perf);
  g_test_add_func ("/perf-data/cancel", test_cancel);
  g_test_add_func ("/perf-data/endless-command-line", test_endless_command_line);
  g_test_add_func ("/perf-data/few-lost", test_few_lost);
  return g_test_run ();
}
