#include "config.h"

#include "ui/chart/pfo-chart-view-private.h"

#include "ui/pfo-widgets.h"
#include "ui/state/pfo-work.h"

#define MIN_WIDTH 200
#define NATURAL_WIDTH 480
#define MIN_HEIGHT 60
#define MAX_HEIGHT 30000

G_DEFINE_FINAL_TYPE (PfoChartView, pfo_chart_view, GTK_TYPE_WIDGET)

static void
drop_scene (PfoChartView *self)
{
  self->hovered = self->cursor = NULL;
  g_clear_pointer (&self->scene, pfo_scene_free);
  g_clear_pointer (&self->drawing, gsk_render_node_unref);
}

static void
invalidate (PfoChartView *self)
{
  drop_scene (self);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
invalidate_size (PfoChartView *self)
{
  invalidate (self);
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

const PfoFlameMatches *
pfo_chart_view_get_matches (PfoChartView *self)
{
  const char *search = pfo_navigation_get_search (self->session->navigation);

  if (self->matches_stale || g_strcmp0 (search, self->searched) != 0)
    {
      pfo_request_set (&self->searched, search);
      g_clear_pointer (&self->matches, pfo_flame_matches_free);
      if (search && pfo_chart_view_is_kind (self, PFO_CHART_FLAME))
        self->matches = pfo_flame_search (self->spec, search);
      self->matches_stale = FALSE;
    }
  return self->matches;
}

static const PfoChartState *
get_state (PfoChartView *self)
{
  self->state.selected_key = self->selected_key;
  self->state.matches = pfo_chart_view_get_matches (self);
  return &self->state;
}

const PfoScene *
pfo_chart_view_get_scene (PfoChartView *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self));
  int height = gtk_widget_get_height (GTK_WIDGET (self));
  PfoTheme theme;

  if (self->scene && ((int) self->scene->width != width || (int) self->scene->height != height))
    drop_scene (self);
  if (self->scene || !self->spec || width <= 0 || height <= 0)
    return self->scene;

  pfo_theme_init_for_widget (&theme, GTK_WIDGET (self));
  self->scene = pfo_chart_layout (self->spec, get_state (self), &theme, width, height);
  for (guint i = 0; self->cursor_element != PFO_CHART_NONE && !self->cursor && i < self->scene->regions->len; i++)
    if (g_array_index (self->scene->regions, PfoRegion, i).element == self->cursor_element)
      self->cursor = &g_array_index (self->scene->regions, PfoRegion, i);
  return self->scene;
}

/* A deep flame graph is many screens tall, so only what the viewport shows is drawn. */
static graphene_rect_t
visible_area (GtkWidget *widget)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (widget, GTK_TYPE_VIEWPORT);
  graphene_rect_t area = GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget));
  graphene_rect_t window;

  if (viewport && area.size.height > 2 * gtk_widget_get_height (viewport)
      && gtk_widget_compute_bounds (viewport, widget, &window))
    graphene_rect_intersection (&area, &window, &area);
  return area;
}

static void
snapshot_highlight (PfoChartView *self, GtkSnapshot *snapshot, const PfoRegion *region)
{
  const PfoRect *r = &region->rect;
  cairo_t *cr = gtk_snapshot_append_cairo (
      snapshot, &GRAPHENE_RECT_INIT (floor (r->x) - 4, floor (r->y) - 4, ceil (r->width) + 9, ceil (r->height) + 9));

  pfo_scene_draw_highlight (self->scene, region, cr);
  cairo_destroy (cr);
}

