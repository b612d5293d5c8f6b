#include "ui/slides/pfo-presenter.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/slides/pfo-deck-work.h"
#include "ui/slides/pfo-speaker-view.h"

#define CONTROLS_TIMEOUT_MS 2000

struct _PfoPresenter
{
  GtkWindow parent_instance;

  PfoContext *context;
  PfoStudy *study; /* as it was when the presentation began */
  GPtrArray *deck;
  guint position;
  GPtrArray *detour; /* PfoDeckSlide: where clicks led from the deck's slide, the last on top */
  gboolean is_blank;
  GCancellable *drilling;

  GSimpleActionGroup *actions; /* shared with the presenter's view */
  PfoSpeakerView *speaker;     /* or NULL */
  GTimer *timer;
  guint own_screen, audience_screen; /* among the display's monitors; the same where it has only one */

  PfoSlideView *view;
  GtkRevealer *controls;
  guint controls_timeout;
  double pointer_x, pointer_y;
};

G_DEFINE_FINAL_TYPE (PfoPresenter, pfo_presenter, GTK_TYPE_WINDOW)

const PfoDeckSlide *
pfo_presenter_get_slide (PfoPresenter *self)
{
  if (self->detour->len > 0)
    return g_ptr_array_index (self->detour, self->detour->len - 1);
  return g_ptr_array_index (self->deck, self->position);
}

PfoSlideView *
pfo_presenter_get_slide_view (PfoPresenter *self)
{
  return self->view;
}

static void
stop_drilling (PfoPresenter *self)
{
  g_cancellable_cancel (self->drilling);
  g_clear_object (&self->drilling);
}

static void
show_slide (PfoPresenter *self)
{
  const char *page = pfo_deck_slide (self->deck, self->position)->page;
  g_autofree char *mark = g_strconcat (self->detour->len > 0 ? "Esc ‹ " : "", page, NULL);

  stop_drilling (self);
  pfo_slide_view_set_slide (self->view, self->is_blank ? NULL : pfo_presenter_get_slide (self), mark);
  if (self->speaker != NULL)
    pfo_speaker_view_show (self->speaker, pfo_presenter_get_slide (self),
                           self->position + 1 < self->deck->len ? pfo_deck_slide (self->deck, self->position + 1)
                                                                : NULL,
                           mark, self->is_blank);
}

/* The slide views let go of a slide before it is freed. */
static void
shorten_detour (PfoPresenter *self, guint length)
{
  pfo_slide_view_set_slide (self->view, NULL, NULL);
  if (self->speaker != NULL)
    pfo_speaker_view_show (self->speaker, NULL, NULL, NULL, FALSE);
  g_ptr_array_set_size (self->detour, (int) length);
}

static void
go_to (PfoPresenter *self, gint64 position)
{
  /* On a black screen, any of these keys only brings the slide back. */
  if (!self->is_blank)
    {
      shorten_detour (self, 0);
      self->position = (guint) CLAMP (position, 0, (gint64) self->deck->len - 1);
    }
  self->is_blank = FALSE;
  show_slide (self);
}

static void
go_back (PfoPresenter *self)
{
  if (pfo_slide_view_go_back (self->view))
    return;
  if (!self->is_blank && self->detour->len == 0)
    {
      gtk_window_close (GTK_WINDOW (self));
      return;
    }
  if (!self->is_blank)
    shorten_detour (self, self->detour->len - 1);
  self->is_blank = FALSE;
  show_slide (self);
}

/* Presenter remotes send Page Up, Page Down, a full stop or B, and Escape. */
static const struct
{
  const char *action;
  const char *keys;
} actions[] = {
  { "next", "Right|Down|Page_Down|space|n|KP_Right|KP_Down|KP_Page_Down|Forward" },
  { "previous", "Left|Up|Page_Up|BackSpace|p|KP_Left|KP_Up|KP_Page_Up|Back" },
  { "first", "Home" },
  { "last", "End" },
  { "blank", "b|period" },
  { "back", "Escape" },
  { "speaker", "s" },
  { "swap", "x" },
  { "enter", "Return|KP_Enter" },
  { "mark-next", "Tab" },
  { "mark-previous", "<Shift>Tab|<Shift>ISO_Left_Tab" },
};

/* They are caught on the way down, or the window would use some to move the focus. */
static GtkEventController *
shortcuts_new (void)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (shortcuts, GTK_PHASE_CAPTURE);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autofree char *name = g_strconcat ("slide.", actions[i].action, NULL);
      g_auto (GStrv) keys = g_strsplit (actions[i].keys, "|", -1);

      for (char **key = keys; *key != NULL; key++)
        gtk_shortcut_controller_add_shortcut (
            GTK_SHORTCUT_CONTROLLER (shortcuts),
            gtk_shortcut_new (gtk_shortcut_trigger_parse_string (*key), gtk_named_action_new (name)));
    }
  return shortcuts;
}

