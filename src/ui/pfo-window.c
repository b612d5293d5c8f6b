#include "ui/pfo-window.h"

#include <glib/gi18n.h>

#include "ui/details/pfo-details-pane.h"
#include "ui/pfo-bars.h"
#include "ui/pfo-open.h"
#include "ui/pfo-pages.h"
#include "ui/pfo-recovery.h"
#include "ui/pfo-reload-bar.h"
#include "ui/pfo-save.h"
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

/* Until the user decides, the details show where a row is selected and the page is this high. */
#define ROOMY_HEIGHT 580
#define ROOMY_HEIGHT_WITH_CHARTS 820

struct _PfoWindow
{
  AdwApplicationWindow parent_instance;

  PfoSession *session;
  PfoRecovery *recovery;

  AdwViewSwitcherTitle *switcher;
  AdwViewSwitcherBar *switcher_bar;
  GtkWidget *study_buttons, *record_button, *present_button, *sidebar_button;
  AdwToastOverlay *toasts;
  GtkBox *bars, *page_box;
  GtkSearchBar *search_bar;
  GtkSearchEntry *search_entry;
  GtkStack *stack;
  AdwFlap *flap;
  GtkPaned *paned;
  AdwViewStack *pages;
  AdwBin *welcome_bin, *details_bin;

  char *page_views[PFO_N_PAGES]; /* the view that each showed last */
  gboolean is_narrow;
  gboolean user_chose_details;
  gboolean is_setting_search;
  gboolean is_closed;
  guint welcome_source, chrome_source;
};

G_DEFINE_FINAL_TYPE (PfoWindow, pfo_window, ADW_TYPE_APPLICATION_WINDOW)

static gboolean
has_runs (PfoWindow *self)
{
  return pfo_session_get_study (self->session)->entries->len > 0;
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
  if (has_runs (self))
    gtk_widget_grab_focus (pfo_window_get_page (self));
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
  adw_view_stack_set_visible_child (self->pages, bin);
  if (has_runs (self) && adw_bin_get_child (ADW_BIN (bin)) == NULL)
    {
      GtkWidget *page = pfo_pages[index].create (self->session);

      pfo_widget_set_name (page, _ (pfo_pages[index].title));
      adw_bin_set_child (ADW_BIN (bin), page);
    }
}

static void
update_chrome (PfoWindow *self)
{
  gboolean is_open = has_runs (self);

  adw_view_switcher_title_set_view_switcher_enabled (self->switcher, is_open);
  adw_view_switcher_bar_set_reveal (self->switcher_bar,
                                    is_open && adw_view_switcher_title_get_title_visible (self->switcher));
  gtk_widget_set_visible (self->study_buttons, is_open);
  gtk_widget_set_visible (self->sidebar_button, is_open);
}

static gboolean
update_chrome_in_idle (gpointer data)
{
  PfoWindow *self = data;

  self->chrome_source = 0;
  update_chrome (self);
  return G_SOURCE_REMOVE;
}

/* The switcher learns that it does not fit in the middle of a layout, too late to make room for the bar. */
static void
on_switcher_squeezed (PfoWindow *self)
{
  if (self->chrome_source == 0)
    self->chrome_source = g_idle_add_full (G_PRIORITY_HIGH_IDLE, update_chrome_in_idle, self, NULL);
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
  gtk_stack_set_visible_child_name (self->stack, name);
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
  return g_strdup (study->title != NULL ? study->title : pfo_study_entry (study, 0)->name);
}

static void
update_title (PfoWindow *self)
{
  g_autofree char *name = dup_study_name (self);
  g_autofree char *title = g_strconcat (pfo_session_is_modified (self->session) ? "• " : "", name, NULL);

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_view_switcher_title_set_title (self->switcher, title);
}

static void
remember_details_height (PfoWindow *self)
{
  int height = gtk_widget_get_height (GTK_WIDGET (self->details_bin));

  if (height > 0)
    g_settings_set_int (pfo_settings_get (), "details-height", CLAMP (height, 80, 4000));
}

static void
set_details_shown (PfoWindow *self, gboolean shown)
{
  GAction *action = g_action_map_lookup_action (G_ACTION_MAP (self), "details");
  int height = gtk_widget_get_height (GTK_WIDGET (self->paned));

  if (shown == gtk_widget_get_visible (GTK_WIDGET (self->details_bin)))
    return;
  if (!shown)
    remember_details_height (self);
  else
    {
      if (adw_bin_get_child (self->details_bin) == NULL)
        adw_bin_set_child (self->details_bin, pfo_details_pane_new (self->session));
      if (height > 0)
        gtk_paned_set_position (self->paned,
                                MAX (height - g_settings_get_int (pfo_settings_get (), "details-height"), height / 3));
    }
  gtk_widget_set_visible (GTK_WIDGET (self->details_bin), shown);
  g_simple_action_set_state (G_SIMPLE_ACTION (action), g_variant_new_boolean (shown));
}

