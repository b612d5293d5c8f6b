#include "analysis/compare/pfo-compare.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-sequential.h"
#include "base/pfo-sort.h"

#define LEVEL 0.05
#define LEAST_LEVEL 1e-12

/* A recording that stops by itself keeps its false alarms below 1%: half for the run, and half for its rows. A row that
 * must also pass the test for drift can afford more. */
#define SEQUENTIAL_LEVEL 0.005
#define SEQUENTIAL_LEVEL_WITH_DRIFT 0.02

/* A timer ticks regularly, so its samples vary less than counts of random events. This caps their variance. */
#define MAX_SAMPLING_VARIANCE 25

#define MAX_REPEATS_NEEDED 1000

/* Drift is measured on the rows above this part of the run, where there are enough of them. */
#define LARGE_ROW 0.01
#define LEAST_LARGE_ROWS 4

/* A common factor is worth a word from this size on, and where this part of the large rows moved its way. */
#define LEAST_TESTED_DRIFT 0.02
#define LEAST_UNTESTED_DRIFT 0.05
#define MOVED_TOGETHER 0.75

/* A row moved with the run only where drift accounts for this part of its change. */
#define LEAST_PART_OF_DRIFT 0.5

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
sum_in_basis (const PfoBuckets *buckets, guint repeat, PfoBasis basis)
{
  PfoRole role = basis == PFO_BASIS_SECONDS  ? PFO_ROLE_SECONDS
                 : basis == PFO_BASIS_EVENTS ? PFO_ROLE_COUNT
                                             : PFO_ROLE_SHARE;
  double *figures = buckets->with_callees ? NULL : pfo_buckets_sum (buckets, repeat, role);
  double total = pfo_basis_total (&buckets->scope->repeats[repeat], basis);

  if (figures != NULL)
    return figures;
  if ((figures = pfo_buckets_sum (buckets, repeat, buckets->with_callees ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE))
      == NULL)
    return pfo_absent_new (buckets->n);
  for (guint b = 0; b < buckets->n; b++)
    figures[b] *= total / 100;
  return figures;
}

