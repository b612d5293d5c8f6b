/* A result folder: the whole experiment, its pages alone, or LProf's CSV files alone. The CSV files have every function
 * unrounded, so the figures come from them where they are there. */
#include "import/maqao/pfo-maqao-build.h"
#include "import/maqao/pfo-maqao-chains.h"
#include "import/maqao/pfo-maqao-facts.h"
#include "import/maqao/pfo-maqao-files.h"
#include "import/maqao/pfo-maqao-html.h"
#include "import/maqao/pfo-maqao-lprof.h"
#include "import/maqao/pfo-maqao-prose.h"
#include "import/maqao/pfo-maqao.h"

#include <glib/gi18n.h>
#include <string.h>

#define FUNCTIONS_CSV "lprof_functions.csv"
#define TITLE_BYTES 4096

typedef struct
{
  const char *root;
  char *pages;      /* the folder of the HTML report, or NULL */
  const char *page; /* the name of its page of functions */
  GPtrArray *lprof; /* a folder for each run */
  gboolean is_stability;
  PfoMaqaoAnalysis *analysis; /* of the code, which all runs share */
} Layout;

static void
layout_clear (Layout *layout)
{
  g_free (layout->pages);
  g_ptr_array_unref (layout->lprof);
  pfo_maqao_analysis_free (layout->analysis);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Layout, layout_clear)

static gboolean
has_file (const char *folder, const char *name)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static gboolean
starts_with_words (const char *folder, const char *name, const char *words)
{
  g_autoptr (GFile) file = g_file_new_build_filename (folder, name, NULL);
  g_autoptr (GFileInputStream) stream = has_file (folder, name) ? g_file_read (file, NULL, NULL) : NULL;
  char start[TITLE_BYTES + 1] = "";

  return stream != NULL && g_input_stream_read (G_INPUT_STREAM (stream), start, TITLE_BYTES, NULL, NULL) > 0
         && strstr (start, words) != NULL;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *) a, *(char *const *) b);
}

/* In natural order, so that run_10 follows run_9. */
static GPtrArray *
list_folder (const char *root, const char *name)
{
  g_autofree char *folder = g_build_filename (root, name, NULL);
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func (g_free);

  for (const char *entry; dir != NULL && (entry = g_dir_read_name (dir)) != NULL;)
    g_ptr_array_add (paths, g_build_filename (folder, entry, NULL));
  g_ptr_array_sort (paths, compare_paths);
  return paths;
}

static void
consider_pages (Layout *layout, const char *folder)
{
  static const char *const names[] = { "fcts_and_loops.html", "functions.html" };

  layout->is_stability |= starts_with_words (folder, "functions.html", "<title>OV - Stability");
  for (guint i = 0; i < G_N_ELEMENTS (names) && layout->pages == NULL; i++)
    if (starts_with_words (folder, names[i], "<title>OV - "))
      {
        layout->pages = g_strdup (folder);
        layout->page = names[i];
      }
}

static void
layout_init (Layout *layout, const char *root)
{
  g_autoptr (GPtrArray) results = list_folder (root, "RESULTS");

  *layout = (Layout){ .root = root, .lprof = list_folder (root, "shared"), .analysis = pfo_maqao_analysis_new () };
  for (guint i = layout->lprof->len; i-- > 0;)
    if (!has_file (layout->lprof->pdata[i], FUNCTIONS_CSV))
      g_ptr_array_remove_index (layout->lprof, i);
  if (layout->lprof->len == 0 && has_file (root, FUNCTIONS_CSV))
    g_ptr_array_add (layout->lprof, g_strdup (root));

  /* A page without its index is just one of the folder's files. */
  if (has_file (root, "index.html"))
    consider_pages (layout, root);
  for (guint i = 0; i < results->len; i++)
    consider_pages (layout, results->pdata[i]);
}

static gboolean
claims_folder (const char *path)
{
  g_auto (Layout) layout;

  layout_init (&layout, path);
  return layout.pages != NULL || layout.lprof->len > 0;
}

