/* The rows of a comparison by line or by loop. */
#include "present/source/pfo-line-table.h"

#include <glib/gi18n.h>

#include "present/advice/pfo-advice-wording.h"
#include "present/advice/pfo-loop-columns.h"
#include "present/source/pfo-source-words.h"
#include "present/table/pfo-cell.h"

/* A row gets remarks, and is a reason for a note, from this many percent of a run. */
#define NOTABLE_SHARE 1
/* Code without lines is worth a warning from this many. */
#define NOTABLE_LINELESS_SHARE 25

gboolean
pfo_request_is_by_lines (const PfoRequest *request)
{
  return request->by == PFO_BY_LINE || request->by == PFO_BY_LOOP;
}

PfoLineCosts *
pfo_cost_table_sum_lines (const PfoCostTable *table)
{
  const PfoMatching *matching = table->builder->matching;
  PfoLineOptions options = { matching->scope->baseline, PFO_NONE, .with_rest = TRUE };
  PfoLineCosts *costs = table->by == PFO_BY_LOOP
                            ? pfo_loop_costs_new (matching, options.first_run, PFO_NONE, NULL, NULL)
                            : pfo_line_costs_new (matching, &options, NULL, NULL);

  costs->buckets->names = g_ptr_array_new ();
  g_ptr_array_set_size (costs->buckets->names, (gint) costs->buckets->n);
  return costs;
}

gboolean
pfo_cost_table_check_lines (const PfoCostTable *table, GError **error)
{
  const PfoScope *scope = table->builder->scope;

  for (guint run = 0; table->lines != NULL && run < scope->n_runs; run++)
    {
      const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, run);

      if (table->by == PFO_BY_LOOP && repeat->data->loops->len == 0)
        g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                     _ ("%s has no loops to compare. Open perf.data where its binaries are, or a MAQAO report."),
                     scope->runs[run].name);
      else if (table->by == PFO_BY_LINE && repeat->profile->lines->len == 0)
        g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                     _ ("%s has no cost by source line. Build it with -g, then open perf.data or the output of "
                        "“perf script -F +srcline”."),
                     scope->runs[run].name);
      else
        continue;
      return FALSE;
    }
  return TRUE;
}

/* Builds number their loops differently, so the place names the row. */
static PfoRow *
add_loop (PfoViewBuilder *builder, const PfoLineCosts *costs, const PfoLineRow *source)
{
  PfoRow *row = pfo_line_table_add_line (builder, costs, source->group, source->id);
  g_auto (PfoRowKey) parsed = pfo_row_key_parse (row->key);
  g_autofree PfoLinePlace *first = g_new (PfoLinePlace, builder->table->n_runs);
  g_autofree PfoLinePlace *last = g_new (PfoLinePlace, builder->table->n_runs);
  PfoRowKey key = parsed;

  pfo_line_matching_locate (costs->lines, source->id, first);
  pfo_line_matching_locate (costs->lines, source->last, last);
  for (guint run = 0; run < builder->table->n_runs && row->last_line == 0; run++)
    if (first[run].line == row->line && last[run].line >= row->line)
      row->last_line = last[run].line;

  g_autofree char *place = row->line > 0 ? pfo_source_to_string (pfo_base_name (row->file), row->line, row->last_line)
                                         : pfo_loop_dup_title (source->loop);

  row->kind = PFO_ROW_LOOP;
  row->name = pfo_table_intern (builder->table, place);
  if (source->loop == NULL)
    return row;
  key.kind = PFO_ROW_LOOP;
  key.part.name = source->loop->name;
  key.part.place = source->loop->line;
  key.part.version = 0;
  row->key = pfo_table_intern_key (builder->table, &key);
  return row;
}

/* Findings and the source name a line as the later run has it, so one that moved bears both numbers. */
static void
name_later_line (PfoTable *table, PfoRow *row, const PfoLineCosts *costs, PfoLineId id)
{
  PfoLinePlace places[2];

  pfo_line_matching_locate (costs->lines, id, places);
  if (places[1].line > 0 && places[1].line != row->line)
    row->name = pfo_table_printf (table, "%s → %u", row->name, places[1].line);
}

