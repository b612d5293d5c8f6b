/* Horizontal bars. A few series share each row; more get a column each; still more become dots. */
#include "chart/pfo-layout.h"

/* In font sizes. */
#define ROW_HEIGHT 1.75
#define MIN_ROW_HEIGHT 1.35
#define GROUPED_BAR_HEIGHT 1.0
#define GROUP_GAP 0.55
#define MIN_COLUMN_WIDTH 4.6
#define COLUMN_GAP 0.6
#define HEADING_HEIGHT 1.9
#define FIGURE_GAP 0.4

#define MAX_GROUPED 3
#define ENOUGH_ROWS 8

typedef enum
{
  FORM_GROUPED,
  FORM_COLUMNS,
  FORM_DOTS,
} Form;

static guint
count_series (const PfoLayout *layout)
{
  return MAX (layout->spec->series->len, 1);
}

static double
row_height (const PfoLayout *layout, Form form)
{
  return form == FORM_GROUPED ? fmax (ROW_HEIGHT, count_series (layout) * GROUPED_BAR_HEIGHT + GROUP_GAP) : ROW_HEIGHT;
}

static Form
choose_form (const PfoLayout *layout)
{
  guint n_series = count_series (layout);
  double column = (layout->area.width - pfo_rows_measure_labels (layout)) / n_series;
  double needed = (MIN (layout->spec->rows->len, ENOUGH_ROWS) * row_height (layout, FORM_GROUPED) + 4) * layout->em;
  gboolean columns_fit = column >= MIN_COLUMN_WIDTH * layout->em;

  if (n_series == 1 || (n_series <= MAX_GROUPED && (needed <= layout->area.height || !columns_fit)))
    return FORM_GROUPED;
  return columns_fit ? FORM_COLUMNS : FORM_DOTS;
}

static PfoRows
describe_rows (const PfoLayout *layout, Form form)
{
  gboolean is_group = form == FORM_GROUPED && count_series (layout) > 1;

  return (PfoRows){ .min_height = is_group ? 0.95 * row_height (layout, form) : MIN_ROW_HEIGHT,
                    .max_height = 1.8 * row_height (layout, form),
                    .has_axis = form != FORM_COLUMNS };
}

static double
measure_bars (const PfoLayout *layout)
{
  Form form = choose_form (layout);
  PfoRows rows = describe_rows (layout, form);
  double top = form == FORM_COLUMNS        ? HEADING_HEIGHT * layout->em
               : count_series (layout) > 1 ? pfo_legend_measure (layout)
                                           : 0;

  return top + pfo_rows_measure (layout, &rows, row_height (layout, form));
}

static gboolean
is_shown (const PfoLayout *layout, const PfoRows *rows, const PfoChartItem *item)
{
  return item->row < rows->n_shown && item->series < count_series (layout);
}

static void
find_range (const PfoLayout *layout, const PfoRows *rows, double *min, double *max)
{
  *min = *max = 0;
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (!is_shown (layout, rows, item))
        continue;
      *min = fmin (*min, fmin (item->value, item->low));
      *max = fmax (*max, fmax (item->value, item->high));
    }
}

/* `slot` is all the room of one bar and its figure. */
static void
draw_bar (const PfoLayout *layout, guint32 index, const PfoAxis *axis, PfoRect slot, double thickness,
          PfoTextStyle style)
{
  const PfoChartItem *item = pfo_layout_item (layout, index);
  g_autofree char *text = pfo_chart_spec_dup_text (layout->spec, index);
  double zero = pfo_axis_place (axis, 0), y = pfo_rect_middle (slot), end = zero;

  if (!isnan (item->value))
    {
      double tip = pfo_axis_place (axis, item->value);
      PfoRect bar = { fmin (zero, tip), y - thickness / 2, fmax (fabs (tip - zero), item->value != 0), thickness };

      pfo_scene_add_painted (layout->scene, bar, pfo_chart_spec_get_paint (layout->spec, index), 0.15 * layout->em);
      end = fmax (zero, tip);
    }
  if (item->low < item->high)
    {
      end = fmax (end, pfo_axis_place (axis, item->high));
      pfo_layout_add_whisker (layout, pfo_axis_place (axis, item->low), pfo_axis_place (axis, item->high), y,
                              thickness / 2, layout->scene->theme.text);
    }
  end += FIGURE_GAP * layout->em;
  style.is_dim = isnan (item->value);
  pfo_scene_add_text (layout->scene, text, style, end, y, slot.x + slot.width - end);
  pfo_scene_add_element_region (layout->scene, slot, layout->spec, index);
}

/* The room to keep after the longest bar. Words that stand for an absent figure start at zero and need none. */
static double
measure_figures (const PfoLayout *layout, const PfoRows *rows, PfoTextStyle style)
{
  double widest = 0;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    if (is_shown (layout, rows, pfo_layout_item (layout, i)) && !isnan (pfo_layout_item (layout, i)->value))
      {
        g_autofree char *text = pfo_chart_spec_dup_text (layout->spec, i);

        widest = fmax (widest, pfo_scene_measure (layout->scene, text, style));
      }
  return widest + FIGURE_GAP * layout->em;
}

