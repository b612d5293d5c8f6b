/* A stacked column for each run of a series, under a flag for each step. */
#include "chart/pfo-layout.h"

/* In font sizes. */
#define PLOT_HEIGHT 15.0
#define TICK_LABEL_WIDTH 4.2
#define FLAG_HEIGHT 1.5
#define FLAG_PADDING 0.4
#define LEAST_SPACED_PITCH 0.5 /* closer columns touch, since gaps would be all that one sees */
#define MAX_COLUMN_WIDTH 4.0

#define MAX_FLAG_LANES 4

/* A run above this many times the third highest is cut, so that one accident does not flatten the rest. */
#define HEADROOM 3

typedef struct
{
  guint32 item;
  double x;        /* of its pole */
  double from, to; /* of its text; equal where there is no room for that */
  guint lane;
} Flag;

static const PfoTextStyle flag_style = { .scale = PFO_SMALL_TEXT, .is_bold = TRUE };

static double
measure_history (const PfoLayout *layout)
{
  return pfo_legend_measure (layout) + (PLOT_HEIGHT + 2 * FLAG_HEIGHT + PFO_COLUMN_NAMES_HEIGHT) * layout->em;
}

/* A text may neither cover another in its lane, nor be crossed by the pole of a higher flag or cross a lower text. */
static gboolean
is_free (const GArray *flags, const Flag *flag)
{
  for (guint i = 0; i < flags->len; i++)
    {
      const Flag *other = &g_array_index (flags, Flag, i);

      if (other->from == other->to)
        continue;
      if (other->lane == flag->lane  ? flag->from <= other->to && other->from <= flag->to
          : other->lane > flag->lane ? flag->from < other->x && other->x < flag->to
                                     : other->from < flag->x && flag->x < other->to)
        return FALSE;
    }
  return TRUE;
}

/* The largest steps come first, and so get the room. */
static GArray *
place_flags (const PfoLayout *layout, PfoRect plot, guint max_lanes, guint *n_lanes)
{
  GArray *flags = g_array_new (FALSE, FALSE, sizeof (Flag));

  *n_lanes = 0;
  for (guint32 i = 0; i < layout->spec->items->len && pfo_layout_item (layout, i)->is_total; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);
      double x = plot.x + plot.width * item->row / layout->spec->rows->len;
      double width = pfo_scene_measure (layout->scene, item->text, flag_style) + 2 * FLAG_PADDING * layout->em;
      Flag flag = { i, x, x, x };

      for (guint attempt = 0; attempt < 2 * max_lanes && flag.from == flag.to; attempt++)
        {
          Flag tried = { i, x, attempt % 2 == 0 ? x : x - width, attempt % 2 == 0 ? x + width : x, attempt / 2 };

          if (tried.from >= layout->area.x && tried.to <= plot.x + plot.width && is_free (flags, &tried))
            flag = tried;
        }
      *n_lanes = MAX (*n_lanes, flag.from < flag.to ? flag.lane + 1 : 0);
      g_array_append_val (flags, flag);
    }
  return flags;
}

static void
draw_flag (const PfoLayout *layout, const Flag *flag, PfoRect plot)
{
  PfoScene *scene = layout->scene;
  PfoColor color = pfo_layout_item_color (layout, flag->item);
  double em = layout->em, height = FLAG_HEIGHT * em;
  double top = flag->from < flag->to ? plot.y - (flag->lane + 1) * height : plot.y;
  PfoRect label = { flag->from, top, flag->to - flag->from, height - em / 8 };

  pfo_scene_add_line (scene, flag->x, top, flag->x, plot.y + plot.height, color, 1.5 * pfo_scene_hairline (scene));
  pfo_scene_add_element_region (scene, (PfoRect){ flag->x - em / 3, plot.y, 2 * em / 3, plot.height }, layout->spec,
                                flag->item);
  if (flag->from == flag->to)
    return;
  pfo_scene_add_box (scene, label, pfo_color_mix (scene->theme.background, color, 0.16), 0);
  pfo_scene_add_text (scene, pfo_layout_item (layout, flag->item)->text, flag_style, label.x + FLAG_PADDING * em,
                      pfo_rect_middle (label), label.width);
  pfo_scene_add_element_region (scene, label, layout->spec, flag->item);
}

