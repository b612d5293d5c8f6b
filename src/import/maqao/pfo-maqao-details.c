#include "import/maqao/pfo-maqao-details.h"

#include "import/maqao/pfo-maqao-headings.h"
#include "import/maqao/pfo-maqao-markup.h"
#include "import/maqao/pfo-maqao-lprof.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <string.h>

static char *
make_key (const PfoMaqaoDetails *details, const char *module, const char *name)
{
  if (g_strcmp0 (module, "binary") == 0 && details->sheet->application != NULL)
    module = details->sheet->application;
  return g_strconcat (module != NULL ? module : "", "\t", name, NULL);
}

static PfoId
find (const PfoMaqaoDetails *details, GHashTable *table, const char *module, const char *name)
{
  g_autofree char *key = make_key (details, module, name);

  return GPOINTER_TO_UINT (g_hash_table_lookup (table, key)) - 1;
}

void
pfo_maqao_details_init (PfoMaqaoDetails *details, const PfoMaqaoSheet *sheet, PfoRun *run, const PfoJob *job)
{
  *details = (PfoMaqaoDetails){ sheet,
                                run,
                                run->profiles->pdata[0],
                                job,
                                g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                                g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL) };

  /* Backwards, so that of two namesakes the hotter stays. */
  for (PfoId id = run->functions->len; id-- > 0;)
    g_hash_table_insert (details->functions,
                         make_key (details, pfo_run_get_module_name (run, id), pfo_run_function (run, id)->symbol),
                         GUINT_TO_POINTER (id + 1));
  for (PfoId id = 0; id < run->loops->len; id++)
    g_hash_table_insert (details->loops,
                         make_key (details, pfo_run_get_module_name (run, pfo_run_loop (run, id)->function),
                                   pfo_run_loop (run, id)->name),
                         GUINT_TO_POINTER (id + 1));
}

void
pfo_maqao_details_clear (PfoMaqaoDetails *details)
{
  g_hash_table_unref (details->functions);
  g_hash_table_unref (details->loops);
}

PfoId
pfo_maqao_details_ensure_function (PfoMaqaoDetails *details, const char *module, const char *name)
{
  PfoRun *run = details->run;
  PfoId id = find (details, details->functions, module, name);

  if (id != PFO_NONE)
    return id;
  id =
      pfo_run_add_function (run, pfo_run_intern (run, name, -1),
                            *module != '\0' ? pfo_run_ensure_module (run, pfo_run_intern (run, module, -1)) : PFO_NONE);
  g_hash_table_insert (details->functions, make_key (details, module, name), GUINT_TO_POINTER (id + 1));
  return id;
}

static void
add_thread (PfoMaqaoDetails *details, const PfoMaqaoCsv *summary, guint row, const char *lprof, double all_seconds)
{
  const char *host = pfo_maqao_csv_text (summary, row, "Node");
  PfoThread thread = { .host = pfo_run_intern (details->run, host, -1),
                       .pid = (gint32) pfo_maqao_csv_id (summary, row, "Process"),
                       .tid = (gint32) pfo_maqao_csv_id (summary, row, "Thread"),
                       .rank = -1 };
  double seconds = pfo_maqao_csv_number (summary, row, "Time (s)");
  PfoThreadCost whole = { pfo_run_ensure_thread (details->run, &thread), PFO_NONE, 100 * seconds / all_seconds,
                          seconds };
  g_autofree char *name = g_strdup_printf ("lprof_functions_%s_%d_%d.csv", host, thread.pid, thread.tid);
  g_autoptr (PfoMaqaoCsv) csv = strchr (host, '/') == NULL ? pfo_maqao_csv_load (lprof, name, details->job) : NULL;

  g_array_append_val (details->profile->thread_costs, whole);
  for (guint i = 0; csv != NULL && i < csv->rows->len; i++)
    {
      /* These shares are of the thread, not of the run. */
      double fraction = pfo_maqao_lprof_cost (csv, i, "time_p") / 100;
      PfoThreadCost cost = { whole.thread,
                             find (details, details->functions, pfo_maqao_csv_text (csv, i, "module"),
                                   pfo_maqao_csv_text (csv, i, "function_name")),
                             whole.share * fraction, seconds * fraction };

      if (cost.function != PFO_NONE && fraction >= 0 && fraction <= 1.01)
        g_array_append_val (details->profile->thread_costs, cost);
    }
}

/* Rows of `_ALL` are totals, and from 2025 the table repeats for each metric. */
static gboolean
is_thread_row (const PfoMaqaoCsv *summary, guint row)
{
  return pfo_maqao_csv_id (summary, row, "Thread") >= 0 && pfo_maqao_csv_number (summary, row, "Time (s)") >= 0
         && g_str_equal (pfo_maqao_csv_text (summary, row, "Metric"), pfo_maqao_csv_text (summary, 0, "Metric"));
}

void
pfo_maqao_add_threads (PfoMaqaoDetails *details, const PfoMaqaoCsv *summary, const char *lprof)
{
  double all_seconds = 0;

  for (guint row = 0; row < summary->rows->len; row++)
    if (is_thread_row (summary, row))
      all_seconds += pfo_maqao_csv_number (summary, row, "Time (s)");
  for (guint row = 0; all_seconds > 0 && row < summary->rows->len && pfo_job_check (details->job, NULL); row++)
    if (is_thread_row (summary, row))
      add_thread (details, summary, row, lprof, all_seconds);
}

