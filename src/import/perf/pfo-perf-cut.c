/* From a row to the cells of a layout. */
#include "import/perf/pfo-perf-layout.h"

#include <math.h>

#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#define MARK_LENGTH 4

/* What is left of a part of a row, with no blank at either end. */
typedef struct
{
  const char *start;
  const char *end;
} Rest;

const char *
pfo_perf_find_mark (const char *text)
{
  for (const char *p = text; (p = strchr (p, '[')) != NULL; p++)
    if (p[1] != '\0' && p[2] == ']' && pfo_is_blank (p[3]) && strchr (PFO_PERF_MARKS, p[1]) != NULL
        && (p == text || !g_ascii_isalnum (p[-1])))
      return p;
  return NULL;
}

static Rest
trimmed (const char *start, const char *end)
{
  while (start < end && pfo_is_blank (*start))
    start++;
  while (end > start && pfo_is_blank (end[-1]))
    end--;
  return (Rest){ start, end };
}

/* Whether the blank at `p`, which has text on both sides, parts two cells. */
static gboolean
is_gap (const char *p, gboolean by_word)
{
  if (*p != ' ')
    return *p == '\t';
  if (pfo_is_blank (p[1]) || pfo_is_blank (p[-1]))
    return TRUE;
  if (!by_word)
    return FALSE;

  /* The cells that have a space of perf's own making. */
  gboolean is_jit = (p[-1] == ']' && g_str_has_prefix (p, " tid "))
                    || (p[-1] == 'd' && p[-2] == 'i' && p[-3] == 't' && p[-4] == ' ' && p[-5] == ']');

  return !is_jit && !g_str_has_prefix (p, " (deleted)");
}

static PfoSpan
take_first (Rest *rest, gboolean by_word)
{
  const char *start = rest->start, *p = start;

  while (p < rest->end && !(pfo_is_blank (*p) && (p - start < 5 ? by_word || is_gap (p, FALSE) : is_gap (p, by_word))))
    p++;
  *rest = trimmed (p, rest->end);
  return (PfoSpan){ start, p - start };
}

static PfoSpan
take_last (Rest *rest, gboolean by_word)
{
  const char *end = rest->end, *p = end;

  while (p > rest->start
         && !(pfo_is_blank (p[-1])
              && (p - 1 - rest->start < 5 ? by_word || is_gap (p - 1, FALSE) : is_gap (p - 1, by_word))))
    p--;
  *rest = trimmed (rest->start, p);
  return (PfoSpan){ p, end - p };
}

static gboolean
read_figure (const PfoPerfLayout *layout, PfoPerfKind kind, PfoSpan word, double *figure)
{
  const char *p = word.text;
  guint64 count;

  if (word.length == 3 && pfo_scan_literal (&p, "N/A"))
    *figure = NAN;
  else if (word.length == 0 || !g_ascii_isdigit (*p))
    return FALSE;
  else if (kind == PFO_PERF_SAMPLES || kind == PFO_PERF_PERIOD)
    {
      if (!pfo_scan_u64 (&p, &count))
        return FALSE;
      *figure = count;
    }
  /* Old versions drop the "%" under -t. Children can pass 100 where perf counts a recursion twice. */
  else if (!pfo_scan_decimal (&p, figure) || (!pfo_scan_literal (&p, "%") && layout->separator == NULL)
           || *figure > (kind == PFO_PERF_CHILDREN ? 1e4 : 100.005))
    return FALSE;
  return p == word.text + word.length;
}

/* "1.52  [ 83.0%]", or "-  -". */
static PfoSpan
take_ipc (Rest *rest, gboolean from_end)
{
  if (!from_end)
    {
      PfoSpan ipc = take_first (rest, TRUE);

      if (take_first (rest, TRUE).length == 1 && ipc.length > 1)
        take_first (rest, TRUE);
      return ipc;
    }

  const char *bracket =
      rest->end > rest->start && rest->end[-1] == ']' ? memrchr (rest->start, '[', rest->end - rest->start) : NULL;

  if (bracket != NULL)
    *rest = trimmed (rest->start, bracket);
  else if (rest->end > rest->start && rest->end[-1] == '-')
    take_last (rest, TRUE);
  else
    return (PfoSpan){ "-", 1 };
  return take_last (rest, TRUE);
}

