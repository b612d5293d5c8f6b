#include "present/wording/pfo-results.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"

static PfoFigure
format_change (double change, PfoUnit unit, double step)
{
  return pfo_format_with (change, unit, .step = step, .is_brief = TRUE, .is_signed = TRUE);
}

static const char *
describe_measure (const PfoScope *scope, PfoBasis basis)
{
  const PfoScopeRun *baseline = &scope->runs[scope->baseline];

  return basis == PFO_BASIS_EVENTS && baseline->event != NULL ? baseline->event
                                                              : pfo_basis_describe (basis, baseline->clock);
}

static char *
describe_change (const char *run, const char *baseline, const PfoChange *change, PfoUnit unit, double step,
                 const char *measure)
{
  PfoFigure size = pfo_format_with (fabs (change->delta), unit, .step = step, .is_brief = TRUE);
  PfoFigure percent = pfo_format_brief (fabs (change->percent), PFO_UNIT_PERCENT);

  if (change->verdict == PFO_VERDICT_WITHIN_NOISE)
    /* Translators: two runs, a measure such as "wall time", and the bounds of the difference. */
    return g_strdup_printf (_ ("%s is within noise of %s in %s: between %s and %s"), run, baseline, measure,
                            format_change (change->low, unit, step).text,
                            format_change (change->high, unit, step).text);
  if (change->delta == 0)
    /* Translators: two runs, and a measure such as "wall time". */
    return g_strdup_printf (_ ("%s equals %s in %s"), run, baseline, measure);
  if (unit == PFO_UNIT_COUNT)
    /* Translators: a run, a count, a percentage, the baseline, an event such as "cycles". */
    return g_strdup_printf (change->delta > 0 ? _ ("%s is %s (%s) above %s in %s") : _ ("%s is %s (%s) below %s in %s"),
                            run, size.text, percent.text, baseline, measure);
  /* Translators: a run, a time, a percentage, the baseline, a measure such as "wall time". */
  return g_strdup_printf (change->delta > 0 ? _ ("%s is %s (%s) slower than %s in %s")
                                            : _ ("%s is %s (%s) faster than %s in %s"),
                          run, size.text, percent.text, baseline, measure);
}

typedef struct
{
  guint run;
  guint32 bucket;
  double points;
} Shift;

/* Keeps in `largest` the greatest change of a share. */
static void
find_shift (const PfoBuckets *buckets, guint run, Shift *largest)
{
  g_autoptr (PfoCosts) before = pfo_costs_new (buckets, buckets->scope->baseline, PFO_BASIS_SHARE);
  g_autoptr (PfoCosts) after = pfo_costs_new (buckets, run, PFO_BASIS_SHARE);

  for (guint32 b = 0; b < buckets->n; b++)
    {
      double points = fmax (after->means[b], 0) - fmax (before->means[b], 0);

      if (fabs (points) > fmax (fabs (largest->points), 1e-9))
        *largest = (Shift){ run, b, points };
    }
}

static char *
describe_shift (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, const Shift *shift)
{
  const PfoScope *scope = matching->scope;
  const char *run = scope->runs[shift->run].name, *baseline = scope->runs[scope->baseline].name;

  if (shift->points == 0)
    return g_strdup_printf (_ ("%s has the same shares as %s"), run, baseline);

  g_autofree char *name = pfo_name_dup_short (
      by == PFO_BY_FUNCTION ? matching->groups[shift->bucket].name : pfo_bucket_get_label (buckets, by, shift->bucket));

  /* Translators: two runs, a function, and percentage points. */
  return g_strdup_printf (_ ("By share, the largest change from %s to %s is in %s (%s)"), baseline, run, name,
                          pfo_format_signed (shift->points, PFO_UNIT_POINTS).text);
}

char *
pfo_result_of_change (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, guint run, PfoBasis basis)
{
  const PfoScope *scope = matching->scope;
  const PfoScopeRun *baseline = &scope->runs[scope->baseline];
  const char *run_name = scope->runs[run].name, *measure = describe_measure (scope, basis);
  PfoRunChange change = pfo_compare_runs (scope, run, basis);
  PfoUnit unit = pfo_basis_get_unit (basis);
  Shift shift = { run };

  if (isnan (change.elapsed.delta) && basis == PFO_BASIS_SHARE)
    {
      find_shift (buckets, run, &shift);
      return describe_shift (matching, buckets, by, &shift);
    }
  if (isnan (change.elapsed.delta))
    return describe_change (run_name, baseline->name, &change.cost, unit, scope->time_step, measure);

  g_autofree char *wall = describe_change (run_name, baseline->name, &change.elapsed, PFO_UNIT_SECONDS,
                                           scope->time_step, pfo_clock_describe (PFO_CLOCK_WALL));

  if (basis == PFO_BASIS_SHARE || baseline->clock == PFO_CLOCK_WALL)
    return g_steal_pointer (&wall);
  /* Translators: a sentence about wall time, then a measure such as "CPU time" and its change. */
  return g_strdup_printf (_ ("%s; %s %s (%s)"), wall, measure,
                          format_change (change.cost.delta, unit, scope->time_step).text,
                          pfo_format_signed (change.cost.percent, PFO_UNIT_PERCENT).text);
}

