#include "config.h"

#include <glib/gi18n.h>

#include "symbols/pfo-category.h"
#include "ui/dialogs/pfo-app-dialogs.h"
#include "ui/dialogs/pfo-list-setting.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-pane.h"
#include "ui/state/pfo-settings.h"

/* In the order of the style row. */
static const char *const schemes[] = { "system", "light", "dark" };

static gboolean
scheme_to_position (GValue *position, GVariant *scheme, gpointer data)
{
  for (guint i = 0; i < G_N_ELEMENTS (schemes); i++)
    if (g_str_equal (schemes[i], g_variant_get_string (scheme, NULL)))
      g_value_set_uint (position, i);
  return TRUE;
}

static GVariant *
position_to_scheme (const GValue *position, const GVariantType *type, gpointer data)
{
  return g_variant_new_string (schemes[MIN (g_value_get_uint (position), G_N_ELEMENTS (schemes) - 1)]);
}

static void
bind_setting (GtkBuilder *builder, const char *key, const char *id, const char *property)
{
  g_settings_bind (pfo_settings_get (), key, gtk_builder_get_object (builder, id), property, G_SETTINGS_BIND_DEFAULT);
}

static PfoListSetting *
get_list (GtkBuilder *builder, const char *id)
{
  return PFO_LIST_SETTING (gtk_builder_get_object (builder, id));
}

static AdwPreferencesPage *
get_page (GtkBuilder *builder, const char *id)
{
  return ADW_PREFERENCES_PAGE (gtk_builder_get_object (builder, id));
}

GtkWindow *
pfo_preferences_present (GtkWindow *parent)
{
  g_autoptr (GtkBuilder) builder = NULL;
  GtkWindow *window;

  g_type_ensure (PFO_TYPE_LIST_SETTING);
  builder = gtk_builder_new_from_resource (PFO_RESOURCE ("dialogs/pfo-preferences.ui"));
  window = pfo_preferences_window_new (parent, _ ("Preferences"),
                                       (AdwPreferencesPage *[]){ get_page (builder, "general_page"),
                                                                 get_page (builder, "sources_page"),
                                                                 get_page (builder, "symbols_page"), NULL });
  g_object_set (window, "search-enabled", FALSE, NULL);

  g_settings_bind_with_mapping (pfo_settings_get (), "color-scheme", gtk_builder_get_object (builder, "style"),
                                "selected", G_SETTINGS_BIND_DEFAULT, scheme_to_position, position_to_scheme, NULL,
                                NULL);
  bind_setting (builder, "editor", "editor", "text");
  bind_setting (builder, "embed-sources", "embed", "active");
  bind_setting (builder, "sysroot", "sysroot", "text");
  bind_setting (builder, "allow-network", "network", "active");
  pfo_list_setting_bind_texts (get_list (builder, "rules"), "category-rules", _ ("New rule: Category = pattern"),
                               pfo_category_rule_is_valid);
  pfo_list_setting_bind_folders (get_list (builder, "source_folders"), "source-folders");
  pfo_list_setting_bind_folders (get_list (builder, "symbol_folders"), "symbol-folders");

  gtk_window_present (window);
  return window;
}
