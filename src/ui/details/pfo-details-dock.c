#include "ui/details/pfo-details-dock.h"

#include "ui/details/pfo-details-pane.h"
#include "ui/pfo-pages.h"
#include "ui/pfo-settings.h"

/* Until the user decides, the details show where a row is selected and the page is this high. */
#define ROOMY_HEIGHT 580
#define ROOMY_HEIGHT_WITH_CHARTS 820

struct _PfoDetailsDock
{
  AdwBin parent_instance;

  PfoSession *session;
  GSimpleAction *action;
  gboolean is_chosen; /* by the user */
};

G_DEFINE_FINAL_TYPE (PfoDetailsDock, pfo_details_dock, ADW_TYPE_BIN)

void
pfo_details_dock_remember (PfoDetailsDock *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self));

  if (height > 0)
    g_settings_set_int (pfo_settings_get (), "details-height", CLAMP (height, 80, 4000));
}

static void
set_shown (PfoDetailsDock *self, gboolean shown)
{
  GtkWidget *paned = gtk_widget_get_parent (GTK_WIDGET (self));
  int room = gtk_widget_get_height (paned);

  if (shown == gtk_widget_get_visible (GTK_WIDGET (self)))
    return;
  if (!shown)
    pfo_details_dock_remember (self);
  else
    {
      if (adw_bin_get_child (ADW_BIN (self)) == NULL)
        adw_bin_set_child (ADW_BIN (self), pfo_details_pane_new (self->session));
      if (room > 0)
        gtk_paned_set_position (GTK_PANED (paned),
                                MAX (room - g_settings_get_int (pfo_settings_get (), "details-height"), room / 3));
    }
  gtk_widget_set_visible (GTK_WIDGET (self), shown);
  g_simple_action_set_state (self->action, g_variant_new_boolean (shown));
}

static void
on_toggled (PfoDetailsDock *self, GVariant *state)
{
  self->is_chosen = TRUE;
  set_shown (self, g_variant_get_boolean (state));
}

static void
on_open_details (PfoDetailsDock *self)
{
  self->is_chosen = TRUE;
  set_shown (self, TRUE);
}

static void
on_open_source (PfoDetailsDock *self, const char *file, guint line, guint last_line, int run)
{
  gboolean was_built = adw_bin_get_child (ADW_BIN (self)) != NULL;

  on_open_details (self);
  /* A pane that was built just now has missed this emission. */
  if (!was_built)
    pfo_session_open_source (self->session, file, line, last_line, run);
}

static gboolean
has_room (PfoDetailsDock *self)
{
  gboolean is_all_table = pfo_pages_find (pfo_session_get_view (self->session)) == pfo_pages_find ("functions");

  return gtk_widget_get_height (gtk_widget_get_parent (GTK_WIDGET (self)))
         >= (is_all_table ? ROOMY_HEIGHT : ROOMY_HEIGHT_WITH_CHARTS);
}

static void
follow_session (PfoDetailsDock *self, guint changes)
{
  const char *selection = pfo_session_get_selection (self->session);

  if (self->is_chosen)
    return;
  if ((changes & PFO_CHANGE_VIEW) && !has_room (self))
    set_shown (self, FALSE);
  else if ((changes & (PFO_CHANGE_SELECTION | PFO_CHANGE_VIEW)) && selection != NULL
           && g_str_has_prefix (selection, "function\t") && has_room (self))
    set_shown (self, TRUE);
}

static void
pfo_details_dock_dispose (GObject *object)
{
  g_clear_object (&PFO_DETAILS_DOCK (object)->session);
  g_clear_object (&PFO_DETAILS_DOCK (object)->action);
  G_OBJECT_CLASS (pfo_details_dock_parent_class)->dispose (object);
}

static void
pfo_details_dock_class_init (PfoDetailsDockClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_details_dock_dispose;
}

static void
pfo_details_dock_init (PfoDetailsDock *self)
{
  self->action = g_simple_action_new_stateful ("details", NULL, g_variant_new_boolean (FALSE));
  g_signal_connect_object (self->action, "change-state", G_CALLBACK (on_toggled), self, G_CONNECT_SWAPPED);
}

GtkWidget *
pfo_details_dock_new (PfoSession *session, GActionMap *actions)
{
  PfoDetailsDock *self = g_object_new (PFO_TYPE_DETAILS_DOCK, "visible", FALSE, NULL);

  self->session = g_object_ref (session);
  g_action_map_add_action (actions, G_ACTION (self->action));
  g_signal_connect_object (session, "changed", G_CALLBACK (follow_session), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "open-source", G_CALLBACK (on_open_source), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "open-details", G_CALLBACK (on_open_details), self, G_CONNECT_SWAPPED);
  return GTK_WIDGET (self);
}
