/* Where the level of a series of costs changed, apart from what all series did together. docs/history.md has the
 * method. */
#pragma once

#include <glib.h>

/* A step needs so many points on each side. With fewer it cannot be told from an unlucky run. */
#define PFO_STEP_SUPPORT 3

typedef struct
{
  guint series;
  guint at;               /* the first point after it */
  guint earliest, latest; /* the places that fit the figures nearly as well */
  double before, after;   /* the median cost on each side */
  gboolean is_confirmed;  /* else it lies too near an end of the series */
} PfoStep;

/* `costs` is [series][point], and `whole` the typical sum of a point. Returns an array of PfoStep. */
GArray *pfo_steps_find (const double *const *costs, guint n_series, guint n_points, double whole);
