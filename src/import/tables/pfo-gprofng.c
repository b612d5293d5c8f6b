/* `gprofng display text -functions`, and the same table of Oracle's er_print. Each metric has a value, a percent or
 * both, under a heading of up to three lines; the row <Total> tells which. */
#include "import/tables/pfo-tool-tables.h"

#include <glib/gi18n.h>

#include "import/stacks/pfo-stacks.h"

#define MAX_METRICS 32
#define MAX_HEADING_LINES 4

typedef struct
{
  gboolean is_inclusive;
  gsize start; /* within the heading */
  GString *name;
  gboolean has_value, has_percent;
  double whole;
  PfoRun *run;
  PfoProfile *profile;
} Metric;

typedef struct
{
  PfoReading *reading;
  GString *last_prose;
  PfoRun *runs[MAX_METRICS];
  Metric metrics[MAX_METRICS];
  guint n_metrics;
  gboolean is_aligned;
  guint n_heading_lines;
  guint n_percents;
  guint n_figures; /* of a row; 0 until the first */
} Table;

static gboolean
is_heading (const char *line)
{
  const char *text = pfo_skip_blanks (line);

  return (g_str_has_prefix (text, "Excl. ") || g_str_has_prefix (text, "Incl. ")) && strstr (text, " Name") != NULL;
}

static gboolean
opens_report (const char *line)
{
  return is_heading (line) || g_str_has_prefix (pfo_skip_blanks (line), "Functions sorted by metric:");
}

static void
read_heading_line (Table *table, const char *line)
{
  if (table->n_heading_lines++ == 0)
    table->is_aligned = strstr (pfo_skip_blanks (line), "  ") != NULL;
  for (const char *p = pfo_skip_blanks (line); *p != '\0'; p = pfo_skip_blanks (pfo_skip_word (p)))
    {
      g_autofree char *word = g_strndup (p, pfo_skip_word (p) - p);
      gboolean opens = g_str_equal (word, "Excl.") || g_str_equal (word, "Incl.");
      guint m = table->n_metrics;

      table->n_percents += *word == '%';
      if (opens && m < MAX_METRICS)
        table->metrics[table->n_metrics++] = (Metric){ *word == 'I', p - line, g_string_new (NULL) };
      while (m > 0 && table->metrics[m - 1].start > (gsize) (p - line))
        m--;
      if (!opens && m > 0 && *word != '%' && !g_str_equal (word, "sec.") && !g_str_equal (word, "Name")
          && (table->is_aligned || table->n_heading_lines == 1))
        g_string_append_printf (table->metrics[m - 1].name, "%s%s", table->metrics[m - 1].name->len > 0 ? " " : "",
                                word);
    }
}

/* Up to `wanted` figures, of which zero is printed as "0.". Returns how many there are. */
static guint
scan_figures (const char **cursor, double *figures, gboolean *are_fractions, guint wanted)
{
  guint n = 0;

  for (; n < wanted; n++)
    {
      const char *start = pfo_skip_blanks (*cursor), *p = start;

      if (!g_ascii_isdigit (*p) || !pfo_scan_decimal (&p, &figures[n]) || !pfo_stacks_is_weight (figures[n]))
        break;
      p += *p == '.' || *p == ',';
      if (!pfo_is_blank (*p))
        break;
      are_fractions[n] = strspn (start, "0123456789") < (gsize) (p - start);
      *cursor = p;
    }
  *cursor = pfo_skip_blanks (*cursor);
  return n;
}

/* Under -compare each experiment has the same metrics, and is a run. The line above the heading names them. */
static PfoRun *
ensure_run (Table *table, const Metric *metric)
{
  guint experiment = 0;

  for (const Metric *earlier = table->metrics; earlier < metric; earlier++)
    experiment += earlier->is_inclusive == metric->is_inclusive && g_string_equal (earlier->name, metric->name);
  if (table->runs[experiment] != NULL)
    return table->runs[experiment];

  PfoRun *run = table->runs[experiment] = pfo_report_add_run (table->reading->report, "gprofng");
  const GString *names = table->last_prose;

  pfo_reading_place_run (table->reading, run);
  if (metric->start < names->len && !pfo_is_blank (names->str[metric->start]) && strstr (names->str, ".er") != NULL
      && strchr (names->str, ':') == NULL && (metric->start == 0 || pfo_is_blank (names->str[metric->start - 1])))
    {
      g_autofree char *name = g_strndup (names->str + metric->start, strcspn (names->str + metric->start, " "));

      pfo_reading_name_run (table->reading, run, name);
    }
  return run;
}

/* An exclusive and an inclusive metric of one name are one event. */
static void
place_metric (Table *table, Metric *metric, gboolean is_time)
{
  metric->run = ensure_run (table, metric);
  metric->profile = pfo_run_ensure_profile (metric->run, metric->name->len > 0 ? metric->name->str : "Total");
  if (!metric->has_value || metric->whole == 0)
    return;
  *(is_time ? &metric->profile->seconds : &metric->profile->event_count) = metric->whole;
  if (is_time)
    metric->profile->clock =
        strstr (metric->name->str, "CPU") != NULL || !table->is_aligned ? PFO_CLOCK_CPU : PFO_CLOCK_WALL;
}

