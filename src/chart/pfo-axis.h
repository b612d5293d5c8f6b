/* A scale from figures to positions, with round ticks. */
#pragma once

#include "chart/pfo-scene-build.h"

#define PFO_AXIS_MAX_TICKS 24

typedef struct
{
  double min, max;
  double from, to; /* the positions of `min` and `max` */
  gboolean is_log;
  PfoChartUnit unit;
  double ticks[PFO_AXIS_MAX_TICKS];
  guint n_ticks;
} PfoAxis;

/* Covers `min` to `max` exactly, with ticks at multiples of 1, 2 or 5 that lie at least `spacing` apart. */
void pfo_axis_init (PfoAxis *axis, PfoChartUnit unit, double min, double max, double from, double to, double spacing);

/* The same, widened to end on ticks. */
void pfo_axis_init_round (PfoAxis *axis, PfoChartUnit unit, double min, double max, double from, double to,
                          double spacing);

/* Ticks at powers of two. `min` must be above 0. */
void pfo_axis_init_log (PfoAxis *axis, PfoChartUnit unit, double min, double max, double from, double to,
                        double spacing);

/* Clamped to the axis. */
double pfo_axis_place (const PfoAxis *axis, double value);

char *pfo_axis_dup_label (const PfoAxis *axis, guint tick);

/* Grid lines across `plot`, with labels below it or to its left. Labels stay within `bounds`. */
void pfo_axis_draw_horizontal (const PfoAxis *axis, PfoScene *scene, PfoRect plot, PfoRect bounds);
void pfo_axis_draw_vertical (const PfoAxis *axis, PfoScene *scene, PfoRect plot, PfoRect bounds);

/* In font sizes. */
#define PFO_AXIS_HEIGHT 1.6
#define PFO_AXIS_SPACING 5.0
#define PFO_AXIS_UPRIGHT_SPACING 2.2
#define PFO_AXIS_TEXT_SCALE 0.88
