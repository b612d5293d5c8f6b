#pragma once

#include <glib.h>

/* A few measurements of one thing. Start from zeros. */
typedef struct
{
  guint n;
  double mean;
  double squares; /* about the mean */
} PfoMoments;

void pfo_moments_add (PfoMoments *moments, double value);

static inline double
pfo_moments_variance (const PfoMoments *moments)
{
  return moments->squares / (moments->n - 1);
}

/* Half the width of the mean's 95% interval; NAN with fewer than two measurements. */
double pfo_moments_margin (const PfoMoments *moments);

/* Half the width of Welch's interval for the difference of two means, at a two-sided `level` such as 0.05. Each side
 * needs two measurements. Its variance is taken as at least `least_variance_a` or `least_variance_b`. */
double pfo_welch_margin (const PfoMoments *a, double least_variance_a, const PfoMoments *b, double least_variance_b,
                         double level);

/* The t that |T| exceeds with probability `level`, for any real number of degrees of freedom from 1 up. */
double pfo_student_quantile (double level, double freedom);

/* Turns the median absolute deviation of normal data into their standard deviation. */
#define PFO_MAD_SCALE 1.4826

/* Reorders `values`. */
double pfo_median (double *values, guint n);
