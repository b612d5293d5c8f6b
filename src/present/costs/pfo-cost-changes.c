#include "present/costs/pfo-cost-table.h"

#include <glib/gi18n.h>

#include "analysis/lines/pfo-line-changes.h"

const char *
pfo_basis_to_string (PfoBasis basis)
{
  static const char *const words[] = {
    [PFO_BASIS_SECONDS] = "seconds", [PFO_BASIS_EVENTS] = "events", [PFO_BASIS_SHARE] = "share"
  };

  return words[basis];
}

PfoUnit
pfo_basis_get_unit (PfoBasis basis)
{
  return basis == PFO_BASIS_SECONDS ? PFO_UNIT_SECONDS : basis == PFO_BASIS_EVENTS ? PFO_UNIT_COUNT : PFO_UNIT_PERCENT;
}

PfoUnit
pfo_basis_get_change_unit (PfoBasis basis)
{
  return basis == PFO_BASIS_SHARE ? PFO_UNIT_POINTS : pfo_basis_get_unit (basis);
}

static PfoChangeColumns
add_columns (PfoCostTable *self, guint run, PfoBasis basis, gboolean in_full)
{
  const PfoScope *scope = self->builder->scope;
  const PfoColumnFlags flags = PFO_COLUMN_CHANGE | PFO_COLUMN_HIDDEN, signed_flags = flags | PFO_COLUMN_SIGNED;
  gboolean tested = scope->runs[run].n_repeats > 1 && scope->runs[scope->baseline].n_repeats > 1;
  PfoUnit unit = pfo_basis_get_change_unit (basis);
  PfoChangeColumns columns = { .common_factor = NAN };
  PfoTable *table = self->table;
  int table_run = (int) run;

  columns.delta = pfo_table_add_column (table, "delta", _ ("Change"), table_run, unit, signed_flags);
  if (in_full)
    columns.percent =
        pfo_table_add_column (table, "percent", _ ("Relative"), table_run, PFO_UNIT_PERCENT, signed_flags);
  if (in_full || tested)
    {
      columns.verdict = pfo_table_add_column (table, "verdict", _ ("Verdict"), table_run, PFO_UNIT_VERDICT, flags);
      columns.verdict->change = columns.delta;
      columns.delta->verdict = columns.verdict;
    }
  if (in_full)
    columns.percent->verdict = columns.verdict;
  if (tested)
    {
      columns.delta->low = columns.low = pfo_table_add_column (table, "delta_low", _ ("Change at least"), table_run,
                                                               unit, signed_flags | PFO_COLUMN_SCREEN);
      columns.delta->high = columns.high = pfo_table_add_column (table, "delta_high", _ ("Change at most"), table_run,
                                                                 unit, signed_flags | PFO_COLUMN_SCREEN);
    }
  if (in_full && (scope->runs[run].threshold > 0 || scope->runs[scope->baseline].threshold > 0))
    columns.below = pfo_table_add_column (table, "below", _ ("Below threshold"), table_run, PFO_UNIT_PERCENT, flags);
  return columns;
}

static void
set_cell (PfoTableColumn *column, guint32 row, double figure)
{
  if (column != NULL)
    column->numbers[row] = figure;
}

static void
set_change (const PfoChangeColumns *columns, guint32 row, const PfoChange *change)
{
  set_cell (columns->delta, row, change->delta);
  set_cell (columns->percent, row, change->percent);
  set_cell (columns->verdict, row, change->verdict);
  set_cell (columns->low, row, change->low);
  set_cell (columns->high, row, change->high);
}

/* Takes what the rows leave of the run's change, so that they add up. */
static void
fill_unlisted (PfoCostTable *self, const PfoChangeColumns *columns, const PfoPair *pair)
{
  double rest = pair->after->total - pair->before->total;

  for (guint b = 0; b < self->main->n; b++)
    rest -= fmax (pair->after->means[b], 0) - fmax (pair->before->means[b], 0);
  if (fabs (rest) < 1e-12 * pair->before->total && fabs (rest) < 1e-7)
    rest = 0;
  set_change (columns, self->unlisted_row, &(PfoChange){ rest, NAN, NAN, NAN, PFO_VERDICT_UNTESTED });
}

