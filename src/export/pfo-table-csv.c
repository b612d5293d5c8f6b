#include "export/pfo-table-formats.h"

#include <glib/gi18n.h>
#include <math.h>
#include <string.h>

#include "base/pfo-parallel.h"
#include "present/table/pfo-cell.h"
#include "present/wording/pfo-format.h"

#define PIECE_ROWS 400

/* The bytes of the control character at `text`, or 0. Terminals also obey U+0080 to U+009F. */
static gsize
measure_control (const char *text)
{
  if ((guchar) text[0] == 0xc2)
    return (guchar) text[1] >= 0x80 && (guchar) text[1] < 0xa0 ? 2 : 0;
  return *text != '\0' && g_ascii_iscntrl (*text);
}

/* The length of `cell` where it can be written as it is, and else 0. */
static gsize
measure_plain (const char *cell, char separator)
{
  const char *end = cell;

  while ((guchar) *end >= ' ' && (guchar) *end < 0x7f && *end != separator && *end != ';' && *end != '"')
    end++;
  return *end == '\0' && strchr (" =+-@", *cell) == NULL ? (gsize) (end - cell) : 0;
}

/* A spreadsheet would run a cell that starts like a formula; an apostrophe makes it text. Control codes become spaces.
 */
static void
append_escaped (GString *text, const char *cell, char separator)
{
  const char special[] = { separator, ';', '"', '\n', '\0' };
  const char *start = cell;
  gboolean quoted = strpbrk (cell, special) != NULL;

  while (*start == ' ' || (*start != '\t' && measure_control (start) > 0))
    start += MAX (measure_control (start), 1);
  if (quoted)
    g_string_append_c (text, '"');
  if (*start != '\0' && strchr ("=+-@\t", *start) != NULL)
    g_string_append_c (text, '\'');
  for (const char *c = cell; *c != '\0'; c += MAX (measure_control (c), 1))
    {
      if (*c == '"')
        g_string_append_c (text, '"');
      g_string_append_c (text, measure_control (c) > 0 && *c != '\t' && *c != '\n' ? ' ' : *c);
    }
  if (quoted)
    g_string_append_c (text, '"');
}

static void
append_text (GString *text, const char *cell, char separator)
{
  gsize length = measure_plain (cell, separator);

  if (length > 0)
    g_string_append_len (text, cell, (gssize) length);
  else
    append_escaped (text, cell, separator);
}

/* With no caption to say so, each heading names its run, event and unit: "before [cpu-clock]: Time (s)". */
static char *
dup_heading (const PfoTable *table, const PfoTableColumn *column)
{
  GString *heading = g_string_new (NULL);

  if (column->run != PFO_NO_RUN)
    {
      const PfoScopeRun *run = table->runs[column->run].figures;
      const char *event = run->event;

      if (event == NULL && run->clock != PFO_CLOCK_NONE)
        event = pfo_clock_to_string (run->clock);
      g_string_append (heading, table->runs[column->run].name);
      if (event != NULL)
        g_string_append_printf (heading, " [%s]", event);
      g_string_append (heading, column->title[0] != '\0' ? ": " : "");
    }
  g_string_append (heading, column->title);
  g_string_append (heading, column->unit == PFO_UNIT_PERCENT   ? " (%)"
                            : column->unit == PFO_UNIT_POINTS  ? " (pt)"
                            : column->unit == PFO_UNIT_SECONDS ? " (s)"
                                                               : "");
  return g_string_free (heading, FALSE);
}

/* A column's last figure, and where its digits are in the text. Down a sorted table, most figures repeat. */
typedef struct
{
  double number;
  gsize start, length;
} Written;

static void
append_number (GString *text, double number, Written *last)
{
  gsize start = text->len;

  if (last->length > 0 && last->number == number)
    g_string_append_len (text, text->str + last->start, (gssize) last->length);
  else
    {
      pfo_append_exact_number (text, number);
      *last = (Written){ number, start, text->len - start };
    }
}

