#include "export/pfo-svg.h"

#include "export/pfo-markup.h"

static void
append_color (GString *out, const char *name, PfoColor color)
{
  char hex[8];

  pfo_markup_append_attribute (out, name, pfo_color_to_hex (color, hex));
  if (color.alpha < 1)
    pfo_markup_append_length (out, "opacity", color.alpha);
}

static void
open_rect (GString *out, PfoRect rect)
{
  g_string_append (out, "<rect");
  pfo_markup_append_length (out, "x", rect.x);
  pfo_markup_append_length (out, "y", rect.y);
  pfo_markup_append_length (out, "width", rect.width);
  pfo_markup_append_length (out, "height", rect.height);
}

static void
append_stroke (GString *out, const PfoShape *shape)
{
  append_color (out, "stroke", shape->color);
  pfo_markup_append_length (out, "stroke-width", shape->size);
  if (shape->is_dashed)
    pfo_markup_append_length (out, "stroke-dasharray", 3 * shape->size);
}

static void
open_line (GString *out, PfoRect line)
{
  g_string_append (out, "<line");
  pfo_markup_append_length (out, "x1", line.x);
  pfo_markup_append_length (out, "y1", line.y);
  pfo_markup_append_length (out, "x2", line.x + line.width);
  pfo_markup_append_length (out, "y2", line.y + line.height);
}

static void
append_hatch (GString *out, const PfoShape *shape)
{
  PfoRect line;

  g_string_append (out, "<g");
  append_stroke (out, shape);
  g_string_append_c (out, '>');
  for (guint i = 0; pfo_shape_get_hatch_line (shape, i, &line); i++)
    {
      open_line (out, line);
      g_string_append (out, "/>");
    }
  g_string_append (out, "</g>\n");
}

static void
append_text (GString *out, const PfoShape *shape)
{
  PfoRect rect = shape->rect;
  double anchor = shape->align == PFO_ALIGN_END ? 1 : shape->align == PFO_ALIGN_CENTER ? 0.5 : 0;

  g_string_append (out, "<text");
  pfo_markup_append_length (out, "x", rect.x + anchor * rect.width);
  pfo_markup_append_length (out, "y", rect.y + shape->baseline);
  pfo_markup_append_length (out, "font-size", shape->size);
  if (shape->align != PFO_ALIGN_START)
    pfo_markup_append_attribute (out, "text-anchor", shape->align == PFO_ALIGN_END ? "end" : "middle");
  if (shape->is_bold)
    pfo_markup_append_attribute (out, "font-weight", "bold");
  if (shape->is_mono)
    pfo_markup_append_attribute (out, "font-family", "monospace");

  /* The reader's machine may lack the font, and another must take the same room. */
  pfo_markup_append_length (out, "textLength", rect.width);
  g_string_append (out, " lengthAdjust=\"spacingAndGlyphs\"");
  append_color (out, "fill", shape->color);
  g_string_append_c (out, '>');
  pfo_markup_append_text (out, shape->text);
  g_string_append (out, "</text>\n");
}

static void
append_shape (GString *out, const PfoShape *shape)
{
  PfoRect rect = shape->rect;

  switch (shape->kind)
    {
    case PFO_SHAPE_HATCH:
      append_hatch (out, shape);
      return;
    case PFO_SHAPE_TEXT:
      append_text (out, shape);
      return;
    case PFO_SHAPE_BOX:
    case PFO_SHAPE_DOT:
      open_rect (out, rect);
      if (shape->kind == PFO_SHAPE_DOT || shape->size > 0)
        pfo_markup_append_length (out, "rx", shape->kind == PFO_SHAPE_DOT ? rect.width / 2 : shape->size);
      append_color (out, "fill", shape->color);
      break;
    case PFO_SHAPE_OUTLINE:
      open_rect (out, rect);
      g_string_append (out, " fill=\"none\"");
      append_stroke (out, shape);
      break;
    case PFO_SHAPE_LINE:
      open_line (out, rect);
      append_stroke (out, shape);
      break;
    }
  g_string_append (out, "/>\n");
}

static void
append_tooltips (GString *out, const PfoScene *scene)
{
  g_string_append (out, "<g class=\"tips\" fill=\"#000\" fill-opacity=\"0\">\n");
  for (guint i = 0; i < scene->regions->len; i++)
    {
      const PfoRegion *region = &g_array_index (scene->regions, PfoRegion, i);
      g_autofree char *tooltip = pfo_region_dup_tooltip (region);

      if (tooltip == NULL)
        continue;
      open_rect (out, region->rect);
      g_string_append_c (out, '>');
      pfo_markup_append_element (out, "title", NULL, tooltip);
      g_string_append (out, "</rect>\n");
    }
  g_string_append (out, "</g>\n");
}

void
pfo_svg_append (GString *out, const PfoScene *scene, const char *description)
{
  g_autofree char *fonts = g_strconcat (scene->theme.font_family, ",Helvetica,Arial,sans-serif", NULL);
  guint width = (guint) ceil (scene->width), height = (guint) ceil (scene->height);

  g_string_append_printf (out,
                          "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" viewBox=\"0 0 %u %u\""
                          " role=\"img\" xml:space=\"preserve\"",
                          width, height, width, height);
  pfo_markup_append_attribute (out, "font-family", fonts);
  pfo_markup_append_attribute (out, "aria-label", description);
  g_string_append (out, ">\n");
  for (guint i = 0; i < scene->shapes->len; i++)
    append_shape (out, &g_array_index (scene->shapes, PfoShape, i));
  append_tooltips (out, scene);
  g_string_append (out, "</svg>\n");
}
