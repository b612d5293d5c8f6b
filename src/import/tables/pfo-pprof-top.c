/* `go tool pprof -top`, and the same table of gperftools' and jemalloc's pprof. */
#include "import/tables/pfo-tool-tables.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-header.h"
#include "import/stacks/pfo-stacks.h"

typedef enum
{
  UNIT_NONE,
  UNIT_NANOSECONDS,
  UNIT_BYTES,
} Unit;

typedef struct
{
  double flat, flat_share, total_share;
  double running_share;
  Unit unit;
  const char *name;
} Row;

typedef struct
{
  PfoRun *run;
  PfoProfile *profile;
  char *event;
  Unit unit;
  double whole;
  double scale; /* of figures that have no unit of their own */
  double sum, listed;
  double smallest_share, smallest_total;
  gboolean is_by_total; /* sorted with -cum */
} Table;

/* "1.50s", "512.02kB", "80". */
static gboolean
scan_value (const char **cursor, double *value, Unit *unit)
{
  static const struct
  {
    const char *suffix;
    Unit unit;
    double factor;
  } suffixes[] = {
    { "", UNIT_NONE, 1 },
    { "ns", UNIT_NANOSECONDS, 1 },
    { "us", UNIT_NANOSECONDS, 1e3 },
    { "µs", UNIT_NANOSECONDS, 1e3 },
    { "ms", UNIT_NANOSECONDS, 1e6 },
    { "s", UNIT_NANOSECONDS, 1e9 },
    { "mins", UNIT_NANOSECONDS, 60e9 },
    { "hrs", UNIT_NANOSECONDS, 3600e9 },
    { "days", UNIT_NANOSECONDS, 86400e9 },
    { "B", UNIT_BYTES, 1 },
    { "kB", UNIT_BYTES, 0x1p10 },
    { "MB", UNIT_BYTES, 0x1p20 },
    { "GB", UNIT_BYTES, 0x1p30 },
    { "TB", UNIT_BYTES, 0x1p40 },
    { "PB", UNIT_BYTES, 0x1p50 },
  };
  const char *p = pfo_skip_blanks (*cursor);

  if (!pfo_scan_decimal (&p, value))
    return FALSE;

  gsize length = pfo_skip_word (p) - p;

  for (guint i = 0; i < G_N_ELEMENTS (suffixes); i++)
    if (strlen (suffixes[i].suffix) == length && strncmp (p, suffixes[i].suffix, length) == 0)
      {
        *value *= suffixes[i].factor;
        *unit = MAX (*unit, suffixes[i].unit);
        *cursor = p + length;
        return fabs (*value) < 1e20;
      }
  return FALSE;
}

static gboolean
scan_percent (const char **cursor, double *share)
{
  *cursor = pfo_skip_blanks (*cursor);
  return pfo_scan_decimal (cursor, share) && pfo_scan_literal (cursor, "%");
}

/* flat flat% sum% cum cum% name */
static gboolean
parse_row (const char *p, Row *row)
{
  double unused;

  *row = (Row){ 0 };
  if (!scan_value (&p, &row->flat, &row->unit) || !scan_percent (&p, &row->flat_share)
      || !scan_percent (&p, &row->running_share) || !scan_value (&p, &unused, &row->unit)
      || !scan_percent (&p, &row->total_share))
    return FALSE;
  /* With -tree, the callers and callees stand behind a bar too, but have one percent. */
  p = pfo_skip_blanks (p);
  row->name = pfo_skip_blanks (p + g_str_has_prefix (p, "| "));
  return TRUE;
}

static gboolean
is_heading (const char *text)
{
  return pfo_scan_literal (&text, "flat ") && g_str_has_prefix (pfo_skip_blanks (text), "flat%");
}

static gboolean
opens_report (const char *line)
{
  const char *text = pfo_skip_blanks (line);

  return g_str_has_prefix (text, "Showing nodes accounting for ") || is_heading (text);
}

static void
read_preamble (Table *table, const char *text)
{
  const char *p = text,
             *of = g_str_has_suffix (text, " total") || strstr (text, " total (") ? strstr (text, " of ") : NULL;

  if (pfo_scan_literal (&p, "Type: "))
    {
      g_free (table->event);
      table->event = g_strndup (p, pfo_skip_word (p) - p);
    }
  else if (pfo_scan_literal (&p, "File: "))
    pfo_run_set_fact (table->run, PFO_FACT_COMMAND, p);
  else if (pfo_scan_literal (&p, "Time: "))
    pfo_run_set_fact (table->run, PFO_FACT_DATE, p);
  else if (of != NULL ? (p = of + strlen (" of "), TRUE) : pfo_scan_literal (&p, "Total: "))
    {
      /* An earlier total may be that of a listing of another profile. */
      table->unit = UNIT_NONE;
      table->scale = 1;
      if (!scan_value (&p, &table->whole, &table->unit) || table->whole <= 0)
        table->whole = NAN;
      /* The older pprof names its unit once. */
      if (g_str_equal (p, " MB"))
        {
          table->whole *= table->scale = 0x1p20;
          table->unit = UNIT_BYTES;
        }
    }
}

/* With -lines, -filefunctions or -addresses, a name has its position around it. */
static PfoId
ensure_function (Table *table, const Row *row)
{
  g_autofree char *copy = g_strdup (row->name);
  char *name = copy + (strspn (copy, "0123456789abcdef") == 16 && copy[16] == ' ' ? 17 : 0), *last;
  PfoLineCost cost = { .share = row->flat_share, .count = NAN };
  gsize file_length;

  if ((last = strrchr (name, ' ')) != NULL
      && (g_str_equal (last, " (inline)") || g_str_equal (last, " (partial-inline)")))
    *last = '\0';
  if ((last = strrchr (name, ' ')) != NULL
      && pfo_perf_parse_position (last + 1, strlen (last + 1), &file_length, &cost.line))
    {
      cost.file = pfo_run_intern (table->run, last + 1, (gssize) file_length);
      *last = '\0';
    }
  cost.function = pfo_run_ensure_function (table->run, pfo_run_intern (table->run, name, -1), PFO_NONE, NULL);
  if (cost.file != NULL)
    {
      pfo_run_function (table->run, cost.function)->file = cost.file;
      g_array_append_val (table->profile->lines, cost);
    }
  return cost.function;
}

