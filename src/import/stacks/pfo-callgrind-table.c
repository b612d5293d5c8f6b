/* The table of functions that `callgrind_annotate` prints, and `cg_annotate` before Valgrind 3.21. */
#include "import/stacks/pfo-stacks.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#define NAME_TITLE "file:function"
#define TOTALS "PROGRAM TOTALS"

/* A function has a row for each file that was inlined into it. */
typedef struct
{
  const char *name;
  const char *file;
  PfoId module;
  gboolean nested;
} Row;

typedef struct
{
  PfoRun *run;
  guint n_events; /* 0 above the table */
  GArray *rows;
  GArray *costs; /* double, by row and event */
  double totals[PFO_LIMIT_EVENTS];
  PfoSkipped skipped;
} Table;

static gboolean
is_heading (const char *line)
{
  const char *title = strstr (line, " " NAME_TITLE);

  return title != NULL && g_ascii_isalpha (*pfo_skip_blanks (line)) && title > pfo_skip_blanks (line)
         && *pfo_skip_blanks (title + strlen (" " NAME_TITLE)) == '\0';
}

static gboolean
opens_report (const char *line)
{
  return g_str_has_prefix (line, "Profile data file '");
}

static int
sniff (const PfoHead *head)
{
  for (guint i = 0; i + 1 < head->n_lines; i++)
    if (is_heading (head->lines[i].text) && g_str_has_prefix (pfo_skip_blanks (head->lines[i + 1].text), "---"))
      return PFO_SCORE_STRONG;
  return PFO_SCORE_NONE;
}

/* "1,234 ( 5.67%)" or "." for each event. Returns what follows them, or NULL where they are fewer than `n_events`. */
static char *
scan_costs (char *text, guint n_events, double *costs)
{
  for (guint e = 0; e < n_events; e++)
    {
      char *p = text = pfo_skip_blanks (text);

      for (costs[e] = 0; g_ascii_isdigit (*p) || (*p == ',' && p > text); p++)
        if (*p != ',')
          costs[e] = costs[e] * 10 + (*p - '0');
      p += p == text && *p == '.';
      if (p == text || !pfo_is_blank (*p) || !pfo_stacks_is_weight (costs[e]))
        return NULL;
      text = pfo_skip_blanks (p);
      if (*text == '(' && g_str_has_prefix (p = text + 1 + strspn (text + 1, " 0123456789.,"), "%)"))
        text = p + strlen ("%)");
    }
  return pfo_skip_blanks (text);
}

static gboolean
read_heading (Table *table, char *line, char *totals, const PfoLines *lines, GError **error)
{
  g_autoptr (GPtrArray) titles = g_ptr_array_new ();

  pfo_cells_split_spaced (titles, line, 1);
  table->n_events = titles->len - 1;
  if (!pfo_check_event_count (table->n_events, error))
    return FALSE;
  for (guint e = 0; e < table->n_events; e++)
    pfo_run_ensure_profile (table->run, titles->pdata[e]);
  if (table->run->profiles->len != table->n_events)
    return pfo_lines_fail (lines, error, _ ("the list of events is empty, or names one twice"));
  if (scan_costs (totals, table->n_events, table->totals) == NULL)
    memset (table->totals, 0, sizeof table->totals);
  return TRUE;
}

/* "file:function [object]". Under --tree a function has a star, and its callers and callees "<" and ">". */
static gboolean
read_row (Table *table, char *line)
{
  double costs[PFO_LIMIT_EVENTS];
  char *text = scan_costs (line, table->n_events, costs);

  if (text == NULL || *text == '<' || *text == '>')
    return text != NULL;
  text = pfo_trim (text + (*text == '*'));

  char *colon = strchr (text, ':');
  char *object = g_str_has_suffix (text, "]") ? g_strrstr (text, " [") : NULL;
  Row row = { .module = PFO_NONE };

  if (colon == NULL || colon[1] == '\0' || (object != NULL && object <= colon + 1))
    return FALSE;
  if (object != NULL && !g_str_has_prefix (object, " [clone "))
    {
      row.module = pfo_stacks_ensure_module (table->run, object + 2, strlen (object + 2) - 1);
      *object = '\0';
    }
  row.file = g_str_has_prefix (text, "???:") || colon == text ? NULL : pfo_run_intern (table->run, text, colon - text);
  row.name = pfo_run_intern (table->run, colon + 1, (gssize) pfo_stacks_measure_valgrind_name (colon + 1, &row.nested));
  g_array_append_val (table->rows, row);
  g_array_append_vals (table->costs, costs, table->n_events);
  return TRUE;
}

