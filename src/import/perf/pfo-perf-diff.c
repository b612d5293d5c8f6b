/* `perf diff`: the baseline's shares, and for each other file the change in points, from which its shares follow. */
#include "import/perf/pfo-perf-readers.h"

#include <glib/gi18n.h>

#include "import/perf/pfo-perf-header.h"
#include "import/perf/pfo-perf-keys.h"
#include "import/pfo-scan.h"

typedef struct
{
  PfoRun *run;
  PfoPerfKeys *keys;
  PfoProfile *profile;
  const PfoPerfColumn *change; /* NULL for the baseline */
  const PfoPerfColumn *period; /* or NULL */
} Side;

typedef struct
{
  PfoReading *reading;
  PfoLines *lines;
  PfoSkipped skipped;
  GArray *sides;
  GPtrArray *names; /* of "# Data files:", the baseline first */
  char *event;
  PfoPerfLayout *layout;
  guint n_figures;
  guint64 n_rows;
  gboolean has_heading;
  gboolean after_prose;
} Parser;

static void
clear_side (gpointer data)
{
  pfo_perf_keys_free (((Side *) data)->keys);
}

static PfoPerfLayout *
parse_heading (const char *line)
{
  g_autoptr (PfoPerfLayout) layout = pfo_perf_layout_new_for_heading (line, 1);

  return layout != NULL && layout->by_kind[PFO_PERF_BASELINE] != NULL ? g_steal_pointer (&layout) : NULL;
}

static Side *
start_side (Parser *parser, guint index, const PfoPerfColumn *change)
{
  if (index == parser->sides->len)
    {
      Side added = { .run = pfo_report_add_run (parser->reading->report, "perf-diff") };
      g_autofree char *name = index == 0 ? g_strdup (_ ("baseline")) : g_strdup_printf (_ ("file %u"), index + 1);

      pfo_reading_name_run (parser->reading, added.run,
                            index < parser->names->len ? parser->names->pdata[index] : name);
      added.keys = pfo_perf_keys_new (added.run);
      g_array_append_val (parser->sides, added);
    }

  Side *side = &g_array_index (parser->sides, Side, index);

  pfo_perf_keys_start_table (side->keys);
  side->profile = pfo_run_ensure_profile (side->run, parser->event);
  side->change = change;
  side->period = NULL;
  return side;
}

static double
sum_column (const PfoColumn *column)
{
  double sum = 0;

  for (guint i = 0; column != NULL && i < column->numbers->len; i++)
    if (!isnan (pfo_column_get (column, i)))
      sum += pfo_column_get (column, i);
  return sum;
}

/* A diff has no totals; its periods give one where the rows cover the run. */
static void
end_table (Parser *parser)
{
  gboolean is_complete = FALSE;

  for (guint i = 0; i < parser->sides->len; i++)
    {
      PfoProfile *profile = g_array_index (parser->sides, Side, i).profile;

      if (profile == NULL)
        continue;

      const PfoColumn *shares = profile->functions.by_role[PFO_ROLE_SHARE];
      double listed = sum_column (shares);

      if (shares != NULL)
        is_complete = listed >= 99.5;
      /* A share is the sum of two rounded figures. */
      if (shares != NULL && listed > 100.5 + 0.01 * shares->numbers->len)
        pfo_report_warn (parser->reading->report,
                         _ ("The rows add up to %.2f%%: the report is damaged, or joins several."), listed);
      if (is_complete && profile->functions.by_role[PFO_ROLE_COUNT] != NULL)
        profile->event_count = sum_column (profile->functions.by_role[PFO_ROLE_COUNT]);
      g_array_index (parser->sides, Side, i).profile = NULL;
    }
  g_clear_pointer (&parser->layout, pfo_perf_layout_free);
}

static gboolean
start_table (Parser *parser, PfoPerfLayout *layout, GError **error)
{
  end_table (parser);
  parser->layout = layout;

  const PfoRun *run = parser->sides->len > 0 ? g_array_index (parser->sides, Side, 0).run : NULL;

  /* The same event again, or one after a prompt or a label, is another diff. */
  if (run != NULL
      && (parser->after_prose || parser->event == NULL || pfo_run_find_profile (run, parser->event) != NULL))
    g_array_set_size (parser->sides, 0);
  else if (run != NULL && !pfo_check_event_count (run->profiles->len + 1, error))
    return FALSE;

  Side *side = start_side (parser, 0, NULL);
  guint n_sides = 1;

  for (parser->n_figures = 0; pfo_perf_kind_is_figure (layout->columns[parser->n_figures].kind); parser->n_figures++)
    {
      const PfoPerfColumn *column = &layout->columns[parser->n_figures];

      if (column->kind == PFO_PERF_BASE_PERIOD)
        g_array_index (parser->sides, Side, 0).period = column;
      else if (column->kind == PFO_PERF_PERIOD)
        side->period = column;
      else if (column->kind == PFO_PERF_DELTA
               || (column->kind == PFO_PERF_RATIO && layout->by_kind[PFO_PERF_PERIOD] != NULL))
        side = start_side (parser, n_sides++, column);
      else if (column->kind == PFO_PERF_RATIO)
        pfo_report_warn (
            parser->reading->report,
            _ ("Ratios and weighted differences give no shares of the other files, so only the baseline is "
               "a run. Write the diff with “-c delta” or “--period”."));
    }
  g_ptr_array_set_size (parser->names, 0);
  return TRUE;
}

