/* Steps from one total to another. They run downwards, so that long names have room. */
#include "chart/pfo-layout.h"

#include <glib/gi18n.h>

#define BAR_PART 0.66
#define FIGURE_GAP 0.45

/* Where all levels lie above this part of the highest, the axis starts near them, and totals are drawn broken. */
#define ZOOM_THRESHOLD 0.5

static const PfoRows row_form = { .min_height = 1.3, .max_height = 3.2, .has_axis = TRUE };

typedef struct
{
  guint32 item; /* PFO_CHART_NONE where several are folded into one */
  double from, to;
  gboolean is_total;
} Step;

static double
measure_waterfall (const PfoLayout *layout)
{
  return pfo_rows_measure (layout, &row_form, 1.65);
}

/* Steps that do not fit become one, since leaving them out would break the sum. */
static void
fold_steps (GArray *steps, guint n_fitting)
{
  guint end = steps->len - g_array_index (steps, Step, steps->len - 1).is_total;

  if (steps->len <= n_fitting || n_fitting < 3)
    return;

  guint first = end - (steps->len - n_fitting) - 1;
  Step folded = { PFO_CHART_NONE, g_array_index (steps, Step, first - 1).to, g_array_index (steps, Step, end - 1).to,
                  FALSE };

  g_array_remove_range (steps, first + 1, end - first - 1);
  g_array_index (steps, Step, first) = folded;
}

static GArray *
list_steps (const PfoLayout *layout)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (Step));
  double level = 0;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);
      Step step = { .item = i, .from = item->is_total ? 0 : level, .is_total = item->is_total };

      if (item->is_total && layout->state->omits_totals && layout->spec->items->len > 2)
        continue;
      level = step.to = step.from + (isnan (item->value) ? 0 : item->value);
      g_array_append_val (steps, step);
    }
  fold_steps (steps, pfo_rows_count_fitting (layout, &row_form));
  return steps;
}

static void
init_axis (PfoAxis *axis, const PfoLayout *layout, const PfoRows *rows, const GArray *steps)
{
  double figures = pfo_layout_measure_figures (layout, G_MAXUINT, PFO_TEXT (.scale = PFO_SMALL_TEXT, .is_bold = TRUE));
  double length = fmax (rows->plot.width - figures - 2 * FIGURE_GAP * layout->em, rows->plot.width / 2);
  double min = INFINITY, max = 0;

  for (guint i = 0; i < steps->len; i++)
    {
      const Step *step = &g_array_index (steps, Step, i);

      min = fmin (min, step->is_total ? step->to : fmin (step->from, step->to));
      max = fmax (max, fmax (step->from, step->to));
    }
  min = min > ZOOM_THRESHOLD * max && min < max && min > 0 ? min - 0.3 * (max - min) : fmin (min, 0);
  pfo_axis_init (axis, layout->spec->unit, min, max, rows->plot.x, rows->plot.x + length,
                 PFO_AXIS_SPACING * layout->em);
}

static void
draw_break (const PfoLayout *layout, PfoRect bar)
{
  double em = layout->em;

  for (guint i = 0; i < 2 && bar.width > 2 * em; i++)
    pfo_scene_add_line (layout->scene, bar.x + (0.5 + 0.45 * i) * em, bar.y + bar.height + 1,
                        bar.x + (0.9 + 0.45 * i) * em, bar.y - 1, layout->scene->theme.background, 0.17 * em);
}

static char *
draw_folded_label (const PfoLayout *layout, const PfoRows *rows, guint place, const Step *step)
{
  /* It gives no count, since one of the folded steps may already stand for many rows. */
  pfo_rows_draw_label (layout, rows, place, &(PfoChartRow){ .label = _ ("Other changes") }, FALSE);
  return pfo_chart_spec_dup_change (layout->spec, step->to - step->from);
}

static char *
draw_item_label (const PfoLayout *layout, const PfoRows *rows, guint place, const Step *step)
{
  guint32 row = pfo_layout_item (layout, step->item)->row;

  if (row < layout->spec->rows->len)
    pfo_rows_draw_label (layout, rows, place, pfo_layout_row (layout, row), step->is_total);
  pfo_scene_add_element_region (layout->scene, pfo_rows_get_band (rows, place), layout->spec, step->item);
  return pfo_chart_spec_dup_text (layout->spec, step->item);
}

static void
draw_step (const PfoLayout *layout, const PfoRows *rows, const PfoAxis *axis, guint place, const Step *step)
{
  PfoScene *scene = layout->scene;
  gboolean is_folded = step->item == PFO_CHART_NONE;
  g_autofree char *figure = (is_folded ? draw_folded_label : draw_item_label) (layout, rows, place, step);
  PfoRect band = pfo_rows_get_band (rows, place);
  double from = pfo_axis_place (axis, step->from), to = pfo_axis_place (axis, step->to), y = pfo_rect_middle (band);
  PfoRect bar = { fmin (from, to), y - BAR_PART * band.height / 2, fmax (fabs (to - from), 1), BAR_PART * band.height };
  double text_x = bar.x + bar.width + FIGURE_GAP * layout->em;

  if (place + 1 < rows->n_shown)
    pfo_scene_add_line (scene, to, bar.y + bar.height, to, bar.y + band.height, scene->theme.dim_text,
                        pfo_scene_hairline (scene));
  pfo_scene_add_painted (scene, bar,
                         is_folded ? PFO_PAINT (NEUTRAL, 0) : pfo_chart_spec_get_paint (layout->spec, step->item), 0);
  if (step->is_total && axis->min > 0)
    draw_break (layout, bar);
  pfo_scene_add_text (scene, figure, PFO_TEXT (.scale = PFO_SMALL_TEXT, .is_bold = step->is_total), text_x, y,
                      band.x + band.width - text_x);
}

static void
draw_waterfall (PfoLayout *layout)
{
  g_autoptr (GArray) steps = list_steps (layout);
  PfoRows rows = row_form;
  PfoAxis axis;

  pfo_rows_place (layout, &rows, steps->len);
  if (rows.n_shown == 0)
    return;
  init_axis (&axis, layout, &rows, steps);
  pfo_axis_draw_horizontal (&axis, layout->scene, rows.plot, rows.bounds);
  for (guint i = 0; i < rows.n_shown; i++)
    draw_step (layout, &rows, &axis, i, &g_array_index (steps, Step, i));
}

const PfoLayoutKind pfo_waterfall_layout = { measure_waterfall, draw_waterfall };
