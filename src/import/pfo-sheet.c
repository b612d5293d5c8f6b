#include "import/pfo-sheet.h"

#include <glib/gi18n.h>

#include "import/pfo-cells.h"
#include "import/pfo-scan.h"
#include "import/pfo-sheet-heading.h"

/* A figure stays text until the whole table has told whether "1,234" is more or less than two. */
typedef struct
{
  PfoId function; /* PFO_NONE in the row of totals */
  guint32 column;
  guint64 line;
  const char *digits;
  double scale;
} Figure;

typedef struct
{
  PfoReading *reading;
  PfoLines *lines;
  PfoSkipped skipped;
  PfoSheetHeading *heading;
  GPtrArray *cells;

  PfoRun *run;
  PfoProfile *profile;
  GArray *figures;
  GStringChunk *texts;
  int point_votes; /* for "." over "," */
  gboolean assumed_seconds;
} Parser;

static const PfoSheetColumn *
get_column (const Parser *parser, guint index)
{
  return &g_array_index (parser->heading->columns, PfoSheetColumn, index);
}

static char *
find_cell (const GPtrArray *cells, const PfoSheetHeading *heading, PfoSheetKind kind)
{
  for (guint i = 0; i < heading->columns->len; i++)
    if (g_array_index (heading->columns, PfoSheetColumn, i).kind == kind)
      return pfo_cells_get (cells, i);
  return (char *) "";
}

static gboolean
is_absent (const char *cell)
{
  static const char *const words[] = {
    "", "-", "–", "—", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "NULL", NULL
  };

  return g_strv_contains (words, cell);
}

/* Parts "1,5 ms" or "12%" into a number, whose length it returns, and a unit. Returns 0 for any other cell. */
static gsize
measure_number (const char *cell, double *unit)
{
  gsize length = strspn (cell, "0123456789.,' +-eE");
  g_autofree char *digits = g_strchomp (g_strndup (cell, length));
  double value;

  *unit = cell[length] != '\0' ? pfo_sheet_parse_time_unit (cell + length) : (double) NAN;
  if (cell[length] != '\0' && isnan (*unit) && !g_str_equal (cell + length, "%"))
    return 0;
  return pfo_parse_grouped (digits, '.', &value) || pfo_parse_grouped (digits, ',', &value) ? strlen (digits) : 0;
}

static gboolean
is_cost (const PfoSheetColumn *column)
{
  return column->kind == PFO_SHEET_FIGURE && column->role <= PFO_ROLE_SAMPLES;
}

/* A name, and costs that are all numbers or absent, in no more cells than the heading has. */
static gboolean
is_row (const GPtrArray *cells, const PfoSheetHeading *heading)
{
  guint n_costs = 0;
  double unit;

  for (guint i = 0; i < cells->len; i++)
    if (i >= heading->columns->len)
      n_costs *= *(char *) cells->pdata[i] == '\0';
    else if (is_cost (&g_array_index (heading->columns, PfoSheetColumn, i)) && !is_absent (cells->pdata[i]))
      {
        if (measure_number (cells->pdata[i], &unit) == 0 || *(char *) cells->pdata[i] == '-')
          return FALSE;
        n_costs++;
      }
  return n_costs > 0 && *find_cell (cells, heading, PFO_SHEET_NAME) != '\0'
         && (heading->separator != ' ' || cells->len == heading->columns->len);
}

static void
add_cell (Parser *parser, PfoId function, guint index, const char *cell)
{
  const PfoSheetColumn *column = get_column (parser, index);
  Figure figure = { function, index, pfo_lines_get_number (parser->lines), NULL, 1 };
  double unit, value;
  gsize length = measure_number (cell, &unit);

  if (length == 0)
    {
      if (column->kind == PFO_SHEET_OTHER && function != PFO_NONE && *column->title != '\0')
        pfo_column_set_text (
            pfo_columns_ensure_other (&parser->profile->functions, column->title, NULL, PFO_MERGE_NONE), function,
            pfo_run_intern (parser->run, cell, -1));
      return;
    }
  figure.digits = g_string_chunk_insert_len (parser->texts, cell, length);
  if (column->role == PFO_ROLE_SECONDS && cell[strlen (cell) - 1] == '%')
    figure.scale = NAN;
  else if (column->role == PFO_ROLE_SECONDS)
    {
      figure.scale = !isnan (unit) ? unit : !isnan (column->seconds) ? column->seconds : 1;
      parser->assumed_seconds |= isnan (unit) && isnan (column->seconds);
    }
  if (column->kind != PFO_SHEET_OTHER)
    parser->point_votes +=
        pfo_parse_grouped (figure.digits, '.', &value) - pfo_parse_grouped (figure.digits, ',', &value);
  g_array_append_val (parser->figures, figure);
}

