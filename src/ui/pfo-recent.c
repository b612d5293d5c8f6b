#include "config.h"

#include "ui/pfo-recent.h"

#include "ui/pfo-settings.h"

#define KEY "recent-files"
#define MAX_RECENT 20

void
pfo_recent_add (const char *path)
{
  g_autofree char *absolute = g_canonicalize_filename (path, NULL);
  g_auto (GStrv) paths = NULL;

  /* A pipe, as from <(perf report), cannot be read again. */
  if (!g_file_test (absolute, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR))
    return;
  pfo_settings_add_to_list (KEY, absolute);
  paths = g_settings_get_strv (pfo_settings_get (), KEY);
  for (guint i = MAX_RECENT; i < g_strv_length (paths); i++)
    pfo_settings_remove_from_list (KEY, paths[i]);
}

void
pfo_recent_clear (void)
{
  g_settings_reset (pfo_settings_get (), KEY);
}

GStrv
pfo_recent_list (void)
{
  g_auto (GStrv) paths = g_settings_get_strv (pfo_settings_get (), KEY);
  g_autoptr (GStrvBuilder) existing = g_strv_builder_new ();

  for (guint i = 0; paths[i]; i++)
    if (g_file_test (paths[i], G_FILE_TEST_EXISTS))
      g_strv_builder_add (existing, paths[i]);
  return g_strv_builder_end (existing);
}
