/* Finding the source files that reports name, checking them against the build, and mapping their lines. */
#include <unistd.h>
#include <utime.h>

#include "source/pfo-source-extent.h"
#include "source/pfo-source-finder.h"
#include "source/pfo-sources.h"
#include "support/test-files.h"
#include "support/test-programs.h"

static void
put (const char *name, const char *text)
{
  g_free (test_scratch_file (name, text, -1));
}

/* The files found under the scratch folder `root`, relative to it and joined by spaces. */
static void
assert_finds (const char *root, const char *path, const char *expected)
{
  g_autofree char *folder = test_scratch_path (root);
  g_autofree char *prefix = g_strconcat (folder, "/", NULL);
  g_autoptr (PfoSourceFinder) finder = pfo_source_finder_new ((const char *[]){ folder, folder, NULL });
  g_auto (GStrv) found = pfo_source_finder_find (finder, path, NULL);
  g_autoptr (GString) joined = g_string_new (NULL);

  for (guint i = 0; found[i]; i++)
    g_string_append_printf (joined, "%s%s", i > 0 ? " " : "", found[i]);
  g_string_replace (joined, prefix, "", 0);
  g_assert_cmpstr (joined->str, ==, expected);
}

static void
test_longest_tail (void)
{
  g_autofree char *root = test_scratch_path ("tail");
  g_autofree char *cycle = test_scratch_path ("tail/net/again");
  g_autofree char *existing = test_scratch_path ("tail/net/util.c");

  put ("tail/net/util.c", "");
  put ("tail/subnet/util.c", "");
  put ("tail/fft/x.f90", "");
  put ("tail/.git/util.c", "");
  g_assert_cmpint (symlink (root, cycle), ==, 0);

  assert_finds ("tail", "/cluster/src/net/util.c", "net/util.c");
  assert_finds ("tail", "/cluster/src/build/../subnet/./util.c", "subnet/util.c");
  assert_finds ("tail", "C:\\src\\net\\util.c", "net/util.c");
  assert_finds ("tail", "/cluster/et/util.c", "net/util.c subnet/util.c");
  assert_finds ("tail", "util.c", "net/util.c subnet/util.c");
  assert_finds ("tail", "x.f90-pp.f90", "fft/x.f90");
  assert_finds ("tail", "til.c", "");
  assert_finds ("tail", "", "");
  assert_finds ("tail", existing, "net/util.c");
}

