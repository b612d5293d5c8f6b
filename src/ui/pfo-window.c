#include "ui/pfo-window.h"

#include <glib/gi18n.h>

#include "ui/details/pfo-details-dock.h"
#include "ui/pfo-bars.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-focus.h"
#include "ui/pfo-open.h"
#include "ui/pfo-pages.h"
#include "ui/pfo-recent.h"
#include "ui/pfo-recovery.h"
#include "ui/pfo-reload-bar.h"
#include "ui/pfo-save.h"
#include "ui/pfo-search-bar.h"
#include "ui/pfo-settings.h"
#include "ui/pfo-sidebar.h"
#include "ui/pfo-timeline-dock.h"
#include "ui/pfo-welcome-page.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-window-actions.h"
#include "ui/pfo-work.h"

/* Below this width the header bar leaves to the menus what they have, to keep room for the pages. */
#define COMPACT_WIDTH 1200

/* Below this width the runs slide over the page. */
#define NARROW_WIDTH 860

struct _PfoWindow
{
  AdwApplicationWindow parent_instance;

  PfoSession *session;
  PfoRecovery *recovery;

  AdwHeaderBar *header;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *study_buttons, *record_button, *present_button, *sidebar_button, *search_button;
  AdwToastOverlay *toasts;
  GtkBox *bars, *page_box;
  GtkStack *stack;
  GtkPaned *paned;
  AdwViewStack *pages;
  AdwBin *welcome_bin;
  GMenu *recent_menu;

  GtkWidget *switcher, *split, *sidebar, *details, *timeline;
  GtkSearchBar *search_bar;
  PfoFocus *focus;

  char *page_views[PFO_N_PAGES]; /* the view that each showed last */
  gboolean is_narrow;
  gboolean is_closed;
  guint welcome_source;
};

G_DEFINE_FINAL_TYPE (PfoWindow, pfo_window, ADW_TYPE_APPLICATION_WINDOW)

static gboolean
has_runs (PfoWindow *self)
{
  return pfo_session_get_study (self->session)->runs->len > 0;
}

PfoSession *
pfo_window_get_session (PfoWindow *self)
{
  return self->session;
}

GtkWidget *
pfo_window_get_page (PfoWindow *self)
{
  return has_runs (self) ? adw_bin_get_child (ADW_BIN (adw_view_stack_get_visible_child (self->pages))) : NULL;
}

static void
switch_page (PfoWindow *self, guint index)
{
  if (pfo_pages_find (pfo_session_get_view (self->session)) != index)
    pfo_session_set_view (self->session,
                          self->page_views[index] != NULL ? self->page_views[index] : pfo_pages[index].name);
}

void
pfo_window_show_page (PfoWindow *self, guint index)
{
  switch_page (self, index);
  pfo_focus_enter (self->focus, GTK_WIDGET (self->pages));
}

static void
on_page_switched (PfoWindow *self)
{
  const char *name = adw_view_stack_get_visible_child_name (self->pages);

  if (name != NULL && !self->is_closed)
    switch_page (self, pfo_pages_find (name));
}

/* A page is built on its first visit. */
static void
update_page (PfoWindow *self)
{
  const char *view = pfo_session_get_view (self->session);
  guint index = pfo_pages_find (view);
  GtkWidget *bin = adw_view_stack_get_child_by_name (self->pages, pfo_pages[index].name);

  pfo_request_set (&self->page_views[index], view);
  /* The stack would hand the focus to the new page's first button. */
  if (bin != adw_view_stack_get_visible_child (self->pages)
      && gtk_widget_get_focus_child (GTK_WIDGET (self->pages)) != NULL)
    gtk_window_set_focus (GTK_WINDOW (self), NULL);
  adw_view_stack_set_visible_child (self->pages, bin);
  if (has_runs (self) && adw_bin_get_child (ADW_BIN (bin)) == NULL)
    {
      GtkWidget *page = pfo_pages[index].create (self->session);

      pfo_widget_set_name (page, _ (pfo_pages[index].title));
      adw_bin_set_child (ADW_BIN (bin), page);
    }
}

