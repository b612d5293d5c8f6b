#include "present/table/pfo-arrange-noise.h"

#include <glib/gi18n.h>

#include "present/table/pfo-cell.h"

/* Costs that include callees add up to more than their run. */
#define ROUNDING 1.02

/* Of a run: what sums of floating-point numbers leave over. */
#define NOTHING 1e-6

static gboolean
is_noise (const GPtrArray *verdicts, guint32 row)
{
  for (guint i = 0; i < verdicts->len; i++)
    if (((const PfoTableColumn *) verdicts->pdata[i])->numbers[row] != PFO_VERDICT_WITHIN_NOISE)
      return FALSE;
  return TRUE;
}

static gboolean
adds_up (const PfoTable *table, const PfoTableColumn *column)
{
  double sum = 0;

  for (guint32 row = 0; row < table->n_rows; row++)
    if (table->rows[row].parent == PFO_NO_ROW)
      sum += fmax (column->numbers[row], 0);
  return sum <= ROUNDING * pfo_table_get_whole (table, (guint) column->run, column->unit);
}

/* Whether the sum of a column's figures means anything. */
static gboolean
is_additive (const PfoTable *table, const PfoTableColumn *column)
{
  if (column->numbers == NULL || column->run == PFO_NO_RUN)
    return FALSE;
  /* A verdict's `change` is the change in cost. */
  if (column->verdict != NULL && column->verdict->change == column)
    column = pfo_table_find_column (table, "cost", column->run);
  return column != NULL && (column->flags & PFO_COLUMN_COST) && adds_up (table, column);
}

static double
sum_folded (const PfoTable *table, const PfoTableColumn *column, const guint8 *is_folded)
{
  double sum = NAN;

  for (guint32 row = 0; row < table->n_rows; row++)
    if (is_folded[row] && table->rows[row].parent == PFO_NO_ROW && !isnan (column->numbers[row]))
      sum = (isnan (sum) ? 0 : sum) + column->numbers[row];
  return sum;
}

/* By old row, its new number: the rows that stay, the new row at `fold`, the folded ones, then the remainder. */
static guint32 *
renumber (const PfoTable *table, const guint8 *is_folded, guint32 *fold)
{
  guint32 *places = g_new0 (guint32, table->n_rows), next = 0;

  for (guint part = 0; part < 3; part++)
    {
      if (part == 1)
        *fold = next++;
      for (guint32 row = 0; row < table->n_rows; row++)
        {
          gboolean is_remainder = table->rows[row].kind == PFO_ROW_UNLISTED && table->rows[row].parent == PFO_NO_ROW
                                  && !table->rows[row].has_children;

          if (part == (is_folded[row] ? 1U : is_remainder ? 2U : 0U))
            places[row] = next++;
        }
    }
  return places;
}

/* The result has one more element, which is zero. Frees `old`. */
static gpointer
move_elements (gpointer old, gsize size, const guint32 *places, guint n_rows)
{
  char *moved = g_malloc0_n (n_rows + 1, size);

  for (guint32 row = 0; row < n_rows; row++)
    memcpy (moved + places[row] * size, (const char *) old + row * size, size);
  g_free (old);
  return moved;
}

static void
fold_rows (PfoTable *table, const guint8 *is_folded, guint count)
{
  guint32 fold = 0;
  g_autofree guint32 *places = renumber (table, is_folded, &fold);
  g_autofree double *sums = g_new (double, table->n_columns);

  for (guint i = 0; i < table->n_columns; i++)
    sums[i] = is_additive (table, table->columns[i]) ? sum_folded (table, table->columns[i], is_folded) : (double) NAN;
  for (guint i = 0; i < table->n_columns; i++)
    {
      PfoTableColumn *column = table->columns[i];

      if (column->texts != NULL)
        column->texts = move_elements (column->texts, sizeof *column->texts, places, table->n_rows);
      if (column->numbers == NULL)
        continue;
      column->numbers = move_elements (column->numbers, sizeof *column->numbers, places, table->n_rows);
      column->numbers[fold] = sums[i];
    }
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      PfoRow *moved = &table->rows[row];

      moved->parent = moved->parent != PFO_NO_ROW ? places[moved->parent] : is_folded[row] ? fold : PFO_NO_ROW;
      moved->depth += is_folded[row];
    }
  table->rows = move_elements (table->rows, sizeof *table->rows, places, table->n_rows);
  table->n_rows++;
  table->rows[fold] = (PfoRow){
    .name = pfo_table_printf (table, ngettext ("%u row within noise", "%u rows within noise", count), count),
    .key = pfo_table_intern_key (table, &(PfoRowKey){ PFO_ROW_FACT, "within-noise" }),
    .parent = PFO_NO_ROW,
    .group = PFO_NO_ROW,
    .kind = PFO_ROW_UNLISTED,
    .has_children = TRUE,
  };
}

static gboolean
ends_in_empty_remainder (const PfoTable *table)
{
  guint32 last = table->n_rows - 1;

  if (table->n_rows < 2 || table->rows[last].kind != PFO_ROW_UNLISTED)
    return FALSE;
  for (guint i = 0; i < table->n_columns; i++)
    {
      const PfoTableColumn *column = table->columns[i];

      if ((column->flags & PFO_COLUMN_COST) && column->run != PFO_NO_RUN && !isnan (column->numbers[last])
          && !(fabs (column->numbers[last])
               <= NOTHING * pfo_table_get_whole (table, (guint) column->run, column->unit)))
        return FALSE;
    }
  return TRUE;
}

/* Its heading would stand over nothing. */
static void
hide_unless_in_sight (PfoTable *table, const char *id)
{
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i]->id, id))
      {
        guint32 row = 0;

        while (row < table->n_rows && (table->rows[row].parent != PFO_NO_ROW || table->columns[i]->texts[row] == NULL))
          row++;
        if (row == table->n_rows)
          table->columns[i]->flags |= PFO_COLUMN_HIDDEN;
      }
}

void
pfo_table_fold_noise (PfoTable *table)
{
  g_autoptr (GPtrArray) verdicts = g_ptr_array_new ();
  g_autofree guint8 *is_folded = NULL;
  guint count = 0;

  if (ends_in_empty_remainder (table))
    table->n_rows--;
  for (guint i = 0; i < table->n_columns; i++)
    if (table->columns[i]->unit == PFO_UNIT_VERDICT)
      g_ptr_array_add (verdicts, table->columns[i]);
  if (verdicts->len == 0 || verdicts->len + 1 < table->n_runs)
    return;
  is_folded = g_new0 (guint8, table->n_rows);
  for (guint32 row = 0; row < table->n_rows; row++)
    {
      guint32 parent = table->rows[row].parent;

      is_folded[row] = parent != PFO_NO_ROW ? is_folded[parent] : (guint8) is_noise (verdicts, row);
      count += is_folded[row] && parent == PFO_NO_ROW;
    }
  if (count > 1)
    fold_rows (table, is_folded, count);
  hide_unless_in_sight (table, "matched");
}
