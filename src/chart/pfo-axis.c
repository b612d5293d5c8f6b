#include "chart/pfo-axis.h"

#include <glib/gi18n.h>

#define ROUNDING 1e-9
#define MIN_TICKS 3

static double
count_steps (double from, double to, double spacing)
{
  return fmin (fmax (floor (fabs (to - from) / spacing), 1), 10);
}

static double
round_step (double span, double max_steps)
{
  double rough = span / max_steps, power = pow (10, floor (log10 (rough)));
  double digit = rough / power - ROUNDING;

  return power * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

/* One figure alone, or figures that differ only by rounding, still need a scale. */
static void
ensure_span (double *min, double *max)
{
  if (!isfinite (*max - *min))
    *min = *max = 0;
  if (*max - *min > fmax (fabs (*max) * ROUNDING, 1e-100))
    return;

  double margin = fabs (*max) > 1e-100 ? fabs (*max) / 10 : 1;

  *max += margin;
  if (*min != 0)
    *min -= margin;
}

static void
set_ticks (PfoAxis *axis, double step)
{
  double first = ceil (axis->min / step - ROUNDING);

  axis->n_ticks = 0;
  for (guint i = 0; i < PFO_AXIS_MAX_TICKS && first + i <= axis->max / step + ROUNDING; i++)
    axis->ticks[axis->n_ticks++] = (first + i) * step;
}

void
pfo_axis_init (PfoAxis *axis, PfoChartUnit unit, double min, double max, double from, double to, double spacing)
{
  ensure_span (&min, &max);
  *axis = (PfoAxis){ .min = min, .max = max, .from = from, .to = to, .unit = unit };
  set_ticks (axis, round_step (max - min, count_steps (from, to, spacing)));
  /* One tick is no scale. Labels that would then collide are left out when they are drawn. */
  if (axis->n_ticks < MIN_TICKS)
    set_ticks (axis, round_step (max - min, 2 * MIN_TICKS));
}

void
pfo_axis_init_round (PfoAxis *axis, PfoChartUnit unit, double min, double max, double from, double to, double spacing)
{
  ensure_span (&min, &max);

  double step = round_step (max - min, count_steps (from, to, spacing));

  *axis = (PfoAxis){ .from = from, .to = to, .unit = unit };
  axis->min = floor (min / step + ROUNDING) * step;
  axis->max = ceil (max / step - ROUNDING) * step;
  set_ticks (axis, step);
}

void
pfo_axis_init_log (PfoAxis *axis, PfoChartUnit unit, double min, double max, double from, double to, double spacing)
{
  if (max <= min)
    max = 2 * min;

  double stride = ceil (log2 (max / min) / count_steps (from, to, spacing)), first = ceil (log2 (min) - ROUNDING);

  *axis = (PfoAxis){ .min = min, .max = max, .from = from, .to = to, .unit = unit, .is_log = TRUE };
  for (guint i = 0; i < PFO_AXIS_MAX_TICKS && first + i * stride <= log2 (max) + ROUNDING; i++)
    axis->ticks[axis->n_ticks++] = exp2 (first + i * stride);
}

double
pfo_axis_place (const PfoAxis *axis, double value)
{
  double part = axis->is_log ? log (value / axis->min) / log (axis->max / axis->min)
                             : (value - axis->min) / (axis->max - axis->min);

  return axis->from + fmin (fmax (part, 0), 1) * (axis->to - axis->from);
}

/* One prefix serves the whole axis. */
static const char *
choose_format (const PfoAxis *axis, double *scale)
{
  double size = fmax (fabs (axis->min), fabs (axis->max));

  *scale = 1;
  switch (axis->unit)
    {
    case PFO_CHART_UNIT_PERCENT:
      return _ ("%s%%");
    case PFO_CHART_UNIT_FACTOR:
      return "%s×";
    case PFO_CHART_UNIT_SECONDS:
      *scale = size < 1e-3 ? 1e-6 : size < 1 ? 1e-3 : 1;
      return size < 1e-3 ? _ ("%s µs") : size < 1 ? _ ("%s ms") : _ ("%s s");
    case PFO_CHART_UNIT_COUNT:
      *scale = size >= 1e12 ? 1e12 : size >= 1e9 ? 1e9 : size >= 1e6 ? 1e6 : size >= 1e4 ? 1e3 : 1;
      return size >= 1e12 ? "%s T" : size >= 1e9 ? "%s G" : size >= 1e6 ? "%s M" : size >= 1e4 ? "%s k" : "%s";
    case PFO_CHART_UNIT_PLAIN:
      break;
    }
  return "%s";
}

static int
count_decimals (double value)
{
  int decimals = 0;

  for (; decimals < 9 && fabs (value - round (value)) > 1e-6; decimals++)
    value *= 10;
  return decimals;
}

char *
pfo_axis_dup_label (const PfoAxis *axis, guint tick)
{
  double scale;
  const char *format = choose_format (axis, &scale);
  double value = axis->ticks[tick] / scale;
  int decimals = count_decimals (value);

  if (value == 0)
    return g_strdup ("0");
  for (guint i = 0; i < axis->n_ticks && !axis->is_log; i++)
    decimals = MAX (decimals, count_decimals (axis->ticks[i] / scale));

  g_autofree char *number = g_strdup_printf ("%s%.*f", value < 0 ? "−" : "", decimals, fabs (value));

  return g_strdup_printf (format, number);
}

void
pfo_axis_draw_horizontal (const PfoAxis *axis, PfoScene *scene, PfoRect plot, PfoRect bounds)
{
  PfoTextStyle style = { .scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE, .align = PFO_ALIGN_CENTER };
  double em = scene->theme.font_size, bottom = plot.y + plot.height, free_from = bounds.x;

  for (guint i = 0; i < axis->n_ticks; i++)
    {
      g_autofree char *label = pfo_axis_dup_label (axis, i);
      double x = pfo_axis_place (axis, axis->ticks[i]), half = pfo_scene_measure (scene, label, style) / 2;
      double centre = fmin (fmax (x, bounds.x + half), bounds.x + bounds.width - half);

      pfo_scene_add_line (scene, x, plot.y, x, bottom, scene->theme.grid, pfo_scene_hairline (scene));
      if (centre - half < free_from - ROUNDING || bottom + PFO_AXIS_HEIGHT * em > bounds.y + bounds.height + 1)
        continue;
      pfo_scene_add_text (scene, label, style, centre, bottom + 0.95 * em, bounds.width);
      free_from = centre + half + em / 2;
    }
}

void
pfo_axis_draw_vertical (const PfoAxis *axis, PfoScene *scene, PfoRect plot, PfoRect bounds)
{
  PfoTextStyle style = { .scale = PFO_AXIS_TEXT_SCALE, .is_dim = TRUE, .align = PFO_ALIGN_END };
  double em = scene->theme.font_size, right = plot.x - em / 2, last = -INFINITY;

  for (guint i = 0; i < axis->n_ticks; i++)
    {
      g_autofree char *label = pfo_axis_dup_label (axis, i);
      double y = pfo_axis_place (axis, axis->ticks[i]);

      pfo_scene_add_line (scene, plot.x, y, plot.x + plot.width, y, scene->theme.grid, pfo_scene_hairline (scene));
      if (fabs (y - last) < 1.1 * em || pfo_scene_measure (scene, label, style) > right - bounds.x)
        continue;
      pfo_scene_add_text (scene, label, style, right, y, INFINITY);
      last = y;
    }
}