static void
test_original_path (void)
{
  static const char *const cases[][2] = {
    { "a/x.F90-pp.f90", "a/x.F90" },
    { "lexer-pp.c", "lexer-pp.c" },
    { "x.c-pp.c/y.c", "x.c-pp.c/y.c" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *original = pfo_source_original_path (cases[i][0]);

      g_assert_cmpstr (original, ==, cases[i][1]);
    }
}

static void
test_text (void)
{
  g_autoptr (PfoSourceText) plain = pfo_source_text_new ("one\n\nthree", -1);
  g_autoptr (PfoSourceText) windows = pfo_source_text_new ("\xef\xbb\xbfone\r\n\r\nthree", -1);
  g_autoptr (PfoSourceText) early = pfo_source_text_new_with_excerpt (NULL, 2, plain);
  g_autoptr (PfoSourceText) both = pfo_source_text_new_with_excerpt (early, 7, plain);
  g_autofree char *last = pfo_source_text_dup_line (plain, 3);
  g_autofree char *kept = pfo_source_text_dup_line (both, 4);
  g_autofree char *added = pfo_source_text_dup_line (both, 7);

  g_assert_true (plain == windows);
  g_assert_cmpuint (plain->n_lines, ==, 3);
  g_assert_cmpstr (last, ==, "three");
  g_assert_null (pfo_source_text_dup_line (plain, 4));
  g_assert_null (pfo_source_text_new ("a\0b", 3));
  g_assert_cmpstr (kept, ==, "three");
  g_assert_cmpstr (added, ==, "one");
  g_assert_null (pfo_source_text_dup_line (both, 5));
}

static void
test_link_brings_no_other_file (void)
{
  g_autofree char *secret = test_scratch_file ("link/passwords", "secret\n", -1);
  g_autofree char *real = test_scratch_file ("link/real.c", "int x;\n", -1);
  g_autofree char *script = test_scratch_file ("link/settings.py", "key = 1\n", -1);
  g_autofree char *other = test_scratch_path ("link/z.c");
  g_autofree char *bad = test_scratch_path ("link/x.c");
  g_autofree char *good = test_scratch_path ("link/y.c");
  g_autoptr (GError) error = NULL;
  g_autoptr (GBytes) bytes = NULL;
  gint64 modified;

  g_assert_cmpint (symlink (secret, bad), ==, 0);
  g_assert_cmpint (symlink (real, good), ==, 0);
  g_assert_null (pfo_source_path_read (bad, &modified, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_FILENAME);
  g_assert_cmpint (symlink (script, other), ==, 0);
  g_assert_null (pfo_source_path_read (other, &modified, NULL));
  g_assert_nonnull (bytes = pfo_source_path_read (good, &modified, NULL));
}

/* For each line of `from`, its line in `to`. */
static void
assert_map (const char *from, const char *to, const char *expected)
{
  g_autoptr (PfoSourceText) old = pfo_source_text_new (from, -1);
  g_autoptr (PfoSourceText) new = pfo_source_text_new (to, -1);
  g_autoptr (PfoLineMap) map = pfo_line_map_new (old, new);
  g_autoptr (GString) lines = g_string_new (NULL);

  for (guint line = 1; line <= old->n_lines; line++)
    {
      guint other = pfo_line_map_forward (map, line);

      g_string_append_printf (lines, line > 1 ? " %u" : "%u", other);
      g_assert_true (other == 0 || pfo_line_map_backward (map, other) == line);
    }
  g_assert_cmpstr (lines->str, ==, expected);
}

#define FIRST "int first (int count)\n{\n  return count * scale_of_first;\n}\n"
#define SECOND "long second (long size)\n{ /* two */\n  int rest = size % 7;\n  return size + rest + offset;\n} \n"

static void
test_line_map (void)
{
  assert_map ("a\nb\nc\n", "/* x */\na\nb\nc", "2 3 4");
  assert_map ("a\nb\nc\n", "a\nc\n", "1 0 2");
  assert_map ("a\nb\n", "", "0 0");
  assert_map ("if (x)\ny = 1;\n", "if (x)\n    y  = 1;\n", "1 2");
  assert_map ("a\nsum += x[i] * y[i];\nz\n", "a\nint k;\nsum += x[i] * y[i] / k;\nz\n", "1 3 4");
  assert_map ("a\nfree (p);\nreturn;\nz\n", "a\nx = 1;\ny = 2;\nz\n", "1 0 0 4");
  assert_map (FIRST SECOND, SECOND FIRST, "6 7 8 9 1 2 3 4 5");
}

static void
test_similarity (void)
{
  g_assert_cmpfloat (pfo_source_similarity (FIRST, FIRST), ==, 1);
  g_assert_cmpfloat (pfo_source_similarity (FIRST, "int head (int count) { return count * scale_of_first; }"), >, 0.8);
  g_assert_cmpfloat (pfo_source_similarity (FIRST, SECOND), <, 0.5);
  g_assert_cmpfloat (pfo_source_similarity ("", ""), ==, 0);
}

static void
assert_extent (const char *file, const char *content, guint line, guint first, guint last)
{
  g_autoptr (PfoSourceText) text = pfo_source_text_new (content, -1);
  PfoLineRange range = pfo_source_find_extent (text, file, line, 0);

  g_assert_cmpuint (range.first, ==, first);
  g_assert_cmpuint (range.last, ==, last);
}

static void
test_extent (void)
{
  assert_extent ("a.c", "int x;\nstatic int\nf (void)\n{\n  puts (\"}\"); // }\n  c = '}';\n}\nint y;\n", 3, 2, 7);
  assert_extent ("a.c", "{\n#pragma omp parallel for\nfor (i = 0; i < n; i++)\n  a[i] = 0;\nb = 1;\n}\n", 2, 2, 4);
  assert_extent ("a.F90", "subroutine f\ndo i = 1, n\nend do\nEND SUBROUTINE f\nsubroutine g\nend\n", 1, 1, 4);
  assert_extent ("a.py", "def f():\n  x = 1\n\n  return x\n\ndef g():\n  pass\n", 1, 1, 4);
  assert_extent ("a.c", "int x;\n", 9, 9, 9);
}

#define OLD "int\nwork (void)\n{\n  return 1;\n}\n"
#define EDITED "int\nwork (void)\n{\n  return 2;\n}\n"
#define SHIFTED "/* More. */\n" OLD
#define BUILT ((gint64) 1000000000 * G_USEC_PER_SEC)

/* A recording at ROOT/out/perf.data of a program whose `work` is declared on line 2 of `file`. */
static PfoRun *
make_run (const char *root, const char *file, const char *compiled)
{
  PfoRun *run = pfo_run_new ("perf-data");
  PfoId work = pfo_run_add_function (run, pfo_run_intern (run, "work", -1), PFO_NONE);
  g_autofree char *name = g_build_filename (root, "out", "perf.data", NULL);
  g_autofree char *origin = test_scratch_path (name);
  g_autofree char *sum = compiled != NULL ? g_compute_checksum_for_string (G_CHECKSUM_MD5, compiled, -1) : NULL;
  g_autoptr (PfoSourceFile) source = pfo_source_file_new (file, sum, BUILT);
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();

  run->origin = pfo_run_intern (run, origin, -1);
  pfo_run_function (run, work)->file = pfo_run_intern (run, file, -1);
  pfo_run_function (run, work)->line = 2;
  pfo_columns_set (&pfo_run_ensure_profile (run, "cpu-clock")->functions, PFO_ROLE_SHARE, work, 100);
  g_ptr_array_add (sources, source);
  pfo_run_put_sources (run, sources);
  g_assert_true (pfo_run_freeze (run, NULL, NULL));
  pfo_run_take_sources (run, NULL);
  return run;
}

/* `age` is in seconds before the build. */
static char *
write_source (const char *name, const char *text, int age)
{
  char *path = test_scratch_file (name, text, -1);
  time_t when = BUILT / G_USEC_PER_SEC - age;

  g_assert_cmpint (utime (path, &(struct utimbuf){ when, when }), ==, 0);
  return path;
}

static void
assert_source (const PfoRun *run, const char *revision, PfoSourceState state, const char *text)
{
  g_autoptr (PfoSources) sources = pfo_sources_new (NULL, NULL);
  const PfoSourceFile *source = pfo_sources_get (sources, run, revision, pfo_run_function (run, 0)->file);

  g_assert_cmpint (source->state, ==, state);
  g_assert_cmpstr (source->text != NULL ? source->text->content : NULL, ==, text);
}

static void
test_checked_against_the_build (void)
{
  static const struct
  {
    const char *on_disk, *compiled;
    int age;
    PfoSourceState state;
  } cases[] = {
    { OLD, NULL, 5, PFO_SOURCE_OLDER },
    { EDITED, NULL, -5, PFO_SOURCE_NEWER },
    { SHIFTED, NULL, -5, PFO_SOURCE_OTHER },
    { SHIFTED, NULL, 5, PFO_SOURCE_OTHER },
    { OLD, OLD, -5, PFO_SOURCE_VERIFIED },
    { EDITED, OLD, 5, PFO_SOURCE_OTHER },
    { "void\nGrid<T>::\nwork ()\n{\n}\n", NULL, 5, PFO_SOURCE_OLDER },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = write_source ("check/k.c", cases[i].on_disk, cases[i].age);
      g_autoptr (PfoRun) run = make_run ("check", path, cases[i].compiled);

      assert_source (run, NULL, cases[i].state, cases[i].state != PFO_SOURCE_OTHER ? cases[i].on_disk : NULL);
    }
}

static void
test_taken_at_once (void)
{
  g_autofree char *path = write_source ("taken/k.c", OLD, 5);
  g_autoptr (PfoRun) run = make_run ("taken", path, NULL);

  put ("taken/k.c", EDITED);
  assert_source (run, NULL, PFO_SOURCE_OLDER, OLD);
}

static void
test_mapped_paths (void)
{
  static const char *const spellings[] = { "./src/k.c", "../src/k.c", "/build/project-1.0/src/k.c" };
  g_autofree char *path = write_source ("mapped/src/k.c", OLD, 5);
  G_GNUC_UNUSED g_autofree char *namesake = write_source ("mapped/out/malloc.c", "int\nmine (void);\n", 5);
  g_autoptr (PfoRun) library = make_run ("mapped", "./malloc/malloc.c", NULL);

  for (guint i = 0; i < G_N_ELEMENTS (spellings); i++)
    {
      g_autoptr (PfoRun) run = make_run ("mapped", spellings[i], NULL);

      g_assert_cmpstr (pfo_run_get_source (run, spellings[i])->path, ==, path);
    }
  assert_source (library, NULL, PFO_SOURCE_MISSING, NULL);
}

static void
test_source_folders (void)
{
  g_autofree char *folder = test_scratch_path ("folders/tree");
  g_autofree char *chosen = write_source ("folders/tree/a/k.c", OLD, 5);
  g_autofree char *other = write_source ("folders/tree/b/k.c", EDITED, 5);
  g_autoptr (PfoRun) vague = make_run ("folders", "/far/k.c", NULL);
  g_autoptr (PfoRun) exact = make_run ("folders", "/far/k.c", EDITED);
  g_autoptr (GHashTable) choices = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (PfoSources) sources = pfo_sources_new ((const char *[]){ folder, NULL }, NULL);
  g_autoptr (PfoSources) settled = NULL;

  g_assert_cmpuint (g_strv_length (pfo_sources_get (sources, vague, NULL, "/far/k.c")->candidates), ==, 2);
  g_assert_cmpstr (pfo_sources_get (sources, exact, NULL, "/far/k.c")->path, ==, other);
  g_hash_table_insert (choices, (gpointer) "/far/k.c", chosen);
  settled = pfo_sources_new (NULL, choices);
  g_assert_cmpint (pfo_sources_get (settled, vague, NULL, "/far/k.c")->state, ==, PFO_SOURCE_CHOSEN);
  g_assert_cmpint (pfo_sources_get (settled, exact, NULL, "/far/k.c")->state, ==, PFO_SOURCE_MISMATCHED);
}

static gboolean
commit (const char *folder, const char *text, int age)
{
  G_GNUC_UNUSED g_autofree char *path = write_source ("git/k.c", text, age);
  g_autofree char *said = test_try_command (
      "env GIT_CONFIG_GLOBAL=/dev/null GIT_COMMITTER_DATE='%" G_GINT64_FORMAT " +0000' sh -c 'cd \"$0\" && git init -q"
      " && git add k.c && git -c user.name=test -c user.email=test@localhost commit -qm edit' '%s'",
      BUILT / G_USEC_PER_SEC - age, folder);

  return said != NULL;
}

static void
test_git (void)
{
  g_autofree char *folder = test_scratch_path ("git");
  g_autofree char *path = test_scratch_path ("git/k.c");

  if (!commit (folder, EDITED, 100) || !commit (folder, OLD, 50) || !commit (folder, SHIFTED, -50))
    {
      g_test_skip ("git is missing");
      return;
    }

  g_autoptr (PfoRun) dated = make_run ("git", path, NULL);
  g_autoptr (PfoRun) summed = make_run ("git", path, EDITED);
  g_autoptr (PfoRun) uncommitted = make_run ("git", path, "never committed");

  assert_source (dated, NULL, PFO_SOURCE_GUESSED, OLD);
  assert_source (summed, NULL, PFO_SOURCE_VERIFIED, EDITED);
  assert_source (uncommitted, NULL, PFO_SOURCE_OTHER, NULL);
  assert_source (dated, "HEAD~2", PFO_SOURCE_CHOSEN, EDITED);
  assert_source (dated, "HEAD", PFO_SOURCE_MISMATCHED, SHIFTED);
  assert_source (dated, "no-such-branch", PFO_SOURCE_MISSING, NULL);
}

static void
test_map_of_excerpts (void)
{
  g_autoptr (PfoSourceText) sum = pfo_source_text_new ("{\n  total += weights[i];\n\n  return total / count;\n}\n", -1);
  g_autoptr (PfoSourceText) other = pfo_source_text_new ("{\n  puts (name);\n\n}\n", -1);
  g_autoptr (PfoSourceText) before = pfo_source_text_new_with_excerpt (NULL, 10, sum);
  g_autoptr (PfoSourceText) shifted = pfo_source_text_new_with_excerpt (NULL, 13, sum);
  g_autoptr (PfoSourceText) elsewhere = pfo_source_text_new_with_excerpt (NULL, 40, other);
  g_autoptr (PfoLineMap) same = pfo_line_map_new (before, shifted);
  g_autoptr (PfoLineMap) unrelated = pfo_line_map_new (before, elsewhere);

  for (guint line = 1; line <= before->n_lines; line++)
    {
      g_assert_cmpuint (pfo_line_map_forward (same, line), ==, line >= 10 ? line + 3 : 0);
      g_assert_cmpuint (pfo_line_map_forward (unrelated, line), ==, 0);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sources/longest-tail", test_longest_tail);
  g_test_add_func ("/sources/original-path", test_original_path);
  g_test_add_func ("/sources/text", test_text);
  g_test_add_func ("/sources/link-brings-no-other-file", test_link_brings_no_other_file);
  g_test_add_func ("/sources/line-map", test_line_map);
  g_test_add_func ("/sources/similarity", test_similarity);
  g_test_add_func ("/sources/extent", test_extent);
  g_test_add_func ("/sources/checked-against-the-build", test_checked_against_the_build);
  g_test_add_func ("/sources/taken-at-once", test_taken_at_once);
  g_test_add_func ("/sources/mapped-paths", test_mapped_paths);
  g_test_add_func ("/sources/source-folders", test_source_folders);
  g_test_add_func ("/sources/git", test_git);
  g_test_add_func ("/sources/map-of-excerpts", test_map_of_excerpts);
  return g_test_run ();
}
