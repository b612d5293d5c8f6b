#include "ui/pages/pfo-part-panel.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pfo-view-loader.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-work.h"
#include "ui/table/pfo-table-view.h"

/* Of the part's view. */
#define COST_CHART 1
/* The bars of more runs give way to the functions. */
#define MAX_FULL_RUNS 6

struct _PfoPartPanel
{
  PfoPane parent_instance;

  GtkLabel *title, *headline;
  GtkWidget *open, *leave_out;
  AdwBin *chart_bin, *table_bin;

  PfoViewLoader *loader;
  PfoChartView *chart;
  PfoTableView *table;
  PfoView *breakdown;
  char *subject; /* the key of a part, or of a function in it; NULL for the default */
};

G_DEFINE_FINAL_TYPE (PfoPartPanel, pfo_part_panel, PFO_TYPE_PANE)

static const PfoChartSpec *
get_treemap (const PfoView *breakdown)
{
  return g_ptr_array_index (breakdown->charts, breakdown->charts->len - 1);
}

static gboolean
is_in_breakdown (const PfoView *breakdown, const char *key)
{
  const PfoChartSpec *treemap = get_treemap (breakdown);

  if (key == NULL || pfo_row_key_get_kind (key) == PFO_ROW_UNLISTED)
    return FALSE;
  for (guint32 i = 0; i < treemap->frames->len; i++)
    if (g_strcmp0 (pfo_chart_spec_get_key (treemap, i), key) == 0)
      return TRUE;
  return pfo_table_find_key (breakdown->table, key) != PFO_NO_ROW;
}

/* The part that the headline names, or else the largest. */
static const char *
find_default (const PfoView *breakdown)
{
  const PfoChartSpec *treemap = get_treemap (breakdown);
  const GArray *series = ((const PfoChartSpec *) g_ptr_array_index (breakdown->charts, 0))->series;

  if (treemap->has_focus)
    return pfo_chart_spec_get_key (treemap, treemap->focus);
  for (guint i = 0; i < series->len; i++)
    if (pfo_key_get_grouping (g_array_index (series, PfoChartSeries, i).key) == breakdown->request->by)
      return g_array_index (series, PfoChartSeries, i).key;
  return breakdown->request->within;
}

static void
adjust (GtkWidget *owner, PfoRequest *request)
{
  PfoPartPanel *self = PFO_PART_PANEL (owner);

  if (self->breakdown == NULL)
    {
      pfo_request_set (&request->view, NULL);
      return;
    }
  request->by = self->breakdown->request->by;
  pfo_request_set (&request->run, get_treemap (self->breakdown)->run_name);
  pfo_request_set (&request->within, self->subject != NULL ? self->subject : find_default (self->breakdown));
}

static void
aim (GtkWidget *button, const char *key, gboolean is_useful)
{
  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", key != NULL ? key : "");
  gtk_widget_set_visible (button, is_useful);
}

static void
show (GtkWidget *owner, PfoView *view, const GError *error)
{
  PfoPartPanel *self = PFO_PART_PANEL (owner);
  const char *key = view != NULL ? view->request->within : NULL;
  gboolean is_inner = key != NULL && self->breakdown != NULL && g_strcmp0 (key, self->breakdown->request->within) != 0;

  pfo_label_show_text (self->title, view != NULL ? view->title : NULL);
  pfo_label_show_text (self->headline, view != NULL ? view->explanation : error != NULL ? error->message : NULL);
  aim (self->open, key, is_inner);
  aim (self->leave_out, key, is_inner);
  gtk_widget_set_visible (GTK_WIDGET (self->chart_bin), view != NULL && view->table->n_runs > 1);
  pfo_chart_view_set_view (self->chart, view, COST_CHART);
  pfo_chart_view_set_full_height (self->chart, view != NULL && view->table->n_runs <= MAX_FULL_RUNS);
  pfo_table_view_set_view (self->table, view);
}

/* A function that the panel lists leaves it on its part. */
static void
follow_selection (PfoPartPanel *self)
{
  const char *key = pfo_navigation_get_selection (pfo_pane_get_session (self)->navigation);
  const PfoView *shown = pfo_view_loader_get_view (self->loader);

  if (self->breakdown == NULL || key == NULL || (shown != NULL && pfo_table_find_key (shown->table, key) != PFO_NO_ROW)
      || !is_in_breakdown (self->breakdown, key))
    return;
  pfo_request_set (&self->subject, key);
  pfo_view_loader_refresh (self->loader);
}

void
pfo_part_panel_set_breakdown (PfoPartPanel *self, PfoView *view)
{
  const char *key = pfo_navigation_get_selection (pfo_pane_get_session (self)->navigation);
  G_GNUC_UNUSED g_autoptr (PfoShownView) old = self->breakdown; /* `view` may be the same */

  self->breakdown = view != NULL ? pfo_view_ref (view) : NULL;
  pfo_request_set (&self->subject, view != NULL && is_in_breakdown (view, key) ? key : NULL);
  if (view != NULL && pfo_view_loader_get_view (self->loader) != NULL)
    show (GTK_WIDGET (self), pfo_view_loader_get_view (self->loader), NULL);
  pfo_view_loader_refresh (self->loader);
}

static void
pfo_part_panel_attach (PfoPane *pane, PfoSession *session)
{
  PfoPartPanel *self = PFO_PART_PANEL (pane);

  self->chart = PFO_CHART_VIEW (pfo_chart_view_new (session));
  self->table = PFO_TABLE_VIEW (pfo_table_view_new (session, PFO_TABLE_VIEW_PAGE));
  adw_bin_set_child (self->chart_bin, GTK_WIDGET (self->chart));
  adw_bin_set_child (self->table_bin, GTK_WIDGET (self->table));
  self->loader =
      pfo_view_loader_attach (GTK_WIDGET (self), session, &pfo_part_view, PFO_VIEW_LOADER_DEFAULT, adjust, show);
  pfo_follow (self, session->navigation, "notify::selection", follow_selection);
}

static void
pfo_part_panel_dispose (GObject *object)
{
  g_clear_pointer (&PFO_PART_PANEL (object)->breakdown, pfo_work_unref_view);
  g_clear_pointer (&PFO_PART_PANEL (object)->subject, g_free);
  G_OBJECT_CLASS (pfo_part_panel_parent_class)->dispose (object);
}

static void
pfo_part_panel_class_init (PfoPartPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_part_panel_dispose;
  PFO_PANE_CLASS (klass)->attach = pfo_part_panel_attach;
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-part-panel.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoPartPanel, title);
  gtk_widget_class_bind_template_child (widget_class, PfoPartPanel, headline);
  gtk_widget_class_bind_template_child (widget_class, PfoPartPanel, open);
  gtk_widget_class_bind_template_child (widget_class, PfoPartPanel, leave_out);
  gtk_widget_class_bind_template_child (widget_class, PfoPartPanel, chart_bin);
  gtk_widget_class_bind_template_child (widget_class, PfoPartPanel, table_bin);
}

static void
pfo_part_panel_init (PfoPartPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
