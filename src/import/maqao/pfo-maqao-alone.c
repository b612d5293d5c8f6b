#include "import/maqao/pfo-maqao-alone.h"

#include "import/maqao/pfo-maqao-build.h"
#include "import/maqao/pfo-maqao-facts.h"
#include "import/maqao/pfo-maqao-headings.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <glib/gi18n.h>
#include <string.h>

static const char *
get_function (const PfoMaqaoLoop *loop)
{
  return loop->function != NULL && *loop->function != '\0' ? loop->function : "[unknown]";
}

static int
compare_functions (const PfoMaqaoLoop *a, const PfoMaqaoLoop *b)
{
  return g_str_equal (a->module, b->module) ? strcmp (get_function (a), get_function (b))
                                            : strcmp (a->module, b->module);
}

static int
rank_level (const PfoMaqaoLoop *loop)
{
  return g_strcmp0 (loop->level, "Outermost") == 0 ? 0 : g_strcmp0 (loop->level, "InBetween") == 0 ? 1 : 2;
}

/* By function, and then so that a loop comes before those within its lines. */
static int
compare_loops (gconstpointer first, gconstpointer second)
{
  const PfoMaqaoLoop *a = *(PfoMaqaoLoop *const *) first, *b = *(PfoMaqaoLoop *const *) second;

  if (compare_functions (a, b) != 0)
    return compare_functions (a, b);
  if (a->source.line != b->source.line)
    return a->source.line < b->source.line ? -1 : 1;
  return rank_level (a) - rank_level (b);
}

static PfoMaqaoRow *
add_loop_row (PfoMaqaoSheet *sheet, const PfoMaqaoLoop *loop)
{
  g_autoptr (GPtrArray) coverage = g_ptr_array_new ();
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  PfoMaqaoRow *row;

  g_ptr_array_add (coverage, g_ascii_dtostr (digits, sizeof digits, loop->coverage));
  row = pfo_maqao_sheet_add_row (sheet, loop->cells != NULL ? loop->cells : coverage, 0);
  row->is_loop = TRUE;
  row->id = loop->id;
  row->module = loop->module;
  row->source = loop->source;
  return row;
}

/* A function gets the sums of its loops' own costs, in the columns that have them with inner loops too. */
static void
sum_function (PfoMaqaoSheet *sheet, guint function)
{
  for (guint c = 0; c < MIN (sheet->columns->len, pfo_maqao_row (sheet, function)->n_cells); c++)
    {
      const PfoMaqaoColumn *column = pfo_maqao_column (sheet, c);
      guint own = pfo_maqao_sheet_find_column (
          sheet, column->role == PFO_ROLE_SHARE ? PFO_ROLE_OWN_SHARE : PFO_ROLE_OWN_SECONDS, column->run);
      char digits[G_ASCII_DTOSTR_BUF_SIZE];
      double sum = 0;

      if (column->role != PFO_ROLE_SHARE && column->role != PFO_ROLE_SECONDS)
        continue;
      for (guint i = function + 1; i < sheet->rows->len; i++)
        if (own != PFO_NONE || !sheet->loops_are_inclusive || pfo_maqao_row (sheet, i)->parent == function)
          sum += fmax (pfo_maqao_row_number (pfo_maqao_row (sheet, i), own != PFO_NONE ? own : c), 0);
      pfo_maqao_row (sheet, function)->cells[c] =
          pfo_maqao_sheet_keep (sheet, g_ascii_dtostr (digits, sizeof digits, sum));
    }
}

static void
add_function (PfoMaqaoSheet *sheet, PfoMaqaoLoop *const *loops, guint count)
{
  g_autoptr (GPtrArray) blanks = g_ptr_array_new ();
  guint function = sheet->rows->len, holder = function;
  PfoMaqaoRow *row;

  while (blanks->len < sheet->columns->len)
    g_ptr_array_add (blanks, (gpointer) "");
  row = pfo_maqao_sheet_add_row (sheet, blanks, 0);
  row->name = get_function (loops[0]);
  row->module = loops[0]->module;
  row->source.file = loops[0]->source.file;
  for (guint i = 0; i < count; i++)
    {
      gboolean is_inner = g_strcmp0 (loops[i]->level, "Innermost") == 0 || rank_level (loops[i]) == 1;

      while (holder != function
             && !(is_inner && pfo_maqao_range_contains (&pfo_maqao_row (sheet, holder)->source, &loops[i]->source)))
        holder = pfo_maqao_row (sheet, holder)->parent;
      pfo_maqao_row (sheet, holder)->fold = PFO_MAQAO_OPEN;
      row = add_loop_row (sheet, loops[i]);
      row->parent = holder;
      row->guessed = is_inner;
      if (rank_level (loops[i]) < 2)
        holder = sheet->rows->len - 1;
    }
  sum_function (sheet, function);
}

/* Without the inclusive columns, as a browser may copy the page, the exclusive ones are all that older versions have.
 */
