#include "analysis/history/pfo-steps.h"

#include <math.h>
#include <string.h>

#include "analysis/compare/pfo-statistics.h"

#define LEVEL 0.05

/* As parts of the whole. The floor keeps the logarithm of a cost near zero from swinging. */
#define FLOOR 0.005
#define LEAST_STEP 0.005
#define LARGE_SERIES 0.01

/* The machine's speed at a point is the median of the largest other series, where there are enough. */
#define MAX_REFERENCES 15
#define LEAST_REFERENCES 3

#define LEAST_DEVIATION 0.002 /* of a logarithm: figures that agree exactly do so by rounding */
#define SPIKE_DEVIATIONS 4
#define LEAST_WINDOW 6
#define LEAST_T 2.5
#define MAX_SPLITS 200

/* The medians of a step are of so many points on each side, so that slow drift stays out of them. */
#define NEAR_POINTS 15

/* A place fits nearly as well where its squares exceed the least by less than so many variances. */
#define PLACE_TOLERANCE 5

typedef struct
{
  const double *costs;
  double *logs;
  double *adjusted;  /* less the machine, and without lone spikes */
  double *residuals; /* `logs` less the level of its segment: this series' view of the machine */
  guint8 *starts;    /* whether a segment starts at that point */
  double typical;
  double level; /* of each test */
  double deviation;
} Series;

typedef struct
{
  Series *all;
  guint n_series, n;
  double whole;
  GPtrArray *references; /* Series */
  double *scratch;
} Search;

typedef struct
{
  guint at;
  double strength; /* t over its threshold */
} Split;

static double
median_of (const Search *search, const double *values, guint from, guint to)
{
  memcpy (search->scratch, values + from, (to - from) * sizeof (double));
  return pfo_median (search->scratch, to - from);
}

static guint
find_end (const Search *search, const Series *series, guint from)
{
  do
    from++;
  while (from < search->n && !series->starts[from]);
  return from;
}

static guint
find_start (const Series *series, guint end)
{
  do
    end--;
  while (!series->starts[end]);
  return end;
}

static double
get_machine (const Search *search, const Series *series, guint point)
{
  double others[MAX_REFERENCES];
  guint n = 0;

  for (guint i = 0; i < search->references->len; i++)
    if (search->references->pdata[i] != series)
      others[n++] = ((const Series *) search->references->pdata[i])->residuals[point];
  return n >= LEAST_REFERENCES ? pfo_median (others, n) : 0;
}

static void
adjust (const Search *search, Series *series)
{
  double *values = series->adjusted;

  for (guint i = 0; i < search->n; i++)
    values[i] = series->logs[i] - get_machine (search, series, i);

  /* From one point to the next, a step disturbs only one difference. */
  for (guint i = 1; i < search->n; i++)
    search->scratch[i - 1] = fabs (values[i] - values[i - 1]);
  series->deviation = fmax (PFO_MAD_SCALE * pfo_median (search->scratch, search->n - 1) / G_SQRT2, LEAST_DEVIATION);

  for (guint i = 1; i + 1 < search->n; i++)
    {
      double bounded = CLAMP (values[i], fmin (values[i - 1], values[i + 1]), fmax (values[i - 1], values[i + 1]));

      if (fabs (values[i] - bounded) > SPIKE_DEVIATIONS * series->deviation)
        values[i] = bounded;
    }
}

static void
fit (const Search *search, Series *series)
{
  for (guint from = 0, to; from < search->n; from = to)
    {
      to = find_end (search, series, from);

      double level = median_of (search, series->adjusted, from, to);

      for (guint i = from; i < to; i++)
        series->residuals[i] = series->logs[i] - level;
    }
}

/* Leaves in `scratch`, at each place, the squares that a split there would explain. */
static Split
scan (const Search *search, const Series *series, guint from, guint to)
{
  PfoMoments all = { 0 };
  guint m = to - from, best = from + 1;
  double sum = 0;

  for (guint i = from; i < to; i++)
    pfo_moments_add (&all, series->adjusted[i]);
  for (guint at = from + 1; at < to; at++)
    {
      sum += series->adjusted[at - 1] - all.mean;
      search->scratch[at] = sum * sum * m / (at - from) / (to - at);
      best = search->scratch[at] > search->scratch[best] ? at : best;
    }

  double pooled = m > 2 ? (all.squares - search->scratch[best]) / (m - 2) : 0;
  double t = sqrt (search->scratch[best] / fmax (pooled, series->deviation * series->deviation));

  return (Split){ best, t > LEAST_T ? t / pfo_student_quantile (series->level, fmax (m - 2, search->n / 3.0)) : 0 };
}

/* Ever shorter windows too, since a step and its revert cancel out in a long one. */
static Split
find_strongest (const Search *search, const Series *series)
{
  Split strongest = { 0 };

  for (guint from = 0, to; from < search->n; from = to)
    {
      to = find_end (search, series, from);
      for (guint length = to - from; length >= 2 && (length == to - from || length >= LEAST_WINDOW); length /= 2)
        for (guint start = from; start < to - length + length / 2; start += length / 2)
          {
            guint first = MIN (start, to - length);
            Split split = scan (search, series, first, first + length);

            strongest = split.strength > strongest.strength ? split : strongest;
          }
    }
  return strongest;
}

