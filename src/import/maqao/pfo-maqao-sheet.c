#include "import/maqao/pfo-maqao-sheet.h"

#include "import/pfo-scan.h"

#include <string.h>

/* Ranges further apart than this are taken for different functions, one inlined into the other. */
#define MAX_GAP_LINES 100

static void
clear_run (gpointer data)
{
  g_array_unref (((PfoMaqaoRun *) data)->facts);
}

static void
clear_row (gpointer data)
{
  PfoMaqaoRow *row = data;

  g_free (row->cells);
  g_free (row->sources);
}

PfoMaqaoSheet *
pfo_maqao_sheet_new (void)
{
  PfoMaqaoSheet *sheet = g_new0 (PfoMaqaoSheet, 1);

  sheet->strings = g_string_chunk_new (1 << 14);
  sheet->runs = g_array_new (FALSE, FALSE, sizeof (PfoMaqaoRun));
  sheet->columns = g_array_new (FALSE, FALSE, sizeof (PfoMaqaoColumn));
  sheet->rows = g_array_new (FALSE, FALSE, sizeof (PfoMaqaoRow));
  sheet->threshold = NAN;
  g_array_set_clear_func (sheet->runs, clear_run);
  g_array_set_clear_func (sheet->rows, clear_row);
  return sheet;
}

void
pfo_maqao_sheet_free (PfoMaqaoSheet *sheet)
{
  g_array_unref (sheet->runs);
  g_array_unref (sheet->columns);
  g_array_unref (sheet->rows);
  g_string_chunk_free (sheet->strings);
  g_free (sheet);
}

const char *
pfo_maqao_sheet_keep (PfoMaqaoSheet *sheet, const char *text)
{
  if (text == NULL)
    return NULL;
  return *text != '\0' ? g_string_chunk_insert (sheet->strings, text) : "";
}

guint
pfo_maqao_sheet_ensure_run (PfoMaqaoSheet *sheet, const char *name)
{
  for (guint i = 0; i < sheet->runs->len; i++)
    if (g_strcmp0 (pfo_maqao_run (sheet, i)->name, name) == 0)
      return i;

  PfoMaqaoRun run = { .name = pfo_maqao_sheet_keep (sheet, name),
                      .profiled = NAN,
                      .elapsed = NAN,
                      .facts = g_array_new (FALSE, FALSE, sizeof (PfoFact)),
                      .ceiling = PFO_N_METRICS };

  for (PfoMetricKind kind = 0; kind < PFO_N_METRICS; kind++)
    run.metrics[kind] = NAN;
  g_array_append_val (sheet->runs, run);
  return sheet->runs->len - 1;
}

void
pfo_maqao_sheet_add_fact (PfoMaqaoSheet *sheet, guint run, const char *key, const char *value)
{
  if (value == NULL || *value == '\0' || g_str_equal (value, "NA"))
    return;

  PfoFact fact = { pfo_maqao_sheet_keep (sheet, key), pfo_maqao_sheet_keep (sheet, value) };

  g_array_append_val (pfo_maqao_run (sheet, run)->facts, fact);
}

PfoMaqaoRow *
pfo_maqao_sheet_add_row (PfoMaqaoSheet *sheet, const GPtrArray *cells, guint first)
{
  PfoMaqaoRow row = { .id = -1, .parent = PFO_NONE, .exact_share = NAN, .built = PFO_NONE };

  row.n_cells = cells->len > first ? MIN (cells->len - first, sheet->columns->len) : 0;
  row.cells = g_new (const char *, row.n_cells);
  for (guint i = 0; i < row.n_cells; i++)
    row.cells[i] = pfo_maqao_sheet_keep (sheet, cells->pdata[first + i]);
  g_array_append_val (sheet->rows, row);
  return pfo_maqao_row (sheet, sheet->rows->len - 1);
}

guint
pfo_maqao_sheet_find_column (const PfoMaqaoSheet *sheet, PfoRole role, guint run)
{
  for (guint i = 0; i < sheet->columns->len; i++)
    {
      const PfoMaqaoColumn *column = pfo_maqao_column (sheet, i);

      if (column->title != NULL && column->role == role && column->use == PFO_MAQAO_FIGURE
          && (column->run == run || column->run == PFO_MAQAO_ALL_RUNS))
        return i;
    }
  return PFO_NONE;
}

const char *
pfo_maqao_row_text (const PfoMaqaoRow *row, guint column)
{
  return column < row->n_cells ? row->cells[column] : "";
}

double
pfo_maqao_row_number (const PfoMaqaoRow *row, guint column)
{
  double value;

  return pfo_parse_decimal (pfo_maqao_row_text (row, column), &value) ? value : (double) NAN;
}

static gboolean
is_header (const char *file)
{
  const char *slash = strrchr (file, '/');
  const char *dot = strrchr (slash != NULL ? slash : file, '.');

  return dot == NULL || dot[1] == 'h' || g_str_equal (dot, ".tcc") || g_str_equal (dot, ".inl");
}

/* Cuts the next `file: first-last` out of `*cursor`. */
static gboolean
next_range (char **cursor, PfoMaqaoRange *range)
{
  for (char *colon = strchr (*cursor, ':'); colon != NULL; colon = strchr (colon + 1, ':'))
    {
      const char *p = pfo_skip_blanks (colon + 1);
      guint64 first, last;

      if (!pfo_scan_u64 (&p, &first))
        continue;
      if (!pfo_scan_literal (&p, "-") || !pfo_scan_u64 (&p, &last))
        last = first;
      *colon = '\0';
      *range = (PfoMaqaoRange){ *cursor + strspn (*cursor, ", "), MIN (first, G_MAXINT), MIN (last, G_MAXINT) };
      *cursor += p - *cursor;
      return TRUE;
    }
  return FALSE;
}

PfoMaqaoRange
pfo_maqao_sheet_parse_ranges (PfoMaqaoSheet *sheet, const char *text, const char *wanted)
{
  g_autofree char *copy = g_strdup (text);
  PfoMaqaoRange best = { 0 }, span = { 0 }, range;
  guint64 best_lines = 0, n_lines = 0;

  for (char *cursor = copy; next_range (&cursor, &range);)
    {
      const char *slash = strrchr (range.file, '/');

      if (*range.file == '\0' || (wanted != NULL && !g_str_equal (slash != NULL ? slash + 1 : range.file, wanted)))
        continue;
      if (g_strcmp0 (span.file, range.file) != 0 || (wanted == NULL && range.line > span.last_line + MAX_GAP_LINES))
        {
          span = range;
          n_lines = 0;
        }
      span = (PfoMaqaoRange){ span.file, MIN (span.line, range.line), MAX (span.last_line, range.last_line) };
      n_lines += MAX (range.last_line, range.line) - range.line + 1;
      if (best.file == NULL
          || (is_header (best.file) == is_header (span.file) ? n_lines > best_lines : is_header (best.file)))
        {
          best = span;
          best_lines = n_lines;
        }
    }
  best.file = pfo_maqao_sheet_keep (sheet, best.file);
  return best;
}

gboolean
pfo_maqao_range_contains (const PfoMaqaoRange *outer, const PfoMaqaoRange *inner)
{
  return outer->file != NULL && g_strcmp0 (outer->file, inner->file) == 0 && outer->line <= inner->line
         && inner->last_line <= outer->last_line;
}
