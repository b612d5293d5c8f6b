#include "chart/pfo-scene-build.h"

#include "chart/pfo-typesetter.h"
#include "present/charts/pfo-cost-charts.h"

/* From the middle of a line down to its baseline, in font sizes: half the height of a digit. */
#define BASELINE_DROP 0.35
#define MIN_SYMBOL_CHARS 4

static PfoShape *
add_shape (PfoScene *scene, PfoShapeKind kind, PfoRect rect, PfoColor color, double size)
{
  PfoShape shape = { .kind = kind, .rect = rect, .color = color, .size = size };

  g_array_append_val (scene->shapes, shape);
  return &g_array_index (scene->shapes, PfoShape, scene->shapes->len - 1);
}

static gboolean
has_area (PfoRect rect)
{
  return rect.width > 0 && rect.height > 0;
}

void
pfo_scene_add_box (PfoScene *scene, PfoRect rect, PfoColor color, double radius)
{
  if (has_area (rect))
    add_shape (scene, PFO_SHAPE_BOX, rect, color, fmin (radius, fmin (rect.width, rect.height) / 2));
}

void
pfo_scene_add_painted (PfoScene *scene, PfoRect rect, PfoPaint paint, double radius)
{
  PfoColor color = pfo_theme_paint (&scene->theme, paint);

  if (paint.kind != PFO_PAINT_ABSENT)
    {
      pfo_scene_add_box (scene, rect, color, radius);
      /* The quiet colours of parts do not stand out from the background by themselves. */
      if (scene->theme.is_high_contrast && (paint.kind == PFO_PAINT_MODULE || paint.kind == PFO_PAINT_CATEGORY))
        pfo_scene_add_outline (scene, rect, scene->theme.text, pfo_scene_hairline (scene));
    }
  else if (has_area (rect))
    {
      pfo_scene_add_box (scene, rect, pfo_color_mix (color, scene->theme.background, 0.8), 0);
      add_shape (scene, PFO_SHAPE_HATCH, rect, pfo_color_mix (color, scene->theme.background, 0.35),
                 pfo_scene_hairline (scene));
    }
}

void
pfo_scene_add_outline (PfoScene *scene, PfoRect rect, PfoColor color, double line_width)
{
  if (has_area (rect))
    add_shape (scene, PFO_SHAPE_OUTLINE, rect, color, line_width);
}

void
pfo_scene_add_dot (PfoScene *scene, double x, double y, double radius, PfoColor color)
{
  add_shape (scene, PFO_SHAPE_DOT, (PfoRect){ x - radius, y - radius, 2 * radius, 2 * radius }, color, 0);
}

PfoShape *
pfo_scene_add_line (PfoScene *scene, double x1, double y1, double x2, double y2, PfoColor color, double line_width)
{
  return add_shape (scene, PFO_SHAPE_LINE, (PfoRect){ x1, y1, x2 - x1, y2 - y1 }, color, line_width);
}

static PfoFont
font_of (const PfoScene *scene, PfoTextStyle style)
{
  return (PfoFont){ scene->theme.font_size * (style.scale > 0 ? style.scale : 1), style.is_bold, style.is_mono };
}

double
pfo_scene_measure (PfoScene *scene, const char *text, PfoTextStyle style)
{
  double width;

  pfo_typesetter_fit (scene->typesetter, text, font_of (scene, style), INFINITY, &width);
  return width;
}

double
pfo_scene_add_text (PfoScene *scene, const char *text, PfoTextStyle style, double x, double y, double max_width)
{
  PfoFont font = font_of (scene, style);
  double width, height = font.size * PFO_TEXT_HEIGHT;
  const char *line = pfo_typesetter_fit (scene->typesetter, text, font, max_width, &width);

  if (*line == '\0')
    return 0;
  if (style.color.alpha == 0)
    style.color = style.is_dim ? scene->theme.dim_text : scene->theme.text;
  if (style.align != PFO_ALIGN_START)
    x -= style.align == PFO_ALIGN_END ? width : width / 2;

  PfoShape *shape =
      add_shape (scene, PFO_SHAPE_TEXT, (PfoRect){ x, y - height / 2, width, height }, style.color, font.size);

  shape->text = g_string_chunk_insert (scene->strings, line);
  shape->baseline = height / 2 + font.size * BASELINE_DROP;
  shape->align = style.align;
  shape->is_bold = style.is_bold != FALSE;
  shape->is_mono = style.is_mono != FALSE;
  return width;
}