static void
add_row (Table *table, const Row *row)
{
  if (table->profile == NULL)
    table->profile = pfo_run_ensure_profile (table->run, table->event);

  PfoColumns *columns = &table->profile->functions;
  guint n_known = table->run->functions->len, n_lines = table->profile->lines->len;
  PfoId id = ensure_function (table, row);
  double flat = row->flat * (row->unit == UNIT_NONE ? table->scale : 1);

  pfo_columns_add (columns, PFO_ROLE_SHARE, id, row->flat_share);
  pfo_columns_add (columns, PFO_ROLE_COUNT, id, flat);
  /* The totals of a function's lines overlap. */
  pfo_columns_set (columns, PFO_ROLE_TOTAL_SHARE, id,
                   id >= n_known && n_lines == table->profile->lines->len ? fmin (row->total_share, 100)
                                                                          : (double) NAN);
  table->unit = MAX (table->unit, row->unit);
  table->sum += flat;
  table->listed += row->flat_share;
  table->is_by_total |= row->flat_share > table->smallest_share;
  table->smallest_share = fmin (table->smallest_share, row->flat_share);
  table->smallest_total = fmin (table->smallest_total, row->total_share);
}

static void
finish (const Table *table)
{
  PfoProfile *profile = table->profile;

  profile->event_count = !isnan (table->whole) ? table->whole
                         : table->listed > 0   ? table->sum * 100 / fmin (table->listed, 100)
                                               : (double) NAN;
  profile->threshold = table->listed >= 99.995 ? 0 : table->is_by_total ? table->smallest_total : table->smallest_share;
  if (table->listed < 99.995 && profile->threshold == 0)
    profile->threshold = NAN;
  if (table->unit != UNIT_NONE)
    profile->unit = pfo_run_intern (table->run, table->unit == UNIT_BYTES ? "bytes" : "nanoseconds", -1);
  if (table->unit != UNIT_NANOSECONDS)
    return;
  profile->seconds = profile->event_count / 1e9;
  profile->clock = table->event == NULL || g_str_has_prefix (table->event, "cpu") ? PFO_CLOCK_CPU : PFO_CLOCK_WALL;
  for (PfoId id = 0; id < table->run->functions->len; id++)
    pfo_columns_set (&profile->functions, PFO_ROLE_SECONDS, id,
                     pfo_columns_get (&profile->functions, PFO_ROLE_COUNT, id) / 1e9);
}

static gboolean
read_rows (PfoReading *reading, PfoLines *lines, Table *table, GError **error)
{
  g_autoptr (GString) name = g_string_new (NULL);
  PfoSkipped skipped = { 0 };
  double running_share = 0;
  Row row;

  pfo_lines_limit_count (lines);
  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      const char *text = pfo_trim (pfo_unmark_line (line.text));

      if (parse_row (text, &row))
        {
          if (row.flat < 0 || row.flat_share < 0 || row.total_share < 0)
            return pfo_lines_fail (lines, error, _ ("this pprof table is a difference; open the two profiles instead"));
          /* The running sum begins again in another table. */
          if (table->profile != NULL
              && (row.running_share < running_share || (running_share > 0.01 && row.running_share == row.flat_share)))
            {
              pfo_lines_unread (lines);
              break;
            }
          running_share = row.running_share;
          pfo_reading_place_run (reading, table->run);
          if (*(row.name = pfo_tool_tables_join_name (lines, row.name, name)) != '\0')
            add_row (table, &row);
          else
            pfo_skipped_add (&skipped, lines);
        }
      else if (table->profile == NULL)
        read_preamble (table, text);
      else if (opens_report (text) || pfo_stacks_is_divider (text) || g_str_has_prefix (text, "File: ")
               || g_str_has_prefix (text, "Type: ") || g_str_has_prefix (text, "Total: ")
               || g_str_has_prefix (text, "(pprof)") || strstr (text, " total (") != NULL)
        {
          pfo_lines_unread (lines);
          break;
        }
      else if (strchr (text, '%') != NULL && strchr (text, '%') != strrchr (text, '%'))
        pfo_skipped_add (&skipped, lines);
    }
  if (table->profile == NULL)
    return pfo_lines_fail (lines, error, _ ("the pprof table ends before its first row"));
  pfo_skipped_warn (&skipped, reading);
  finish (table);
  return TRUE;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  Table table = { pfo_report_add_run (reading->report, "pprof-top"), .whole = NAN, .scale = 1,
                  .smallest_share = INFINITY, .smallest_total = INFINITY };
  gboolean read = read_rows (reading, lines, &table, error);

  g_free (table.event);
  return read;
}

static int
sniff (const PfoHead *head)
{
  int score = PFO_SCORE_NONE;
  Row row;

  for (guint i = 0; i < head->n_lines; i++)
    if (is_heading (pfo_skip_blanks (head->lines[i].text)))
      return PFO_SCORE_STRONG;
    else if (parse_row (head->lines[i].text, &row))
      score = PFO_SCORE_LIKELY - 2;
  return score;
}

const PfoReader pfo_pprof_top_reader = {
  .name = "pprof-top", .sniff = sniff, .read_lines = read_lines, .opens_report = opens_report
};
