#include "import/tables/pfo-sheet-cells.h"

#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

/* Every character for drawing boxes begins with one of these, and has three bytes. */
static gboolean
is_box_part (const char *p)
{
  return (guchar) p[0] == 0xe2 && ((guchar) p[1] == 0x94 || (guchar) p[1] == 0x95);
}

static gsize
measure_bar (const char *p)
{
  if (!is_box_part (p))
    return *p == '|';
  return g_str_has_prefix (p, "│") || g_str_has_prefix (p, "┃") || g_str_has_prefix (p, "║") ? strlen ("│") : 0;
}

gboolean
pfo_sheet_is_boxed (const char *line)
{
  return measure_bar (pfo_skip_blanks (line)) > 0;
}

gboolean
pfo_sheet_is_rule (const char *line)
{
  guint n_strokes = 0;

  for (const char *p = line; *p != '\0'; p = g_utf8_next_char (p))
    if (is_box_part (p) || strchr ("-_=.", *p) != NULL)
      n_strokes++;
    else if (strchr (" \t|+:,;#", *p) == NULL)
      return FALSE;
  return n_strokes >= 2;
}

static gboolean
strip_pair (char **cell, const char *opening, const char *closing)
{
  gsize length = strlen (*cell);

  if (length <= strlen (opening) + strlen (closing) || !g_str_has_prefix (*cell, opening)
      || !g_str_has_suffix (*cell, closing))
    return FALSE;
  (*cell)[length - strlen (closing)] = '\0';
  *cell = pfo_trim (*cell + strlen (opening));
  return TRUE;
}

/* Underscores are no emphasis here, as `__init__` is a name. */
static char *
strip_markup (char *cell)
{
  static const char *const entities[] = { "&lt;<", "&gt;>", "&amp;&" };
  char *target = *cell == '[' && g_str_has_suffix (cell, ")") ? g_strrstr (cell, "](") : NULL;

  if (target != NULL)
    {
      *target = '\0';
      cell++;
    }
  if (!strip_pair (&cell, "**", "**") && !strip_pair (&cell, "<b>", "</b>"))
    strip_pair (&cell, "*", "*");

  gboolean is_all_code = strip_pair (&cell, "``", "``"), is_code = is_all_code;

  if (!is_code)
    strip_pair (&cell, "<code>", "</code>");

  char *out = cell;

  for (const char *p = cell; *p != '\0'; p++)
    {
      /* A backtick within a word is DTrace's, as in libc`read. */
      if (*p == '`' && !is_all_code
          && (is_code ? !g_ascii_isalnum (p[1]) : (out == cell || !g_ascii_isalnum (out[-1])) && strchr (p + 1, '`')))
        {
          is_code = !is_code;
          continue;
        }
      p += *p == '\\' && (is_code ? p[1] == '|' : g_ascii_ispunct (p[1]));
      *out++ = *p;
      for (guint i = 0; i < G_N_ELEMENTS (entities) && *p == '&' && !is_code; i++)
        if (strncmp (p + 1, entities[i] + 1, strlen (entities[i]) - 2) == 0)
          {
            out[-1] = entities[i][strlen (entities[i]) - 1];
            p += strlen (entities[i]) - 2;
          }
    }
  *out = '\0';
  return pfo_trim (cell);
}

/* "~13%", "≈ 2 s" */
static char *
skip_about (char *cell)
{
  const char *p = cell;

  return (pfo_scan_literal (&p, "~") || pfo_scan_literal (&p, "≈")) && g_ascii_isdigit (*pfo_skip_blanks (p))
             ? pfo_skip_blanks (p)
             : cell;
}

static void
split_at_bars (GPtrArray *cells, char *line)
{
  char *cell = pfo_skip_blanks (line);

  g_ptr_array_set_size (cells, 0);
  cell += measure_bar (cell);
  for (char *p = cell;;)
    {
      gsize bar = measure_bar (p);
      char *closing = *p == '`' ? strchr (p + 1, '`') : *p == '"' && p == cell ? strchr (p + 1, '"') : NULL;

      if (*p != '\0' && bar == 0)
        {
          /* DTrace's names, such as libc`read, have one backtick. */
          p = closing != NULL && (p == cell || !g_ascii_isalnum (p[-1])) ? closing + 1
                                                                         : p + 1 + (*p == '\\' && p[1] == '|');
          continue;
        }
      *p = '\0';
      cell = pfo_trim (cell);
      if (bar > 0 || *cell != '\0')
        g_ptr_array_add (cells, strip_pair (&cell, "\"", "\"") ? cell : skip_about (strip_markup (cell)));
      if (bar == 0)
        return;
      cell = p += bar;
    }
}

