#include "import/maqao/pfo-maqao-headings.h"

#include "import/pfo-scan.h"

#include <string.h>

typedef struct
{
  const char *title;
  PfoRole role;
  PfoMerge merge;
  PfoMaqaoUse use;
} Metric;

/* MAQAO's "inclusive" has the loops in and never the callees. Max Exclusive Time has no role, since for a function it
 * is a sum over threads. */
static const Metric metrics[] = {
  { "Coverage", PFO_ROLE_SHARE },
  { "Inclusive Coverage", PFO_ROLE_SHARE },
  { "Coverage Excluding Loops", PFO_ROLE_OWN_SHARE },
  { "Exclusive Coverage", PFO_ROLE_OWN_SHARE },
  { "Time", PFO_ROLE_SECONDS },
  { "Time w.r.t. Wall Time", PFO_ROLE_SECONDS },
  { "Inclusive Time w.r.t. Wall Time", PFO_ROLE_SECONDS },
  { "Inc Time w.r.t. Wall Time", PFO_ROLE_SECONDS },
  { "Exclusive Time w.r.t. Wall Time", PFO_ROLE_OWN_SECONDS },
  { "Max Time Over Threads", PFO_ROLE_MAX_THREAD_SECONDS },
  { "Max Inclusive Time Over Threads", PFO_ROLE_MAX_THREAD_SECONDS },
  { "Max Inc. Time over Threads", PFO_ROLE_MAX_THREAD_SECONDS },
  { "Max Exclusive Time Over Threads", PFO_ROLE_OTHER, PFO_MERGE_NONE },
  { "Max Thread Time / Walltime", PFO_ROLE_OTHER, PFO_MERGE_MAX, PFO_MAQAO_WALL_RATIO },
  { "Nb Threads", PFO_ROLE_THREADS },
  { "Deviation (walltime)", PFO_ROLE_DEVIATION_SECONDS },
  { "Deviation (time)", PFO_ROLE_DEVIATION_SECONDS },
  { "Deviation (tps)", PFO_ROLE_DEVIATION_SECONDS },
  { "Deviation (coverage)", PFO_ROLE_OTHER, PFO_MERGE_NONE },
  { "Categories", PFO_ROLE_OTHER, PFO_MERGE_NONE, PFO_MAQAO_CATEGORIES },
  { "Compilation Options", PFO_ROLE_OTHER, PFO_MERGE_NONE, PFO_MAQAO_OPTIONS },
  { "Potential Speed-Up", PFO_ROLE_OTHER, PFO_MERGE_SUM },
  { "Vectorization Ratio", PFO_ROLE_VECTOR_SHARE },
  { "Speedup If Fully Vectorized", PFO_ROLE_VECTOR_GAIN },
};

/* The metric with the longest title that `heading` starts with. */
static const Metric *
find_metric (const char *heading)
{
  const Metric *found = NULL;

  for (guint i = 0; i < G_N_ELEMENTS (metrics); i++)
    {
      gsize length = strlen (metrics[i].title);

      if (g_ascii_strncasecmp (heading, metrics[i].title, length) == 0
          && (heading[length] == '\0' || heading[length] == ' ' || heading[length] == '(')
          && (found == NULL || length > strlen (found->title)))
        found = &metrics[i];
    }
  return found;
}

gsize
pfo_maqao_measure_metric (const char *text)
{
  const Metric *metric = find_metric (text);

  return metric != NULL ? strlen (metric->title) : 0;
}

static const char *
cut_unit (char *heading)
{
  const char *unit = g_str_has_suffix (heading, "(%)") ? "%" : g_str_has_suffix (heading, "(s)") ? "s" : NULL;

  if (unit != NULL)
    heading[strlen (heading) - strlen ("(s)")] = '\0';
  g_strchomp (heading);
  return unit;
}

