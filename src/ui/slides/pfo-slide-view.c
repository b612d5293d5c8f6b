#include "ui/slides/pfo-slide-view.h"

#include "ui/pfo-widgets.h"

/* Narrower than this, type would be less than a pixel high. */
#define MIN_WIDTH 128

struct _PfoSlideView
{
  GtkWidget parent_instance;

  const PfoDeckSlide *slide;
  char *page;
  PfoViewState state;
  PfoChartState pinned; /* the state that the slide came with */

  PfoScene *scene;
  GskRenderNode *picture; /* of the scene, kept so that a moving pointer does not draw it again */
  graphene_point_t origin;

  const PfoRegion *mark;
  gboolean is_marked_by_key;
  double mark_x, mark_y;
  double pointer_x, pointer_y;
};

G_DEFINE_FINAL_TYPE (PfoSlideView, pfo_slide_view, GTK_TYPE_WIDGET)

static guint activated_signal;

static void
drop_scene (PfoSlideView *self)
{
  self->mark = NULL;
  self->is_marked_by_key = FALSE;
  g_clear_pointer (&self->picture, gsk_render_node_unref);
  g_clear_pointer (&self->scene, pfo_scene_free);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

const PfoScene *
pfo_slide_view_get_scene (PfoSlideView *self)
{
  int width = gtk_widget_get_width (GTK_WIDGET (self)), height = gtk_widget_get_height (GTK_WIDGET (self));
  double fitted = floor (fmin (width, height * PFO_SLIDE_RATIO));
  PfoTheme theme;

  if (self->scene != NULL || self->slide == NULL || fitted < MIN_WIDTH)
    return self->scene;
  pfo_theme_init_for_widget (&theme, GTK_WIDGET (self));
  self->scene = pfo_slide_layout (self->slide, &self->state.chart, &theme, fitted, self->page);
  self->origin = GRAPHENE_POINT_INIT (floor ((width - fitted) / 2), floor ((height - self->scene->height) / 2));
  return self->scene;
}

static GskRenderNode *
draw_picture (const PfoScene *scene)
{
  GskRenderNode *node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (0, 0, scene->width, scene->height));
  cairo_t *cr = gsk_cairo_node_get_draw_context (node);

  pfo_scene_draw (scene, cr);
  cairo_destroy (cr);
  return node;
}

/* Only as large as what it draws, so that the rest of the screen needs no repainting. */
static void
snapshot_mark (PfoSlideView *self, GtkSnapshot *snapshot)
{
  g_autoptr (PfoScene) tooltip = pfo_slide_layout_tooltip (self->scene, self->mark, self->mark_x, self->mark_y);
  PfoRect rect = self->mark->rect;
  graphene_rect_t bounds = GRAPHENE_RECT_INIT (rect.x, rect.y, rect.width, rect.height);

  for (guint i = 0; i < tooltip->shapes->len; i++)
    {
      rect = g_array_index (tooltip->shapes, PfoShape, i).rect;
      graphene_rect_union (&bounds, &GRAPHENE_RECT_INIT (rect.x, rect.y, rect.width, rect.height), &bounds);
    }
  graphene_rect_inset (&bounds, -4, -4);
  graphene_rect_round_extents (&bounds, &bounds);

  cairo_t *cr = gtk_snapshot_append_cairo (snapshot, &bounds);

  pfo_scene_draw_highlight (self->scene, self->mark, cr);
  pfo_scene_draw (tooltip, cr);
  cairo_destroy (cr);
}

static void
pfo_slide_view_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  PfoSlideView *self = PFO_SLIDE_VIEW (widget);

  gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 0, 0, 0, 1 },
                             &GRAPHENE_RECT_INIT (0, 0, gtk_widget_get_width (widget), gtk_widget_get_height (widget)));
  if (pfo_slide_view_get_scene (self) == NULL)
    return;
  if (self->picture == NULL)
    self->picture = draw_picture (self->scene);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot, &self->origin);
  gtk_snapshot_append_node (snapshot, self->picture);
  if (self->mark != NULL)
    snapshot_mark (self, snapshot);
  gtk_snapshot_restore (snapshot);
}

static void
pfo_slide_view_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  drop_scene (PFO_SLIDE_VIEW (widget));
}

static gboolean
is_frame (const PfoRegion *region)
{
  return region->chart != NULL && region->chart->kind == PFO_CHART_FLAME;
}

static void
set_mark (PfoSlideView *self, const PfoRegion *region, double x, double y, gboolean by_key)
{
  if (region == NULL && self->mark == NULL)
    return;
  self->mark = region;
  self->mark_x = x;
  self->mark_y = y;
  self->is_marked_by_key = by_key;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self),
                                   region != NULL && (region->key != NULL || is_frame (region)) ? "pointer" : NULL);
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

static const PfoRegion *
find_region (PfoSlideView *self, double x, double y)
{
  const PfoScene *scene = pfo_slide_view_get_scene (self);

  return scene != NULL ? pfo_scene_hit (scene, x - self->origin.x, y - self->origin.y) : NULL;
}

