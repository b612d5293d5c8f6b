/* `perf report --stdio`, and copies of its interactive screen: finds the reports, their tables and their rows among
 * whatever else was pasted. */
#include "import/perf/pfo-perf-readers.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-hybrid.h"
#include "import/perf/pfo-perf-reflow.h"
#include "import/perf/pfo-perf-table.h"
#include "import/pfo-scan.h"

#define OPENING "To display the perf.data header info"
#define LOST "Total Lost Samples:"

typedef struct
{
  PfoReading *reading;
  PfoLines *lines;
  PfoSkipped skipped;
  GPtrArray *labels; /* for each run: what the prose before it called it, or NULL */
  char *label;

  PfoRun *run;
  PfoPerfKeys *keys;
  double lost;
  gboolean awaits_footer;

  PfoPerfTitle title;
  PfoPerfLayout *layout;
  gboolean has_heading;
  PfoPerfTable *table;
  gboolean after_prose;
  gboolean ends_abruptly;
  guint64 n_rows;
} Parser;

static gboolean
is_comment_with (const char *line, const char *start)
{
  return g_str_has_prefix (pfo_perf_skip_comment_mark (line), start);
}

static guint
count_events (const Parser *parser)
{
  return parser->title.events != NULL ? g_strv_length (parser->title.events) : 1;
}

static gboolean
ensure_run (Parser *parser, GError **error)
{
  if (parser->run != NULL)
    return TRUE;
  if (parser->reading->report->runs->len >= PFO_LIMIT_RUNS)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The number of reports is past the limit of %u"),
                   PFO_LIMIT_RUNS);
      return FALSE;
    }
  parser->run = pfo_report_add_run (parser->reading->report, "perf-report");
  parser->keys = pfo_perf_keys_new (parser->run);
  parser->lost = NAN;
  g_ptr_array_add (parser->labels, g_steal_pointer (&parser->label));
  return TRUE;
}

static gboolean
ensure_table (Parser *parser, GError **error)
{
  if (parser->table != NULL)
    return TRUE;
  if (!ensure_run (parser, error))
    return FALSE;
  if (!pfo_check_event_count (parser->run->profiles->len + count_events (parser), error))
    return FALSE;
  parser->table = pfo_perf_table_new (parser->run, parser->keys, &parser->title);
  return TRUE;
}

static gboolean
end_table (Parser *parser, gboolean is_last, GError **error)
{
  PfoReport *report = parser->reading->report;
  gboolean finished = TRUE;

  /* An event with no rows is still an event of the run. */
  if (parser->title.events != NULL && !ensure_table (parser, error))
    return FALSE;
  if (parser->table != NULL)
    {
      gboolean is_cut_off =
          is_last && (parser->ends_abruptly || parser->awaits_footer) && !pfo_perf_table_is_complete (parser->table);

      if (is_cut_off)
        pfo_report_warn (report, parser->ends_abruptly ? _ ("The report seems cut off, perhaps within its last name.")
                                                       : _ ("The report seems cut off; what it holds is shown."));
      finished = pfo_perf_table_finish (parser->table, is_cut_off, report, parser->reading->job, error);
    }
  g_clear_pointer (&parser->table, pfo_perf_table_free);
  g_clear_pointer (&parser->layout, pfo_perf_layout_free);
  pfo_perf_title_clear (&parser->title);
  parser->has_heading = FALSE;
  return finished;
}

static gboolean
end_run (Parser *parser, GError **error)
{
  if (!end_table (parser, TRUE, error))
    return FALSE;
  if (parser->run == NULL)
    return TRUE;
  pfo_perf_hybrid_combine (parser->run);
  for (guint i = 0; i < parser->run->profiles->len; i++)
    ((PfoProfile *) parser->run->profiles->pdata[i])->lost = parser->lost;
  if (parser->run->profiles->len == 0)
    {
      g_ptr_array_remove (parser->reading->report->runs, parser->run);
      g_ptr_array_remove_index (parser->labels, parser->labels->len - 1);
    }
  parser->run = NULL;
  parser->awaits_footer = FALSE;
  g_clear_pointer (&parser->keys, pfo_perf_keys_free);
  return TRUE;
}

