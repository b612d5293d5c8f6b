/* `perf report --stdio`, and copies of its interactive screen: finds the reports, their tables and their rows among
 * whatever else was pasted. */
#include "import/perf/pfo-perf-readers.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-hybrid.h"
#include "import/perf/pfo-perf-mend.h"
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
  GString *joined;
  gboolean after_text;
  GPtrArray *right_rows; /* of a report that stands beside this one */
  gsize right_column;
  gboolean under_versions; /* below a heading such as "Before  After" */
  char *row_version;       /* the label that the last row had on its own line */

  PfoRun *run;
  PfoPerfKeys *keys;
  double lost;
  gboolean awaits_footer;
  guint64 title_line;

  PfoPerfTitle title;
  PfoPerfLayout *layout;
  gboolean has_heading;
  PfoPerfTable *table;
  PfoPerfGap gap;
  guint64 n_blank_gaps; /* of this table */
  guint64 n_table_rows;
  gsize row_indent;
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
  parser->n_blank_gaps = parser->n_table_rows = 0;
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
  /* Such as the title of a piece of `perf annotate`. */
  if (parser->run->profiles->len > 0 && parser->run->functions->len == 0)
    pfo_report_warn (parser->reading->report, _ ("The report at line %lu has no rows, and was left out."),
                     (gulong) parser->title_line);
  if (parser->run->functions->len == 0)
    g_ptr_array_remove (parser->reading->report->runs, parser->run);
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

      /* perf lists a dummy event, which has no rows, once for each kind of side-band record. */
      if (profile->event == NULL || (g_strcmp0 (profile->event, event) == 0 && profile->functions.all->len > 0))
        return TRUE;
    }
  return FALSE;
}

static gboolean
read_title (Parser *parser, const char *line, GError **error)
{
  gboolean after_prose = parser->gap >= PFO_PERF_GAP_TITLE && parser->table != NULL;

  if (!end_table (parser, FALSE, error))
    return FALSE;

  PfoPerfTitle title;

  pfo_perf_title_parse (line, &title);

  gboolean is_new_report = parser->run != NULL && (after_prose || has_event (parser->run, title.events[0]));
  gboolean read = !is_new_report || end_run (parser, error);

  parser->title = title;
  parser->title_line = pfo_lines_get_number (parser->lines);
  parser->gap = PFO_PERF_GAP_NONE;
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
  parser->gap = PFO_PERF_GAP_NONE;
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
  /* Below prose, another report may have other columns. */
  if ((parser->has_heading || parser->table != NULL) && parser->gap < PFO_PERF_GAP_PROSE)
    return FALSE;

  g_autoptr (PfoPerfLayout) layout = pfo_perf_layout_new_for_row (line, count_events (parser));

  if (layout == NULL || !pfo_perf_layout_cut (layout, line))
    return FALSE;
  g_clear_pointer (&parser->layout, pfo_perf_layout_free);
  parser->layout = g_steal_pointer (&layout);
  parser->has_heading = FALSE;
  return TRUE;
}

/* Another report goes on under the same heading and events, whose totals are not its own. */
static gboolean
restart (Parser *parser, GError **error)
{
  PfoPerfLayout *layout = g_steal_pointer (&parser->layout);
  GStrv events = g_strdupv (parser->title.events);
  gboolean has_heading = parser->has_heading;

  parser->ends_abruptly = parser->awaits_footer = FALSE;

  gboolean ended = end_run (parser, error);

  parser->ends_abruptly = pfo_lines_is_unterminated (parser->lines);
  parser->layout = layout;
  parser->has_heading = has_heading;
  pfo_perf_title_clear (&parser->title);
  parser->title.events = events;
  return ended;
}

/* Blank lines part nothing where they follow every row, or close call graphs. */
static PfoPerfGap
weigh_gap (Parser *parser)
{
  if (parser->gap != PFO_PERF_GAP_BLANK)
    return parser->gap;
  return parser->n_blank_gaps++ > 0 && parser->n_blank_gaps * 2 > parser->n_table_rows ? PFO_PERF_GAP_NONE
                                                                                       : PFO_PERF_GAP_BLANK;
}

static gboolean
read_row (Parser *parser, const char *line, GError **error)
{
  PfoPerfGap gap = parser->table != NULL ? weigh_gap (parser) : PFO_PERF_GAP_NONE;

  if (parser->table != NULL && pfo_perf_table_is_restarted_by (parser->table, parser->layout, gap, parser->has_heading))
    {
      if (!restart (parser, error))
        return FALSE;
    }
  else if (gap == PFO_PERF_GAP_TITLE)
    pfo_report_warn (parser->reading->report,
                     _ ("Rows below a line of prose are read as part of the report above it. If they are of another, "
                        "put a line such as “After:” between them."));
  if (!ensure_table (parser, error))
    return FALSE;
  if (parser->n_table_rows++ == 0)
    pfo_reading_place_run (parser->reading, parser->run);

  gboolean is_indented =
      parser->layout->separator != NULL || strstr (line, "  ") != NULL || strchr (line, '\t') != NULL;

  pfo_perf_table_add_row (parser->table, parser->layout, is_indented);
  parser->n_rows++;
  parser->row_indent = parser->layout->indent;
  parser->gap = PFO_PERF_GAP_NONE;
  return TRUE;
}

