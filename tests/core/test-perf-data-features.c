/* What newer versions of perf and other machines put in a recording. As in test-perf-data.c, a function without a
 * binary is named by its offset. */
#include <elf.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "binary/pfo-binary.h"
#include "import/perfdata/pfo-perf-format.h"
#include "support/test-files.h"
#include "support/test-perf-writer.h"
#include "support/test-reports.h"

#define MS G_GUINT64_CONSTANT (1000000)
#define KERNEL G_GUINT64_CONSTANT (0xffffffff81000000)
#define CPU_CLOCK ((struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK })
#define AT(offset) "0x00000000000000" #offset

enum
{
  FEATURE_HOSTNAME = 3,
  FEATURE_OSRELEASE = 4,
  FEATURE_ARCH = 6,
};

static GByteArray *
new_recording (struct perf_event_attr attr)
{
  GByteArray *file = test_perf_new ();

  test_perf_event (file, 0, attr);
  test_perf_map (file, 10, 1, 0x10000, 0x1000, 0, "/nonexistent/app");
  return file;
}

static PfoReport *
import (const GByteArray *file)
{
  return test_import_data (file->data, file->len);
}

static void
add_reading (GByteArray *file, gint tid, guint64 address, guint64 total)
{
  test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                    TEST_WORDS (1, address, TEST_PAIR (10, tid), file->len, 1, 1, total, 1, 0), NULL);
}

static void
test_leader_with_threads (gconstpointer inherit)
{
  g_autoptr (GByteArray) file = new_recording ((struct perf_event_attr){
      .sample_type = PERF_SAMPLE_READ, .read_format = PERF_FORMAT_GROUP | PERF_FORMAT_ID, .inherit = inherit != NULL });

  add_reading (file, 10, 0x10010, 100);
  add_reading (file, 11, 0x10020, 130);
  add_reading (file, 10, 0x10010, 200);
  add_reading (file, 11, 0x10020, 260);

  g_autoptr (PfoReport) report = import (file);

  test_assert_figure (test_run (report, 0), AT (10), PFO_ROLE_COUNT, inherit != NULL ? 200 : 170);
  test_assert_figure (test_run (report, 0), AT (20), PFO_ROLE_COUNT, inherit != NULL ? 260 : 90);
}

/* An AArch64 file of nothing but call frame information. The functions at 0x10 and 0x30 make a frame, and the one at
 * 0x20 does not. */
static char *
write_aarch64_binary (void)
{
  /* clang-format off */
  static const guint8 frames[] = {
    /* CIE: version 1, no augmentation, return address in x30, CFA = sp */
    12, 0, 0, 0,  0, 0, 0, 0,  1, 0, 1, 0x78, 30, 0x0c, 31, 0,
    /* FDEs: start, length, and whether x30 is saved */
    24, 0, 0, 0,  20, 0, 0, 0,  0x10, 0, 0, 0, 0, 0, 0, 0,  16, 0, 0, 0, 0, 0, 0, 0,  0x0e, 16, 0x9e, 1,
    24, 0, 0, 0,  48, 0, 0, 0,  0x20, 0, 0, 0, 0, 0, 0, 0,  16, 0, 0, 0, 0, 0, 0, 0,  0, 0, 0, 0,
    24, 0, 0, 0,  76, 0, 0, 0,  0x30, 0, 0, 0, 0, 0, 0, 0,  16, 0, 0, 0, 0, 0, 0, 0,  0x0e, 16, 0x9e, 1,
    0, 0, 0, 0,
  };
  /* clang-format on */
  struct Image
  {
    Elf64_Ehdr header;
    Elf64_Shdr sections[3];
    guint8 frames[sizeof frames];
    char names[16];
  } image = {
    .header = { .e_ident = { 0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT },
                .e_type = ET_DYN,
                .e_machine = EM_AARCH64,
                .e_version = EV_CURRENT,
                .e_shoff = offsetof (struct Image, sections),
                .e_ehsize = sizeof (Elf64_Ehdr),
                .e_shentsize = sizeof (Elf64_Shdr),
                .e_shnum = 3,
                .e_shstrndx = 2 },
    .sections = { [1] = { 1, SHT_PROGBITS, .sh_offset = offsetof (struct Image, frames), .sh_size = sizeof frames },
                  [2] = { 0, SHT_STRTAB, .sh_offset = offsetof (struct Image, names), .sh_size = 16 } },
    .names = "\0.eh_frame",
  };

  memcpy (image.frames, frames, sizeof frames);
  return test_scratch_file ("aarch64", &image, sizeof image);
}

