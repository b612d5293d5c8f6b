/* A squarified treemap under a breadcrumb. A part with room for it shows its name in a heading, and what it holds
 * below that. */
#include "chart/pfo-layout.h"

/* In font sizes. */
#define CRUMB_HEIGHT 1.9
#define LEGEND_WIDTH 24
#define HEADING_HEIGHT 1.55
#define PADDING 0.4
#define MIN_OPEN_WIDTH 6
#define MIN_OPEN_HEIGHT 4.2
#define MIN_LABELLED_WIDTH 3
#define MIN_CUT_LABEL_WIDTH 3.6
#define LARGE_TILE_HEIGHT 7
#define MIN_HEIGHT 16
#define MAX_HEIGHT 32
/* Headings take room from what lies below them, so more of them would distort the areas. */
#define MAX_OPEN_DEPTH 2
#define MAX_LABEL_LINES 3
#define LARGE_TEXT 1.2
#define TIGHT_TEXT 0.75

typedef struct
{
  guint32 frame;
  PfoRect rect;
  guint depth; /* the number of headings above it */
} Tile;

static gboolean
has_top_line (const PfoLayout *layout)
{
  return layout->spec->rows->len > 1 || layout->spec->is_differential;
}

static double
measure_treemap (const PfoLayout *layout)
{
  return CLAMP (0.42 * layout->area.width, MIN_HEIGHT * layout->em, MAX_HEIGHT * layout->em);
}

static void
draw_breadcrumb (const PfoLayout *layout, PfoRect strip)
{
  PfoScene *scene = layout->scene;
  guint n = layout->spec->rows->len;
  double em = layout->em, y = strip.y + 0.75 * em, most = strip.width / n - 1.4 * em, spare = 0;

  for (guint i = 0; i < n; i++)
    {
      const PfoChartRow *crumb = pfo_layout_row (layout, i);
      double width =
          pfo_scene_add_text (scene, crumb->label, PFO_TEXT (.is_bold = i + 1 == n), strip.x, y, most + spare);

      spare += most - width;
      if (i + 1 == n || width == 0)
        continue;
      pfo_scene_add_line (scene, strip.x, y + 0.55 * em, strip.x + width, y + 0.55 * em, scene->theme.dim_text,
                          pfo_scene_hairline (scene));
      pfo_scene_add_label_region (scene, (PfoRect){ strip.x, strip.y, width, 1.5 * em }, crumb->key, crumb->label);
      pfo_scene_add_text (scene, "›", PFO_TEXT (.is_dim = TRUE, .align = PFO_ALIGN_CENTER), strip.x + width + 0.7 * em,
                          y, em);
      strip.x += width + 1.4 * em;
    }
}

/* How far from a square the worst tile of a strip is. */
static double
worst_aspect (double largest, double smallest, double sum, double side)
{
  return fmax (side * side * largest / (sum * sum), sum * sum / (side * side * smallest));
}

/* Fills `area` with `first` and its later siblings, strip by strip along the shorter side. */
static void
squarify (const PfoLayout *layout, guint32 first, PfoRect area, guint depth, GArray *tiles)
{
  double total = 0;

  for (guint32 i = first; i != PFO_CHART_NONE; i = pfo_layout_frame (layout, i)->next_sibling)
    total += pfo_layout_frame (layout, i)->width;

  double scale = area.width * area.height / total;

  while (first != PFO_CHART_NONE && area.width >= 1 && area.height >= 1 && total > 0)
    {
      gboolean is_column = area.width >= area.height;
      double side = fmin (area.width, area.height), sum = 0, largest = 0, smallest = INFINITY, worst = INFINITY;
      guint32 end = first;

      for (; end != PFO_CHART_NONE; end = pfo_layout_frame (layout, end)->next_sibling)
        {
          double size = pfo_layout_frame (layout, end)->width * scale;
          double aspect = worst_aspect (fmax (largest, size), fmin (smallest, size), sum + size, side);

          if (aspect > worst)
            break;
          worst = aspect;
          sum += size;
          largest = fmax (largest, size);
          smallest = fmin (smallest, size);
        }

      PfoRect strip = (is_column ? pfo_rect_take_left : pfo_rect_take_top) (&area, sum / side);

      for (; first != end; first = pfo_layout_frame (layout, first)->next_sibling)
        {
          double length = sum > 0 ? side * pfo_layout_frame (layout, first)->width * scale / sum : 0;
          Tile tile = { first, (is_column ? pfo_rect_take_top : pfo_rect_take_left) (&strip, length), depth };

          if (tile.rect.width >= 1 && tile.rect.height >= 1)
            g_array_append_val (tiles, tile);
        }
    }
}

