#include "analysis/compare/pfo-compare.h"

#include <glib/gi18n.h>

#include "analysis/match/pfo-sort.h"
#include "analysis/compare/pfo-statistics.h"

#define LEVEL 0.05
#define LEAST_LEVEL 1e-12

/* Drift is measured on the rows above this part of the run, where there are enough of them. */
#define LARGE_ROW 0.01
#define LEAST_LARGE_ROWS 4

/* A common factor is worth a word from this size on, and where this part of the large rows moved its way. */
#define LEAST_TESTED_DRIFT 0.02
#define LEAST_UNTESTED_DRIFT 0.05
#define MOVED_TOGETHER 0.75

/* The first run that cannot be compared with the baseline on that basis, or NULL. */
static const PfoScopeRun *
find_misfit (const PfoScope *scope, PfoBasis basis, gboolean *lacks_it)
{
  const PfoScopeRun *baseline = &scope->runs[scope->baseline];

  *lacks_it = TRUE;
  for (guint i = 0; i < scope->n_runs; i++)
    if (isnan (basis == PFO_BASIS_SECONDS ? scope->runs[i].seconds : scope->runs[i].event_count))
      return &scope->runs[i];
  *lacks_it = FALSE;
  for (guint i = 0; i < scope->n_runs; i++)
    if (basis == PFO_BASIS_SECONDS ? scope->runs[i].clock != baseline->clock
                                   : !pfo_events_are_alike (scope->runs[i].event, baseline->event))
      return &scope->runs[i];
  return NULL;
}

gboolean
pfo_basis_resolve (const PfoScope *scope, PfoBasis *basis, GError **error)
{
  const char *baseline = scope->runs[scope->baseline].name;
  const PfoScopeRun *misfit;
  gboolean lacks_it;

  if (*basis == PFO_BASIS_AUTO)
    *basis = find_misfit (scope, PFO_BASIS_SECONDS, &lacks_it) == NULL  ? PFO_BASIS_SECONDS
             : find_misfit (scope, PFO_BASIS_EVENTS, &lacks_it) == NULL ? PFO_BASIS_EVENTS
                                                                        : PFO_BASIS_SHARE;
  if (*basis == PFO_BASIS_SHARE || (misfit = find_misfit (scope, *basis, &lacks_it)) == NULL)
    return TRUE;

  if (lacks_it)
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                 *basis == PFO_BASIS_SECONDS
                     ? _ ("%s has no seconds. Choose another basis, or record it with “perf record -e cpu-clock”.")
                     : _ ("%s has no event count. Choose another basis, or keep the header of its report."),
                 misfit->name);
  else
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                 *basis == PFO_BASIS_SECONDS
                     ? _ ("The seconds of %s and %s come from unlike clocks. Compare them by share.")
                     : _ ("%s and %s count different events. Compare them by share, or record the same event."),
                 baseline, misfit->name);
  return FALSE;
}

gboolean
pfo_scope_is_told_in_seconds (const PfoScope *scope)
{
  guint workers = 0;
  gboolean lacks_them;

  for (guint i = 0; i < scope->n_runs; i++)
    {
      if (workers != 0 && scope->runs[i].workers != 0 && scope->runs[i].workers != workers)
        return FALSE;
      workers = MAX (workers, scope->runs[i].workers);
    }
  return scope->n_runs > 1 && find_misfit (scope, PFO_BASIS_SECONDS, &lacks_them) == NULL;
}

double
pfo_basis_total (const PfoScopeRepeat *repeat, PfoBasis basis)
{
  return basis == PFO_BASIS_SECONDS  ? repeat->profile->seconds
         : basis == PFO_BASIS_EVENTS ? repeat->profile->event_count
                                     : 100;
}

static double *
sum_in_basis (const PfoBuckets *buckets, guint run, PfoBasis basis)
{
  PfoRole role = basis == PFO_BASIS_SECONDS  ? PFO_ROLE_SECONDS
                 : basis == PFO_BASIS_EVENTS ? PFO_ROLE_COUNT
                                             : PFO_ROLE_SHARE;
  double *figures = pfo_buckets_sum (buckets, run, role);
  double total = pfo_basis_total (&buckets->scope->repeats[run], basis);

  if (figures != NULL)
    return figures;
  if ((figures = pfo_buckets_sum (buckets, run, PFO_ROLE_SHARE)) == NULL)
    return pfo_absent_new (buckets->n);
  for (guint b = 0; b < buckets->n; b++)
    figures[b] *= total / 100;
  return figures;
}