gboolean
pfo_sheet_split (GPtrArray *cells, char *line, char separator)
{
  if (separator == '|')
    split_at_bars (cells, line);
  else if (separator == PFO_SHEET_GAPS || separator == PFO_SHEET_WORDS)
    pfo_cells_split_spaced (cells, line, separator == PFO_SHEET_GAPS ? 2 : 1);
  else
    return pfo_cells_split_quoted (cells, line, separator);
  return TRUE;
}

double
pfo_sheet_parse_time_unit (const char *word)
{
  static const struct
  {
    const char *words[8];
    double seconds;
  } units[] = {
    { { "s", "sec", "secs", "second", "seconds", "secondes", "sekunden" }, 1 },
    { { "ms", "msec", "millis", "milliseconds" }, 1e-3 },
    { { "us", "µs", "μs", "usec", "micros", "microseconds" }, 1e-6 },
    { { "ns", "nsec", "nanos", "nanoseconds" }, 1e-9 },
    { { "minutes" }, 60 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_strv_contains (units[i].words, word))
      return units[i].seconds;
  return NAN;
}

gboolean
pfo_sheet_is_absent (const char *cell)
{
  static const char *const words[] = {
    "",     "-",    "--",        "–",    "—",       "NA",         "N/A",     "n/a",    "#N/A",       "NaN", "nan",
    "null", "NULL", "[Unknown]", "gone", "removed", "eliminated", "inlined", "absent", "negligible", NULL,
  };

  /* "<0.1%" */
  return g_strv_contains (words, cell) || (*cell == '<' && g_ascii_isdigit (*pfo_skip_blanks (cell + 1)));
}

double
pfo_sheet_parse_remark (const char *cell)
{
  const char *p = strchr (cell, '(');
  double share;

  return p != NULL && pfo_scan_literal (&p, "(") && pfo_scan_decimal (&p, &share) && share >= 0
                 && g_str_equal (pfo_skip_blanks (p), "%)")
             ? share
             : (double) NAN;
}

gsize
pfo_sheet_measure_number (const char *cell, double *unit)
{
  gsize length = strspn (cell, "0123456789.,' +-eE");
  g_autofree char *digits = g_strchomp (g_strndup (cell, length));
  gsize n_letters = isnan (pfo_sheet_parse_remark (cell)) ? strlen (cell + length) : strcspn (cell + length, " (");
  g_autofree char *suffix = g_strndup (cell + length, n_letters);
  double value;

  *unit = *suffix != '\0' ? pfo_sheet_parse_time_unit (suffix) : (double) NAN;
  if (*suffix != '\0' && isnan (*unit) && !g_str_equal (suffix, "%"))
    return 0;
  /* gprofng's zero is "0.". */
  if (g_str_equal (digits, "0."))
    return 1;
  return pfo_parse_grouped (digits, '.', &value) || pfo_parse_grouped (digits, ',', &value) ? strlen (digits) : 0;
}

gboolean
pfo_sheet_is_number (const char *cell)
{
  double unit;

  return pfo_sheet_measure_number (cell, &unit) > 0;
}

/* "1.5 MB", under the titles that pprof also gives to times. */
static gboolean
is_size (const char *cell)
{
  const char *unit = cell + strspn (cell, "0123456789., ");

  return unit > cell && g_str_equal (unit + strspn (unit, "kKMGTi"), "B");
}

/* Where cells were found by guessing, every column of numbers must bear the guess out. */
static gboolean
is_row (const PfoSheetHeading *heading, const GPtrArray *cells, gboolean is_guess)
{
  guint n_costs = 0;

  for (guint i = 0; i < cells->len; i++)
    {
      const char *cell = cells->pdata[i];
      PfoSheetKind kind = i < heading->columns->len ? pfo_sheet_column (heading, i)->kind : PFO_SHEET_OTHER;

      if (i >= heading->columns->len && *cell != '\0')
        return FALSE;
      if (pfo_sheet_is_absent (cell) || is_size (cell))
        continue;
      if (kind == PFO_SHEET_COST
              ? !pfo_sheet_is_number (cell) || *cell == '-'
              : is_guess && (kind == PFO_SHEET_CALLS || kind == PFO_SHEET_NUMBER) && !pfo_sheet_is_number (cell))
        return FALSE;
      n_costs += kind == PFO_SHEET_COST;
    }
  return n_costs > 0 && *pfo_cells_get (cells, pfo_sheet_heading_find (heading, PFO_SHEET_NAME)) != '\0';
}

/* Where some cells are blank, each of the others goes to the one title that it stands under. */
static gboolean
cut_by_position (const PfoSheetHeading *heading, char *line, GPtrArray *cells)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new ();
  guint n_columns = heading->columns->len;

  pfo_cells_split_spaced (found, line, 2);
  g_ptr_array_set_size (cells, 0);
  for (guint i = 0; i < found->len; i++)
    {
      gsize start = (char *) found->pdata[i] - line, end = start + strlen (found->pdata[i]);

      while (cells->len + 1 < n_columns && pfo_sheet_column (heading, cells->len)->end <= start)
        g_ptr_array_add (cells, (gpointer) "");
      if (cells->len == n_columns
          || (pfo_sheet_column (heading, cells->len)->kind != PFO_SHEET_NAME
              && (end <= pfo_sheet_column (heading, cells->len)->start
                  || (cells->len + 1 < n_columns && end > pfo_sheet_column (heading, cells->len + 1)->start))))
        return FALSE;
      g_ptr_array_add (cells, found->pdata[i]);
    }
  return TRUE;
}

