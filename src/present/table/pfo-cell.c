#include "present/table/pfo-cell.h"

#include <glib/gi18n.h>
#include <math.h>

#include "analysis/pfo-scope.h"
#include "present/table/pfo-cell-names.h"
#include "present/wording/pfo-format.h"
#include "symbols/pfo-symbol.h"

#define NAME_CHARS 80
#define TEXT_CHARS 200

/* A change of less than this part of the baseline gets no colour. */
#define NEGLIGIBLE 0.001

static void
set_text (PfoCell *cell, const char *text)
{
  const char *end = text;

  for (guint n = 1; *end != '\0' && n < TEXT_CHARS && (gsize) (end - text) < sizeof cell->text - 8; n++)
    end = g_utf8_next_char (end);
  g_snprintf (cell->text, sizeof cell->text, "%.*s%s", (int) (end - text), text, *end != '\0' ? "…" : "");
}

const char *
pfo_base_name (const char *path)
{
  const char *slash = strrchr (path, '/');

  return slash != NULL && slash[1] != '\0' ? slash + 1 : path;
}

char *
pfo_source_to_string (const char *file, guint line, guint last_line)
{
  if (line == 0)
    return g_strdup (file);
  if (last_line > line)
    return g_strdup_printf ("%s:%u-%u", file, line, last_line);
  return g_strdup_printf ("%s:%u", file, line);
}

static double
figure_of (const PfoTableColumn *column, guint32 row)
{
  return column != NULL ? column->numbers[row] : (double) NAN;
}

static PfoVerdict
verdict_of (const PfoTableColumn *column, guint32 row)
{
  double verdict = figure_of (column->verdict, row);

  return isnan (verdict) ? PFO_VERDICT_UNTESTED : (PfoVerdict) verdict;
}

double
pfo_table_get_whole (const PfoTable *table, guint run, PfoUnit unit)
{
  const PfoScopeRun *figures = table->runs[run].figures;

  if (unit == PFO_UNIT_PERCENT || unit == PFO_UNIT_POINTS)
    return 100;
  if (figures == NULL || (unit != PFO_UNIT_SECONDS && unit != PFO_UNIT_COUNT))
    return NAN;
  return unit == PFO_UNIT_SECONDS ? figures->seconds : figures->event_count;
}

static gboolean
is_below_threshold (const PfoTable *table, guint32 row, guint run)
{
  for (guint i = 0; table->runs[run].threshold > 0 && i < table->n_columns; i++)
    if (table->columns[i]->run == (int) run && (table->columns[i]->flags & PFO_COLUMN_COST))
      return table->rows[row].kind == PFO_ROW_FUNCTION && isnan (table->columns[i]->numbers[row]);
  return FALSE;
}

/* From 3% to "below 5%" need not be a fall. */
static gboolean
may_be_hidden (const PfoTable *table, guint32 row, const PfoTableColumn *delta, guint run)
{
  return fabs (delta->numbers[row]) < table->runs[run].threshold / 100 * pfo_table_get_whole (table, run, delta->unit)
         && is_below_threshold (table, row, run);
}

static gboolean
is_negligible (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  /* A relative change and a verdict are as large as the change in cost that they describe. */
  const PfoTableColumn *verdict = column->unit == PFO_UNIT_VERDICT ? column : column->verdict;
  const PfoTableColumn *delta = verdict != NULL && verdict->change != NULL ? verdict->change : column;

  /* The sum of rows that are within noise was not tested itself. */
  if (table->rows[row].kind == PFO_ROW_UNLISTED && table->rows[row].has_children)
    return TRUE;
  if (!(delta->flags & PFO_COLUMN_CHANGE) || delta->unit == PFO_UNIT_PERCENT)
    return FALSE;
  for (guint run = 0; run < table->n_runs; run++)
    if (table->runs[run].is_baseline)
      return fabs (delta->numbers[row]) < NEGLIGIBLE * pfo_table_get_whole (table, run, delta->unit)
             || may_be_hidden (table, row, delta, run)
             || (delta->run != PFO_NO_RUN && may_be_hidden (table, row, delta, (guint) delta->run));
  return FALSE;
}

/* The change is probably none: the function was renamed or inlined, or the runs were tested and this row could not be.
 */
static gboolean
is_in_doubt (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  const PfoRunChange *whole = column->run != PFO_NO_RUN ? table->runs[column->run].change : NULL;

  if (whole == NULL || verdict_of (column, row) != PFO_VERDICT_UNTESTED)
    return FALSE;
  return whole->verdict != PFO_VERDICT_UNTESTED
         || (table->matching != NULL
             && pfo_doubts_lookup (table->matching->doubts, table->rows[row].group, (guint) column->run) != NULL);
}