static PfoId
add_function (Parser *parser)
{
  static const char *const totals[] = { "total", "totals", "grand total", "total:", "summe", "gesamt", NULL };
  PfoRun *run = parser->run;
  const char *name = find_cell (parser->cells, parser->heading, PFO_SHEET_NAME);
  const char *module = find_cell (parser->cells, parser->heading, PFO_SHEET_MODULE);
  const char *file = find_cell (parser->cells, parser->heading, PFO_SHEET_FILE);
  g_autofree char *folded = g_ascii_strdown (name, -1);
  guint64 line;

  if (is_absent (module) && g_strv_contains (totals, folded))
    return PFO_NONE;

  /* A spreadsheet guards what looks like a formula with an apostrophe. */
  name += name[0] == '\'' && name[1] != '\0' && strchr ("=+-@", name[1]) != NULL;

  PfoId id = pfo_run_ensure_function (
      run, pfo_run_intern (run, name, -1),
      is_absent (module) ? PFO_NONE : pfo_run_ensure_module (run, pfo_run_intern (run, module, -1)), NULL);
  const char *colon = strrchr (file, ':');
  gboolean has_line = colon != NULL && pfo_parse_u64 (colon + 1, &line);

  if (!is_absent (file))
    pfo_run_function (run, id)->file = pfo_run_intern (run, file, has_line ? colon - file : -1);
  if (has_line || pfo_parse_u64 (find_cell (parser->cells, parser->heading, PFO_SHEET_LINE), &line))
    pfo_run_function (run, id)->line = MIN (line, G_MAXUINT32);
  return id;
}

static void
add_row (Parser *parser)
{
  if (parser->run == NULL)
    {
      parser->run = pfo_report_add_run (parser->reading->report, "table");
      parser->profile = pfo_run_ensure_profile (parser->run, NULL);
    }

  PfoId function = add_function (parser);

  for (guint i = 0; i < MIN (parser->cells->len, parser->heading->columns->len); i++)
    if (get_column (parser, i)->kind >= PFO_SHEET_FIGURE && !is_absent (parser->cells->pdata[i]))
      add_cell (parser, function, i, parser->cells->pdata[i]);
}

/* With no telling figure, commas between cells mean a decimal point; otherwise "1.234" can be either. */
static gboolean
read_figure (const Parser *parser, const Figure *figure, double *value, GError **error)
{
  const PfoSheetColumn *column = get_column (parser, figure->column);
  gboolean is_whole = column->role == PFO_ROLE_SAMPLES || column->role == PFO_ROLE_CALLS;
  double other;
  gboolean by_point = pfo_parse_grouped (figure->digits, '.', value);
  gboolean by_comma = pfo_parse_grouped (figure->digits, ',', &other);

  if (by_comma && (!by_point || parser->point_votes < 0))
    *value = other;
  else if (!by_comma || *value == other || parser->point_votes > 0 || column->kind == PFO_SHEET_OTHER)
    return TRUE;
  else if (is_whole)
    *value = fmax (*value, other);
  else if (strchr (figure->digits, ',') != NULL ? parser->heading->separator != ',' : parser->heading->separator == ';')
    {
      g_set_error (
          error, PFO_ERROR, PFO_ERROR_DAMAGED,
          _ ("line %lu: “%s” can be a fraction or a number of thousands; save the table with another number of "
             "decimals, and without separators of thousands"),
          (gulong) figure->line, figure->digits);
      return FALSE;
    }
  return TRUE;
}