PfoCosts *
pfo_costs_new (const PfoBuckets *buckets, guint run, PfoBasis basis)
{
  const PfoScopeRun *e = &buckets->scope->runs[run];
  PfoCosts *costs = g_new0 (PfoCosts, 1);

  costs->run = run;
  costs->n_repeats = e->n_repeats;
  costs->repeats = g_new (double *, e->n_repeats);
  for (guint i = 0; i < e->n_repeats; i++)
    {
      costs->repeats[i] = sum_in_basis (buckets, e->first_repeat + i, basis);
      costs->total += pfo_basis_total (&buckets->scope->repeats[e->first_repeat + i], basis) / e->n_repeats;
    }
  costs->means = e->n_repeats == 1 ? costs->repeats[0] : pfo_absent_new (buckets->n);
  for (guint i = 0; e->n_repeats > 1 && i < e->n_repeats; i++)
    for (guint b = 0; b < buckets->n; b++)
      if (!isnan (costs->repeats[i][b]))
        costs->means[b] = (isnan (costs->means[b]) ? 0 : costs->means[b]) + costs->repeats[i][b] / e->n_repeats;
  return costs;
}

void
pfo_costs_free (PfoCosts *costs)
{
  for (guint i = 0; i < costs->n_repeats; i++)
    g_free (costs->repeats[i]);
  if (costs->n_repeats > 1)
    g_free (costs->means);
  g_free (costs->repeats);
  g_free (costs);
}

static double
or_nothing (double figure)
{
  return isnan (figure) ? 0 : figure;
}

/* `factors`, or NULL, divide each repeat. */
static PfoMoments
measure (const PfoCosts *costs, guint32 bucket, const double *factors)
{
  PfoMoments moments = { 0 };

  for (guint i = 0; i < costs->n_repeats; i++)
    pfo_moments_add (&moments, or_nothing (costs->repeats[i][bucket]) / (factors != NULL ? factors[i] : 1));
  return moments;
}

double
pfo_costs_get_margin (const PfoCosts *costs, guint32 bucket)
{
  PfoMoments moments = measure (costs, bucket, NULL);

  return isnan (costs->means[bucket]) ? (double) NAN : pfo_moments_margin (&moments);
}

static gboolean
has_repeats (const PfoPair *pair)
{
  return pair->before->n_repeats > 1 && pair->after->n_repeats > 1;
}

static double
median_ratio (const double *figures, const double *reference, const GArray *rows)
{
  g_autofree double *ratios = g_new (double, rows->len);

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 b = g_array_index (rows, guint32, i);

      ratios[i] = or_nothing (figures[b]) / reference[b];
    }
  return pfo_median (ratios, rows->len);
}

static double
find_common_factor (const PfoPair *pair, const GArray *rows)
{
  PfoMoments before = { 0 }, after = { 0 };
  double factor;
  guint n_along = 0;

  for (guint i = 0; i < pair->before->n_repeats + pair->after->n_repeats; i++)
    pfo_moments_add (i < pair->before->n_repeats ? &before : &after, pair->factors[i]);
  factor = after.mean / before.mean;
  for (guint i = 0; i < rows->len; i++)
    {
      guint32 b = g_array_index (rows, guint32, i);

      n_along += (pair->after->means[b] / pair->before->means[b] - 1) / (factor - 1) > 0.25;
    }
  if (n_along < MOVED_TOGETHER * rows->len)
    return NAN;
  if (!has_repeats (pair))
    return fabs (factor - 1) >= LEAST_UNTESTED_DRIFT ? factor : (double) NAN;
  if (fabs (after.mean - before.mean) <= pfo_welch_margin (&before, 0, &after, 0, LEVEL))
    return NAN;
  return fabs (factor - 1) >= LEAST_TESTED_DRIFT ? factor : (double) NAN;
}

void
pfo_pair_init (PfoPair *pair, const PfoScope *scope, PfoBasis basis, const PfoCosts *before, const PfoCosts *after,
               guint n_buckets)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree double *factors = g_new (double, before->n_repeats + after->n_repeats);

  *pair = (PfoPair){ scope, basis, before, after, NULL, NAN };
  for (guint32 b = 0; basis != PFO_BASIS_SHARE && b < n_buckets; b++)
    if (before->means[b] > LARGE_ROW * before->total && after->means[b] > 0)
      g_array_append_val (rows, b);
  if (rows->len < LEAST_LARGE_ROWS)
    return;
  for (guint i = 0; i < before->n_repeats + after->n_repeats; i++)
    {
      factors[i] = median_ratio (i < before->n_repeats ? before->repeats[i] : after->repeats[i - before->n_repeats],
                                 before->means, rows);
      if (!(factors[i] > 0))
        return;
    }
  pair->factors = g_steal_pointer (&factors);
  pair->common_factor = find_common_factor (pair, rows);
}

void
pfo_pair_clear (PfoPair *pair)
{
  g_clear_pointer (&pair->factors, g_free);
}

