#include "present/wording/pfo-results.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-gate-words.h"
#include "present/wording/pfo-history-words.h"

static PfoFigure
format_change (double change, PfoUnit unit, double step)
{
  return pfo_format_with (change, unit, .step = step, .is_brief = TRUE, .is_signed = TRUE);
}

const char *
pfo_result_get_measure (const PfoScope *scope, const PfoRunChange *change, PfoBasis basis)
{
  const PfoScopeRun *baseline = &scope->runs[scope->baseline];

  if (change != NULL && !isnan (change->elapsed.delta))
    return pfo_clock_describe (PFO_CLOCK_WALL);
  return basis == PFO_BASIS_EVENTS && baseline->event != NULL ? baseline->event
                                                              : pfo_basis_describe (basis, baseline->clock);
}

static char *
describe_change (const char *run, const char *baseline, const PfoChange *change, PfoUnit unit, double step,
                 const char *measure)
{
  PfoFigure size = pfo_format_with (fabs (change->delta), unit, .step = step, .is_brief = TRUE);
  PfoFigure percent = pfo_format_brief (fabs (change->percent), PFO_UNIT_PERCENT);

  if (change->verdict == PFO_VERDICT_WITHIN_NOISE && isnan (change->low))
    return g_strdup_printf (_ ("There are too few rounds to tell %1$s from %2$s"), run, baseline);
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

      if (fabs (points) > fmax (fabs (largest->points), 1e-9) && pfo_doubts_lookup (buckets->doubts, b, run) == NULL)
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

static char *
describe_failed (const PfoScope *scope, guint run)
{
  guint failed = pfo_scope_count_failures (scope, run) > 0 ? run : scope->baseline;
  guint n_failed = pfo_scope_count_failures (scope, failed), n = scope->runs[failed].n_repeats;
  const char *other = scope->runs[failed == run ? scope->baseline : run].name;
  g_autofree char *cause = pfo_describe_failure (scope, failed);

  if (n_failed == n)
    /* Translators: a run, a cause such as "exit status 1", another run. */
    return g_strdup_printf (_ ("%1$s failed (%2$s), and cannot be compared with %3$s"), scope->runs[failed].name, cause,
                            other);
  return g_strdup_printf (_ ("%1$s failed in %2$u of %3$u repeats (%4$s), and cannot be compared with %5$s"),
                          scope->runs[failed].name, n_failed, n, cause, other);
}

char *
pfo_result_of_whole (const PfoScope *scope, guint run, PfoBasis basis)
{
  PfoRunChange change = pfo_compare_runs (scope, run, basis);

  if (change.has_failed)
    return describe_failed (scope, run);
  return describe_change (scope->runs[run].name, scope->runs[scope->baseline].name, pfo_run_change_get_main (&change),
                          isnan (change.elapsed.delta) ? pfo_basis_get_unit (basis) : PFO_UNIT_SECONDS,
                          scope->time_step, pfo_result_get_measure (scope, &change, basis));
}

gboolean
pfo_result_is_told_by_rows (const PfoGate *gate)
{
  return gate->change.verdict == PFO_VERDICT_WITHIN_NOISE && gate->top_row != PFO_NONE
         && fabs (gate->rows_percent) >= PFO_NEGLIGIBLE_PERCENT;
}

char *
pfo_result_of_rows (const PfoGate *gate, const PfoMatching *matching)
{
  const PfoScope *scope = matching->scope;
  const char *run = scope->runs[gate->run].name, *baseline = scope->runs[scope->baseline].name;

  if (gate->top_row == PFO_NONE)
    return g_strdup_printf (_ ("several functions together take more in %1$s than in %2$s"), run, baseline);

  g_autofree char *name = pfo_name_dup_short (matching->groups[gate->top_row].name);
  PfoFigure size = pfo_format_with (fabs (gate->top_delta), pfo_basis_get_unit (gate->basis), .step = scope->time_step,
                                    .is_brief = TRUE);

  if (isnan (gate->top_percent))
    /* Translators: a function, its cost, the run that has it, the run that does not. */
    return g_strdup_printf (_ ("%1$s takes %2$s in %3$s and is not seen in %4$s"), name, size.text,
                            gate->top_delta > 0 ? run : baseline, gate->top_delta > 0 ? baseline : run);
  /* Translators: a function, a difference, a percentage, two runs. */
  return g_strdup_printf (gate->top_delta > 0 ? _ ("%1$s takes %2$s (%3$s) more in %4$s than in %5$s")
                                              : _ ("%1$s takes %2$s (%3$s) less in %4$s than in %5$s"),
                          name, size.text, pfo_format_brief (fabs (gate->top_percent), PFO_UNIT_PERCENT).text, run,
                          baseline);
}

char *
pfo_result_of_change (const PfoMatching *matching, const PfoBuckets *buckets, PfoGrouping by, guint run, PfoBasis basis)
{
  PfoGate gate = pfo_gate_check_run (matching, run, basis, 0);
  Shift shift = { run };

  if (pfo_result_is_told_by_rows (&gate))
    return pfo_result_of_rows (&gate, matching);
  if (basis != PFO_BASIS_SHARE || !isnan (gate.change.elapsed.delta) || gate.change.has_failed)
    return pfo_result_of_whole (matching->scope, run, basis);
  find_shift (buckets, run, &shift);
  return describe_shift (matching, buckets, by, &shift);
}

char *
pfo_result_of_outlier (const PfoScope *scope, guint run, const PfoOutlier *outlier)
{
  PfoUnit unit = outlier->by_elapsed || !isnan (scope->runs[run].seconds) ? PFO_UNIT_SECONDS : PFO_UNIT_COUNT;
  g_autofree char *choice = pfo_outlier_dup_choice (scope->runs[run].name, outlier->repeat);
  g_autofree char *quoted = strpbrk (choice, " '\"$&;|<>()*?\\`") != NULL ? g_shell_quote (choice) : g_strdup (choice);

  /* Translators: a number, a run, two costs, and the option's value. */
  return g_strdup_printf (
      _ ("Repeat %1$u of %2$s took %3$s, where the others take about %4$s. If something disturbed it, "
         "leave it out (--leave-out %5$s)."),
      outlier->repeat + 1, scope->runs[run].name, pfo_format_brief (outlier->figure, unit).text,
      pfo_format_brief (outlier->typical, unit).text, quoted);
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

char *
pfo_result_of_ranking (const PfoScope *scope, const PfoRanking *ranking, PfoBasis basis)
{
  const char *measure =
      ranking->by_elapsed ? pfo_clock_describe (PFO_CLOCK_WALL) : pfo_result_get_measure (scope, NULL, basis);

  if (scope->n_runs <= 2)
    return NULL;
  if (ranking->all_but_equal)
    /* Translators: a measure such as "wall time", and a percentage. */
    return g_strdup_printf (_ ("The runs are all but equal in %1$s: the fastest and the slowest are %2$s apart"),
                            measure, pfo_format_brief (ranking->spread, PFO_UNIT_PERCENT).text);
  if (ranking->all_in_noise)
    /* Translators: the baseline, and a measure such as "wall time". */
    return g_strdup_printf (_ ("Every run is within noise of %s in %s"), scope->runs[scope->baseline].name, measure);
  return NULL;
}

char *
pfo_result_of_study (const PfoMatching *matching, const PfoBuckets *functions, PfoBasis basis, gboolean weak)
{
  const PfoScope *scope = matching->scope;
  PfoScaling scaling;
  char *result;

  if (scope->n_runs < 2 || (functions->n == 0 && !pfo_scope_has_elapsed (scope)))
    return NULL;
  if (pfo_scaling_init (&scaling, scope, PFO_TIME_AUTO, weak, NULL))
    return pfo_result_of_scaling (&scaling, scaling.last);

  g_autoptr (PfoHistory) history = pfo_history_new_of_series (matching, basis);
  PfoGate gate;

  if (history != NULL)
    return pfo_history_dup_headline (history);
  if (pfo_gate_check_recorded (&gate, matching, basis))
    return pfo_gate_dup_headline (&gate, matching);

  PfoRanking ranking = pfo_rank_runs (matching, basis);

  if ((result = pfo_result_of_ranking (scope, &ranking, basis)) != NULL)
    return result;
  return pfo_result_of_change (matching, functions, PFO_BY_FUNCTION, ranking.focus, basis);
}
