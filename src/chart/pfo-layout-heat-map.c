/* A grid of figures, each tinted by how bad it is. */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

#define FIGURE_SCALE 0.85
#define MIN_FIGURE_WIDTH 2.4
#define SCALE_WIDTH 24
#define SCALE_HEIGHT 1.8
#define MAX_CELL_WIDTH 10

static const PfoRows row_form = { .min_height = 1.3, .max_height = 2.9 };

static gboolean
needs_scale (const PfoLayout *layout)
{
  double room = layout->area.width - pfo_rows_measure_labels (layout);

  return room < layout->spec->series->len * MIN_FIGURE_WIDTH * layout->em
         && layout->area.width >= SCALE_WIDTH * layout->em && layout->area.height >= 4 * SCALE_HEIGHT * layout->em;
}

static double
measure_heat_map (const PfoLayout *layout)
{
  return (PFO_COLUMN_NAMES_HEIGHT + (needs_scale (layout) ? SCALE_HEIGHT : 0)) * layout->em
         + pfo_rows_measure (layout, &row_form, 1.7);
}

static char *
dup_whole_percent (double value)
{
  g_autofree char *number = g_strdup_printf ("%.0f", value);

  return g_strdup_printf (_ ("%s%%"), number);
}

/* Cells that are too narrow for their figures need the scale of the colours. */
static void
draw_scale (PfoLayout *layout)
{
  PfoScene *scene = layout->scene;
  PfoRect strip = pfo_rect_take_bottom (&layout->area, SCALE_HEIGHT * layout->em);
  PfoTextStyle style = { .scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE, .align = PFO_ALIGN_END };
  double em = layout->em, x = strip.x + strip.width, y = pfo_rect_middle (strip);

  for (guint percent = 0; percent <= 100; percent += 25)
    {
      g_autofree char *text = dup_whole_percent (percent);

      x -= pfo_scene_add_text (scene, text, style, x, y, INFINITY) + 1.2 * em;
      pfo_scene_add_box (scene, (PfoRect){ x, y - 0.42 * em, 0.85 * em, 0.85 * em },
                         pfo_theme_heat (&scene->theme, 1 - percent / 100.0), 0);
      x -= 0.8 * em;
    }
}

static void
draw_cell (const PfoLayout *layout, guint32 index, PfoRect cell, gboolean is_rounded)
{
  const PfoChartSpec *spec = layout->spec;
  double value = pfo_layout_item (layout, index)->value;
  double seam = fmin (2 * pfo_scene_hairline (layout->scene), cell.width / 8);
  PfoRect fill = { cell.x + seam / 2, cell.y + seam / 2, cell.width - seam, cell.height - seam };
  PfoTextStyle style = { .scale = FIGURE_SCALE, .is_dim = TRUE, .align = PFO_ALIGN_CENTER };
  g_autofree char *text =
      is_rounded && !isnan (value) ? dup_whole_percent (value) : pfo_chart_spec_dup_text (spec, index);

  if (!isnan (value))
    {
      PfoColor color = pfo_theme_heat (&layout->scene->theme, 1 - value / 100);

      pfo_scene_add_box (layout->scene, fill, color, seam);
      style.color = pfo_color_ink (color);
    }
  if (cell.width >= MIN_FIGURE_WIDTH * layout->em || isnan (value))
    pfo_layout_add_whole_text (layout, text, style, cell.x + cell.width / 2, pfo_rect_middle (cell), fill.width - 2);
  pfo_scene_add_element_region (layout->scene, cell, spec, index);
}

static void
draw_heat_map (PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  gboolean has_scale = needs_scale (layout);
  PfoRect headings = pfo_rect_take_top (&layout->area, PFO_COLUMN_NAMES_HEIGHT * layout->em);
  guint n_columns = MAX (spec->series->len, 1);
  PfoRows rows = row_form;

  if (has_scale)
    draw_scale (layout);
  pfo_rows_place (layout, &rows, spec->rows->len);
  if (rows.n_shown == 0)
    return;

  double pitch = fmin (rows.plot.width / n_columns, MAX_CELL_WIDTH * layout->em);

  /* Narrow cells all lose their decimals, rather than some their figure. */
  gboolean is_rounded =
      spec->unit == PFO_CHART_UNIT_PERCENT
      && pfo_layout_measure_figures (layout, rows.n_shown, PFO_TEXT (.scale = FIGURE_SCALE)) > pitch - 0.5 * layout->em;

  rows.plot.width = pitch * n_columns;

  PfoRect corner = pfo_rect_take_left (&headings, rows.labels.width);

  pfo_column_names_draw (layout, FALSE, headings, pitch, corner);
  pfo_rows_draw_labels (layout, &rows);
  for (guint32 i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);
      PfoRect band = pfo_rows_get_band (&rows, item->row);

      if (item->row < rows.n_shown && item->series < n_columns)
        draw_cell (layout, i, (PfoRect){ band.x + item->series * pitch, band.y, pitch, band.height }, is_rounded);
    }
}

const PfoLayoutKind pfo_heat_map_layout = { measure_heat_map, draw_heat_map };
