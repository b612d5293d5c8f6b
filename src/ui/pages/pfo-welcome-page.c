#include "config.h"

#include "ui/pages/pfo-welcome-page.h"

#include "ui/files/pfo-open.h"
#include "ui/files/pfo-recent.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-settings.h"

#define MAX_RECENT_ROWS 8

struct _PfoWelcomePage
{
  PfoPane parent_instance;

  GtkWidget *recent_group;
  GtkListBox *recent;
  GtkStringList *paths;
};

G_DEFINE_FINAL_TYPE (PfoWelcomePage, pfo_welcome_page, PFO_TYPE_PANE)

static GtkWidget *
build_recent_row (gpointer item, gpointer data)
{
  const char *path = gtk_string_object_get_string (item);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *folder = g_path_get_dirname (path);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, "title-lines", 1,
                                 "subtitle-lines", 1, NULL);

  g_object_set (row, "title", name, "subtitle", folder, NULL);
  gtk_actionable_set_action_target (GTK_ACTIONABLE (row), "s", path);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (row), "win.open-recent");
  return row;
}

static void
list_recent (PfoWelcomePage *self)
{
  g_auto (GStrv) paths = gtk_widget_get_mapped (GTK_WIDGET (self)) ? pfo_recent_list () : NULL;

  if (!paths)
    return;
  gtk_string_list_splice (self->paths, 0, g_list_model_get_n_items (G_LIST_MODEL (self->paths)), NULL);
  for (guint i = 0; paths[i] && i < MAX_RECENT_ROWS; i++)
    gtk_string_list_append (self->paths, paths[i]);
  gtk_widget_set_visible (self->recent_group, paths[0] != NULL);
}

static void
clear_recent_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  pfo_recent_clear ();
}

static void
example_action (GtkWidget *widget, const char *name, GVariant *example)
{
  g_autofree char *path = g_strdup_printf (PFO_RESOURCE ("examples/%s.perfolio"), g_variant_get_string (example, NULL));
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  g_return_if_fail (bytes != NULL);
  pfo_open_bytes (pfo_pane_get_session (widget), bytes, strrchr (path, '/') + 1);
}

static void
pfo_welcome_page_class_init (PfoWelcomePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-welcome-page.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoWelcomePage, recent_group);
  gtk_widget_class_bind_template_child (widget_class, PfoWelcomePage, recent);
  gtk_widget_class_install_action (widget_class, "welcome.clear-recent", NULL, clear_recent_action);
  gtk_widget_class_install_action (widget_class, "welcome.example", "s", example_action);
}

static void
pfo_welcome_page_init (PfoWelcomePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->paths = gtk_string_list_new (NULL);
  gtk_list_box_bind_model (self->recent, G_LIST_MODEL (self->paths), build_recent_row, self->paths, g_object_unref);
  g_signal_connect_after (self, "map", G_CALLBACK (list_recent), NULL);
  g_signal_connect_object (pfo_settings_get (), "changed::recent-files", G_CALLBACK (list_recent), self,
                           G_CONNECT_SWAPPED);
}
