#include "ui/window/pfo-window.h"

#include <glib/gi18n.h>

#include "ui/details/pfo-details-dock.h"
#include "ui/files/pfo-open.h"
#include "ui/files/pfo-recent.h"
#include "ui/files/pfo-recovery.h"
#include "ui/files/pfo-reload-bar.h"
#include "ui/files/pfo-save.h"
#include "ui/pages/pfo-pages.h"
#include "ui/pages/pfo-welcome-page.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-focus.h"
#include "ui/sidebar/pfo-sidebar.h"
#include "ui/state/pfo-settings.h"
#include "ui/window/pfo-banner.h"
#include "ui/window/pfo-filter-bar.h"
#include "ui/window/pfo-page-stack.h"
#include "ui/window/pfo-page-switcher.h"
#include "ui/window/pfo-search-bar.h"
#include "ui/window/pfo-timeline-dock.h"
#include "ui/window/pfo-window-actions.h"
#include "ui/window/pfo-work-bar.h"

/* From this width on, the details stand beside the page. */
#define WIDE_WIDTH 1400

/* Below this width the header bar leaves to the menus what they have, to keep room for the pages. */
#define COMPACT_WIDTH 1200

/* Below this width the runs slide over the page. */
#define NARROW_WIDTH 860

struct _PfoWindow
{
  AdwApplicationWindow parent_instance;

  PfoSession *session;
  GtkWidget *record_button, *present_button;
  GtkButton *details_button;
  AdwToastOverlay *toasts;
  GtkWidget *bars, *page_box, *sidebar, *filter_bar, *timeline;
  GtkStack *stack;
  PfoSearchBar *search_bar;
  PfoPageStack *pages;
  PfoDetailsDock *details;
  AdwBin *welcome_bin;
  GMenu *recent_menu;

  GtkWidget *split;
  PfoRecovery *recovery;
  PfoFocus *focus;
  AdwToast *undo_toast; /* weak */
  int width;            /* 0 until it is laid out */
  gboolean is_narrow;
  gboolean is_closed;
  guint welcome_source;
};

G_DEFINE_FINAL_TYPE (PfoWindow, pfo_window, ADW_TYPE_APPLICATION_WINDOW)

PfoSession *
pfo_window_get_session (PfoWindow *self)
{
  return self->session;
}

GtkWidget *
pfo_window_get_page (PfoWindow *self)
{
  return pfo_page_stack_get_page (self->pages);
}

void
pfo_window_show_page (PfoWindow *self, const PfoViewType *view)
{
  pfo_page_stack_show_page (self->pages, view);
  pfo_focus_enter (self->focus, GTK_WIDGET (self->pages));
}

static void
update_stack (PfoWindow *self)
{
  gboolean has_runs = pfo_document_has_runs (self->session->document);
  const char *name = has_runs ? "study" : "loading";

  if (!has_runs && self->welcome_source == 0 && !pfo_work_queue_is_busy (self->session->work))
    {
      name = "welcome";
      if (adw_bin_get_child (self->welcome_bin) == NULL)
        adw_bin_set_child (self->welcome_bin, pfo_pane_new (PFO_TYPE_WELCOME_PAGE, self->session));
    }
  if (g_strcmp0 (name, gtk_stack_get_visible_child_name (self->stack)) == 0)
    return;
  gtk_window_set_focus (GTK_WINDOW (self), NULL);
  gtk_stack_set_visible_child_name (self->stack, name);
  pfo_focus_recover (self->focus);
}

/* Waits for one turn of the main loop, since a window that is given inputs never shows that page. */
static gboolean
allow_welcome (gpointer data)
{
  PfoWindow *self = data;

  self->welcome_source = 0;
  update_stack (self);
  return G_SOURCE_REMOVE;
}

static AdwToast *
plain_toast_new (const char *text)
{
  g_autofree char *markup = g_markup_escape_text (text, -1);

  return adw_toast_new (markup);
}

static void
on_toast (PfoWindow *self, const char *text)
{
  adw_toast_overlay_add_toast (self->toasts, plain_toast_new (text));
}

static void
offer_undo (PfoWindow *self, const char *message)
{
  AdwToast *toast = plain_toast_new (message);

  g_object_set (toast, "button-label", _ ("_Undo"), "action-name", "win.undo", "priority", ADW_TOAST_PRIORITY_HIGH,
                NULL);
  g_set_weak_pointer (&self->undo_toast, toast);
  adw_toast_overlay_add_toast (self->toasts, toast);
}