void
pfo_cost_table_add_line_row (PfoCostTable *table, guint32 bucket)
{
  const PfoLineRow *source = pfo_line_costs_row (table->lines, bucket);
  PfoRow *row = table->by == PFO_BY_LOOP
                    ? add_loop (table->builder, table->lines, source)
                    : pfo_line_table_add_line (table->builder, table->lines, source->group, source->id);

  if (table->by == PFO_BY_LINE && table->table->n_runs == 2)
    name_later_line (table->table, row, table->lines, source->id);
  table->main->names->pdata[bucket] = (gpointer) row->name;
}

/* The remainder is all that lies outside loops, not only what the report left out. */
static void
fill_remainder (PfoCostTable *costs)
{
  PfoTable *table = costs->table;

  table->rows[costs->unlisted_row].name = _ ("Outside loops");
  for (guint i = 0; i < table->n_columns; i++)
    {
      PfoTableColumn *column = table->columns[i];
      const PfoScopeRun *run = column->run != PFO_NO_RUN ? &costs->builder->scope->runs[column->run] : NULL;

      if (run == NULL || !(column->flags & PFO_COLUMN_COST) || isnan (column->numbers[costs->unlisted_row]))
        continue;

      double rest = column->unit == PFO_UNIT_SECONDS ? run->seconds
                    : column->unit == PFO_UNIT_COUNT ? run->event_count
                                                     : 100;

      for (guint32 row = 0; row < costs->unlisted_row; row++)
        rest -= fmax (column->numbers[row], 0);
      column->numbers[costs->unlisted_row] = fmax (rest, 0);
    }
}

static double
get_share (const PfoTable *table, guint32 row, guint run)
{
  const PfoTableColumn *column = pfo_table_find_column (table, "share", (int) run);

  return column != NULL && row != PFO_NO_ROW ? fmax (column->numbers[row], 0) : 0;
}

static void
warn_of_missing_lines (const PfoCostTable *costs, guint focus)
{
  const PfoScope *scope = costs->builder->scope;
  const guint runs[] = { scope->baseline, focus };
  double lineless[2] = { 0 };

  for (guint32 bucket = 0; bucket < costs->main->n; bucket++)
    {
      const PfoLineRow *source = pfo_line_costs_row (costs->lines, bucket);
      guint32 row = costs->sets[PFO_SET_MAIN].row_of[bucket];

      for (guint side = 0;
           side < 2 && source->id.line == 0 && pfo_group_is_of_program (costs->lines->matching, source->group); side++)
        lineless[side] += get_share (costs->table, row, runs[side]);
    }
  if (fmax (lineless[0], lineless[1]) >= NOTABLE_LINELESS_SHARE)
    pfo_view_add_warning (costs->builder->view,
                          costs->by == PFO_BY_LOOP
                              ? _ ("Loops that have no source lines are paired by their number in their function, "
                                   "which an edit can shift. Build both versions with -g.")
                              : _ ("Much of the program has no source lines, so each such function is one row. Build "
                                   "both versions with -g."));
}

