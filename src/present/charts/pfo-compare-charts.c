#include "present/charts/pfo-compare-charts.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-statistics.h"
#include "base/pfo-sort.h"
#include "present/table/pfo-cell.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/wording/pfo-format.h"
#include "symbols/pfo-symbol.h"

#define MAX_STEPS 8
#define MAX_INTERVAL_ROWS 6
#define MAX_INTERVAL_LANES 3

/* A step smaller than this part of the largest could not be seen. */
#define LEAST_STEP 0.01
/* A change the other way is named too from this part of the largest. */
#define LEAST_COUNTERPART 0.5
#define WHOLE_TOLERANCE 0.02

static void
add_total (PfoChartSpec *spec, const PfoScope *scope, guint run, PfoBasis basis)
{
  const PfoScopeRun *e = &scope->runs[run];
  double total = basis == PFO_BASIS_SECONDS ? e->seconds : basis == PFO_BASIS_EVENTS ? e->event_count : 100;

  pfo_chart_spec_add_item (spec, &(PfoChartItem){
                                     .row = pfo_chart_spec_add_row (spec, e->name, NULL),
                                     .value = total,
                                     .paint = PFO_PAINT (RUN, e->colour),
                                     .is_total = TRUE,
                                 });
}

static void
add_step (PfoChartSpec *spec, const PfoCostTable *costs, guint32 row, const PfoChangeColumns *changes)
{
  const PfoTable *table = costs->table;
  PfoVerdict verdict = (PfoVerdict) changes->verdict->numbers[row];
  g_autofree char *name = pfo_name_dup_short (table->rows[row].name);
  g_autofree char *change = pfo_table_dup_cell_text (table, row, changes->delta);
  g_autofree char *tooltip = g_strconcat (name, "\n", change, NULL);
  PfoChartItem item = { pfo_chart_add_table_row (spec, table, row), .value = changes->delta->numbers[row],
                        .tooltip = tooltip };

  if (table->rows[row].kind == PFO_ROW_UNLISTED)
    item.paint = PFO_PAINT (ABSENT, 0);
  else if (verdict == PFO_VERDICT_WITHIN_NOISE || verdict == PFO_VERDICT_WITH_RUN
           || pfo_doubts_lookup (costs->main->doubts, table->rows[row].group, (guint) changes->delta->run) != NULL
           || (costs->by == PFO_BY_FUNCTION
               && pfo_matching_is_unmatchable (costs->builder->matching, table->rows[row].group,
                                               costs->builder->scope->baseline, (guint) changes->delta->run)))
    item.paint = PFO_PAINT (NEUTRAL, 0);
  pfo_chart_spec_add_item (spec, &item);
}

/* A function that only moved to another module takes two steps, which nearly cancel. */
static gboolean
is_offset (const PfoChartSpec *spec, const PfoTable *table, const PfoChartItem *step)
{
  const PfoChartRow *rows = (const PfoChartRow *) spec->rows->data;
  const PfoRow *own = &table->rows[rows[step->row].table_row];

  for (guint i = 0; i < spec->items->len && own->kind == PFO_ROW_FUNCTION; i++)
    {
      const PfoChartItem *other = &g_array_index (spec->items, PfoChartItem, i);

      if (rows[other->row].table_row != PFO_CHART_NONE
          && g_str_equal (table->rows[rows[other->row].table_row].name, own->name)
          && fabs (other->value + step->value) < fmax (fabs (other->value), fabs (step->value)) / 2)
        return TRUE;
    }
  return FALSE;
}

static void
mute_offsets (PfoChartSpec *spec, const PfoTable *table)
{
  for (guint i = 0; i < spec->items->len; i++)
    {
      PfoChartItem *step = &g_array_index (spec->items, PfoChartItem, i);

      if (step->paint.kind == PFO_PAINT_DEFAULT && is_offset (spec, table, step))
        step->paint = PFO_PAINT (NEUTRAL, 0);
    }
}

static PfoFigure
format_size (const PfoScope *scope, PfoBasis basis, double change)
{
  return pfo_format_with (fabs (change), pfo_basis_get_change_unit (basis), .step = scope->time_step, .is_brief = TRUE);
}

void
pfo_extremes_add (PfoExtremes *extremes, const char *name, double change)
{
  PfoNamedChange *held = change > 0 ? &extremes->rise : &extremes->fall;

  if (fabs (change) > fabs (held->change))
    *held = (PfoNamedChange){ name, change };
}