static void
add_link_sample (GByteArray *file, guint64 period, guint64 pc, guint64 next, guint64 link)
{
  test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                    TEST_WORDS (1, pc, TEST_PAIR (10, 10), file->len, period, 3, PERF_CONTEXT_USER, pc, next,
                                PERF_SAMPLE_REGS_ABI_64, link),
                    NULL);
}

static void
test_frameless_leaf (void)
{
  g_autofree char *binary = write_aarch64_binary ();
  g_autoptr (GByteArray) file =
      new_recording ((struct perf_event_attr){ .sample_type = PERF_SAMPLE_REGS_USER, .sample_regs_user = 1 << 30 });

  test_perf_feature (file, FEATURE_ARCH, "aarch64");
  test_perf_map (file, 10, 1, 0x20000, 0x1000, 0, binary);
  /* A leaf with a signed link register; then a function with a frame, whose link register is stale. */
  add_link_sample (file, 1, 0x20024, 0x20015, 0x7f00000000020035);
  add_link_sample (file, 2, 0x20038, 0x20015, 0x2002d);
  /* Without a binary, a link register in another module is the caller, unless the chain has it already. */
  add_link_sample (file, 4, 0x10040, 0x20015, 0x20035);
  add_link_sample (file, 8, 0x10040, 0x20015, 0x20015);

  g_autoptr (PfoReport) report = import (file);
  const PfoRun *run = test_run (report, 0);

  test_assert_figure (run, AT (34), PFO_ROLE_TOTAL_SHARE, 100.0 * 5 / 15);
  g_assert_true (isnan (test_sum_figure (run, NULL, AT (2c), PFO_ROLE_TOTAL_SHARE)));
  g_assert_cmpuint (run->nodes->len, ==, 6);
}

static void
test_two_kinds_of_core (gconstpointer named)
{
  g_autoptr (GByteArray) file = new_recording ((struct perf_event_attr){ .config = (guint64) 8 << 32 });

  test_perf_event (file, 1, (struct perf_event_attr){ .config = (guint64) 9 << 32 });
  if (named != NULL)
    {
      test_perf_name_event (file, 0, "armv8_cortex_a510/cycles/");
      test_perf_name_event (file, 1, "armv9_cortex_x2/cycles/");
    }
  test_perf_sample (file, 0, 10, 2, 1, TEST_WORDS (0x10010));
  test_perf_sample (file, 1, 10, 3, 3, TEST_WORDS (0x10020));

  g_autoptr (PfoReport) report = import (file);

  g_assert_cmpstr (pfo_run_find_profile (test_run (report, 0), NULL)->event, ==, "cycles");
  test_assert_figure (test_run (report, 0), AT (20), PFO_ROLE_SHARE, 75);
}

/* The report starts four bytes into a word, after its size. */
static void
add_off_cpu_report (GByteArray *file, guint64 time, guint64 period, guint64 address)
{
  const guint64 report[] = { TEST_PAIR (10, 11), period, 3, PERF_CONTEXT_USER, address, 0x10031, 0 };
  guint64 words[6 + G_N_ELEMENTS (report) + 1] = { 2, KERNEL, TEST_PAIR (99, 99), time, 1, 0, sizeof report + 4 };

  memcpy ((guint8 *) &words[6] + 4, report, sizeof report);
  test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL, words, G_N_ELEMENTS (words), NULL);
}

