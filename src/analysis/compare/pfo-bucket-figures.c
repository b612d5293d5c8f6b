/* The figures of buckets. Most merge by their column's rule; totals and thread figures do not, and are worked out
 * again from stacks and thread costs where a run has those. */
#include "analysis/compare/pfo-buckets.h"

#include "analysis/breakdown/pfo-breakdown.h"
#include "base/pfo-sort.h"

/* Rounding in a report can put the slowest thread this far below the mean. Past it, the figures do not belong
 * together. */
#define LEAST_IMBALANCE 0.95

/* MAQAO prints hundredths of a second, so the ratio of shorter times than this is mostly rounding. */
#define LEAST_PRINTED_SECONDS 0.05

/* `shared`, or NULL, marks the buckets that took several rows. Returns whether any did. */
static gboolean
merge_column (const PfoBuckets *buckets, guint repeat, const PfoColumn *column, PfoMerge merge, double *figures,
              guint8 *shared)
{
  const PfoRun *r = buckets->scope->repeats[repeat].data;
  guint n = MIN (column->numbers->len, buckets->of_loops ? r->loops->len : r->functions->len);
  const guint32 *of = buckets->of[repeat];
  gboolean any_shared = FALSE;

  for (guint i = 0; i < n; i++)
    {
      double value = g_array_index (column->numbers, double, i);

      if (isnan (value) || of[i] == PFO_NONE)
        continue;
      if (isnan (figures[of[i]]))
        {
          figures[of[i]] = value;
          continue;
        }
      any_shared = TRUE;
      if (shared != NULL)
        shared[of[i]] = TRUE;
      if (merge == PFO_MERGE_SUM)
        figures[of[i]] += value;
      else if (merge == PFO_MERGE_MAX)
        figures[of[i]] = MAX (figures[of[i]], value);
      else if (figures[of[i]] != value)
        figures[of[i]] = INFINITY;
    }
  /* Differing figures with no rule to merge them have no answer. */
  for (guint b = 0; any_shared && merge == PFO_MERGE_NONE && b < buckets->n; b++)
    if (isinf (figures[b]))
      figures[b] = NAN;
  return any_shared;
}

/* Members may call each other, so their totals cannot be added. Without stacks only a lower bound is known: that is
 * close for the parts of one function, and says nothing for a module. */
static void
mend_totals (const PfoBuckets *buckets, guint repeat, const guint8 *shared, double *totals)
{
  const PfoScopeRepeat *r = &buckets->scope->repeats[repeat];
  gboolean exact = r->profile->has_stacks && r->profile->event_count > 0;
  g_autofree double *self = exact ? NULL : pfo_buckets_sum (buckets, repeat, PFO_ROLE_SHARE);
  PfoColumns scratch;
  PfoColumn *weights;

  pfo_columns_init (&scratch);
  weights = pfo_columns_ensure (&scratch, PFO_ROLE_COUNT);
  if (exact)
    {
      g_autofree guint32 *set_of = g_new (guint32, r->data->functions->len);

      for (PfoId f = 0; f < r->data->functions->len; f++)
        set_of[f] =
            buckets->of[repeat][f] != PFO_NONE && shared[buckets->of[repeat][f]] ? buckets->of[repeat][f] : PFO_NONE;
      pfo_run_sum_totals_by (r->data, r->profile, set_of, buckets->n, weights);
    }
  for (guint b = 0; b < buckets->n; b++)
    if (shared[b] && exact)
      totals[b] = pfo_column_get (weights, b) * 100 / r->profile->event_count;
    else if (shared[b])
      totals[b] = buckets->names != NULL ? (double) NAN : fmax (totals[b], self != NULL ? self[b] : 0);
  pfo_columns_clear (&scratch);
}

static void
mend_thread_figures (const PfoBuckets *buckets, guint repeat, PfoRole role, const guint8 *shared, double *figures)
{
  const GArray *costs = buckets->scope->repeats[repeat].profile->thread_costs;
  g_autofree PfoSortItem *items = g_new (PfoSortItem, costs->len);
  guint n = 0;

  for (guint i = 0; i < costs->len; i++)
    {
      const PfoThreadCost *cost = &g_array_index (costs, PfoThreadCost, i);
      guint32 bucket = cost->function != PFO_NONE ? buckets->of[repeat][cost->function] : PFO_NONE;

      if (bucket != PFO_NONE && shared[bucket])
        items[n++] = (PfoSortItem){ (guint64) bucket << 32 | cost->thread, i };
    }
  pfo_sort_items (items, n);

  for (guint i = 0; i < n;)
    {
      guint32 bucket = items[i].key >> 32;
      double threads = 0, slowest = NAN, mean = 0, squares = 0;

      while (i < n && items[i].key >> 32 == bucket)
        {
          double seconds = 0, step;

          for (guint64 key = items[i].key; i < n && items[i].key == key; i++)
            seconds += g_array_index (costs, PfoThreadCost, items[i].index).seconds;
          step = seconds - mean;
          mean += step / ++threads;
          squares += step * (seconds - mean);
          slowest = fmax (slowest, seconds);
        }
      figures[bucket] = role == PFO_ROLE_THREADS              ? threads
                        : role == PFO_ROLE_MAX_THREAD_SECONDS ? slowest
                                                              : sqrt (squares / threads);
    }
}