static gboolean
take_cell (const PfoPerfLayout *layout, PfoPerfColumn *column, Rest *rest, gboolean from_end, gboolean by_word)
{
  PfoSpan (*take) (Rest *, gboolean) = from_end ? take_last : take_first;

  if (!pfo_perf_kind_is_figure (column->kind))
    {
      column->cell = column->kind == PFO_PERF_IPC ? take_ipc (rest, from_end) : take (rest, by_word);
      return column->cell.length > 0;
    }
  for (guint i = 0; i < layout->n_events; i++)
    {
      column->cell = take (rest, TRUE);
      if (!read_figure (layout, column->kind, column->cell, &column->figures[from_end ? layout->n_events - 1 - i : i]))
        return FALSE;
    }
  return TRUE;
}

/* The column that is likeliest to hold spaces, and so gets what the others leave; `end` where all are figures. */
static guint
find_elastic (const PfoPerfLayout *layout, guint first, guint end)
{
  guint elastic = end;

  for (guint i = first; i < end; i++)
    {
      PfoPerfKind kind = layout->columns[i].kind;

      if (kind == PFO_PERF_SYMBOL || kind == PFO_PERF_COMMAND || kind == PFO_PERF_THREAD)
        return i;
      if (!pfo_perf_kind_is_figure (kind) && kind != PFO_PERF_IPC)
        elastic = i;
    }
  return elastic;
}

static gboolean
cut_part_by (PfoPerfLayout *layout, guint first, guint end, Rest rest, gboolean by_word)
{
  guint elastic = find_elastic (layout, first, end);

  for (guint i = first; i < elastic; i++)
    if (!take_cell (layout, &layout->columns[i], &rest, FALSE, by_word))
      return FALSE;
  if (elastic == end)
    return rest.start == rest.end;
  for (guint i = end - 1; i > elastic; i--)
    if (!take_cell (layout, &layout->columns[i], &rest, TRUE, by_word))
      return FALSE;
  layout->columns[elastic].cell = (PfoSpan){ rest.start, rest.end - rest.start };
  return rest.start < rest.end
         || (layout->columns[elastic].kind == PFO_PERF_OTHER && layout->by_kind[PFO_PERF_SYMBOL] != NULL);
}

/* perf parts cells by two spaces. Where those have collapsed, every cell but the elastic one is a word. */
static gboolean
cut_part (PfoPerfLayout *layout, guint first, guint end, Rest rest)
{
  return cut_part_by (layout, first, end, rest, FALSE) || cut_part_by (layout, first, end, rest, TRUE);
}

/* The symbol and what follows. A cell there can be blank, as a kernel function's source file is; the symbol then
 * ends at the first gap, and the keys that only describe it are left empty. */
static gboolean
cut_from_symbol (PfoPerfLayout *layout, guint symbol, Rest rest, gboolean is_padded)
{
  if (cut_part_by (layout, symbol, layout->n_columns, rest, FALSE))
    return TRUE;

  Rest after = rest;
  PfoSpan name = take_first (&after, FALSE);
  gboolean has_gap = after.start < after.end;
  gboolean may_be_blank = name.length > 0;

  for (guint i = symbol + 1; i < layout->n_columns; i++)
    may_be_blank &= !pfo_perf_kind_is_figure (layout->columns[i].kind) && layout->columns[i].kind != PFO_PERF_MODULE;
  if (!has_gap && !(is_padded && may_be_blank) && cut_part_by (layout, symbol, layout->n_columns, rest, TRUE))
    return TRUE;
  for (guint i = symbol + 1; i < layout->n_columns; i++)
    layout->columns[i].cell = (PfoSpan){ "", 0 };
  layout->columns[symbol].cell = name;
  return may_be_blank;
}

