/* Only files that are named here are opened. The dump of the environment, which may hold secrets, is not among them. */
#include "import/maqao/pfo-maqao-files.h"

#include "import/maqao/pfo-maqao-listing.h"
#include "import/maqao/pfo-maqao-prose.h"
#include "import/maqao/pfo-maqao-tree.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <glib/gi18n.h>
#include <string.h>

/* Percent of a run, below which advice, assembly and source are not worth their room in a study. */
#define HOT_SHARE 0.1

typedef struct
{
  PfoMaqaoAnalysis *analysis;
  PfoReading *reading;
  const char *root;
  guint n_unreadable;
  char *first_unreadable;
} Files;

static gboolean
is_file (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_REGULAR);
}

static void
note_unreadable (Files *files, const char *path)
{
  if (files->n_unreadable++ == 0)
    files->first_unreadable = g_filename_display_basename (path);
}

static void
warn_of_unreadable (Files *files)
{
  g_autofree char *name = files->first_unreadable;

  if (files->n_unreadable == 1)
    pfo_report_warn (files->reading->report, _ ("%s cannot be read, so its part of the analysis was left out."), name);
  else if (files->n_unreadable > 1)
    pfo_report_warn (files->reading->report,
                     ngettext ("%s and %u other file cannot be read, so their part of the analysis was left out.",
                               "%s and %u other files cannot be read, so their part of the analysis was left out.",
                               files->n_unreadable - 1),
                     name, files->n_unreadable - 1);
}

static PfoMaqaoNode *
load_tree (Files *files, const char *path)
{
  g_autoptr (GBytes) bytes = is_file (path) ? pfo_load_decoded (path, NULL, NULL) : NULL;
  PfoMaqaoNode *tree = bytes != NULL ? pfo_maqao_tree_parse (bytes) : NULL;

  if (tree == NULL && is_file (path))
    note_unreadable (files, path);
  return tree;
}

static const char *
get_text (const PfoMaqaoNode *node, const char *key)
{
  return pfo_maqao_node_get (node, key)->text;
}

static void
read_check (PfoMaqaoAnalysis *analysis, const PfoMaqaoNode *node)
{
  PfoAdvice *check =
      pfo_maqao_analysis_add_check (analysis, get_text (node, "name"), pfo_maqao_node_get (node, "score")->number,
                                    pfo_maqao_node_get (node, "max_score")->number, get_text (node, "text"));

  if (check != NULL && get_text (node, "desc") != NULL && *get_text (node, "desc") != '\0')
    check->remedy = pfo_maqao_analysis_keep (analysis, get_text (node, "desc"));
}

static void
read_issues (PfoMaqaoAnalysis *analysis, const PfoMaqaoNode *node)
{
  const PfoMaqaoNode *groups = pfo_maqao_node_get (node, "issues");
  double id = pfo_maqao_node_get (node, "id")->number;
  PfoMaqaoLoop *loop = id >= 0 && id <= G_MAXINT
                           ? pfo_maqao_analysis_ensure_loop (analysis, get_text (node, "module"), (gint64) id)
                           : NULL;

  for (guint g = 0; loop != NULL && g < pfo_maqao_node_count (groups); g++)
    {
      const PfoMaqaoNode *issues = pfo_maqao_node_get (pfo_maqao_node_at (groups, g), "issues");

      for (guint i = 0; i < pfo_maqao_node_count (issues); i++)
        if (get_text (pfo_maqao_node_at (issues, i), "analysis") != NULL)
          pfo_maqao_analysis_add_issue (analysis, loop, get_text (pfo_maqao_node_at (issues, i), "analysis"));
    }
}

static void
set_figures (PfoMaqaoLoop *loop, const PfoMaqaoCsv *csv, guint row)
{
  for (guint i = 0; i < csv->headings->len; i++)
    pfo_maqao_loop_set_figure (loop, csv->headings->pdata[i], pfo_cells_get (csv->rows->pdata[row], i));
}

