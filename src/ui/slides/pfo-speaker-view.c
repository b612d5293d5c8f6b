#include "ui/slides/pfo-speaker-view.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"

#define TICK_MS 250

struct _PfoSpeakerView
{
  AdwWindow parent_instance;

  PfoSlideView *current, *next;
  GtkLabel *page, *next_heading, *notes, *elapsed, *time_of_day;

  GTimer *timer;
  guint tick;
};

G_DEFINE_FINAL_TYPE (PfoSpeakerView, pfo_speaker_view, ADW_TYPE_WINDOW)

static gboolean
show_time (gpointer data)
{
  PfoSpeakerView *self = data;
  guint seconds = (guint) g_timer_elapsed (self->timer, NULL);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *elapsed = g_strdup_printf ("%u:%02u", seconds / 60, seconds % 60);
  /* Translators: the time of day, as for strftime. */
  g_autofree char *time_of_day = g_date_time_format (now, _ ("%H:%M"));

  gtk_label_set_label (self->elapsed, elapsed);
  gtk_label_set_label (self->time_of_day, time_of_day);
  return G_SOURCE_CONTINUE;
}

static void
restart_clock (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_timer_start (PFO_SPEAKER_VIEW (widget)->timer);
  show_time (widget);
}

void
pfo_speaker_view_show (PfoSpeakerView *self, const PfoDeckSlide *slide, const PfoDeckSlide *next, const char *page,
                       gboolean is_blank)
{
  g_autofree char *notes = slide != NULL ? pfo_deck_slide_dup_notes (slide) : NULL;

  pfo_slide_view_set_slide (self->current, slide, page);
  pfo_slide_view_set_slide (self->next, next, next != NULL ? next->page : NULL);
  pfo_label_show_text (self->page, is_blank ? _ ("The audience sees a black screen") : page);
  pfo_label_show_text (self->next_heading, next != NULL ? _ ("Next") : _ ("This is the last slide"));
  pfo_label_show_text (self->notes, notes);
}

static void
pfo_speaker_view_dispose (GObject *object)
{
  g_clear_handle_id (&PFO_SPEAKER_VIEW (object)->tick, g_source_remove);
  G_OBJECT_CLASS (pfo_speaker_view_parent_class)->dispose (object);
}

static void
pfo_speaker_view_class_init (PfoSpeakerViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_speaker_view_dispose;
  g_type_ensure (PFO_TYPE_SLIDE_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("slides/pfo-speaker-view.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoSpeakerView, current);
  gtk_widget_class_bind_template_child (widget_class, PfoSpeakerView, next);
  gtk_widget_class_bind_template_child (widget_class, PfoSpeakerView, page);
  gtk_widget_class_bind_template_child (widget_class, PfoSpeakerView, next_heading);
  gtk_widget_class_bind_template_child (widget_class, PfoSpeakerView, notes);
  gtk_widget_class_bind_template_child (widget_class, PfoSpeakerView, elapsed);
  gtk_widget_class_bind_template_child (widget_class, PfoSpeakerView, time_of_day);
  gtk_widget_class_install_action (widget_class, "clock.restart", NULL, restart_clock);
}

static void
pfo_speaker_view_init (PfoSpeakerView *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

PfoSpeakerView *
pfo_speaker_view_new (GTimer *timer)
{
  PfoSpeakerView *self = g_object_new (PFO_TYPE_SPEAKER_VIEW, NULL);

  self->timer = timer;
  self->tick = g_timeout_add (TICK_MS, show_time, self);
  show_time (self);
  return self;
}
