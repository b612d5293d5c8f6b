/* `perf stat`, as text, with -x or with -j: a run with counters and no rows. */
#include "import/perf/pfo-perf-readers.h"

#include <glib/gi18n.h>
#include <json-glib/json-glib.h>

#include "import/perf/pfo-perf-hybrid.h"
#include "import/perf/pfo-perf-mend.h"
#include "import/perf/pfo-perf-stat-line.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#define OPENING "Performance counter stats for "
#define MAX_APART 64 /* the lines of one event on two kinds of core */
#define JSON_KEY "\"counter-value\""

/* A counter's line. Its value stays text until the whole report has told its decimal mark. */
typedef struct
{
  const char *value; /* NULL where the event was not counted */
  const char *unit;
  const char *event;
  double time;       /* under -I, or NAN */
  double running;    /* the percent of the time for which it counted; perf has scaled it to the whole */
  gboolean is_whole; /* it is of no interval and no processor */
} Count;

/* What was counted. */
typedef enum
{
  SCOPE_UNKNOWN,
  SCOPE_PROGRAM,
  SCOPE_PROCESSORS,
} Scope;

typedef struct
{
  PfoReading *reading;
  PfoLines *lines;
  PfoRun *run;
  GArray *counts;
  GPtrArray *cells;
  GStringChunk *texts; /* of the counts */
  char point;          /* 0 until a line tells */
  Scope scope;
  gboolean is_text;     /* a heading or a line has shown that this is the text form */
  gboolean after_gap;   /* a blank line or prose stands below the last count */
  gboolean after_words; /* the line before is prose */
} Parser;

static gboolean
is_uncounted (const char *text)
{
  return g_str_has_prefix (text, "<not ");
}

static gboolean
is_number (const char *text)
{
  return g_ascii_isdigit (*text) && text[strspn (text, "0123456789.,'")] == '\0';
}

/* "1.001092774": the start of a line under -I. */
static gboolean
is_timestamp (const char *text, double *time)
{
  const char *point = strpbrk (text, ".,");

  return point != NULL && strlen (point) == 10 && pfo_parse_decimal (text, time);
}

static gboolean
is_event (const char *text)
{
  return g_ascii_isalpha (*text) && *pfo_skip_word (text) == '\0';
}

/* [time,] [CPU or core, and their number,] value, unit, event, [cgroup,] [variance,] time run, percent run, … */
static gboolean
cut_separated (GPtrArray *cells, Count *count)
{
  guint i = is_timestamp (pfo_cells_get (cells, 0), &count->time) || g_str_equal (pfo_cells_get (cells, 0), "summary");

  while (i < 4
         && !((is_number (pfo_cells_get (cells, i)) || is_uncounted (pfo_cells_get (cells, i)))
              && !is_number (pfo_cells_get (cells, i + 1)) && is_event (pfo_cells_get (cells, i + 2))))
    i++;

  guint percent = i + 4;
  guint64 time_run;
  double share;

  while (percent < i + 10 && !pfo_parse_u64 (pfo_cells_get (cells, percent - 1), &time_run))
    percent++;
  if (i == 4 || strpbrk (pfo_cells_get (cells, percent), ".,") == NULL
      || !pfo_parse_decimal (pfo_cells_get (cells, percent), &share))
    return FALSE;
  count->value = is_uncounted (cells->pdata[i]) ? NULL : cells->pdata[i];
  count->unit = cells->pdata[i + 1];
  count->event = cells->pdata[i + 2];
  count->running = share;
  count->is_whole = i == 0;
  return !g_str_equal (cells->pdata[0], "summary");
}

static gboolean
parse_separated (GPtrArray *cells, char *line, Count *count)
{
  const char *separator = strpbrk (line, ";|\t");
  char chosen = separator != NULL ? *separator : ',';

  /* The terms of "cpu/event=0x3c,umask=0/" are parted by commas too. */
  char *terms = chosen == ',' ? strchr (line, '=') : NULL;
  char *terms_end = terms != NULL ? strchr (terms, '/') : NULL;

  for (char *p = terms; terms_end != NULL && p < terms_end; p++)
    *p = *p == ',' ? '\1' : *p;
  pfo_cells_split_quoted (cells, line, chosen);
  for (guint i = 0; i < cells->len && terms_end != NULL; i++)
    g_strdelimit (cells->pdata[i], "\1", ',');
  return cells->len >= 5 && cut_separated (cells, count);
}