static void
toggle_details (GSimpleAction *action, GVariant *state, gpointer data)
{
  PfoWindow *self = data;

  self->user_chose_details = TRUE;
  set_details_shown (self, g_variant_get_boolean (state));
}

static void
on_open_details (PfoWindow *self)
{
  self->user_chose_details = TRUE;
  set_details_shown (self, TRUE);
}

static void
on_open_source (PfoWindow *self, const char *file, guint line, guint last_line, int entry)
{
  gboolean was_built = adw_bin_get_child (self->details_bin) != NULL;

  on_open_details (self);
  /* A pane that was built just now has missed this emission. */
  if (!was_built)
    pfo_session_open_source (self->session, file, line, last_line, entry);
}

static void
update_search (PfoWindow *self)
{
  const char *search = pfo_session_get_search (self->session);
  GtkEditable *entry = GTK_EDITABLE (self->search_entry);

  /* Setting a text empties the entry first, and it tells of that at once. */
  self->is_setting_search = TRUE;
  if (!g_str_equal (gtk_editable_get_text (entry), search != NULL ? search : ""))
    gtk_editable_set_text (entry, search != NULL ? search : "");
  self->is_setting_search = FALSE;
  if (search != NULL)
    gtk_search_bar_set_search_mode (self->search_bar, TRUE);
}

static gboolean
has_room_for_details (PfoWindow *self)
{
  gboolean is_all_table = pfo_pages_find (pfo_session_get_view (self->session)) == pfo_pages_find ("functions");

  return gtk_widget_get_height (GTK_WIDGET (self->paned)) >= (is_all_table ? ROOMY_HEIGHT : ROOMY_HEIGHT_WITH_CHARTS);
}

static void
on_session_changed (PfoWindow *self, guint changes)
{
  const char *selection = pfo_session_get_selection (self->session);

  if (changes & (PFO_CHANGE_STUDY | PFO_CHANGE_VIEW))
    update_page (self);
  if (changes & PFO_CHANGE_STUDY)
    {
      update_stack (self);
      update_chrome (self);
    }
  if (changes & PFO_CHANGE_FILE)
    update_title (self);
  if (changes & PFO_CHANGE_SEARCH)
    update_search (self);
  if (self->user_chose_details)
    return;
  if ((changes & PFO_CHANGE_VIEW) && !has_room_for_details (self))
    set_details_shown (self, FALSE);
  else if ((changes & (PFO_CHANGE_SELECTION | PFO_CHANGE_VIEW)) && selection != NULL
           && g_str_has_prefix (selection, "function\t") && has_room_for_details (self))
    set_details_shown (self, TRUE);
}

static void
on_toast (PfoWindow *self, AdwToast *toast)
{
  adw_toast_overlay_add_toast (self->toasts, g_object_ref (toast));
}

void
pfo_window_start_search (PfoWindow *self)
{
  gtk_search_bar_set_search_mode (self->search_bar, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->search_entry));
  gtk_editable_select_region (GTK_EDITABLE (self->search_entry), 0, -1);
}

static void
on_search_changed (PfoWindow *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->search_entry));

  if (self->is_setting_search || self->is_closed || g_strcmp0 (text, pfo_session_get_search (self->session)) == 0)
    return;
  /* Overview has no rows to search. */
  if (*text != '\0' && pfo_pages_find (pfo_session_get_view (self->session)) == pfo_pages_find ("overview"))
    pfo_session_set_view (self->session, "functions");
  pfo_session_set_search (self->session, text);
}

static void
focus_page (PfoWindow *self)
{
  pfo_window_show_page (self, pfo_pages_find (pfo_session_get_view (self->session)));
}

/* Not a GPropertyAction, whose reference to the flap would close a cycle. */
static void
toggle_sidebar (GSimpleAction *action, GVariant *state, gpointer data)
{
  PfoWindow *self = data;

  adw_flap_set_reveal_flap (self->flap, g_variant_get_boolean (state));
  if (!self->is_narrow)
    g_settings_set_value (pfo_settings_get (), "show-sidebar", state);
}

static void
on_sidebar_toggled (PfoWindow *self)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self), "sidebar")),
                             g_variant_new_boolean (adw_flap_get_reveal_flap (self->flap)));
}

