#include "analysis/compare/pfo-gate.h"

#include <glib/gi18n.h>

/* The functions that are not `flagged`, tested as one row: gains too small to show one by one can show together. */
static PfoChange
compare_others (const PfoPair *pair, const GArray *flagged)
{
  guint n_before = pair->before->n_repeats, n = n_before + pair->after->n_repeats;
  g_autofree double *figures = g_new (double, n);

  for (guint i = 0; i < n; i++)
    {
      const PfoCosts *costs = i < n_before ? pair->before : pair->after;
      guint repeat = i < n_before ? i : i - n_before;

      figures[i] = pfo_basis_total (&pfo_scope_first_repeat (pair->scope, costs->run)[repeat], pair->basis);
      for (guint f = 0; f < flagged->len; f++)
        figures[i] -= fmax (costs->repeats[repeat][g_array_index (flagged, guint32, f)], 0);
    }
  return pfo_pair_compare_figures (pair, figures, figures + n_before);
}

static void
sum_changed_rows (PfoGate *gate, const PfoMatching *matching)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, scope->baseline, gate->basis);
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, gate->run, gate->basis);
  g_auto (PfoPair) pair = { 0 };
  g_autoptr (GArray) flagged = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint32 extremes[2] = { PFO_NONE, PFO_NONE };
  double deltas[2] = { 0 }, sum = 0, with_run = 0;

  pfo_pair_init (&pair, scope, gate->basis, before, after, functions->n);
  for (guint32 b = 0; b < functions->n; b++)
    {
      PfoChange change = pfo_pair_compare (&pair, b);
      gboolean is_slower = change.verdict == PFO_VERDICT_SLOWER;

      if (change.verdict == PFO_VERDICT_WITH_RUN)
        with_run += change.delta;
      if (!is_slower && change.verdict != PFO_VERDICT_FASTER)
        continue;
      g_array_append_val (flagged, b);
      sum += change.delta;
      if (fabs (change.delta) > fabs (deltas[is_slower]))
        {
          deltas[is_slower] = change.delta;
          extremes[is_slower] = b;
        }
    }
  gate->n_rows = flagged->len;
  gate->rows_percent = before->total > 0 ? sum / before->total * 100 : 0;
  /* A common loss may be the machine's, and fails nothing. A common gain may be what the build bought with its loss. */
  if (gate->rows_percent > 0)
    {
      PfoChange others = compare_others (&pair, flagged);

      gate->offset_percent = fmin (with_run, others.high < 0 ? others.delta : 0) / before->total * 100;
    }
  if (!(fabs (sum) > fabs (deltas[sum > 0]) / 2))
    return;
  gate->top_row = extremes[sum > 0];
  gate->top_delta = deltas[sum > 0];
  gate->top_percent = pfo_pair_compare (&pair, gate->top_row).percent;
}

/* A recording that was to go on until it is clear may have ended after one round. */
static gboolean
has_one_round (const PfoGate *gate, const PfoScope *scope)
{
  const PfoExecution *before = &pfo_scope_first_repeat (scope, scope->baseline)->data->execution;
  const PfoExecution *after = &pfo_scope_first_repeat (scope, gate->run)->data->execution;

  return gate->change.verdict == PFO_VERDICT_UNTESTED && after->until > 0 && after->session == before->session;
}

static PfoGateResult
decide (PfoGate *gate, const PfoScope *scope)
{
  const PfoChange *change = pfo_run_change_get_main (&gate->change);

  if (has_one_round (gate, scope))
    return PFO_GATE_INCONCLUSIVE;
  if (change->verdict == PFO_VERDICT_UNTESTED)
    return change->percent > gate->threshold ? PFO_GATE_FAIL : PFO_GATE_PASS;
  if (change->verdict == PFO_VERDICT_SLOWER && change->percent > gate->threshold)
    return PFO_GATE_FAIL;
  gate->by_rows = change->verdict != PFO_VERDICT_FASTER && gate->rows_percent + gate->offset_percent > gate->threshold;
  return gate->by_rows ? PFO_GATE_FAIL : gate->high <= gate->threshold ? PFO_GATE_PASS : PFO_GATE_INCONCLUSIVE;
}

/* In percent. Above the threshold, the interval must leave zero; below it, the threshold. While the interval is wide,
 * a change just below the threshold lies there by chance, and is no reason to ask for endless rounds. */
static double
find_deciding_margin (const PfoGate *gate)
{
  double percent = pfo_run_change_get_main (&gate->change)->percent;

  if (percent > gate->threshold)
    return percent;
  return fmax (gate->threshold - percent, fmin (gate->threshold, (gate->high - gate->low) / 2) / 2);
}