static gboolean
fill_set (PfoCostTable *self, const PfoRowSet *set, const PfoPair *pair, const PfoChangeColumns *columns,
          GError **error)
{
  for (guint b = 0; b < set->buckets->n; b++)
    {
      const PfoCosts *lacking = isnan (pair->before->means[b])  ? pair->before
                                : isnan (pair->after->means[b]) ? pair->after
                                                                : NULL;
      PfoChange change;

      if (!pfo_job_step (self->builder->job, b, error))
        return FALSE;
      /* A spelling or a loop that one build lacks has not lost its cost: that is in another row. */
      if (set->row_of[b] == PFO_NO_ROW || (lacking != NULL && set != &self->sets[PFO_SET_MAIN] && !set->buckets->nests))
        continue;
      change = pfo_pair_compare (pair, b);
      if (isnan (change.delta))
        continue;
      /* In the first rounds, the paired test's bounds on a small row exceed all that it costs, and say nothing. */
      if (pair->rounds != NULL && change.verdict == PFO_VERDICT_WITHIN_NOISE
          && (change.high - change.low) / 2 > fmax (pair->before->means[b], pair->after->means[b]))
        change.low = change.high = NAN;
      set_change (columns, set->row_of[b], &change);
      if (lacking != NULL && self->by == PFO_BY_FUNCTION && pair->scope->runs[lacking->run].threshold > 0)
        set_cell (columns->below, set->row_of[b], pair->scope->runs[lacking->run].threshold);
    }
  return TRUE;
}

static gboolean
fill_run (PfoCostTable *self, GPtrArray *baselines, guint run, PfoBasis basis, PfoChangeColumns *columns,
          GError **error)
{
  g_auto (PfoPair) main_pair = { 0 };
  g_auto (PfoLineTest) lines = { 0 };

  for (guint s = 0; s < PFO_N_SETS; s++)
    {
      const PfoRowSet *set = &self->sets[s];
      g_autoptr (PfoCosts) costs = NULL;
      PfoPair pair;

      if (set->buckets == NULL)
        continue;
      costs = pfo_costs_new (set->buckets, run, basis);
      if (self->lines != NULL)
        pfo_line_test_init (&lines, self->lines, self->builder->scope->baseline, run, basis);
      else if (s == PFO_SET_MAIN)
        pfo_pair_init (&main_pair, self->builder->scope, basis, g_ptr_array_index (baselines, s), costs,
                       set->buckets->n);

      /* Nested rows share the drift that the main rows show, and lines that of the functions. */
      pair = self->lines != NULL ? lines.pair : main_pair;
      pair.before = g_ptr_array_index (baselines, s);
      pair.after = costs;
      if (!fill_set (self, set, &pair, columns, error))
        return FALSE;
      if (s == PFO_SET_MAIN && self->unlisted_row != PFO_NO_ROW)
        fill_unlisted (self, columns, &pair);
      columns->common_factor = pair.common_factor;
    }
  return TRUE;
}

static void
free_costs (gpointer costs)
{
  if (costs != NULL)
    pfo_costs_free (costs);
}

PfoChangeColumns *
pfo_cost_table_add_changes (PfoCostTable *self, PfoBasis basis, gboolean in_full, GError **error)
{
  const PfoScope *scope = self->builder->scope;
  g_autofree PfoChangeColumns *columns = g_new0 (PfoChangeColumns, scope->n_runs);
  g_autoptr (GPtrArray) baselines = g_ptr_array_new_with_free_func (free_costs);

  json_object_set_string_member (self->table->fields, "basis", pfo_basis_to_string (basis));
  json_object_set_int_member (self->table->fields, "baseline", scope->baseline);
  for (const PfoRowSet *set = self->sets; set < self->sets + PFO_N_SETS; set++)
    g_ptr_array_add (baselines, set->buckets != NULL ? pfo_costs_new (set->buckets, scope->baseline, basis) : NULL);

  for (guint run = 0; run < scope->n_runs; run++)
    {
      if (run == scope->baseline)
        continue;
      columns[run] = add_columns (self, run, basis, in_full);
      if (!fill_run (self, baselines, run, basis, &columns[run], error))
        return NULL;
    }
  return g_steal_pointer (&columns);
}
