#include "config.h"

#include "ui/files/pfo-recent.h"

#include "ui/state/pfo-settings.h"

#include "ui/pfo-widgets.h"

#define KEY "recent-files"
#define MAX_RECENT 20
#define MAX_MENU_ITEMS 8
#define LABEL_CHARS 48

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

/* With its folder, since so many are called perf.data. */
static char *
dup_label (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *folder_name = g_path_get_basename (folder);
  g_autofree char *name = g_path_get_basename (path);
  g_autofree char *tail = g_build_filename (folder_name, name, NULL);
  glong excess = g_utf8_strlen (tail, -1) - LABEL_CHARS;
  g_autofree char *label = g_strconcat (excess > 0 ? "…" : "", g_utf8_offset_to_pointer (tail, MAX (excess, 0)), NULL);

  return pfo_escape_mnemonics (label);
}

/* Files are not looked for, so that a stalled mount cannot hold up a new window. */
static void
list_in_menu (GMenu *menu)
{
  g_auto (GStrv) paths = g_settings_get_strv (pfo_settings_get (), KEY);

  g_menu_remove_all (menu);
  for (guint i = 0; paths[i] && i < MAX_MENU_ITEMS; i++)
    {
      g_autofree char *label = dup_label (paths[i]);
      g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

      g_menu_item_set_action_and_target (item, "win.open-recent", "s", paths[i]);
      g_menu_append_item (menu, item);
    }
}

void
pfo_recent_fill_menu (GMenu *menu)
{
  g_signal_connect_object (pfo_settings_get (), "changed::" KEY, G_CALLBACK (list_in_menu), menu, G_CONNECT_SWAPPED);
  list_in_menu (menu);
}
