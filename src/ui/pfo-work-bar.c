#include "ui/pfo-bars.h"

#include <glib/gi18n.h>

#include "ui/pfo-widgets.h"
#include "ui/pfo-work.h"

/* Also how long a job runs before the bar shows, so that a quick one causes no flicker. */
#define POLL_MS 150

typedef struct
{
  PfoSession *session;
  GtkWidget *widget;
  GtkLabel *label;
  GtkProgressBar *progress;
  guint source;
} WorkBar;

static void
work_bar_free (gpointer data)
{
  WorkBar *bar = data;

  g_clear_handle_id (&bar->source, g_source_remove);
  g_object_unref (bar->session);
  g_free (bar);
}

static gboolean
show_progress (gpointer data)
{
  WorkBar *bar = data;
  const char *label;
  double fraction;

  if (!pfo_work_get_progress (bar->session, &label, &fraction))
    return G_SOURCE_CONTINUE;
  gtk_label_set_text (bar->label, label);
  if (fraction >= 0)
    gtk_progress_bar_set_fraction (bar->progress, fraction);
  else
    gtk_progress_bar_pulse (bar->progress);
  gtk_widget_set_visible (bar->widget, TRUE);
  return G_SOURCE_CONTINUE;
}

static void
on_work_changed (GtkWidget *widget)
{
  WorkBar *bar = g_object_get_data (G_OBJECT (widget), "work-bar");

  if (!pfo_work_get_progress (bar->session, NULL, NULL))
    {
      g_clear_handle_id (&bar->source, g_source_remove);
      gtk_widget_set_visible (widget, FALSE);
    }
  else if (bar->source == 0)
    bar->source = g_timeout_add (POLL_MS, show_progress, bar);
}

GtkWidget *
pfo_work_bar_new (PfoSession *session)
{
  GtkWidget *cancel = gtk_button_new_with_mnemonic (_ ("_Cancel"));
  WorkBar *bar = g_new0 (WorkBar, 1);

  bar->session = g_object_ref (session);
  bar->widget = g_object_new (GTK_TYPE_BOX, "spacing", 12, "visible", FALSE, NULL);
  bar->label = g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, NULL);
  bar->progress = g_object_new (GTK_TYPE_PROGRESS_BAR, "hexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  g_object_set_data_full (G_OBJECT (bar->widget), "work-bar", bar, work_bar_free);
  pfo_widget_set_name (bar->progress, _ ("Progress"));
  gtk_widget_add_css_class (bar->widget, "work-bar");
  gtk_box_append (GTK_BOX (bar->widget), GTK_WIDGET (bar->label));
  gtk_box_append (GTK_BOX (bar->widget), GTK_WIDGET (bar->progress));
  gtk_box_append (GTK_BOX (bar->widget), cancel);
  g_signal_connect_swapped (cancel, "clicked", G_CALLBACK (pfo_work_cancel), session);
  g_signal_connect_object (session, "work-changed", G_CALLBACK (on_work_changed), bar->widget, G_CONNECT_SWAPPED);
  return bar->widget;
}
