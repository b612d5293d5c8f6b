/* perfolio-cli in a German locale: what people read is German, and what programs read is not. */
#include <json-glib/json-glib.h>
#include <string.h>

#include "support/test-files.h"

/* The folder that holds de_DE.UTF-8, or NULL where it cannot be made. */
static const char *
german_locale (void)
{
  static char *folder;

  if (folder == NULL)
    {
      g_autofree char *path = test_scratch_path ("locales/de_DE.UTF-8");
      const char *argv[] = { "localedef", "-i", "de_DE", "-f", "UTF-8", path, NULL };
      int status;

      if (g_spawn_sync (NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, NULL,
                        NULL, &status, NULL)
          && g_spawn_check_wait_status (status, NULL))
        folder = g_path_get_dirname (path);
    }
  return folder;
}

/* The list of functions in `format`. Without the locale, marks the test as skipped and returns NULL. */
static char *
list_functions (const char *format)
{
  const char *locales = german_locale ();

  if (locales == NULL)
    {
      g_test_skip ("localedef cannot make de_DE.UTF-8");
      return NULL;
    }

  g_autofree char *input = test_scratch_file ("run.folded", "main;solve 5\nmain;parse 3\n", -1);
  const char *argv[] = { g_getenv ("PERFOLIO_CLI"), "functions", "--format", format, input, NULL };
  g_auto (GStrv) environment = g_get_environ ();
  g_autoptr (GError) error = NULL;
  char *out;
  int status;

  environment = g_environ_setenv (environment, "LOCPATH", locales, TRUE);
  environment = g_environ_setenv (environment, "LC_ALL", "de_DE.UTF-8", TRUE);
  g_spawn_sync (NULL, (char **) argv, environment, G_SPAWN_DEFAULT, NULL, NULL, &out, NULL, &status, &error);
  g_assert_no_error (error);
  g_assert_cmpint (status, ==, 0);
  return out;
}

static void
test_text (void)
{
  g_autofree char *text = list_functions ("text");

  if (text == NULL)
    return;
  g_assert_nonnull (strstr (text, "Funktion"));
  g_assert_null (strstr (text, "Function"));
  g_assert_nonnull (strstr (text, "62,5"));
  g_assert_null (strstr (text, "62.5"));
}

static void
test_json (void)
{
  g_autofree char *json = list_functions ("json");

  if (json == NULL)
    return;

  g_autoptr (JsonNode) root = json_from_string (json, NULL);

  g_assert_nonnull (root);
  g_assert_nonnull (strstr (json, "62.5"));
}

static void
test_csv (void)
{
  g_autofree char *csv = list_functions ("csv");

  if (csv == NULL)
    return;
  g_assert_nonnull (strstr (csv, ",62.5"));
  g_assert_null (strstr (csv, "62,5"));
  g_assert_nonnull (strstr (csv, "Function"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/locale/text", test_text);
  g_test_add_func ("/locale/json", test_json);
  g_test_add_func ("/locale/csv", test_csv);
  return g_test_run ();
}