/* Reads "5.69%", "+7.73%", "1.80", "N/A" or nothing. Returns the end of the figure, or NULL where the cell is other. */
static const char *
scan_figure (const char *text, PfoPerfKind kind, double *figure)
{
  const char *p = text;
  gboolean is_signed = *p == '+' || *p == '-';

  *figure = NAN;
  if (kind == PFO_PERF_FORMULA)
    {
      if (pfo_scan_literal (&p, "N/A") || *p != '(')
        return p != text ? p : NULL;
      for (p += strspn (p, "0123456789()*/-+ "); p[-1] != ')' && p > text + 1; p--)
        ;
      return p;
    }
  if (kind == PFO_PERF_RATIO && pfo_scan_literal (&p, "N/A"))
    return p;
  if ((kind != PFO_PERF_RATIO && is_signed != (kind == PFO_PERF_DELTA)) || !pfo_scan_decimal (&p, figure))
    return NULL;

  gboolean is_share = kind == PFO_PERF_DELTA || kind == PFO_PERF_BASELINE;
  gboolean has_fraction = strcspn (text, ".,") < (gsize) (p - text);

  if (pfo_scan_literal (&p, "%") ? !is_share : kind != PFO_PERF_RATIO && has_fraction != is_share)
    return NULL;
  return fabs (*figure) <= (is_share ? 100.005 : 1e20) && (*p == '\0' || pfo_is_blank (*p)) ? p : NULL;
}

/* Any figure can be blank. Signs and percent marks tell most apart; the changes of several files only their place. */
static const char *
cut_figures (Parser *parser, const char *line)
{
  PfoPerfLayout *layout = parser->layout;
  gboolean by_place = parser->sides->len > 2 && layout->separator == NULL;
  const char *p = line;
  guint n_found = 0;

  for (PfoPerfColumn *column = layout->columns; column < layout->columns + parser->n_figures; column++)
    {
      const char *start = p + strspn (p, layout->separator != NULL ? " " : " \t");
      const char *end = scan_figure (start, column->kind, column->figures);

      if (end == NULL || (by_place && (gsize) (start - line) >= column->end))
        column->figures[0] = NAN;
      else
        {
          p = end;
          n_found++;
        }
      if (layout->separator != NULL)
        {
          p += strspn (p, " ");
          if (*p++ != '\t')
            return NULL;
        }
    }
  return n_found > 0 ? p : NULL;
}

static void
add_row (Parser *parser)
{
  const PfoPerfLayout *layout = parser->layout;
  double baseline = layout->by_kind[PFO_PERF_BASELINE]->figures[0];

  for (guint i = 0; i < parser->sides->len; i++)
    {
      const Side *side = &g_array_index (parser->sides, Side, i);

      if (side->profile == NULL)
        continue;

      double period = side->period != NULL && side->period->figures[0] > 0 ? side->period->figures[0] : (double) NAN;
      double share = baseline;

      if (side->change != NULL)
        share = side->change->kind != PFO_PERF_DELTA ? (double) NAN
                                                     : side->change->figures[0] + (isnan (baseline) ? 0 : baseline);
      if (isnan (share) && isnan (period))
        continue;

      PfoId function = pfo_perf_keys_resolve (side->keys, layout);
      const PfoPerfColumn *ratio = layout->by_kind[PFO_PERF_RATIO];

      pfo_columns_add (&side->profile->functions, PFO_ROLE_SHARE, function, CLAMP (share, 0, 100));
      pfo_columns_add (&side->profile->functions, PFO_ROLE_COUNT, function, period);
      if (ratio != NULL && i == 0)
        pfo_column_set (pfo_columns_ensure_other (&side->profile->functions, ratio->title, NULL, PFO_MERGE_NONE),
                        function, ratio->figures[0]);
    }
  parser->n_rows++;
  parser->after_prose = FALSE;
}

/* The end of a signed percent at `text`, or NULL. */
static const char *
find_change (const char *text)
{
  double figure;
  const char *end = scan_figure (pfo_skip_blanks (text), PFO_PERF_DELTA, &figure);

  return end != NULL && end[-1] == '%' ? end : NULL;
}

/* Under -q, and in many pastes, a row with a change is all that tells the layout. */
static PfoPerfLayout *
guess_heading (const char *line)
{
  double figure;
  const char *baseline_end = scan_figure (pfo_skip_blanks (line), PFO_PERF_BASELINE, &figure);
  const char *keys = find_change (baseline_end != NULL ? baseline_end : line);
  const char *mark = keys != NULL ? pfo_perf_find_mark (keys) : NULL;

  if (mark == NULL)
    return NULL;
  return parse_heading (mark == pfo_skip_blanks (keys) ? "Baseline  Delta  Symbol"
                                                       : "Baseline  Delta  Shared Object  Symbol");
}