const PfoNamedChange *
pfo_extremes_get_larger (const PfoExtremes *extremes)
{
  return extremes->rise.change >= -extremes->fall.change ? &extremes->rise : &extremes->fall;
}

char *
pfo_extremes_dup_conclusion (const PfoExtremes *extremes, const PfoScope *scope, guint run, PfoBasis basis)
{
  const char *name = scope->runs[run].name, *baseline = scope->runs[scope->baseline].name;
  const PfoNamedChange *larger = pfo_extremes_get_larger (extremes);
  gboolean is_rise = larger->change > 0;

  if (basis != PFO_BASIS_SHARE
      && fmin (extremes->rise.change, -extremes->fall.change) >= LEAST_COUNTERPART * fabs (larger->change))
    /* Translators: two runs, then twice a function or the like, with an amount. */
    return g_strdup_printf (_ ("From %s to %s, %s adds %s and %s saves %s"), baseline, name, extremes->rise.name,
                            format_size (scope, basis, extremes->rise.change).text, extremes->fall.name,
                            format_size (scope, basis, extremes->fall.change).text);
  /* Translators: two runs, a function or the like, and an amount. */
  return g_strdup_printf (basis == PFO_BASIS_SHARE ? (is_rise ? _ ("From %s to %s, the share of %s grows by %s")
                                                              : _ ("From %s to %s, the share of %s falls by %s"))
                          : is_rise                ? _ ("From %s to %s, %s adds %s")
                                                   : _ ("From %s to %s, %s saves %s"),
                          baseline, name, larger->name, format_size (scope, basis, larger->change).text);
}

/* As a sentence has it. It lives as long as the spec. */
static const char *
name_step (PfoChartSpec *spec, const PfoChartRow *step, const PfoRow *row)
{
  if (row->kind != PFO_ROW_LOOP || row->file == NULL || row->line == 0)
    return step->label;

  /* Translators: a file and a line. It stands for a function's name in a sentence. */
  g_autofree char *name = g_strdup_printf (_ ("the loop at %s:%u"), pfo_base_name (row->file), row->line);

  return pfo_chart_spec_intern (spec, name);
}

/* Names the largest steps that are no noise. A raw address cannot be matched across builds, so its step says nothing.
 */
static void
conclude (PfoChartSpec *spec, const PfoCostTable *costs, PfoBasis basis, guint run)
{
  const PfoScope *scope = costs->builder->scope;
  PfoExtremes extremes = { 0 };
  gboolean has_unnamed = FALSE;

  for (guint32 i = 0; i < spec->items->len; i++)
    {
      const PfoChartItem *step = &g_array_index (spec->items, PfoChartItem, i);
      const PfoChartRow *row = &g_array_index (spec->rows, PfoChartRow, step->row);

      if (step->paint.kind != PFO_PAINT_DEFAULT)
        continue;
      if (pfo_symbol_is_unresolved (costs->table->rows[row->table_row].name))
        {
          has_unnamed = TRUE;
          continue;
        }
      pfo_extremes_add (&extremes, name_step (spec, row, &costs->table->rows[row->table_row]), step->value);
      spec->focus = spec->has_focus ? spec->focus : i;
      spec->has_focus = TRUE;
    }

  const char *baseline = scope->runs[scope->baseline].name, *name = scope->runs[run].name;
  const PfoNamedChange *larger = pfo_extremes_get_larger (&extremes);
  double whole = g_array_index (spec->items, PfoChartItem, spec->items->len - 1).value
                 - g_array_index (spec->items, PfoChartItem, 0).value;
  g_autofree char *text = NULL;

  if (!spec->has_focus)
    text = g_strdup_printf (has_unnamed ? _ ("From %s to %s, the largest changes lie in code without a name")
                                        : _ ("From %s to %s, none of the largest changes stands out from noise"),
                            baseline, name);
  /* The slide before has given that figure. */
  else if (fabs (larger->change - whole) < WHOLE_TOLERANCE * fabs (whole))
    text = g_strdup_printf (_ ("From %s to %s, %s accounts for the whole change"), baseline, name, larger->name);
  else
    text = pfo_extremes_dup_conclusion (&extremes, scope, run, basis);
  spec->conclusion = pfo_chart_spec_intern (spec, text);
}

