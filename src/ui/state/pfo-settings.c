#include "config.h"

#include "ui/state/pfo-settings.h"

/* Schemas near the program come first: those of a build tree, or of a prefix that the desktop does not search. */
static GSettingsSchema *
find_schema (void)
{
  static const char *const nearby[] = { "ui", "../share/glib-2.0/schemas" };
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname (program != NULL ? program : "/");
  GSettingsSchemaSource *system = g_settings_schema_source_get_default ();

  for (gsize i = 0; i < G_N_ELEMENTS (nearby); i++)
    {
      g_autofree char *path = g_build_filename (folder, nearby[i], NULL);
      GSettingsSchemaSource *source = g_settings_schema_source_new_from_directory (path, NULL, TRUE, NULL);
      GSettingsSchema *schema;

      if (source == NULL)
        continue;
      schema = g_settings_schema_source_lookup (source, PFO_APP_ID, FALSE);
      g_settings_schema_source_unref (source);
      if (schema != NULL)
        return schema;
    }
  return system != NULL ? g_settings_schema_source_lookup (system, PFO_APP_ID, TRUE) : NULL;
}

GSettings *
pfo_settings_get (void)
{
  static GSettings *settings;

  if (settings == NULL)
    {
      g_autoptr (GSettingsSchema) schema = find_schema ();

      if (schema == NULL)
        g_error ("The settings schema %s is not installed", PFO_APP_ID);
      settings = g_settings_new_full (schema, NULL, NULL);
    }
  return settings;
}

static void
rewrite_list (const char *key, const char *item, gboolean put_first)
{
  g_auto (GStrv) old = g_settings_get_strv (pfo_settings_get (), key);
  g_autoptr (GPtrArray) items = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  if (put_first)
    g_ptr_array_add (items, (gpointer) item);
  for (guint i = 0; old[i] != NULL; i++)
    if (!g_str_equal (old[i], item))
      g_ptr_array_add (items, old[i]);
  g_settings_set_strv (pfo_settings_get (), key, (const char *const *) items->pdata);
}

void
pfo_settings_add_to_list (const char *key, const char *item)
{
  /* A path need not be UTF-8, but a setting must. */
  if (g_utf8_validate (item, -1, NULL))
    rewrite_list (key, item, TRUE);
}

void
pfo_settings_remove_from_list (const char *key, const char *item)
{
  rewrite_list (key, item, FALSE);
}

void
pfo_settings_apply_symbol_search (PfoStudy *study)
{
  g_autofree char *sysroot = g_settings_get_string (pfo_settings_get (), "sysroot");

  g_free (study->sysroot);
  g_strfreev (study->symbol_folders);
  study->sysroot = *sysroot != '\0' ? g_steal_pointer (&sysroot) : NULL;
  study->symbol_folders = g_settings_get_strv (pfo_settings_get (), "symbol-folders");
  study->allow_network = g_settings_get_boolean (pfo_settings_get (), "allow-network");
}
