#include "config.h"

#include "ui/dialogs/pfo-list-setting.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-settings.h"

struct _PfoListSetting
{
  AdwPreferencesGroup parent_instance;

  const char *key;
  gboolean (*is_valid) (const char *text);
  GtkListBox *list; /* the row that adds, then the items */
};

G_DEFINE_FINAL_TYPE (PfoListSetting, pfo_list_setting, ADW_TYPE_PREFERENCES_GROUP)

static void
remove_action (GtkWidget *widget, const char *name, GVariant *item)
{
  g_autofree char *text = g_variant_dup_string (item, NULL);

  pfo_settings_remove_from_list (PFO_LIST_SETTING (widget)->key, text);
}

static void
list_items (PfoListSetting *self)
{
  g_auto (GStrv) items = g_settings_get_strv (pfo_settings_get (), self->key);
  GtkListBoxRow *old;

  /* The first row adds an item. */
  while ((old = gtk_list_box_get_row_at_index (self->list, 1)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (old));
  for (guint i = 0; items[i]; i++)
    {
      AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
      GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "icon-name", "list-remove-symbolic", "has-frame", FALSE,
                                        "valign", GTK_ALIGN_CENTER, "action-target", g_variant_new_string (items[i]),
                                        "action-name", "setting.remove", NULL);
      g_autofree char *name = g_strdup_printf (_ ("Remove %s"), items[i]);

      adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), items[i]);
      pfo_widget_describe (button, name);
      adw_action_row_add_suffix (row, button);
      gtk_list_box_append (self->list, GTK_WIDGET (row));
    }
}

static void
bind_key (PfoListSetting *self, const char *key, GtkWidget *adding_row)
{
  g_autofree char *signal = g_strconcat ("changed::", key, NULL);

  self->key = key;
  gtk_list_box_append (self->list, adding_row);
  g_signal_connect_object (pfo_settings_get (), signal, G_CALLBACK (list_items), self, G_CONNECT_SWAPPED);
  list_items (self);
}

static void
on_folder_chosen (GtkWidget *owner, const char *const *paths, gpointer data)
{
  pfo_settings_add_to_list (PFO_LIST_SETTING (owner)->key, paths[0]);
}

static void
choose_folder (PfoListSetting *self)
{
  pfo_choose (GTK_WIDGET (self), PFO_CHOOSE_FOLDER, _ ("Add Folder"), NULL, on_folder_chosen, NULL, NULL);
}

void
pfo_list_setting_bind_folders (PfoListSetting *self, const char *key)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ ("Add Folder…"), "activatable", TRUE, NULL);

  adw_action_row_add_prefix (ADW_ACTION_ROW (row), gtk_image_new_from_icon_name ("list-add-symbolic"));
  g_signal_connect_swapped (row, "activated", G_CALLBACK (choose_folder), self);
  bind_key (self, key, row);
}

static void
on_applied (PfoListSetting *self, GtkEditable *row)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (row)));

  if (self->is_valid (text))
    {
      pfo_settings_add_to_list (self->key, text);
      gtk_editable_set_text (row, "");
    }
  else if (*text != '\0')
    gtk_widget_add_css_class (GTK_WIDGET (row), "error");
}

void
pfo_list_setting_bind_texts (PfoListSetting *self, const char *key, const char *prompt,
                             gboolean (*is_valid) (const char *text))
{
  GtkWidget *row = g_object_new (ADW_TYPE_ENTRY_ROW, "title", prompt, "show-apply-button", TRUE, NULL);

  self->is_valid = is_valid;
  g_signal_connect_swapped (row, "apply", G_CALLBACK (on_applied), self);
  g_signal_connect (row, "changed", G_CALLBACK (gtk_widget_remove_css_class), (gpointer) "error");
  bind_key (self, key, row);
}

static void
pfo_list_setting_class_init (PfoListSettingClass *klass)
{
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "setting.remove", "s", remove_action);
}

static void
pfo_list_setting_init (PfoListSetting *self)
{
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, "css-classes",
                             (const char *[]){ "boxed-list", NULL }, NULL);
  adw_preferences_group_add (ADW_PREFERENCES_GROUP (self), GTK_WIDGET (self->list));
}
