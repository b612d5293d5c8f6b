#include "config.h"

#include "ui/pages/pfo-flame-pane.h"

#include <glib/gi18n.h>

#include "present/wording/pfo-format.h"
#include "ui/chart/pfo-chart-view.h"
#include "ui/pfo-widgets.h"
#include "ui/pfo-focus.h"
#include "ui/pfo-view-loader.h"

#define MAX_CRUMBS 5

struct _PfoFlamePane
{
  PfoPane parent_instance;

  GtkBox *bar, *crumbs, *captions, *charts;
  GtkLabel *matched, *caption, *other_caption;
  GtkScrolledWindow *scroller;

  PfoViewOptions *options;
  PfoChartView *chart, *other_chart;
  PfoViewLoader *other_loader;
  char *other_run; /* the name of the run that can stand beside the main one, or NULL */
  GtkAdjustment *scroll;
  guint pending_scroll;
  gboolean is_side_by_side;
  gboolean inverted;
  gboolean at_roots; /* the user has not scrolled away from them */
};

G_DEFINE_FINAL_TYPE (PfoFlamePane, pfo_flame_pane, PFO_TYPE_PANE)

static char *
dup_zoom (PfoChartView *chart)
{
  guint32 frame = pfo_chart_view_get_zoom (chart);

  return frame == PFO_CHART_NONE ? NULL : pfo_flame_dup_zoom (pfo_chart_view_get_spec (chart), frame);
}

static void
on_zoomed (PfoFlamePane *self, PfoChartView *chart)
{
  g_autofree char *zoom = dup_zoom (chart);

  g_object_set (self->options, "zoom", zoom, NULL);
}

static void
zoom_to (GtkWidget *widget, const char *action, GVariant *target)
{
  PfoFlamePane *self = PFO_FLAME_PANE (widget);
  g_autofree char *zoom = g_variant_dup_string (target, NULL);

  gtk_widget_grab_focus (GTK_WIDGET (self->chart));
  g_object_set (self->options, "zoom", *zoom != '\0' ? zoom : NULL, NULL);
}

static void
prepend_crumb (PfoFlamePane *self, const char *text, const char *zoom)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "label", text, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 28, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "action-target",
                                    g_variant_new_string (zoom), "action-name", "flame.zoom", NULL);

  pfo_widget_set_name (button, text);
  if (gtk_widget_get_first_child (GTK_WIDGET (self->crumbs)))
    gtk_box_prepend (self->crumbs, gtk_label_new ("›"));
  gtk_box_prepend (self->crumbs, button);
}

static void
show_crumbs (PfoFlamePane *self, PfoChartView *chart)
{
  const PfoChartSpec *spec = pfo_chart_view_get_spec (chart);
  guint32 frame = pfo_chart_view_get_zoom (chart);

  pfo_box_clear (self->crumbs);
  for (guint shown = 0; frame != PFO_CHART_NONE && shown <= MAX_CRUMBS; shown++)
    {
      const PfoFlameFrame *crumb = &g_array_index (spec->frames, PfoFlameFrame, frame);
      g_autofree char *zoom = pfo_flame_dup_zoom (spec, frame);

      prepend_crumb (self, shown == MAX_CRUMBS && crumb->parent != PFO_CHART_NONE ? "…" : crumb->label, zoom);
      frame = crumb->parent;
    }
  prepend_crumb (self, _ ("All Stacks"), "");
}

static void
show_matches (PfoFlamePane *self)
{
  const PfoFlameMatches *matches =
      gtk_widget_get_mapped (GTK_WIDGET (self)) ? pfo_chart_view_get_matches (self->chart) : NULL;
  g_autofree char *text = NULL;

  if (matches && matches->n_matches > 0)
    text = g_strdup_printf (
        ngettext ("%1$u frame matches: %2$s of the run", "%1$u frames match: %2$s of the run", matches->n_matches),
        matches->n_matches, pfo_format_brief (matches->share, PFO_UNIT_PERCENT).text);
  gtk_label_set_text (self->matched, text ? text : matches ? _ ("No frame matches") : "");
}

/* An upright graph has its roots at the bottom, where a scrolled window does not start. */
static double
roots_position (PfoFlamePane *self)
{
  return self->inverted ? 0 : gtk_adjustment_get_upper (self->scroll) - gtk_adjustment_get_page_size (self->scroll);
}