static void
pfo_chart_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PfoChartView *self = PFO_CHART_VIEW (widget);
  graphene_rect_t area = visible_area (widget);

  if (!pfo_chart_view_get_scene (self) || area.size.height <= 0)
    return;
  if (!self->drawing || !graphene_rect_equal (&area, &self->drawn))
    {
      cairo_t *cr;

      g_clear_pointer (&self->drawing, gsk_render_node_unref);
      self->drawing = gsk_cairo_node_new (&area);
      self->drawn = area;
      cr = gsk_cairo_node_get_draw_context (self->drawing);
      pfo_scene_draw (self->scene, cr);
      cairo_destroy (cr);
    }
  gtk_snapshot_append_node (snapshot, self->drawing);
  if (self->hovered && !self->dragging)
    snapshot_highlight (self, snapshot, self->hovered);
  if (self->cursor && self->cursor != self->hovered && gtk_widget_has_visible_focus (widget))
    snapshot_highlight (self, snapshot, self->cursor);
}

static GtkSizeRequestMode
pfo_chart_view_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_CONSTANT_SIZE;
}

/* The height follows the last width rather than the offered one: a legend that wraps moves it by a line at most, and a
 * constant size keeps the chart from being laid out for every width that a container tries. */
static void
pfo_chart_view_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                        int *minimum_baseline, int *natural_baseline)
{
  PfoChartView *self = PFO_CHART_VIEW (widget);
  int width = gtk_widget_get_width (widget);
  PfoTheme theme;
  double height;

  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    {
      *minimum = MIN_WIDTH;
      *natural = NATURAL_WIDTH;
    }
  else if (self->spec)
    {
      pfo_theme_init_for_widget (&theme, widget);
      height = pfo_chart_natural_height (self->spec, get_state (self), &theme, width > 0 ? width : NATURAL_WIDTH);
      *natural = (int) ceil (CLAMP (height, 1, MAX_HEIGHT));
      *minimum = self->full_height ? *natural : MIN (*natural, MIN_HEIGHT);
    }
}

static void
on_selection_changed (PfoChartView *self)
{
  pfo_request_set (&self->selected_key, pfo_navigation_get_selection (self->session->navigation));
  invalidate (self);
}

static void
on_search_changed (PfoChartView *self)
{
  if (pfo_chart_view_is_kind (self, PFO_CHART_FLAME))
    invalidate (self);
}

static void
pfo_chart_view_map (GtkWidget *widget)
{
  GtkWidget *viewport = gtk_widget_get_ancestor (widget, GTK_TYPE_VIEWPORT);

  GTK_WIDGET_CLASS (pfo_chart_view_parent_class)->map (widget);
  g_signal_group_set_target (PFO_CHART_VIEW (widget)->scrolling,
                             viewport ? gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (viewport)) : NULL);
}

static void
pfo_chart_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  for (GtkWidget *child = gtk_widget_get_first_child (widget); child; child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_POPOVER (child))
      gtk_popover_present (GTK_POPOVER (child));
}

static void
pfo_chart_view_system_setting_changed (GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS (pfo_chart_view_parent_class)->system_setting_changed (widget, setting);
  invalidate_size (PFO_CHART_VIEW (widget));
}

static void
pfo_chart_view_dispose (GObject *object)
{
  PfoChartView *self = PFO_CHART_VIEW (object);
  GtkWidget *menu;

  while ((menu = gtk_widget_get_first_child (GTK_WIDGET (self))))
    gtk_widget_unparent (menu);
  invalidate (self);
  self->spec = NULL;
  g_clear_pointer (&self->view, pfo_work_unref_view);
  g_clear_pointer (&self->matches, pfo_flame_matches_free);
  g_clear_pointer (&self->selected_key, g_free);
  g_clear_pointer (&self->searched, g_free);
  g_clear_object (&self->scrolling);
  g_clear_object (&self->session);
  G_OBJECT_CLASS (pfo_chart_view_parent_class)->dispose (object);
}