PfoCosts *
pfo_costs_new (const PfoBuckets *buckets, guint run, PfoBasis basis)
{
  const PfoScopeRun *own = &buckets->scope->runs[run];
  PfoCosts *costs = g_new0 (PfoCosts, 1);

  costs->run = run;
  costs->buckets = buckets;
  costs->n_repeats = own->n_repeats;
  costs->repeats = g_new (double *, own->n_repeats);
  for (guint i = 0; i < own->n_repeats; i++)
    {
      costs->repeats[i] = sum_in_basis (buckets, own->first_repeat + i, basis);
      costs->total += pfo_basis_total (&buckets->scope->repeats[own->first_repeat + i], basis) / own->n_repeats;
    }
  costs->means = own->n_repeats == 1 ? costs->repeats[0] : pfo_absent_new (buckets->n);
  for (guint i = 0; own->n_repeats > 1 && i < own->n_repeats; i++)
    for (guint b = 0; b < buckets->n; b++)
      if (!isnan (costs->repeats[i][b]))
        costs->means[b] = (isnan (costs->means[b]) ? 0 : costs->means[b]) + costs->repeats[i][b] / own->n_repeats;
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

double
pfo_costs_get_margin (const PfoCosts *costs, guint32 bucket)
{
  PfoMoments moments = { 0 };

  for (guint i = 0; i < costs->n_repeats; i++)
    pfo_moments_add (&moments, or_nothing (costs->repeats[i][bucket]));
  return isnan (costs->means[bucket]) ? (double) NAN : pfo_moments_margin (&moments);
}

guint
pfo_scope_count_failures (const PfoScope *scope, guint run)
{
  guint n_failed = 0;

  for (guint i = 0; i < scope->runs[run].n_repeats; i++)
    n_failed += pfo_run_has_failed (pfo_scope_first_repeat (scope, run)[i].data);
  return n_failed;
}

static gboolean
either_failed (const PfoScope *scope, guint before, guint after)
{
  return pfo_scope_count_failures (scope, before) + pfo_scope_count_failures (scope, after) > 0;
}

static gboolean
can_test (const PfoScope *scope, guint before, guint after)
{
  return scope->runs[before].n_repeats > 1 && scope->runs[after].n_repeats > 1 && !either_failed (scope, before, after);
}

/* One run's figures, a figure for each repeat. */
typedef struct
{
  guint n;
  const double *figures;
  const double *factors; /* divide them; or NULL */
  double least_variance;
} Side;

static double
get_figure (const Side *side, guint repeat)
{
  return or_nothing (side->figures[repeat]) / (side->factors != NULL ? side->factors[repeat] : 1);
}

static PfoMoments
measure (const Side *side)
{
  PfoMoments moments = { 0 };

  for (guint i = 0; i < side->n; i++)
    pfo_moments_add (&moments, get_figure (side, i));
  return moments;
}

static PfoMoments
measure_rounds (const GArray *rounds, const Side *before, const Side *after)
{
  PfoMoments differences = { 0 };

  for (guint i = 0; i < rounds->len; i++)
    {
      const PfoRound *round = &g_array_index (rounds, PfoRound, i);

      pfo_moments_add (&differences, get_figure (after, round->after) - get_figure (before, round->before));
    }
  return differences;
}

typedef struct
{
  double low, high;
} Interval;

/* Of the difference between the sides: by the paired test where there are `rounds`, else by Welch's. */
static Interval
find_interval (const GArray *rounds, const Side *before, const Side *after, double level)
{
  PfoMoments a = measure (before), b = measure (after);
  double delta = b.mean - a.mean, margin;

  if (rounds == NULL)
    {
      margin = pfo_welch_margin (&a, before->least_variance, &b, after->least_variance, level);
      return (Interval){ delta - margin, delta + margin };
    }

  PfoMoments differences = measure_rounds (rounds, before, after);

  margin = pfo_sequential_margin (
      differences.n, fmax (pfo_moments_variance (&differences), before->least_variance + after->least_variance), level);
  /* A repeat without a partner counts in the change that is shown, but not in the test. */
  return (Interval){ fmin (differences.mean - margin, delta), fmax (differences.mean + margin, delta) };
}

static PfoVerdict
judge (Interval interval)
{
  return interval.low > 0 ? PFO_VERDICT_SLOWER : interval.high < 0 ? PFO_VERDICT_FASTER : PFO_VERDICT_WITHIN_NOISE;
}

static void
set_interval (PfoChange *change, Interval interval)
{
  gboolean is_bounded = isfinite (interval.high - interval.low);

  change->verdict = judge (interval);
  change->low = is_bounded ? interval.low : (double) NAN;
  change->high = is_bounded ? interval.high : (double) NAN;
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
get_drift (const PfoPair *pair)
{
  guint n_before = pair->before->n_repeats;

  return measure (&(Side){ pair->after->n_repeats, pair->factors + n_before }).mean
         / measure (&(Side){ n_before, pair->factors }).mean;
}

static double
find_common_factor (const PfoPair *pair, const GArray *rows)
{
  const Side before = { pair->before->n_repeats, pair->factors };
  const Side after = { pair->after->n_repeats, pair->factors + before.n };
  double factor = get_drift (pair);
  guint n_along = 0;

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 b = g_array_index (rows, guint32, i);

      n_along += (pair->after->means[b] / pair->before->means[b] - 1) / (factor - 1) > 0.25;
    }
  if (n_along < MOVED_TOGETHER * rows->len)
    return NAN;
  if (!pair->is_tested)
    return fabs (factor - 1) >= LEAST_UNTESTED_DRIFT ? factor : (double) NAN;
  if (judge (find_interval (pair->rounds, &before, &after, LEVEL)) == PFO_VERDICT_WITHIN_NOISE)
    return NAN;
  return fabs (factor - 1) >= LEAST_TESTED_DRIFT ? factor : (double) NAN;
}

static void
init_from_own_costs (PfoPair *pair, const PfoScope *scope, PfoBasis basis, const PfoCosts *before,
                     const PfoCosts *after, guint n_buckets)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  g_autofree double *factors = g_new (double, before->n_repeats + after->n_repeats);

  *pair = (PfoPair){ scope, basis, before, after, NULL, NAN, can_test (scope, before->run, after->run) };
  if (either_failed (scope, before->run, after->run))
    return;
  pair->rounds = pfo_sequential_list_rounds (scope, before->run, after->run);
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
pfo_pair_init (PfoPair *pair, const PfoScope *scope, PfoBasis basis, const PfoCosts *before, const PfoCosts *after,
               guint n_buckets)
{
  if (!before->buckets->with_callees)
    {
      init_from_own_costs (pair, scope, basis, before, after, n_buckets);
      return;
    }

  /* Totals hold each other, so one slow callee would pass for a drift of all its callers. */
  PfoBuckets own = *before->buckets;

  own.with_callees = FALSE;

  g_autoptr (PfoCosts) own_before = pfo_costs_new (&own, before->run, basis);
  g_autoptr (PfoCosts) own_after = pfo_costs_new (&own, after->run, basis);

  init_from_own_costs (pair, scope, basis, own_before, own_after, n_buckets);
  pair->before = before;
  pair->after = after;
}

void
pfo_pair_clear (PfoPair *pair)
{
  g_clear_pointer (&pair->factors, g_free);
  g_clear_pointer (&pair->rounds, g_array_unref);
}

/* Repeats can agree by luck or by rounding. They cannot be more exact than sampling and printing allow. */
static double
least_variance (const PfoPair *pair, const PfoCosts *costs, double mean)
{
  const PfoColumns *columns = &pfo_scope_first_repeat (pair->scope, costs->run)->profile->functions;
  double n_samples = pair->scope->runs[costs->run].n_samples;
  double sample = n_samples > 0 ? costs->total / n_samples : 0;
  double step = columns->by_role[PFO_ROLE_COUNT] == NULL ? costs->total * PFO_PRINTED_STEP : 0;

  return MAX (sample * CLAMP (mean, sample, MAX_SAMPLING_VARIANCE * sample), step * step);
}

/* How much of the mean may hide below the thresholds of the repeats that do not list the bucket. */
static double
hidden_cost (const PfoPair *pair, const PfoCosts *costs, const double *figures)
{
  const PfoScopeRepeat *repeats = pfo_scope_first_repeat (pair->scope, costs->run);
  double hidden = 0;

  for (guint i = 0; i < costs->n_repeats; i++)
    if (isnan (figures[i]))
      hidden += or_nothing (repeats[i].profile->threshold) / 100 * pfo_basis_total (&repeats[i], pair->basis);
  return hidden / costs->n_repeats;
}

static Interval
test_row (const PfoPair *pair, const double *before, const double *after, const double *factors)
{
  Side a = { pair->before->n_repeats, before, factors };
  Side b = { pair->after->n_repeats, after, factors != NULL ? factors + a.n : NULL };
  double mean_a = measure (&a).mean, mean_b = measure (&b).mean;
  double share = (mean_a + mean_b) / (pair->before->total + pair->after->total);
  double level = pair->rounds == NULL ? LEVEL : pair->factors != NULL ? SEQUENTIAL_LEVEL_WITH_DRIFT : SEQUENTIAL_LEVEL;

  a.least_variance = least_variance (pair, pair->before, mean_a);
  b.least_variance = least_variance (pair, pair->after, mean_b);

  Interval interval = find_interval (pair->rounds, &a, &b, fmax (level * fmin (share, 1), LEAST_LEVEL));

  return (Interval){ interval.low - hidden_cost (pair, pair->before, before),
                     interval.high + hidden_cost (pair, pair->after, after) };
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

/* NAN where no repeat lists the row. */
static double
find_mean (const double *figures, guint n)
{
  double mean = NAN;

  for (guint i = 0; i < n; i++)
    if (!isnan (figures[i]))
      mean = or_nothing (mean) + figures[i] / n;
  return mean;
}

PfoChange
pfo_pair_compare_figures (const PfoPair *pair, const double *before, const double *after)
{
  double mean_before = find_mean (before, pair->before->n_repeats);
  double mean_after = find_mean (after, pair->after->n_repeats);
  PfoChange change = subtract (mean_before, mean_after);

  if (isnan (mean_before) && isnan (mean_after))
    return change;
  if (isnan (change.delta))
    change.delta = or_nothing (mean_after) - or_nothing (mean_before);
  if (!pair->is_tested)
    return change;

  Interval plain = test_row (pair, before, after, NULL);

  set_interval (&change, plain);
  if (change.verdict == PFO_VERDICT_WITHIN_NOISE || pair->factors == NULL)
    return change;

  Interval corrected = test_row (pair, before, after, pair->factors);

  if (judge (corrected) == change.verdict)
    return change;
  /* A row can also fail the second test by being noisy, however far it is from the drift. */
  if (or_nothing (mean_before) * (get_drift (pair) - 1) / change.delta >= LEAST_PART_OF_DRIFT)
    change.verdict = PFO_VERDICT_WITH_RUN;
  else
    set_interval (&change, (Interval){ fmin (plain.low, corrected.low), fmax (plain.high, corrected.high) });
  return change;
}

const PfoDoubt *
pfo_pair_find_doubt (const PfoPair *pair, guint32 bucket)
{
  return pair->before->run == pair->scope->baseline
             ? pfo_doubts_lookup (pair->after->buckets->doubts, bucket, pair->after->run)
             : NULL;
}

PfoChange
pfo_pair_compare (const PfoPair *pair, guint32 bucket)
{
  guint n_before = pair->before->n_repeats, n = n_before + pair->after->n_repeats;

  if (n == 2)
    return pfo_pair_compare_figures (pair, &pair->before->means[bucket], &pair->after->means[bucket]);

  g_autofree double *figures = g_new (double, n);

  for (guint i = 0; i < n; i++)
    figures[i] = (i < n_before ? pair->before->repeats[i] : pair->after->repeats[i - n_before])[bucket];

  PfoChange change = pfo_pair_compare_figures (pair, figures, figures + n_before);
  const PfoDoubt *doubt = pfo_pair_find_doubt (pair, bucket);
  const PfoMatching *matching = pair->after->buckets->matching;
  gboolean is_unmatchable =
      matching != NULL && pfo_matching_is_unmatchable (matching, bucket, pair->before->run, pair->after->run);

  if (!is_unmatchable
      && (doubt == NULL || (doubt->kind >= PFO_DOUBT_MOVED && change.verdict == PFO_VERDICT_WITHIN_NOISE)))
    return change;
  return (PfoChange){ change.delta, change.percent, NAN, NAN, PFO_VERDICT_UNTESTED };
}

/* The wall times or the totals of the baseline and another run. */
typedef struct
{
  Side before, after;
  double *figures;
  gboolean is_known;
} Wholes;

static void
wholes_clear (Wholes *wholes)
{
  g_free (wholes->figures);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Wholes, wholes_clear)

static Wholes
list_wholes (const PfoScope *scope, guint run, PfoBasis basis, gboolean by_elapsed)
{
  guint n_before = scope->runs[scope->baseline].n_repeats, n_after = scope->runs[run].n_repeats;
  double *figures = g_new (double, n_before + n_after);
  /* Shares always add up to the same, and tell nothing about the whole. */
  Wholes wholes = {
    { n_before, figures }, { n_after, figures + n_before }, figures, by_elapsed || basis != PFO_BASIS_SHARE
  };

  for (guint i = 0; i < n_before + n_after; i++)
    {
      const PfoScopeRepeat *repeat = i < n_before ? &pfo_scope_first_repeat (scope, scope->baseline)[i]
                                                  : &pfo_scope_first_repeat (scope, run)[i - n_before];

      figures[i] = by_elapsed ? repeat->data->elapsed : pfo_basis_total (repeat, basis);
      wholes.is_known &= !isnan (figures[i]);
    }
  return wholes;
}

static PfoChange
compare_wholes (const Wholes *wholes, gboolean is_tested, const GArray *rounds)
{
  if (!wholes->is_known)
    return subtract (NAN, NAN);

  PfoChange change = subtract (measure (&wholes->before).mean, measure (&wholes->after).mean);

  if (is_tested)
    set_interval (&change,
                  find_interval (rounds, &wholes->before, &wholes->after, rounds != NULL ? SEQUENTIAL_LEVEL : LEVEL));
  return change;
}

PfoRunChange
pfo_compare_runs (const PfoScope *scope, guint run, PfoBasis basis)
{
  g_auto (Wholes) costs = list_wholes (scope, run, basis, FALSE);
  g_auto (Wholes) elapsed = list_wholes (scope, run, basis, TRUE);
  g_autoptr (GArray) rounds = pfo_sequential_list_rounds (scope, scope->baseline, run);
  gboolean is_tested = can_test (scope, scope->baseline, run);
  PfoRunChange change = {
    .cost = basis == PFO_BASIS_SHARE ? subtract (0, 0) : compare_wholes (&costs, is_tested, rounds),
    .elapsed = compare_wholes (&elapsed, is_tested, rounds),
    .baseline = measure (elapsed.is_known ? &elapsed.before : &costs.before).mean,
    .n_rounds = rounds != NULL ? rounds->len : 0,
    .has_failed = either_failed (scope, scope->baseline, run),
  };

  change.verdict = pfo_run_change_get_main (&change)->verdict;
  return change;
}

guint
pfo_count_repeats_needed (const PfoScope *scope, guint run, PfoBasis basis, double margin)
{
  gboolean by_elapsed = !isnan (scope->runs[run].elapsed) && !isnan (scope->runs[scope->baseline].elapsed);
  g_auto (Wholes) wholes = list_wholes (scope, run, basis, by_elapsed);
  g_autoptr (GArray) rounds = pfo_sequential_list_rounds (scope, scope->baseline, run);
  PfoMoments before = measure (&wholes.before), after = measure (&wholes.after);
  double variance = pfo_moments_variance (&before) + pfo_moments_variance (&after);

  if (rounds != NULL)
    {
      PfoMoments differences = measure_rounds (rounds, &wholes.before, &wholes.after);

      variance = pfo_moments_variance (&differences);
    }
  /* Going on after a look at the result takes the paired test, whatever was used so far. */
  for (guint n = MIN (before.n, after.n) + 1; n <= MAX_REPEATS_NEEDED; n++)
    if (pfo_sequential_margin (n, variance, SEQUENTIAL_LEVEL) < margin)
      return n;
  return 0;
}