static char *
dup_figure (const PfoLayout *layout, const PfoFlameFrame *frame)
{
  const PfoChartSpec *spec = layout->spec;

  if (!spec->is_differential)
    return pfo_chart_spec_dup_figure (spec, frame->value);
  if (frame->is_noise)
    return g_strdup ("≈");
  return pfo_chart_spec_dup_change (spec, fmax (frame->value, 0) - fmax (frame->baseline, 0));
}

/* The name, and its figure where there is room beside it. */
static void
label_strip (const PfoLayout *layout, const PfoFlameFrame *frame, const char *figure, PfoRect box, PfoTextStyle style)
{
  PfoTextStyle plain = { .scale = style.scale, .color = style.color };
  double em = layout->em, y = box.y + fmin (HEADING_HEIGHT * em, box.height) / 2;
  double beside = pfo_scene_measure (layout->scene, figure, plain) + em / 2;
  double room = box.width - (box.width - beside < MIN_OPEN_WIDTH * em ? 0 : beside);
  const char *label = frame->is_part ? pfo_layout_fit_part (layout, frame->label, style, room) : frame->label;
  double used =
      pfo_scene_add_symbol (layout->scene, label, frame->is_part ? NULL : frame->name, style, box.x, y, room) + em / 2;

  pfo_layout_add_whole_text (layout, figure, plain, box.x + used, y, box.width - used);
}

/* The name on as many lines as it needs and the tile has, and its figure below. */
static void
label_block (const PfoLayout *layout, const PfoFlameFrame *frame, const char *figure, PfoRect box, PfoTextStyle style)
{
  PfoScene *scene = layout->scene;
  double width = pfo_scene_measure (scene, frame->label, style);

  if (box.height >= LARGE_TILE_HEIGHT * layout->em
      && fmax (width * LARGE_TEXT / style.scale, LARGE_TILE_HEIGHT * layout->em) <= box.width)
    style.scale = LARGE_TEXT;
  /* Smaller type is better than a letter alone on the next line. */
  else if (width > box.width && width * TIGHT_TEXT / style.scale <= box.width)
    style.scale = TIGHT_TEXT;

  double pitch = style.scale * PFO_LINE_PITCH * layout->em;
  PfoRect name = { box.x, box.y + 0.15 * layout->em, box.width,
                   fmin (box.height - 1.15 * pitch, MAX_LABEL_LINES * pitch) };
  double height = pitch;

  if (name.height >= 2 * pitch)
    height = pfo_scene_add_paragraph (scene, frame->label, style, name);
  else
    pfo_scene_add_symbol (scene, frame->label, frame->is_part ? NULL : frame->name, style, name.x, name.y + pitch / 2,
                          name.width);
  style.is_bold = FALSE;
  if (pfo_scene_measure (scene, figure, style) > name.width)
    style.scale = TIGHT_TEXT;
  pfo_layout_add_whole_text (layout, figure, style, name.x, name.y + height + pitch / 2, name.width);
}

static void
label_tile (const PfoLayout *layout, const PfoFlameFrame *frame, PfoRect box, PfoColor ink)
{
  PfoTextStyle style = { .scale = PFO_SMALL_TEXT, .is_bold = frame->is_part, .color = ink };
  double em = layout->em;

  if (box.width < MIN_LABELLED_WIDTH * em || box.height < PFO_TEXT_HEIGHT * em)
    return;
  pfo_rect_take_left (&box, PADDING * em);
  pfo_rect_take_right (&box, PADDING * em / 2);
  /* Two or three letters of a name say nothing. */
  if (box.width < MIN_CUT_LABEL_WIDTH * em && pfo_scene_measure (layout->scene, frame->label, style) > box.width)
    return;

  g_autofree char *figure = dup_figure (layout, frame);

  (box.height >= (HEADING_HEIGHT + 1.1) * em ? label_block : label_strip) (layout, frame, figure, box, style);
}