char *
pfo_workers_to_string (guint workers)
{
  return g_strdup_printf (ngettext ("%u worker", "%u workers", workers), workers);
}

char *
pfo_result_of_scaling (const PfoScaling *scaling, guint run)
{
  g_autofree char *few = pfo_workers_to_string (scaling->scope->runs[scaling->first].workers);
  g_autofree char *many = pfo_workers_to_string (scaling->scope->runs[run].workers);
  PfoFigure efficiency = pfo_format_brief (pfo_scaling_get_efficiency (scaling, run) * 100, PFO_UNIT_PERCENT);
  PfoFigure speedup = pfo_format_brief (pfo_scaling_get_speedup (scaling, run), PFO_UNIT_FACTOR);

  if (scaling->weak)
    /* Translators: the first and the last %s are counts such as "4 workers". */
    return g_strdup_printf (_ ("Weak scaling on %s keeps an efficiency of %s against %s"), many, efficiency.text, few);
  /* Translators: a count such as "4 workers", a factor, another count, a percentage. */
  return g_strdup_printf (scaling->cpu_only
                              ? _ ("By CPU time, the speed-up on %s is at most %s against %s, an efficiency of %s")
                              : _ ("The speed-up on %s is %s against %s, an efficiency of %s"),
                          many, speedup.text, few, efficiency.text);
}

/* NULL where the runs have no totals to compare. */
static char *
describe_range (const PfoScope *scope, PfoBasis basis)
{
  const char *baseline = scope->runs[scope->baseline].name, *lowest = NULL, *highest = NULL;
  gboolean by_elapsed = pfo_scope_has_elapsed (scope), all_noise = TRUE;
  const char *measure = by_elapsed ? pfo_clock_describe (PFO_CLOCK_WALL) : describe_measure (scope, basis);
  double low = INFINITY, high = -INFINITY;

  for (guint run = 0; run < scope->n_runs; run++)
    {
      PfoRunChange both = pfo_compare_runs (scope, run, basis);
      const PfoChange *change = by_elapsed ? &both.elapsed : &both.cost;

      if (run == scope->baseline)
        continue;
      if (isnan (change->percent))
        return NULL;
      all_noise &= change->verdict == PFO_VERDICT_WITHIN_NOISE;
      lowest = change->percent < low ? scope->runs[run].name : lowest;
      highest = change->percent >= high ? scope->runs[run].name : highest;
      low = fmin (low, change->percent);
      high = fmax (high, change->percent);
    }
  if (all_noise)
    /* Translators: the baseline, and a measure such as "wall time". */
    return g_strdup_printf (_ ("Every run is within noise of %s in %s"), baseline, measure);
  /* Translators: the baseline, a measure such as "wall time", then twice a percentage and its run. */
  return g_strdup_printf (_ ("Against %s, the change in %s ranges from %s (%s) to %s (%s)"), baseline, measure,
                          pfo_format_signed (low, PFO_UNIT_PERCENT).text, lowest,
                          pfo_format_signed (high, PFO_UNIT_PERCENT).text, highest);
}

char *
pfo_result_of_study (const PfoMatching *matching, const PfoBuckets *functions, PfoBasis basis, gboolean weak)
{
  const PfoScope *scope = matching->scope;
  Shift shift = { scope->baseline == 0 ? 1 : 0 };
  PfoScaling scaling;
  char *range;

  if (scope->n_runs < 2 || (functions->n == 0 && !pfo_scope_has_elapsed (scope)))
    return NULL;
  if (pfo_scaling_init (&scaling, scope, PFO_TIME_AUTO, weak, NULL))
    return pfo_result_of_scaling (&scaling, scaling.last);
  if (scope->n_runs == 2)
    return pfo_result_of_change (matching, functions, PFO_BY_FUNCTION, shift.run, basis);
  if ((range = describe_range (scope, basis)) != NULL)
    return range;
  for (guint run = 0; run < scope->n_runs; run++)
    find_shift (functions, run, &shift);
  return describe_shift (matching, functions, PFO_BY_FUNCTION, &shift);
}
