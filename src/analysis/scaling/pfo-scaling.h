/* How runs with different worker counts scale. docs/scaling.md has the formulas. */
#pragma once

#include "analysis/compare/pfo-compare.h"

typedef struct
{
  const PfoScope *scope;
  guint first, last; /* the runs with the fewest and the most workers */
  PfoBasis basis;    /* seconds or events */
  gboolean weak;
  gboolean by_slowest;    /* a row's time is its slowest thread's, not the mean worker's */
  gboolean by_elapsed;    /* a run's time is its wall time */
  gboolean cpu_only;      /* a run's time is its CPU time over its workers, which cannot see serial code */
  double serial_fraction; /* of Amdahl's law, 0 to 1; NAN where it cannot be fitted */
} PfoScaling;

/* Fails, saying what is needed, unless the runs have times and at least two different worker counts. */
gboolean pfo_scaling_init (PfoScaling *scaling, const PfoScope *scope, PfoScalingTime time, gboolean weak,
                           GError **error);

/* The time that a run is judged by, and the speed-up that it would have without any loss. */
double pfo_scaling_get_time (const PfoScaling *scaling, guint run);
double pfo_scaling_get_ideal (const PfoScaling *scaling, guint run);

double pfo_scaling_get_speedup (const PfoScaling *scaling, guint run);
double pfo_scaling_get_efficiency (const PfoScaling *scaling, guint run);

/* The speed-up that the fitted serial fraction gives. */
double pfo_scaling_predict (const PfoScaling *scaling, double workers);

/* By bucket; NAN where a figure means nothing. */
typedef struct
{
  double *speedup;
  double *efficiency;
  double *potential; /* percent of the run */
} PfoScalingFigures;

/* A loop is measured without its inner loops, so that their potential counts once. */
PfoScalingFigures pfo_scaling_measure (const PfoScaling *scaling, const PfoBuckets *buckets, guint run);
void pfo_scaling_figures_clear (PfoScalingFigures *figures);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoScalingFigures, pfo_scaling_figures_clear)
