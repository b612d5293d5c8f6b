/* The runs of a study in order of speed, and the one that every page singles out. */
#pragma once

#include "analysis/compare/pfo-compare.h"

typedef struct
{
  guint focus;            /* the run to compare with the baseline; the baseline only where it is alone */
  guint fastest, slowest; /* of the runs that did not fail, the baseline too; PFO_NONE where none can be told */
  double spread;          /* between those two, in percent of the baseline */
  gboolean by_elapsed;    /* wall time decided; else the basis's total */
  gboolean all_but_equal; /* the spread is below PFO_NEGLIGIBLE_PERCENT: call no run the winner */
  gboolean all_in_noise;  /* every run was tested, and neither it nor a large function is beyond noise */
} PfoRanking;

#define PFO_NEGLIGIBLE_PERCENT 1.0

/* The focus is the run furthest from the baseline, where a change beyond noise goes before one within it, and a run
 * that failed comes last. Where all are within noise, it is the run in which a function changed most beyond noise.
 * With nothing but shares, it is the run in which most cost moved between functions.
 * `basis` may be PFO_BASIS_AUTO. */
PfoRanking pfo_rank_runs (const PfoMatching *matching, PfoBasis basis);