void
pfo_maqao_read_summaries (PfoMaqaoAnalysis *analysis, const char *run_folder, PfoReading *reading)
{
  g_autoptr (PfoMaqaoCsv) expert = pfo_maqao_csv_load (run_folder, "expert_loops.csv", reading->job);
  g_autoptr (GPtrArray) missing = g_ptr_array_new_with_free_func (g_free);
  Files files = { analysis, reading };
  guint64 id;

  for (guint level = 0; level < 3; level++)
    {
      g_autofree char *path = g_strdup_printf ("%s/summary_%u.json", run_folder, level);
      g_autoptr (PfoMaqaoNode) tree = load_tree (&files, path);
      const PfoMaqaoNode *report = tree != NULL ? pfo_maqao_node_get (tree, "report") : NULL;

      if (!is_file (path))
        g_ptr_array_add (missing, g_path_get_basename (path));
      for (guint i = 0; report != NULL && i < pfo_maqao_node_count (report); i++)
        if (get_text (pfo_maqao_node_at (report, i), "module") != NULL)
          read_issues (analysis, pfo_maqao_node_at (report, i));
        else if (get_text (pfo_maqao_node_at (report, i), "text") != NULL)
          read_check (analysis, pfo_maqao_node_at (report, i));
    }
  /* Older versions write none of the three. */
  for (guint i = 0; missing->len < 3 && i < missing->len; i++)
    pfo_report_warn (reading->report, _ ("%s is missing, so its part of the analysis was left out."),
                     (char *) missing->pdata[i]);
  warn_of_unreadable (&files);

  for (guint row = 0; expert != NULL && row < expert->rows->len; row++)
    {
      const char *name = pfo_maqao_csv_text (expert, row, "ID");

      if (pfo_scan_literal (&name, "Loop ") && pfo_parse_u64 (name, &id) && id <= G_MAXINT)
        set_figures (pfo_maqao_analysis_ensure_loop (analysis, pfo_maqao_csv_text (expert, row, "Module"), (gint64) id),
                     expert, row);
    }
}

/* The file of the folder with the first of two suffixes that is there, or NULL. */
static char *
find_file (const Files *files, const char *folder, const char *stem, const char *suffix, const char *other_suffix)
{
  for (const char *const *end = (const char *const[]){ suffix, other_suffix, NULL };
       files->root != NULL && *end != NULL; end++)
    {
      g_autofree char *path = g_strconcat (files->root, "/", folder, stem, *end, NULL);

      if (is_file (path))
        return g_steal_pointer (&path);
    }
  return NULL;
}

static PfoMaqaoCsv *
load_table (Files *files, char *path, const char *heading)
{
  G_GNUC_UNUSED g_autofree char *owned = path;
  g_autoptr (PfoMaqaoCsv) csv = path != NULL ? pfo_maqao_csv_load (path, NULL, files->reading->job) : NULL;

  if (csv != NULL && pfo_maqao_csv_has (csv, heading))
    return g_steal_pointer (&csv);
  if (path != NULL)
    note_unreadable (files, path);
  return NULL;
}

static void
read_source (Files *files, const char *folder, const char *stem)
{
  g_autofree char *path = find_file (files, folder, stem, ".txt", NULL);
  g_autoptr (GBytes) bytes = path != NULL ? pfo_load_decoded (path, NULL, NULL) : NULL;
  gsize length = 0;
  const char *data = bytes != NULL ? g_bytes_get_data (bytes, &length) : NULL;
  g_autofree char *text = g_utf8_make_valid (length > 0 ? data : "", (gssize) length);

  /* Not through the line source, which would take the program's own text for quoting or colour codes. */
  for (char *line = text, *end; *line != '\0'; line = end)
    {
      end = line + strcspn (line, "\r\n");
      if (*end != '\0')
        *end++ = '\0';
      pfo_maqao_analysis_add_source_line (files->analysis, line);
    }
}

static void
read_paragraphs (Files *files, PfoMaqaoLoop *loop, const char *stem)
{
  static const char *const lists[] = { "gain", "potential", "hint" };
  g_autofree char *path = find_file (files, "static_data/cqa/", stem, "_text.json", "_text.lua");
  g_autoptr (PfoMaqaoNode) tree = path != NULL ? load_tree (files, path) : NULL;

  for (gsize l = 0; tree != NULL && l < G_N_ELEMENTS (lists); l++)
    {
      const PfoMaqaoNode *list =
          pfo_maqao_node_get (pfo_maqao_node_get (pfo_maqao_node_get (tree, "_cqa_text_report"), "AVG"), lists[l]);

      for (guint i = 0; i < pfo_maqao_node_count (list); i++)
        {
          const PfoMaqaoNode *entry = pfo_maqao_node_at (list, i);
          const char *title = get_text (entry, "title");

          /* The other hints describe the loop. */
          if (title != NULL && get_text (entry, "txt") != NULL
              && (pfo_maqao_is_advice_title (title) || get_text (entry, "workaround") != NULL))
            pfo_maqao_analysis_add_paragraph (files->analysis, loop, title, get_text (entry, "txt"),
                                              get_text (entry, "details"), get_text (entry, "workaround"));
        }
    }
}

