#include "ui/window/pfo-search-bar.h"

#include "ui/pages/pfo-pages.h"
#include "ui/pfo-compat.h"

struct _PfoSearchBar
{
  PfoPane parent_instance;

  GtkSearchBar *bar;
  GtkEditable *entry;
};

G_DEFINE_FINAL_TYPE (PfoSearchBar, pfo_search_bar, PFO_TYPE_PANE)

static GParamSpec *open_property;

static void
on_typed (PfoSearchBar *self)
{
  PfoNavigation *navigation = pfo_pane_get_session (self)->navigation;
  const char *text = gtk_editable_get_text (self->entry);

  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL || g_strcmp0 (text, pfo_navigation_get_search (navigation)) == 0)
    return;
  if (*text != '\0' && (pfo_page_get_flags (pfo_page_of (pfo_navigation_get_view (navigation))) & PFO_PAGE_NO_SEARCH))
    pfo_navigation_set_view (navigation, &pfo_functions_view);
  pfo_navigation_set_search (navigation, text);
}

static void
follow_search (PfoSearchBar *self)
{
  const char *search = pfo_navigation_get_search (pfo_pane_get_session (self)->navigation);

  /* Setting a text empties the entry first, and it tells of that at once. */
  g_signal_handlers_block_by_func (self->entry, on_typed, self);
  if (!g_str_equal (gtk_editable_get_text (self->entry), search != NULL ? search : ""))
    gtk_editable_set_text (self->entry, search != NULL ? search : "");
  g_signal_handlers_unblock_by_func (self->entry, on_typed, self);
  if (search != NULL)
    gtk_search_bar_set_search_mode (self->bar, TRUE);
}

static void
go_to_results (GtkWidget *self)
{
  gtk_widget_activate_action (self, "win.focus-page", NULL);
}

void
pfo_search_bar_start (PfoSearchBar *self)
{
  gtk_search_bar_set_search_mode (self->bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
  gtk_editable_select_region (self->entry, 0, -1);
}

gboolean
pfo_search_bar_end (PfoSearchBar *self)
{
  gboolean was_open = gtk_search_bar_get_search_mode (self->bar);

  gtk_search_bar_set_search_mode (self->bar, FALSE);
  return was_open;
}

static void
on_opened (GObject *self)
{
  g_object_notify_by_pspec (self, open_property);
}

static void
pfo_search_bar_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, gtk_search_bar_get_search_mode (PFO_SEARCH_BAR (object)->bar));
}

static void
pfo_search_bar_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gtk_search_bar_set_search_mode (PFO_SEARCH_BAR (object)->bar, g_value_get_boolean (value));
}

static void
pfo_search_bar_attach (PfoPane *pane, PfoSession *session)
{
  PfoSearchBar *self = PFO_SEARCH_BAR (pane);

  pfo_follow (self, session->navigation, "notify::search", follow_search);
}

static void
pfo_search_bar_class_init (PfoSearchBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_search_bar_attach;
  G_OBJECT_CLASS (klass)->get_property = pfo_search_bar_get_property;
  G_OBJECT_CLASS (klass)->set_property = pfo_search_bar_set_property;
  open_property = g_param_spec_boolean ("open", NULL, NULL, FALSE,
                                        G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1, open_property);

  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("window/pfo-search-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSearchBar, bar);
  gtk_widget_class_bind_template_child (widget_class, PfoSearchBar, entry);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, go_to_results);
}

static void
pfo_search_bar_init (PfoSearchBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_search_bar_connect_entry (self->bar, self->entry);
  pfo_search_bar_skip_transition (self->bar);
  pfo_follow (self, self->bar, "notify::search-mode-enabled", on_opened);
}