PfoChartSpec *
pfo_chart_waterfall (const PfoCostTable *costs, PfoBasis basis, guint run, const PfoChangeColumns *changes)
{
  const PfoScope *scope = costs->builder->scope;
  const PfoTable *table = costs->table;
  const double *deltas = changes->delta->numbers;
  g_autofree char *title =
      g_strdup_printf (_ ("From %s to %s"), scope->runs[scope->baseline].name, scope->runs[run].name);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_WATERFALL, title, pfo_unit_to_chart (pfo_basis_get_unit (basis)));
  g_autofree double *sizes = pfo_absent_new (table->n_rows);
  g_autoptr (GArray) ranks = NULL;
  guint n_others = 0;
  double others = 0, largest = 0;

  spec->value_label = pfo_chart_spec_intern (spec, pfo_basis_describe (basis, scope->runs[run].clock));
  for (guint32 row = 0; row < table->n_rows; row++)
    if (table->rows[row].depth == 0 && row != costs->unlisted_row && deltas[row] != 0)
      largest = fmax (largest, sizes[row] = fabs (deltas[row]));
  ranks = pfo_rank (sizes, table->n_rows);

  add_total (spec, scope, scope->baseline, basis);
  for (guint i = 0; i < ranks->len; i++)
    {
      guint32 row = g_array_index (ranks, guint32, i);

      if ((i < MAX_STEPS && sizes[row] >= LEAST_STEP * largest) || (n_others == 0 && i + 1 == ranks->len))
        add_step (spec, costs, row, changes);
      else
        {
          others += deltas[row];
          n_others++;
        }
    }
  /* Changes that cancel leave only the rounding of their sum. */
  if (fabs (others) < 1e-9 * largest)
    others = 0;
  if (n_others > 0)
    {
      g_autofree char *label = g_strdup_printf (ngettext ("%u other change", "%u other changes", n_others), n_others);

      pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, label, NULL),
                                                      .value = others,
                                                      .paint = PFO_PAINT (NEUTRAL, 0) });
    }
  if (fabs (deltas[costs->unlisted_row]) > 0)
    add_step (spec, costs, costs->unlisted_row, changes);
  add_total (spec, scope, run, basis);
  mute_offsets (spec, table);
  /* Elsewhere the view's headline, which is about the totals, stands over it. */
  if (costs->builder->request->in_story)
    conclude (spec, costs, basis, run);
  return spec;
}

static void
add_interval (PfoChartSpec *spec, PfoChartItem item, const double *values, guint n)
{
  PfoMoments moments = { 0 };
  PfoChartItem single = item;

  single.is_sample = TRUE;
  for (guint i = 0; i < n; i++)
    {
      pfo_moments_add (&moments, single.value = fmax (values[i], 0));
      if (n > 1)
        pfo_chart_spec_add_item (spec, &single);
    }
  item.value = moments.mean;
  if (n > 1)
    {
      item.low = fmax (moments.mean - pfo_moments_margin (&moments), 0);
      item.high = moments.mean + pfo_moments_margin (&moments);
    }
  pfo_chart_spec_add_item (spec, &item);
}

static const char *
explain_intervals (void)
{
  /* xgettext:no-c-format */
  return _ ("Small dots are single repeats; the large one is their mean, with its 95% interval");
}

PfoChartSpec *
pfo_chart_totals (const PfoScope *scope, PfoBasis basis)
{
  gboolean by_elapsed = pfo_scope_has_elapsed (scope);
  PfoChartSpec *spec;

  spec = pfo_chart_spec_new (PFO_CHART_INTERVALS, _ ("Total of each run"),
                             by_elapsed ? PFO_CHART_UNIT_SECONDS : pfo_unit_to_chart (pfo_basis_get_unit (basis)));
  spec->shows_totals = TRUE;
  if (scope->n_repeats > scope->n_runs)
    spec->explanation = explain_intervals ();
  spec->value_label = pfo_chart_spec_intern (spec, by_elapsed ? pfo_clock_describe (PFO_CLOCK_WALL)
                                                              : pfo_basis_describe (basis, scope->runs[0].clock));
  for (guint run = 0; run < scope->n_runs; run++)
    {
      const PfoScopeRun *e = &scope->runs[run];
      const PfoScopeRepeat *runs = pfo_scope_first_repeat (scope, run);
      g_autofree double *totals = g_new (double, e->n_repeats);

      for (guint i = 0; i < e->n_repeats; i++)
        totals[i] = by_elapsed ? runs[i].data->elapsed : pfo_basis_total (&runs[i], basis);
      add_interval (
          spec,
          (PfoChartItem){ .row = pfo_chart_spec_add_row (spec, e->name, NULL), .paint = PFO_PAINT (RUN, e->colour) },
          totals, e->n_repeats);
    }
  return spec;
}

