/* Advice on compiled programs. Their recordings are written here, with as many samples on each instruction of a loop,
 * so that no result depends on the machine's timing or needs its processor. */
#include <glib/gstdio.h>
#include <utime.h>

#include "binary/advice/pfo-dead-ends.h"
#include "binary/advice/pfo-loop-body.h"
#include "binary/pfo-binary.h"
#include "support/test-advice.h"
#include "support/test-files.h"
#include "support/test-perf-writer.h"
#include "support/test-programs.h"

#define SOURCE "traits.c"
#define BASE 0x10000000
#define PID 10
#define PERIOD 250000
#define SAMPLES_A_LOOP 240
#define REMARKS " -fsave-optimization-record"

static const char *const functions[] = { "packed", "chained", "summed",    "strided", "divided", "wrapped",
                                         "rooted", "calling", "scattered", "chased",  "widened" };

/* The innermost loop with the most vector instructions, or else the longest. */
static const PfoCodeLoop *
choose_loop (const PfoLoopNest *nest)
{
  const PfoCodeLoop *best = pfo_loop_nest_get (nest, 0);

  for (guint i = 1; i < nest->loops->len; i++)
    {
      const PfoCodeLoop *loop = pfo_loop_nest_get (nest, i);

      if (loop->n_vector != best->n_vector ? loop->n_vector > best->n_vector : loop->n_scalar > best->n_scalar)
        best = loop;
    }
  return best;
}

/* A call that only reports an error, and what leads to it, gets no samples. */
static void
sample_function (GByteArray *file, const PfoBinary *binary, const PfoSymbolTable *symbols,
                 const PfoAddressSymbol *symbol, guint64 *time)
{
  guint64 size = symbol->end - symbol->start;
  g_autoptr (PfoDisassembly) code = pfo_disassemble (
      pfo_binary_get_machine (binary), pfo_binary_get_code (binary, symbol->start, size), size, symbol->start, symbols);
  g_autoptr (PfoLoopNest) nest = pfo_loop_nest_new (code);
  const PfoCodeLoop *loop = choose_loop (nest);
  g_autoptr (PfoLoopBody) body = pfo_loop_body_new (code, nest, (guint) (loop - pfo_loop_nest_get (nest, 0)), NULL);

  for (guint i = 0; i < SAMPLES_A_LOOP; i++)
    {
      guint index = pfo_loop_body_on_path (body, i % body->path->len)->index;

      test_perf_sample (file, 0, PID, *time += PERIOD, PERIOD,
                        TEST_WORDS (BASE + pfo_disassembly_get (code, index)->address));
    }
}

/* Returns the path of the recording, which lies beside the program; NULL where the compiler is missing. */
static char *
record (const char *compiler, const char *folder)
{
  g_autofree char *name = g_build_filename (folder, "program", NULL);
  g_autofree char *command = g_strconcat (compiler, " -g -fPIE -pie -Wl,--no-as-needed -lm", NULL);
  g_autofree char *program = test_build_program (command, SOURCE, name);
  g_autofree char *recording = g_strconcat (name, ".data", NULL);

  if (program == NULL)
    return NULL;

  g_autoptr (GByteArray) file = test_perf_new ();
  g_autoptr (PfoBinary) binary = pfo_binary_open (program);
  const PfoSymbolTable *symbols = pfo_binary_get_symbols (binary);
  guint64 time = 1;

  test_perf_event (file, 0, (struct perf_event_attr){ .type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_CPU_CLOCK });
  test_perf_name (file, PID, time, TRUE, "program");
  test_perf_map (file, PID, time, BASE, 0x10000, 0, program);
  for (guint i = 0; i < pfo_symbol_table_get_size (symbols); i++)
    for (gsize f = 0; f < G_N_ELEMENTS (functions); f++)
      if (g_str_equal (pfo_symbol_table_get (symbols, i)->name, functions[f]))
        sample_function (file, binary, symbols, pfo_symbol_table_get (symbols, i), &time);
  return test_scratch_file (recording, file->data, file->len);
}

static PfoView *
advise (const PfoStudy *study, const char *function)
{
  return test_view (study, "advice", .function = (char *) function);
}

static guint32
find_loop (const PfoView *loops, const char *function)
{
  for (guint32 row = 0; row < loops->table->n_rows; row++)
    if (g_str_equal (test_text (loops, row, "function", PFO_NO_RUN), function))
      return row;
  g_error ("No loop of %s is listed", function);
}