/* Makes one cell of the words from `first` to `last`. */
static char *
join (const GPtrArray *words, guint first, guint last)
{
  for (guint i = first; i < last; i++)
    strchr (words->pdata[i], '\0')[0] = ' ';
  return words->pdata[first];
}

static gboolean
is_unit (const char *word)
{
  return g_str_equal (word, "%") || !isnan (pfo_sheet_parse_time_unit (word));
}

/* The name gets what the other columns leave, of which each takes a word, or a number and its unit. A type in front of
 * the numbers has any number of words. */
static gboolean
cut_by_words (const PfoSheetHeading *heading, char *line, GPtrArray *cells)
{
  g_autoptr (GPtrArray) words = g_ptr_array_new ();
  guint name = pfo_sheet_heading_find (heading, PFO_SHEET_NAME), first = 0;

  pfo_cells_split_spaced (words, line, 1);
  g_ptr_array_set_size (cells, 0);
  g_ptr_array_set_size (cells, (int) heading->columns->len);

  guint end = words->len;

  for (guint i = 0; i < name; i++)
    {
      PfoSheetKind next = pfo_sheet_column (heading, i + 1)->kind;
      guint n = 1 + (first + 2 < end && is_unit (words->pdata[first + 1]));

      if (pfo_sheet_column (heading, i)->kind == PFO_SHEET_TYPE && next >= PFO_SHEET_TYPE && next != PFO_SHEET_OTHER)
        for (n = 0; first + n < end && !g_ascii_isdigit (*(char *) words->pdata[first + n])
                    && (next != PFO_SHEET_TYPE || strlen (words->pdata[first + n]) == 1);)
          n++;
      if (first + n >= end)
        return FALSE;
      cells->pdata[i] = n > 0 ? join (words, first, first + n - 1) : (char *) "";
      first += n;
    }
  for (guint i = heading->columns->len - 1; i > name; i--)
    {
      guint n = 1 + (end > first + 2 && is_unit (words->pdata[end - 1]) && pfo_sheet_is_number (words->pdata[end - 2]));

      if (first + n >= end)
        return FALSE;
      cells->pdata[i] = join (words, end - n, end - 1);
      end -= n;
    }
  if (first >= end)
    return FALSE;
  cells->pdata[name] = join (words, first, end - 1);
  return TRUE;
}

gboolean
pfo_sheet_cut_row (const PfoSheetHeading *heading, const char *line, GPtrArray *cells, GString *scratch)
{
  char separator = heading->separator;
  gboolean is_spaced = pfo_sheet_heading_is_spaced (heading);

  pfo_sheet_split (cells, g_string_assign (scratch, line)->str, is_spaced ? PFO_SHEET_GAPS : separator);
  if (!is_spaced)
    return is_row (heading, cells, FALSE);
  if (separator == PFO_SHEET_GAPS
      && ((cells->len == heading->columns->len && is_row (heading, cells, FALSE))
          || (cut_by_position (heading, g_string_assign (scratch, line)->str, cells) && is_row (heading, cells, TRUE))))
    return TRUE;
  if (cut_by_words (heading, g_string_assign (scratch, line)->str, cells) && is_row (heading, cells, TRUE))
    return TRUE;
  pfo_sheet_split (cells, g_string_assign (scratch, line)->str, PFO_SHEET_GAPS);
  return FALSE;
}
