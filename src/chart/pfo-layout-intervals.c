/* Means with their intervals, and the single repeats behind them. */
#include "chart/pfo-layout.h"

/* In font sizes. */
#define LANE_HEIGHT 1.8
#define MEAN_RADIUS 0.36
#define SAMPLE_RADIUS 0.19

/* Series need lanes of their own only where they meet in a row. */
static guint
count_lanes (const PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  g_autofree guint32 *seen = g_new0 (guint32, spec->rows->len + 1);

  for (guint32 i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (item->row >= spec->rows->len)
        continue;
      if (seen[item->row] != 0 && seen[item->row] != item->series + 1)
        return MAX (spec->series->len, 1);
      seen[item->row] = item->series + 1;
    }
  return 1;
}

static PfoRows
describe_rows (guint n_lanes)
{
  return (PfoRows){ .min_height = 1.15 * n_lanes, .max_height = 2.4 * LANE_HEIGHT * n_lanes, .has_axis = TRUE };
}

static double
measure_intervals (const PfoLayout *layout)
{
  guint n_lanes = count_lanes (layout);
  PfoRows rows = describe_rows (n_lanes);

  if (n_lanes == 1 && pfo_upright_is_natural (layout))
    return PFO_UPRIGHT_HEIGHT * layout->em;
  return (n_lanes > 1 ? pfo_legend_measure (layout) : 0) + pfo_rows_measure (layout, &rows, LANE_HEIGHT * n_lanes);
}

static void
init_axis (PfoAxis *axis, const PfoLayout *layout, guint n_rows, double from, double to, double spacing)
{
  double min = INFINITY, max = -INFINITY;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (item->row >= n_rows)
        continue;
      min = fmin (min, fmin (item->value, item->low < item->high ? item->low : NAN));
      max = fmax (max, fmax (item->value, item->low < item->high ? item->high : NAN));
    }
  pfo_axis_init_round (axis, layout->spec->unit, min, max, from, to, spacing * layout->em);
}

static void
draw_mean (const PfoLayout *layout, guint32 index, const PfoAxis *axis, PfoRect lane)
{
  const PfoChartItem *item = pfo_layout_item (layout, index);
  g_autofree char *text = pfo_chart_spec_dup_text (layout->spec, index);
  PfoColor color = pfo_layout_item_color (layout, index);
  double y = pfo_rect_middle (lane), right = lane.x + lane.width;

  if (item->low < item->high)
    pfo_layout_add_whisker (layout, pfo_axis_place (axis, item->low), pfo_axis_place (axis, item->high), y,
                            0.7 * layout->em, color);
  if (!isnan (item->value))
    pfo_scene_add_dot (layout->scene, pfo_axis_place (axis, item->value), y, MEAN_RADIUS * layout->em, color);
  pfo_scene_add_text (layout->scene, text, PFO_TEXT (.scale = PFO_SMALL_TEXT, .align = PFO_ALIGN_END), right, y,
                      right - axis->to - layout->em / 2);
  pfo_scene_add_element_region (layout->scene, lane, layout->spec, index);
}

static void
draw_sample (const PfoLayout *layout, guint32 index, const PfoAxis *axis, PfoRect lane)
{
  double x = pfo_axis_place (axis, pfo_layout_item (layout, index)->value), radius = SAMPLE_RADIUS * layout->em;
  double y = pfo_rect_middle (lane) + fmin (0.55 * layout->em, lane.height / 2 - radius);
  PfoColor color = pfo_layout_item_color (layout, index);

  color.alpha = 0.6F;
  pfo_scene_add_dot (layout->scene, x, y, radius, color);
  pfo_scene_add_element_region (layout->scene, (PfoRect){ x - 1.5 * radius, y - radius, 3 * radius, 2 * radius },
                                layout->spec, index);
}

static void
draw_upright (const PfoLayout *layout, const PfoUpright *upright)
{
  PfoScene *scene = layout->scene;
  guint n_rows = layout->spec->rows->len;
  double radius = fmax (fmin (MEAN_RADIUS * layout->em, 0.42 * upright->pitch), 1.5);
  PfoAxis axis;

  init_axis (&axis, layout, n_rows, upright->plot.y + upright->plot.height, upright->plot.y, PFO_AXIS_UPRIGHT_SPACING);
  pfo_axis_draw_vertical (&axis, scene, upright->plot, layout->area);
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);
      PfoRect band = pfo_upright_get_band (upright, item->row);
      PfoColor color = pfo_layout_placed_color (layout, i, n_rows);
      double x = band.x + band.width / 2;

      if (item->row >= n_rows || isnan (item->value))
        continue;
      if (item->low < item->high)
        pfo_scene_add_line (scene, x, pfo_axis_place (&axis, item->low), x, pfo_axis_place (&axis, item->high), color,
                            1.4 * pfo_scene_hairline (scene));
      color.alpha = item->is_sample ? 0.45F : 1;
      pfo_scene_add_dot (scene, x, pfo_axis_place (&axis, item->value), item->is_sample ? 0.55 * radius : radius,
                         color);
      if (!item->is_sample)
        pfo_scene_add_element_region (scene, band, layout->spec, i);
    }
}

static void
draw_intervals (PfoLayout *layout)
{
  guint n_lanes = count_lanes (layout);
  PfoRows rows = describe_rows (n_lanes);
  PfoUpright upright;
  PfoAxis axis;

  if (n_lanes == 1 && pfo_upright_place (layout, pfo_rows_count_fitting (layout, &rows), &upright))
    {
      draw_upright (layout, &upright);
      return;
    }
  if (n_lanes > 1)
    pfo_legend_draw (layout);
  pfo_rows_place (layout, &rows, layout->spec->rows->len);
  if (rows.n_shown == 0)
    return;

  double figures = pfo_layout_measure_figures (layout, rows.n_shown, PFO_TEXT (.scale = PFO_SMALL_TEXT)) + layout->em;

  init_axis (&axis, layout, rows.n_shown, rows.plot.x + MEAN_RADIUS * layout->em,
             rows.plot.x + fmax (rows.plot.width - figures, rows.plot.width / 2) - MEAN_RADIUS * layout->em,
             PFO_AXIS_SPACING);
  pfo_axis_draw_horizontal (&axis, layout->scene, rows.plot, rows.bounds);
  pfo_rows_draw_labels (layout, &rows);

  for (guint i = 1; i < rows.n_shown && n_lanes > 1; i++)
    {
      double y = pfo_rows_get_band (&rows, i).y;

      pfo_scene_add_line (layout->scene, rows.bounds.x, y, rows.bounds.x + rows.bounds.width, y,
                          layout->scene->theme.grid, pfo_scene_hairline (layout->scene));
    }

  /* Samples come second, so that they answer the pointer before the lane that they lie in. */
  for (guint samples = 0; samples < 2; samples++)
    for (guint32 i = 0; i < layout->spec->items->len; i++)
      {
        const PfoChartItem *item = pfo_layout_item (layout, i);
        PfoRect lane = pfo_rows_get_band (&rows, item->row);

        if (item->row >= rows.n_shown || item->is_sample != samples)
          continue;
        lane.height /= n_lanes;
        lane.y += (item->series % n_lanes) * lane.height;
        if (!item->is_sample)
          draw_mean (layout, i, &axis, lane);
        else if (!isnan (item->value))
          draw_sample (layout, i, &axis, lane);
      }
}

const PfoLayoutKind pfo_intervals_layout = { measure_intervals, draw_intervals };