static void
on_surface_layout (PfoWindow *self, int width, int height)
{
  gtk_widget_set_visible (self->record_button, width >= COMPACT_WIDTH);
  gtk_widget_set_visible (self->present_button, width >= COMPACT_WIDTH);
  if (self->is_narrow == (width < NARROW_WIDTH))
    return;
  self->is_narrow = width < NARROW_WIDTH;
  adw_flap_set_fold_policy (self->flap, self->is_narrow ? ADW_FLAP_FOLD_POLICY_ALWAYS : ADW_FLAP_FOLD_POLICY_NEVER);
  adw_flap_set_reveal_flap (self->flap,
                            !self->is_narrow && g_settings_get_boolean (pfo_settings_get (), "show-sidebar"));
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
  g_clear_handle_id (&self->chrome_source, g_source_remove);
  g_signal_handlers_disconnect_by_data (self->session, self);
  g_signal_handlers_disconnect_by_data (self->switcher, self);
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
  remember_details_height (self);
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

  gtk_widget_class_set_template_from_resource (widget_class, "/io/github/perfolio/Perfolio/pfo-window.ui");
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, switcher);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, switcher_bar);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, study_buttons);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, record_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, present_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, sidebar_button);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, toasts);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, bars);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, page_box);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, search_bar);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, search_entry);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, stack);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, flap);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, paned);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, welcome_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoWindow, details_bin);
}

static void
add_parts (PfoWindow *self)
{
  GtkWidget *revealer = gtk_widget_get_first_child (GTK_WIDGET (self->search_bar));

  for (guint i = 0; i < PFO_N_PAGES; i++)
    adw_view_stack_page_set_icon_name (
        adw_view_stack_add_titled (self->pages, adw_bin_new (), pfo_pages[i].name, _ (pfo_pages[i].title)),
        pfo_pages[i].icon);
  gtk_box_append (self->bars, pfo_work_bar_new (self->session));
  gtk_box_append (self->bars, pfo_banner_new (self->session));
  gtk_box_append (self->bars, pfo_reload_bar_new (self->session));
  gtk_box_insert_child_after (self->page_box, pfo_filter_bar_new (self->session), GTK_WIDGET (self->search_bar));
  gtk_box_append (self->page_box, pfo_timeline_dock_new (self->session));
  adw_flap_set_flap (self->flap, pfo_sidebar_new (self->session));
  gtk_search_bar_connect_entry (self->search_bar, GTK_EDITABLE (self->search_entry));
  /* Keys that are typed before a sliding bar's first frame would be lost. */
  if (GTK_IS_REVEALER (revealer))
    gtk_revealer_set_transition_duration (GTK_REVEALER (revealer), 0);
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
  adw_flap_set_reveal_flap (self->flap, g_settings_get_boolean (pfo_settings_get (), "show-sidebar"));
}

static void
pfo_window_init (PfoWindow *self)
{
  static const GActionEntry entries[] = {
    { "details", NULL, NULL, "false", toggle_details },
    { "sidebar", NULL, NULL, "true", toggle_sidebar },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  self->session = pfo_session_new ();
  self->recovery = pfo_recovery_new (self->session);
  self->welcome_source = g_idle_add_full (G_PRIORITY_HIGH, allow_welcome, self, NULL);

  /* Ahead of the parts, so that they are on show when they learn of a change. */
  g_signal_connect_swapped (self->session, "changed", G_CALLBACK (on_session_changed), self);
  g_signal_connect_swapped (self->session, "work-changed", G_CALLBACK (update_stack), self);
  g_signal_connect_swapped (self->session, "toast", G_CALLBACK (on_toast), self);
  g_signal_connect_swapped (self->session, "open-source", G_CALLBACK (on_open_source), self);
  g_signal_connect_swapped (self->session, "open-details", G_CALLBACK (on_open_details), self);
  add_parts (self);
  restore_state (self);
  g_signal_connect_swapped (self->pages, "notify::visible-child", G_CALLBACK (on_page_switched), self);
  g_signal_connect_swapped (self->switcher, "notify::title-visible", G_CALLBACK (on_switcher_squeezed), self);
  g_signal_connect_swapped (self->flap, "notify::reveal-flap", G_CALLBACK (on_sidebar_toggled), self);
  g_signal_connect_swapped (self->search_entry, "search-changed", G_CALLBACK (on_search_changed), self);
  g_signal_connect_swapped (self->search_entry, "activate", G_CALLBACK (focus_page), self);

  g_action_map_add_action_entries (G_ACTION_MAP (self), entries, G_N_ELEMENTS (entries), self);
  on_sidebar_toggled (self);
  update_chrome (self);
  update_title (self);
}

PfoWindow *
pfo_window_new (GtkApplication *application)
{
  PfoWindow *self = g_object_new (PFO_TYPE_WINDOW, "application", application, NULL);

  pfo_window_add_actions (self);
  return self;
}
