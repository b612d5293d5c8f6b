#include "config.h"

#include "ui/pfo-chart-view.h"

#include <glib/gi18n.h>

#include "ui/pfo-row-menu.h"
#include "ui/pfo-widgets.h"

#define MIN_WIDTH 200
#define NATURAL_WIDTH 480
#define MIN_HEIGHT 60
#define MAX_HEIGHT 30000
#define DRAG_THRESHOLD 4
#define RANGE_STEPS 20 /* of the keyboard, across a timeline */

struct _PfoChartView
{
  GtkWidget parent_instance;

  PfoSession *session;
  PfoView *view;
  const PfoChartSpec *spec; /* the view's */
  PfoChartState state;
  char *selected_key;
  PfoFlameMatches *matches;
  gboolean matches_stale;
  gboolean full_height;

  PfoScene *scene;
  GskRenderNode *drawing; /* of the scene, within `drawn`; kept so that hovering redraws one region */
  graphene_rect_t drawn;
  GSignalGroup *scrolling; /* on the enclosing viewport's adjustment */

  /* Regions of the scene. The cursor is the keyboard's, and outlives a layout by its element. */
  const PfoRegion *hovered, *cursor;
  guint32 cursor_element;
  gboolean dragging;
};

G_DEFINE_FINAL_TYPE (PfoChartView, pfo_chart_view, GTK_TYPE_WIDGET)

