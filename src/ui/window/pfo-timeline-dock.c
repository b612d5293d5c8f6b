#include "config.h"

#include "ui/window/pfo-timeline-dock.h"

#include <glib/gi18n.h>

#include "ui/chart/pfo-chart-view.h"
#include "ui/pages/pfo-pages.h"
#include "ui/pfo-focus.h"
#include "ui/pfo-option-menu.h"
#include "ui/pfo-view-loader.h"
#include "ui/state/pfo-settings.h"

/* Threads that run for less than this part of the time together do not count. */
#define IDLE_PART 0.05

struct _PfoTimelineDock
{
  PfoPane parent_instance;

  GtkExpander *expander;
  GtkLabel *summary;
  PfoOptionMenu *run_menu;
  GtkScrolledWindow *scroller;

  PfoSession *session;
  PfoChartView *chart;
  gboolean is_chosen;  /* the user has opened or closed it */
  gboolean is_folding; /* by itself */
};

G_DEFINE_FINAL_TYPE (PfoTimelineDock, pfo_timeline_dock, PFO_TYPE_PANE)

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
show_if_useful (PfoTimelineDock *self)
{
  PfoPageFlags flags = pfo_page_get_flags (pfo_page_of (pfo_navigation_get_view (self->session->navigation)));

  gtk_widget_set_visible (GTK_WIDGET (self), !(flags & PFO_PAGE_WHOLE_WINDOW)
                                                 && has_time_stamps (pfo_document_get_study (self->session->document)));
}

static void
follow_filter (PfoTimelineDock *self)
{
  g_autoptr (PfoFilter) filter = pfo_navigation_dup_filter (self->session->navigation);
  const PfoFilterStep *range = pfo_filter_find (filter, PFO_FILTER_TIME);

  pfo_chart_view_set_range (self->chart, range ? range->start : 0, range ? range->end : 0);
}

static void
on_range_selected (PfoTimelineDock *self, double start, double end)
{
  pfo_navigation_switch_filter_step (
      self->session->navigation, &(PfoFilterStep){ .kind = PFO_FILTER_TIME, .start = start, .end = end }, start < end);
}

static void
on_expanded (PfoTimelineDock *self)
{
  if (self->is_folding)
    return;
  self->is_chosen = TRUE;
  g_settings_set_boolean (pfo_settings_get (), "show-timeline", gtk_expander_get_expanded (self->expander));
}

static void
fold (PfoTimelineDock *self, gboolean is_dull)
{
  self->is_folding = TRUE;
  gtk_expander_set_expanded (self->expander, !is_dull && g_settings_get_boolean (pfo_settings_get (), "show-timeline"));
  self->is_folding = FALSE;
}

/* The part of the time in which the one busy thread runs, which says all that its lane would; NAN with several. */
static double
get_lone_activity (const PfoChartSpec *spec)
{
  g_autofree double *running = g_new0 (double, spec->rows->len + 1);
  double end = 0, most = 0, sum = 0;

  for (guint i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = &g_array_index (spec->items, PfoChartItem, i);
      double seconds = item->series == 0 ? item->value * (item->x_end - item->x) : 0;

      running[item->row] += seconds;
      sum += seconds;
      most = MAX (most, running[item->row]);
      end = MAX (end, item->x_end);
    }
  return end > 0 && sum - most <= IDLE_PART * end ? most / end : (double) NAN;
}

static void
show_view (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoTimelineDock *self = PFO_TIMELINE_DOCK (owner);
  const char *summary = view && view->headline ? view->headline : _ ("Drag over a range to filter every page.");
  double activity = view ? get_lone_activity (view->charts->pdata[0]) : (double) NAN;
  gboolean is_dull = !isnan (activity);
  g_autofree char *lone =
      g_strdup_printf (_ ("One thread does the work, and runs %.0f%% of the time."), 100 * activity);

  if (is_dull && !view->headline)
    summary = lone;
  pfo_chart_view_set_view (self->chart, view, 0);
  if (view)
    pfo_option_menu_set_runs (self->run_menu, view);
  if (view && !self->is_chosen)
    fold (self, is_dull);
  gtk_label_set_text (self->summary, error ? error->message : summary);
}

static void
pfo_timeline_dock_attach (PfoPane *pane, PfoSession *session)
{
  PfoTimelineDock *self = PFO_TIMELINE_DOCK (pane);

  self->session = session;
  self->chart = PFO_CHART_VIEW (pfo_chart_view_new (session));
  pfo_chart_view_set_full_height (self->chart, TRUE);
  pfo_focus_prefer (self->chart);
  gtk_scrolled_window_set_child (self->scroller, GTK_WIDGET (self->chart));
  g_object_set (self->run_menu, "options", pfo_navigation_get_options (session->navigation, &pfo_timeline_view), NULL);

  pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_timeline_view, PFO_VIEW_LOADER_DEFAULT, NULL, show_view);
  pfo_follow (self, self->chart, "range-selected", on_range_selected);
  pfo_follow (self, session->navigation, "notify::view", show_if_useful);
  pfo_follow (self, session->document, "study-changed", show_if_useful);
  pfo_follow (self, pfo_navigation_get_options (session->navigation, NULL), "notify::filter", follow_filter);
  show_if_useful (self);
}

static void
pfo_timeline_dock_class_init (PfoTimelineDockClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_timeline_dock_attach;
  g_type_ensure (PFO_TYPE_OPTION_MENU);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("window/pfo-timeline-dock.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoTimelineDock, expander);
  gtk_widget_class_bind_template_child (widget_class, PfoTimelineDock, summary);
  gtk_widget_class_bind_template_child (widget_class, PfoTimelineDock, run_menu);
  gtk_widget_class_bind_template_child (widget_class, PfoTimelineDock, scroller);
  gtk_widget_class_bind_template_callback (widget_class, on_expanded);
}

static void
pfo_timeline_dock_init (PfoTimelineDock *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