static int
compare_heights (gconstpointer a, gconstpointer b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* The highest column; but of the two highest, which may be accidents, no more than the headroom allows. */
static double
find_top (const PfoLayout *layout)
{
  g_autoptr (GArray) heights = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (double)), layout->spec->rows->len);
  double *height = &g_array_index (heights, double, 0);
  guint n = heights->len;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    if (!pfo_layout_item (layout, i)->is_total)
      height[pfo_layout_item (layout, i)->row] += pfo_layout_item (layout, i)->value;
  g_array_sort (heights, compare_heights);
  return fmin (height[n - 1], HEADROOM * height[n - MIN (n, 3)]);
}

static void
draw_columns (const PfoLayout *layout, const PfoAxis *axis, PfoRect plot)
{
  const PfoTheme *theme = &layout->scene->theme;
  double pitch = plot.width / layout->spec->rows->len, level = 0;
  gboolean is_spaced = pitch >= LEAST_SPACED_PITCH * layout->em;
  double gap = is_spaced ? fmax (pitch / 8, pitch - MAX_COLUMN_WIDTH * layout->em) / 2 : 0;

  for (guint32 i = 0; i < layout->spec->items->len; i++)
    {
      const PfoChartItem *item = pfo_layout_item (layout, i);

      if (item->is_total)
        continue;

      /* On whole pixels, or seams would show between columns that touch. */
      double left = round (plot.x + item->row * pitch + gap), right = round (plot.x + (item->row + 1) * pitch - gap);
      double top = pfo_axis_place (axis, level + item->value);
      PfoRect box = { left, top, right - left, pfo_axis_place (axis, level) - top };
      PfoPaint paint = pfo_chart_spec_get_paint (layout->spec, i);

      if (box.width > 0 && box.height > 0)
        pfo_scene_add_painted (layout->scene, box, paint, 0);
      level += item->value;

      /* The last item of a column speaks for all of it. */
      if (item->tooltip == NULL)
        continue;
      if (level > axis->max)
        pfo_scene_add_line (layout->scene, left, top + layout->em / 2, right, top + layout->em / 4, theme->background,
                            layout->em / 5);
      pfo_scene_add_element_region (layout->scene, (PfoRect){ plot.x + item->row * pitch, plot.y, pitch, plot.height },
                                    layout->spec, i);
      level = 0;
    }
}

static void
draw_history (PfoLayout *layout)
{
  double em = layout->em;
  guint n_lanes;
  PfoAxis axis;

  pfo_legend_draw (layout);

  PfoRect plot = layout->area;
  PfoRect corner = pfo_rect_take_left (&plot, TICK_LABEL_WIDTH * em);
  PfoRect names = pfo_rect_take_bottom (&plot, PFO_COLUMN_NAMES_HEIGHT * em);
  pfo_rect_take_bottom (&plot, em / 2);

  g_autoptr (GArray) flags =
      place_flags (layout, plot, (guint) CLAMP (plot.height / (3 * FLAG_HEIGHT * em), 0, MAX_FLAG_LANES), &n_lanes);

  pfo_rect_take_top (&plot, fmax (n_lanes * FLAG_HEIGHT, 0.6) * em);
  if (plot.width < em || plot.height < em)
    return;
  pfo_axis_init_round (&axis, layout->spec->unit, 0, find_top (layout), plot.y + plot.height, plot.y,
                       PFO_AXIS_UPRIGHT_SPACING * em);
  pfo_axis_draw_vertical (&axis, layout->scene, plot, layout->area);
  draw_columns (layout, &axis, plot);
  pfo_column_names_draw (layout, TRUE, names, plot.width / layout->spec->rows->len,
                         (PfoRect){ corner.x, names.y, corner.width, names.height });
  for (guint i = flags->len; i-- > 0;)
    draw_flag (layout, &g_array_index (flags, Flag, i), plot);
}

const PfoLayoutKind pfo_history_layout = { measure_history, draw_history };
