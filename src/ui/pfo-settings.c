#include "config.h"

#include "ui/pfo-settings.h"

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
