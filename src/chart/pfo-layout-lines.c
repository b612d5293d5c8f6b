/* Series of points over a numeric axis. */
#include "chart/pfo-layout.h"

/* In font sizes. */
#define PLOT_HEIGHT 15.0
#define CAPTION_HEIGHT 1.5
#define TICK_LABEL_WIDTH 3.4
#define POINT_RADIUS 0.28

/* A series with more points than this is only a line. */
#define MAX_MARKED_POINTS 16

typedef struct
{
  PfoRect plot;
  PfoAxis x, y;
} Frame;

static double
measure_lines (const PfoLayout *layout)
{
  return (layout->spec->series->len > 1 ? pfo_legend_measure (layout) : 0)
         + (PLOT_HEIGHT + PFO_AXIS_HEIGHT + 2 * CAPTION_HEIGHT) * layout->em;
}

static gboolean
is_reference (const PfoLayout *layout, guint32 series)
{
  return series < layout->spec->series->len && pfo_layout_series (layout, series)->is_reference;
}

static gboolean
is_grey (const PfoLayout *layout, guint32 series)
{
  return series < layout->spec->series->len && pfo_layout_series (layout, series)->paint.kind == PFO_PAINT_NEUTRAL;
}

static gboolean
is_drawable (const PfoChartSpec *spec, const PfoChartItem *item)
{
  return isfinite (item->x) && !isnan (item->value) && (!spec->log_x || item->x > 0)
         && (!spec->log_y || item->value > 0);
}

/* Where the points are few, such as worker counts, their own places are the best ticks. */
static void
tick_at_points (const PfoLayout *layout, PfoAxis *axis)
{
  double ticks[MAX_MARKED_POINTS];
  guint n_ticks = 0;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (!is_drawable (layout->spec, item) || is_reference (layout, item->series)
          || (n_ticks > 0 && item->x <= ticks[n_ticks - 1]))
        continue;
      if (n_ticks == MAX_MARKED_POINTS || item->x != floor (item->x))
        return;
      ticks[n_ticks++] = item->x;
    }
  if (n_ticks < 2)
    return;
  memcpy (axis->ticks, ticks, n_ticks * sizeof (double));
  axis->n_ticks = n_ticks;
}

static gboolean
init_axes (const PfoLayout *layout, Frame *frame)
{
  const PfoChartSpec *spec = layout->spec;
  double min_x = INFINITY, max_x = -INFINITY, min_y = spec->log_y ? INFINITY : 0, max_y = -INFINITY;
  PfoRect plot = frame->plot;

  for (guint32 i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (!is_drawable (spec, item))
        continue;
      min_x = fmin (min_x, item->x);
      max_x = fmax (max_x, item->x);
      min_y = fmin (min_y, item->low < item->high && !spec->log_y ? fmin (item->low, item->value) : item->value);
      max_y = fmax (max_y, fmax (item->value, item->high));
    }
  if (min_x > max_x)
    return FALSE;

  /* Shares that add up to a hair over 100 do not call for another tick. */
  if (spec->unit == PFO_CHART_UNIT_PERCENT && max_y > 100 && max_y < 101)
    max_y = 100;
  (spec->log_x ? pfo_axis_init_log : pfo_axis_init) (&frame->x, PFO_CHART_UNIT_PLAIN, min_x, max_x, plot.x,
                                                     plot.x + plot.width, 3.5 * layout->em);
  (spec->log_y ? pfo_axis_init_log : pfo_axis_init_round) (&frame->y, spec->unit, min_y, max_y, plot.y + plot.height,
                                                           plot.y, PFO_AXIS_UPRIGHT_SPACING * layout->em);
  tick_at_points (layout, &frame->x);
  return TRUE;
}

static void
draw_point (const PfoLayout *layout, const Frame *frame, guint32 index, guint n_points)
{
  const PfoChartItem *item = pfo_layout_item (layout, index);
  double x = pfo_axis_place (&frame->x, item->x), y = pfo_axis_place (&frame->y, item->value), em = layout->em;
  PfoColor color = pfo_layout_item_color (layout, index);

  if (item->low < item->high)
    pfo_scene_add_line (layout->scene, x, pfo_axis_place (&frame->y, item->low), x,
                        pfo_axis_place (&frame->y, item->high), color, 1.4 * pfo_scene_hairline (layout->scene));

  /* The small dot rounds the joint of two segments. */
  pfo_scene_add_dot (layout->scene, x, y,
                     n_points <= MAX_MARKED_POINTS && !is_grey (layout, item->series)
                         ? POINT_RADIUS * em
                         : pfo_scene_hairline (layout->scene),
                     color);
  pfo_scene_add_element_region (layout->scene, (PfoRect){ x - em / 2, y - em / 2, em, em }, layout->spec, index);
}

