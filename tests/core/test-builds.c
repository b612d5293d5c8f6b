/* What tells two builds apart: their options, and the names that compilers give one function. */
#include <string.h>

#include "study/pfo-study-open.h"
#include "support/test-programs.h"
#include "support/test-views.h"

static PfoRun *
built_run_new (const char *own, const char *of_solver)
{
  PfoRun *run = test_run_new ("memcpy @ libc.so.6=9; main @ app @ main.c:1=2; solve @ app @ solver.c:1=1");
  const char *options[] = { "GNU C11 12.2.0 -O2 -fPIC", own, of_solver };

  for (PfoId f = 0; f < G_N_ELEMENTS (options); f++)
    pfo_run_function (run, f)->compile_options = pfo_run_intern (run, options[f], -1);
  return run;
}

static void
assert_fact (const PfoView *view, const char *label, const char *first, const char *second)
{
  g_assert_cmpstr (pfo_table_find_column (view->table, "text", 0)->texts[test_row (view, label)], ==, first);
  g_assert_cmpstr (pfo_table_find_column (view->table, "text", 1)->texts[test_row (view, label)], ==, second);
}

static void
test_options (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) differences = NULL;
  g_autoptr (PfoView) compare = NULL;

  test_study_take (study, "a", built_run_new ("GNU C17 12.2.0 -g -O3 -O2 -D N=1", "GNU C17 12.2.0 -g -O2"));
  test_study_take (study, "b",
                   built_run_new ("clang version 14.0.6 /usr/bin/clang -O2 -O3 -g -D N=2 -o b.o -c b.c",
                                  "clang version 14.0.6 -g -O0"));
  differences = test_view (study, "differences");
  assert_fact (differences, "Compiler", "GNU C17 12.2.0", "clang version 14.0.6");
  assert_fact (differences, "Compile options", "-O2 -D N=1", "-O3 -D N=2");
  assert_fact (differences, "Compile options of solver.c", "-O2", "-O0");
  g_assert_cmpuint (differences->table->n_rows, ==, 3);
  compare = test_view (study, "compare");
  g_assert_true (test_any_says (compare->notes, "Compile options (-O2 -D N=1 → -O3 -D N=2)"));
}

static void
test_native_options (void)
{
  static const char plain[] = "GNU C17 12.2.0 -mtune=generic -march=x86-64 -O2";
  static const char native[] =
      "GNU C17 12.2.0 -march=znver3 -mmmx -mno-xop --param=l1-cache-size=32 -mtune=znver3 -mno-fma -O3";
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) differences = NULL;

  test_study_take (study, "a", built_run_new (plain, plain));
  test_study_take (study, "b", built_run_new (native, native));
  differences = test_view (study, "differences");
  assert_fact (differences, "Compile options", "-mtune=generic -march=x86-64 -O2",
               "-march=znver3 -mtune=znver3 -mno-fma -O3");
}

static void
test_options_are_the_programs (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) differences = NULL;
  g_autoptr (PfoView) runs = NULL;

  test_study_take (study, "clang", built_run_new ("clang version 14.0.6", "clang version 14.0.6"));
  test_study_take (study, "stripped", built_run_new (NULL, NULL));
  runs = test_view (study, "runs");
  assert_fact (runs, "Compile options", "clang version 14.0.6", NULL);
  differences = test_view (study, "differences");
  g_assert_true (test_any_says (differences->notes, "options of clang were not recorded"));
}

static void
open_build (PfoStudy *study, const char *compiler, const char *name)
{
  g_autofree char *program = test_build_program (compiler, "edited.cc", name);
  g_autofree char *recording = test_record_program (program, "");
  g_autoptr (GError) error = NULL;

  if (recording != NULL)
    pfo_study_open_path (study, recording, name, NULL, &error);
  g_assert_no_error (error);
}

static void
test_options_after_linking (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) differences = NULL;

  open_build (study, "g++ -O2 -g", "plain");
  open_build (study, "g++ -O2 -g -flto", "linked");
  if (study->runs->len < 2)
    return;
  differences = test_view (study, "differences");
  assert_fact (differences, "Compile options", "(only the common ones)", "-flto");
}

/* GCC gives the inlined templates no mangled names, so only their lines and arguments tell them apart. */
static void
test_real_builds (gconstpointer compiler)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoView) view = NULL;
  guint n_folds = 0, n_heavy = 0;

  open_build (study, "g++ -O2 -g", "first");
  open_build (study, compiler, "second");
  if (study->runs->len < 2)
    return;
  view = test_view (study, "compare");
  for (guint32 row = 0; row < view->table->n_rows; row++)
    {
      const char *name = view->table->rows[row].name;
      double before = pfo_table_find_column (view->table, "share", 0)->numbers[row];
      double after = pfo_table_find_column (view->table, "share", 1)->numbers[row];

      if (view->table->rows[row].file == NULL || strstr (view->table->rows[row].file, "edited.cc") == NULL
          || !(fmax (before, after) > 3))
        continue;
      g_assert_cmpfloat (before, >, 0);
      g_assert_cmpfloat (after, >, 0);
      n_heavy++;
      n_folds += strstr (name, "fold<") != NULL;
      g_assert_cmpstr (pfo_table_find_column (view->table, "remark", 1)->texts[row], ==,
                       strstr (name, "fold<") != NULL ? "inlined in first" : "was settle(long)");
      if (g_str_has_prefix (name, "relax") && g_str_has_prefix (compiler, "g++"))
        g_assert_cmpstr (pfo_table_find_column (view->table, "code", 1)->texts[row], ==, "same");
    }
  g_assert_cmpuint (n_folds, ==, 3);
  g_assert_cmpuint (n_heavy, ==, 4);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/options/word-by-word", test_options);
  g_test_add_func ("/options/native", test_native_options);
  g_test_add_func ("/options/after-linking", test_options_after_linking);
  g_test_add_func ("/options/of-the-program", test_options_are_the_programs);
  g_test_add_data_func ("/builds/gcc", "g++ -O2 -g -DSECOND", test_real_builds);
  g_test_add_data_func ("/builds/clang", "clang++ -O2 -g -DSECOND", test_real_builds);
  return g_test_run ();
}