static gboolean
read_table (Table *table, PfoLines *lines, GError **error)
{
  g_autoptr (GString) totals = g_string_new (NULL);

  pfo_lines_limit_count (lines);
  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      char *text = pfo_trim (line.text);
      const char *rest = text;

      if (table->n_events > 0)
        {
          if (table->rows->len > 0 && (*text == '-' || g_ascii_isalpha (*text) || pfo_is_prompt (text)))
            {
              pfo_lines_unread (lines);
              break;
            }
          if (*text != '\0' && *text != '-' && (pfo_lines_is_unterminated (lines) || !read_row (table, text)))
            pfo_skipped_add (&table->skipped, lines);
        }
      else if (is_heading (text) && !read_heading (table, text, totals->str, lines, error))
        return FALSE;
      else if (strstr (text, TOTALS) != NULL)
        g_string_assign (totals, text);
      else if (pfo_scan_literal (&rest, "Profiled target:") || pfo_scan_literal (&rest, "Command:"))
        {
          g_autofree char *command = g_strdup (rest);
          char *process = g_strrstr (command, " (PID ");

          if (process != NULL)
            *process = '\0';
          pfo_run_set_fact (table->run, PFO_FACT_COMMAND, pfo_trim (command));
        }
    }
  return table->rows->len > 0 || pfo_lines_fail (lines, error, _ ("the file ends before its first cost"));
}

/* Only the row of a function's own file names its object. */
static PfoId *
add_functions (const Table *table, const PfoJob *job)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (NULL, NULL);
  PfoId *ids = g_new0 (PfoId, table->rows->len);

  for (guint pass = 0; pass < 2; pass++)
    for (guint i = 0; i < table->rows->len && pfo_job_check (job, NULL); i++)
      {
        const Row *row = &g_array_index (table->rows, Row, i);

        if ((row->module == PFO_NONE) != (pass == 1))
          continue;
        ids[i] = pass == 1 ? GPOINTER_TO_UINT (g_hash_table_lookup (by_name, row->name)) - 1 : PFO_NONE;
        if (ids[i] == PFO_NONE)
          ids[i] = pfo_run_ensure_function (table->run, row->name, row->module, NULL);
        if (pfo_run_function (table->run, ids[i])->file == NULL)
          pfo_run_function (table->run, ids[i])->file = row->file;
        if (!g_hash_table_contains (by_name, row->name))
          g_hash_table_insert (by_name, (gpointer) row->name, GUINT_TO_POINTER (ids[i] + 1));
      }
  return ids;
}

static double
sum_costs (const Table *table, guint event)
{
  double sum = 0;

  for (guint i = 0; i < table->rows->len; i++)
    sum += g_array_index (table->costs, double, (gsize) i * table->n_events + event);
  return sum;
}

/* Nothing in the text tells of --inclusive=yes but that the rows add up to more than the whole. */
static void
add_costs (const Table *table, const PfoId *ids, PfoReading *reading)
{
  gboolean is_inclusive = table->totals[0] > 0 && sum_costs (table, 0) > table->totals[0];

  for (guint e = 0; e < table->n_events; e++)
    {
      PfoProfile *profile = table->run->profiles->pdata[e];
      PfoColumns *columns = &profile->functions;
      double sum = sum_costs (table, e);

      profile->event_count = is_inclusive ? table->totals[e] : MAX (table->totals[e], sum);
      profile->threshold = table->totals[e] == sum ? 0 : NAN;
      for (guint i = 0; i < table->rows->len && profile->event_count > 0 && pfo_job_check (reading->job, NULL); i++)
        {
          double cost = g_array_index (table->costs, double, (gsize) i * table->n_events + e);

          if (!is_inclusive)
            pfo_columns_add (columns, PFO_ROLE_COUNT, ids[i], cost);
          else if (!g_array_index (table->rows, Row, i).nested)
            pfo_columns_set (columns, PFO_ROLE_TOTAL_SHARE, ids[i],
                             fmax (pfo_columns_get (columns, PFO_ROLE_TOTAL_SHARE, ids[i]),
                                   fmin (100 * cost / profile->event_count, 100)));
        }
    }
  if (is_inclusive)
    pfo_report_warn (reading->report, _ ("The costs include callees, so the functions have no self cost."));
  else if (table->totals[0] == 0)
    pfo_report_warn (reading->report, _ ("The table lacks its program totals, so shares are of its rows."));
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (Row));
  g_autoptr (GArray) costs = g_array_new (FALSE, FALSE, sizeof (double));
  Table table = { .run = pfo_report_add_run (reading->report, "callgrind-annotate"), .rows = rows, .costs = costs };

  if (!read_table (&table, lines, error))
    return FALSE;

  g_autofree PfoId *ids = add_functions (&table, reading->job);

  add_costs (&table, ids, reading);
  pfo_skipped_warn (&table.skipped, reading);

  /* Annotated sources follow, which may be longer than what the importer looks at for another report. */
  for (PfoLine line; pfo_lines_next (lines, &line);)
    if (opens_report (line.text) || strstr (line.text, TOTALS) != NULL || is_heading (line.text))
      {
        pfo_lines_unread (lines);
        break;
      }
  return pfo_job_check (reading->job, error);
}

const PfoReader pfo_callgrind_table_reader = {
  .name = "callgrind-annotate", .sniff = sniff, .read_lines = read_lines, .opens_report = opens_report
};