/* Figures stand under their points, from the last back, while they keep clear of each other. */
static void
label_points (const PfoLayout *layout, const Frame *frame, const GArray *points)
{
  PfoTextStyle style = { .scale = PFO_SMALL_TEXT, .is_bold = TRUE };
  double free_until = layout->area.x + layout->area.width, em = layout->em;

  for (guint i = points->len; i-- > 0;)
    {
      guint32 index = g_array_index (points, guint32, i);
      const PfoChartItem *item = pfo_layout_item (layout, index);
      g_autofree char *text = pfo_chart_spec_dup_text (layout->spec, index);
      double width = pfo_scene_measure (layout->scene, text, style);
      double x = fmin (pfo_axis_place (&frame->x, item->x) - em / 4, layout->area.x + layout->area.width - width);
      double y = pfo_axis_place (&frame->y, item->value) + em;

      if (x + width > free_until || x < frame->plot.x || y + 0.6 * em > frame->plot.y + frame->plot.height)
        continue;
      pfo_scene_add_text (layout->scene, text, style, x, y, width);
      free_until = x - em / 2;
    }
}

static void
draw_series (const PfoLayout *layout, const Frame *frame, guint32 series, gboolean is_alone)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (guint32));
  gboolean is_dashed = is_reference (layout, series);

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    if (pfo_layout_item (layout, i)->series == series && is_drawable (layout->spec, pfo_layout_item (layout, i)))
      g_array_append_val (points, i);

  for (guint i = 1, start = 0; i < points->len; i++)
    {
      const PfoChartItem *from = pfo_layout_item (layout, g_array_index (points, guint32, start));
      const PfoChartItem *to = pfo_layout_item (layout, g_array_index (points, guint32, i));
      PfoPaint paint = series < layout->spec->series->len ? pfo_layout_series (layout, series)->paint : to->paint;

      /* The dashes of very short segments would run together. */
      if (is_dashed && i + 1 < points->len
          && pfo_axis_place (&frame->x, to->x) - pfo_axis_place (&frame->x, from->x) < 2 * layout->em)
        continue;
      start = i;

      PfoShape *line = pfo_scene_add_line (
          layout->scene, pfo_axis_place (&frame->x, from->x), pfo_axis_place (&frame->y, from->value),
          pfo_axis_place (&frame->x, to->x), pfo_axis_place (&frame->y, to->value),
          pfo_theme_paint (&layout->scene->theme, paint), (is_dashed ? 1.5 : 2) * pfo_scene_hairline (layout->scene));

      line->is_dashed = is_dashed;
    }
  if (is_dashed)
    return;
  for (guint i = 0; i < points->len; i++)
    draw_point (layout, frame, g_array_index (points, guint32, i), points->len);
  if (is_alone && points->len <= MAX_MARKED_POINTS)
    label_points (layout, frame, points);
}

static void
draw_lines (PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  PfoTextStyle caption = { .scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE };
  guint n_series = MAX (spec->series->len, 1), n_measured = 0;
  double em = layout->em;

  if (n_series > 1)
    pfo_legend_draw (layout);

  Frame frame = { .plot = layout->area };
  PfoRect top = pfo_rect_take_top (&frame.plot, (spec->value_label != NULL ? CAPTION_HEIGHT + 0.5 : 0.6) * em);
  PfoRect bottom = pfo_rect_take_bottom (&frame.plot, spec->x_label != NULL ? CAPTION_HEIGHT * em : 0);

  pfo_rect_take_bottom (&frame.plot, PFO_AXIS_HEIGHT * em);
  pfo_rect_take_left (&frame.plot, TICK_LABEL_WIDTH * em);
  pfo_rect_take_right (&frame.plot, 1.2 * em);
  if (frame.plot.width < em || frame.plot.height < em || !init_axes (layout, &frame))
    return;

  pfo_scene_add_text (layout->scene, spec->value_label, caption, top.x, top.y + 0.6 * em, top.width);
  caption.align = PFO_ALIGN_CENTER;
  pfo_scene_add_text (layout->scene, spec->x_label, caption, frame.plot.x + frame.plot.width / 2,
                      pfo_rect_middle (bottom), frame.plot.width);
  pfo_axis_draw_horizontal (&frame.x, layout->scene, frame.plot, layout->area);
  pfo_axis_draw_vertical (&frame.y, layout->scene, frame.plot, layout->area);

  for (guint32 i = 0; i < n_series; i++)
    if (is_reference (layout, i))
      draw_series (layout, &frame, i, FALSE);
    else
      n_measured++;
  /* Grey lines are a crowd, and go behind the others. */
  for (int coloured = 0; coloured < 2; coloured++)
    for (guint32 i = 0; i < n_series; i++)
      if (!is_reference (layout, i) && is_grey (layout, i) != coloured)
        draw_series (layout, &frame, i, n_measured == 1);
}

const PfoLayoutKind pfo_lines_layout = { measure_lines, draw_lines };