static double *
sum_partition (const PfoBuckets *buckets, guint repeat, const PfoColumn *column)
{
  g_autofree guint8 *shared = NULL;
  double *figures;
  PfoRole role;
  PfoMerge merge;

  if (column == NULL)
    return NULL;
  role = column->role;
  /* The same threads usually repeat every part of a function, so the slowest has the parts' times added. */
  merge = role == PFO_ROLE_MAX_THREAD_SECONDS ? PFO_MERGE_SUM
          : role == PFO_ROLE_TOTAL_SHARE      ? PFO_MERGE_MAX
                                              : column->merge;
  figures = pfo_absent_new (buckets->n);
  if (buckets->columns != NULL)
    return memcpy (figures, column->numbers->data, column->numbers->len * sizeof (double));
  shared = g_new0 (guint8, buckets->n);
  if (!merge_column (buckets, repeat, column, merge, figures, shared) || buckets->of_loops)
    return figures;

  if (role == PFO_ROLE_TOTAL_SHARE)
    mend_totals (buckets, repeat, shared, figures);
  else if (role == PFO_ROLE_THREADS || role == PFO_ROLE_MAX_THREAD_SECONDS || role == PFO_ROLE_DEVIATION_SECONDS)
    {
      /* A sum of maxima over a whole module is too loose a bound to show. */
      for (guint b = 0; buckets->names != NULL && b < buckets->n; b++)
        if (shared[b])
          figures[b] = NAN;
      mend_thread_figures (buckets, repeat, role, shared, figures);
    }
  return figures;
}

/* Each level of a tree is a partition of its own. */
static double *
sum_column (const PfoBuckets *buckets, guint repeat, const PfoColumn *column)
{
  if (!buckets->nests || column == NULL)
    return sum_partition (buckets, repeat, column);

  g_autofree guint32 **of = g_new0 (guint32 *, buckets->scope->n_repeats);
  double *figures = pfo_absent_new (buckets->n);
  PfoBuckets level = *buckets;

  level.of = of;
  for (guint depth = 0; (of[repeat] = pfo_parts_dup_level (buckets, repeat, depth)) != NULL; depth++)
    {
      g_autofree double *of_level = sum_partition (&level, repeat, column);

      for (guint b = 0; b < buckets->n; b++)
        figures[b] = isnan (of_level[b]) ? figures[b] : of_level[b];
      g_free (of[repeat]);
    }
  return figures;
}

double *
pfo_buckets_sum (const PfoBuckets *buckets, guint repeat, PfoRole role)
{
  return sum_column (buckets, repeat, pfo_buckets_get_columns (buckets, repeat)->by_role[role]);
}

double *
pfo_buckets_count (const PfoBuckets *buckets, guint repeat, const PfoProfile *profile)
{
  const PfoColumns *columns = buckets->of_loops ? &profile->loops : &profile->functions;
  double *counts;

  if (buckets->columns != NULL)
    return NULL;
  if (columns->by_role[PFO_ROLE_COUNT] != NULL)
    return sum_column (buckets, repeat, columns->by_role[PFO_ROLE_COUNT]);
  counts = sum_column (buckets, repeat, columns->by_role[PFO_ROLE_SHARE]);
  for (guint b = 0; counts != NULL && b < buckets->n; b++)
    counts[b] *= profile->event_count / 100;
  return counts;
}