PfoGate
pfo_gate_check_run (const PfoMatching *matching, guint run, PfoBasis basis, double threshold)
{
  const PfoScope *scope = matching->scope;
  PfoGate gate = { .threshold = threshold,
                   .basis = basis,
                   .run = run,
                   .change = pfo_compare_runs (scope, run, basis),
                   .top_row = PFO_NONE };
  const PfoChange *change = pfo_run_change_get_main (&gate.change);
  double whole = gate.change.baseline;

  /* Nothing takes less than no time. */
  gate.low = change->low < -whole ? -100 : change->low / whole * 100;
  gate.high = change->high / whole * 100;
  if (basis != PFO_BASIS_SHARE && change->verdict != PFO_VERDICT_UNTESTED)
    sum_changed_rows (&gate, matching);
  gate.result = decide (&gate, scope);
  gate.is_settled =
      change->verdict != PFO_VERDICT_UNTESTED
      && (gate.result == PFO_GATE_FAIL
          || (gate.result == PFO_GATE_PASS
              && (gate.low >= -threshold || change->verdict == PFO_VERDICT_FASTER || gate.rows_percent < -threshold)));

  if (gate.result == PFO_GATE_INCONCLUSIVE && !isnan (gate.low))
    gate.repeats_needed = pfo_count_repeats_needed (scope, run, basis, find_deciding_margin (&gate) / 100 * whole);
  return gate;
}

static gboolean
check_success (const PfoScope *scope, GError **error)
{
  for (guint run = 0; run < scope->n_runs; run++)
    {
      guint n_failed = pfo_scope_count_failures (scope, run), n = scope->runs[run].n_repeats;

      if (n_failed == n)
        g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                     _ ("The program of %s failed, so its time says nothing. Fix it and record again, or give “record "
                        "--expect-status” the status with which it normally ends."),
                     scope->runs[run].name);
      else if (n_failed > 0)
        g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE,
                     _ ("The program of %1$s failed in %2$u of %3$u repeats, so its time says nothing. Fix it and "
                        "record again, or judge the others with “--leave-out failed”."),
                     scope->runs[run].name, n_failed, n);
      if (n_failed > 0)
        return FALSE;
    }
  return TRUE;
}

static gboolean
is_worse (const PfoGate *a, const PfoGate *b)
{
  if (a->result != b->result)
    return a->result > b->result;
  return pfo_run_change_get_main (&a->change)->percent > pfo_run_change_get_main (&b->change)->percent;
}

gboolean
pfo_gate_check (PfoGate *gate, const PfoMatching *matching, PfoBasis basis, double threshold, GError **error)
{
  const PfoScope *scope = matching->scope;
  gboolean is_first = TRUE, is_settled = TRUE;

  g_return_val_if_fail (scope->n_runs > 1, FALSE);

  if (!check_success (scope, error) || !pfo_basis_resolve (scope, &basis, error))
    return FALSE;
  if (basis == PFO_BASIS_SHARE && !pfo_scope_has_elapsed (scope))
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE,
                           _ ("Shares cannot tell whether a run is slower. A limit needs runs with seconds or wall "
                              "times, or with counts of the same event."));
      return FALSE;
    }
  for (guint run = 0; run < scope->n_runs; run++)
    {
      if (run == scope->baseline)
        continue;

      PfoGate of_run = pfo_gate_check_run (matching, run, basis, threshold);

      is_settled &= of_run.is_settled;
      if (is_first || is_worse (&of_run, gate))
        *gate = of_run;
      is_first = FALSE;
    }
  gate->is_settled = is_settled;
  return TRUE;
}

double
pfo_gate_get_recorded_threshold (const PfoScope *scope)
{
  for (guint i = scope->n_repeats; i-- > 0;)
    if (scope->repeats[i].data->execution.until > 0)
      return scope->repeats[i].data->execution.until;
  return 0;
}

gboolean
pfo_gate_check_recorded (PfoGate *gate, const PfoMatching *matching, PfoBasis basis)
{
  const PfoScope *scope = matching->scope;
  double threshold = pfo_gate_get_recorded_threshold (scope);

  return threshold > 0 && scope->n_runs > 1 && basis != PFO_BASIS_SHARE
         && pfo_gate_check (gate, matching, basis, threshold, NULL)
         && (gate->change.n_rounds > 0 || has_one_round (gate, scope));
}

gboolean
pfo_gate_parse_threshold (const char *option, const char *text, double *threshold, GError **error)
{
  char *end;

  *threshold = g_ascii_strtod (text, &end);
  if (end != text && (*end == '\0' || g_str_equal (end, "%")) && *threshold >= 0 && isfinite (*threshold))
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("%s cannot be “%s”; give a value such as %s"), option, text,
               "2.5");
  return FALSE;
}

const char *
pfo_gate_result_to_string (PfoGateResult result)
{
  return result == PFO_GATE_PASS ? "pass" : result == PFO_GATE_FAIL ? "fail" : "inconclusive";
}