static void
draw_grouped (const PfoLayout *layout, const PfoRows *rows, double min, double max)
{
  guint n_series = count_series (layout);
  double pitch = n_series > 1 ? (rows->height - GROUP_GAP * layout->em) / n_series : rows->height;
  PfoTextStyle style = { .scale = n_series > 1 ? 0.78 : PFO_SMALL_TEXT };
  double length = fmax (rows->plot.width - measure_figures (layout, rows, style), rows->plot.width / 2);
  PfoAxis axis;

  pfo_axis_init (&axis, layout->spec->unit, min, max, rows->plot.x, rows->plot.x + length,
                 PFO_AXIS_SPACING * layout->em);
  pfo_axis_draw_horizontal (&axis, layout->scene, rows->plot, rows->bounds);
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);
      PfoRect slot = pfo_rows_get_band (rows, item->row);

      if (!is_shown (layout, rows, item))
        continue;
      slot.y += (slot.height - n_series * pitch) / 2 + item->series * pitch;
      slot.height = pitch;
      draw_bar (layout, i, &axis, slot, pitch * (n_series > 1 ? 0.86 : 0.66), style);
    }
}

static void
draw_columns (const PfoLayout *layout, const PfoRows *rows, PfoRect headings, double min, double max)
{
  PfoTextStyle style = { .scale = 0.85 };
  double pitch = rows->plot.width / count_series (layout), width = pitch - COLUMN_GAP * layout->em;
  double length = fmax (width - measure_figures (layout, rows, style), width / 8);

  pfo_scene_add_text (layout->scene, layout->spec->value_label,
                      PFO_TEXT (.scale = 0.85, .is_dim = TRUE, .align = PFO_ALIGN_END), rows->plot.x - 0.8 * layout->em,
                      headings.y + 0.7 * layout->em, rows->labels.width - 0.8 * layout->em);
  for (guint i = 0; i < layout->spec->series->len; i++)
    {
      const PfoChartSeries *series = pfo_layout_series (layout, i);
      PfoRect heading = { rows->plot.x + i * pitch, headings.y, width, headings.height };
      PfoRect rule = { heading.x, heading.y + heading.height - 0.45 * layout->em, width, 0.16 * layout->em };

      pfo_scene_add_text (layout->scene, series->name, PFO_TEXT (.scale = 0.85, .is_bold = TRUE), heading.x,
                          heading.y + 0.7 * layout->em, width);
      pfo_scene_add_painted (layout->scene, rule, series->paint, 0);
      pfo_scene_add_label_region (layout->scene, heading, series->key, series->name);
    }
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);
      PfoRect slot = pfo_rows_get_band (rows, item->row);
      PfoAxis axis;

      if (!is_shown (layout, rows, item))
        continue;
      slot.x += item->series * pitch;
      slot.width = width;
      pfo_axis_init (&axis, layout->spec->unit, min, max, slot.x, slot.x + length, INFINITY);
      draw_bar (layout, i, &axis, slot, 0.62 * slot.height, style);
    }
}

static void
draw_dots (const PfoLayout *layout, const PfoRows *rows, double min, double max)
{
  double radius = 0.3 * layout->em;
  PfoAxis axis;

  pfo_axis_init_round (&axis, layout->spec->unit, min, max, rows->plot.x + radius,
                       rows->plot.x + rows->plot.width - radius, PFO_AXIS_SPACING * layout->em);
  pfo_axis_draw_horizontal (&axis, layout->scene, rows->plot, rows->bounds);
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (!is_shown (layout, rows, item) || isnan (item->value))
        continue;

      /* Each series has its own height in the row, so that equal figures do not hide each other. */
      PfoRect band = pfo_rows_get_band (rows, item->row);
      double y = pfo_rect_middle (band) + ((item->series + 0.5) / count_series (layout) - 0.5) * 0.45 * band.height;
      double x = pfo_axis_place (&axis, item->value);
      PfoColor color = pfo_layout_item_color (layout, i);

      color.alpha = 0.85F;
      pfo_scene_add_dot (layout->scene, x, y, radius, color);
      pfo_scene_add_element_region (layout->scene, (PfoRect){ x - radius, y - radius, 2 * radius, 2 * radius },
                                    layout->spec, i);
    }
}

static void
draw_bars (PfoLayout *layout)
{
  Form form = choose_form (layout);
  PfoRows rows = describe_rows (layout, form);
  PfoRect headings = { 0 };
  double min, max;

  if (form == FORM_COLUMNS)
    headings = pfo_rect_take_top (&layout->area, HEADING_HEIGHT * layout->em);
  else if (count_series (layout) > 1)
    pfo_legend_draw (layout);
  pfo_rows_place (layout, &rows, layout->spec->rows->len);
  if (rows.n_shown == 0)
    return;
  pfo_rows_draw_labels (layout, &rows);
  find_range (layout, &rows, &min, &max);

  if (form == FORM_GROUPED)
    draw_grouped (layout, &rows, min, max);
  else if (form == FORM_COLUMNS)
    draw_columns (layout, &rows, headings, min, max);
  else
    draw_dots (layout, &rows, min, max);
}

const PfoLayoutKind pfo_bars_layout = { measure_bars, draw_bars };