static void
read_prose (Parser *parser, const char *line)
{
  PfoLabelKind kind = pfo_label_parse (line, NULL);
  const char *text = pfo_skip_blanks (line);
  /* Rules, "[...]" and what is left of a graph say nothing. */
  gboolean has_words = *text != '|' && !g_str_has_prefix (text, "--") && text[strspn (text, " .[]()<>-_=*~")] != '\0';
  PfoPerfGap gap = kind == PFO_LABEL_VERSION ? PFO_PERF_GAP_VERSION
                   : kind == PFO_LABEL_TITLE ? PFO_PERF_GAP_TITLE
                   : has_words               ? PFO_PERF_GAP_PROSE
                                             : PFO_PERF_GAP_NONE;

  parser->gap = MAX (parser->gap, gap);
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
  else if (pfo_label_parse (line, NULL) != PFO_LABEL_NONE || g_str_has_prefix (text, "perf "))
    read_prose (parser, line);
  else if (pfo_perf_looks_like_row (text))
    pfo_skipped_add (&parser->skipped, parser->lines);
  else if (parser->table == NULL && strchr (text, ':') != NULL)
    {
      if (!ensure_run (parser, error))
        return FALSE;
      pfo_perf_header_read_fact (parser->run, line);
    }
  return TRUE;
}

/* A quoted commit message is indented as deeply as frames are. */
static gboolean
is_sentence (const char *text)
{
  const char *space = g_ascii_isalpha (*text) ? strchr (text, ' ') : NULL;

  return space != NULL && strchr (space + 1, ' ') != NULL && strpbrk (text, "<(:[/+") == NULL
         && strstr (text, "thunk") == NULL;
}

