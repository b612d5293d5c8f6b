/* Finding the source files that reports name, and laying costs and loops on their lines. */
#include <unistd.h>

#include "present/table/pfo-listing.h"
#include "support/test-files.h"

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
test_read (void)
{
  g_autofree char *latin = test_scratch_file ("read/latin.f", "c Andr\xe9\r\nend\r\n", -1);
  g_autofree char *binary = test_scratch_file ("read/binary.c", "a\0b", 3);
  g_autofree char *folder = test_scratch_path ("read");
  g_autofree char *text = pfo_source_file_read (latin, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (text, ==, "c André\nend\n");
  g_assert_null (pfo_source_file_read (binary, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_DATA);
  g_clear_error (&error);
  g_assert_null (pfo_source_file_read (folder, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_REGULAR_FILE);
}

/* A run with all its cost on one line of `file`, inside two nested loops. A `text` is kept in the study. */
static void
add_run (PfoStudy *study, const char *name, const char *file, guint line, double share, const char *text)
{
  g_autoptr (PfoRun) repeat = pfo_run_new ("test");
  PfoProfile *profile = pfo_run_ensure_profile (repeat, "cpu-clock");
  PfoId function = pfo_run_add_function (repeat, pfo_run_intern (repeat, "work", -1), PFO_NONE);
  PfoLineCost cost = { function, line, pfo_run_intern (repeat, file, -1), share, NAN };
  PfoLoop loop = { function, PFO_NONE, pfo_run_intern (repeat, "Loop", -1), cost.file, 1, 3 };
  g_autoptr (GBytes) bytes = text ? g_bytes_new (text, strlen (text)) : NULL;
  guint run = pfo_study_find_run (study, name);

  pfo_columns_set (&profile->functions, PFO_ROLE_SHARE, function, share);
  g_array_append_val (profile->lines, cost);
  loop.parent = pfo_run_add_loop (repeat, &loop);
  loop.line = loop.last_line = 2;
  pfo_run_add_loop (repeat, &loop);
  g_assert_true (pfo_run_freeze (repeat, NULL, NULL));

  if (run == PFO_NONE)
    pfo_study_add_run (study, name, repeat);
  else
    g_ptr_array_add (pfo_study_run (study, run)->repeats, pfo_run_ref (repeat));
  if (bytes)
    pfo_study_set_source_text (study, repeat, file, bytes);
}

static PfoListing *
list (const PfoStudy *study, const char *root, const char *file, guint run)
{
  g_autofree char *folder = test_scratch_path (root);
  g_autoptr (PfoSourceFinder) finder = pfo_source_finder_new ((const char *[]){ folder, NULL });
  g_autoptr (PfoScope) scope = pfo_scope_new (NULL, study, &(PfoScopeOptions){ .detail = PFO_SCOPE_FULL }, NULL, NULL);
  PfoListing *listing = pfo_listing_new (study, scope, finder, file, run, NULL, NULL);

  g_assert_nonnull (listing);
  return listing;
}

#define column_of(listing, index) (&g_array_index ((listing)->columns, PfoListingColumn, (index)))

static void
test_columns_of_the_same_text (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoListing) listing = NULL;
  g_autoptr (PfoListing) edited = NULL;

  add_run (study, "gcc", "/a/k.c", 2, 40, "one\ntwo\nthree\n");
  add_run (study, "gcc", "/a/k.c", 3, 20, NULL);
  add_run (study, "edited", "/a/k.c", 1, 90, "zero\none\ntwo\nthree");
  add_run (study, "clang", "/b/k.c", 3, 50, "one\ntwo\nthree\n");
  listing = list (study, "none", "/a/k.c", 0);
  edited = list (study, "none", "/a/k.c", 1);

  g_assert_true (listing->is_kept);
  g_assert_cmpuint (listing->columns->len, ==, 2);
  g_assert_cmpstr (column_of (listing, 1)->name, ==, "clang");
  g_assert_cmpfloat (column_of (listing, 0)->shares[2], ==, 20);
  g_assert_cmpfloat (column_of (listing, 0)->shares[3], ==, 10);
  g_assert_cmpuint (pfo_listing_get_hottest_line (listing, 1, G_MAXUINT), ==, 3);
  g_assert_cmpuint (pfo_listing_get_hottest_line (listing, 1, 1), ==, 0);
  g_assert_cmpuint (listing->loops->len, ==, 2);
  g_assert_cmpuint (g_array_index (listing->loops, PfoListingLoop, 1).depth, ==, 1);

  g_assert_cmpuint (edited->n_lines, ==, 4);
  g_assert_cmpuint (edited->columns->len, ==, 1);
  g_assert_cmpstr (column_of (edited, 0)->name, ==, "edited");
}

static void
test_choice_among_candidates (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoListing) open = NULL;
  g_autoptr (PfoListing) settled = NULL;

  put ("choice/new/k.c", "a\nb\nc\nd\n");
  put ("choice/old/k.c", "a\n");
  add_run (study, "run", "k.c", 4, 100, NULL);
  open = list (study, "choice", "k.c", PFO_NONE);
  g_assert_null (open->text);
  g_assert_cmpuint (g_strv_length (open->candidates), ==, 2);

  g_hash_table_insert (study->source_choices, g_strdup ("k.c"), g_strdup (open->candidates[1]));
  settled = list (study, "choice", "k.c", PFO_NONE);
  g_assert_cmpstr (settled->text, ==, "a\n");
  g_assert_true (settled->is_outgrown);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sources/longest-tail", test_longest_tail);
  g_test_add_func ("/sources/original-path", test_original_path);
  g_test_add_func ("/sources/read", test_read);
  g_test_add_func ("/sources/columns-of-the-same-text", test_columns_of_the_same_text);
  g_test_add_func ("/sources/choice-among-candidates", test_choice_among_candidates);
  return g_test_run ();
}
