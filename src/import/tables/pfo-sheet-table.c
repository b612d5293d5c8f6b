#include "import/tables/pfo-sheet-table-private.h"

#include <glib/gi18n.h>

#include "import/pfo-scan.h"
#include "import/tables/pfo-sheet-cells.h"

PfoSheetTable *
pfo_sheet_table_new (const PfoSheetHeading *heading)
{
  PfoSheetTable table = {
    .heading = heading,
    .rows = g_array_new (FALSE, FALSE, sizeof (PfoSheetRow)),
    .cells = g_ptr_array_new (),
    .texts = g_string_chunk_new (4096),
    .evidence = g_new0 (PfoSheetEvidence, heading->columns->len),
  };

  for (PfoSheetKind kind = 0; kind < PFO_SHEET_COST; kind++)
    table.by_kind[kind] = pfo_sheet_heading_find (heading, kind);
  return g_memdup2 (&table, sizeof table);
}

void
pfo_sheet_table_free (PfoSheetTable *table)
{
  g_array_unref (table->rows);
  g_ptr_array_unref (table->cells);
  g_string_chunk_free (table->texts);
  g_free (table->evidence);
  g_free (table);
}

static PfoSheetRowKind
classify_row (const PfoSheetTable *table, const PfoSheetRow *row)
{
  static const char *const totals[] = {
    "total", "totals", "grand total", "total:", "<total>", "summe", "gesamt", NULL
  };
  static const char *const rests[] = { "[Others]", "Others", "Other", "(other)", "(others)", "Everything else", NULL };
  const char *name = pfo_sheet_get_cell (table, row, table->by_kind[PFO_SHEET_NAME]);
  const char *type = pfo_sheet_get_cell (table, row, table->by_kind[PFO_SHEET_TYPE]);
  g_autofree char *folded = g_ascii_strdown (name, -1);

  /* Score-P's mark of filtering may share the cell. */
  type += strspn (type, "+-*/ ");
  if (*type != '\0' && g_str_has_prefix (name, type)
      && (name[strlen (type)] == '\0' || g_str_equal (name + strlen (type), "-FLT")))
    return g_str_equal (name, "ALL")      ? PFO_SHEET_ROW_TOTAL
           : strstr (name, "FLT") != NULL ? PFO_SHEET_ROW_FILTERED
                                          : PFO_SHEET_ROW_SUBTOTAL;
  if (!pfo_sheet_is_absent (pfo_sheet_get_cell (table, row, table->by_kind[PFO_SHEET_MODULE])))
    return PFO_SHEET_ROW_FUNCTION;
  return g_strv_contains (totals, folded) ? PFO_SHEET_ROW_TOTAL
         : g_strv_contains (rests, name)  ? PFO_SHEET_ROW_REST
                                          : PFO_SHEET_ROW_FUNCTION;
}

void
pfo_sheet_table_add_row (PfoSheetTable *table, const GPtrArray *cells, guint64 line)
{
  PfoSheetRow row = { PFO_SHEET_ROW_FUNCTION, table->cells->len, MIN (cells->len, table->heading->columns->len), line };

  for (guint i = 0; i < row.n_cells; i++)
    {
      const char *cell = cells->pdata[i];
      PfoSheetKind kind = pfo_sheet_column (table->heading, i)->kind;
      double unit, value;
      gsize length = kind >= PFO_SHEET_COST && kind != PFO_SHEET_OTHER ? pfo_sheet_measure_number (cell, &unit) : 0;

      g_ptr_array_add (table->cells, g_string_chunk_insert (table->texts, cell));
      if (length > 0)
        {
          g_autofree char *digits = g_strndup (cell, length);

          table->point_votes += pfo_parse_grouped (digits, '.', &value) - pfo_parse_grouped (digits, ',', &value);
          table->evidence[i].has_cost |= strpbrk (digits, "123456789") != NULL;
          table->evidence[i].has_integer |= *digits != '0' && strpbrk (digits, ".,") == NULL;
        }
    }
  row.kind = classify_row (table, &row);
  table->has_functions |= row.kind == PFO_SHEET_ROW_FUNCTION;
  g_array_append_val (table->rows, row);
}

gboolean
pfo_sheet_is_of_measure (const PfoSheetTable *table, guint column, guint measure)
{
  return pfo_sheet_column (table->heading, column)->kind == PFO_SHEET_COST
         && pfo_sheet_column (table->heading, column)->measure == measure && !table->evidence[column].is_refuted;
}

/* A cell's value, which is NAN where it has none, and how much rounding may have changed it. */
typedef struct
{
  double value, step;
} Figure;