static void
take_keys (PfoPresenter *self, gpointer window)
{
  gtk_widget_insert_action_group (window, "slide", G_ACTION_GROUP (self->actions));
  gtk_widget_add_controller (window, shortcuts_new ());
}

static GListModel *
get_monitors (PfoPresenter *self)
{
  return gdk_display_get_monitors (gtk_widget_get_display (GTK_WIDGET (self)));
}

/* A screen may have been unplugged since it was chosen. */
static void
fill_screen (PfoPresenter *self, gpointer window, guint screen)
{
  g_autoptr (GdkMonitor) monitor = g_list_model_get_item (get_monitors (self), screen);

  if (monitor != NULL)
    gtk_window_fullscreen_on_monitor (window, monitor);
  else
    gtk_window_fullscreen (window);
}

static void
choose_screens (PfoPresenter *self, GtkWindow *parent)
{
  GdkSurface *surface = gtk_native_get_surface (GTK_NATIVE (parent));
  GdkMonitor *own =
      surface != NULL ? gdk_display_get_monitor_at_surface (gdk_surface_get_display (surface), surface) : NULL;
  guint n_screens = g_list_model_get_n_items (get_monitors (self));

  for (guint i = 0; i < n_screens; i++)
    if (pfo_list_peek (get_monitors (self), i) == own)
      self->own_screen = i;
  self->audience_screen = (self->own_screen + 1) % MAX (n_screens, 1);
}

static void
swap_screens (PfoPresenter *self)
{
  guint own = self->own_screen;

  if (own == self->audience_screen)
    return;
  self->own_screen = self->audience_screen;
  self->audience_screen = own;
  fill_screen (self, self, self->audience_screen);
  if (self->speaker != NULL)
    fill_screen (self, self->speaker, self->own_screen);
}

static gboolean
close_speaker (PfoPresenter *self)
{
  PfoSpeakerView *speaker = g_steal_pointer (&self->speaker);

  if (speaker != NULL)
    {
      pfo_speaker_view_show (speaker, NULL, NULL, NULL, FALSE);
      gtk_window_destroy (GTK_WINDOW (speaker));
    }
  return GDK_EVENT_STOP;
}

/* On one screen it floats over the slides, for rehearsing. */
static void
toggle_speaker (PfoPresenter *self)
{
  if (self->speaker != NULL)
    {
      close_speaker (self);
      return;
    }
  self->speaker = pfo_speaker_view_new (self->timer);
  take_keys (self, self->speaker);
  pfo_follow (self, self->speaker, "close-request", close_speaker);
  if (self->own_screen != self->audience_screen)
    fill_screen (self, self->speaker, self->own_screen);
  else
    gtk_window_set_transient_for (GTK_WINDOW (self->speaker), GTK_WINDOW (self));
  show_slide (self);
  gtk_window_present (GTK_WINDOW (self->speaker));
}

static void
on_action (PfoPresenter *self, GVariant *parameter, GAction *action)
{
  const char *name = g_action_get_name (action);

  if (g_str_equal (name, "next") || (g_str_equal (name, "enter") && !pfo_slide_view_activate_mark (self->view)))
    go_to (self, (gint64) self->position + 1);
  else if (g_str_equal (name, "previous"))
    go_to (self, (gint64) self->position - (self->detour->len == 0));
  else if (g_str_equal (name, "first"))
    go_to (self, 0);
  else if (g_str_equal (name, "last"))
    go_to (self, G_MAXINT);
  else if (g_str_equal (name, "back"))
    go_back (self);
  else if (g_str_equal (name, "mark-next") || g_str_equal (name, "mark-previous"))
    pfo_slide_view_move_mark (self->view, g_str_equal (name, "mark-next") ? 1 : -1);
  else if (g_str_equal (name, "speaker"))
    toggle_speaker (self);
  else if (g_str_equal (name, "swap"))
    swap_screens (self);
  else if (g_str_equal (name, "blank"))
    {
      self->is_blank = !self->is_blank;
      show_slide (self);
    }
}

typedef struct
{
  PfoPresenter *presenter; /* cancels the work before it goes */
  PfoContext *context;
  PfoStudy *study;
  PfoRequest *request;
  PfoDeckSlide *slide;
} Drill;

static void
drill_free (gpointer data)
{
  Drill *drill = data;

  pfo_context_unref (drill->context);
  pfo_study_free (drill->study);
  pfo_request_free (drill->request);
  pfo_deck_slide_free (drill->slide);
  g_free (drill);
}

static gboolean
build_drilled (gpointer data, const PfoJob *job, GError **error)
{
  Drill *drill = data;
  g_autoptr (PfoView) view = pfo_view_build (drill->context, drill->study, drill->request, job, error);

  if (view != NULL)
    drill->slide = pfo_deck_slide_new (view);
  return view != NULL;
}

