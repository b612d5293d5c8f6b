#include "config.h"

#include "ui/pfo-timeline-dock.h"

#include <glib/gi18n.h>

#include "ui/pfo-chart-view.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-option.h"
#include "ui/pfo-settings.h"
#include "ui/pfo-focus.h"

#define MAX_CHART_HEIGHT 150

struct _PfoTimelineDock
{
  AdwBin parent_instance;

  PfoSession *session;
  PfoChartView *chart;
  GtkLabel *summary;
  GtkWidget *run_choice;
};

G_DEFINE_FINAL_TYPE (PfoTimelineDock, pfo_timeline_dock, ADW_TYPE_BIN)

static gboolean
has_time_stamps (const PfoStudy *study)
{
  for (guint i = 0; i < study->runs->len; i++)
    {
      const PfoStudyRun *run = pfo_study_run (study, i);
      const PfoProfile *profile = pfo_run_find_profile (pfo_study_run_repeat (run, 0), study->event);

      if (!run->hidden && profile && profile->timed)
        return TRUE;
    }
  return FALSE;
}

static void
follow_session (PfoTimelineDock *self, guint changes)
{
  g_autoptr (PfoFilter) filter = pfo_session_dup_filter (self->session);
  const PfoFilterStep *range = pfo_filter_find (filter, PFO_FILTER_TIME);

  gtk_widget_set_visible (GTK_WIDGET (self), has_time_stamps (pfo_session_get_study (self->session)));
  if (changes & PFO_CHANGE_OPTIONS)
    pfo_chart_view_set_range (self->chart, range ? range->start : 0, range ? range->end : 0);
}

static void
on_range_selected (PfoTimelineDock *self, double start, double end)
{
  pfo_session_switch_filter_step (self->session,
                                  &(PfoFilterStep){ .kind = PFO_FILTER_TIME, .start = start, .end = end }, start < end);
}

static void
show_view (GtkWidget *chart, PfoView *view, const GError *error)
{
  PfoTimelineDock *self = PFO_TIMELINE_DOCK (gtk_widget_get_ancestor (chart, PFO_TYPE_TIMELINE_DOCK));
  const char *summary = view && view->headline ? view->headline : _ ("Drag over a range to filter every page.");

  pfo_chart_view_set_view (self->chart, view, 0);
  if (view)
    pfo_option_set_runs (self->run_choice, view);
  gtk_label_set_text (self->summary, error ? error->message : summary);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->summary), gtk_label_get_text (self->summary));
}

static void
pfo_timeline_dock_dispose (GObject *object)
{
  g_clear_object (&PFO_TIMELINE_DOCK (object)->session);
  G_OBJECT_CLASS (pfo_timeline_dock_parent_class)->dispose (object);
}

static void
pfo_timeline_dock_class_init (PfoTimelineDockClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = pfo_timeline_dock_dispose;
}

static void
pfo_timeline_dock_init (PfoTimelineDock *self)
{
  gtk_widget_add_css_class (GTK_WIDGET (self), "timeline-dock");
}

static GtkWidget *
build_bar (PfoTimelineDock *self, GtkWidget *content)
{
  GtkWidget *bar = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 12);
  GtkWidget *expander = g_object_new (GTK_TYPE_EXPANDER, "label", _ ("Timeline"), "valign", GTK_ALIGN_CENTER, NULL);

  self->summary = g_object_new (GTK_TYPE_LABEL, "hexpand", TRUE, "xalign", 0.0f, "ellipsize", PANGO_ELLIPSIZE_END,
                                "css-classes", (const char *[]){ "caption", "dim-label", NULL }, NULL);
  self->run_choice = pfo_option_new_text (self->session, "timeline", PFO_OPTION (run), _ ("The run to draw"));
  g_settings_bind (pfo_settings_get (), "show-timeline", expander, "expanded", G_SETTINGS_BIND_DEFAULT);
  g_object_bind_property (expander, "expanded", content, "visible", G_BINDING_SYNC_CREATE);
  g_object_bind_property (expander, "expanded", self->summary, "visible", G_BINDING_SYNC_CREATE);
  g_object_bind_property (expander, "expanded", self->run_choice, "sensitive", G_BINDING_SYNC_CREATE);
  gtk_widget_add_css_class (bar, "pane-bar");
  gtk_box_append (GTK_BOX (bar), expander);
  gtk_box_append (GTK_BOX (bar), GTK_WIDGET (self->summary));
  gtk_box_append (GTK_BOX (bar), self->run_choice);
  return bar;
}

GtkWidget *
pfo_timeline_dock_new (PfoSession *session)
{
  PfoTimelineDock *self = g_object_new (PFO_TYPE_TIMELINE_DOCK, NULL);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *scroller;

  self->session = g_object_ref (session);
  self->chart = PFO_CHART_VIEW (pfo_chart_view_new (session));
  pfo_chart_view_set_full_height (self->chart, TRUE);
  pfo_focus_prefer (self->chart);
  scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "propagate-natural-height",
                           TRUE, "max-content-height", MAX_CHART_HEIGHT, "child", self->chart, NULL);
  gtk_box_append (GTK_BOX (box), build_bar (self, scroller));
  gtk_box_append (GTK_BOX (box), scroller);
  adw_bin_set_child (ADW_BIN (self), box);

  pfo_view_loader_attach (GTK_WIDGET (self->chart), session, "timeline", PFO_VIEW_LOADER_DEFAULT, NULL, show_view);
  g_signal_connect_swapped (self->chart, "range-selected", G_CALLBACK (on_range_selected), self);
  g_signal_connect_object (session, "changed", G_CALLBACK (follow_session), self, G_CONNECT_SWAPPED);
  follow_session (self, PFO_CHANGE_OPTIONS);
  return GTK_WIDGET (self);
}
