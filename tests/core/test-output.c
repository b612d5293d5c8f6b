/* What an output may replace, and what it is written through. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "study/pfo-output.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "support/test-files.h"

#define STACKS "main;grind 3\n"

static void
assert_content (const char *path, const char *want)
{
  g_autofree char *got = NULL;

  g_assert_true (g_file_get_contents (path, &got, NULL, NULL));
  g_assert_cmpstr (got, ==, want);
}

static gboolean
write_text (const char *path, const char *text, GError **error)
{
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));

  return pfo_output_write (path, bytes, NULL, error);
}

static void
test_input_under_any_name (void)
{
  g_autofree char *input = test_scratch_file ("input.folded", STACKS, -1);
  g_autofree char *soft = test_scratch_path ("soft.folded"), *hard = test_scratch_path ("hard.folded");
  g_autofree char *other = test_scratch_file ("other.folded", STACKS, -1);
  const char *const names[] = { input, soft, hard };
  g_autoptr (PfoStudy) study = pfo_study_new ();

  g_assert_cmpint (symlink (input, soft), ==, 0);
  g_assert_cmpint (link (input, hard), ==, 0);
  g_assert_true (pfo_study_open_path (study, input, NULL, NULL, NULL));
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    for (gboolean writes_study = FALSE; writes_study <= TRUE; writes_study++)
      {
        g_autoptr (GError) error = NULL;

        g_assert_false (pfo_output_check_for_study (names[i], study, writes_study, &error));
        g_assert_error (error, G_IO_ERROR, G_IO_ERROR_EXISTS);
        g_assert_true (g_str_has_prefix (error->message, names[i]));
      }
  g_assert_true (pfo_output_check_for_study (other, study, FALSE, NULL));
}

static void
test_study_replaces_itself (void)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GBytes) saved = pfo_study_to_bytes (study, PFO_SAVE_WITHOUT_SOURCES, NULL, NULL);
  g_autofree char *path = test_scratch_file ("own.perfolio", g_bytes_get_data (saved, NULL), g_bytes_get_size (saved));
  const char *const kept[] = { path, NULL };

  g_assert_true (pfo_output_check (path, kept, TRUE, NULL));
  g_assert_false (pfo_output_check (path, kept, FALSE, NULL));
}

static void
test_read_only (void)
{
  g_autofree char *path = test_scratch_file ("sealed.csv", "old", -1);
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (g_chmod (path, 0444), ==, 0);
  g_assert_false (write_text (path, "new", &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_PERMISSION_DENIED);
  assert_content (path, "old");
}

static void
test_link_and_mode_are_kept (void)
{
  g_autofree char *file = test_scratch_file ("private.csv", "old", -1), *name = test_scratch_path ("latest.csv");
  struct stat status;

  g_assert_cmpint (g_chmod (file, 0600), ==, 0);
  g_assert_cmpint (symlink ("private.csv", name), ==, 0);
  g_assert_true (write_text (name, "new", NULL));
  assert_content (file, "new");
  g_assert_true (g_file_test (name, G_FILE_TEST_IS_SYMLINK));
  g_assert_cmpint (stat (file, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0777, ==, 0600);
}

static void
test_pipe (void)
{
  g_autofree char *path = test_scratch_path ("pipe.csv");
  char received[8] = "";

  g_assert_cmpint (mkfifo (path, 0600), ==, 0);

  int reader = open (path, O_RDONLY | O_NONBLOCK);

  g_assert_true (write_text (path, "new", NULL));
  g_assert_cmpint (read (reader, received, sizeof received - 1), ==, 3);
  g_assert_cmpstr (received, ==, "new");
  close (reader);
}

/* The reader of text takes colour codes off, but a name in JSON can hold any. */
static void
test_unfinished_leaves_the_old_file (void)
{
  g_autofree char *path = test_scratch_file ("unfinished/old.csv", "old", -1);
  g_autofree char *folder = g_path_get_dirname (path);
  PfoOutput *output = pfo_output_open (path, NULL, NULL);

  g_assert_true (pfo_output_append (output, "new", 3, NULL));
  assert_content (path, "old");
  pfo_output_free (output);
  assert_content (path, "old");

  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  g_assert_cmpstr (g_dir_read_name (listing), ==, "old.csv");
  g_assert_null (g_dir_read_name (listing));
}

static void
test_no_control_codes (void)
{
  static const char profile[] =
      "{\"shared\": {\"frames\": [{\"name\": \"a\\u0007b\\u001b]0;c\\u009b2Jd\\re\\u007ff\"}]}, \"profiles\": "
      "[{\"type\": \"sampled\", \"samples\": [[0]], \"weights\": [1]}]}";
  static const char *const formats[] = { "csv", "tsv", "markdown", "text" };
  g_autofree char *input = test_scratch_file ("codes.json", profile, -1);

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      const char *argv[] = { g_getenv ("PERFOLIO_CLI"), "functions", "--format", formats[i], input, NULL };
      g_autofree char *table = NULL;

      g_assert_true (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &table, NULL, NULL, NULL));
      g_assert_nonnull (strstr (table, "2Jd"));
      g_assert_null (strpbrk (table, "\a\x1b\x7f"));
      g_assert_null (strstr (table, "\xc2\x9b"));
      g_assert_null (strstr (table, "\re"));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/output/input-under-any-name", test_input_under_any_name);
  g_test_add_func ("/output/study-replaces-itself", test_study_replaces_itself);
  g_test_add_func ("/output/read-only", test_read_only);
  g_test_add_func ("/output/link-and-mode-are-kept", test_link_and_mode_are_kept);
  g_test_add_func ("/output/pipe", test_pipe);
  g_test_add_func ("/output/unfinished-leaves-the-old-file", test_unfinished_leaves_the_old_file);
  g_test_add_func ("/output/no-control-codes", test_no_control_codes);
  return g_test_run ();
}