/* `perf report -v` puts the address and a letter for the symbol table before the mark. */
static Rest
drop_verbose_address (Rest rest)
{
  Rest shorter = rest;

  if (rest.end - rest.start > 5 && rest.end[-2] == ' ' && take_last (&shorter, TRUE).length == 1
      && g_str_has_prefix (take_last (&shorter, TRUE).text, "0x"))
    return shorter;
  return rest;
}

gboolean
pfo_perf_layout_cut_from (PfoPerfLayout *layout, guint first, const char *text)
{
  const PfoPerfColumn *symbol = layout->by_kind[PFO_PERF_SYMBOL];
  const char *end = text + strlen (text);

  layout->mark = 0;
  if (symbol == NULL)
    return cut_part (layout, first, layout->n_columns, trimmed (text, end));

  const char *mark = pfo_perf_find_mark (text);
  guint index = symbol - layout->columns;

  if (mark == NULL || index < first)
    return FALSE;
  layout->mark = mark[1] == 'K' ? 'k' : mark[1];
  return cut_part (layout, first, index, drop_verbose_address (trimmed (text, mark)))
         && cut_from_symbol (layout, index, trimmed (mark + MARK_LENGTH, end),
                             mark - text > 2 && mark[-1] == ' ' && mark[-2] == ' ');
}

/* A table that went through a spreadsheet. */
static void
rejoin_quoted (GString *text, char separator)
{
  g_autofree char *copy = g_strdup (text->str);
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  pfo_cells_split_quoted (cells, copy, separator);
  g_string_truncate (text, 0);
  for (guint i = 0; i < cells->len; i++)
    g_string_append_c (g_string_append (text, cells->pdata[i]), '\t');
}

/* Turns separators into tabs, but for those inside the symbol. */
static const char *
replace_separators (PfoPerfLayout *layout, const char *line)
{
  const PfoPerfColumn *symbol = layout->by_kind[PFO_PERF_SYMBOL];
  guint n_before = symbol != NULL ? symbol - layout->columns : layout->n_columns - 1;
  guint n_after = layout->n_columns - 1 - n_before;
  gsize length = strlen (layout->separator);
  char *p = g_string_assign (layout->scratch, line)->str;
  const char *quote = strchr (line, '"');

  if (quote != NULL && length == 1 && (quote == line || quote[-1] == *layout->separator))
    {
      rejoin_quoted (layout->scratch, *layout->separator);
      return layout->scratch->str;
    }
  /* A spreadsheet pads every row to the width of the widest. */
  for (GString *text = layout->scratch; text->len >= length && g_str_equal (p + text->len - length, layout->separator);)
    g_string_truncate (text, text->len - length);
  for (char *found; n_before > 0 && (found = strstr (p, layout->separator)) != NULL; n_before--)
    p = memset (found, '\t', length);
  for (char *found; n_after > 0 && (found = g_strrstr (p, layout->separator)) != NULL; n_after--)
    memset (found, '\t', length);
  return layout->scratch->str;
}

gboolean
pfo_perf_layout_cut (PfoPerfLayout *layout, const char *line)
{
  if (layout->separator != NULL)
    line = replace_separators (layout, line);

  const char *start = pfo_skip_blanks (line);

  /* The interactive screen marks a row as folded or open. */
  if ((*start == '+' || *start == '-') && pfo_is_blank (start[1]))
    start = pfo_skip_blanks (start + 1);
  if (pfo_perf_kind_is_figure (layout->columns[0].kind) && !g_ascii_isdigit (*start))
    return FALSE;
  layout->indent = pfo_skip_word (start) - line;
  return pfo_perf_layout_cut_from (layout, 0, start);
}