static void
update_stack (PfoWindow *self)
{
  const char *name = has_runs (self) ? "study" : "loading";

  if (!has_runs (self) && self->welcome_source == 0 && !pfo_work_get_progress (self->session, NULL, NULL))
    {
      name = "welcome";
      if (adw_bin_get_child (self->welcome_bin) == NULL)
        adw_bin_set_child (self->welcome_bin, pfo_welcome_page_new (self->session));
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

static char *
dup_study_name (PfoWindow *self)
{
  const PfoStudy *study = pfo_session_get_study (self->session);

  if (!has_runs (self))
    return g_strdup ("Perfolio");
  if (pfo_session_get_path (self->session) != NULL)
    return g_filename_display_basename (pfo_session_get_path (self->session));
  return g_strdup (study->title != NULL ? study->title : pfo_study_run (study, 0)->name);
}

static void
update_header (PfoWindow *self)
{
  g_autofree char *name = dup_study_name (self);
  g_autofree char *title = g_strconcat (pfo_session_is_modified (self->session) ? "• " : "", name, NULL);

  gtk_window_set_title (GTK_WINDOW (self), title);
  pfo_switcher_update (self->switcher, title, has_runs (self));
  gtk_widget_set_visible (self->study_buttons, has_runs (self));
  gtk_widget_set_visible (self->sidebar_button, has_runs (self));
}

static void
on_session_changed (PfoWindow *self, guint changes)
{
  if (changes & (PFO_CHANGE_STUDY | PFO_CHANGE_VIEW))
    update_page (self);
  if (changes & PFO_CHANGE_STUDY)
    update_stack (self);
  if (changes & PFO_CHANGE_FILE)
    update_header (self);
}

static void
on_toast (PfoWindow *self, AdwToast *toast)
{
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (toast));
}

void
pfo_window_start_search (PfoWindow *self)
{
  pfo_search_bar_start (self->search_bar);
}

static gboolean
end_search (GtkWidget *widget, GVariant *arguments, gpointer data)
{
  GtkSearchBar *bar = PFO_WINDOW (widget)->search_bar;
  gboolean was_open = gtk_search_bar_get_search_mode (bar);

  gtk_search_bar_set_search_mode (bar, FALSE);
  return was_open;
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
on_surface_layout (PfoWindow *self, int width, int height)
{
  gtk_widget_set_visible (self->record_button, width >= COMPACT_WIDTH);
  gtk_widget_set_visible (self->present_button, width >= COMPACT_WIDTH);
  if (self->is_narrow == (width < NARROW_WIDTH))
    return;
  self->is_narrow = width < NARROW_WIDTH;
  pfo_split_set_overlaid (self->split, self->is_narrow);
  pfo_split_set_shown (self->split, !self->is_narrow && g_settings_get_boolean (pfo_settings_get (), "show-sidebar"));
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
  g_signal_handlers_disconnect_by_data (self->session, self);
  pfo_work_cancel (self->session);
  g_clear_pointer (&self->recovery, pfo_recovery_free);
}

static gboolean
pfo_window_close_request (GtkWindow *window)
{
  PfoWindow *self = PFO_WINDOW (window);
  int width, height;

  if (pfo_session_is_modified (self->session))
    {
      pfo_save_ask_and_close (window, self->session);
      return TRUE;
    }
  gtk_window_get_default_size (window, &width, &height);
  g_settings_set (pfo_settings_get (), "window-size", "(ii)", width, height);
  g_settings_set_boolean (pfo_settings_get (), "window-maximized", gtk_window_is_maximized (window));
  pfo_details_dock_remember (PFO_DETAILS_DOCK (self->details));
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
pfo_window_finalize (GObject *object)
{
  PfoWindow *self = PFO_WINDOW (object);

  for (guint i = 0; i < PFO_N_PAGES; i++)
    g_free (self->page_views[i]);
  g_object_unref (self->session);
  G_OBJECT_CLASS (pfo_window_parent_class)->finalize (object);
}

static void
pfo_window_class_init (PfoWindowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_window_dispose;
  G_OBJECT_CLASS (klass)->finalize = pfo_window_finalize;
  widget_class->realize = pfo_window_realize;
  GTK_WINDOW_CLASS (klass)->close_request = pfo_window_close_request;

  /* Not the application's accelerators, which would take these keys from a text field. */
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_c, GDK_CONTROL_MASK, "win.copy", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_v, GDK_CONTROL_MASK, "win.paste", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK, "win.undo", NULL);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_z, GDK_CONTROL_MASK | GDK_SHIFT_MASK, "win.redo", NULL);
  gtk_widget_class_add_binding (widget_class, GDK_KEY_Escape, 0, end_search, NULL);

  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/perfolio/Perfolio/pfo-window.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, header);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, study_buttons);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, record_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, present_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, bars);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, page_box);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, recent_menu);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, paned);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, welcome_bin);
}