/* What 100% stands for: the row of totals, else what the shares imply, else the sum of the rows. */
static double
find_whole (const Parser *parser, PfoRole role, const double *sums, const double *totals)
{
  double listed = sums[PFO_ROLE_SHARE];

  if (totals[role] > 0 && totals[role] < sums[role] * 0.98)
    pfo_report_warn (parser->reading->report, _ ("The rows add up to more than the table's own total."));
  else if (totals[role] > 0)
    return fmax (totals[role], sums[role]);
  if (sums[role] == 0)
    return NAN;
  return listed > 0 && listed < 99.5 ? sums[role] * 100 / listed : sums[role];
}

static void
set_totals (Parser *parser, double *sums, const double *totals, const PfoColumn *total_seconds)
{
  PfoProfile *profile = parser->profile;
  PfoColumns *columns = &profile->functions;
  PfoRole basis = sums[PFO_ROLE_SECONDS] > 0 ? PFO_ROLE_SECONDS
                  : sums[PFO_ROLE_COUNT] > 0 ? PFO_ROLE_COUNT
                                             : PFO_ROLE_SAMPLES;
  double share_scale = 1;

  /* A spreadsheet holds 25% as 0.25. */
  if (fabs (sums[PFO_ROLE_SHARE] - 1) < 0.005)
    sums[PFO_ROLE_SHARE] *= share_scale = 100;
  if (sums[PFO_ROLE_SHARE] > 101 + 0.005 * parser->run->functions->len)
    pfo_report_warn (parser->reading->report, _ ("The shares add up to %.2f%%: they may include callees."),
                     sums[PFO_ROLE_SHARE]);
  profile->seconds = find_whole (parser, PFO_ROLE_SECONDS, sums, totals);
  profile->event_count = find_whole (parser, PFO_ROLE_COUNT, sums, totals);
  profile->n_samples = round (find_whole (parser, PFO_ROLE_SAMPLES, sums, totals));
  profile->clock = isnan (profile->seconds) ? PFO_CLOCK_NONE : PFO_CLOCK_CPU;

  double whole = find_whole (parser, basis, sums, totals);

  for (PfoId id = 0; id < parser->run->functions->len; id++)
    {
      double share = pfo_columns_get (columns, PFO_ROLE_SHARE, id) * share_scale;
      double total = pfo_columns_get (columns, PFO_ROLE_TOTAL_SHARE, id) * share_scale;

      pfo_columns_set (columns, PFO_ROLE_SHARE, id,
                       isnan (share) ? 100 * pfo_columns_get (columns, basis, id) / whole : share);
      total = isnan (total) ? 100 * pfo_column_get (total_seconds, id) / profile->seconds : total;
      pfo_columns_set (columns, PFO_ROLE_TOTAL_SHARE, id, total > 100 ? 100 : total);
    }
}

static gboolean
end_table (Parser *parser, GError **error)
{
  double sums[PFO_ROLE_OTHER] = { 0 }, totals[PFO_ROLE_OTHER] = { 0 };
  const PfoColumn *total_seconds = NULL;

  if (parser->run == NULL)
    return TRUE;
  for (guint i = 0; i < parser->figures->len; i++)
    {
      const Figure *figure = &g_array_index (parser->figures, Figure, i);
      const PfoSheetColumn *column = get_column (parser, figure->column);
      PfoColumns *columns = &parser->profile->functions;
      PfoRole role = isnan (figure->scale) ? PFO_ROLE_SHARE : column->role;
      double value;

      if (!pfo_job_step (parser->reading->job, i, error) || !read_figure (parser, figure, &value, error))
        return FALSE;
      value *= isnan (figure->scale) ? 1 : figure->scale;
      if (column->kind == PFO_SHEET_FIGURE)
        (figure->function == PFO_NONE ? totals : sums)[role] += value;
      if (figure->function == PFO_NONE || *column->title == '\0')
        continue;
      if (column->kind == PFO_SHEET_FIGURE)
        pfo_columns_add (columns, role, figure->function, value);
      else if (column->kind == PFO_SHEET_OTHER)
        pfo_column_set (pfo_columns_ensure_other (columns, column->title, NULL, PFO_MERGE_NONE), figure->function,
                        value);
      else if (isnan (figure->scale))
        pfo_columns_add (columns, PFO_ROLE_TOTAL_SHARE, figure->function, value);
      else
        {
          PfoColumn *kept = pfo_columns_ensure_other (columns, column->title, "s", PFO_MERGE_SUM);

          pfo_column_add (kept, figure->function, value);
          total_seconds = kept;
        }
    }
  set_totals (parser, sums, totals, total_seconds);
  if (parser->assumed_seconds)
    pfo_report_warn (parser->reading->report, _ ("The table names no unit for its times; they are read as seconds."));
  g_array_set_size (parser->figures, 0);
  parser->run = NULL;
  return TRUE;
}