static void
scroll_to_roots (gpointer data)
{
  PfoFlamePane *self = data;

  self->pending_scroll = 0;
  gtk_adjustment_set_value (self->scroll, roots_position (self));
  self->at_roots = TRUE;
}

/* The adjustment changes while the viewport is being allocated, when a new value would not move its child. */
static void
keep_at_roots (PfoFlamePane *self)
{
  if (self->at_roots && self->pending_scroll == 0)
    self->pending_scroll = g_idle_add_once (scroll_to_roots, self);
}

static void
on_all_levels_toggled (PfoFlamePane *self, GtkCheckButton *button)
{
  self->at_roots = TRUE;
  pfo_chart_view_set_full_height (self->chart, gtk_check_button_get_active (button));
  pfo_chart_view_set_full_height (self->other_chart, gtk_check_button_get_active (button));
}

static void
on_scrolled (PfoFlamePane *self)
{
  self->at_roots = fabs (gtk_adjustment_get_value (self->scroll) - roots_position (self)) < 1;
}

static const char *
get_last_step (const char *zoom)
{
  return zoom != NULL && strrchr (zoom, '\n') != NULL ? strrchr (zoom, '\n') + 1 : zoom;
}

/* A run that lacks the path stays at the last frame of it that it has, and its caption says so. Returns whether the
 * chart has all of it. */
static gboolean
apply_zoom (PfoFlamePane *self, PfoChartView *chart, GtkLabel *caption, const char *zoom)
{
  const PfoChartSpec *spec = pfo_chart_view_get_spec (chart);
  g_autofree char *reached = dup_zoom (chart);
  g_autofree char *lacking = NULL;

  if (spec == NULL)
    return FALSE;
  if (g_strcmp0 (reached, zoom) != 0)
    {
      pfo_chart_view_set_zoom (chart, pfo_flame_find_zoom (spec, zoom));
      g_free (reached);
      reached = dup_zoom (chart);
    }
  if (g_strcmp0 (get_last_step (reached), get_last_step (zoom)) != 0)
    lacking = g_strdup_printf (_ ("%s has no such call path"), spec->run_name != NULL ? spec->run_name : "");
  pfo_chart_view_set_inverted (chart, self->inverted);
  gtk_label_set_text (caption, lacking != NULL ? lacking : spec->run_name);
  return lacking == NULL;
}

static void
follow_options (PfoFlamePane *self)
{
  g_autofree char *zoom = NULL;
  gboolean was_inverted = self->inverted, main_has_it, other_has_it;

  g_object_get (self->options, "zoom", &zoom, "inverted", &self->inverted, NULL);
  main_has_it = apply_zoom (self, self->chart, self->caption, zoom);
  other_has_it = apply_zoom (self, self->other_chart, self->other_caption, zoom) && self->is_side_by_side;
  self->at_roots |= self->inverted != was_inverted;
  keep_at_roots (self);
  show_crumbs (self, other_has_it && !main_has_it ? self->other_chart : self->chart);
}

static void
adjust_other (GtkWidget *chart, PfoRequest *request)
{
  PfoFlamePane *self = PFO_FLAME_PANE (gtk_widget_get_ancestor (chart, PFO_TYPE_FLAME_PANE));

  request->inverted = request->differential = FALSE;
  pfo_request_set (&request->run, self->other_run);
}

static void
show_other (GtkWidget *chart, PfoView *view, const GError *error)
{
  PfoFlamePane *self = PFO_FLAME_PANE (gtk_widget_get_ancestor (chart, PFO_TYPE_FLAME_PANE));

  pfo_chart_view_set_view (self->other_chart, view, 0);
  gtk_label_set_text (self->other_caption, error != NULL ? error->message : "");
  follow_options (self);
}

static void
show_both (PfoFlamePane *self)
{
  gboolean shows_both = self->is_side_by_side && self->other_run != NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->other_chart), shows_both);
  gtk_widget_set_visible (GTK_WIDGET (self->captions), shows_both);
  pfo_view_loader_refresh (self->other_loader);
  follow_options (self);
}

/* The baseline stands on the left. Where it is the main run, the first other one joins it. */
static void
choose_other (PfoFlamePane *self, const PfoView *view)
{
  const PfoChartSpec *spec = pfo_chart_view_get_spec (self->chart);
  const PfoTableRun *other = NULL;

  for (guint i = 0; spec != NULL && i < view->table->n_runs; i++)
    if (g_strcmp0 (view->table->runs[i].name, spec->run_name) != 0
        && (other == NULL || view->table->runs[i].is_baseline))
      other = &view->table->runs[i];
  pfo_request_set (&self->other_run, other != NULL ? other->name : NULL);
  if (other == NULL)
    return;
  gtk_box_reorder_child_after (self->charts, GTK_WIDGET (self->other_chart),
                               other->is_baseline ? NULL : GTK_WIDGET (self->chart));
  gtk_box_reorder_child_after (self->captions, GTK_WIDGET (self->other_caption),
                               other->is_baseline ? NULL : GTK_WIDGET (self->caption));
}