static PfoMaqaoColumn
describe (PfoMaqaoSheet *sheet, const char *title, const char *unit, guint run)
{
  gboolean is_mean = g_str_has_prefix (title, "avg (") && g_str_has_suffix (title, ")");
  g_autofree char *plain = is_mean ? g_strndup (title + strlen ("avg ("), strlen (title) - strlen ("avg ()")) : NULL;
  const char *name = is_mean ? plain : title;
  const Metric *metric = find_metric (name);
  PfoMaqaoColumn column = { *title != '\0' ? pfo_maqao_sheet_keep (sheet, title) : NULL, unit, PFO_ROLE_OTHER,
                            PFO_MERGE_NONE, .run = run };

  if (metric == NULL || strlen (metric->title) != strlen (name))
    return column;
  column.role = metric->role;
  column.merge = metric->merge;
  column.use = metric->use;
  sheet->is_stability |= is_mean;
  return column;
}

PfoMaqaoColumn
pfo_maqao_describe_heading (PfoMaqaoSheet *sheet, const char *heading, guint run)
{
  g_autofree char *title = g_strdup (heading);
  const char *unit = cut_unit (title);

  return describe (sheet, title, unit, run);
}

/* Every run has a share or a time, and no two of those headings can be taken for each other. */
static void
add_runs (PfoMaqaoSheet *sheet, const GPtrArray *cells, guint first, PfoRole role)
{
  for (guint i = first; i < cells->len; i++)
    {
      g_autofree char *heading = g_strdup (cells->pdata[i]);
      const Metric *metric = cut_unit (heading) != NULL ? find_metric (heading) : NULL;

      if (metric == NULL || metric->role != role)
        continue;

      const char *name = pfo_skip_blanks (heading + strlen (metric->title));

      pfo_maqao_sheet_ensure_run (sheet, *name != '\0' ? name : NULL);
    }
}

/* Takes the longest run name off the end of `heading`, or `(name)` off its start. */
static guint
cut_run (const PfoMaqaoSheet *sheet, char *heading)
{
  const Metric *metric = find_metric (heading);
  gsize length = strlen (heading);
  gsize room = length - (metric != NULL ? strlen (metric->title) : 0);
  guint found = PFO_MAQAO_ALL_RUNS;
  gsize found_length = 0;

  for (guint run = 0; run < sheet->runs->len; run++)
    {
      const char *name = pfo_maqao_run (sheet, run)->name;
      gsize n = name != NULL ? strlen (name) : length;

      if (n >= room)
        continue;
      if (heading[0] == '(' && strncmp (heading + 1, name, n) == 0 && g_str_has_prefix (heading + 1 + n, ") "))
        {
          memmove (heading, heading + n + 3, length - n - 2);
          return run;
        }
      if (n > found_length && heading[length - n - 1] == ' ' && g_str_equal (heading + length - n, name))
        {
          found = run;
          found_length = n;
        }
    }
  if (found_length > 0)
    heading[length - found_length - 1] = '\0';
  return found;
}

/* Beside `avg (Coverage)`, the plain `Coverage` is one repeat's. */
static void
prefer_means (PfoMaqaoSheet *sheet)
{
  gboolean has_mean[PFO_ROLE_OTHER + 1] = { FALSE };

  for (guint i = sheet->columns->len; i-- > 0;)
    {
      PfoMaqaoColumn *column = pfo_maqao_column (sheet, i);

      if (column->role == PFO_ROLE_OTHER)
        continue;
      if (g_str_has_prefix (column->title, "avg ("))
        has_mean[column->role] = TRUE;
      else if (has_mean[column->role])
        column->use = PFO_MAQAO_ONE_REPEAT;
    }
}

void
pfo_maqao_add_headings (PfoMaqaoSheet *sheet, const GPtrArray *cells, guint first)
{
  add_runs (sheet, cells, first, PFO_ROLE_SHARE);
  if (sheet->runs->len == 0)
    add_runs (sheet, cells, first, PFO_ROLE_SECONDS);
  if (sheet->runs->len == 0)
    pfo_maqao_sheet_ensure_run (sheet, NULL);
  for (guint i = first; i < cells->len; i++)
    {
      g_autofree char *title = g_strdup (cells->pdata[i]);
      const char *unit = cut_unit (title);
      guint run = cut_run (sheet, title);
      PfoMaqaoColumn column = describe (sheet, title, unit, run);

      sheet->loops_are_inclusive |= column.role == PFO_ROLE_OWN_SHARE || strstr (title, "Inclusive") != NULL;
      sheet->seconds_are_means |= g_str_equal (title, "Time");
      g_array_append_val (sheet->columns, column);
    }
  prefer_means (sheet);
}