static void
test_off_cpu (gconstpointer in_reports)
{
  const guint64 made_up = G_MAXUINT64 << 32;
  g_autoptr (GByteArray) file = new_recording (CPU_CLOCK);

  test_perf_event (file, 1,
                   (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE,
                                             .config = PERF_COUNT_SW_BPF_OUTPUT,
                                             .sample_type = in_reports != NULL ? PERF_SAMPLE_RAW : 0 });
  test_perf_name_event (file, 1, "offcpu-time");
  test_perf_switch (file, 10, 1 * MS, PERF_RECORD_MISC_SWITCH_OUT);
  test_perf_sample (file, 0, 10, 2 * MS, MS, TEST_WORDS (0x10010));
  if (in_reports != NULL)
    {
      add_off_cpu_report (file, 900 * MS, 600 * MS, 0x10020);
      add_off_cpu_report (file, made_up, 200 * MS, 0x10010);
    }
  else
    {
      test_perf_sample (file, 1, 10, made_up, 600 * MS, TEST_WORDS (0x10020, 0x10031));
      test_perf_sample (file, 1, 10, made_up + 1, 200 * MS, TEST_WORDS (0x10010, 0x10031));
    }

  g_autoptr (PfoReport) report = import (file);
  const PfoRun *run = test_run (report, 0);
  const PfoProfile *waiting = pfo_run_find_profile (run, "offcpu-time");

  g_assert_cmpstr (pfo_run_find_profile (run, NULL)->event, ==, "cpu-clock");
  g_assert_cmpint (waiting->clock, ==, PFO_CLOCK_OFF_CPU);
  g_assert_false (waiting->timed);
  g_assert_cmpfloat_with_epsilon (test_sum_figure (run, "offcpu-time", AT (20), PFO_ROLE_SECONDS), 0.6, 1e-9);
  g_assert_cmpfloat (test_sum_figure (run, "offcpu-time", AT (30), PFO_ROLE_TOTAL_SHARE), ==, 100);
  g_assert_cmpuint (g_array_index (run->waits, PfoWait, 0).end, ==, MS);
  g_assert_cmpint (pfo_run_thread (run, pfo_samples_threads (waiting->samples)[0])->pid, ==, 10);
}

static void
assert_deferred_figures (const PfoReport *report, const char *kernel, const char *leaf, const char *caller)
{
  const PfoRun *run = test_run (report, 0);

  g_assert_cmpfloat (pfo_run_find_profile (run, NULL)->n_samples, ==, 4);
  test_assert_figure (run, kernel, PFO_ROLE_SHARE, 70);
  test_assert_figure (run, leaf, PFO_ROLE_SHARE, 30);
  test_assert_figure (run, leaf, PFO_ROLE_TOTAL_SHARE, 60);
  test_assert_figure (run, caller, PFO_ROLE_TOTAL_SHARE, 60);
  test_assert_figure (run, "[unknown]", PFO_ROLE_TOTAL_SHARE, 40);
  g_assert_cmpuint (run->functions->len, ==, 4);
  g_assert_true (test_warns (report, "frames of 25% of the samples are missing"));
}

static void
add_deferred_chain (GByteArray *file, guint64 cookie)
{
  guint record = file->len;

  test_perf_record (file, PFO_RECORD_CALLCHAIN_DEFERRED, PERF_RECORD_MISC_USER,
                    TEST_WORDS (cookie, 2, 0x10010, 0x10021), NULL);
  test_perf_stamp (file, record, 10, 10, file->len);
}

static void
add_deferring_sample (GByteArray *file, guint64 period, guint64 cookie)
{
  test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_KERNEL,
                    TEST_WORDS (1, KERNEL, TEST_PAIR (10, 10), file->len, period, 4, PERF_CONTEXT_KERNEL, KERNEL,
                                PFO_CONTEXT_USER_DEFERRED, cookie),
                    NULL);
}