static void
on_motion (PfoSlideView *self, double x, double y)
{
  /* The toolkit repeats the last position after each relayout; a pointer at rest must not cover a new slide. */
  if (x == self->pointer_x && y == self->pointer_y)
    return;
  self->pointer_x = x;
  self->pointer_y = y;

  const PfoRegion *region = find_region (self, x, y);

  set_mark (self, region, x - self->origin.x, y - self->origin.y, FALSE);
}

static void
on_enter (PfoSlideView *self, double x, double y)
{
  self->pointer_x = x;
  self->pointer_y = y;
}

static void
on_leave (PfoSlideView *self)
{
  set_mark (self, NULL, 0, 0, FALSE);
}

void
pfo_slide_view_activate (PfoSlideView *self, const PfoRegion *region)
{
  g_autofree char *key = g_strdup (region->key);

  /* A second click on the frame that fills the width asks for its function. */
  if (is_frame (region) && !(self->state.chart.is_zoomed && self->state.chart.zoom == region->element))
    {
      self->state.chart.is_zoomed = TRUE;
      self->state.chart.zoom = region->element;
      drop_scene (self);
    }
  else if (key != NULL)
    g_signal_emit (self, activated_signal, 0, key);
}

static void
on_released (PfoSlideView *self, int n_presses, double x, double y)
{
  const PfoRegion *region = find_region (self, x, y);

  if (region != NULL)
    pfo_slide_view_activate (self, region);
}

void
pfo_slide_view_move_mark (PfoSlideView *self, int step)
{
  const PfoScene *scene = pfo_slide_view_get_scene (self);

  if (scene == NULL || scene->regions->len == 0)
    return;

  const PfoRegion *regions = (const PfoRegion *) scene->regions->data;
  gint64 count = scene->regions->len;
  gint64 from = self->mark != NULL ? self->mark - regions : step > 0 ? -1 : 0;
  const PfoRegion *region = &regions[((from + step) % count + count) % count];
  g_autofree char *tooltip = pfo_region_dup_tooltip (region);

  set_mark (self, region, region->rect.x + region->rect.width / 2, region->rect.y + region->rect.height / 2, TRUE);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  tooltip != NULL ? tooltip : "", -1);
}

gboolean
pfo_slide_view_activate_mark (PfoSlideView *self)
{
  if (!self->is_marked_by_key)
    return FALSE;
  pfo_slide_view_activate (self, self->mark);
  return TRUE;
}

gboolean
pfo_slide_view_go_back (PfoSlideView *self)
{
  PfoChartState *state = &self->state.chart;

  if (self->is_marked_by_key)
    set_mark (self, NULL, 0, 0, FALSE);
  else if (state->is_zoomed != self->pinned.is_zoomed || state->zoom != self->pinned.zoom)
    {
      *state = self->pinned;
      drop_scene (self);
    }
  else
    return FALSE;
  return TRUE;
}

void
pfo_slide_view_set_slide (PfoSlideView *self, const PfoDeckSlide *slide, const char *page)
{
  drop_scene (self);
  pfo_view_state_clear (&self->state);
  self->state = (PfoViewState){ 0 };
  self->slide = slide;
  g_free (self->page);
  self->page = g_strdup (page);
  if (slide != NULL && slide->view != NULL)
    pfo_view_state_init (&self->state, slide->view->request, slide->chart);
  self->pinned = self->state.chart;
  gtk_widget_set_cursor (GTK_WIDGET (self), NULL);
  if (slide == NULL)
    return;

  g_autofree char *name = g_strjoin (", ", slide->title, page, NULL);
  g_autofree char *description = pfo_deck_slide_describe (slide);

  pfo_widget_set_name (self, name);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

static void
pfo_slide_view_finalize (GObject *object)
{
  PfoSlideView *self = PFO_SLIDE_VIEW (object);

  g_clear_pointer (&self->picture, gsk_render_node_unref);
  g_clear_pointer (&self->scene, pfo_scene_free);
  pfo_view_state_clear (&self->state);
  g_free (self->page);
  G_OBJECT_CLASS (pfo_slide_view_parent_class)->finalize (object);
}

static void
pfo_slide_view_class_init (PfoSlideViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = pfo_slide_view_finalize;
  widget_class->snapshot = pfo_slide_view_snapshot;
  widget_class->size_allocate = pfo_slide_view_size_allocate;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  activated_signal = g_signal_new ("activated", PFO_TYPE_SLIDE_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                   G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
pfo_slide_view_init (PfoSlideView *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new ();
  GtkGesture *click = gtk_gesture_click_new ();

  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  g_signal_connect_swapped (motion, "enter", G_CALLBACK (on_enter), self);
  g_signal_connect_swapped (motion, "motion", G_CALLBACK (on_motion), self);
  g_signal_connect_swapped (motion, "leave", G_CALLBACK (on_leave), self);
  g_signal_connect_swapped (click, "released", G_CALLBACK (on_released), self);
  gtk_widget_add_controller (GTK_WIDGET (self), motion);
  gtk_widget_add_controller (GTK_WIDGET (self), GTK_EVENT_CONTROLLER (click));
  g_signal_connect_object (adw_style_manager_get_default (), "notify", G_CALLBACK (drop_scene), self,
                           G_CONNECT_SWAPPED);
}