/* A line can change beyond noise while its function does not: another build lays the same work on other lines. */
static void
remark_on_moves (PfoCostTable *costs, guint focus)
{
  PfoTable *table = costs->table;
  const PfoTableColumn *deltas = pfo_table_find_column (table, "delta", (int) focus);
  const PfoTableColumn *verdicts = pfo_table_find_column (table, "verdict", (int) focus);
  PfoTableColumn *remarks = pfo_table_add_column (table, "remark", _ ("Remark"), (int) focus, PFO_UNIT_TEXT,
                                                  PFO_COLUMN_CHANGE | PFO_COLUMN_HIDDEN);
  g_autofree double *sums = g_new0 (double, costs->builder->matching->n_groups + 1);
  gboolean is_notable = FALSE;

  for (guint32 row = 0; row < table->n_rows; row++)
    if (table->rows[row].group != PFO_NO_ROW && !isnan (deltas->numbers[row]))
      sums[table->rows[row].group] += deltas->numbers[row];
  for (guint32 row = 0; row < table->n_rows; row++)
    if (table->rows[row].group != PFO_NO_ROW && verdicts->numbers[row] >= PFO_VERDICT_SLOWER
        && sums[table->rows[row].group] / deltas->numbers[row] < 1 - PFO_CAUSE_LEAST_PART)
      {
        remarks->texts[row] = _ ("probably moved");
        is_notable |= fmax (get_share (table, row, focus), get_share (table, row, costs->builder->scope->baseline))
                      >= NOTABLE_SHARE;
      }
  if (!is_notable)
    return;
  pfo_table_show_column (table, "remark", (int) focus);
  pfo_view_add_note (costs->builder->view,
                     _ ("A change has “probably moved” where other rows of the same function offset most of it."));
}

/* The first row may have changed only because it comes after the line that was edited. */
static void
explain_first_row (const PfoCostTable *costs, guint focus)
{
  const PfoMatching *matching = costs->builder->matching;
  PfoBasis basis = pfo_view_choose_basis (costs->builder);
  guint32 group = costs->table->rows[0].group;

  if (group == PFO_NO_ROW)
    return;

  PfoLineCause cause = pfo_line_find_cause (matching, group, matching->scope->baseline, focus, basis);

  if (cause.sampled.line == 0 && cause.behind.kind < PFO_EDIT_LEAD_OWN)
    return;

  g_autofree char *headline = pfo_line_cause_dup_headline (matching, &cause, matching->scope->baseline, focus, basis);
  g_autofree char *explanation = pfo_line_cause_dup_explanation (matching, &cause, basis);

  if (cause.sampled.line > 0 || cause.behind.kind == PFO_EDIT_LEAD_NAME)
    pfo_view_add_note (costs->builder->view, "%s. %s", headline, explanation);
  else
    pfo_view_add_note (costs->builder->view, "%s", explanation);
}

void
pfo_cost_table_finish_lines (PfoCostTable *costs, guint focus)
{
  PfoViewBuilder *builder = costs->builder;
  PfoTable *table = costs->table;

  if (costs->lines == NULL)
    return;

  g_autoptr (GArray) ids = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (PfoLineId)), table->n_rows);
  const guint32 *row_of = costs->sets[PFO_SET_MAIN].row_of;

  for (guint32 bucket = 0; bucket < costs->main->n; bucket++)
    if (row_of[bucket] != PFO_NO_ROW)
      g_array_index (ids, PfoLineId, row_of[bucket]) = pfo_line_costs_row (costs->lines, bucket)->id;
  pfo_line_table_add_functions (builder);
  if (costs->by == PFO_BY_LOOP)
    {
      g_autoptr (PfoLoopAdvice) advice = pfo_loop_advice_new (costs->lines->loops);

      pfo_loop_columns_add_changes (table, advice, row_of, focus);
    }
  if (!costs->main->with_callees)
    remark_on_moves (costs, focus);
  pfo_line_table_add_texts (builder, costs->lines, ids, builder->scope->baseline, focus, FALSE);
  if (costs->by == PFO_BY_LINE)
    pfo_table_move_column (table, "edited", PFO_NO_RUN, 1);
  pfo_view_describe_sources (builder, costs->lines, focus);
  warn_of_missing_lines (costs, focus);
  if (costs->by == PFO_BY_LINE && !costs->main->with_callees)
    explain_first_row (costs, focus);
  if (costs->by == PFO_BY_LINE)
    return;
  if (!costs->main->with_callees)
    fill_remainder (costs);
  pfo_view_add_note (builder->view,
                     _ ("A row is one loop of the source, with all that the compiler made of it. Its own "
                        "cost leaves out inner loops; its cost with callees has them in."));
}