static PfoColor
choose_color (const PfoLayout *layout, const Tile *tile, gboolean is_open)
{
  const PfoFlameFrame *frame = pfo_layout_frame (layout, tile->frame);
  const PfoTheme *theme = &layout->scene->theme;
  PfoColor color = layout->spec->is_differential ? pfo_flame_get_color (layout->spec, tile->frame, theme)
                                                 : pfo_theme_paint (theme, frame->paint);

  if (layout->spec->is_differential)
    return is_open ? pfo_color_mix (color, theme->background, 0.45) : color;
  return pfo_color_mix (color, theme->background, tile->depth == 0 ? 0 : tile->depth == 1 ? 0.35 : 0.68);
}

/* Adds the tiles of what it holds to `tiles`. */
static void
draw_tile (const PfoLayout *layout, Tile tile, GArray *tiles)
{
  PfoScene *scene = layout->scene;
  const PfoFlameFrame *frame = pfo_layout_frame (layout, tile.frame);
  double em = layout->em, line = pfo_scene_hairline (scene), seam = fmax (line, (tile.depth == 0 ? 0.22 : 0.1) * em);
  PfoRect box = tile.rect;

  pfo_rect_take_right (&box, fmin (seam, box.width / 3));
  pfo_rect_take_bottom (&box, fmin (seam, box.height / 3));

  gboolean is_open = frame->first_child != PFO_CHART_NONE && tile.depth < MAX_OPEN_DEPTH
                     && box.width >= MIN_OPEN_WIDTH * em && box.height >= MIN_OPEN_HEIGHT * em;
  gboolean is_absent = frame->paint.kind == PFO_PAINT_ABSENT;
  PfoColor color = choose_color (layout, &tile, is_open);
  PfoRect inside = box;

  if (is_absent)
    pfo_scene_add_painted (scene, box, frame->paint, 0);
  else
    pfo_scene_add_box (scene, box, color, tile.depth == 0 ? 0.25 * em : 0);
  if (scene->theme.is_high_contrast)
    pfo_scene_add_outline (scene, box, scene->theme.text, line);
  if (pfo_layout_is_selected (layout, frame->key))
    pfo_scene_add_outline (scene, (PfoRect){ box.x + line, box.y + line, box.width - 2 * line, box.height - 2 * line },
                           scene->theme.text, 2 * line);
  label_tile (layout, frame, is_open ? pfo_rect_take_top (&inside, HEADING_HEIGHT * em) : box,
              is_absent ? scene->theme.text : pfo_color_ink (color));
  /* The keyboard steps between regions that do not overlap, so an open part answers in its heading. */
  pfo_scene_add_element_region (scene, (PfoRect){ box.x, box.y, box.width, is_open ? HEADING_HEIGHT * em : box.height },
                                layout->spec, tile.frame);
  if (!is_open)
    return;
  inside = (PfoRect){ inside.x + 0.2 * em, inside.y, inside.width - 0.3 * em, inside.height - 0.1 * em };
  /* It shows in the seams, which a pale colour would not. */
  pfo_scene_add_box (scene, (PfoRect){ inside.x, inside.y, inside.width - seam, inside.height - seam },
                     pfo_color_mix (color, scene->theme.text, 0.14), 0);
  squarify (layout, frame->first_child, inside, tile.depth + 1, tiles);
}

static void
draw_treemap (PfoLayout *layout)
{
  g_autoptr (GArray) tiles = g_array_new (FALSE, FALSE, sizeof (Tile));

  if (has_top_line (layout) && layout->area.height > 3 * CRUMB_HEIGHT * layout->em)
    {
      PfoRect strip = pfo_rect_take_top (&layout->area, CRUMB_HEIGHT * layout->em);
      gboolean has_crumbs = layout->spec->rows->len > 1;

      if (layout->spec->is_differential)
        pfo_legend_draw_changes (
            layout,
            has_crumbs ? pfo_rect_take_right (&strip, fmin (LEGEND_WIDTH * layout->em, strip.width / 2)) : strip);
      if (has_crumbs)
        draw_breadcrumb (layout, strip);
    }
  squarify (layout, 0, layout->area, 0, tiles);
  for (guint i = 0; i < tiles->len; i++)
    draw_tile (layout, g_array_index (tiles, Tile, i), tiles);
}

const PfoLayoutKind pfo_treemap_layout = { measure_treemap, draw_treemap };