static Figure
get_figure (const PfoSheetTable *table, guint row, guint column)
{
  const char *cell = pfo_sheet_get_cell (table, pfo_sheet_row (table, row), column);
  char point = table->point_votes < 0 ? ',' : '.';
  double unit, value;
  g_autofree char *digits = g_strndup (cell, pfo_sheet_measure_number (cell, &unit));
  const char *fraction = strchr (digits, point);

  if (pfo_sheet_row (table, row)->kind != PFO_SHEET_ROW_FUNCTION || !pfo_parse_grouped (digits, point, &value))
    return (Figure){ NAN, NAN };
  unit = !isnan (unit) ? unit : pfo_sheet_column (table->heading, column)->seconds;
  unit = !isnan (unit) ? unit : 1;
  return (Figure){ value * unit, unit * (fraction != NULL ? pow (0.1, (double) strlen (fraction + 1)) : 1) };
}

/* "Cumulative" means with callees to some tools, and with the rows above to others. */
static gboolean
is_running_sum (const PfoSheetTable *table, guint total_column, guint self_column)
{
  Figure above = { 0 };
  guint n_rows = 0;

  for (guint row = 0; row < table->rows->len; row++)
    {
      Figure total = get_figure (table, row, total_column), self = get_figure (table, row, self_column);

      if (isnan (total.value + self.value))
        continue;
      if (fabs (above.value + self.value - total.value) > (above.step + self.step + total.step) * 0.51)
        return FALSE;
      above = total;
      n_rows++;
    }
  return n_rows > 1;
}

static gboolean
is_proportional (const PfoSheetTable *table, guint share_column, guint cost_column)
{
  double shares = 0, costs = 0;

  for (guint pass = 0; pass < 2; pass++)
    for (guint row = 0; row < table->rows->len; row++)
      {
        Figure share = get_figure (table, row, share_column), cost = get_figure (table, row, cost_column);

        if (isnan (share.value + cost.value))
          continue;
        if (pass == 0)
          {
            shares += share.value;
            costs += cost.value;
          }
        else if (fabs (share.value / shares - cost.value / costs) > 0.05 + share.step / shares + cost.step / costs)
          return FALSE;
      }
  return TRUE;
}

static void
review_pair (PfoSheetTable *table, guint i, guint j, PfoReport *report)
{
  const PfoSheetColumn *first = pfo_sheet_column (table->heading, i), *second = pfo_sheet_column (table->heading, j);

  gboolean is_stranger =
      first->has_quantity && !second->has_quantity && !first->is_total && strcasestr (first->title, "self") == NULL;

  if (first->role == second->role && first->is_total && strcasestr (first->title, "cum") != NULL)
    table->evidence[i].is_refuted = is_running_sum (table, i, j);
  else if (first->role == PFO_ROLE_SHARE && second->role != PFO_ROLE_SHARE
           && (first->is_total == second->is_total || is_stranger) && !is_proportional (table, i, j))
    {
      /* "Vectorized (%)" is no share of the run, whereas beside a plain "%" the time may be that of one call. */
      table->evidence[first->has_quantity ? i : j].is_refuted = TRUE;
      pfo_report_warn (report, _ ("“%s” and “%s” are not in proportion, so costs are taken from “%s” alone."),
                       first->title, second->title, first->has_quantity ? second->title : first->title);
    }
}

void
pfo_sheet_table_review (PfoSheetTable *table, PfoReport *report)
{
  for (guint i = 0; i < table->heading->columns->len; i++)
    {
      const PfoSheetColumn *column = pfo_sheet_column (table->heading, i);
      double sum = 0;

      if (column->kind != PFO_SHEET_COST)
        continue;
      for (guint j = 0; j < table->heading->columns->len && !table->evidence[i].is_refuted; j++)
        if (j != i && pfo_sheet_is_of_measure (table, j, column->measure))
          review_pair (table, i, j, report);
      if (column->role != PFO_ROLE_SHARE || column->is_total || column->is_version || column->measure == 0)
        continue;
      /* A percent of each row's own cycles, as VTune's "Retiring (%)" is. */
      for (guint row = 0; row < table->rows->len; row++)
        sum += fmax (get_figure (table, row, i).value, 0);
      table->evidence[i].is_refuted |= sum > 101 + 0.05 * table->rows->len;
    }
}

const char *
pfo_sheet_table_get_title (const PfoSheetTable *table, guint measure)
{
  const PfoSheetColumn *best = NULL;

  for (guint i = 0; i < table->heading->columns->len; i++)
    {
      const PfoSheetColumn *column = pfo_sheet_column (table->heading, i);

      if (pfo_sheet_is_of_measure (table, i, measure) && table->evidence[i].has_cost
          && (best == NULL || (best->role == PFO_ROLE_SHARE && column->role != PFO_ROLE_SHARE)
              || (best->is_total && !column->is_total && column->role != PFO_ROLE_SHARE)))
        best = column;
    }
  return best != NULL ? best->title : NULL;
}
