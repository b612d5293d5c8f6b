#include "support/test-files.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static char *scratch_folder;

char *
test_fixture_path (const char *name)
{
  return g_test_build_filename (G_TEST_DIST, "fixtures", name, NULL);
}

char *
test_corpus_path (const char *name)
{
  const char *root = g_getenv ("PERFOLIO_CORPUS");
  g_autofree char *path = root != NULL ? g_build_filename (root, name, NULL)
                                       : g_test_build_filename (G_TEST_DIST, "..", "..", "shared", name, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);
  g_test_skip ("the reference material is absent");
  return NULL;
}

static int
remove_run (const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return remove (path);
}

static void
remove_scratch_folder (void)
{
  nftw (scratch_folder, remove_run, 16, FTW_DEPTH | FTW_PHYS);
  g_free (scratch_folder);
}

char *
test_scratch_path (const char *name)
{
  if (scratch_folder == NULL)
    {
      scratch_folder = g_dir_make_tmp ("perfolio-test-XXXXXX", NULL);
      g_assert_nonnull (scratch_folder);
      atexit (remove_scratch_folder);
    }

  char *path = g_build_filename (scratch_folder, name, NULL);
  g_autofree char *parent = g_path_get_dirname (path);

  g_assert_cmpint (g_mkdir_with_parents (parent, 0700), ==, 0);
  return path;
}

char *
test_scratch_file (const char *name, const void *content, gssize length)
{
  g_autoptr (GError) error = NULL;
  char *path = test_scratch_path (name);

  g_file_set_contents (path, content, length, &error);
  g_assert_no_error (error);
  return path;
}

GString *
test_fixture_text (const char *name)
{
  g_autofree char *path = test_fixture_path (name);
  g_autofree char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return g_string_new (text);
}