/* Two samples share a cookie, one is in user code, and the frames of the last never come. */
static void
test_deferred (void)
{
  g_autoptr (GByteArray) file = new_recording (CPU_CLOCK);

  add_deferring_sample (file, 1, 0x10001);
  add_deferred_chain (file, 0x10001);
  add_deferring_sample (file, 2, 0x10001);
  test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                    TEST_WORDS (1, 0x10010, TEST_PAIR (10, 10), file->len, 3, 2, PFO_CONTEXT_USER_DEFERRED, 7), NULL);
  add_deferred_chain (file, 7);
  add_deferring_sample (file, 4, 9);

  g_autoptr (PfoReport) report = import (file);

  assert_deferred_figures (report, "0xffffffff81000000", AT (10), AT (20));
}

#define SCRIPT_KERNEL "\tffffffff81000000 copy_page+0x0 ([kernel.kallsyms])\n"
#define SCRIPT_USER "\t           10010 fill+0x10 (/opt/app)\n\t           10021 main+0x1 (/opt/app)\n\n"

static void
test_deferred_in_text (void)
{
  g_autoptr (PfoReport) report =
      test_import_text ("app 10 1.000001: 1 cpu-clock: \n" SCRIPT_KERNEL "\t       300000001 (cookie) ([unknown])\n\n"
                        "app 10 1.000002: 2 cpu-clock: \n" SCRIPT_KERNEL "\t       300000001 (cookie) ([unknown])\n\n"
                        "app 11 1.000003: 3 cpu-clock: \n\t       500000002 (cookie) ([unknown])\n\n"
                        "app 10 1.000004: DEFERRED CALLCHAIN [cookie: 300000001]\n" SCRIPT_USER
                        "app 10 1.000004: DEFERRED CALLCHAIN [cookie: 300000001]\n" SCRIPT_USER
                        "app 11 1.000005: DEFERRED CALLCHAIN [cookie: 500000002]\n" SCRIPT_USER
                        "app 10 1.000006: 4 cpu-clock: \n" SCRIPT_KERNEL "\t       700000001 (cookie) ([unknown])\n\n");

  assert_deferred_figures (report, "copy_page", "fill", "main");
}

/* Thread 10 takes three of its four samples on one processor, and thread 11 its only one. */
static void
test_affinity (void)
{
  const guint64 placements[][2] = { { 10, 0 }, { 10, 5 }, { 11, 0 }, { 10, 5 }, { 10, 5 } };
  g_autoptr (GByteArray) file = test_perf_new ();

  test_perf_event (file, 0, (struct perf_event_attr){ .sample_type = PERF_SAMPLE_CPU });
  for (gsize i = 0; i < G_N_ELEMENTS (placements); i++)
    test_perf_record (file, PERF_RECORD_SAMPLE, PERF_RECORD_MISC_USER,
                      TEST_WORDS (1, 0x10, TEST_PAIR (10, placements[i][0]), i + 1, placements[i][1], 1, 0), NULL);

  g_autoptr (PfoReport) report = import (file);

  g_assert_cmpfloat (pfo_run_get_metric (test_run (report, 0), PFO_METRIC_AFFINITY), ==, 80);
}

static GByteArray *
new_kernel_recording (void)
{
  GByteArray *file = new_recording (CPU_CLOCK);

  test_perf_map (file, -1, 0, KERNEL, 0x1000000, KERNEL, "[kernel.kallsyms]_text");
  test_perf_sample (file, 0, 10, 2, 1, TEST_WORDS (KERNEL + 0x110));
  return file;
}

static void
test_kcore_folder (void)
{
  g_autoptr (GByteArray) file = new_kernel_recording ();
  g_autofree char *data = test_scratch_file ("kcore/data", file->data, file->len);
  g_autofree char *folder = g_path_get_dirname (data);

  g_free (
      test_scratch_file ("kcore/kcore_dir/kallsyms", "ffffffff81000000 T _text\nffffffff81000100 t elsewhere\n", -1));

  g_autoptr (PfoReport) of_folder = pfo_import_path (folder, NULL, NULL, NULL);
  g_autoptr (PfoReport) of_file = pfo_import_path (data, NULL, NULL, NULL);

  test_assert_figure (test_run (of_folder, 0), "elsewhere", PFO_ROLE_SHARE, 100);
  test_assert_figure (test_run (of_file, 0), "elsewhere", PFO_ROLE_SHARE, 100);
}