static PfoTone
tone_of_change (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  PfoVerdict verdict = verdict_of (column, row);
  double change = column->numbers[row];

  if (change == 0 || verdict == PFO_VERDICT_WITHIN_NOISE || verdict == PFO_VERDICT_WITH_RUN
      || is_negligible (table, row, column) || is_in_doubt (table, row, column))
    return PFO_TONE_MUTED;
  return change > 0 ? PFO_TONE_WORSE : PFO_TONE_BETTER;
}

static const char *
arrow (double change)
{
  return change > 0 ? "▲" : "▼";
}

static char *
describe_absence (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  PfoRowKind kind = table->rows[row].kind;
  double threshold;

  if (column->flags & PFO_COLUMN_HEAT)
    return g_strdup ("–");
  if (!(column->flags & PFO_COLUMN_COST) || column->run == PFO_NO_RUN || kind == PFO_ROW_UNLISTED)
    return g_strdup ("");
  if (kind == PFO_ROW_MEMBER || kind == PFO_ROW_LOOP || kind == PFO_ROW_LINE)
    return g_strdup ("–");
  threshold = table->runs[column->run].threshold;
  if (kind == PFO_ROW_FUNCTION && threshold > 0)
    return g_strdup_printf (_ ("below %.3g%%"), threshold);
  return g_strdup (_ ("not listed"));
}

static PfoFigure
format_alone (const PfoTableColumn *column, double value)
{
  gboolean is_change = (column->flags & PFO_COLUMN_SIGNED) != 0;

  return pfo_format_with (value, column->unit, .step = column->step, .is_brief = is_change, .is_signed = is_change);
}

/* A relative change is a ratio of two uncertain figures, and has fewer digits than a share. */
static PfoFigure
format_in_column (const PfoTableColumn *column, double value)
{
  return pfo_format_with (value, column->unit, .scale = column->scale, .step = column->step,
                          .is_brief = column->unit == PFO_UNIT_PERCENT && (column->flags & PFO_COLUMN_SIGNED));
}

/* Bounds are written in the style of the figure that they belong to. */
static char *
dup_bounds (const PfoTableColumn *column, guint32 row)
{
  double low = figure_of (column->low, row), high = figure_of (column->high, row);

  if (isnan (low) || isnan (high))
    return NULL;
  /* Translators: the bounds of an interval, each with its unit. */
  return g_strdup_printf (_ ("%s to %s"), format_alone (column, low).text, format_alone (column, high).text);
}

/* "Within noise" does not mean unchanged, so it never stands without its bounds. */
static char *
dup_verdict (PfoVerdict verdict, const PfoTableColumn *change, guint32 row)
{
  g_autofree char *bounds = change != NULL ? dup_bounds (change, row) : NULL;

  if (bounds == NULL && verdict == PFO_VERDICT_WITHIN_NOISE && change != NULL && change->low != NULL)
    bounds = g_strdup (_ ("too few rounds for bounds"));
  if (bounds == NULL)
    return g_strdup (pfo_verdict_get_label (verdict));
  return g_strdup_printf ("%s (%s)", pfo_verdict_get_label (verdict), bounds);
}

static void
fill_verdict (const PfoTable *table, const PfoTableColumn *column, guint32 row, PfoCell *cell)
{
  PfoVerdict verdict = (PfoVerdict) column->numbers[row];
  g_autofree char *text = dup_verdict (verdict, column->change, row);

  set_text (cell, text);
  cell->tone = verdict == PFO_VERDICT_SLOWER   ? PFO_TONE_WORSE
               : verdict == PFO_VERDICT_FASTER ? PFO_TONE_BETTER
                                               : PFO_TONE_MUTED;
  if (is_negligible (table, row, column))
    cell->tone = PFO_TONE_MUTED;
}

/* A change has no more decimals than the figure that it stands beside. */
static void
fill_change (const PfoTable *table, const PfoTableColumn *column, guint32 row, PfoCell *cell)
{
  const PfoTableColumn *change = column->change;
  double delta = change->numbers[row];
  PfoVerdict verdict = verdict_of (change, row);
  PfoFigure size = format_in_column (change->unit == column->unit ? column : change, fabs (delta));

  if (isnan (delta))
    return;
  cell->change_tone = tone_of_change (table, row, change);
  if (verdict == PFO_VERDICT_WITHIN_NOISE)
    g_snprintf (cell->change, sizeof cell->change, "%s %.40s ≈", arrow (delta), size.text);
  else
    g_snprintf (cell->change, sizeof cell->change, "%s %.40s", arrow (delta), size.text);
  if (delta == 0 || size.text[0] == '<')
    {
      g_strlcpy (cell->change, delta == 0 ? "=" : "≈", sizeof cell->change);
      cell->change_tone = PFO_TONE_MUTED;
    }
}

