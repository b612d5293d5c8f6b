#include "config.h"

#include "ui/pfo-welcome-page.h"

#include "ui/pfo-open.h"
#include "ui/pfo-recent.h"
#include "ui/pfo-settings.h"
#include "ui/pfo-widgets.h"

#define MAX_RECENT_ROWS 8

struct _PfoWelcomePage
{
  AdwBin parent_instance;

  GtkWidget *recent_group;
  GtkListBox *recent;
  PfoSession *session;
};

G_DEFINE_FINAL_TYPE (PfoWelcomePage, pfo_welcome_page, ADW_TYPE_BIN)

static GtkWidget *
build_recent_row (const char *path)
{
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
  pfo_list_box_truncate (self->recent, 0);
  for (guint i = 0; paths[i] && i < MAX_RECENT_ROWS; i++)
    gtk_list_box_append (self->recent, build_recent_row (paths[i]));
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
  g_autofree char *path =
      g_strdup_printf ("/io/github/perfolio/Perfolio/examples/%s.perfolio", g_variant_get_string (example, NULL));
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  g_return_if_fail (bytes != NULL);
  pfo_open_bytes (PFO_WELCOME_PAGE (widget)->session, bytes, strrchr (path, '/') + 1);
}

static void
pfo_welcome_page_dispose (GObject *object)
{
  g_clear_object (&PFO_WELCOME_PAGE (object)->session);
  G_OBJECT_CLASS (pfo_welcome_page_parent_class)->dispose (object);
}

static void
pfo_welcome_page_class_init (PfoWelcomePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_welcome_page_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/perfolio/Perfolio/pfo-welcome-page.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoWelcomePage, recent_group);
  gtk_widget_class_bind_template_child (widget_class, PfoWelcomePage, recent);
  gtk_widget_class_install_action (widget_class, "welcome.clear-recent", NULL, clear_recent_action);
  gtk_widget_class_install_action (widget_class, "welcome.example", "s", example_action);
}

static void
pfo_welcome_page_init (PfoWelcomePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect_after (self, "map", G_CALLBACK (list_recent), NULL);
  g_signal_connect_object (pfo_settings_get (), "changed::recent-files", G_CALLBACK (list_recent), self,
                           G_CONNECT_SWAPPED);
}

GtkWidget *
pfo_welcome_page_new (PfoSession *session)
{
  PfoWelcomePage *self = g_object_new (PFO_TYPE_WELCOME_PAGE, NULL);

  self->session = g_object_ref (session);
  return GTK_WIDGET (self);
}