static void
append_cell (GString *text, const PfoTable *table, guint32 row, const PfoTableColumn *column, char separator,
             Written *last)
{
  g_autofree char *cell = NULL;

  if (pfo_table_column_is_numeric (column))
    {
      if (isfinite (column->numbers[row]))
        append_number (text, column->numbers[row], last);
    }
  else if (!pfo_table_has_cell (table, row, column))
    return;
  else if (column->unit == PFO_UNIT_VERDICT)
    g_string_append (text, pfo_verdict_to_string ((PfoVerdict) column->numbers[row]));
  else if (column->unit == PFO_UNIT_NAME || column->unit == PFO_UNIT_MODULE)
    append_text (text, column->unit == PFO_UNIT_NAME ? table->rows[row].name : table->rows[row].module, separator);
  else
    append_text (text, cell = pfo_table_dup_cell_text (table, row, column), separator);
}

/* Runs of rows are written on all processors. */
typedef struct
{
  PfoTableSink *sink;
  char separator;
  gboolean nested;
  guint next_row;
  guint first_rows[PFO_PIPELINE_SLOTS];
  GString *texts[PFO_PIPELINE_SLOTS];
} Pieces;

static gboolean
begin_piece (guint slot, gpointer data)
{
  Pieces *pieces = data;

  pieces->first_rows[slot] = pieces->next_row;
  pieces->next_row += PIECE_ROWS;
  return pieces->first_rows[slot] < pieces->sink->rows->len;
}

static void
write_piece (guint slot, guint worker, gpointer data)
{
  Pieces *pieces = data;
  const PfoTableSink *sink = pieces->sink;
  const PfoTable *table = sink->table;
  GString *text = pieces->texts[slot] = g_string_sized_new (PIECE_ROWS * 128);
  g_autofree Written *last = g_new0 (Written, sink->columns->len);

  for (guint i = pieces->first_rows[slot]; i < MIN (pieces->first_rows[slot] + PIECE_ROWS, sink->rows->len); i++)
    {
      guint32 row = g_array_index (sink->rows, guint32, i);

      for (guint c = 0; c < sink->columns->len; c++)
        {
          if (c > 0)
            g_string_append_c (text, pieces->separator);
          append_cell (text, table, row, g_ptr_array_index (sink->columns, c), pieces->separator, &last[c]);
        }
      if (pieces->nested)
        g_string_append_printf (text, "%c%d", pieces->separator, MAX (table->depth_base, 0) + table->rows[row].depth);
      g_string_append_c (text, '\n');
    }
}

static gboolean
end_piece (guint slot, gpointer data)
{
  Pieces *pieces = data;
  g_autoptr (GString) text = g_steal_pointer (&pieces->texts[slot]);

  g_string_append_len (pieces->sink->text, text->str, (gssize) text->len);
  return pfo_table_sink_drain (pieces->sink);
}

void
pfo_table_write_separated (PfoTableSink *sink, char separator)
{
  const PfoTable *table = sink->table;
  Pieces pieces = { sink, separator, .nested = table->depth_base >= 0 };

  for (guint i = 0; i < sink->rows->len && !pieces.nested; i++)
    pieces.nested = table->rows[g_array_index (sink->rows, guint32, i)].depth > 0;

  for (guint c = 0; c < sink->columns->len; c++)
    {
      g_autofree char *heading = dup_heading (table, g_ptr_array_index (sink->columns, c));

      if (c > 0)
        g_string_append_c (sink->text, separator);
      append_text (sink->text, heading, separator);
    }
  if (pieces.nested)
    append_text (g_string_append_c (sink->text, separator), _ ("Depth"), separator);
  g_string_append_c (sink->text, '\n');

  pfo_pipeline_run (&(PfoPipeline){ begin_piece, write_piece, end_piece }, &pieces);
  for (guint i = 0; i < PFO_PIPELINE_SLOTS; i++)
    if (pieces.texts[i] != NULL)
      g_string_free (pieces.texts[i], TRUE);
}