static void
fill_figure (const PfoTable *table, const PfoTableColumn *column, guint32 row, PfoCell *cell)
{
  double value = column->numbers[row];

  if ((column->flags & PFO_COLUMN_SIGNED) && value != 0)
    g_snprintf (cell->text, sizeof cell->text, "%s %s", arrow (value), format_in_column (column, fabs (value)).text);
  else
    set_text (cell, format_in_column (column, value).text);
  if (column->flags & PFO_COLUMN_SIGNED)
    cell->tone = tone_of_change (table, row, column);

  /* A sum of many rows may lie beyond the scale. */
  if ((column->flags & PFO_COLUMN_BAR) && column->scale > 0 && table->rows[row].kind != PFO_ROW_UNLISTED)
    cell->bar = MIN (fabs (value) / column->scale, 1);
  if ((column->flags & PFO_COLUMN_HEAT) && column->scale > 0)
    cell->heat = CLAMP (value / column->scale, 0, 1);
}

static void
fill_name (const PfoRow *row, PfoCell *cell)
{
  g_autofree char *shortened = pfo_row_is_symbol (row) ? pfo_symbol_shorten (row->name, NAME_CHARS) : NULL;

  set_text (cell, shortened != NULL ? shortened : row->name);
}

/* Where both runs list everything, the remainder's change is what their shares' rounding leaves. */
static gboolean
is_only_rounding (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  if (table->rows[row].kind != PFO_ROW_UNLISTED || column->numbers[row] != 0)
    return FALSE;
  for (guint run = 0; run < table->n_runs; run++)
    if (table->runs[run].is_baseline)
      return figure_of (pfo_table_find_column (table, column->id, (int) run), row) == 0;
  return FALSE;
}

void
pfo_table_get_cell (const PfoTable *table, guint32 row, const PfoTableColumn *column, PfoCell *cell)
{
  const PfoRow *r = &table->rows[row];
  g_autofree char *text = NULL;

  *cell = (PfoCell){ .bar = NAN, .heat = NAN, .tone = r->kind == PFO_ROW_UNLISTED ? PFO_TONE_MUTED : PFO_TONE_PLAIN };
  if (!pfo_table_has_cell (table, row, column))
    {
      set_text (cell, text = describe_absence (table, row, column));
      cell->tone = PFO_TONE_MUTED;
    }
  else if (column->unit == PFO_UNIT_NAME)
    fill_name (r, cell);
  else if (column->unit == PFO_UNIT_MODULE)
    set_text (cell, pfo_base_name (r->module));
  else if (column->unit == PFO_UNIT_SOURCE)
    {
      set_text (cell, text = pfo_source_to_string (pfo_base_name (r->file), r->line, r->last_line));
      cell->is_link = TRUE;
    }
  else if (column->unit == PFO_UNIT_TEXT)
    set_text (cell, column->texts[row]);
  else if (column->unit == PFO_UNIT_VERDICT)
    fill_verdict (table, column, row, cell);
  else
    fill_figure (table, column, row, cell);

  if (column->change != NULL && column->unit != PFO_UNIT_VERDICT && !is_only_rounding (table, row, column))
    fill_change (table, column, row, cell);
}

static void
append_figure (GString *text, const PfoTableColumn *column, guint32 row)
{
  g_autofree char *remark = NULL;

  g_string_append (text, format_alone (column, column->numbers[row]).text);

  if (!isnan (figure_of (column->verdict, row)))
    g_string_append_printf (text, ", %s", remark = dup_verdict (verdict_of (column, row), column, row));
  else if ((remark = dup_bounds (column, row)) != NULL)
    g_string_append_printf (text, " (%s)", remark);
}

char *
pfo_table_dup_cell_text (const PfoTable *table, guint32 row, const PfoTableColumn *column)
{
  const PfoRow *r = &table->rows[row];
  g_autofree char *absence = NULL;
  GString *text;

  if (!pfo_table_has_cell (table, row, column))
    absence = describe_absence (table, row, column);
  else if (column->unit == PFO_UNIT_NAME)
    return g_strdup (r->name);
  else if (column->unit == PFO_UNIT_MODULE)
    return g_strdup (r->module);
  else if (column->unit == PFO_UNIT_SOURCE)
    return pfo_source_to_string (r->file, r->line, r->last_line);
  else if (column->unit == PFO_UNIT_TEXT)
    return g_strdup (column->texts[row]);
  else if (column->unit == PFO_UNIT_VERDICT)
    return dup_verdict ((PfoVerdict) column->numbers[row], column->change, row);

  text = g_string_new (absence);
  if (absence == NULL)
    append_figure (text, column, row);
  if (column->unit != PFO_UNIT_VERDICT && !isnan (figure_of (column->change, row)))
    {
      if (text->len > 0)
        g_string_append (text, "; ");
      append_figure (text, column->change, row);
    }
  return g_string_free (text, FALSE);
}