static void
show_drilled (gpointer data, const GError *error)
{
  Drill *drill = data;

  g_ptr_array_add (drill->presenter->detour, error != NULL
                                                 ? pfo_deck_slide_new_message (_ ("Nothing to show"), error->message)
                                                 : g_steal_pointer (&drill->slide));
  show_slide (drill->presenter);
}

static void
on_activated (PfoPresenter *self, const char *key)
{
  PfoRequest *request = pfo_deck_slide_drill (pfo_presenter_get_slide (self), key);

  if (request == NULL)
    return;

  Drill drill = { self, pfo_context_ref_or_new (self->context), pfo_study_copy (self->study), request };

  stop_drilling (self);
  self->drilling = g_cancellable_new ();
  pfo_work_run (self->drilling, build_drilled, show_drilled, g_memdup2 (&drill, sizeof drill), drill_free);
}

static void
hide_controls (gpointer data)
{
  PfoPresenter *self = data;

  self->controls_timeout = 0;
  if (!(gtk_widget_get_state_flags (GTK_WIDGET (self->controls)) & GTK_STATE_FLAG_PRELIGHT))
    gtk_revealer_set_reveal_child (self->controls, FALSE);
}

static void
on_motion (PfoPresenter *self, double x, double y)
{
  if (x == self->pointer_x && y == self->pointer_y)
    return;
  self->pointer_x = x;
  self->pointer_y = y;
  gtk_revealer_set_reveal_child (self->controls, TRUE);
  g_clear_handle_id (&self->controls_timeout, g_source_remove);
  self->controls_timeout = g_timeout_add_once (CONTROLS_TIMEOUT_MS, hide_controls, self);
}

static void
pfo_presenter_dispose (GObject *object)
{
  PfoPresenter *self = PFO_PRESENTER (object);

  stop_drilling (self);
  close_speaker (self);
  if (self->view != NULL)
    pfo_slide_view_set_slide (g_steal_pointer (&self->view), NULL, NULL);
  G_OBJECT_CLASS (pfo_presenter_parent_class)->dispose (object);
  g_clear_handle_id (&self->controls_timeout, g_source_remove);
  g_clear_object (&self->actions);
  g_clear_pointer (&self->timer, g_timer_destroy);
  g_clear_pointer (&self->detour, g_ptr_array_unref);
  g_clear_pointer (&self->deck, g_ptr_array_unref);
  g_clear_pointer (&self->context, pfo_context_unref);
  g_clear_pointer (&self->study, pfo_study_free);
}

static void
pfo_presenter_class_init (PfoPresenterClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_presenter_dispose;
  g_type_ensure (PFO_TYPE_SLIDE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("slides/pfo-presenter.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoPresenter, view);
  gtk_widget_class_bind_template_child (widget_class, PfoPresenter, controls);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_motion);
}

static void
pfo_presenter_init (PfoPresenter *self)
{
  self->detour = pfo_deck_new ();
  self->timer = g_timer_new ();
  self->actions = g_simple_action_group_new ();
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_autoptr (GSimpleAction) action = g_simple_action_new (actions[i].action, NULL);

      pfo_follow (self, action, "activate", on_action);
      g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
    }
  take_keys (self, self);
  gtk_widget_init_template (GTK_WIDGET (self));
}

static gboolean
is_presenting (GtkWindow *parent)
{
  g_autoptr (GList) windows = gtk_window_list_toplevels ();

  for (const GList *link = windows; link != NULL; link = link->next)
    if (PFO_IS_PRESENTER (link->data) && gtk_window_get_transient_for (link->data) == parent)
      return TRUE;
  return FALSE;
}

static void
show_deck (gpointer data, const GError *error)
{
  PfoDeckWork *work = data;

  if (error != NULL)
    pfo_tell (work->owner, _ ("Cannot Present"), error->message);
  if (error != NULL || is_presenting (work->owner))
    return;

  PfoPresenter *self = g_object_new (PFO_TYPE_PRESENTER, "transient-for", work->owner, NULL);

  self->context = g_steal_pointer (&work->context);
  self->study = g_steal_pointer (&work->study);
  self->deck = g_steal_pointer (&work->deck);
  choose_screens (self, work->owner);
  g_simple_action_set_enabled (G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), "swap")),
                               self->own_screen != self->audience_screen);
  show_slide (self);
  fill_screen (self, self, self->audience_screen);
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
  if (self->own_screen != self->audience_screen)
    toggle_speaker (self);
}

void
pfo_presenter_start (GtkWindow *parent, PfoSession *session)
{
  pfo_work_queue_add (session->work, _ ("Preparing the slides"), pfo_deck_work_run, show_deck,
                      pfo_deck_work_new (parent, session, FALSE), pfo_deck_work_free);
}