static gboolean
read_totals (Table *table, const double *figures, const gboolean *are_fractions, guint n_figures)
{
  guint at = 0, percents_left = table->n_percents;

  for (Metric *metric = table->metrics; metric < table->metrics + table->n_metrics && at < n_figures; metric++)
    {
      guint metrics_left = table->n_metrics - (metric - table->metrics);

      metric->has_value =
          percents_left < n_figures - at && (percents_left < metrics_left || n_figures - at > metrics_left);
      metric->whole = metric->has_value ? figures[at] : 100;

      gboolean is_time = are_fractions[at];

      at += metric->has_value;
      metric->has_percent = percents_left > 0 && at < n_figures && n_figures - at >= metrics_left
                            && (figures[at] == 100 || metric->whole == 0);
      at += metric->has_percent;
      percents_left -= metric->has_percent;
      place_metric (table, metric, is_time);
    }
  table->n_figures = n_figures;
  return at == n_figures && table->metrics[table->n_metrics - 1].profile != NULL;
}

static void
add_row (Table *table, const double *figures, const char *name)
{
  PfoId id = PFO_NONE;

  for (guint i = 0; i < MAX_METRICS && table->runs[i] != NULL; i++)
    id = pfo_run_add_function (table->runs[i], pfo_run_intern (table->runs[i], name, -1), PFO_NONE);

  for (const Metric *metric = table->metrics; metric < table->metrics + table->n_metrics; metric++)
    {
      double value = metric->has_value ? *figures++ : (double) NAN;
      double share = metric->has_percent ? *figures++ : 100 * value / metric->whole;
      PfoColumns *columns = &metric->profile->functions;

      if (metric->whole == 0)
        continue;
      pfo_columns_set (columns, metric->is_inclusive ? PFO_ROLE_TOTAL_SHARE : PFO_ROLE_SHARE, id,
                       share > 100 ? 100 : share);
      if (!metric->is_inclusive)
        pfo_columns_set (columns, isnan (metric->profile->seconds) ? PFO_ROLE_COUNT : PFO_ROLE_SECONDS, id, value);
    }
}

static gboolean
read_rows (PfoReading *reading, PfoLines *lines, Table *table, GError **error)
{
  PfoSkipped skipped = { 0 };
  gboolean is_of_functions = TRUE;

  pfo_lines_limit_count (lines);
  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      const char *text = pfo_trim (pfo_unmark_line (line.text)), *name = text;
      double figures[2 * MAX_METRICS];
      gboolean are_fractions[2 * MAX_METRICS];
      guint n = scan_figures (&name, figures, are_fractions,
                              table->n_figures > 0 ? table->n_figures : G_N_ELEMENTS (figures));

      if (table->n_figures > 0
          && (opens_report (text) || pfo_stacks_is_divider (text) || strstr (text, " by metric") != NULL
              || g_str_has_prefix (text, "Functions Call Tree") || g_str_has_prefix (text, "Source file:")))
        {
          pfo_lines_unread (lines);
          break;
        }
      if (table->n_figures > 0 && n == table->n_figures && *name != '\0')
        add_row (table, figures, name);
      else if (table->n_figures > 0 && g_ascii_isdigit (*text))
        pfo_skipped_add (&skipped, lines);
      else if (table->n_figures > 0 || *text == '\0')
        continue;
      else if (strstr (text, " sorted by metric") != NULL)
        is_of_functions = strstr (text, "Functions sorted") != NULL;
      else if (table->n_metrics == 0 ? is_of_functions && is_heading (text)
                                     : n == 0 && table->n_heading_lines < MAX_HEADING_LINES)
        read_heading_line (table, line.text);
      else if (table->n_metrics == 0)
        g_string_assign (table->last_prose, line.text);
      else if (*name == '+' || *name == '-' || *name == 'x')
        return pfo_lines_fail (lines, error, _ ("this gprofng table holds differences; use “-compare on”"));
      else if (!g_str_equal (name, "<Total>") || !read_totals (table, figures, are_fractions, n))
        return pfo_lines_fail (lines, error,
                               _ ("the gprofng table must begin with a row <Total> that fits its heading"));
    }
  pfo_skipped_warn (&skipped, reading);
  return (table->runs[0] != NULL && table->runs[0]->functions->len > 0)
         || pfo_lines_fail (lines, error, _ ("no functions are listed; use “gprofng display text -functions”"));
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GString) last_prose = g_string_new (NULL);
  Table table = { reading, last_prose };
  gboolean read = read_rows (reading, lines, &table, error);

  for (guint i = 0; i < table.n_metrics; i++)
    g_string_free (table.metrics[i].name, TRUE);
  return read;
}

static int
sniff (const PfoHead *head)
{
  for (guint i = 0; i < head->n_lines; i++)
    if (is_heading (head->lines[i].text))
      return PFO_SCORE_STRONG;
  return PFO_SCORE_NONE;
}

const PfoReader pfo_gprofng_reader = {
  .name = "gprofng", .sniff = sniff, .read_lines = read_lines, .opens_report = opens_report
};