double
pfo_scene_add_symbol (PfoScene *scene, const char *label, const char *symbol, PfoTextStyle style, double x, double y,
                      double max_width)
{
  g_autofree char *shorter = NULL;
  double width = pfo_scene_measure (scene, label, style);

  /* Letters differ in width, so the first guess may be a little long. */
  while (symbol != NULL && width > max_width + 0.01 && g_utf8_strlen (label, -1) > MIN_SYMBOL_CHARS)
    {
      guint n_chars = (guint) fmax ((double) g_utf8_strlen (label, -1) * max_width / width, MIN_SYMBOL_CHARS);

      g_free (shorter);
      label = shorter = pfo_name_dup_within (symbol, n_chars);
      width = pfo_scene_measure (scene, label, style);
    }
  return pfo_scene_add_text (scene, label, style, x, y, max_width);
}

static GStrv
wrap (PfoScene *scene, const char *text, PfoFont font, PfoRect area)
{
  double max_lines = area.height / (font.size * PFO_LINE_PITCH) + 0.01;

  return pfo_typesetter_wrap (scene->typesetter, text != NULL ? text : "", font, area.width,
                              (guint) fmin (fmax (max_lines, 1), 100));
}

double
pfo_scene_measure_paragraph (PfoScene *scene, const char *text, PfoTextStyle style, PfoRect area)
{
  PfoFont font = font_of (scene, style);
  g_auto (GStrv) lines = wrap (scene, text, font, area);

  return g_strv_length (lines) * font.size * PFO_LINE_PITCH;
}

double
pfo_scene_add_paragraph (PfoScene *scene, const char *text, PfoTextStyle style, PfoRect area)
{
  PfoFont font = font_of (scene, style);
  g_auto (GStrv) lines = wrap (scene, text, font, area);
  double pitch = font.size * PFO_LINE_PITCH;
  guint n = 0;

  for (; lines[n] != NULL; n++)
    pfo_scene_add_text (scene, lines[n], style, area.x, area.y + (n + 0.5) * pitch, area.width);
  return n * pitch;
}

void
pfo_scene_add_element_region (PfoScene *scene, PfoRect rect, const PfoChartSpec *chart, guint32 element)
{
  PfoRegion region = { .rect = rect, .chart = chart, .element = element };

  region.key = pfo_chart_spec_get_key (chart, element);
  if (has_area (rect))
    g_array_append_val (scene->regions, region);
}

void
pfo_scene_add_label_region (PfoScene *scene, PfoRect rect, const char *key, const char *tooltip)
{
  PfoRegion region = {
    .rect = rect,
    .element = PFO_CHART_NONE,
    .key = key != NULL ? g_string_chunk_insert (scene->strings, key) : NULL,
    .tooltip = tooltip != NULL ? g_string_chunk_insert (scene->strings, tooltip) : NULL,
  };

  if (has_area (rect))
    g_array_append_val (scene->regions, region);
}

double
pfo_scene_hairline (const PfoScene *scene)
{
  return fmax (1, scene->theme.font_size / 16);
}

PfoRect
pfo_rect_take_top (PfoRect *area, double height)
{
  PfoRect strip = { area->x, area->y, area->width, fmax (fmin (height, area->height), 0) };

  area->y += strip.height;
  area->height -= strip.height;
  return strip;
}

PfoRect
pfo_rect_take_bottom (PfoRect *area, double height)
{
  height = fmax (fmin (height, area->height), 0);
  area->height -= height;
  return (PfoRect){ area->x, area->y + area->height, area->width, height };
}

PfoRect
pfo_rect_take_left (PfoRect *area, double width)
{
  PfoRect strip = { area->x, area->y, fmax (fmin (width, area->width), 0), area->height };

  area->x += strip.width;
  area->width -= strip.width;
  return strip;
}

PfoRect
pfo_rect_take_right (PfoRect *area, double width)
{
  width = fmax (fmin (width, area->width), 0);
  area->width -= width;
  return (PfoRect){ area->x + area->width, area->y, width, area->height };
}
