#include "analysis/compare/pfo-statistics.h"

#include <math.h>
#include <stdlib.h>

void
pfo_moments_add (PfoMoments *moments, double value)
{
  double step = value - moments->mean;

  moments->mean += step / ++moments->n;
  moments->squares += step * (value - moments->mean);
}

/* The continued fraction of the incomplete beta function, by Lentz's method. */
static double
beta_fraction (double a, double b, double x)
{
  double c = 1, d = 1 / (1 - (a + b) * x / (a + 1)), fraction = d;

  for (int m = 1; m < 300; m++)
    {
      double even = m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m));
      double odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1));

      d = 1 / (1 + even * d);
      c = 1 + even / c;
      fraction *= c * d;
      d = 1 / (1 + odd * d);
      c = 1 + odd / c;
      fraction *= c * d;
      if (fabs (c * d - 1) < 1e-10)
        break;
    }
  return fraction;
}

/* Newton's method on log P against log t, which is concave and in the tail nearly straight. */
double
pfo_student_quantile (double level, double freedom)
{
  int sign;
  const double a = freedom / 2;
  const double log_beta = lgamma_r (a, &sign) + log (G_PI) / 2 - lgamma_r (a + 0.5, &sign);
  double t = sqrt (-2 * log (level));

  for (int i = 0; i < 50; i++)
    {
      double x = freedom / (freedom + t * t), rest = t * t / (freedom + t * t);
      double front = exp (a * log (x) + log (rest) / 2 - log_beta); /* also t times the density */
      double tail = x < (a + 1) / (a + 2.5) ? front * beta_fraction (a, 0.5, x) / a
                                            : 1 - 2 * front * beta_fraction (0.5, a, rest);
      double step = log (tail / level) * tail / (2 * front);

      t *= exp (step);
      if (fabs (step) < 1e-5)
        break;
    }
  return t;
}

double
pfo_moments_margin (const PfoMoments *moments)
{
  if (moments->n < 2)
    return NAN;
  return pfo_student_quantile (0.05, moments->n - 1) * sqrt (moments->squares / (moments->n - 1) / moments->n);
}

double
pfo_welch_margin (const PfoMoments *a, double least_variance_a, const PfoMoments *b, double least_variance_b,
                  double level)
{
  double error_a = fmax (a->squares / (a->n - 1), least_variance_a) / a->n;
  double error_b = fmax (b->squares / (b->n - 1), least_variance_b) / b->n;
  double error = error_a + error_b, part_a, part_b;

  if (!(error > 0))
    return 0;
  part_a = error_a / error;
  part_b = error_b / error;
  return pfo_student_quantile (level, 1 / (part_a * part_a / (a->n - 1) + part_b * part_b / (b->n - 1))) * sqrt (error);
}

static int
compare_doubles (const void *pa, const void *pb)
{
  double a = *(const double *) pa, b = *(const double *) pb;

  return (a > b) - (a < b);
}

double
pfo_median (double *values, guint n)
{
  qsort (values, n, sizeof *values, compare_doubles);
  return (values[(n - 1) / 2] + values[n / 2]) / 2;
}
