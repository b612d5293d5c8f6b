#include "analysis/scaling/pfo-scaling.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"

/* MAQAO prints seconds and shares to two decimals, so in a run shorter than this the share is the finer figure. */
#define SHARES_ARE_FINER_BELOW 100

static gboolean
find_ends (PfoScaling *scaling, GError **error)
{
  const PfoScope *scope = scaling->scope;

  for (guint i = 0; i < scope->n_runs; i++)
    {
      if (scope->runs[i].workers == 0 && scope->n_runs > 1)
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                       _ ("Scaling needs the number of workers of each run, and %s has none. Set it in the list of "
                          "runs or with “--workers 1,2,4”, or record a series with “perfolio-cli record --threads "
                          "1,2,4 -o series.perfolio -- PROGRAM”."),
                       scope->runs[i].name);
          return FALSE;
        }
      if (scope->runs[i].workers < scope->runs[scaling->first].workers)
        scaling->first = i;
      if (scope->runs[i].workers > scope->runs[scaling->last].workers)
        scaling->last = i;
    }
  if (scaling->first != scaling->last)
    return TRUE;
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                       _ ("Scaling needs at least two runs with different numbers of workers. Record a series with "
                          "“perfolio-cli record --threads 1,2,4 -o series.perfolio -- PROGRAM”."));
  return FALSE;
}

static gboolean
adds_up_threads (const PfoScaling *scaling)
{
  PfoClock clock = scaling->scope->runs[scaling->first].clock;

  return scaling->basis == PFO_BASIS_EVENTS || (clock != PFO_CLOCK_PROFILED && clock != PFO_CLOCK_WALL);
}

static double
get_total_per_worker (const PfoScaling *scaling, guint run)
{
  const PfoScopeRun *e = &scaling->scope->runs[run];

  return (scaling->basis == PFO_BASIS_SECONDS ? e->seconds : e->event_count)
         / (adds_up_threads (scaling) ? e->workers : 1);
}

/* Least squares of T = a + b / n on relative errors, so that the long first run does not outweigh the others. */
static double
fit_serial_fraction (const PfoScaling *scaling)
{
  double aa = 0, ab = 0, bb = 0, a1 = 0, b1 = 0, serial, parallel;

  for (guint i = 0; i < scaling->scope->n_runs; i++)
    {
      double a = pfo_scaling_get_speedup (scaling, i), b = a / scaling->scope->runs[i].workers;

      aa += a * a;
      ab += a * b;
      bb += b * b;
      a1 += a;
      b1 += b;
    }
  serial = a1 * bb - b1 * ab;
  parallel = b1 * aa - a1 * ab;
  if (!isfinite (serial + parallel))
    return NAN;
  return serial <= 0 ? 0 : parallel <= 0 ? 1 : serial / (serial + parallel);
}

gboolean
pfo_scaling_init (PfoScaling *scaling, const PfoScope *scope, PfoScalingTime time, gboolean weak, GError **error)
{
  const char *lacks_threads = NULL;
  gboolean all_recordings = TRUE;

  *scaling =
      (PfoScaling){ .scope = scope, .weak = weak, .by_elapsed = pfo_scope_has_elapsed (scope), .serial_fraction = NAN };
  if (!find_ends (scaling, error) || !pfo_basis_resolve (scope, &scaling->basis, error))
    return FALSE;
  if (scaling->basis == PFO_BASIS_SHARE)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           _ ("Shares alone cannot show a speed-up. Scaling needs seconds from one kind of clock in "
                              "every run, or counts of one event, as “perf record -e cpu-clock” gives."));
      return FALSE;
    }
  for (guint i = 0; i < scope->n_runs; i++)
    {
      const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, i);

      scaling->weak |= g_strcmp0 (pfo_run_get_fact (repeat->data, PFO_FACT_SCALING), "weak") == 0;
      all_recordings &= repeat->profile->samples->len > 0;
      if (repeat->profile->functions.by_role[PFO_ROLE_MAX_THREAD_SECONDS] == NULL
          || scaling->basis != PFO_BASIS_SECONDS)
        lacks_threads = scope->runs[i].name;
    }
  if (time == PFO_TIME_SLOWEST && lacks_threads != NULL)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                   _ ("%s has no times by thread, so its slowest thread is unknown. Use the mean time, or open the "
                      "perf.data files themselves."),
                   lacks_threads);
      return FALSE;
    }
  scaling->by_slowest = time == PFO_TIME_SLOWEST || (time == PFO_TIME_AUTO && all_recordings && lacks_threads == NULL);
  scaling->cpu_only = !scaling->by_elapsed && adds_up_threads (scaling);
  if (!scaling->weak && !scaling->cpu_only)
    scaling->serial_fraction = fit_serial_fraction (scaling);
  return TRUE;
}

