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

PfoId
pfo_maqao_details_find_loop (const PfoMaqaoDetails *details, const char *module, gint64 id)
{
  return find (details, details->loops, module, pfo_run_intern_loop_name (details->run, (guint) id));
}

void
pfo_maqao_details_add_listing (PfoMaqaoDetails *details, PfoId function, const GArray *listing)
{
  for (guint i = 0; i < listing->len; i++)
    {
      PfoInstruction instruction = g_array_index (listing, PfoInstruction, i);

      instruction.function = function;
      instruction.text = pfo_run_intern (details->run, instruction.text, -1);
      instruction.file = pfo_run_intern (details->run, instruction.file, -1);
      g_array_append_val (details->profile->instructions, instruction);
    }
}

static int
compare_instructions (gconstpointer first, gconstpointer second)
{
  const PfoInstruction *a = first, *b = second;

  if (a->function != b->function)
    return a->function < b->function ? -1 : 1;
  return (a->address > b->address) - (a->address < b->address);
}

void
pfo_maqao_details_settle_listings (PfoMaqaoDetails *details)
{
  GArray *instructions = details->profile->instructions;
  PfoInstruction *all = (PfoInstruction *) instructions->data;
  guint count = 0;

  g_array_sort (instructions, compare_instructions);
  for (guint i = 0; i < instructions->len; i++)
    if (count == 0 || compare_instructions (&all[count - 1], &all[i]) != 0)
      all[count++] = all[i];
  g_array_set_size (instructions, count);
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

      if (column->title != NULL && column->role == PFO_ROLE_OTHER && pfo_parse_decimal (line->cells->pdata[i], &value)
          && fabs (value) < PFO_LIMIT_FIGURE)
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