/* Repeats can agree by luck or by rounding. They cannot be more exact than sampling and printing allow. */
static double
least_variance (const PfoPair *pair, const PfoCosts *costs, double mean)
{
  const PfoColumns *columns = &pfo_scope_first_repeat (pair->scope, costs->run)->profile->functions;
  double n_samples = pair->scope->runs[costs->run].n_samples;
  double sample = n_samples > 0 ? costs->total / n_samples : 0;
  double step = columns->by_role[PFO_ROLE_COUNT] == NULL ? costs->total * PFO_PRINTED_STEP : 0;

  return MAX (sample * MAX (mean, sample), step * step);
}

/* How much of the mean may hide below the thresholds of the repeats that do not list the bucket. */
static double
hidden_cost (const PfoPair *pair, const PfoCosts *costs, guint32 bucket)
{
  const PfoScopeRepeat *runs = pfo_scope_first_repeat (pair->scope, costs->run);
  double hidden = 0;

  for (guint i = 0; i < costs->n_repeats; i++)
    if (isnan (costs->repeats[i][bucket]))
      hidden += or_nothing (runs[i].profile->threshold) / 100 * pfo_basis_total (&runs[i], pair->basis);
  return hidden / costs->n_repeats;
}

static PfoVerdict
judge (double low, double high)
{
  return low > 0 ? PFO_VERDICT_SLOWER : high < 0 ? PFO_VERDICT_FASTER : PFO_VERDICT_WITHIN_NOISE;
}

static PfoVerdict
test_bucket (const PfoPair *pair, guint32 bucket, const double *factors, double *low, double *high)
{
  PfoMoments before = measure (pair->before, bucket, factors);
  PfoMoments after = measure (pair->after, bucket, factors != NULL ? factors + pair->before->n_repeats : NULL);
  double share = (or_nothing (pair->before->means[bucket]) + or_nothing (pair->after->means[bucket]))
                 / (pair->before->total + pair->after->total);
  double margin =
      pfo_welch_margin (&before, least_variance (pair, pair->before, before.mean), &after,
                        least_variance (pair, pair->after, after.mean), fmax (LEVEL * fmin (share, 1), LEAST_LEVEL));

  *low = after.mean - before.mean - margin - hidden_cost (pair, pair->before, bucket);
  *high = after.mean - before.mean + margin + hidden_cost (pair, pair->after, bucket);
  return judge (*low, *high);
}

/* Equal costs that were summed in another order differ in their last bits, which is no change. */
static PfoChange
subtract (double before, double after)
{
  if (fabs (after - before) < 8 * DBL_EPSILON * before)
    after = before;

  double percent = before > 0 ? (after - before) / before * 100 : (double) NAN;

  return (PfoChange){ after - before, isfinite (percent) ? percent : (double) NAN, NAN, NAN, PFO_VERDICT_UNTESTED };
}

PfoChange
pfo_pair_compare (const PfoPair *pair, guint32 bucket)
{
  double before = pair->before->means[bucket], after = pair->after->means[bucket], low, high;
  PfoChange change = subtract (before, after);

  if (isnan (before) && isnan (after))
    return change;
  if (isnan (change.delta))
    change.delta = or_nothing (after) - or_nothing (before);
  if (!has_repeats (pair))
    return change;
  change.verdict = test_bucket (pair, bucket, NULL, &change.low, &change.high);
  if (change.verdict != PFO_VERDICT_WITHIN_NOISE && pair->factors != NULL
      && test_bucket (pair, bucket, pair->factors, &low, &high) != change.verdict)
    change.verdict = PFO_VERDICT_WITH_RUN;
  return change;
}

static PfoChange
compare_moments (const PfoMoments *before, const PfoMoments *after)
{
  PfoChange change = subtract (before->mean, after->mean);

  if (before->n > 1 && after->n > 1 && !isnan (change.delta))
    {
      double margin = pfo_welch_margin (before, 0, after, 0, LEVEL);

      change.low = change.delta - margin;
      change.high = change.delta + margin;
      change.verdict = judge (change.low, change.high);
    }
  return change;
}

PfoRunChange
pfo_compare_runs (const PfoScope *scope, guint run, PfoBasis basis)
{
  PfoMoments costs[2] = { 0 }, elapsed[2] = { 0 };
  PfoRunChange change;

  for (guint side = 0; side < 2; side++)
    {
      const PfoScopeRun *e = &scope->runs[side == 0 ? scope->baseline : run];

      for (guint r = e->first_repeat; r < e->first_repeat + e->n_repeats; r++)
        {
          pfo_moments_add (&costs[side], pfo_basis_total (&scope->repeats[r], basis));
          pfo_moments_add (&elapsed[side], scope->repeats[r].data->elapsed);
        }
    }
  /* Shares always add up to the same, and tell nothing about the whole. */
  change.cost = basis == PFO_BASIS_SHARE ? subtract (0, 0) : compare_moments (&costs[0], &costs[1]);
  change.elapsed = compare_moments (&elapsed[0], &elapsed[1]);
  change.verdict = pfo_run_change_get_main (&change)->verdict;
  return change;
}