static void
set_loop_figure (PfoMaqaoDetails *details, PfoId loop, PfoRole role, double value)
{
  if (loop != PFO_NONE && value >= 0 && value < PFO_LIMIT_FIGURE)
    pfo_columns_set (&details->profile->loops, role, loop, value);
}

typedef struct
{
  PfoMaqaoDetails *details;
  PfoMaqaoSheet *headings; /* only its columns are used */
} LoopPage;

/* What the static analysis gives is the same in every run. */
static gboolean
is_static_heading (const char *heading)
{
  return g_str_has_prefix (heading, "Vector") || g_str_has_prefix (heading, "Stride")
         || (g_str_has_prefix (heading, "Speedup If") && strstr (heading, "Load Balancing") == NULL);
}

static void
read_loop_line (const PfoMaqaoLine *line, gpointer data)
{
  LoopPage *page = data;
  GArray *columns = page->headings->columns;
  const char *first = pfo_cells_get (line->cells, 0);

  if (columns->len == 0 && g_str_equal (first, "Loop id"))
    for (guint i = 0; i < MIN (line->cells->len, PFO_LIMIT_RUNS); i++)
      {
        const char *heading = line->cells->pdata[i];
        PfoMaqaoColumn column =
            pfo_maqao_describe_heading (page->headings, is_static_heading (heading) ? heading : "", 0);

        g_array_append_val (columns, column);
      }

  /* The source location reads `module - file:lines`. */
  const char *location = pfo_cells_get (line->cells, 1);
  const char *dash = strstr (location, " -");
  g_autofree char *module = dash != NULL ? g_strndup (location, dash - location) : g_strdup (location);
  g_autofree char *name = g_strconcat ("Loop ", first, NULL);
  PfoId loop = find (page->details, page->details->loops, module, name);

  for (guint i = 0; loop != PFO_NONE && i < MIN (columns->len, line->cells->len); i++)
    {
      const PfoMaqaoColumn *column = pfo_maqao_column (page->headings, i);
      PfoColumns *loops = &page->details->profile->loops;
      double value;

      if (column->title == NULL || !pfo_parse_decimal (line->cells->pdata[i], &value))
        continue;
      if (column->role != PFO_ROLE_OTHER)
        set_loop_figure (page->details, loop, column->role, value);
      else if (fabs (value) < PFO_LIMIT_FIGURE)
        pfo_column_set (pfo_columns_ensure_other (loops, column->title, column->unit, PFO_MERGE_NONE), loop, value);
    }
}

void
pfo_maqao_add_loop_page (PfoMaqaoDetails *details, const char *pages)
{
  g_autoptr (PfoMaqaoSheet) headings = pfo_maqao_sheet_new ();

  pfo_maqao_markup_walk_file (pages, "loops_index.html", read_loop_line, &(LoopPage){ details, headings },
                              details->job);
}

void
pfo_maqao_add_expert_loops (PfoMaqaoDetails *details, const char *run_folder)
{
  g_autoptr (PfoMaqaoCsv) csv = pfo_maqao_csv_load (run_folder, "expert_loops.csv", details->job);

  for (guint row = 0; csv != NULL && row < csv->rows->len; row++)
    {
      PfoId loop =
          find (details, details->loops, pfo_maqao_csv_text (csv, row, "Module"), pfo_maqao_csv_text (csv, row, "ID"));

      set_loop_figure (details, loop, PFO_ROLE_VECTOR_SHARE,
                       pfo_maqao_csv_number (csv, row, "Vectorization Ratio (%)"));
      set_loop_figure (details, loop, PFO_ROLE_VECTOR_GAIN,
                       pfo_maqao_csv_number (csv, row, "Speedup if fully vectorized"));
    }
}

void
pfo_maqao_add_cqa (PfoMaqaoDetails *details, const char *cqa)
{
  g_autoptr (GDir) dir = g_dir_open (cqa, 0, NULL);

  for (const char *file; dir != NULL && (file = g_dir_read_name (dir)) != NULL;)
    {
      /* MODULE_ID_cqa.csv */
      g_autofree char *module =
          g_str_has_suffix (file, "_cqa.csv") ? g_strndup (file, strlen (file) - strlen ("_cqa.csv")) : NULL;
      char *id = module != NULL ? strrchr (module, '_') : NULL;

      if (id == NULL)
        continue;
      *id = '\0';

      g_autofree char *name = g_strconcat ("Loop ", id + 1, NULL);
      PfoId loop = find (details, details->loops, module, name);
      g_autoptr (PfoMaqaoCsv) csv = loop != PFO_NONE ? pfo_maqao_csv_load (cqa, file, details->job) : NULL;

      if (csv == NULL)
        continue;

      /* A row for each path through the loop, then their mean. */
      guint row = csv->rows->len - 1;

      set_loop_figure (details, loop, PFO_ROLE_VECTOR_SHARE, pfo_maqao_csv_number (csv, row, "packed ratio all"));
      set_loop_figure (details, loop, PFO_ROLE_VECTOR_GAIN,
                       pfo_maqao_csv_number (csv, row, "cycles L1")
                           / pfo_maqao_csv_number (csv, row, "cycles L1 if fully vectorized"));
    }
}
