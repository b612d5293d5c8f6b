#include "ui/slides/pfo-presenter.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"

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
}

/* The slide view lets go of a slide before it is freed. */
static void
shorten_detour (PfoPresenter *self, guint length)
{
  pfo_slide_view_set_slide (self->view, NULL, NULL);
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

static void
on_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  PfoPresenter *self = PFO_PRESENTER (widget);

  if (g_str_equal (name, "slide.next")
      || (g_str_equal (name, "slide.enter") && !pfo_slide_view_activate_mark (self->view)))
    go_to (self, (gint64) self->position + 1);
  else if (g_str_equal (name, "slide.previous"))
    go_to (self, (gint64) self->position - (self->detour->len == 0));
  else if (g_str_equal (name, "slide.first"))
    go_to (self, 0);
  else if (g_str_equal (name, "slide.last"))
    go_to (self, G_MAXINT);
  else if (g_str_equal (name, "slide.back"))
    go_back (self);
  else if (g_str_equal (name, "slide.mark-next") || g_str_equal (name, "slide.mark-previous"))
    pfo_slide_view_move_mark (self->view, g_str_equal (name, "slide.mark-next") ? 1 : -1);
  else if (g_str_equal (name, "slide.blank"))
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
  if (self->view != NULL)
    pfo_slide_view_set_slide (g_steal_pointer (&self->view), NULL, NULL);
  G_OBJECT_CLASS (pfo_presenter_parent_class)->dispose (object);
  g_clear_handle_id (&self->controls_timeout, g_source_remove);
  g_clear_pointer (&self->detour, g_ptr_array_unref);
  g_clear_pointer (&self->deck, g_ptr_array_unref);
  g_clear_pointer (&self->context, pfo_context_unref);
  g_clear_pointer (&self->study, pfo_study_free);
}

/* Presenter remotes send Page Up, Page Down, a full stop or B, and Escape. */
static const struct
{
  const char *action;
  const char *keys;
} actions[] = {
  { "slide.next", "Right|Down|Page_Down|space|n|KP_Right|KP_Down|KP_Page_Down|Forward" },
  { "slide.previous", "Left|Up|Page_Up|BackSpace|p|KP_Left|KP_Up|KP_Page_Up|Back" },
  { "slide.first", "Home" },
  { "slide.last", "End" },
  { "slide.blank", "b|period" },
  { "slide.back", "Escape" },
  { "slide.enter", "Return|KP_Enter" },
  { "slide.mark-next", "Tab" },
  { "slide.mark-previous", "<Shift>Tab|<Shift>ISO_Left_Tab" },
};

static void
pfo_presenter_class_init (PfoPresenterClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_presenter_dispose;
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), actions[i].action, NULL, on_action);
}

/* They are caught on the way down, or the window would use some to move the focus. */
static GtkEventController *
shortcuts_new (void)
{
  GtkEventController *shortcuts = gtk_shortcut_controller_new ();

  gtk_event_controller_set_propagation_phase (shortcuts, GTK_PHASE_CAPTURE);
  for (guint i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      g_auto (GStrv) keys = g_strsplit (actions[i].keys, "|", -1);

      for (char **key = keys; *key != NULL; key++)
        gtk_shortcut_controller_add_shortcut (
            GTK_SHORTCUT_CONTROLLER (shortcuts),
            gtk_shortcut_new (gtk_shortcut_trigger_parse_string (*key), gtk_named_action_new (actions[i].action)));
    }
  return shortcuts;
}

static void
add_button (GtkWidget *bar, const char *icon, const char *name, const char *action)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  pfo_widget_describe (button, name);
  gtk_widget_set_focusable (button, FALSE);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_box_append (GTK_BOX (bar), button);
}

static void
pfo_presenter_init (PfoPresenter *self)
{
  GtkWidget *overlay = gtk_overlay_new ();
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkEventController *motion = gtk_event_controller_motion_new ();

  self->detour = pfo_deck_new ();
  self->view = PFO_SLIDE_VIEW (pfo_slide_view_new ());
  g_signal_connect_swapped (self->view, "activated", G_CALLBACK (on_activated), self);

  gtk_widget_add_css_class (bar, "toolbar");
  gtk_widget_add_css_class (bar, "osd");
  add_button (bar, "go-previous-symbolic", _ ("Previous Slide"), "slide.previous");
  add_button (bar, "go-next-symbolic", _ ("Next Slide"), "slide.next");
  add_button (bar, "window-close-symbolic", _ ("End Presentation"), "window.close");
  self->controls =
      g_object_new (GTK_TYPE_REVEALER, "child", bar, "transition-type", GTK_REVEALER_TRANSITION_TYPE_CROSSFADE,
                    "halign", GTK_ALIGN_END, "valign", GTK_ALIGN_START, "margin-top", 18, "margin-end", 18, NULL);

  gtk_overlay_set_child (GTK_OVERLAY (overlay), GTK_WIDGET (self->view));
  gtk_overlay_add_overlay (GTK_OVERLAY (overlay), GTK_WIDGET (self->controls));
  gtk_window_set_child (GTK_WINDOW (self), overlay);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  gtk_widget_add_controller (overlay, motion);
  gtk_widget_add_controller (GTK_WIDGET (self), shortcuts_new ());
}

typedef struct
{
  GtkWindow *parent; /* closing it cancels the work */
  PfoContext *context;
  PfoStudy *study;
  PfoRequest *options;
  GPtrArray *deck;
} Start;

static void
start_free (gpointer data)
{
  Start *start = data;

  g_clear_pointer (&start->context, pfo_context_unref);
  g_clear_pointer (&start->study, pfo_study_free);
  g_clear_pointer (&start->deck, g_ptr_array_unref);
  pfo_request_free (start->options);
  g_free (start);
}

static gboolean
build_deck (gpointer data, const PfoJob *job, GError **error)
{
  Start *start = data;

  start->deck = pfo_deck_build (start->context, start->study, start->options, job, error);
  return start->deck != NULL;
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
  Start *start = data;

  if (error != NULL)
    pfo_tell (GTK_WIDGET (start->parent), _ ("Cannot Present"), error->message);
  if (error != NULL || is_presenting (start->parent))
    return;

  PfoPresenter *self = g_object_new (PFO_TYPE_PRESENTER, "title", _ ("Presentation"), "transient-for", start->parent,
                                     "destroy-with-parent", TRUE, "default-width", 1280, "default-height", 720, NULL);

  self->context = g_steal_pointer (&start->context);
  self->study = g_steal_pointer (&start->study);
  self->deck = g_steal_pointer (&start->deck);
  show_slide (self);
  gtk_window_fullscreen (GTK_WINDOW (self));
  gtk_window_present (GTK_WINDOW (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->view));
}

void
pfo_presenter_start (GtkWindow *parent, PfoSession *session)
{
  Start start = { parent, pfo_context_ref_or_new (session->context), pfo_document_dup_study (session->document),
                  pfo_navigation_dup_request (session->navigation, &pfo_overview_view) };

  pfo_work_queue_add (session->work, _ ("Preparing the slides"), build_deck, show_deck,
                      g_memdup2 (&start, sizeof start), start_free);
}
