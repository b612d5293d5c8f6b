/* The table that Python's cProfile and pstats print. */
#include "import/tables/pfo-tool-tables.h"

#include <glib/gi18n.h>

#include "import/stacks/pfo-stacks.h"

typedef struct
{
  double calls, self, total;
  const char *name;
} Row;

static gboolean
scan_figure (const char **cursor, double *value)
{
  const char *p = pfo_skip_blanks (*cursor);

  if (!pfo_scan_decimal (&p, value) || (*p != '\0' && !pfo_is_blank (*p)) || !pfo_stacks_is_weight (*value))
    return FALSE;
  *cursor = p;
  return TRUE;
}

/* ncalls[/primitive] tottime percall cumtime percall name. Without calls, the times per call are blank. */
static gboolean
parse_row (const char *p, Row *row)
{
  guint64 calls, primitive;
  double figures[4];
  guint n = 0;

  if (!pfo_scan_u64 (&p, &calls) || (pfo_scan_literal (&p, "/") && !pfo_scan_u64 (&p, &primitive))
      || !pfo_is_blank (*p))
    return FALSE;
  while (n < G_N_ELEMENTS (figures) && scan_figure (&p, &figures[n]))
    n++;
  if (n != 4 && !(n == 2 && calls == 0))
    return FALSE;
  *row = (Row){ (double) calls, figures[0], figures[n / 2], pfo_skip_blanks (p) };
  return TRUE;
}

/* "file.py:12(name)", or "{built-in method name}". Namesakes in one file are told by their lines. */
static PfoId
add_function (PfoRun *run, const char *text)
{
  const char *open = *text != '{' && g_str_has_suffix (text, ")") ? strrchr (text, '(') : NULL;
  const char *colon = open != NULL ? memrchr (text, ':', open - text) : NULL, *p = colon != NULL ? colon + 1 : NULL;
  guint64 line;

  if (p == NULL || !pfo_scan_u64 (&p, &line) || p != open || open[1] == ')')
    return pfo_run_add_function (run, pfo_run_intern (run, text, -1), PFO_NONE);
  return pfo_stacks_add_python_function (run, pfo_run_intern (run, open + 1, (gssize) strlen (open) - 2),
                                         colon > text ? pfo_run_intern (run, text, colon - text) : NULL,
                                         MIN (line, G_MAXINT32));
}

/* "1003 function calls (9 primitive calls) in 4.000 seconds"; NAN for any other line. */
static double
parse_title (const char *text)
{
  const char *p = g_ascii_isdigit (*text) && strstr (text, " function calls ") != NULL ? strstr (text, " in ") : NULL;
  double seconds;

  return p != NULL && pfo_scan_literal (&p, " in ") && scan_figure (&p, &seconds) ? seconds : (double) NAN;
}

static gboolean
is_heading (const char *line)
{
  const char *text = pfo_skip_blanks (line);

  return g_str_has_prefix (text, "ncalls") && strstr (text, "tottime") != NULL && strstr (text, "percall") != NULL;
}

static gboolean
opens_report (const char *line)
{
  return is_heading (line) || !isnan (parse_title (pfo_skip_blanks (line)));
}

/* Without the title, the run took at least as long as its rows, and as its longest call. */
static gboolean
finish (PfoReading *reading, PfoRun *run, const GArray *totals, double stated)
{
  PfoProfile *profile = run->profiles->pdata[0];
  double sum = 0, longest = 0;

  for (PfoId id = 0; id < totals->len; id++)
    {
      sum += pfo_columns_get (&profile->functions, PFO_ROLE_SECONDS, id);
      longest = fmax (longest, g_array_index (totals, double, id));
    }
  profile->seconds = fmax (sum, isnan (stated) ? longest : stated);
  profile->clock = PFO_CLOCK_WALL;
  if (isnan (stated))
    pfo_report_warn (reading->report,
                     _ ("The line with cProfile's total time is missing, so shares are of %g s, the "
                        "least that the rows allow."),
                     profile->seconds);
  for (PfoId id = 0; id < totals->len && profile->seconds > 0; id++)
    pfo_columns_set (&profile->functions, PFO_ROLE_TOTAL_SHARE, id,
                     fmin (100 * g_array_index (totals, double, id) / profile->seconds, 100));
  return profile->seconds > 0;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  PfoRun *run = pfo_report_add_run (reading->report, "cprofile");
  PfoProfile *profile = pfo_run_ensure_profile (run, "time");
  g_autoptr (GArray) totals = g_array_new (FALSE, FALSE, sizeof (double));
  g_autoptr (GString) name = g_string_new (NULL);
  PfoSkipped skipped = { 0 };
  PfoGap gap = PFO_GAP_NONE;
  double stated = NAN;
  gboolean has_begun = FALSE;
  Row row;

  pfo_lines_limit_count (lines);
  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      const char *text = pfo_trim (pfo_unmark_line (line.text));
      gboolean is_row = parse_row (text, &row);

      if (totals->len > 0
          && (is_row ? gap == PFO_GAP_PROSE
                     : opens_report (text) || pfo_stacks_is_divider (text) || g_str_has_prefix (text, "Ordered by:")))
        {
          pfo_lines_unread (lines);
          break;
        }
      gap = is_row ? PFO_GAP_NONE : pfo_gap_widen (gap, text);
      if (is_row && *(row.name = pfo_tool_tables_join_name (lines, row.name, name)) == '\0')
        pfo_skipped_add (&skipped, lines);
      else if (is_row)
        {
          PfoId id = add_function (run, row.name);

          pfo_reading_place_run (reading, run);
          pfo_columns_set (&profile->functions, PFO_ROLE_SECONDS, id, row.self);
          pfo_columns_set (&profile->functions, PFO_ROLE_CALLS, id, row.calls);
          g_array_append_val (totals, row.total);
        }

      else if (!isnan (parse_title (text)))
        stated = parse_title (text);
      else if ((has_begun |= is_heading (text) || totals->len > 0) && g_ascii_isdigit (*text))
        pfo_skipped_add (&skipped, lines);
    }
  if (totals->len == 0)
    return pfo_lines_fail (lines, error, _ ("the cProfile table ends before its first row"));
  pfo_skipped_warn (&skipped, reading);
  return finish (reading, run, totals, stated)
         || pfo_lines_fail (lines, error, _ ("every time is 0.000; open the file that “cProfile -o” writes"));
}

static int
sniff (const PfoHead *head)
{
  int score = PFO_SCORE_NONE;
  Row row;

  for (guint i = 0; i < head->n_lines; i++)
    {
      const char *text = pfo_skip_blanks (head->lines[i].text);

      /* With other separators it has been through a spreadsheet, and is a plain table. */
      if (is_heading (text) && strpbrk (text, ",;|") == NULL)
        return PFO_SCORE_STRONG;
      if (parse_row (text, &row) && strstr (row.name, ".py:") != NULL)
        score = PFO_SCORE_LIKELY - 2;
    }
  return score;
}

const PfoReader pfo_cprofile_reader = {
  .name = "cprofile", .sniff = sniff, .read_lines = read_lines, .opens_report = opens_report
};
