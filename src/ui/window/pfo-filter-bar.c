#include "ui/window/pfo-filter-bar.h"

struct _PfoFilterBar
{
  PfoPane parent_instance;
};

G_DEFINE_FINAL_TYPE (PfoFilterBar, pfo_filter_bar, PFO_TYPE_PANE)

static void
remove_filter (GtkWidget *widget, const char *action, GVariant *position)
{
  pfo_navigation_remove_filter (pfo_pane_get_session (widget)->navigation, g_variant_get_uint32 (position));
}

static void
pfo_filter_bar_attach (PfoPane *self, PfoSession *session)
{
  g_object_bind_property (session->navigation, "filtered", self, "visible", G_BINDING_SYNC_CREATE);
}

static void
pfo_filter_bar_class_init (PfoFilterBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_filter_bar_attach;
  g_type_ensure (PFO_TYPE_FILTER_ITEM);
  gtk_widget_class_install_action (widget_class, "filters.remove", "u", remove_filter);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("window/pfo-filter-bar.ui"));
}

static void
pfo_filter_bar_init (PfoFilterBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
