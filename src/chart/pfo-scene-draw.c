/* A scene's shapes as cairo calls. */
#include "base/lazy/pfo-libpangocairo.h"
#include "chart/pfo-scene-build.h"
#include "chart/pfo-typesetter.h"

static void
set_color (cairo_t *cr, PfoColor color)
{
  cairo_set_source_rgba (cr, color.red, color.green, color.blue, color.alpha);
}

static void
trace_box (cairo_t *cr, PfoRect rect, double radius)
{
  double left = rect.x + radius, right = rect.x + rect.width - radius;
  double top = rect.y + radius, bottom = rect.y + rect.height - radius;

  if (radius <= 0)
    {
      cairo_rectangle (cr, rect.x, rect.y, rect.width, rect.height);
      return;
    }
  cairo_new_sub_path (cr);
  cairo_arc (cr, right, top, radius, -G_PI_2, 0);
  cairo_arc (cr, right, bottom, radius, 0, G_PI_2);
  cairo_arc (cr, left, bottom, radius, G_PI_2, G_PI);
  cairo_arc (cr, left, top, radius, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
}

static void
trace_hatch (cairo_t *cr, const PfoShape *shape)
{
  PfoRect line;

  for (guint i = 0; pfo_shape_get_hatch_line (shape, i, &line); i++)
    {
      cairo_move_to (cr, line.x, line.y);
      cairo_rel_line_to (cr, line.width, line.height);
    }
}

gboolean
pfo_shape_get_hatch_line (const PfoShape *shape, guint index, PfoRect *line)
{
  PfoRect box = shape->rect;
  double reach = (index + 0.5) * 7 * shape->size;
  double left = fmax (0, reach - box.height), right = fmin (reach, box.width);

  *line = (PfoRect){ box.x + left, box.y + reach - left, right - left, left - right };
  return left < right;
}

static void
draw_line (cairo_t *cr, const PfoShape *shape)
{
  PfoRect line = shape->rect;

  /* A thin upright or level line is crisp only down the middle of a pixel. */
  if (shape->size == 1 && line.width == 0)
    line.x = floor (line.x) + 0.5;
  if (shape->size == 1 && line.height == 0)
    line.y = floor (line.y) + 0.5;

  cairo_move_to (cr, line.x, line.y);
  cairo_rel_line_to (cr, line.width, line.height);
  cairo_stroke (cr);
}

static void
draw_shape (const PfoScene *scene, const PfoShape *shape, cairo_t *cr)
{
  PfoRect rect = shape->rect;
  double dash = 3 * shape->size;

  set_color (cr, shape->color);
  cairo_set_dash (cr, &dash, shape->is_dashed, 0);
  cairo_set_line_width (cr, shape->size);
  switch (shape->kind)
    {
    case PFO_SHAPE_BOX:
      trace_box (cr, rect, shape->size);
      cairo_fill (cr);
      break;
    case PFO_SHAPE_HATCH:
      trace_hatch (cr, shape);
      cairo_stroke (cr);
      break;
    case PFO_SHAPE_OUTLINE:
      trace_box (cr, rect, 0);
      cairo_stroke (cr);
      break;
    case PFO_SHAPE_DOT:
      cairo_arc (cr, rect.x + rect.width / 2, pfo_rect_middle (rect), rect.width / 2, 0, 2 * G_PI);
      cairo_fill (cr);
      break;
    case PFO_SHAPE_LINE:
      draw_line (cr, shape);
      break;
    case PFO_SHAPE_TEXT:
      pfo_typesetter_draw (scene->typesetter, cr, shape->text, (PfoFont){ shape->size, shape->is_bold, shape->is_mono },
                           rect.x, round (rect.y + shape->baseline));
      break;
    }
}

void
pfo_scene_draw (const PfoScene *scene, cairo_t *cr)
{
  cairo_save (cr);
  cairo_new_path (cr);
  for (guint i = 0; i < scene->shapes->len; i++)
    draw_shape (scene, &g_array_index (scene->shapes, PfoShape, i), cr);
  cairo_restore (cr);
}

void
pfo_scene_draw_highlight (const PfoScene *scene, const PfoRegion *region, cairo_t *cr)
{
  PfoColor color = scene->theme.text;

  cairo_save (cr);
  cairo_new_path (cr);
  trace_box (cr, region->rect, fmin (2, fmin (region->rect.width, region->rect.height) / 2));
  color.alpha = 0.08F;
  set_color (cr, color);
  cairo_fill_preserve (cr);
  color.alpha = scene->theme.is_high_contrast ? 1 : 0.45F;
  set_color (cr, color);
  cairo_set_line_width (cr, pfo_scene_hairline (scene));
  cairo_stroke (cr);
  cairo_restore (cr);
}
