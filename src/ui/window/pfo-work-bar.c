#include "ui/window/pfo-work-bar.h"

struct _PfoWorkBar
{
  PfoPane parent_instance;

  GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE (PfoWorkBar, pfo_work_bar, PFO_TYPE_PANE)

static void
show_progress (PfoWorkBar *self)
{
  double fraction = pfo_work_queue_get_fraction (pfo_pane_get_session (self)->work);

  if (fraction >= 0)
    gtk_progress_bar_set_fraction (self->progress, fraction);
  else
    gtk_progress_bar_pulse (self->progress);
}

static void
on_cancel (PfoWorkBar *self)
{
  pfo_work_queue_cancel (pfo_pane_get_session (self)->work);
}

static void
pfo_work_bar_attach (PfoPane *pane, PfoSession *session)
{
  PfoWorkBar *self = PFO_WORK_BAR (pane);

  g_object_bind_property (session->work, "slow", self, "visible", G_BINDING_SYNC_CREATE);
  pfo_follow (self, session->work, "notify::fraction", show_progress);
}

static void
pfo_work_bar_class_init (PfoWorkBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_work_bar_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("window/pfo-work-bar.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoWorkBar, progress);
  gtk_widget_class_bind_template_callback (widget_class, on_cancel);
}

static void
pfo_work_bar_init (PfoWorkBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
