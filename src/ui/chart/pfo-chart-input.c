#include "ui/chart/pfo-chart-view-private.h"

#include "ui/table/pfo-row-menu.h"

#define DRAG_THRESHOLD 4
#define RANGE_STEPS 20 /* of the keyboard, across a timeline */

static const PfoRegion *
hit (PfoChartView *self, double x, double y)
{
  const PfoScene *scene = pfo_chart_view_get_scene (self);

  return scene ? pfo_scene_hit (scene, x, y) : NULL;
}

gboolean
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
  g_signal_emit_by_name (self, "zoomed");
}

void
pfo_chart_view_activate (PfoChartView *self, const PfoRegion *region)
{
  /* Each step below frees the scene, and with it the region. */
  g_autofree char *key = g_strdup (region->key);
  guint32 element = region->element;

  self->cursor_element = element;
  if (pfo_chart_view_is_kind (self, PFO_CHART_FLAME) && (element != PFO_CHART_NONE || !key))
    zoom_by_user (self, element);
  if (!key)
    return;

  /* In a treemap, the first click on a tile only selects it, and the breadcrumb selects nothing. */
  gboolean is_treemap = pfo_chart_view_is_kind (self, PFO_CHART_TREEMAP);
  gboolean is_crumb = is_treemap && element == PFO_CHART_NONE;
  gboolean only_selects = is_treemap && !is_crumb && g_strcmp0 (key, self->selected_key) != 0;

  if (!is_crumb)
    pfo_navigation_select (self->session->navigation, key);
  if (!only_selects)
    g_signal_emit_by_name (self, "activated", key);
}

static gboolean
popup_menu (PfoChartView *self, const PfoRegion *region, double x, double y)
{
  g_autofree char *key = region ? g_strdup (region->key) : NULL;
  guint32 row = key ? pfo_table_find_key (self->view->table, key) : PFO_NO_ROW;

  if (row == PFO_NO_ROW)
    return FALSE;
  pfo_navigation_select (self->session->navigation, key);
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

  if (pfo_chart_view_is_kind (self, PFO_CHART_TIMELINE) && self->scene && x >= self->scene->plot.x)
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

  if (!scene || !pfo_chart_view_is_kind (self, PFO_CHART_TIMELINE) || (!self->dragging && fabs (dx) < DRAG_THRESHOLD))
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
      g_signal_emit_by_name (self, "range-selected", self->state.range_start, self->state.range_end);
    }
  else if (hypot (dx, dy) < 2 * DRAG_THRESHOLD && gtk_gesture_drag_get_start_point (gesture, &x, &y)
           && (region = hit (self, x, y)))
    pfo_chart_view_activate (self, region);
}

static void
describe (PfoChartView *self, const PfoRegion *region)
{
  g_autofree char *text = pfo_region_dup_tooltip (region);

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
    pfo_navigation_select (self->session->navigation, key);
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
  g_signal_emit_by_name (self, "range-selected", start, end);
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
  else if (pfo_chart_view_is_kind (self, PFO_CHART_TREEMAP) && self->spec->rows->len > 1)
    g_signal_emit_by_name (
        self, "activated",
        g_array_index (self->spec->rows, PfoChartRow, all_the_way ? 0 : self->spec->rows->len - 2).key);
  else if (self->state.range_start < self->state.range_end)
    g_signal_emit_by_name (self, "range-selected", 0.0, 0.0);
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
  if (dx != 0 && shift && pfo_chart_view_is_kind (self, PFO_CHART_TIMELINE))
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

void
pfo_chart_view_init_input (PfoChartView *self)
{
  GtkWidget *widget = GTK_WIDGET (self);
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkEventController *keys = gtk_event_controller_key_new ();
  GtkGesture *drag = gtk_gesture_drag_new ();
  GtkGesture *secondary = gtk_gesture_click_new ();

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
}
