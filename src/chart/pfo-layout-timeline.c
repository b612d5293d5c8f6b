/* A lane for each thread, filled where it ran. */
#include "chart/pfo-layout.h"

#define LANE_PART 0.82

static const PfoRows row_form = { .min_height = 0.95, .max_height = 3, .has_axis = TRUE };

static double
measure_timeline (const PfoLayout *layout)
{
  return pfo_legend_measure (layout) + pfo_rows_measure (layout, &row_form, layout->spec->rows->len > 2 ? 1.3 : 2);
}

/* Veils what lies outside the range. */
static void
draw_range (const PfoLayout *layout, const PfoAxis *axis, PfoRect plot)
{
  PfoScene *scene = layout->scene;
  double from = pfo_axis_place (axis, layout->state->range_start), to = pfo_axis_place (axis, layout->state->range_end);
  PfoColor veil = scene->theme.background;

  veil.alpha = 0.7F;
  pfo_scene_add_box (scene, (PfoRect){ plot.x, plot.y, from - plot.x, plot.height }, veil, 0);
  pfo_scene_add_box (scene, (PfoRect){ to, plot.y, plot.x + plot.width - to, plot.height }, veil, 0);
  pfo_scene_add_outline (scene, (PfoRect){ from, plot.y, to - from, plot.height }, scene->theme.text,
                         1.5 * pfo_scene_hairline (scene));
}

static void
draw_timeline (PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  PfoScene *scene = layout->scene;
  PfoRows rows = row_form;
  double start = INFINITY, end = -INFINITY;
  PfoAxis axis;

  pfo_legend_draw (layout);
  pfo_rows_place (layout, &rows, spec->rows->len);
  if (rows.n_shown == 0)
    return;
  for (guint32 i = 0; i < spec->items->len; i++)
    {
      start = fmin (start, pfo_layout_item (layout, i)->x);
      end = fmax (end, pfo_layout_item (layout, i)->x_end);
    }
  pfo_axis_init (&axis, PFO_CHART_UNIT_SECONDS, fmin (start, 0), end, rows.plot.x, rows.plot.x + rows.plot.width,
                 PFO_AXIS_SPACING * layout->em);
  scene->plot = rows.plot;
  scene->plot_start = axis.min;
  scene->plot_end = axis.max;
  pfo_axis_draw_horizontal (&axis, scene, rows.plot, rows.bounds);
  pfo_rows_draw_labels (layout, &rows);

  for (guint32 i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (item->row >= rows.n_shown || !(item->value > 0))
        continue;

      /* Whole pixels, or neighbours would show seams. */
      PfoRect band = pfo_rows_get_band (&rows, item->row);
      double left = round (pfo_axis_place (&axis, item->x)), right = round (pfo_axis_place (&axis, item->x_end));
      double bottom = round (band.y + band.height * (1 + LANE_PART) / 2);
      double height = fmax (round (fmin (item->value, 1) * LANE_PART * band.height), 1);
      PfoRect fill = { left, bottom - height, right - left, height };

      pfo_scene_add_painted (scene, fill, pfo_chart_spec_get_paint (spec, i), 0);
      pfo_scene_add_element_region (scene, (PfoRect){ left, band.y, fill.width, band.height }, spec, i);
    }
  if (layout->state->range_start < layout->state->range_end)
    draw_range (layout, &axis, rows.plot);
}

const PfoLayoutKind pfo_timeline_layout = { measure_timeline, draw_timeline };
