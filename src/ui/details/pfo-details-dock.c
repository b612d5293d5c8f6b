#include "ui/details/pfo-details-dock.h"

#include "ui/details/pfo-details-pane.h"
#include "ui/pages/pfo-pages.h"
#include "ui/state/pfo-settings.h"

/* Under the page, the details open by themselves only where it is this high. */
#define ROOMY_HEIGHT 580
#define ROOMY_HEIGHT_WITH_CHARTS 820

/* Of the width, until the user has chosen one: source needs long lines. */
#define FIRST_SHARE_BESIDE 0.42

struct _PfoDetailsDock
{
  PfoPane parent_instance;

  PfoDetailsPane *pane; /* made on first need */
  gboolean is_beside;
  gboolean is_chosen; /* by the user */
};

G_DEFINE_FINAL_TYPE (PfoDetailsDock, pfo_details_dock, PFO_TYPE_PANE)

static GParamSpec *shown_property;

static GtkWidget *
get_paned (PfoDetailsDock *self)
{
  return gtk_widget_get_parent (GTK_WIDGET (self));
}

static int
get_extent (PfoDetailsDock *self, GtkWidget *widget)
{
  return gtk_widget_get_size (widget, self->is_beside ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
}

static const char *
get_size_key (PfoDetailsDock *self)
{
  return self->is_beside ? "details-width" : "details-height";
}

void
pfo_details_dock_remember (PfoDetailsDock *self)
{
  int extent = get_extent (self, GTK_WIDGET (self));

  if (extent > 0)
    g_settings_set_int (pfo_settings_get (), get_size_key (self), CLAMP (extent, 80, 4000));
}

static void
place (PfoDetailsDock *self)
{
  int room = get_extent (self, get_paned (self));
  int wanted = g_settings_get_int (pfo_settings_get (), get_size_key (self));
  g_autoptr (GVariant) remembered = g_settings_get_user_value (pfo_settings_get (), get_size_key (self));

  if (self->is_beside && remembered == NULL)
    wanted = MAX (wanted, (int) (FIRST_SHARE_BESIDE * room));
  if (self->pane != NULL)
    pfo_details_pane_set_upright (self->pane, self->is_beside);
  if (room > 0)
    gtk_paned_set_position (GTK_PANED (get_paned (self)), MAX (room - wanted, room / 3));
}

static void
set_shown (PfoDetailsDock *self, gboolean shown)
{
  if (shown == gtk_widget_get_visible (GTK_WIDGET (self)))
    return;
  if (self->pane == NULL)
    {
      self->pane = pfo_pane_new (PFO_TYPE_DETAILS_PANE, pfo_pane_get_session (self));
      adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->pane));
    }
  if (shown)
    place (self);
  else
    pfo_details_dock_remember (self);
  gtk_widget_set_visible (GTK_WIDGET (self), shown);
  g_object_notify_by_pspec (G_OBJECT (self), shown_property);
}

void
pfo_details_dock_set_beside (PfoDetailsDock *self, gboolean is_beside)
{
  if (self->is_beside == is_beside)
    return;
  pfo_details_dock_remember (self);
  self->is_beside = is_beside;
  gtk_orientable_set_orientation (GTK_ORIENTABLE (get_paned (self)),
                                  is_beside ? GTK_ORIENTATION_HORIZONTAL : GTK_ORIENTATION_VERTICAL);
  place (self);
}

static void
on_open_details (PfoDetailsDock *self)
{
  self->is_chosen = TRUE;
  set_shown (self, TRUE);
}

static gboolean
has_room (PfoDetailsDock *self)
{
  const PfoViewType *view = pfo_navigation_get_view (pfo_pane_get_session (self)->navigation);
  PfoPageFlags flags = pfo_page_get_flags (pfo_page_of (view));

  if (flags & PFO_PAGE_WHOLE_WINDOW)
    return FALSE;
  return self->is_beside
         || gtk_widget_get_height (get_paned (self))
                >= (view->page.shows_charts || (flags & PFO_PAGE_OWN) ? ROOMY_HEIGHT_WITH_CHARTS : ROOMY_HEIGHT);
}

static void
follow_selection (PfoDetailsDock *self)
{
  g_auto (PfoRowKey) key = pfo_row_key_parse (pfo_navigation_get_selection (pfo_pane_get_session (self)->navigation));

  if (!self->is_chosen && pfo_row_key_has_function (&key) && has_room (self))
    set_shown (self, TRUE);
}

static void
follow_view (PfoDetailsDock *self)
{
  if (!self->is_chosen && !has_room (self))
    set_shown (self, FALSE);
  else
    follow_selection (self);
}

static void
pfo_details_dock_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, gtk_widget_get_visible (GTK_WIDGET (object)));
}

static void
pfo_details_dock_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PFO_DETAILS_DOCK (object)->is_chosen = TRUE;
  set_shown (PFO_DETAILS_DOCK (object), g_value_get_boolean (value));
}

static void
pfo_details_dock_attach (PfoPane *pane, PfoSession *session)
{
  PfoDetailsDock *self = PFO_DETAILS_DOCK (pane);

  pfo_follow (self, session->navigation, "notify::view", follow_view);
  pfo_follow (self, session->navigation, "notify::selection", follow_selection);
  pfo_follow (self, session, "open-details", on_open_details);
}

static void
pfo_details_dock_class_init (PfoDetailsDockClass *klass)
{
  G_OBJECT_CLASS (klass)->get_property = pfo_details_dock_get_property;
  G_OBJECT_CLASS (klass)->set_property = pfo_details_dock_set_property;
  PFO_PANE_CLASS (klass)->attach = pfo_details_dock_attach;
  shown_property = g_param_spec_boolean ("shown", NULL, NULL, FALSE,
                                         G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY | G_PARAM_STATIC_STRINGS);
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1, shown_property);
}

static void
pfo_details_dock_init (PfoDetailsDock *self)
{
}