void
pfo_flame_pane_set_view (PfoFlamePane *self, PfoView *view)
{
  self->at_roots = TRUE;
  pfo_chart_view_set_view (self->chart, view, 0);
  choose_other (self, view);
  show_both (self);
  show_matches (self);
}

static PfoChartView *
add_chart (PfoFlamePane *self, PfoSession *session)
{
  GtkWidget *chart = pfo_chart_view_new (session);

  gtk_box_append (self->charts, chart);
  pfo_follow (self, chart, "zoomed", on_zoomed);
  return PFO_CHART_VIEW (chart);
}

static void
pfo_flame_pane_attach (PfoPane *pane, PfoSession *session)
{
  PfoFlamePane *self = PFO_FLAME_PANE (pane);

  self->options = pfo_navigation_get_options (session->navigation, &pfo_calls_view);
  self->chart = add_chart (self, session);
  self->other_chart = add_chart (self, session);
  self->other_loader = pfo_view_loader_attach (GTK_WIDGET (self->other_chart), session, &pfo_calls_view,
                                               PFO_VIEW_LOADER_DEFAULT, adjust_other, show_other);
  pfo_focus_prefer (self->chart);
  show_both (self);
  pfo_follow (self, self->options, "notify::zoom", follow_options);
  pfo_follow (self, self->options, "notify::inverted", follow_options);
  pfo_follow (self, session->navigation, "notify::search", show_matches);
}

static void
pfo_flame_pane_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, PFO_FLAME_PANE (object)->is_side_by_side);
}

static void
pfo_flame_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  PFO_FLAME_PANE (object)->is_side_by_side = g_value_get_boolean (value);
  show_both (PFO_FLAME_PANE (object));
}

static void
pfo_flame_pane_dispose (GObject *object)
{
  PfoFlamePane *self = PFO_FLAME_PANE (object);

  self->at_roots = FALSE;
  g_clear_handle_id (&self->pending_scroll, g_source_remove);
  g_clear_pointer (&self->other_run, g_free);
  G_OBJECT_CLASS (pfo_flame_pane_parent_class)->dispose (object);
}

static void
pfo_flame_pane_class_init (PfoFlamePaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  PFO_PANE_CLASS (klass)->attach = pfo_flame_pane_attach;
  G_OBJECT_CLASS (klass)->get_property = pfo_flame_pane_get_property;
  G_OBJECT_CLASS (klass)->set_property = pfo_flame_pane_set_property;
  G_OBJECT_CLASS (klass)->dispose = pfo_flame_pane_dispose;
  g_object_class_install_property (
      G_OBJECT_CLASS (klass), 1,
      g_param_spec_boolean ("side-by-side", NULL, NULL, FALSE, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  gtk_widget_class_install_action (widget_class, "flame.zoom", "s", zoom_to);
  gtk_widget_class_set_template_from_resource (widget_class, PFO_RESOURCE ("pages/pfo-flame-pane.ui"));
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, bar);
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, crumbs);
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, captions);
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, charts);
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, matched);
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, caption);
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, other_caption);
  gtk_widget_class_bind_template_child (widget_class, PfoFlamePane, scroller);
}

static void
pfo_flame_pane_init (PfoFlamePane *self)
{
  GtkWidget *all_levels = pfo_check_new (_ ("All levels"), FALSE);

  gtk_widget_init_template (GTK_WIDGET (self));
  self->at_roots = TRUE;
  self->scroll = gtk_scrolled_window_get_vadjustment (self->scroller);
  gtk_widget_set_tooltip_text (all_levels, _ ("Scroll through deep stacks instead of fitting them to the page"));
  gtk_box_append (self->bar, all_levels);
  pfo_follow (self, all_levels, "toggled", on_all_levels_toggled);
  pfo_follow (self, self->scroll, "changed", keep_at_roots);
  pfo_follow (self, self->scroll, "value-changed", on_scrolled);
  g_signal_connect_after (self, "map", G_CALLBACK (show_matches), NULL);
}