/* [time] [CPU or core, and their number] value [unit] event [# remark] [( +- 1% )] [(50.00%)] */
static gboolean
parse_text (GPtrArray *cells, char *line, Count *count)
{
  const char *bracket = strrchr (line, '(');
  char *uncounted = strstr (line, "<not ");
  const char *percent = bracket != NULL ? pfo_skip_blanks (bracket + 1) : "";

  if (!g_ascii_isdigit (*percent) || !pfo_scan_decimal (&percent, &count->running) || *percent != '%')
    count->running = 100;
  line[strcspn (line, "#(")] = '\0';

  /* Some locales group digits with a narrow space, which arrives as a plain one. */
  for (char *p = line; (p = strchr (p, ' ')) != NULL; p++)
    if (p > line && g_ascii_isdigit (p[-1]) && strspn (p + 1, "0123456789") == 3
        && (p - line < 5 || strspn (p - 4, "0123456789") < 4))
      *p = '\'';
  pfo_cells_split_spaced (cells, line, 1);

  guint i = is_timestamp (pfo_cells_get (cells, 0), &count->time);

  /* Unlike the words of a sentence, "CPU3" and the thread "Web Content-123" end in a number. */
  for (; i < 4 && !(is_number (pfo_cells_get (cells, i)) && is_event (pfo_cells_get (cells, i + 1))); i++)
    if (strpbrk (pfo_cells_get (cells, i), "0123456789") == NULL && strchr (pfo_cells_get (cells, i + 1), '-') == NULL)
      return FALSE;
  if (uncounted != NULL || i == 4 || cells->len > i + 4)
    return FALSE;

  static const char *const units[] = { "msec", "ns", "us", "Joules", "MiB", "MB", "Bytes", "C", "rpm", NULL };
  gboolean has_unit = cells->len > i + 2 && g_strv_contains (units, cells->pdata[i + 1]);

  count->value = cells->pdata[i];
  count->unit = has_unit ? cells->pdata[i + 1] : "";
  count->event = cells->pdata[i + 1 + has_unit];
  count->is_whole = i == 0;
  return has_unit || cells->len == i + 2;
}

static const char *
get_string (GStringChunk *texts, JsonObject *object, const char *name)
{
  JsonNode *node = json_object_get_member (object, name);

  return g_string_chunk_insert_const (
      texts, node != NULL && json_node_get_value_type (node) == G_TYPE_STRING ? json_node_get_string (node) : "");
}

static double
get_number (JsonObject *object, const char *name)
{
  JsonNode *node = json_object_get_member (object, name);

  return node != NULL && JSON_NODE_HOLDS_VALUE (node) ? json_node_get_double (node) : (double) NAN;
}

static gboolean
parse_json (GStringChunk *texts, const char *line, Count *count)
{
  /* Lines are flat and short, which bounds the nesting that json-glib sees. */
  g_autoptr (JsonNode) root = strlen (line) < 1024 ? json_from_string (line, NULL) : NULL;

  if (root == NULL || !JSON_NODE_HOLDS_OBJECT (root))
    return FALSE;

  JsonObject *object = json_node_get_object (root);

  count->value = get_string (texts, object, "counter-value");
  count->unit = get_string (texts, object, "unit");
  count->event = get_string (texts, object, "event");
  count->time = get_number (object, "interval");
  count->running = fmin (get_number (object, "pcnt-running"), 100);
  return is_number (count->value) && is_event (count->event);
}

static void
add_counter (PfoRun *run, const char *event, double value)
{
  for (guint i = 0; i < run->counters->len; i++)
    if (g_str_equal (g_array_index (run->counters, PfoCounter, i).event, event))
      {
        g_array_index (run->counters, PfoCounter, i).count += value;
        return;
      }
  pfo_run_add_counter (run, event, value);
}

/* Two decimals after the last mark make it the decimal mark. */
static char
find_point (const GArray *counts)
{
  for (guint i = 0; i < counts->len; i++)
    {
      const char *value = g_array_index (counts, Count, i).value;
      const char *last = MAX (strrchr (value, '.'), strrchr (value, ','));

      if (last != NULL && strlen (last) != 4)
        return *last;
      if (last != NULL && strchr (value, *last) != last)
        return *last == '.' ? ',' : '.';
    }
  return '.';
}

/* A program moves between the two kinds of core, and perf scales each kind's count up to its whole time. Such counts
 * are estimates of the same total, so each weighs what part of the time it ran for. */