static void
test_traits (gconstpointer compiler)
{
  /* A function, its issue's title, and the mark of its line. */
  static const char *const traits[][3] = {
    { "chained", "Dependency", "/* chain */" },
    { "summed", "Ordered sum", "/* sum */" },
    { "strided", "Strided access", "/* stride */" },
    { "divided", "Division", "/* division */" },
    { "calling", "Call", "/* call */" },
    { "scattered", "Indirect access", "/* indirect */" },
    { "chased", "Pointer chasing", NULL },
    { "widened", "Mixed precision", "/* precision */" },
    { "wrapped", "Integer division", "/* modulo */" },
  };
  g_autofree char *path = record (compiler, "traits");
  g_autoptr (PfoStudy) study = path != NULL ? test_study_open (path, NULL) : NULL;

  for (gsize i = 0; study != NULL && i < G_N_ELEMENTS (traits); i++)
    {
      g_autoptr (PfoView) advice = advise (study, traits[i][0]);
      guint32 row = test_find_sentence (advice, traits[i][1]);

      g_assert_cmpuint (row, !=, PFO_NO_ROW);
      g_assert_nonnull (test_text (advice, row, "remedy", PFO_NO_RUN));
      if (traits[i][2] != NULL)
        g_assert_cmpuint (advice->table->rows[row].line, ==, test_find_line (SOURCE, traits[i][2]));
      for (gsize other = 0; other < G_N_ELEMENTS (traits); other++)
        if (other != i)
          test_assert_never_says (advice, traits[other][1]);
    }
}

static void
test_dead_ends (gconstpointer compiler)
{
  g_autofree char *program = test_build_program (compiler, SOURCE, "dead-ends");
  guint n_calls = 0;

  if (program == NULL)
    return;

  g_autoptr (PfoBinary) binary = pfo_binary_open (program);
  const PfoSymbolTable *symbols = pfo_binary_get_symbols (binary);
  const PfoAddressSymbol *symbol = pfo_symbol_table_get (symbols, 0);

  for (guint i = 1; !g_str_equal (symbol->name, "guarded"); i++)
    symbol = pfo_symbol_table_get (symbols, i);

  guint64 size = symbol->end - symbol->start;
  g_autoptr (PfoDisassembly) code = pfo_disassemble (
      pfo_binary_get_machine (binary), pfo_binary_get_code (binary, symbol->start, size), size, symbol->start, symbols);

  pfo_mark_dead_ends (code, binary, symbols);
  for (guint i = 0; i < code->operations->len; i++)
    {
      const PfoOperation *operation = pfo_disassembly_get (code, i);
      gboolean gives_up = strstr (operation->text, "<give_up>") != NULL;

      if (!gives_up && strstr (operation->text, "<rooted>") == NULL)
        continue;
      g_assert_cmpint (operation->flow, ==, gives_up ? PFO_FLOW_STOP : PFO_FLOW_NEXT);
      n_calls++;
    }
  g_assert_cmpuint (n_calls, ==, 2);
}

static gboolean
is_x86 (void)
{
#ifdef __x86_64__
  return TRUE;
#else
  g_test_skip ("The flags are for x86-64");
  return FALSE;
#endif
}

static void
test_what_changed (void)
{
  g_autofree char *before = is_x86 () ? record ("gcc -O1", "before") : NULL;
  g_autofree char *after = before != NULL ? record ("gcc -O3 -fno-ipa-cp-clone -march=haswell", "after") : NULL;

  if (after == NULL)
    return;

  g_autoptr (PfoStudy) study = test_study_open (before, after, NULL);
  g_autoptr (PfoView) loops = test_view (study, "loops");
  g_autoptr (PfoView) changes = test_view (study, "compare", .by = PFO_BY_LOOP);
  g_autofree char *key = pfo_table_dup_key (loops->table, find_loop (loops, "packed"));
  g_autoptr (PfoView) selected = test_view (study, "advice", .selection = key);
  g_autoptr (PfoView) first = test_view (study, "advice", .selection = key, .run = pfo_study_run (study, 0)->name);

  g_assert_cmpstr (test_text (loops, find_loop (loops, "packed"), "what_changed", 1), ==,
                   "now 256 bits wide, was scalar");
  g_assert_cmpstr (test_text (changes, pfo_table_find_key (changes->table, key), "what_changed", 1), ==,
                   "now 256 bits wide, was scalar");
  g_assert_null (test_text (loops, find_loop (loops, "chased"), "what_changed", 1));
  test_assert_says (selected, "now 256 bits wide, was scalar");
  test_assert_says (selected, "No issue found");
  test_assert_says (selected, "floating-point operations 8, bytes loaded 64, bytes stored 32");
  test_assert_says (first, "Build with -O3");

  g_assert_cmpfloat_with_epsilon (test_summary_figure (study, "loops_time", 0), 100, 1e-6);
  g_assert_cmpfloat (test_summary_figure (study, "vectorised_loops_time", 0), ==, 0);
  g_assert_cmpfloat (test_summary_figure (study, "check_target", 1), ==, 1);
  g_assert_cmpfloat (test_summary_figure (study, "check_length", 1), ==, 0);
}