static void
pfo_chart_view_class_init (PfoChartViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  GType type = G_TYPE_FROM_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = pfo_chart_view_dispose;
  widget_class->snapshot = pfo_chart_view_snapshot;
  widget_class->get_request_mode = pfo_chart_view_get_request_mode;
  widget_class->measure = pfo_chart_view_measure;
  widget_class->size_allocate = pfo_chart_view_size_allocate;
  widget_class->map = pfo_chart_view_map;
  widget_class->query_tooltip = pfo_chart_view_query_tooltip;
  widget_class->system_setting_changed = pfo_chart_view_system_setting_changed;
  gtk_widget_class_set_css_name (widget_class, "chart");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);

  g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  g_signal_new ("zoomed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("range-selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2, G_TYPE_DOUBLE,
                G_TYPE_DOUBLE);
}

static void
pfo_chart_view_init (PfoChartView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  AdwStyleManager *style = adw_style_manager_get_default ();

  self->cursor_element = PFO_CHART_NONE;
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);

  pfo_chart_view_init_input (self);
  self->scrolling = g_signal_group_new (GTK_TYPE_ADJUSTMENT);
  g_signal_group_connect_swapped (self->scrolling, "value-changed", G_CALLBACK (gtk_widget_queue_draw), self);
  g_signal_group_connect_swapped (self->scrolling, "changed", G_CALLBACK (gtk_widget_queue_draw), self);
  g_signal_connect_object (style, "notify::dark", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (style, "notify::high-contrast", G_CALLBACK (invalidate), self, G_CONNECT_SWAPPED);
}

GtkWidget *
pfo_chart_view_new (PfoSession *session)
{
  PfoChartView *self = g_object_new (PFO_TYPE_CHART_VIEW, NULL);

  self->session = g_object_ref (session);
  pfo_follow (self, session->navigation, "notify::selection", on_selection_changed);
  pfo_follow (self, session->navigation, "notify::search", on_search_changed);
  on_selection_changed (self);
  return GTK_WIDGET (self);
}

void
pfo_chart_view_set_view (PfoChartView *self, PfoView *view, guint index)
{
  G_GNUC_UNUSED g_autoptr (PfoShownView) old = self->view; /* `view` may be the same */

  invalidate_size (self);
  self->view = view && index < view->charts->len ? pfo_view_ref (view) : NULL;
  self->spec = self->view ? g_ptr_array_index (view->charts, index) : NULL;
  self->state.is_zoomed = FALSE;
  self->matches_stale = TRUE;
  self->cursor_element = PFO_CHART_NONE;
  if (self->spec)
    {
      g_autofree char *summary = pfo_chart_spec_describe (self->spec);

      pfo_widget_set_name (self, summary);
      gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, "", -1);
    }
}

const PfoChartSpec *
pfo_chart_view_get_spec (PfoChartView *self)
{
  return self->spec;
}

void
pfo_chart_view_set_full_height (PfoChartView *self, gboolean full_height)
{
  self->full_height = full_height;
  gtk_widget_queue_resize (GTK_WIDGET (self));
}

void
pfo_chart_view_set_show_title (PfoChartView *self, gboolean show_title)
{
  self->state.show_title = show_title;
  invalidate_size (self);
}

void
pfo_chart_view_set_inverted (PfoChartView *self, gboolean inverted)
{
  if (self->state.is_inverted == inverted)
    return;
  self->state.is_inverted = inverted;
  invalidate (self);
}

void
pfo_chart_view_set_zoom (PfoChartView *self, guint32 frame)
{
  if (frame == pfo_chart_view_get_zoom (self))
    return;
  self->state.is_zoomed = pfo_chart_view_is_kind (self, PFO_CHART_FLAME) && frame < self->spec->frames->len;
  self->state.zoom = frame;
  invalidate_size (self);
}

guint32
pfo_chart_view_get_zoom (PfoChartView *self)
{
  return self->state.is_zoomed ? self->state.zoom : PFO_CHART_NONE;
}

void
pfo_chart_view_set_range (PfoChartView *self, double start, double end)
{
  self->state.range_start = start;
  self->state.range_end = end;
  invalidate (self);
}