/* Its button would undo some later step. */
static void
dismiss_undo_toast (PfoWindow *self)
{
  AdwToast *toast = self->undo_toast;

  g_clear_weak_pointer (&self->undo_toast);
  if (toast != NULL)
    adw_toast_dismiss (toast);
}

void
pfo_window_offer_recovery (PfoWindow *self)
{
  pfo_recovery_offer (self->recovery, GTK_WINDOW (self));
}

void
pfo_window_start_search (PfoWindow *self)
{
  pfo_search_bar_start (self->search_bar);
}

static gboolean
end_search (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  return pfo_search_bar_end (PFO_WINDOW (widget)->search_bar);
}

static void
toggle_sidebar (GSimpleAction *action, GVariant *state, gpointer data)
{
  PfoWindow *self = data;

  pfo_split_set_shown (self->split, g_variant_get_boolean (state));
  if (!self->is_narrow)
    g_settings_set_value (pfo_settings_get (), "show-sidebar", state);
  else if (g_variant_get_boolean (state))
    pfo_focus_enter (self->focus, self->sidebar);
}

static void
focus_page (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  PfoWindow *self = data;

  pfo_focus_enter (self->focus, GTK_WIDGET (self->pages));
}

static void
cycle_focus (GSimpleAction *action, GVariant *step, gpointer data)
{
  pfo_focus_cycle (PFO_WINDOW (data)->focus, g_variant_get_int32 (step) < 0);
}

static void
place_sidebar (PfoWindow *self)
{
  PfoPageFlags flags = pfo_page_get_flags (pfo_page_of (pfo_navigation_get_view (self->session->navigation)));
  gboolean is_narrow = self->width > 0 && self->width < ((flags & PFO_PAGE_WIDE) ? WIDE_WIDTH : NARROW_WIDTH);

  if (self->is_narrow == is_narrow)
    return;
  self->is_narrow = is_narrow;
  pfo_split_set_overlaid (self->split, is_narrow);
  pfo_split_set_shown (self->split, !is_narrow && g_settings_get_boolean (pfo_settings_get (), "show-sidebar"));
}

/* A new icon asks for another layout, so one of the same width must change nothing. */
static void
on_surface_layout (PfoWindow *self, int width, int height)
{
  if (self->width == width)
    return;
  self->width = width;
  gtk_widget_set_visible (self->record_button, width >= COMPACT_WIDTH);
  gtk_widget_set_visible (self->present_button, width >= COMPACT_WIDTH);
  gtk_button_set_icon_name (self->details_button,
                            width >= WIDE_WIDTH ? "pfo-details-beside-symbolic" : "pfo-details-symbolic");
  pfo_details_dock_set_beside (self->details, width >= WIDE_WIDTH);
  place_sidebar (self);
}

static void
pfo_window_realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (pfo_window_parent_class)->realize (widget);
  g_signal_connect_object (gtk_native_get_surface (GTK_NATIVE (widget)), "layout", G_CALLBACK (on_surface_layout),
                           widget, G_CONNECT_SWAPPED);
}

static void
stop (PfoWindow *self)
{
  if (self->is_closed)
    return;
  self->is_closed = TRUE;
  g_clear_handle_id (&self->welcome_source, g_source_remove);
  g_clear_pointer (&self->focus, pfo_focus_free);
  /* GTK 4.8 keeps a window's actions after the window, and this one holds the details. */
  g_action_map_remove_action (G_ACTION_MAP (self), "details");
  g_clear_weak_pointer (&self->undo_toast);
  g_signal_handlers_disconnect_by_data (self->session, self);
  g_signal_handlers_disconnect_by_data (self->session->document, self);
  g_signal_handlers_disconnect_by_data (self->session->navigation, self);
  g_signal_handlers_disconnect_by_data (self->session->work, self);
  pfo_work_queue_cancel (self->session->work);
  g_clear_pointer (&self->recovery, pfo_recovery_free);
}