enum
{
  ACTIVATED,
  ZOOMED,
  RANGE_SELECTED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

void
pfo_theme_init_for_widget (PfoTheme *theme, GtkWidget *widget)
{
  AdwStyleManager *style = adw_style_manager_get_default ();
  const PangoFontDescription *font = pango_context_get_font_description (gtk_widget_get_pango_context (widget));
  double size = pango_font_description_get_size (font) / (double) PANGO_SCALE;

  if (!pango_font_description_get_size_is_absolute (font))
    size *= 96.0 / 72.0;
  /* Labels of a chart are a little smaller than body text. */
  pfo_theme_init (theme, adw_style_manager_get_dark (style), adw_style_manager_get_high_contrast (style),
                  pango_font_description_get_family (font), CLAMP (0.9 * size / PFO_THEME_FONT_SIZE, 0.9, 3.0));
}

static gboolean
is_kind (const PfoChartView *self, PfoChartKind kind)
{
  return self->spec && self->spec->kind == kind;
}

static void
invalidate (PfoChartView *self)
{
  self->hovered = self->cursor = NULL;
  g_clear_pointer (&self->scene, pfo_scene_free);
  g_clear_pointer (&self->drawing, gsk_render_node_unref);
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
  if (self->matches_stale)
    {
      const char *search = pfo_session_get_search (self->session);

      g_clear_pointer (&self->matches, pfo_flame_matches_free);
      if (search && is_kind (self, PFO_CHART_FLAME))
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
    {
      self->hovered = self->cursor = NULL;
      g_clear_pointer (&self->scene, pfo_scene_free);
      g_clear_pointer (&self->drawing, gsk_render_node_unref);
    }
  if (self->scene || !self->spec || width <= 0 || height <= 0)
    return self->scene;

  pfo_theme_init_for_widget (&theme, GTK_WIDGET (self));
  self->scene = pfo_chart_layout (self->spec, get_state (self), &theme, width, height);
  for (guint i = 0; self->cursor_element != PFO_CHART_NONE && !self->cursor && i < self->scene->regions->len; i++)
    if (g_array_index (self->scene->regions, PfoRegion, i).element == self->cursor_element)
      self->cursor = &g_array_index (self->scene->regions, PfoRegion, i);
  return self->scene;
}

static const PfoRegion *
hit (PfoChartView *self, double x, double y)
{
  const PfoScene *scene = pfo_chart_view_get_scene (self);

  return scene ? pfo_scene_hit (scene, x, y) : NULL;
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

static gboolean
pfo_chart_view_query_tooltip (GtkWidget *widget, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip)
{
  PfoChartView *self = PFO_CHART_VIEW (widget);
  const PfoRegion *region = by_keyboard ? self->cursor : hit (self, x, y);
  g_autofree char *text = region && !self->dragging ? pfo_region_dup_tooltip (region) : NULL;
  g_autofree char *markup = NULL;
  g_autofree char *heading = NULL;
  const char *rest;

  if (!text)
    return FALSE;
  rest = strchrnul (text, '\n');
  heading = g_utf8_substring (text, 0, MIN (g_utf8_pointer_to_offset (text, rest), 1000));
  markup = g_markup_printf_escaped ("<b>%s</b>%s", heading, rest);
  gtk_tooltip_set_markup (tooltip, markup);
  gtk_tooltip_set_tip_area (tooltip, &(GdkRectangle){ (int) region->rect.x, (int) region->rect.y,
                                                      (int) ceil (region->rect.width) + 1,
                                                      (int) ceil (region->rect.height) + 1 });
  return TRUE;
}

static void
zoom_by_user (PfoChartView *self, guint32 frame)
{
  if (frame == pfo_chart_view_get_zoom (self))
    return;
  pfo_chart_view_set_zoom (self, frame);
  g_signal_emit (self, signals[ZOOMED], 0);
}

void
pfo_chart_view_activate (PfoChartView *self, const PfoRegion *region)
{
  /* Each step below frees the scene, and with it the region. */
  g_autofree char *key = g_strdup (region->key);
  guint32 element = region->element;

  self->cursor_element = element;
  if (is_kind (self, PFO_CHART_FLAME) && (element != PFO_CHART_NONE || !key))
    zoom_by_user (self, element);
  if (key)
    {
      pfo_session_select (self->session, key);
      g_signal_emit (self, signals[ACTIVATED], 0, key);
    }
}

static gboolean
popup_menu (PfoChartView *self, const PfoRegion *region, double x, double y)
{
  g_autofree char *key = region ? g_strdup (region->key) : NULL;
  guint32 row = key ? pfo_table_find_key (self->view->table, key) : PFO_NO_ROW;

  if (row == PFO_NO_ROW)
    return FALSE;
  pfo_session_select (self->session, key);
  pfo_row_menu_popup (self->session, GTK_WIDGET (self), self->view, row, x, y);
  return TRUE;
}

static void
on_secondary_click (PfoChartView *self, int n_presses, double x, double y)
{
  popup_menu (self, hit (self, x, y), x, y);
}

static void
on_motion (PfoChartView *self, double x, double y)
{
  const PfoRegion *region = hit (self, x, y);
  const char *cursor = region && region->key ? "pointer" : NULL;

  if (is_kind (self, PFO_CHART_TIMELINE) && self->scene && x >= self->scene->plot.x)
    cursor = "crosshair";
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self), cursor);
  if (region != self->hovered)
    {
      self->hovered = region;
      gtk_widget_queue_draw (GTK_WIDGET (self));
    }
}

static void
on_leave (PfoChartView *self)
{
  self->hovered = NULL;
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static void
on_drag_update (PfoChartView *self, double dx, double dy, GtkGestureDrag *gesture)
{
  const PfoScene *scene = pfo_chart_view_get_scene (self);
  double x;

  if (!scene || !is_kind (self, PFO_CHART_TIMELINE) || (!self->dragging && fabs (dx) < DRAG_THRESHOLD))
    return;
  gtk_gesture_drag_get_start_point (gesture, &x, NULL);
  self->dragging = TRUE;
  pfo_chart_view_set_range (self, pfo_scene_time_at (scene, MIN (x, x + dx)),
                            pfo_scene_time_at (scene, MAX (x, x + dx)));
}

static void
on_drag_end (PfoChartView *self, double dx, double dy, GtkGestureDrag *gesture)
{
  const PfoRegion *region;
  double x, y;

  gtk_widget_grab_focus (GTK_WIDGET (self));
  if (self->dragging)
    {
      self->dragging = FALSE;
      g_signal_emit (self, signals[RANGE_SELECTED], 0, self->state.range_start, self->state.range_end);
    }
  else if (hypot (dx, dy) < 2 * DRAG_THRESHOLD && gtk_gesture_drag_get_start_point (gesture, &x, &y)
           && (region = hit (self, x, y)))
    pfo_chart_view_activate (self, region);
}

static void
describe (PfoChartView *self, const PfoRegion *region)
{
  g_autofree char *text = region ? pfo_region_dup_tooltip (region) : NULL;

  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, text ? text : "", -1);
}

static void
scroll_to (PfoChartView *self, const PfoRect *rect)
{
  g_autoptr (GtkAdjustment) adjustment = g_signal_group_dup_target (self->scrolling);
  GtkWidget *viewport = gtk_widget_get_ancestor (GTK_WIDGET (self), GTK_TYPE_VIEWPORT);
  graphene_rect_t bounds;

  if (adjustment && viewport && gtk_widget_compute_bounds (GTK_WIDGET (self), viewport, &bounds))
    {
      double top = gtk_adjustment_get_value (adjustment) + bounds.origin.y + rect->y;

      gtk_adjustment_clamp_page (adjustment, top, top + rect->height);
    }
}

static gboolean
move_cursor (PfoChartView *self, int dx, int dy)
{
  const PfoRegion *next = pfo_scene_step (self->scene, self->cursor, dx, dy);
  g_autofree char *key = NULL;

  if (!next)
    return GDK_EVENT_STOP;
  self->cursor = next;
  self->cursor_element = next->element;
  describe (self, next);
  scroll_to (self, &next->rect);
  gtk_widget_queue_draw (GTK_WIDGET (self));

  /* The details pane then gives the figures that a pointer gets from the tooltip. */
  key = next->element != PFO_CHART_NONE ? g_strdup (next->key) : NULL;
  if (key)
    pfo_session_select (self->session, key);
  return GDK_EVENT_STOP;
}

/* Shift and an arrow move the range's end; with Control too, its start. */
static gboolean
move_range (PfoChartView *self, int direction, gboolean move_start)
{
  double first = self->scene->plot_start, last = self->scene->plot_end;
  double step = (last - first) / RANGE_STEPS;
  gboolean has_range = self->state.range_start < self->state.range_end;
  double start = has_range ? self->state.range_start : first;
  double end = has_range ? self->state.range_end : last;

  if (move_start)
    start = MAX (first, MIN (start + direction * step, end - step));
  else
    end = MIN (last, MAX (end + direction * step, start + step));
  pfo_chart_view_set_range (self, start, end);
  g_signal_emit (self, signals[RANGE_SELECTED], 0, start, end);
  return GDK_EVENT_STOP;
}

static gboolean
back_out (PfoChartView *self, gboolean all_the_way)
{
  if (self->state.is_zoomed)
    {
      guint32 parent = g_array_index (self->spec->frames, PfoFlameFrame, self->state.zoom).parent;

      zoom_by_user (self, all_the_way ? PFO_CHART_NONE : parent);
    }
  else if (self->state.range_start < self->state.range_end)
    g_signal_emit (self, signals[RANGE_SELECTED], 0, 0.0, 0.0);
  else
    return GDK_EVENT_PROPAGATE;
  return GDK_EVENT_STOP;
}

static gboolean
on_key_pressed (PfoChartView *self, guint keyval, guint keycode, GdkModifierType modifiers)
{
  int dx = (keyval == GDK_KEY_Right) - (keyval == GDK_KEY_Left);
  int dy = (keyval == GDK_KEY_Down) - (keyval == GDK_KEY_Up);
  gboolean shift = (modifiers & GDK_SHIFT_MASK) != 0;

  if (!pfo_chart_view_get_scene (self) || (modifiers & GDK_ALT_MASK))
    return GDK_EVENT_PROPAGATE;
  if (dx != 0 && shift && is_kind (self, PFO_CHART_TIMELINE))
    return move_range (self, dx, (modifiers & GDK_CONTROL_MASK) != 0);
  if (dx != 0 || dy != 0)
    return move_cursor (self, dx, dy);
  if (keyval == GDK_KEY_Escape || keyval == GDK_KEY_BackSpace)
    return back_out (self, keyval == GDK_KEY_Escape);
  if (!self->cursor)
    return GDK_EVENT_PROPAGATE;
  if (keyval == GDK_KEY_Menu || (keyval == GDK_KEY_F10 && shift))
    return popup_menu (self, self->cursor, self->cursor->rect.x + self->cursor->rect.width / 2,
                       self->cursor->rect.y + self->cursor->rect.height / 2);
  if (keyval != GDK_KEY_Return && keyval != GDK_KEY_KP_Enter && keyval != GDK_KEY_space)
    return GDK_EVENT_PROPAGATE;
  pfo_chart_view_activate (self, self->cursor);
  return GDK_EVENT_STOP;
}

static void
on_session_changed (PfoChartView *self)
{
  const char *key = pfo_session_get_selection (self->session);

  if (g_strcmp0 (key, self->selected_key) != 0)
    {
      pfo_request_set (&self->selected_key, key);
      invalidate (self);
    }
}

static void
on_search_changed (PfoChartView *self, guint changes)
{
  if ((changes & PFO_CHANGE_SEARCH) && is_kind (self, PFO_CHART_FLAME))
    {
      self->matches_stale = TRUE;
      invalidate (self);
    }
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
  g_clear_pointer (&self->view, pfo_view_unref);
  g_clear_pointer (&self->matches, pfo_flame_matches_free);
  g_clear_pointer (&self->selected_key, g_free);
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

  signals[ACTIVATED] =
      g_signal_new ("activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[ZOOMED] = g_signal_new ("zoomed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[RANGE_SELECTED] = g_signal_new ("range-selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                          2, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
pfo_chart_view_init (PfoChartView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *secondary = gtk_gesture_click_new ();
  AdwStyleManager *style = adw_style_manager_get_default ();

  self->cursor_element = PFO_CHART_NONE;
  gtk_widget_set_focusable (widget, TRUE);
  gtk_widget_set_has_tooltip (widget, TRUE);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);

  gtk_gesture_single_set_button (GTK_GESTURE_SINGLE (secondary), GDK_BUTTON_SECONDARY);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (keys, "key-pressed", G_CALLBACK (on_key_pressed), self);
  g_signal_connect_swapped (drag, "drag-update", G_CALLBACK (on_drag_update), self);
  g_signal_connect_swapped (drag, "drag-end", G_CALLBACK (on_drag_end), self);
  g_signal_connect_swapped (secondary, "pressed", G_CALLBACK (on_secondary_click), self);
  gtk_widget_add_controller (widget, motion);
  gtk_widget_add_controller (widget, keys);
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (drag));
  gtk_widget_add_controller (widget, GTK_EVENT_CONTROLLER (secondary));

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
  g_signal_connect_object (session, "changed", G_CALLBACK (on_session_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (session, "changed", G_CALLBACK (on_search_changed), self, G_CONNECT_SWAPPED);
  on_session_changed (self);
  return GTK_WIDGET (self);
}

void
pfo_chart_view_set_view (PfoChartView *self, PfoView *view, guint index)
{
  G_GNUC_UNUSED g_autoptr (PfoView) old = self->view; /* `view` may be the same */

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
      describe (self, NULL);
    }
}

PfoView *
pfo_chart_view_get_view (PfoChartView *self)
{
  return self->view;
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
  self->state.is_zoomed = is_kind (self, PFO_CHART_FLAME) && frame < self->spec->frames->len;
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