/* For a line that stands before a report's first table. */
static gboolean
begin_preamble (Parser *parser, GError **error)
{
  return ((parser->table == NULL && parser->title.events == NULL) || end_run (parser, error))
         && ensure_run (parser, error);
}

static gboolean
has_event (const PfoRun *run, const char *event)
{
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i];

      if (profile->event == NULL || g_strcmp0 (profile->event, event) == 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
read_title (Parser *parser, const char *line, GError **error)
{
  gboolean after_prose = parser->after_prose && parser->table != NULL && parser->label != NULL;

  if (!end_table (parser, FALSE, error))
    return FALSE;

  PfoPerfTitle title;

  pfo_perf_title_parse (line, &title);

  gboolean is_new_report = parser->run != NULL && (after_prose || has_event (parser->run, title.events[0]));
  gboolean read = !is_new_report || end_run (parser, error);

  parser->title = title;
  return read && ensure_run (parser, error);
}

static gboolean
read_heading (Parser *parser, PfoPerfLayout *heading, GError **error)
{
  g_autoptr (PfoPerfLayout) layout = heading;

  if (parser->table != NULL && !end_run (parser, error))
    return FALSE;
  g_clear_pointer (&parser->layout, pfo_perf_layout_free);
  parser->layout = g_steal_pointer (&layout);
  parser->has_heading = TRUE;
  return TRUE;
}

/* Whether the line is a row, which the layout then holds. */
static gboolean
cut_row (Parser *parser, const char *line)
{
  if (parser->layout != NULL && pfo_perf_layout_cut (parser->layout, line))
    {
      /* Without a symbol's mark, only their lack of indentation tells folded graphs from rows. */
      return parser->layout->mark != 0 || parser->layout->separator != NULL || strchr (line, ';') == NULL
             || pfo_is_blank (*line);
    }
  if (parser->has_heading || parser->table != NULL)
    return FALSE;
  g_clear_pointer (&parser->layout, pfo_perf_layout_free);
  parser->layout = pfo_perf_layout_new_for_row (line, count_events (parser));
  return parser->layout != NULL && pfo_perf_layout_cut (parser->layout, line);
}

static gboolean
read_row (Parser *parser, const char *line, GError **error)
{
  /* Reports written with -q have nothing between them. */
  if (!parser->has_heading && parser->table != NULL
      && pfo_perf_table_is_restarted_by (parser->table, parser->layout, parser->after_prose))
    {
      g_autoptr (PfoPerfLayout) layout = g_steal_pointer (&parser->layout);

      if (!end_run (parser, error))
        return FALSE;
      parser->layout = g_steal_pointer (&layout);
    }
  if (!ensure_table (parser, error))
    return FALSE;

  gboolean is_indented =
      parser->layout->separator != NULL || strstr (line, "  ") != NULL || strchr (line, '\t') != NULL;

  pfo_perf_table_add_row (parser->table, parser->layout, is_indented);
  parser->n_rows++;
  parser->after_prose = FALSE;
  g_clear_pointer (&parser->label, g_free);
  return TRUE;
}

/* "Before:" or "### After" above a report. */
static void
read_prose (Parser *parser, const char *text)
{
  g_autofree char *copy = g_strndup (text, 64);
  char *label = pfo_trim (copy + strspn (copy, "#*"));
  gsize length = strlen (label);
  gboolean is_marked = g_str_has_prefix (text, "##") || g_str_has_prefix (text, "**");

  for (; length > 0 && strchr (":*", label[length - 1]) != NULL; length--)
    is_marked = TRUE;
  if (is_marked && length > 0 && strlen (text) <= 40 && !g_str_has_prefix (label, "Warning"))
    {
      g_free (parser->label);
      parser->label = g_strndup (label, length);
    }
  parser->after_prose = TRUE;
}

static gboolean
read_comment (Parser *parser, const char *line, GError **error)
{
  const char *text = pfo_perf_skip_comment_mark (line);
  guint64 lost;

  if (g_str_has_prefix (text, OPENING) || g_str_has_prefix (text, "captured on") || g_str_has_prefix (text, LOST))
    {
      if (!begin_preamble (parser, error))
        return FALSE;
      parser->awaits_footer |= g_str_has_prefix (text, OPENING);
    }
  else if (parser->table != NULL && (*text == '(' || *text == '\0'))
    parser->awaits_footer = FALSE;

  if (pfo_scan_literal (&text, LOST) && (text = pfo_skip_blanks (text), pfo_scan_u64 (&text, &lost)))
    parser->lost = lost;
  else if (g_str_has_prefix (text, "Event count") && parser->table == NULL)
    parser->title.event_count = pfo_perf_find_event_count (text);
  else if (*text == '#')
    read_prose (parser, pfo_skip_blanks (line));
  else if (parser->table == NULL && strchr (text, ':') != NULL)
    {
      if (!ensure_run (parser, error))
        return FALSE;
      pfo_perf_header_read_fact (parser->run, line);
    }
  return TRUE;
}

static gboolean
looks_like_row (const char *text)
{
  const char *start = text + strspn (text, " \t+-"), *p = start;
  double share;

  /* perf prints two decimals, and prose seldom does. */
  return pfo_perf_find_mark (text) != NULL
         || (pfo_scan_decimal (&p, &share) && *p == '%' && p - start > 3 && !g_ascii_isdigit (p[-3]));
}

static gboolean
read_line (Parser *parser, const char *line, GError **error)
{
  const char *text = pfo_skip_blanks (line);
  PfoPerfGraph *graph = parser->table != NULL ? pfo_perf_table_get_graph (parser->table) : NULL;
  PfoPerfLayout *heading;

  if (*text == '\0')
    {
      /* Without indentation, only this tells a graph from the prose below it. */
      if (graph != NULL && !graph->is_indented && graph->branches->len > 0)
        pfo_perf_graph_close (graph);
      return TRUE;
    }

  gboolean is_comment = pfo_perf_skip_comment_mark (text) != text;

  parser->ends_abruptly = pfo_lines_is_unterminated (parser->lines) && !is_comment;
  if (!is_comment && cut_row (parser, line))
    return read_row (parser, line, error);
  if (pfo_perf_title_is (line))
    return read_title (parser, line, error);
  if ((heading = pfo_perf_layout_new_for_heading (line, count_events (parser))) != NULL)
    return read_heading (parser, heading, error);
  if (!is_comment && pfo_perf_find_mark (text) == NULL && graph != NULL && pfo_perf_graph_read_line (graph, line))
    return TRUE;

  if (graph != NULL)
    pfo_perf_graph_close (graph);
  if (is_comment || g_str_has_prefix (text, "Event count"))
    return read_comment (parser, line, error);
  if (parser->layout != NULL && looks_like_row (text))
    {
      if (!parser->ends_abruptly)
        pfo_skipped_add (&parser->skipped, parser->lines);
    }
  else if (g_str_has_prefix (text, "Processed ") && strstr (text, " and lost ") != NULL)
    pfo_report_warn (parser->reading->report,
                     _ ("perf says that it lost part of the recording, so shares may be off."));
  else
    read_prose (parser, text);
  return TRUE;
}

static gboolean
read_reflowed (Parser *parser, const char *line, GError **error)
{
  g_autoptr (GPtrArray) lines = pfo_perf_reflow (line);

  pfo_report_warn (
      parser->reading->report,
      _ ("The report has lost its line breaks. Its rows are recovered, but the nesting of call graphs is a "
         "guess."));
  for (guint i = 0; i < lines->len; i++)
    if (!read_line (parser, lines->pdata[i], error) || !pfo_job_check (parser->reading->job, error))
      return FALSE;
  return TRUE;
}

/* Runs of one name would be repeats, so labels count only where they tell all runs apart. */
static void
name_runs (const Parser *parser)
{
  GPtrArray *runs = parser->reading->report->runs;
  g_autoptr (GHashTable) distinct = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < parser->labels->len; i++)
    if (parser->labels->pdata[i] != NULL)
      g_hash_table_add (distinct, parser->labels->pdata[i]);
  for (guint i = 0; i < runs->len && runs->len > 1 && g_hash_table_size (distinct) == runs->len; i++)
    ((PfoRun *) runs->pdata[i])->name = pfo_run_intern (runs->pdata[i], parser->labels->pdata[i], -1);
}