double
pfo_scaling_get_time (const PfoScaling *scaling, guint run)
{
  return scaling->by_elapsed ? scaling->scope->runs[run].elapsed : get_total_per_worker (scaling, run);
}

static double
ratio (double first, double later)
{
  return first > 0 && later > 0 && isfinite (first / later) ? first / later : (double) NAN;
}

double
pfo_scaling_get_speedup (const PfoScaling *scaling, guint run)
{
  return ratio (pfo_scaling_get_time (scaling, scaling->first), pfo_scaling_get_time (scaling, run));
}

double
pfo_scaling_get_ideal (const PfoScaling *scaling, guint run)
{
  const PfoScopeRun *runs = scaling->scope->runs;

  return scaling->weak ? 1 : (double) runs[run].workers / runs[scaling->first].workers;
}

double
pfo_scaling_get_efficiency (const PfoScaling *scaling, guint run)
{
  return pfo_scaling_get_speedup (scaling, run) / pfo_scaling_get_ideal (scaling, run);
}

double
pfo_scaling_predict (const PfoScaling *scaling, double workers)
{
  double serial = scaling->serial_fraction;

  return (serial + (1 - serial) / scaling->scope->runs[scaling->first].workers) / (serial + (1 - serial) / workers);
}

static double *
get_shares (const PfoBuckets *buckets, guint run)
{
  double *shares = buckets->of_loops ? pfo_buckets_mean (buckets, run, PFO_ROLE_OWN_SHARE) : NULL;

  if (shares == NULL)
    shares = pfo_buckets_mean (buckets, run, PFO_ROLE_SHARE);
  return shares != NULL ? shares : pfo_absent_new (buckets->n);
}

static double *
get_times (const PfoScaling *scaling, const PfoBuckets *buckets, guint run)
{
  const PfoScopeRun *e = &scaling->scope->runs[run];
  double *times = NULL;

  if (scaling->by_slowest)
    {
      times = buckets->of_loops ? NULL : pfo_buckets_mean (buckets, run, PFO_ROLE_MAX_THREAD_SECONDS);
      return times != NULL ? times : pfo_absent_new (buckets->n);
    }
  if (scaling->basis == PFO_BASIS_SECONDS && (e->clock != PFO_CLOCK_PROFILED || e->seconds >= SHARES_ARE_FINER_BELOW))
    times = pfo_buckets_mean (buckets, run, buckets->of_loops ? PFO_ROLE_OWN_SECONDS : PFO_ROLE_SECONDS);
  if (times != NULL)
    {
      for (guint b = 0; adds_up_threads (scaling) && b < buckets->n; b++)
        times[b] /= e->workers;
      return times;
    }
  times = get_shares (buckets, run);
  for (guint b = 0; b < buckets->n; b++)
    times[b] *= get_total_per_worker (scaling, run) / 100;
  return times;
}

PfoScalingFigures
pfo_scaling_measure (const PfoScaling *scaling, const PfoBuckets *buckets, guint run)
{
  g_autofree double *before = get_times (scaling, buckets, scaling->first);
  g_autofree double *after = get_times (scaling, buckets, run);
  g_autofree double *shares = get_shares (buckets, run);
  PfoScalingFigures figures = { pfo_absent_new (buckets->n), pfo_absent_new (buckets->n), pfo_absent_new (buckets->n) };
  double ideal = pfo_scaling_get_ideal (scaling, run);
  double unseen =
      fmax (scaling->scope->runs[scaling->first].threshold, 0) / 100 * get_total_per_worker (scaling, scaling->first);

  for (guint b = 0; b < buckets->n; b++)
    {
      if (!(after[b] > 0))
        continue;
      figures.speedup[b] = ratio (before[b], after[b]);
      figures.efficiency[b] = figures.speedup[b] / ideal;

      /* What the first run does not show, such as waiting for other workers, has no efficiency. All of it is overhead,
       * but for what may have hidden below that run's threshold. */
      figures.potential[b] = shares[b] * (1 - fmin ((before[b] > 0 ? before[b] : unseen) / after[b] / ideal, 1));
    }
  return figures;
}

void
pfo_scaling_figures_clear (PfoScalingFigures *figures)
{
  g_clear_pointer (&figures->speedup, g_free);
  g_clear_pointer (&figures->efficiency, g_free);
  g_clear_pointer (&figures->potential, g_free);
}