static void
read_loop (Files *files, const char *module, gint64 id, gboolean is_hot, const char *pages)
{
  PfoMaqaoLoop *loop = pfo_maqao_analysis_ensure_loop (files->analysis, module, id);
  g_autofree char *stem = g_strdup_printf ("%s_%" G_GINT64_FORMAT, module, id);
  g_autofree char *page = g_strconcat ("loops/", stem, ".html", NULL);
  g_autoptr (PfoMaqaoCsv) figures = NULL, listing = NULL;
  char *path;

  if (loop->has_read_files)
    return;
  if (isnan (loop->figures[PFO_CQA_INSTRUCTIONS]))
    {
      /* 2.12 has no static_data, and calls the executable `binary`. */
      g_autofree char *old_stem = g_strdup_printf ("binary_%" G_GINT64_FORMAT, id);

      if ((path = find_file (files, "static_data/cqa/", stem, "_cqa.csv", NULL)) == NULL)
        path = find_file (files, "cqa/", g_strcmp0 (module, files->analysis->store->application) == 0 ? old_stem : stem,
                          "_cqa.csv", NULL);
      figures = load_table (files, path, "cycles L1");
    }
  /* A row for each path through the loop, then their mean. */
  if (figures != NULL && figures->rows->len > 0)
    {
      set_figures (loop, figures, figures->rows->len - 1);
      pfo_maqao_loop_set_figure (loop, "nb paths", pfo_maqao_csv_text (figures, 0, "nb paths"));
    }
  if (!(loop->has_read_files = is_hot))
    return;
  read_paragraphs (files, loop, stem);
  read_source (files, "static_data/sources/src_", stem);
  listing = load_table (files, find_file (files, "static_data/asm/", stem, ".csv", ".asm"), "insn");
  pfo_maqao_listing_add_table (loop->listing, files->analysis->store, listing);
  if (listing == NULL && pages != NULL)
    pfo_maqao_prose_read_file (files->analysis, pages, page, files->reading->job);
}

static void
read_function (Files *files, PfoMaqaoDetails *details, const PfoMaqaoRow *row)
{
  g_autofree char *stem = g_strdup_printf ("%s_%" G_GINT64_FORMAT, row->module, row->id);
  g_autoptr (PfoMaqaoCsv) csv =
      load_table (files, find_file (files, "static_data/asm/fct_", stem, ".csv", ".asm"), "insn");
  g_autoptr (GArray) listing = g_array_new (FALSE, FALSE, sizeof (PfoInstruction));

  read_source (files, "static_data/sources/fct_", stem);
  pfo_maqao_listing_add_table (listing, files->analysis->store, csv);
  pfo_maqao_details_add_listing (details, row->built, listing);
}

void
pfo_maqao_read_code (PfoMaqaoAnalysis *analysis, PfoMaqaoDetails *details, const char *root, const char *pages,
                     PfoReading *reading)
{
  const PfoRun *run = details->run;
  Files files = { analysis, reading, root };

  analysis->store->application = pfo_maqao_analysis_keep (analysis, details->sheet->application);
  for (PfoId id = 0; id < run->loops->len && pfo_job_check (reading->job, NULL); id++)
    {
      const char *module = pfo_run_get_module_name (run, pfo_run_loop (run, id)->function);

      if (module != NULL && strchr (module, '/') == NULL)
        read_loop (&files, module, pfo_loop_get_number (pfo_run_loop (run, id)),
                   pfo_columns_get (&details->profile->loops, PFO_ROLE_SHARE, id) >= HOT_SHARE, pages);
    }
  for (guint i = 0; root != NULL && i < details->sheet->rows->len && pfo_job_check (reading->job, NULL); i++)
    {
      const PfoMaqaoRow *row = pfo_maqao_row (details->sheet, i);

      if (!row->is_loop && row->built != PFO_NONE && strchr (row->module, '/') == NULL
          && pfo_columns_get (&details->profile->functions, PFO_ROLE_SHARE, row->built) >= HOT_SHARE)
        read_function (&files, details, row);
    }
  warn_of_unreadable (&files);
}