static void
add_parts (PfoWindow *self)
{
  GtkWidget *filter_bar;

  for (guint i = 0; i < PFO_N_PAGES; i++)
    adw_view_stack_page_set_icon_name (
        adw_view_stack_add_titled (self->pages, adw_bin_new (), pfo_pages[i].name, _ (pfo_pages[i].title)),
        pfo_pages[i].icon);
  self->switcher = pfo_switcher_new (self->pages, self->switcher_bar);
  self->details = pfo_details_dock_new (self->session, G_ACTION_MAP (self));
  self->search_bar = pfo_search_bar_new (self->session);
  self->timeline = pfo_timeline_dock_new (self->session);
  self->sidebar = pfo_sidebar_new (self->session);
  self->split = pfo_split_new (self->sidebar, GTK_WIDGET (self->page_box),
                               G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "sidebar")));
  filter_bar = pfo_filter_bar_new (self->session);

  adw_header_bar_set_title_widget (self->header, self->switcher);
  gtk_box_append (self->bars, pfo_work_bar_new (self->session));
  gtk_box_append (self->bars, pfo_banner_new (self->session));
  gtk_box_append (self->bars, pfo_reload_bar_new (self->session));
  gtk_box_prepend (self->page_box, filter_bar);
  gtk_box_prepend (self->page_box, GTK_WIDGET (self->search_bar));
  gtk_box_append (self->page_box, self->timeline);
  gtk_paned_set_end_child (self->paned, self->details);
  gtk_stack_add_named (self->stack, self->split, "study");

  self->focus = pfo_focus_new (GTK_WINDOW (self),
                               (GtkWidget *[]){ GTK_WIDGET (self->pages), GTK_WIDGET (self->welcome_bin), self->details,
                                                self->timeline, GTK_WIDGET (self->bars), self->sidebar,
                                                GTK_WIDGET (self->search_bar), filter_bar, NULL });
  g_object_bind_property (self->search_bar, "search-mode-enabled", self->search_button, "active",
                          G_BINDING_BIDIRECTIONAL);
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
  self->session = pfo_session_new ();
  self->recovery = pfo_recovery_new (self->session);
  self->welcome_source = g_idle_add_full (G_PRIORITY_HIGH, allow_welcome, self, NULL);

  /* Ahead of the parts, so that they are on show when they learn of a change. */
  g_signal_connect_swapped (self->session, "changed", G_CALLBACK (on_session_changed), self);
  g_signal_connect_swapped (self->session, "work-changed", G_CALLBACK (update_stack), self);
  g_signal_connect_swapped (self->session, "toast", G_CALLBACK (on_toast), self);
  add_parts (self);
  restore_state (self);
  g_signal_connect_swapped (self->pages, "notify::visible-child", G_CALLBACK (on_page_switched), self);
  update_header (self);
}

PfoWindow *
pfo_window_new (GtkApplication *application)
{
  PfoWindow *self = g_object_new (PFO_TYPE_WINDOW, "application", application, NULL);

  pfo_window_add_actions (self);
  return self;
}