static double
weigh_core (const Parser *parser, guint index, const char *sum_name)
{
  const Count *counts = (const Count *) parser->counts->data;
  double running = counts[index].running;

  if (parser->scope == SCOPE_PROCESSORS || !(running > 0 && running < 100))
    return 1;
  for (guint i = index - MIN (index, MAX_APART); i < MIN (index + MAX_APART, parser->counts->len); i++)
    if (counts[i].event != counts[index].event && !islessgreater (counts[i].time, counts[index].time))
      {
        g_autofree char *name = pfo_perf_hybrid_get_sum_name (counts[i].event);

        running += g_strcmp0 (name, sum_name) == 0 ? counts[i].running : 0;
      }
  /* Without a heading, only times that complete each other tell a program from multiplexed processors. */
  return running > 100.5 || (parser->scope == SCOPE_UNKNOWN && running < 99.5) ? 1 : counts[index].running / running;
}

/* Intervals and CPUs add up. Times are kept in nanoseconds, as in the other outputs of perf. */
static gboolean
end_run (Parser *parser, GError **error)
{
  PfoRun *run = g_steal_pointer (&parser->run);
  char point = parser->point != 0 ? parser->point : find_point (parser->counts);

  for (guint i = 0; i < parser->counts->len; i++)
    {
      const Count *count = &g_array_index (parser->counts, Count, i);
      g_autofree char *sum_name = pfo_perf_hybrid_get_sum_name (count->event);
      double value;

      if (!pfo_job_step (parser->reading->job, i, error))
        return FALSE;
      if (!pfo_parse_grouped (count->value, point, &value) || value > 1e20)
        return pfo_lines_fail (parser->lines, error, _ ("the count “%.40s” of %.80s is no number"), count->value,
                               count->event);
      if (run->counters->len > PFO_LIMIT_COLUMNS)
        return pfo_lines_fail (parser->lines, error, _ ("the number of counters is past the limit of %u"),
                               PFO_LIMIT_COLUMNS);
      value = g_str_equal (count->unit, "msec") ? round (value * 1e6) : value;
      add_counter (run, count->event, value);
      if (sum_name != NULL)
        add_counter (run, sum_name, round (value * weigh_core (parser, i, sum_name)));
      if (count->time > 0)
        run->elapsed = fmax (run->elapsed, count->time);
      if (count->running < 99.99)
        pfo_report_warn (parser->reading->report,
                         _ ("Some counters ran for only part of the time, so their counts are perf's estimates."));
    }
  if (run != NULL && run->counters->len == 0 && isnan (run->elapsed))
    g_ptr_array_remove (parser->reading->report->runs, run);
  g_array_set_size (parser->counts, 0);
  parser->point = 0;
  parser->scope = SCOPE_UNKNOWN;
  return TRUE;
}

static PfoRun *
ensure_run (Parser *parser)
{
  if (parser->run == NULL)
    {
      parser->run = pfo_report_add_run (parser->reading->report, "perf-stat");
      pfo_reading_place_run (parser->reading, parser->run);
    }
  return parser->run;
}

/* "0,695060320 seconds time elapsed", "0.0016 +- 0.0003 seconds time elapsed", "0.02 seconds user" */
static gboolean
read_seconds (Parser *parser, const char *text)
{
  const char *p = text, *label = strstr (text, " seconds ");
  double seconds;

  if (label == NULL || !g_ascii_isdigit (*p) || !pfo_scan_decimal (&p, &seconds) || seconds > 1e10)
    return FALSE;
  if (strstr (label, "elapsed") != NULL)
    {
      ensure_run (parser)->elapsed = seconds;
      parser->point = memchr (text, ',', p - text) != NULL ? ',' : '.';
    }
  else
    add_counter (ensure_run (parser), strstr (label, "user") != NULL ? "user_time" : "system_time",
                 round (seconds * 1e9));
  return TRUE;
}

static gboolean
is_interval_heading (const char *text)
{
  return *text == '#' && g_str_has_prefix (pfo_skip_blanks (text + 1), "time ") && strstr (text, " counts ") != NULL;
}

/* Without headings nothing parts two reports, but that the clock or the list of events starts again. */
static gboolean
starts_again (const Parser *parser, const Count *count)
{
  if (parser->counts->len == 0)
    return FALSE;

  const Count *first = &g_array_index (parser->counts, Count, 0), *last = first + parser->counts->len - 1;

  return count->time < last->time
         || (count->is_whole && g_str_equal (count->event, first->event)
             && (parser->is_text ? parser->after_gap : first->event != last->event));
}