static void
test_findings (void)
{
  g_autofree char *path = is_x86 () ? record ("gcc -O1 -march=x86-64", "findings") : NULL;

  if (path == NULL)
    return;

  g_autoptr (PfoStudy) study = test_study_open (path, NULL);
  g_autoptr (PfoView) findings = test_view (study, "findings");
  g_autoptr (PfoView) rooted = advise (study, "rooted");
  guint32 row = test_find_sentence (findings, "The loop at traits.c");

  g_assert_cmpuint (row, !=, PFO_NO_ROW);
  g_assert_nonnull (strstr (findings->table->rows[row].name, "saves at most"));
  g_assert_cmpint (pfo_row_key_get_kind (((PfoRequest *) findings->links->pdata[row])->selection), ==, PFO_ROW_LOOP);
  test_assert_says (findings, "smaller loops");
  test_assert_says (findings, "-march=native");
  test_assert_says (rooted, "-fno-math-errno");
  test_assert_never_says (rooted, "It calls");
}

static char *
find_remarks (const char *recording)
{
  g_autofree char *folder = g_path_get_dirname (recording);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    if (strstr (name, ".opt") != NULL)
      return g_build_filename (folder, name, NULL);
  g_error ("The compiler left no remarks in %s", folder);
}

static void
assert_remarks (const char *recording, const char *reason, const char *warning)
{
  g_autoptr (PfoStudy) study = test_study_open (recording, NULL);
  g_autoptr (PfoView) advice = advise (study, "calling");

  test_assert_says (advice, "It calls exp.");
  if (reason != NULL)
    test_assert_says (advice, reason);
  else
    test_assert_never_says (advice, "The compiler did not");
  g_assert_cmpuint (advice->warnings->len, ==, warning != NULL);
  g_assert_true (warning == NULL || test_any_says (advice->warnings, warning));
}

static void
test_remarks (gconstpointer compiler)
{
  g_autofree char *folder = g_strndup (compiler, strcspn (compiler, " "));
  g_autofree char *path = record (compiler, folder);
  g_autofree char *remarks = path != NULL ? find_remarks (path) : NULL;
  GStatBuf status;

  if (path == NULL)
    return;
  assert_remarks (path, "The compiler did not vectorise it, and says", NULL);

  g_assert_no_errno (g_stat (remarks, &status));
  g_assert_no_errno (g_utime (remarks, &(struct utimbuf){ 0, status.st_mtime + 3600 }));
  assert_remarks (path, NULL, "are from another build");

  g_assert_true (g_file_set_contents (remarks, "--- !Missed\nPass: [", -1, NULL));
  g_assert_no_errno (g_utime (remarks, &(struct utimbuf){ 0, status.st_mtime }));
  assert_remarks (path, NULL, "cannot be read");
}

static void
test_flag_for_remarks (void)
{
  g_autofree char *path = record ("clang -O2", "plain");
  g_autoptr (PfoStudy) study = path != NULL ? test_study_open (path, NULL) : NULL;
  g_autoptr (PfoView) advice = study != NULL ? advise (study, "summed") : NULL;

  if (advice != NULL)
    test_assert_says (advice, "build with" REMARKS);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_data_func ("/advice/traits/gcc", "gcc -O3 -fno-ipa-cp-clone", test_traits);
  g_test_add_data_func ("/advice/traits/clang", "clang -O2", test_traits);
  g_test_add_data_func ("/advice/traits/aarch64", "aarch64-linux-gnu-gcc -O3 -fno-ipa-cp-clone", test_traits);
  g_test_add_data_func ("/advice/dead-ends/gcc", "gcc -O1 -Wl,--no-as-needed -lm", test_dead_ends);
  g_test_add_data_func ("/advice/dead-ends/aarch64", "aarch64-linux-gnu-gcc -O1 -Wl,--no-as-needed -lm",
                        test_dead_ends);
  g_test_add_func ("/advice/what-changed", test_what_changed);
  g_test_add_func ("/advice/findings", test_findings);
  g_test_add_data_func ("/advice/remarks/gcc", "gcc -O3 -fno-ipa-cp-clone" REMARKS, test_remarks);
  g_test_add_data_func ("/advice/remarks/clang", "clang -O2" REMARKS, test_remarks);
  g_test_add_func ("/advice/flag-for-remarks", test_flag_for_remarks);
  return g_test_run ();
}