static const char *
respell_heading (const GPtrArray *headings, guint index)
{
  const char *heading = headings->pdata[index];

  if (g_str_has_prefix (heading, "Coverage (%"))
    return "Coverage (%)";
  for (guint i = 0; i < headings->len; i++)
    if (g_str_has_prefix (headings->pdata[i], "Inclusive ") || g_str_has_prefix (headings->pdata[i], "Coverage"))
      return heading;
  pfo_scan_literal (&heading, "Exclusive ");
  return heading;
}

/* Returns FALSE where no loop has a cost. */
static gboolean
fill_from_loops (PfoMaqaoSheet *sheet, const PfoMaqaoAnalysis *analysis)
{
  g_autoptr (GPtrArray) loops = g_ptr_array_new ();
  g_autoptr (GPtrArray) headings = g_ptr_array_new ();
  PfoMaqaoLoop **all;

  for (guint i = 0; i < analysis->loops->len; i++)
    {
      PfoMaqaoLoop *loop = analysis->loops->pdata[i];

      if (analysis->headings->len > 0 ? loop->cells != NULL : loop->coverage >= 0)
        g_ptr_array_add (loops, loop);
    }
  if (loops->len == 0)
    return FALSE;
  for (guint i = 0; i < analysis->headings->len; i++)
    g_ptr_array_add (headings, (gpointer) respell_heading (analysis->headings, i));
  if (headings->len == 0)
    g_ptr_array_add (headings, (gpointer) "Coverage (%)");
  pfo_maqao_add_headings (sheet, headings, 0);
  sheet->seconds_are_means = FALSE;
  sheet->threshold = NAN;

  g_ptr_array_sort (loops, compare_loops);
  all = (PfoMaqaoLoop **) loops->pdata;
  for (guint start = 0, end = 0; start < loops->len; start = end)
    {
      while (end < loops->len && compare_functions (all[start], all[end]) == 0)
        end++;
      add_function (sheet, all + start, end - start);
    }
  return TRUE;
}

/* A paste has the list of compared runs folded away, and only their numbers: `Metric r0 r1`. */
static void
add_global_runs (PfoMaqaoSheet *sheet, const PfoMaqaoAnalysis *analysis)
{
  const GPtrArray *first = analysis->globals->len > 0 ? analysis->globals->pdata[0] : NULL;

  for (guint i = 1; first != NULL && g_str_equal (pfo_cells_get (first, 0), "Metric") && i < first->len; i++)
    pfo_maqao_sheet_ensure_run (sheet,
                                i <= analysis->run_names->len ? analysis->run_names->pdata[i - 1] : first->pdata[i]);
  if (sheet->runs->len == 0)
    pfo_maqao_sheet_ensure_run (sheet, NULL);
}

static void
apply (PfoMaqaoAnalysis *analysis, const PfoMaqaoSheet *sheet, PfoReading *reading, guint first_run)
{
  for (guint i = first_run; i < reading->report->runs->len; i++)
    {
      g_auto (PfoMaqaoDetails) details;

      pfo_maqao_details_init (&details, sheet, reading->report->runs->pdata[i], reading->job);
      pfo_maqao_analysis_apply (analysis, &details);
      /* The Summary page checks the first run. */
      g_array_set_size (analysis->checks, 0);
    }
}

/* The first of the MAQAO runs that end the report. */
static guint
find_earlier_runs (const PfoReport *report)
{
  guint first = report->runs->len;

  while (first > 0 && g_str_equal (((PfoRun *) report->runs->pdata[first - 1])->format, PFO_MAQAO_FORMAT))
    first--;
  return first;
}

gboolean
pfo_maqao_build_pages (PfoMaqaoSheet *sheet, PfoMaqaoAnalysis *analysis, PfoReading *reading, GError **error)
{
  g_autoptr (PfoMaqaoSheet) own = sheet == NULL ? pfo_maqao_sheet_new () : NULL;
  GPtrArray *runs = reading->report->runs;
  guint first = runs->len, earlier = find_earlier_runs (reading->report);

  if (own != NULL)
    {
      sheet = own;
      sheet->application = analysis->store->application;
      if (earlier == first && fill_from_loops (sheet, analysis))
        pfo_report_warn (reading->report,
                         _ ("The page lists only loops, so a function’s cost is that of its listed loops. "
                            "Open the Functions page or the result folder for the rest."));
      else
        add_global_runs (sheet, analysis);
    }
  pfo_maqao_note_globals (sheet, analysis->globals);
  if (own == NULL || sheet->rows->len > 0)
    {
      if (!pfo_maqao_build_runs (sheet, reading, error))
        return FALSE;
    }
  else if (earlier < first && (analysis->globals->len == 0 || sheet->runs->len == first - earlier))
    {
      first = earlier;
      for (guint i = 0; i < sheet->runs->len; i++)
        pfo_maqao_add_run_figures (sheet, i, runs->pdata[first + i]);
    }
  else
    pfo_maqao_build_bare_runs (sheet, reading);
  for (guint i = first; own != NULL && own->rows->len > 0 && i < runs->len; i++)
    {
      PfoAdvice mark = PFO_ADVICE_INIT (PFO_ADVICE_ONLY_LOOPS);

      mark.count = analysis->headings->len > 0;
      pfo_run_add_advice (runs->pdata[i], PFO_NONE, &mark);
    }
  apply (analysis, sheet, reading, first);
  return TRUE;
}
