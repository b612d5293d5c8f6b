/* Horizontal bars. A few series share each row; more become dots on one bar; still more become a strip of upright bars.
 */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

/* In font sizes. */
#define ROW_HEIGHT 1.75
#define MIN_ROW_HEIGHT 1.35
#define GROUPED_BAR_HEIGHT 1.0
#define GROUP_GAP 0.55

#define COLUMN_GAP 0.6
#define HEADING_HEIGHT 1.9
#define FIGURE_GAP 0.4
#define MIN_RANGE_WIDTH 10

#define MAX_GROUPED 3
#define MAX_DOTTED 8
#define ENOUGH_ROWS 6
#define RANGE_PART 0.34
#define PALENESS 0.55

typedef enum
{
  FORM_GROUPED,
  FORM_DOTS,
  FORM_STRIPS,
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
  double needed = (MIN (layout->spec->rows->len, ENOUGH_ROWS) * row_height (layout, FORM_GROUPED) + 4) * layout->em;

  if (n_series == 1 || (n_series <= MAX_GROUPED && needed <= layout->area.height))
    return FORM_GROUPED;
  return n_series <= MAX_DOTTED ? FORM_DOTS : FORM_STRIPS;
}

static PfoRows
describe_rows (const PfoLayout *layout, Form form)
{
  gboolean is_group = form == FORM_GROUPED && count_series (layout) > 1;

  return (PfoRows){ .min_height = is_group ? 0.95 * row_height (layout, form) : MIN_ROW_HEIGHT,
                    .max_height = 1.8 * row_height (layout, form),
                    .has_axis = form == FORM_GROUPED,
                    .remark = form == FORM_STRIPS ? _ ("Each strip has its own scale, from zero") : NULL };
}

static double
measure_bars (const PfoLayout *layout)
{
  Form form = choose_form (layout);
  PfoRows rows = describe_rows (layout, form);
  double top = form != FORM_GROUPED        ? HEADING_HEIGHT * layout->em
               : count_series (layout) > 1 ? pfo_legend_measure (layout)
                                           : 0;

  return form == FORM_DOTS ? pfo_dots_measure (layout)
                           : top + pfo_rows_measure (layout, &rows, row_height (layout, form));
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
  if (!pfo_layout_add_whole_text (layout, text, style, end, y, slot.x + slot.width - end) && isnan (item->value))
    pfo_layout_add_whole_text (layout, "–", style, end, y, slot.x + slot.width - end);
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
draw_value_heading (const PfoLayout *layout, const PfoRows *rows, PfoRect headings)
{
  pfo_scene_add_text (layout->scene, layout->spec->value_label,
                      PFO_TEXT (.scale = 0.85, .is_dim = TRUE, .align = PFO_ALIGN_END), rows->plot.x - 0.8 * layout->em,
                      pfo_rect_middle (headings), rows->labels.width - 0.8 * layout->em);
}

/* A bar to the least figure of each row, which goes on paler to the most. All share one scale. */
static void
draw_ranges (const PfoLayout *layout, const PfoRows *rows, const PfoRowRange *ranges, PfoRect area, double max)
{
  PfoScene *scene = layout->scene;
  PfoTextStyle style = { .scale = 0.85 };
  g_auto (GStrv) texts = g_new0 (char *, rows->n_shown + 1);
  double gap = FIGURE_GAP * layout->em, widest = 0;
  PfoAxis axis;

  for (guint row = 0; row < rows->n_shown; row++)
    widest = fmax (widest, pfo_scene_measure (scene, texts[row] = pfo_layout_dup_range (layout, &ranges[row]), style));
  pfo_axis_init (&axis, layout->spec->unit, 0, max, area.x, area.x + fmax (area.width - widest - gap, 0), INFINITY);
  for (guint row = 0; row < rows->n_shown; row++)
    {
      double y = pfo_rect_middle (pfo_rows_get_band (rows, row)), end = area.x;
      PfoRect bar = { area.x, y - 0.31 * rows->height, 0, 0.62 * rows->height };

      if (ranges[row].most != PFO_CHART_NONE)
        {
          PfoColor color = pfo_theme_get_crowd_color (&scene->theme);

          end = pfo_axis_place (&axis, pfo_layout_item (layout, ranges[row].most)->value);
          bar.width = end - area.x;
          pfo_scene_add_box (scene, bar, pfo_color_mix (color, scene->theme.background, PALENESS), 0);
          bar.width = pfo_axis_place (&axis, pfo_layout_item (layout, ranges[row].least)->value) - area.x;
          pfo_scene_add_box (scene, bar, color, 0);
        }
      pfo_layout_add_whole_text (layout, texts[row], style, end + gap, y, area.x + area.width - end - gap);
    }
}

/* Each strip has its own scale from zero, or all but the first few would be flat. */
static void
draw_strips (const PfoLayout *layout, const PfoRows *rows, PfoRect headings, double max)
{
  PfoScene *scene = layout->scene;
  g_autofree PfoRowRange *ranges = pfo_layout_find_ranges (layout, rows->n_shown);
  guint n_series = count_series (layout);
  PfoRect strips = rows->plot;
  PfoRect bars = pfo_rect_take_left (
      &strips, fmin (fmax (RANGE_PART * strips.width, MIN_RANGE_WIDTH * layout->em), strips.width / 2));
  PfoRect corner = pfo_rect_take_left (&headings, strips.x - headings.x);
  double pitch = strips.width / n_series, width = fmin (0.8 * pitch, layout->em);

  pfo_rect_take_right (&bars, COLUMN_GAP * layout->em);
  draw_ranges (layout, rows, ranges, bars, max);
  draw_value_heading (layout, rows, pfo_rect_take_left (&corner, rows->labels.width));
  pfo_column_names_draw (layout, FALSE, headings, pitch, corner);
  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (!is_shown (layout, rows, item))
        continue;

      PfoRect slot = { strips.x + item->series * pitch, pfo_rows_get_band (rows, item->row).y, pitch, rows->height };
      double part = item->value > 0 ? item->value / pfo_layout_item (layout, ranges[item->row].most)->value : 0;
      double height = part > 0 ? fmax (0.76 * slot.height * part, 1) : 0;
      PfoColor color = pfo_layout_placed_color (layout, i, n_series);

      pfo_scene_add_box (scene,
                         (PfoRect){ slot.x + (pitch - width) / 2, slot.y + 0.88 * slot.height - height, width, height },
                         pfo_color_mix (color, scene->theme.background, scene->theme.is_high_contrast ? 0 : 0.3), 0);
      pfo_scene_add_element_region (scene, slot, layout->spec, i);
    }
}

static void
draw_bars (PfoLayout *layout)
{
  Form form = choose_form (layout);
  PfoRows rows = describe_rows (layout, form);
  PfoRect headings = { 0 };
  double min, max;

  if (form == FORM_DOTS)
    {
      pfo_dots_draw (layout);
      return;
    }
  if (form == FORM_STRIPS)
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
  else
    draw_strips (layout, &rows, headings, max);
}

const PfoLayoutKind pfo_bars_layout = { measure_bars, draw_bars };