static PfoMaqaoSheet *
read_page (const Layout *layout, PfoReading *reading, GError **error)
{
  g_autofree char *path = g_build_filename (layout->pages, layout->page, NULL);
  g_autoptr (GBytes) html = pfo_load_decoded (path, reading->job, error);
  PfoMaqaoSheet *page = html != NULL ? pfo_maqao_html_read_sheet (html, reading, error) : NULL;

  if (page == NULL)
    return NULL;
  if (!layout->is_stability)
    pfo_maqao_prose_read_file (layout->analysis, layout->pages, "index.html", reading->job);
  pfo_maqao_note_globals (page, layout->analysis->globals);
  if (starts_with_words (layout->root, "last_command.txt", "=weak"))
    page->scaling = "weak";
  return page;
}

/* The files come first, since their figures are not rounded. `run_folder` is NULL where there are only pages. */
static void
add_analysis (const Layout *layout, const char *run_folder, gboolean is_first, PfoMaqaoDetails *details,
              PfoReading *reading)
{
  static const char *const pages[] = { "summary.html", "loops_index.html", "expert_summary.html" };

  g_array_set_size (layout->analysis->checks, 0);
  if (run_folder != NULL)
    pfo_maqao_read_summaries (layout->analysis, run_folder, reading);
  pfo_maqao_read_code (layout->analysis, details, run_folder != NULL ? layout->root : NULL, layout->pages, reading);
  for (gsize i = 0; is_first && layout->pages != NULL && i < G_N_ELEMENTS (pages); i++)
    pfo_maqao_prose_read_file (layout->analysis, layout->pages, pages[i], reading->job);
  if (layout->pages != NULL)
    pfo_maqao_add_loop_page (details, layout->pages);
  pfo_maqao_analysis_apply (layout->analysis, details);
}

static gboolean
read_pages_alone (const Layout *layout, PfoReading *reading, GError **error)
{
  g_autoptr (PfoMaqaoSheet) page = read_page (layout, reading, error);

  if (page == NULL || !pfo_maqao_build_runs (page, reading, error))
    return FALSE;
  for (guint i = 0; i < reading->report->runs->len; i++)
    {
      g_auto (PfoMaqaoDetails) details;

      pfo_maqao_details_init (&details, page, reading->report->runs->pdata[i], reading->job);
      add_analysis (layout, NULL, i == 0, &details, reading);
      if (page->runs->len == 1)
        pfo_maqao_add_chain_pages (&details, layout->pages);
    }
  return TRUE;
}

/* shared/lprof_npsu_run_3 has its settings in shared/run_3; before 2.15 they lie at the top. */
static char *
find_run_folder (const Layout *layout, const char *lprof)
{
  g_autofree char *name = g_path_get_basename (lprof);
  const char *run = g_strrstr (name, "run_");

  return run != NULL ? g_build_filename (layout->root, "shared", run, NULL) : g_strdup (layout->root);
}

static void
describe_run (PfoMaqaoSheet *sheet, const PfoMaqaoSheet *page, guint index, const PfoMaqaoCsv *summary)
{
  guint only = pfo_maqao_sheet_ensure_run (sheet, NULL);
  PfoMaqaoRun *run = pfo_maqao_run (sheet, only);

  if (page != NULL)
    {
      sheet->application = page->application != NULL && *page->application != '\0' ? page->application : NULL;
      sheet->scaling = page->scaling;
    }
  if (page != NULL && index < page->runs->len)
    {
      GArray *facts = run->facts;

      *run = *pfo_maqao_run (page, index);
      run->facts = g_array_append_vals (facts, run->facts->data, run->facts->len);
    }
  if (summary == NULL)
    return;

  /* The first row is the whole run's. */
  pfo_maqao_note (sheet, 0, "profiled_time", pfo_maqao_csv_text (summary, 0, "Time (s)"));
  pfo_maqao_note (sheet, 0, "time", pfo_maqao_csv_text (summary, 0, "#Elapsed Time"));
  pfo_maqao_note (sheet, 0, "time", pfo_maqao_csv_text (summary, 0, "#elapsed_time"));
}