/* Splits a record, which goes on over further lines while a quote is open. */
static void
split_record (Parser *parser, GString *record, GString *copy)
{
  PfoLine line;

  for (guint i = 0;
       !pfo_sheet_split (parser->cells, g_string_assign (copy, record->str)->str, parser->heading->separator) && i < 8
       && pfo_lines_next (parser->lines, &line);
       i++)
    g_string_append (g_string_append_c (record, ' '), line.text);
}

/* As against a comment, a rule, an empty row or prose. */
static gboolean
is_damaged_row (const Parser *parser, const char *text)
{
  const char *name = find_cell (parser->cells, parser->heading, PFO_SHEET_NAME);

  return *text != '#' && parser->cells->len > 1
         && (strpbrk (text, "0123456789") != NULL
             || (parser->cells->len == parser->heading->columns->len && name[strspn (name, "-:=")] != '\0'));
}

static gboolean
parse (Parser *parser, GError **error)
{
  g_autoptr (GString) record = g_string_new (NULL);
  g_autoptr (GString) copy = g_string_new (NULL);
  guint n_earlier = parser->reading->report->runs->len;

  pfo_lines_limit_count (parser->lines);
  for (PfoLine line; parser->reading->report->runs->len <= PFO_LIMIT_RUNS && pfo_lines_next (parser->lines, &line);)
    {
      if (parser->heading != NULL)
        split_record (parser, g_string_assign (record, line.text), copy);
      if (parser->heading != NULL && is_row (parser->cells, parser->heading))
        {
          add_row (parser);
          continue;
        }

      const char *text = parser->heading != NULL ? record->str : line.text;
      g_autoptr (PfoSheetHeading) heading = pfo_sheet_heading_parse (text);

      if (heading != NULL)
        {
          if (!end_table (parser, error))
            return FALSE;
          g_clear_pointer (&parser->heading, pfo_sheet_heading_free);
          parser->heading = g_steal_pointer (&heading);
        }
      else if (parser->heading != NULL && is_damaged_row (parser, text))
        pfo_skipped_add (&parser->skipped, parser->lines);
    }
  pfo_skipped_warn (&parser->skipped, parser->reading);
  return end_table (parser, error)
         && (parser->reading->report->runs->len > n_earlier
             || pfo_lines_fail (parser->lines, error, _ ("no row of the table has a name and a cost")));
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  g_autoptr (GArray) figures = g_array_new (FALSE, FALSE, sizeof (Figure));
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  Parser parser = { .reading = reading, .lines = lines, .cells = cells, .figures = figures, .texts = texts };
  gboolean read = parse (&parser, error);

  g_clear_pointer (&parser.heading, pfo_sheet_heading_free);
  return read;
}

/* A heading among the first lines, and a row soon after it. */
static int
sniff (const PfoHead *head)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  for (guint i = 0; i < MIN (head->n_lines, 30); i++)
    {
      g_autoptr (PfoSheetHeading) heading = pfo_sheet_heading_parse (head->lines[i].text);

      for (guint j = i + 1; heading != NULL && j < MIN (head->n_lines, i + 10); j++)
        {
          g_autofree char *copy = g_strdup (head->lines[j].text);

          pfo_sheet_split (cells, copy, heading->separator);
          if (is_row (cells, heading))
            return PFO_SCORE_WEAK + 10;
        }
    }
  return PFO_SCORE_NONE;
}

const PfoReader pfo_sheet_reader = {
  .name = "table",
  .sniff = sniff,
  .read_lines = read_lines,
};
