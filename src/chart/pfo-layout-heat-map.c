/* A grid of figures, each tinted by how bad it is. */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

#define FIGURE_SCALE 0.85
#define HEADING_HEIGHT 1.6
#define MAX_CELL_WIDTH 10

static const PfoRows row_form = { .min_height = 1.3, .max_height = 2.9 };

static double
measure_heat_map (const PfoLayout *layout)
{
  return HEADING_HEIGHT * layout->em + pfo_rows_measure (layout, &row_form, 1.7);
}

static void
draw_headings (const PfoLayout *layout, PfoRect strip, double pitch)
{
  PfoTextStyle style = { .scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE, .align = PFO_ALIGN_CENTER };
  guint n_columns = layout->spec->series->len;

  /* Narrow columns are named at intervals. */
  guint stride = (guint) fmin (ceil (2.4 * layout->em / pitch), n_columns);

  for (guint i = 0; i + stride <= n_columns && stride > 0; i += stride)
    {
      const PfoChartSeries *series = pfo_layout_series (layout, i);

      style.align = stride > 1 ? PFO_ALIGN_START : PFO_ALIGN_CENTER;
      pfo_scene_add_text (layout->scene, series->name, style, strip.x + (i + (stride > 1 ? 0 : 0.5)) * pitch,
                          pfo_rect_middle (strip), stride * pitch - 0.3 * layout->em);
      pfo_scene_add_label_region (layout->scene, (PfoRect){ strip.x + i * pitch, strip.y, pitch, strip.height },
                                  series->key, series->name);
    }
}

static char *
dup_whole_percent (double value)
{
  g_autofree char *number = g_strdup_printf ("%.0f", value);

  return g_strdup_printf (_ ("%s%%"), number);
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
      PfoColor color =
          pfo_theme_heat (&layout->scene->theme, (spec->heat_good - value) / (spec->heat_good - spec->heat_bad));

      pfo_scene_add_box (layout->scene, fill, color, seam);
      style.color = pfo_color_ink (color);
    }
  if (pfo_scene_measure (layout->scene, text, style) <= fill.width - 2)
    pfo_scene_add_text (layout->scene, text, style, cell.x + cell.width / 2, pfo_rect_middle (cell), fill.width);
  pfo_scene_add_element_region (layout->scene, cell, spec, index);
}

static void
draw_heat_map (PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  PfoRect headings = pfo_rect_take_top (&layout->area, HEADING_HEIGHT * layout->em);
  guint n_columns = MAX (spec->series->len, 1);
  PfoRows rows = row_form;

  pfo_rows_place (layout, &rows, spec->rows->len);
  if (rows.n_shown == 0)
    return;

  double pitch = fmin (rows.plot.width / n_columns, MAX_CELL_WIDTH * layout->em);

  /* Narrow cells all lose their decimals, rather than some their figure. */
  gboolean is_rounded =
      spec->unit == PFO_CHART_UNIT_PERCENT
      && pfo_layout_measure_figures (layout, rows.n_shown, PFO_TEXT (.scale = FIGURE_SCALE)) > pitch - 0.5 * layout->em;

  rows.plot.width = pitch * n_columns;
  pfo_rect_take_left (&headings, rows.labels.width);
  draw_headings (layout, headings, pitch);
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
