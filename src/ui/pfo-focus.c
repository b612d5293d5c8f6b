#include "ui/pfo-focus.h"

#include "ui/state/pfo-work.h"

#define MAIN_CLASS "main-focus"

/* What a finished job has made is laid out in the frame after it. */
#define QUIET_FRAMES 2

struct PfoFocus
{
  GtkWindow *window;
  GPtrArray *areas;
  GtkWidget *area; /* that has the focus, had it last, or is to get it; or NULL */
  GtkWidget *last; /* weak: the widget that had it last */
  gboolean is_asked_for;
  guint tick;
  guint quiet_frames;
};

void
pfo_focus_prefer (gpointer widget)
{
  gtk_widget_add_css_class (widget, MAIN_CLASS);
}

static gboolean
focus_main_widget (GtkWidget *area)
{
  g_autoptr (GPtrArray) stack = g_ptr_array_new ();

  g_ptr_array_add (stack, area);
  while (stack->len > 0)
    {
      GtkWidget *widget = g_ptr_array_steal_index (stack, stack->len - 1);

      if (!gtk_widget_get_mapped (widget))
        continue;
      if (!gtk_widget_has_css_class (widget, MAIN_CLASS))
        for (widget = gtk_widget_get_last_child (widget); widget != NULL; widget = gtk_widget_get_prev_sibling (widget))
          g_ptr_array_add (stack, widget);
      else if (gtk_widget_grab_focus (widget))
        return TRUE;
    }
  return FALSE;
}

static gboolean
focus_now (GtkWidget *area)
{
  return gtk_widget_get_mapped (area)
         && (focus_main_widget (area) || gtk_widget_child_focus (area, GTK_DIR_TAB_FORWARD));
}

static GtkWidget *
choose_area (PfoFocus *self)
{
  if (self->area != NULL && gtk_widget_get_mapped (self->area)
      && (self->is_asked_for || gtk_widget_get_height (self->area) > 0))
    return self->area;
  for (guint i = 0; i < self->areas->len; i++)
    if (gtk_widget_get_mapped (self->areas->pdata[i]))
      return self->areas->pdata[i];
  return NULL;
}

static gboolean
on_tick (GtkWidget *window, GdkFrameClock *clock, gpointer data)
{
  PfoFocus *self = data;
  GtkWidget *area = choose_area (self);

  self->quiet_frames = pfo_work_is_idle () ? self->quiet_frames + 1 : 0;
  if (area != NULL && gtk_window_get_focus (self->window) == NULL && !focus_main_widget (area))
    {
      if (self->quiet_frames < QUIET_FRAMES)
        return G_SOURCE_CONTINUE;
      if (!focus_now (area))
        self->area = NULL;
    }
  /* GTK shows the ring only for a focus that moves while the key is down. */
  if (self->is_asked_for)
    gtk_window_set_focus_visible (self->window, TRUE);
  self->is_asked_for = FALSE;
  self->tick = 0;
  return G_SOURCE_REMOVE;
}

void
pfo_focus_recover (PfoFocus *self)
{
  self->quiet_frames = 0;
  if (self->tick == 0)
    self->tick = gtk_widget_add_tick_callback (GTK_WIDGET (self->window), on_tick, self, NULL);
}

void
pfo_focus_enter (PfoFocus *self, GtkWidget *area)
{
  gtk_window_set_focus (self->window, NULL);
  self->area = area;
  self->is_asked_for = TRUE;
  focus_main_widget (area);
  pfo_focus_recover (self);
}

void
pfo_focus_cycle (PfoFocus *self, gboolean backwards)
{
  guint count = self->areas->len, index;

  if (!g_ptr_array_find (self->areas, self->area, &index))
    index = backwards ? 0 : count - 1;
  gtk_window_set_focus (self->window, NULL);
  for (guint i = 0; i < count; i++)
    {
      index = (index + (backwards ? count - 1 : 1)) % count;
      if (focus_now (self->areas->pdata[index]))
        return;
    }
}

static GtkWidget *
find_area (PfoFocus *self, GtkWidget *widget)
{
  for (guint i = 0; i < self->areas->len; i++)
    if (gtk_widget_is_ancestor (widget, self->areas->pdata[i]))
      return self->areas->pdata[i];
  return NULL;
}

/* GTK passes the focus of a widget that went to the header bar, or to a container, where the arrow keys do nothing. */
static gboolean
has_strayed (PfoFocus *self, GtkWidget *focus)
{
  return self->area != NULL && (self->last == NULL || !gtk_widget_get_mapped (self->last))
         && (GTK_IS_PANED (focus) || GTK_IS_SCROLLED_WINDOW (focus) || find_area (self, focus) == NULL);
}

static void
on_focus_moved (PfoFocus *self)
{
  GtkWidget *focus = gtk_window_get_focus (self->window);

  if (focus == NULL)
    pfo_focus_recover (self);
  else if (has_strayed (self, focus))
    gtk_window_set_focus (self->window, NULL);
  else
    {
      g_set_weak_pointer (&self->last, focus);
      self->area = find_area (self, focus);
    }
}

PfoFocus *
pfo_focus_new (GtkWindow *window, GtkWidget *const *areas)
{
  PfoFocus *self = g_new (PfoFocus, 1);

  *self = (PfoFocus){ window, g_ptr_array_new () };
  for (; *areas != NULL; areas++)
    g_ptr_array_add (self->areas, *areas);
  g_signal_connect_swapped (window, "notify::focus-widget", G_CALLBACK (on_focus_moved), self);
  return self;
}

void
pfo_focus_free (PfoFocus *self)
{
  g_signal_handlers_disconnect_by_data (self->window, self);
  if (self->tick != 0)
    gtk_widget_remove_tick_callback (GTK_WIDGET (self->window), self->tick);
  g_clear_weak_pointer (&self->last);
  g_ptr_array_unref (self->areas);
  g_free (self);
}