static gboolean
read_run (const Layout *layout, guint index, const PfoMaqaoSheet *page, const PfoMaqaoOutline *outline,
          PfoReading *reading, GError **error)
{
  const char *lprof = layout->lprof->pdata[index];
  g_autofree char *run_folder = find_run_folder (layout, lprof);
  g_autoptr (PfoMaqaoCsv) functions = pfo_maqao_csv_load (lprof, FUNCTIONS_CSV, reading->job);
  g_autoptr (PfoMaqaoCsv) loops = pfo_maqao_csv_load (lprof, "lprof_loops.csv", reading->job);
  g_autoptr (PfoMaqaoCsv) categories = pfo_maqao_csv_load (lprof, "lprof_functions_cats_headers.csv", reading->job);
  g_autoptr (PfoMaqaoCsv) summary = pfo_maqao_csv_load (lprof, "lprof_categorization.csv", reading->job);
  g_autoptr (PfoMaqaoSheet) sheet = pfo_maqao_sheet_new ();

  if (!pfo_job_report (reading->job, (double) index / layout->lprof->len, _ ("Reading"), error))
    return FALSE;
  if (functions == NULL)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("%s cannot be read"), FUNCTIONS_CSV);
      return FALSE;
    }

  /* The page's runs are these only where it has as many. */
  describe_run (sheet, page, page != NULL && page->runs->len == layout->lprof->len ? index : G_MAXUINT, summary);
  pfo_maqao_read_run_folder (sheet, run_folder, reading->job);
  if (layout->is_stability || (pfo_maqao_run (sheet, 0)->name == NULL && layout->lprof->len > 1))
    {
      g_autofree char *name = g_path_get_basename (layout->is_stability ? lprof : run_folder);

      pfo_maqao_run (sheet, 0)->name = pfo_maqao_sheet_keep (sheet, name);
    }
  sheet->has_siblings = layout->lprof->len > 1;
  pfo_maqao_lprof_fill (sheet, &(PfoMaqaoTables){ functions, loops, categories, outline }, reading);
  if (!pfo_maqao_build_runs (sheet, reading, error))
    return FALSE;

  PfoRun *run = reading->report->runs->pdata[reading->report->runs->len - 1];
  g_auto (PfoMaqaoDetails) details;

  if (layout->is_stability)
    run->name = pfo_run_intern (run, "stability", -1);
  pfo_maqao_details_init (&details, sheet, run, reading->job);
  if (summary != NULL)
    pfo_maqao_add_threads (&details, summary, lprof);
  add_analysis (layout, run_folder, index == 0, &details, reading);
  if (!pfo_maqao_add_chain_file (&details, lprof))
    pfo_report_warn (reading->report,
                     _ ("The file of call chains does not fit the table of functions, and was left out."));
  return TRUE;
}

static gboolean
read_tables (const Layout *layout, PfoReading *reading, GError **error)
{
  g_autofree char *hierarchy = g_build_filename (layout->root, "static_data", "hierarchy", NULL);
  g_autofree char *sources = g_build_filename (layout->root, "static_data", "sources", NULL);
  g_autoptr (PfoMaqaoOutline) outline = pfo_maqao_outline_new ();
  g_autoptr (PfoMaqaoSheet) page = layout->pages != NULL ? read_page (layout, reading, NULL) : NULL;

  if (page != NULL)
    pfo_maqao_outline_add_page (outline, page);
  pfo_maqao_outline_add_hierarchy (outline, hierarchy, reading->job);
  pfo_maqao_outline_add_options (outline, sources, reading->job);
  for (guint i = 0; i < layout->lprof->len; i++)
    {
      g_autofree char *name = g_filename_display_basename (layout->lprof->pdata[i]);
      g_autoptr (GError) failure = NULL;

      if (read_run (layout, i, page, outline, reading, &failure))
        continue;

      /* A job that ran out of time leaves its last run empty. */
      if (layout->lprof->len == 1 || !g_error_matches (failure, PFO_ERROR, PFO_ERROR_DAMAGED))
        {
          g_propagate_error (error, g_steal_pointer (&failure));
          return FALSE;
        }
      pfo_report_warn (reading->report, _ ("The run in %s was left out (%s)."), name, failure->message);
    }
  return TRUE;
}

static gboolean
read_folder (PfoReading *reading, GError **error)
{
  g_auto (Layout) layout;

  layout_init (&layout, reading->path);
  return layout.lprof->len > 0 || layout.pages == NULL ? read_tables (&layout, reading, error)
                                                       : read_pages_alone (&layout, reading, error);
}

const PfoReader pfo_maqao_folder_reader = { .name = "maqao-folder",
                                            .claims_folder = claims_folder,
                                            .read_folder = read_folder };