/* One step at a time, since a series that steps misleads the others about the machine until it is fitted. */
static void
split_all (const Search *search)
{
  for (guint n_splits = 0; n_splits < MAX_SPLITS; n_splits++)
    {
      Series *chosen = NULL;
      Split strongest = { .strength = 1 };

      for (guint s = 0; s < search->n_series; s++)
        {
          adjust (search, &search->all[s]);

          Split split = find_strongest (search, &search->all[s]);

          if (split.strength > strongest.strength)
            {
              strongest = split;
              chosen = &search->all[s];
            }
        }
      if (chosen == NULL)
        return;
      chosen->starts[strongest.at] = TRUE;
      fit (search, chosen);
    }
}

/* With its neighbours known, each split moves to its best place between them, or goes. */
static void
settle (const Search *search, Series *series)
{
  for (guint at = find_end (search, series, 0), to; at < search->n; at = to)
    {
      to = find_end (search, series, at);

      Split split = scan (search, series, find_start (series, at), to);

      series->starts[at] = FALSE;
      series->starts[split.at] = split.strength > 1;
    }
}

/* Whether the points from `from` on all lie on the side of `middle` that `direction` gives. */
static gboolean
holds (const Series *series, guint from, double middle, double direction)
{
  for (guint i = from; i < from + PFO_STEP_SUPPORT; i++)
    if ((series->adjusted[i] - middle) * direction <= 0)
      return FALSE;
  return TRUE;
}

static gboolean
describe (const Search *search, const Series *series, guint at, PfoStep *step)
{
  guint from = find_start (series, at), to = find_end (search, series, at);
  guint first = at - MIN (at - from, NEAR_POINTS), last = at + MIN (to - at, NEAR_POINTS);
  double low = median_of (search, series->adjusted, first, at), high = median_of (search, series->adjusted, at, last);
  double raw = median_of (search, series->logs, at, last) - median_of (search, series->logs, first, at);
  double rise = high - low, variance = series->deviation * series->deviation;

  step->at = step->earliest = step->latest = at;
  step->before = median_of (search, series->costs, first, at);
  step->after = median_of (search, series->costs, at, last);
  step->is_confirmed = at >= PFO_STEP_SUPPORT && at + PFO_STEP_SUPPORT <= search->n;

  /* The cost itself must have moved, or it was the others that did; and by not much more than its own rise, or the
   * machine's step would be told as the function's. A mean can be moved by a few spikes. */
  if (!(raw / rise > 1.0 / 3 && raw / rise < 3) || fabs (rise) < series->deviation
      || fabs (step->after - step->before) < LEAST_STEP * search->whole)
    return FALSE;

  /* A short segment is a stair where the next goes further, and bad luck where it comes back. */
  if (step->is_confirmed
      && ((at - from < PFO_STEP_SUPPORT && !holds (series, at - PFO_STEP_SUPPORT, low + rise / 2, -rise))
          || (to - at < PFO_STEP_SUPPORT && !holds (series, at, low + rise / 2, rise))))
    return FALSE;
  if (!step->is_confirmed && !(at < PFO_STEP_SUPPORT ? from == 0 : to == search->n && at - from >= PFO_STEP_SUPPORT))
    return FALSE;

  scan (search, series, from, to);
  for (guint place = from + 1; place < to; place++)
    if (search->scratch[at] - search->scratch[place] < PLACE_TOLERANCE * variance)
      {
        step->earliest = MIN (step->earliest, place);
        step->latest = MAX (step->latest, place);
      }
  return TRUE;
}

static void
series_init (const Search *search, Series *series, const double *costs)
{
  double most = 0;

  *series = (Series){ costs, g_new (double, search->n), g_new (double, search->n), g_new (double, search->n),
                      g_new0 (guint8, search->n) };
  for (guint i = 0; i < search->n; i++)
    {
      series->adjusted[i] = series->logs[i] = log (costs[i] + FLOOR * search->whole);
      most = fmax (most, costs[i]);
    }
  series->starts[0] = TRUE;
  series->typical = median_of (search, costs, 0, search->n);
  /* The level is shared among the series by their weight, and within one among all places in all windows. */
  series->level = LEVEL * CLAMP (most / search->whole, LEAST_STEP, 1) / search->n / fmax (log2 (search->n) - 2, 1);
  fit (search, series);
}

static int
compare_sizes (gconstpointer a, gconstpointer b)
{
  double x = (*(const Series *const *) a)->typical, y = (*(const Series *const *) b)->typical;

  return (x < y) - (x > y);
}

GArray *
pfo_steps_find (const double *const *costs, guint n_series, guint n_points, double whole)
{
  GArray *steps = g_array_new (FALSE, FALSE, sizeof (PfoStep));

  if (n_points < 2 * PFO_STEP_SUPPORT || !(whole > 0))
    return steps;

  g_autofree Series *all = g_new (Series, n_series);
  g_autofree double *scratch = g_new (double, n_points);
  g_autoptr (GPtrArray) references = g_ptr_array_new ();
  const Search search = { all, n_series, n_points, whole, references, scratch };

  for (guint s = 0; s < n_series; s++)
    {
      series_init (&search, &all[s], costs[s]);
      if (all[s].typical > LARGE_SERIES * whole)
        g_ptr_array_add (references, &all[s]);
    }
  g_ptr_array_sort (references, compare_sizes);
  g_ptr_array_set_size (references, (int) MIN (references->len, MAX_REFERENCES));

  split_all (&search);
  for (guint s = 0; s < n_series; s++)
    {
      PfoStep step = { s };

      settle (&search, &all[s]);
      for (guint at = 1; at < n_points; at++)
        if (all[s].starts[at] && describe (&search, &all[s], at, &step))
          g_array_append_val (steps, step);
      g_free (all[s].logs);
      g_free (all[s].adjusted);
      g_free (all[s].residuals);
      g_free (all[s].starts);
    }
  return steps;
}