/* A copy of the interactive screen has its scroll bar at the end of each line. */
static const char *
cut_scroll_bar (PfoLine line)
{
  static const char *const parts[] = { "▒", "◆", "░", "█", "│", NULL };
  gsize length = strlen (parts[0]);

  while (line.length > 0 && pfo_is_blank (line.text[line.length - 1]))
    line.text[--line.length] = '\0';
  if (line.length >= length && (guchar) line.text[line.length - 1] >= 0x80
      && g_strv_contains (parts, line.text + line.length - length))
    line.text[line.length - length] = '\0';
  return line.text;
}

static gboolean
take_line (Parser *parser, PfoLine line, GError **error)
{
  const char *mark = pfo_perf_find_mark (line.text);

  if (mark == NULL)
    return read_line (parser, cut_scroll_bar (line), error);
  if (pfo_perf_has_lost_breaks (line.text))
    return read_reflowed (parser, cut_scroll_bar (line), error);

  const char *text = cut_scroll_bar (line), *symbol = mark + strnlen (mark, strlen ("[.] "));

  /* In most layouts the symbol ends the row. */
  if (parser->run != NULL)
    pfo_run_expect_text (parser->run, symbol, strlen (symbol));
  return read_line (parser, text, error);
}

static gboolean
parse (Parser *parser, GError **error)
{
  pfo_lines_limit_count (parser->lines);
  for (PfoLine line; pfo_lines_next (parser->lines, &line);)
    if (!take_line (parser, line, error))
      return FALSE;
  if (!end_run (parser, error))
    return FALSE;
  if (parser->n_rows == 0 && parser->skipped.count > 0)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                   _ ("line %lu: the rows of this perf report do not fit its heading"),
                   (gulong) parser->skipped.first_line);
      return FALSE;
    }
  if (parser->n_rows == 0)
    return pfo_lines_fail (parser->lines, error, _ ("the perf report ends before its first row"));
  name_runs (parser);
  pfo_skipped_warn (&parser->skipped, parser->reading);
  return TRUE;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  Parser parser = { .reading = reading, .lines = lines, .labels = g_ptr_array_new_with_free_func (g_free) };

  pfo_perf_title_clear (&parser.title);

  gboolean read = parse (&parser, error);

  g_clear_pointer (&parser.table, pfo_perf_table_free);
  g_clear_pointer (&parser.layout, pfo_perf_layout_free);
  g_clear_pointer (&parser.keys, pfo_perf_keys_free);
  pfo_perf_title_clear (&parser.title);
  g_ptr_array_unref (parser.labels);
  g_free (parser.label);
  return read;
}