static gboolean
pfo_window_close_request (GtkWindow *window)
{
  PfoWindow *self = PFO_WINDOW (window);
  int width, height;

  if (pfo_document_is_modified (self->session->document))
    {
      pfo_save_ask_and_close (window, self->session);
      return TRUE;
    }
  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (pfo_settings_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (pfo_settings_get (), "window-maximized", gtk_window_is_maximized (window));
  pfo_details_dock_remember (self->details);
  stop (self);
  return GTK_WINDOW_CLASS (pfo_window_parent_class)->close_request (window);
}

static void
pfo_window_dispose (GObject *object)
{
  stop (PFO_WINDOW (object));
  G_OBJECT_CLASS (pfo_window_parent_class)->dispose (object);
}

static void
pfo_window_class_init (PfoWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_window_dispose;
  widget_class->realize = pfo_window_realize;
  GTK_WINDOW_CLASS (klass)->close_request = pfo_window_close_request;

  /* Not the application's accelerators, which would take these keys from a text field. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "win.copy", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "win.redo", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, end_search, NULL);

  g_type_ensure (PFO_TYPE_SESSION);
  g_type_ensure (PFO_TYPE_BANNER);
  g_type_ensure (PFO_TYPE_DETAILS_DOCK);
  g_type_ensure (PFO_TYPE_FILTER_BAR);
  g_type_ensure (PFO_TYPE_PAGE_STACK);
  g_type_ensure (PFO_TYPE_PAGE_SWITCHER);
  g_type_ensure (PFO_TYPE_RELOAD_BAR);
  g_type_ensure (PFO_TYPE_SEARCH_BAR);
  g_type_ensure (PFO_TYPE_SIDEBAR);
  g_type_ensure (PFO_TYPE_TIMELINE_DOCK);
  g_type_ensure (PFO_TYPE_WORK_BAR);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("window/pfo-window.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, session);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, record_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, present_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, details_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, bars);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, page_box);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, sidebar);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, filter_bar);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, timeline);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, search_bar);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, details);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, welcome_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, recent_menu);
}

static void
add_parts (PfoWindow *self)
{
  g_autoptr (GPropertyAction) details = g_property_action_new ("details", self->details, "shown");

  g_action_map_add_action (G_ACTION_MAP (self), G_ACTION (details));
  self->split = pfo_split_new (self->sidebar, self->page_box,
                               G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "sidebar")));
  gtk_stack_add_named (self->stack, self->split, "study");
  self->focus = pfo_focus_new (GTK_WINDOW (self),
                               (GtkWidget *[]){ GTK_WIDGET (self->pages), GTK_WIDGET (self->welcome_bin),
                                                GTK_WIDGET (self->details), self->timeline, self->bars, self->sidebar,
                                                GTK_WIDGET (self->search_bar), self->filter_bar, NULL });
  pfo_recent_fill_menu (self->recent_menu);
  pfo_open_accept_drops (self->session, GTK_WIDGET (self->toasts));
}

static void
restore_state (PfoWindow *self)
{
  int width, height;

  g_settings_get (pfo_settings_get (), "window-size", "(ii)", &width, &height);
  gtk_window_set_default_size (GTK_WINDOW (self), MAX (width, 1), MAX (height, 1));
  if (g_settings_get_boolean (pfo_settings_get (), "window-maximized"))
    gtk_window_maximize (GTK_WINDOW (self));
  pfo_split_set_shown (self->split, g_settings_get_boolean (pfo_settings_get (), "show-sidebar"));
}

static void
pfo_window_init (PfoWindow *self)
{
  static const GActionEntry entries[] = {
    { "sidebar", NULL, NULL, "true", toggle_sidebar },
    { "focus-page", focus_page },
    { "cycle-focus", cycle_focus, "i" },
  };
  /* A dialog then blocks only its own window. */
  g_autoptr (GtkWindowGroup) group = gtk_window_group_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_window_group_add_window (group, GTK_WINDOW (self));
  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  self->recovery = pfo_recovery_new (self->session);
  self->welcome_source = g_idle_add_full (G_PRIORITY_HIGH, allow_welcome, self, NULL);

  add_parts (self);
  restore_state (self);
  g_object_bind_property (self->session->document, "title", self, "title", G_BINDING_SYNC_CREATE);
  pfo_follow (self, self->session->document, "notify::has-runs", update_stack);
  pfo_follow (self, self->session->document, "notify::revision", dismiss_undo_toast);
  pfo_follow (self, self->session->document, "committed", offer_undo);
  pfo_follow (self, self->session->navigation, "notify::view", place_sidebar);
  pfo_follow (self, self->session->work, "notify::busy", update_stack);
  pfo_follow (self, self->session, "toast", on_toast);
}

PfoWindow *
pfo_window_new (GtkApplication *application)
{
  PfoWindow *self = g_object_new (PFO_TYPE_WINDOW, "application", application, NULL);

  pfo_window_add_actions (self);
  return self;
}
