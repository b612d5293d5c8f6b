/* One bar for each row, cut into its series. */
#include "chart/pfo-layout.h"

#define MANY_ROWS 12
#define MIN_LABEL_SCALE 0.7
#define MIN_LABELLED_WIDTH 1.5

static const PfoRows row_form = { .min_height = 1.1, .max_height = 4.2, .has_axis = TRUE };

static double
measure_stacked (const PfoLayout *layout)
{
  guint n_rows = layout->spec->rows->len;

  if (pfo_upright_is_natural (layout))
    return pfo_legend_measure (layout) + PFO_UPRIGHT_HEIGHT * layout->em;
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
    /* In steps, as each size loads a font. */
    .scale = fmin (PFO_SMALL_TEXT, floor (20 * rect.height / (PFO_TEXT_HEIGHT * layout->em)) / 20),
    .color = is_absent ? layout->scene->theme.text : pfo_color_ink (pfo_layout_item_color (layout, index)),
    .align = PFO_ALIGN_CENTER,
  };

  if (style.scale < MIN_LABEL_SCALE || rect.width < MIN_LABELLED_WIDTH * layout->em)
    return;

  g_autofree char *figure = pfo_chart_spec_dup_text (layout->spec, index);
  g_autofree char *both = name != NULL ? g_strconcat (name, " · ", figure, NULL) : NULL;
  double room = rect.width - 0.3 * layout->em, x = rect.x + rect.width / 2, y = pfo_rect_middle (rect);
  double pitch = style.scale * PFO_LINE_PITCH * layout->em;

  if (name != NULL && rect.height >= 2.4 * pitch && pfo_scene_measure (layout->scene, figure, style) <= room
      && pfo_layout_add_whole_text (layout, pfo_layout_fit_part (layout, name, style, room), style, x, y - pitch / 2,
                                    room))
    pfo_scene_add_text (layout->scene, figure, style, x, y + pitch / 2, room);
  else if (both == NULL || !pfo_layout_add_whole_text (layout, both, style, x, y, room))
    pfo_layout_add_whole_text (layout, figure, style, x, y, room);
}

static double
find_longest (const PfoLayout *layout, guint n_rows)
{
  g_autofree double *totals = g_new0 (double, n_rows);
  double max = 0;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    if (pfo_layout_item (layout, i)->row < n_rows && pfo_layout_item (layout, i)->value > 0)
      max = fmax (max, totals[pfo_layout_item (layout, i)->row] += pfo_layout_item (layout, i)->value);
  /* Rounded shares add up to nearly 100, and the last tick should stand. */
  return layout->spec->unit == PFO_CHART_UNIT_PERCENT && max > 95 ? fmax (max, 100) : max;
}

/* `from` and `to` are places on the axis, which runs along `band`. */
static void
draw_segment (const PfoLayout *layout, guint32 index, PfoRect band, double from, double to, gboolean is_upright)
{
  double length = fabs (to - from), seam = fmin (pfo_scene_hairline (layout->scene), length / 3);
  PfoRect region = is_upright ? (PfoRect){ band.x + 0.08 * band.width, to, 0.84 * band.width, length }
                              : (PfoRect){ from, band.y + 0.12 * band.height, length, 0.76 * band.height };
  PfoRect rect = region;

  (is_upright ? pfo_rect_take_top : pfo_rect_take_right) (&rect, seam);
  pfo_scene_add_painted (layout->scene, rect, pfo_chart_spec_get_paint (layout->spec, index), 0);
  if (pfo_layout_is_selected (layout, pfo_chart_spec_get_key (layout->spec, index))
      || (layout->state->marks_focus && layout->spec->has_focus && rect.width > 0.3 * layout->em
          && layout->spec->focus == pfo_layout_item (layout, index)->series))
    pfo_scene_add_outline (layout->scene, rect, layout->scene->theme.text,
                           (is_upright ? 1 : 2) * pfo_scene_hairline (layout->scene));
  label_segment (layout, index, rect);
  pfo_scene_add_element_region (layout->scene, region, layout->spec, index);
}

static void
draw_stacked (PfoLayout *layout)
{
  const PfoChartSpec *spec = layout->spec;
  PfoRows rows = row_form;
  PfoUpright upright;
  PfoAxis axis;

  pfo_legend_draw (layout);

  gboolean is_upright = pfo_upright_place (layout, pfo_rows_count_fitting (layout, &rows), &upright);

  if (is_upright)
    {
      rows.n_shown = spec->rows->len;
      pfo_axis_init (&axis, spec->unit, 0, find_longest (layout, rows.n_shown), upright.plot.y + upright.plot.height,
                     upright.plot.y, PFO_AXIS_UPRIGHT_SPACING * layout->em);
      pfo_axis_draw_vertical (&axis, layout->scene, upright.plot, layout->area);
    }
  else
    {
      pfo_rows_place (layout, &rows, spec->rows->len);
      if (rows.n_shown == 0)
        return;
      pfo_axis_init (&axis, spec->unit, 0, find_longest (layout, rows.n_shown), rows.plot.x,
                     rows.plot.x + rows.plot.width - 1, PFO_AXIS_SPACING * layout->em);
      pfo_axis_draw_horizontal (&axis, layout->scene, rows.plot, rows.bounds);
      pfo_rows_draw_labels (layout, &rows);
    }

  g_autofree double *filled = g_new0 (double, rows.n_shown);

  for (guint32 i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (item->row >= rows.n_shown || !(item->value > 0))
        continue;
      draw_segment (layout, i,
                    is_upright ? pfo_upright_get_band (&upright, item->row) : pfo_rows_get_band (&rows, item->row),
                    pfo_axis_place (&axis, filled[item->row]), pfo_axis_place (&axis, filled[item->row] + item->value),
                    is_upright);
      filled[item->row] += item->value;
    }
}

const PfoLayoutKind pfo_stacked_layout = { measure_stacked, draw_stacked };
