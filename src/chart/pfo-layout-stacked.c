/* One bar for each row, cut into its series. */
#include "chart/pfo-layout.h"

#define MANY_ROWS 12

static const PfoRows row_form = { .min_height = 1.1, .max_height = 4.2, .has_axis = TRUE };

static double
measure_stacked (const PfoLayout *layout)
{
  guint n_rows = layout->spec->rows->len;

  return pfo_legend_measure (layout)
         + pfo_rows_measure (layout, &row_form,
                             n_rows > MANY_ROWS ? 1.35
                             : n_rows > 3       ? 2.1
                                                : 2.8);
}

/* The series' name and the figure where both fit, else the figure, else nothing: a cut figure would mislead. */
static void
label_segment (const PfoLayout *layout, guint32 index, PfoRect rect)
{
  const PfoChartItem *item = pfo_layout_item (layout, index);
  const char *name = item->series < layout->spec->series->len ? pfo_layout_series (layout, item->series)->name : NULL;
  gboolean is_absent = pfo_chart_spec_get_paint (layout->spec, index).kind == PFO_PAINT_ABSENT;
  PfoTextStyle style = {
    .scale = fmin (PFO_SMALL_TEXT, rect.height / (PFO_TEXT_HEIGHT * layout->em)),
    .color = is_absent ? layout->scene->theme.text : pfo_color_ink (pfo_layout_item_color (layout, index)),
    .align = PFO_ALIGN_CENTER,
  };
  g_autofree char *figure = pfo_chart_spec_dup_text (layout->spec, index);
  g_autofree char *both = name != NULL ? g_strconcat (name, " · ", figure, NULL) : NULL;
  double room = rect.width - 0.5 * layout->em;
  const char *text = both != NULL && pfo_scene_measure (layout->scene, both, style) <= room ? both : figure;

  if (style.scale >= 0.7 && pfo_scene_measure (layout->scene, text, style) <= room)
    pfo_scene_add_text (layout->scene, text, style, rect.x + rect.width / 2, pfo_rect_middle (rect), room);
}

static void
draw_stacked (PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  PfoRows rows = row_form;

  pfo_legend_draw (layout);
  pfo_rows_place (layout, &rows, spec->rows->len);
  if (rows.n_shown == 0)
    return;

  g_autofree double *totals = g_new0 (double, rows.n_shown);
  g_autofree double *filled = g_new0 (double, rows.n_shown);
  double max = 0;
  PfoAxis axis;

  for (guint32 i = 0; i < spec->items->len; i++)
    if (pfo_layout_item (layout, i)->row < rows.n_shown && pfo_layout_item (layout, i)->value > 0)
      max = fmax (max, totals[pfo_layout_item (layout, i)->row] += pfo_layout_item (layout, i)->value);

  /* Rounded shares add up to nearly 100, and the last tick should stand. */
  if (spec->unit == PFO_CHART_UNIT_PERCENT && max > 95)
    max = fmax (max, 100);
  pfo_axis_init (&axis, spec->unit, 0, max, rows.plot.x, rows.plot.x + rows.plot.width - 1,
                 PFO_AXIS_SPACING * layout->em);
  pfo_axis_draw_horizontal (&axis, layout->scene, rows.plot, rows.bounds);
  pfo_rows_draw_labels (layout, &rows);

  for (guint32 i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (item->row >= rows.n_shown || !(item->value > 0))
        continue;

      PfoRect band = pfo_rows_get_band (&rows, item->row);
      double left = pfo_axis_place (&axis, filled[item->row]);
      double width = pfo_axis_place (&axis, filled[item->row] += item->value) - left;
      double seam = fmin (pfo_scene_hairline (layout->scene), width / 3);
      PfoRect rect = { left, band.y + 0.12 * band.height, width - seam, 0.76 * band.height };

      pfo_scene_add_painted (layout->scene, rect, pfo_chart_spec_get_paint (spec, i), 0);
      if (pfo_layout_is_selected (layout, pfo_chart_spec_get_key (spec, i)))
        pfo_scene_add_outline (layout->scene, rect, layout->scene->theme.text, 2 * pfo_scene_hairline (layout->scene));
      label_segment (layout, i, rect);
      rect.width = width;
      pfo_scene_add_element_region (layout->scene, rect, spec, i);
    }
}

const PfoLayoutKind pfo_stacked_layout = { measure_stacked, draw_stacked };