/* Samples the kernel and the first function of this machine's vDSO, and tells how many of the two got names. */
static guint
count_named (const char *host, const char *release, const PfoAddressSymbol *in_vdso, guint64 vdso_start)
{
  g_autoptr (GByteArray) file = new_kernel_recording ();
  guint named = 0;

  if (host != NULL)
    {
      test_perf_feature (file, FEATURE_HOSTNAME, host);
      test_perf_feature (file, FEATURE_OSRELEASE, release);
    }
  test_perf_map (file, 10, 1, 0x70000, 0x10000, 0, "[vdso]");
  test_perf_sample (file, 0, 10, 3, 1, TEST_WORDS (0x70000 + in_vdso->start - vdso_start));

  g_autoptr (PfoReport) report = import (file);

  for (PfoId function = 0; function < 2; function++)
    named += !g_str_has_prefix (pfo_run_function (test_run (report, 0), function)->symbol, "0x");
  g_assert_true (named > 0 || test_warns (report, "another kernel"));
  return named;
}

static void
test_other_machine (void)
{
  g_autoptr (PfoBinary) vdso = pfo_binary_open_vdso ();
  const PfoAddressSymbol *symbol;
  struct utsname system;
  guint64 start = 0;

  if (vdso == NULL)
    {
      g_test_skip ("This process has no vDSO");
      return;
    }
  symbol = pfo_symbol_table_get (pfo_binary_get_symbols (vdso), 0);
  pfo_binary_offset_to_address (vdso, 0, &start);
  uname (&system);
  g_assert_cmpuint (count_named (system.nodename, system.release, symbol, start), >=, 1);
  g_assert_cmpuint (count_named ("another-host", system.release, symbol, start), ==, 0);
  g_assert_cmpuint (count_named (system.nodename, "1.0-other", symbol, start), ==, 0);
  g_assert_cmpuint (count_named (NULL, NULL, symbol, start), ==, 0);
}

static void
truncate_file (double fraction, const char *stage, gpointer path)
{
  if (g_str_equal (stage, "Reading processes"))
    g_assert_cmpint (truncate (path, 5000), ==, 0);
}

static void
test_truncated_while_read (void)
{
  g_autoptr (GByteArray) file = new_recording (CPU_CLOCK);
  g_autoptr (GError) error = NULL;
  g_autofree char *path = NULL;

  for (guint i = 0; i < 50000; i++)
    test_perf_sample (file, 0, 10, 2 + i, 1, TEST_WORDS (0x10010, 0x10021));
  path = test_scratch_file ("shrinking", file->data, file->len);
  g_assert_null (pfo_import_path (path, NULL, &(PfoJob){ NULL, truncate_file, path }, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT);
  g_assert_nonnull (strstr (error->message, "shrinking"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/perf-data/leader/inherited", "", test_leader_with_threads);
  g_test_add_data_func ("/perf-data/leader/one-counter", NULL, test_leader_with_threads);
  g_test_add_func ("/perf-data/frameless-leaf", test_frameless_leaf);
  g_test_add_data_func ("/perf-data/two-kinds-of-core/named", "", test_two_kinds_of_core);
  g_test_add_data_func ("/perf-data/two-kinds-of-core/numbered", NULL, test_two_kinds_of_core);
  g_test_add_data_func ("/perf-data/off-cpu/samples", NULL, test_off_cpu);
  g_test_add_data_func ("/perf-data/off-cpu/reports", "", test_off_cpu);
  g_test_add_func ("/perf-data/deferred", test_deferred);
  g_test_add_func ("/perf-data/deferred-in-text", test_deferred_in_text);
  g_test_add_func ("/perf-data/affinity", test_affinity);
  g_test_add_func ("/perf-data/kcore-folder", test_kcore_folder);
  g_test_add_func ("/perf-data/other-machine", test_other_machine);
  g_test_add_func ("/perf-data/truncated-while-read", test_truncated_while_read);
  return g_test_run ();
}