PfoChartSpec *
pfo_chart_spread (const PfoScope *scope, PfoBasis basis)
{
  PfoChartSpec *spec = pfo_chart_totals (scope, basis);

  for (guint i = 0; i < spec->items->len; i++)
    {
      PfoChartItem *item = &g_array_index (spec->items, PfoChartItem, i);
      g_autofree char *margin =
          item->low < item->high ? g_strconcat (
              "± ", pfo_format_brief (100 * (item->high - item->value) / item->value, PFO_UNIT_PERCENT).text, NULL)
                                 : NULL;

      item->text = pfo_chart_spec_intern (spec, margin);
    }
  return spec;
}

PfoChartSpec *
pfo_chart_result (const PfoScope *scope, PfoBasis basis)
{
  g_autoptr (PfoChartSpec) totals = pfo_chart_totals (scope, basis);

  if (scope->n_runs > PFO_DISTINCT_COLORS)
    return g_steal_pointer (&totals);

  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_BARS, totals->title, totals->unit);

  spec->value_label = pfo_chart_spec_intern (spec, totals->value_label);
  spec->time_step = scope->time_step;
  spec->shows_totals = TRUE;
  for (guint i = 0; i < totals->items->len; i++)
    {
      const PfoChartItem *total = &g_array_index (totals->items, PfoChartItem, i);

      if (total->is_sample)
        continue;

      /* All digits, since totals may differ only in the last. */
      PfoFigure figure =
          pfo_format_with (total->value, totals->unit == PFO_CHART_UNIT_SECONDS ? PFO_UNIT_SECONDS : PFO_UNIT_COUNT,
                           .step = scope->time_step);

      pfo_chart_spec_add_item (
          spec,
          &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, scope->runs[total->row].name, NULL),
                           .value = total->value,
                           .paint = total->paint,
                           .text = pfo_scope_count_failures (scope, total->row) > 0 ? _ ("failed") : figure.text });
    }
  return spec;
}

static void
add_row_interval (PfoChartSpec *spec, guint32 row, guint32 series, const PfoCosts *costs, guint32 bucket)
{
  g_autofree double *values = g_new (double, costs->n_repeats);

  for (guint r = 0; r < costs->n_repeats; r++)
    values[r] = costs->repeats[r][bucket];
  if (!isnan (costs->means[bucket]))
    add_interval (spec, (PfoChartItem){ .row = row, .series = series }, values, costs->n_repeats);
}

PfoChartSpec *
pfo_chart_row_repeats (const PfoCostTable *costs, PfoBasis basis, const GPtrArray *all, guint run,
                       const PfoChangeColumns *changes)
{
  const PfoTable *table = costs->table;
  const guint32 *row_of = costs->sets[PFO_SET_MAIN].row_of;
  gboolean shows_all = all->len <= MAX_INTERVAL_LANES;
  g_autofree char *title = shows_all ? g_strdup (_ ("Largest changes, run by run"))
                                     : g_strdup_printf (_ ("Largest changes in %s, run by run"), table->runs[run].name);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_INTERVALS, title, pfo_unit_to_chart (pfo_basis_get_unit (basis)));
  g_autofree double *order = pfo_absent_new (costs->main->n);
  g_autoptr (GArray) buckets = NULL;

  spec->explanation = explain_intervals ();
  for (guint b = 0; b < costs->main->n; b++)
    if (row_of[b] != PFO_NO_ROW)
      order[b] = shows_all ? -(double) row_of[b] : fabs (changes->delta->numbers[row_of[b]]);
  buckets = pfo_rank (order, costs->main->n);
  g_array_set_size (buckets, MIN (buckets->len, MAX_INTERVAL_ROWS));
  for (guint i = 0; i < buckets->len; i++)
    pfo_chart_add_table_row (spec, table, row_of[g_array_index (buckets, guint32, i)]);

  for (guint other = 0; other < table->n_runs; other++)
    if (shows_all || other == run || table->runs[other].is_baseline)
      {
        guint32 series = pfo_chart_add_run (spec, &table->runs[other]);

        for (guint32 row = 0; row < buckets->len; row++)
          add_row_interval (spec, row, series, g_ptr_array_index (all, other), g_array_index (buckets, guint32, row));
      }
  return spec;
}