/* Branches on the interactive screen and folded graphs begin with a percent too, but not in the column of the rows'. */
static gboolean
may_be_graph (const Parser *parser, const char *line, const char *text)
{
  const char *after_figure = pfo_skip_word (text);

  if (g_ascii_isdigit (*text) && (gsize) (after_figure - line) == parser->row_indent && strchr (text, ';') == NULL
      && *pfo_skip_blanks (pfo_skip_word (pfo_skip_blanks (after_figure))) != '\0' && strpbrk (text, "<(") == NULL)
    return FALSE;
  return pfo_perf_find_mark (text) == NULL
         && (*text == '|' || (!is_sentence (text) && pfo_label_parse (line, NULL) == PFO_LABEL_NONE));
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
      if (graph != NULL && graph->nodes->len == 0)
        parser->gap = MAX (parser->gap, PFO_PERF_GAP_BLANK);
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
  if (!is_comment && graph != NULL && may_be_graph (parser, line, text) && pfo_perf_graph_read_line (graph, line))
    {
      parser->gap = PFO_PERF_GAP_NONE;
      return TRUE;
    }

  if (graph != NULL)
    pfo_perf_graph_close (graph);
  if (is_comment || g_str_has_prefix (text, "Event count"))
    return read_comment (parser, line, error);
  if (pfo_perf_looks_like_row (text) || (parser->layout != NULL && pfo_perf_find_mark (text) != NULL))
    pfo_skipped_add (&parser->skipped, parser->lines);
  else if (g_str_has_prefix (text, "Processed ") && strstr (text, " and lost ") != NULL)
    pfo_report_warn (parser->reading->report,
                     _ ("perf says that it lost part of the recording, so shares may be off."));
  else
    {
      /* A text that ends in prose has not ended within a row. */
      parser->ends_abruptly &= !g_ascii_isalpha (*text) || (text != line && !is_sentence (text));
      read_prose (parser, line);
    }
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

/* The rows that stood to the right of others follow them, as a report of their own. */
static gboolean
read_right_rows (Parser *parser, GError **error)
{
  parser->gap = PFO_PERF_GAP_VERSION;
  parser->under_versions = FALSE;
  pfo_report_warn (parser->reading->report,
                   _ ("Rows that stand side by side are read as two reports, the left first."));
  for (guint i = 0; i < parser->right_rows->len; i++)
    if (!read_line (parser, parser->right_rows->pdata[i], error))
      return FALSE;
  g_ptr_array_set_size (parser->right_rows, 0);
  return TRUE;
}

static gboolean
take_marked_line (Parser *parser, PfoLine line, const char *mark, GError **error)
{
  char *right = pfo_perf_take_second_version (line.text, parser->under_versions);

  if (right != NULL)
    {
      g_ptr_array_add (parser->right_rows, right);
      parser->right_column = G_MAXSIZE;
      return read_line (parser, line.text, error);
    }
  right = pfo_perf_find_second_row (line.text, mark);
  if (right != NULL)
    parser->right_column = right - line.text;
  else if (parser->right_rows->len > 0 && strspn (line.text, " ") + 2 >= parser->right_column)
    right = pfo_skip_blanks (line.text);
  else if (pfo_perf_has_lost_breaks (line.text) && !(*line.text == '#' && pfo_perf_is_row_or_heading (line.text)))
    return read_reflowed (parser, pfo_perf_cut_scroll_bar (line), error);
  if (right != NULL)
    {
      g_ptr_array_add (parser->right_rows, g_strdup (right));
      while (right > line.text && strchr (" \t|", right[-1]) != NULL)
        right--;
      *right = '\0';
      return right == line.text || read_line (parser, line.text, error);
    }

  const char *text = pfo_perf_cut_scroll_bar (line);
  g_autofree char *version = pfo_perf_unmark_row (line.text, mark);
  const char *symbol = mark + strnlen (mark, strlen ("[.] "));

  if (version != NULL && g_strcmp0 (version, parser->row_version) != 0)
    {
      pfo_labels_watch (parser->reading->labels, version);
      parser->gap = PFO_PERF_GAP_VERSION;
      g_free (parser->row_version);
      parser->row_version = g_steal_pointer (&version);
    }
  /* In most layouts the symbol ends the row. */
  if (parser->run != NULL)
    pfo_run_expect_text (parser->run, symbol, strlen (symbol));
  return read_line (parser, text, error);
}

static gboolean
take_line (Parser *parser, PfoLine line, GError **error)
{
  /* Some mail archives put a blank line after every line. Without marks, a whole row looks like a wrapped one. */
  gboolean is_double_spaced =
      !parser->after_text && (parser->layout == NULL || parser->layout->by_kind[PFO_PERF_SYMBOL] != NULL);
  const char *symbol = parser->run != NULL && parser->right_rows->len == 0 && !parser->under_versions
                           ? pfo_perf_find_plain_symbol (line.text)
                           : NULL;

  parser->after_text = line.length > 0;
  if (symbol != NULL)
    {
      pfo_run_expect_text (parser->run, symbol, line.text + line.length - symbol);
      return read_line (parser, pfo_perf_cut_scroll_bar (line), error);
    }
  line = pfo_perf_join_wrapped (parser->lines, line, is_double_spaced, parser->joined);

  const char *mark = pfo_perf_find_mark (line.text);

  if (mark != NULL)
    return take_marked_line (parser, line, mark, error);
  if (parser->right_rows->len > 0 && *line.text != '\0' && !read_right_rows (parser, error))
    return FALSE;
  if (line.text[strspn (line.text, " \t#.-=")] != '\0')
    parser->under_versions = pfo_label_heads_two_versions (line.text);
  return read_line (parser, pfo_perf_cut_scroll_bar (line), error);
}

static gboolean
parse (Parser *parser, GError **error)
{
  pfo_lines_limit_count (parser->lines);
  for (PfoLine line; pfo_lines_next (parser->lines, &line);)
    if (!take_line (parser, line, error))
      return FALSE;
  if ((parser->right_rows->len > 0 && !read_right_rows (parser, error)) || !end_run (parser, error))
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
  pfo_skipped_warn (&parser->skipped, parser->reading);
  return TRUE;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GString) joined = g_string_new (NULL);
  g_autoptr (GPtrArray) right_rows = g_ptr_array_new_with_free_func (g_free);
  Parser parser = { .reading = reading, .lines = lines, .joined = joined, .right_rows = right_rows };

  pfo_perf_title_clear (&parser.title);

  gboolean read = parse (&parser, error);

  g_clear_pointer (&parser.table, pfo_perf_table_free);
  g_clear_pointer (&parser.layout, pfo_perf_layout_free);
  g_clear_pointer (&parser.keys, pfo_perf_keys_free);
  pfo_perf_title_clear (&parser.title);
  g_free (parser.row_version);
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

static gboolean
is_row (const char *line, const char *next)
{
  if (strchr (line, '%') == NULL)
    return FALSE;

  g_autofree char *whole = g_strconcat (line, " ", pfo_perf_is_wrapped (line, next) ? next : "", NULL);
  const char *mark = pfo_perf_find_mark (whole);

  if (mark == NULL)
    return FALSE;
  g_free (pfo_perf_unmark_row (whole, mark));
  g_free (pfo_perf_take_second_version (whole, FALSE));

  g_autoptr (PfoPerfLayout) layout = pfo_perf_layout_new_for_row (whole, 1);

  return layout != NULL;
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
        break;
      if (opens_report (line) || (heading != NULL && *pfo_skip_blanks (line) == '#'))
        return PFO_SCORE_STRONG;

      n_rows += is_row (line, i + 1 < head->n_lines ? head->lines[i + 1].text : "")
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
