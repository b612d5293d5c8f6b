/* One row for each function, with a dot for each run on one shared axis. */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

/* In font sizes. */
#define ROW_HEIGHT 2.3
#define FIGURE_GAP 0.9
#define MAX_RADIUS 0.36
/* Rows this many times larger than all the rest would flatten those, so they get an axis of their own, past a break. */
#define BREAK_RATIO 5
#define MAX_FAR_ROWS 2
#define FAR_PART 0.24
#define BREAK_WIDTH 1.6

static const PfoRows row_form = { .min_height = 1.9, .max_height = 3.6, .has_axis = TRUE };

typedef struct
{
  PfoAxis near, far;
  gboolean is_broken;
} Scale;

PfoRowRange *
pfo_layout_find_ranges (const PfoLayout *layout, guint n_rows)
{
  PfoRowRange *ranges = g_new (PfoRowRange, n_rows);

  for (guint row = 0; row < n_rows; row++)
    ranges[row] = (PfoRowRange){ PFO_CHART_NONE, PFO_CHART_NONE };
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (item->row >= n_rows || isnan (item->value))
        continue;

      PfoRowRange *range = &ranges[item->row];

      range->n_figures++;
      if (range->least == PFO_CHART_NONE || item->value < pfo_layout_item (layout, range->least)->value)
        range->least = i;
      if (range->most == PFO_CHART_NONE || item->value > pfo_layout_item (layout, range->most)->value)
        range->most = i;
    }
  return ranges;
}

char *
pfo_layout_dup_range (const PfoLayout *layout, const PfoRowRange *range)
{
  if (range->most == PFO_CHART_NONE)
    return g_strdup ("–");

  g_autofree char *least = pfo_chart_spec_dup_text (layout->spec, range->least);
  g_autofree char *most = pfo_chart_spec_dup_text (layout->spec, range->most);

  /* The runs that lack the row lie below all others. */
  if (range->n_figures < layout->spec->series->len)
    return g_strdup_printf (_ ("up to %s"), most);
  return g_str_equal (least, most) ? g_steal_pointer (&most) : g_strdup_printf (_ ("%s to %s"), least, most);
}

double
pfo_dots_measure (const PfoLayout *layout)
{
  return pfo_legend_measure (layout) + pfo_rows_measure (layout, &row_form, ROW_HEIGHT);
}

/* The least and the most of the rows from `first` up to `end`. */
static void
find_span (const PfoLayout *layout, const PfoRowRange *ranges, guint first, guint end, double *min, double *max)
{
  *min = INFINITY;
  *max = 0;
  for (guint row = first; row < end; row++)
    if (ranges[row].most != PFO_CHART_NONE)
      {
        *min = fmin (*min, pfo_layout_item (layout, ranges[row].least)->value);
        *max = fmax (*max, pfo_layout_item (layout, ranges[row].most)->value);
      }
}

static void
init_scale (Scale *scale, const PfoLayout *layout, const PfoRowRange *ranges, guint n_rows, PfoRect plot)
{
  double em = layout->em, end = plot.x + plot.width - MAX_RADIUS * em, far_min, far_max, min, max;

  scale->is_broken = FALSE;
  for (guint n_far = 1; n_far <= MAX_FAR_ROWS && n_far + 1 < n_rows && !scale->is_broken; n_far++)
    {
      find_span (layout, ranges, 0, n_far, &far_min, &far_max);
      find_span (layout, ranges, n_far, n_rows, &min, &max);
      scale->is_broken = max > 0 && isfinite (far_min) && far_min > BREAK_RATIO * max && plot.width > 16 * em;
    }
  if (scale->is_broken)
    {
      double start = end - FAR_PART * plot.width;
      /* No finer than the near axis, or a small difference would look large. */
      double span = fmax (1.2 * (far_max - far_min), max * FAR_PART / (1 - FAR_PART));

      pfo_axis_init (&scale->far, layout->spec->unit, far_max - span, far_max, start, end, PFO_AXIS_SPACING * em);
      end = start - (BREAK_WIDTH + 1) * em;
    }
  else
    find_span (layout, ranges, 0, n_rows, &min, &max);
  pfo_axis_init (&scale->near, layout->spec->unit, fmin (min, 0), max, plot.x, end, PFO_AXIS_SPACING * em);
}

static double
place (const Scale *scale, double value)
{
  return pfo_axis_place (scale->is_broken && value > scale->near.max ? &scale->far : &scale->near, value);
}

static void
draw_axes (const PfoLayout *layout, const PfoRows *rows, const Scale *scale)
{
  PfoRect far = rows->bounds;
  PfoRect near =
      pfo_rect_take_left (&far, scale->is_broken ? scale->far.from - BREAK_WIDTH / 2 * layout->em - far.x : far.width);

  pfo_axis_draw_horizontal (&scale->near, layout->scene, rows->plot, near);
  if (scale->is_broken)
    pfo_axis_draw_horizontal (&scale->far, layout->scene, rows->plot, far);
}