static gboolean
read_row (Parser *parser, char *line, GError **error)
{
  const char *separator = parser->layout->separator;

  for (char *p = line; separator != NULL && (p = strstr (p, separator)) != NULL; p += strlen (separator))
    *(char *) memset (p, ' ', strlen (separator)) = '\t';

  const char *keys = cut_figures (parser, line);

  if (keys != NULL && parser->sides->len > 2 && separator == NULL && strstr (line, "  ") == NULL)
    return pfo_lines_fail (parser->lines, error,
                           _ ("the spaces have collapsed, so it is unknown which file a change belongs to"));
  if (keys != NULL && parser->layout->levels == NULL && (parser->has_heading || find_change (keys) == NULL)
      && pfo_perf_layout_cut_from (parser->layout, parser->n_figures, keys))
    add_row (parser);
  else if (keys != NULL || pfo_perf_find_mark (line) != NULL)
    pfo_skipped_add (&parser->skipped, parser->lines);
  else
    parser->after_prose |= *pfo_skip_blanks (line) != '\0';
  return TRUE;
}

static gboolean
read_line (Parser *parser, char *line, GError **error)
{
  PfoPerfLayout *guessed =
      parser->layout == NULL || (!parser->has_heading && parser->after_prose) ? guess_heading (line) : NULL;

  if (guessed != NULL && !start_table (parser, guessed, error))
    return FALSE;
  if (parser->layout != NULL)
    return read_row (parser, line, error);
  if (pfo_perf_find_mark (line) != NULL)
    pfo_skipped_add (&parser->skipped, parser->lines);
  return TRUE;
}

static void
read_comment (Parser *parser, const char *text)
{
  guint64 index;

  if (pfo_scan_literal (&text, "Event '"))
    {
      g_free (parser->event);
      parser->event = g_strndup (text, strcspn (text, "'"));
    }
  else if (pfo_scan_literal (&text, "[") && pfo_scan_u64 (&text, &index) && pfo_scan_literal (&text, "] ")
           && parser->names->len < PFO_LIMIT_COLUMNS)
    {
      const char *mark = strstr (text, " (Baseline)");

      g_ptr_array_insert (parser->names, mark != NULL ? 0 : -1,
                          g_strchomp (mark != NULL ? g_strndup (text, mark - text) : g_strdup (text)));
    }
}

static gboolean
parse (Parser *parser, GError **error)
{
  pfo_lines_limit_count (parser->lines);
  for (PfoLine line; parser->reading->report->runs->len <= PFO_LIMIT_RUNS && pfo_lines_next (parser->lines, &line);)
    {
      PfoPerfLayout *heading = parse_heading (line.text);

      if (heading != NULL)
        {
          parser->has_heading = TRUE;
          if (!start_table (parser, heading, error))
            return FALSE;
        }
      else if (*pfo_skip_blanks (line.text) == '#')
        read_comment (parser, pfo_perf_skip_comment_mark (line.text));
      else if (!read_line (parser, line.text, error))
        return FALSE;
    }
  end_table (parser);
  pfo_skipped_warn (&parser->skipped, parser->reading);
  return parser->n_rows > 0 || pfo_lines_fail (parser->lines, error, _ ("no row of the perf diff fits its heading"));
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GArray) sides = g_array_new (FALSE, FALSE, sizeof (Side));
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  Parser parser = { .reading = reading, .lines = lines, .sides = sides, .names = names };

  g_array_set_clear_func (sides, clear_side);

  gboolean read = parse (&parser, error);

  g_clear_pointer (&parser.layout, pfo_perf_layout_free);
  g_free (parser.event);
  return read;
}

static gboolean
opens_report (const char *line)
{
  const char *text = pfo_perf_skip_comment_mark (line);

  return *pfo_skip_blanks (line) == '#' && (g_str_has_prefix (text, "Event '") || g_str_has_prefix (text, "Baseline"));
}

static int
sniff (const PfoHead *head)
{
  int score = PFO_SCORE_NONE;

  for (guint i = 0; i < head->n_lines; i++)
    {
      g_autoptr (PfoPerfLayout) heading = parse_heading (head->lines[i].text);

      if (heading != NULL && (heading->by_kind[PFO_PERF_DELTA] != NULL || heading->by_kind[PFO_PERF_RATIO] != NULL))
        return PFO_SCORE_STRONG;

      g_autoptr (PfoPerfLayout) guessed = score == PFO_SCORE_NONE ? guess_heading (head->lines[i].text) : NULL;

      if (guessed != NULL)
        score = PFO_SCORE_LIKELY + 1;
    }
  return score;
}

const PfoReader pfo_perf_diff_reader = {
  .name = "perf-diff",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
};