static double *
mean_of (const PfoBuckets *buckets, guint run, PfoRole role, const char *title)
{
  const PfoScopeRun *own = &buckets->scope->runs[run];
  g_autofree guint *counts = NULL;
  double *means = NULL;

  for (guint repeat = own->first_repeat; repeat < own->first_repeat + own->n_repeats; repeat++)
    {
      const PfoColumns *columns = pfo_buckets_get_columns (buckets, repeat);
      const PfoColumn *column = title != NULL ? pfo_columns_find_other (columns, title) : columns->by_role[role];
      g_autofree double *figures = sum_column (buckets, repeat, column);
      gboolean is_cost;

      if (own->n_repeats == 1)
        return g_steal_pointer (&figures);
      if (figures == NULL)
        continue;
      if (means == NULL)
        {
          means = pfo_absent_new (buckets->n);
          counts = g_new0 (guint, buckets->n);
        }
      is_cost = role <= PFO_ROLE_TOTAL_SHARE || role == PFO_ROLE_MAX_THREAD_SECONDS || role == PFO_ROLE_CALLS;
      for (guint b = 0; b < buckets->n; b++)
        {
          counts[b] += is_cost || !isnan (figures[b]);
          if (!isnan (figures[b]))
            means[b] = isnan (means[b]) ? figures[b] : means[b] + figures[b];
        }
    }
  for (guint b = 0; means != NULL && b < buckets->n; b++)
    means[b] /= MAX (counts[b], 1);
  return means;
}

double *
pfo_buckets_mean (const PfoBuckets *buckets, guint run, PfoRole role)
{
  return mean_of (buckets, run, role, NULL);
}

double *
pfo_buckets_mean_other (const PfoBuckets *buckets, guint run, const char *title)
{
  return mean_of (buckets, run, PFO_ROLE_OTHER, title);
}

guint
pfo_scope_count_workers (const PfoScope *scope, guint run)
{
  const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, run);
  const PfoColumn *threads = repeat->profile->functions.by_role[PFO_ROLE_THREADS];
  double most = 0;

  if (scope->runs[run].workers != 0)
    return scope->runs[run].workers;
  for (guint f = 0; threads != NULL && f < threads->numbers->len; f++)
    most = fmax (most, pfo_column_get (threads, f));
  return (guint) MIN (most, G_MAXINT);
}

double *
pfo_buckets_per_worker (const PfoBuckets *buckets, guint run)
{
  const PfoScopeRun *own = &buckets->scope->runs[run];
  gboolean adds_up_threads = own->clock != PFO_CLOCK_PROFILED && own->clock != PFO_CLOCK_WALL;
  guint divisor = adds_up_threads ? pfo_scope_count_workers (buckets->scope, run) : 1;
  double *seconds = divisor != 0 ? pfo_buckets_mean (buckets, run, PFO_ROLE_SECONDS) : NULL;

  for (guint b = 0; seconds != NULL && b < buckets->n; b++)
    seconds[b] /= divisor;
  return seconds;
}

double *
pfo_buckets_imbalance (const PfoBuckets *buckets, guint run)
{
  g_autofree double *slowest = pfo_buckets_mean (buckets, run, PFO_ROLE_MAX_THREAD_SECONDS);
  g_autofree double *means = slowest != NULL ? pfo_buckets_per_worker (buckets, run) : NULL;
  guint workers = means != NULL ? pfo_scope_count_workers (buckets->scope, run) : 0;
  double least = buckets->scope->runs[run].clock == PFO_CLOCK_PROFILED ? LEAST_PRINTED_SECONDS : 0;

  if (means == NULL)
    return NULL;
  for (guint b = 0; b < buckets->n; b++)
    {
      double ratio = means[b] > least ? slowest[b] / means[b] : (double) NAN;

      slowest[b] = ratio >= LEAST_IMBALANCE ? CLAMP (ratio, 1, workers != 0 ? workers : ratio) : (double) NAN;
    }
  return g_steal_pointer (&slowest);
}

double *
pfo_buckets_weigh (const PfoBuckets *buckets)
{
  double *weights = pfo_absent_new (buckets->n);

  for (guint run = 0; run < buckets->scope->n_runs; run++)
    {
      g_autofree double *shares = pfo_buckets_mean (buckets, run, PFO_ROLE_SHARE);

      for (guint b = 0; shares != NULL && b < buckets->n; b++)
        weights[b] = fmax (weights[b], shares[b]);
    }

  /* Among what has no cost of its own, the larger total comes first. */
  for (guint repeat = 0; repeat < buckets->scope->n_repeats; repeat++)
    {
      const PfoColumn *column = pfo_buckets_get_columns (buckets, repeat)->by_role[PFO_ROLE_TOTAL_SHARE];
      g_autofree double *totals = column != NULL ? pfo_absent_new (buckets->n) : NULL;

      if (column != NULL)
        merge_column (buckets, repeat, column, PFO_MERGE_MAX, totals, NULL);
      for (guint b = 0; column != NULL && b < buckets->n; b++)
        weights[b] = fmax (weights[b], totals[b] * DBL_EPSILON);
    }
  return weights;
}