/* perf annotate has the same title, with the frequency; that of perf top also counts lost samples. */
static gboolean
opens_report (const char *line)
{
  return *pfo_skip_blanks (line) == '#'
             ? is_comment_with (line, OPENING) || is_comment_with (line, LOST) || pfo_perf_title_is (line)
             : pfo_perf_title_is (line) && (strstr (line, " Hz, ") == NULL || strstr (line, " lost: ") != NULL)
                   && strstr (line, "[percent:") == NULL;
}

static int
sniff (const PfoHead *head)
{
  guint n_rows = 0;

  for (guint i = 0; i < head->n_lines; i++)
    {
      const char *line = head->lines[i].text;
      g_autoptr (PfoPerfLayout) heading = pfo_perf_layout_new_for_heading (line, 1);

      if (heading != NULL && heading->by_kind[PFO_PERF_BASELINE] != NULL)
        return PFO_SCORE_NONE;
      if (opens_report (line) || (heading != NULL && *pfo_skip_blanks (line) == '#'))
        return PFO_SCORE_STRONG;

      g_autoptr (PfoPerfLayout) layout = pfo_perf_layout_new_for_row (line, 1);

      n_rows += layout != NULL
                || (pfo_perf_has_lost_breaks (line)
                    && (strstr (line, "Overhead ") != NULL || strstr (line, " Self ") != NULL));
    }
  return n_rows > 0 ? PFO_SCORE_LIKELY - (n_rows == 1) : PFO_SCORE_NONE;
}

const PfoReader pfo_perf_report_reader = {
  .name = "perf-report",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
};