static gboolean
read_line (Parser *parser, char *text, GError **error)
{
  Count count = { .time = NAN };
  const char *p = text;

  if (pfo_perf_is_stat_line (text))
    {
      /* The elapsed time ends a report, so this is of another, whose heading was left out. */
      if (parser->point != 0 && !end_run (parser, error))
        return FALSE;
      parser->is_text = TRUE;
    }
  else if (parser->after_words && g_ascii_isdigit (*text) && strstr (text, "  ") == NULL && strchr (text, '\t') == NULL)
    return TRUE; /* a sentence goes on: "1000 cycles" */
  parser->after_words = FALSE;
  if (pfo_scan_literal (&p, OPENING) || pfo_scan_literal (&p, "# started on "))
    {
      if ((parser->counts->len > 0 || parser->point != 0) && !end_run (parser, error))
        return FALSE;

      const char *end = *text != '#' ? strrchr (p, '\'') : NULL;
      g_autofree char *value = *p == '\'' && end > p ? g_strndup (p + 1, end - p - 1) : g_strdup (p);

      parser->is_text = *text != '#';
      if (parser->is_text)
        parser->scope = g_str_equal (value, "system wide") || g_str_has_prefix (value, "CPU(s) ") ? SCOPE_PROCESSORS
                                                                                                  : SCOPE_PROGRAM;
      pfo_run_set_fact (ensure_run (parser), parser->is_text ? PFO_FACT_COMMAND : PFO_FACT_DATE, value);
    }
  else if (pfo_is_prompt (text) || (parser->counts->len > 0 && pfo_label_parse (text, NULL) == PFO_LABEL_VERSION))
    {
      /* Below a label, counters may be pasted without their heading. */
      parser->is_text &= !pfo_is_prompt (text);
      return end_run (parser, error);
    }
  else if (is_interval_heading (text))
    parser->is_text = TRUE;
  else if (*text == '#' || (parser->is_text && read_seconds (parser, text)))
    return TRUE;
  else if (*text == '{'      ? parse_json (parser->texts, text, &count)
           : parser->is_text ? parser->point == 0 && parse_text (parser->cells, text, &count)
                             : parse_separated (parser->cells, text, &count) && count.value != NULL)
    {
      if (starts_again (parser, &count) && !end_run (parser, error))
        return FALSE;

      ensure_run (parser);
      count.value = g_string_chunk_insert (parser->texts, count.value);
      count.unit = g_string_chunk_insert_const (parser->texts, count.unit);
      count.event = g_string_chunk_insert_const (parser->texts, count.event);
      g_array_append_val (parser->counts, count);
      parser->after_gap = FALSE;
    }
  else
    {
      parser->after_gap |= *text != '<';
      parser->after_words = parser->is_text && parser->counts->len > 0 && g_ascii_isalpha (*text);
    }
  return TRUE;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GArray) counts = g_array_new (FALSE, FALSE, sizeof (Count));
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  g_autoptr (GStringChunk) texts = g_string_chunk_new (4096);
  Parser parser = { .reading = reading, .lines = lines, .counts = counts, .cells = cells, .texts = texts };
  guint n_earlier = reading->report->runs->len;

  pfo_lines_limit_count (lines);
  for (PfoLine line; reading->report->runs->len <= PFO_LIMIT_RUNS && pfo_lines_next (lines, &line);)
    if (reading->report->runs->len > n_earlier && pfo_perf_is_row_or_heading (line.text))
      {
        pfo_lines_unread (lines);
        break;
      }
    else if (!read_line (&parser, pfo_trim (line.text), error))
      return FALSE;
  if (!end_run (&parser, error))
    return FALSE;
  return reading->report->runs->len > n_earlier || pfo_lines_fail (lines, error, _ ("perf stat counted no event"));
}

static gboolean
opens_report (const char *line)
{
  return g_str_has_prefix (pfo_skip_blanks (line), OPENING) || pfo_perf_is_stat_line (line);
}

static int
sniff (const PfoHead *head)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  guint n_counts = 0;
  gboolean has_line = FALSE;

  for (guint i = 0; i < head->n_lines; i++)
    {
      const char *text = pfo_skip_blanks (head->lines[i].text);

      has_line |= pfo_perf_is_stat_line (text);
      if (g_str_has_prefix (text, OPENING) || is_interval_heading (text)
          || (*text == '{' && g_strstr_len (text, 200, JSON_KEY) != NULL))
        return PFO_SCORE_STRONG;
      if (i < 50 && head->lines[i].length < 1024)
        {
          g_autofree char *copy = g_strdup (text);
          Count count;

          n_counts += parse_separated (cells, copy, &count);
        }
    }
  if (n_counts > 0 && n_counts * 4 >= MIN (head->n_lines, 50))
    return PFO_SCORE_WEAK + 5;
  /* Counters without their heading give way to any profile beside them. */
  return has_line ? PFO_SCORE_NONE + 1 : PFO_SCORE_NONE;
}

const PfoReader pfo_perf_stat_reader = {
  .name = "perf-stat",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
};