static void
draw_bar (const PfoLayout *layout, const Scale *scale, PfoRect band, double value)
{
  PfoScene *scene = layout->scene;
  double em = layout->em, zero = place (scale, 0), tip = place (scale, value);
  PfoRect bar = { fmin (zero, tip), band.y + 0.14 * band.height, fabs (tip - zero), 0.72 * band.height };

  pfo_scene_add_box (
      scene, bar,
      pfo_color_mix (scene->theme.accent, scene->theme.background, scene->theme.is_high_contrast ? 0.7 : 0.84),
      0.15 * em);
  for (guint i = 0; i < 2 && scale->is_broken && value > scale->near.max; i++)
    {
      double x = scale->far.from - (BREAK_WIDTH - 0.5 * i) * em;

      pfo_scene_add_line (scene, x, band.y + band.height, x + 0.6 * em, band.y, scene->theme.dim_text,
                          pfo_scene_hairline (scene));
    }
}

/* Each run has its own height in the row, so that equal figures hide nothing. */
static void
draw_dot (const PfoLayout *layout, const Scale *scale, PfoRect band, guint32 index)
{
  const PfoChartItem *item = pfo_layout_item (layout, index);
  guint n_series = layout->spec->series->len;
  double radius = fmin (MAX_RADIUS * layout->em, 0.7 * band.height / n_series), margin = 0.08 * band.height + radius;
  double y = band.y + margin + (band.height - 2 * margin) * item->series / (n_series - 1),
         x = place (scale, item->value);

  pfo_scene_add_dot (layout->scene, x, y, 1.2 * radius, layout->scene->theme.background);
  pfo_scene_add_dot (layout->scene, x, y, radius, pfo_layout_item_color (layout, index));
  pfo_scene_add_element_region (layout->scene, (PfoRect){ x - 2 * radius, y - radius, 4 * radius, 2 * radius },
                                layout->spec, index);
}

/* Every run's figure, for the pointer anywhere in the row. */
static void
add_row_region (const PfoLayout *layout, PfoRect band, guint row)
{
  g_autoptr (GString) text = g_string_new (pfo_layout_row (layout, row)->label);

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    if (pfo_layout_item (layout, i)->row == row)
      {
        g_autofree char *figure = pfo_chart_spec_dup_text (layout->spec, i);

        g_string_append_c (text, '\n');
        g_string_append_printf (text, C_ ("chart figure", "%s: %s"),
                                pfo_layout_series (layout, pfo_layout_item (layout, i)->series)->name, figure);
      }
  pfo_scene_add_label_region (layout->scene, band, pfo_layout_row (layout, row)->key, text->str);
}

void
pfo_dots_draw (PfoLayout *layout)
{
  PfoTextStyle style = { .scale = PFO_SMALL_TEXT, .align = PFO_ALIGN_END };
  PfoRows rows = row_form;
  double widest = 0;
  Scale scale;

  pfo_legend_draw (layout);
  pfo_rows_place (layout, &rows, layout->spec->rows->len);
  if (rows.n_shown == 0)
    return;

  g_autofree PfoRowRange *ranges = pfo_layout_find_ranges (layout, rows.n_shown);
  g_auto (GStrv) texts = g_new0 (char *, rows.n_shown + 1);
  PfoRect plot = rows.plot;

  for (guint row = 0; row < rows.n_shown; row++)
    widest = fmax (widest,
                   pfo_scene_measure (layout->scene, texts[row] = pfo_layout_dup_range (layout, &ranges[row]), style));

  PfoRect figures = pfo_rect_take_right (&plot, fmin (widest + FIGURE_GAP * layout->em, plot.width / 2));

  init_scale (&scale, layout, ranges, rows.n_shown, plot);
  draw_axes (layout, &rows, &scale);
  pfo_rows_draw_labels (layout, &rows);
  for (guint row = 0; row < rows.n_shown; row++)
    {
      PfoRect band = pfo_rows_get_band (&rows, row);

      if (ranges[row].most != PFO_CHART_NONE)
        draw_bar (layout, &scale, band, pfo_layout_item (layout, ranges[row].most)->value);
      pfo_layout_add_whole_text (layout, texts[row], style, figures.x + figures.width, pfo_rect_middle (band),
                                 figures.width);
      add_row_region (layout, band, row);
    }
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    if (pfo_layout_item (layout, i)->row < rows.n_shown && !isnan (pfo_layout_item (layout, i)->value))
      draw_dot (layout, &scale, pfo_rows_get_band (&rows, pfo_layout_item (layout, i)->row), i);
}
