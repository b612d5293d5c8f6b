#include "import/maqao/pfo-maqao-prose.h"

#include "import/maqao/pfo-maqao-listing.h"
#include "import/maqao/pfo-maqao-markup.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <string.h>

#define MAX_GLOBAL_ROWS 1024

typedef enum
{
  ELSEWHERE,
  IN_GLOBALS,
  IN_SUMMARY,
  IN_LOOP_TABLE,
  IN_LOOP_PAGE,
} Part;

struct PfoMaqaoProse
{
  PfoMaqaoAnalysis *analysis;
  Part part;
  PfoMaqaoLoop *loop;
  gint64 loop_id;      /* of a loop's page, until it names the module */
  GPtrArray *headings; /* of the table that is being read */
  guint first_figure;  /* of those; 0 where another table has given the analysis its headings */
  PfoAdvice *check;    /* whose explanation comes next */

  /* A paragraph of CQA's: its text, details and workaround. */
  const char *title;
  GString *pieces[3];
  guint piece;
};

PfoMaqaoProse *
pfo_maqao_prose_new (PfoMaqaoAnalysis *analysis)
{
  PfoMaqaoProse *prose = g_new0 (PfoMaqaoProse, 1);

  prose->analysis = analysis;
  prose->headings = g_ptr_array_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (prose->pieces); i++)
    prose->pieces[i] = g_string_new (NULL);
  return prose;
}

static void
end_paragraph (PfoMaqaoProse *prose)
{
  if (prose->title != NULL)
    pfo_maqao_analysis_add_paragraph (prose->analysis, prose->loop, prose->title, prose->pieces[0]->str,
                                      prose->pieces[1]->str, prose->pieces[2]->str);
  for (gsize i = 0; i < G_N_ELEMENTS (prose->pieces); i++)
    g_string_truncate (prose->pieces[i], 0);
  prose->title = NULL;
  prose->piece = 0;
}

void
pfo_maqao_prose_finish (PfoMaqaoProse *prose)
{
  end_paragraph (prose);
  for (gsize i = 0; i < G_N_ELEMENTS (prose->pieces); i++)
    g_string_free (prose->pieces[i], TRUE);
  g_ptr_array_unref (prose->headings);
  g_free (prose);
}

static GPtrArray *
keep_cells (PfoMaqaoAnalysis *analysis, GPtrArray *kept, const GPtrArray *cells, guint first, gboolean only_filled)
{
  g_ptr_array_set_size (kept, 0);
  for (guint i = first; i < MIN (cells->len, PFO_LIMIT_RUNS); i++)
    if (!only_filled || *pfo_cells_get (cells, i) != '\0')
      g_ptr_array_add (kept, (gpointer) pfo_maqao_analysis_keep (analysis, cells->pdata[i]));
  return kept;
}

/* `►Loop 4 - measure+`, `○Loop 4` or `►156+`. Leaves `*text` after the number. */
static gboolean
scan_loop_id (const char **text, gint64 *id)
{
  guint64 number;

  if (!pfo_scan_literal (text, "►") && !pfo_scan_literal (text, "▼"))
    pfo_scan_literal (text, "○");
  pfo_scan_literal (text, "Loop ");
  if (!pfo_scan_u64 (text, &number) || number > G_MAXINT)
    return FALSE;
  *id = (gint64) number;
  return TRUE;
}

static const char *
get_cell (const PfoMaqaoProse *prose, const GPtrArray *cells, const char *heading)
{
  guint column;

  return g_ptr_array_find_with_equal_func (prose->headings, heading, g_str_equal, &column)
             ? pfo_cells_get (cells, column)
             : "";
}

static void
read_loop_row (PfoMaqaoProse *prose, const GPtrArray *cells)
{
  PfoMaqaoAnalysis *analysis = prose->analysis;
  const char *first = pfo_cells_get (cells, 0), *location = get_cell (prose, cells, "Source Location");
  const char *dash = strstr (location, " -");
  g_autofree char *module = g_strdup (get_cell (prose, cells, "Module"));
  PfoMaqaoLoop *loop;
  gint64 id;

  if (cells->len < 3 || !scan_loop_id (&first, &id))
    return;
  /* The Loops page has `module - file:lines` in one cell. */
  if (*module == '\0')
    {
      g_free (module);
      module = dash != NULL ? g_strndup (location, dash - location) : g_strdup (location);
      location = dash != NULL ? pfo_skip_blanks (dash + 2) : "";
    }
  loop = pfo_maqao_analysis_ensure_loop (analysis, module, id);
  for (guint i = 0; i < prose->headings->len; i++)
    pfo_maqao_loop_set_figure (loop, prose->headings->pdata[i], pfo_cells_get (cells, i));
  if (prose->first_figure == 0)
    return;
  loop->function = pfo_maqao_analysis_keep (analysis, get_cell (prose, cells, "Source Function"));
  loop->level = pfo_maqao_analysis_keep (analysis, get_cell (prose, cells, "Level"));
  loop->source = pfo_maqao_sheet_parse_ranges (analysis->store, location, NULL);
  loop->cells =
      keep_cells (analysis, loop->cells != NULL ? loop->cells : g_ptr_array_new (), cells, prose->first_figure, FALSE);
}

static void
open_loop_table (PfoMaqaoProse *prose, const GPtrArray *cells)
{
  PfoMaqaoAnalysis *analysis = prose->analysis;

  prose->part = IN_LOOP_TABLE;
  prose->first_figure = 0;
  keep_cells (analysis, prose->headings, cells, 0, FALSE);
  if (analysis->headings->len > 0
      || !g_ptr_array_find_with_equal_func (prose->headings, "Source Function", g_str_equal, &prose->first_figure))
    return;
  keep_cells (analysis, analysis->headings, cells, ++prose->first_figure, FALSE);
}

/* `[ 2.40 / 3 ] Most of time …` */
static gboolean
scan_check (const char **text, double *score, double *most)
{
  return pfo_scan_literal (text, "[ ") && pfo_scan_decimal (text, score) && pfo_scan_literal (text, " / ")
         && pfo_scan_decimal (text, most) && pfo_scan_literal (text, " ] ");
}

/* From 2.21 the figures stand in a sentence: `Execution Time: 91 % - Vectorization Ratio: 33.33 %`. */
static const char *
find_figure (const PfoMaqaoProse *prose, const GPtrArray *cells, const char *words, const char *heading)
{
  const char *found = strstr (pfo_cells_get (cells, 1), words);

  return found != NULL ? found + strlen (words) : get_cell (prose, cells, heading);
}

static void
read_summary_loop (PfoMaqaoProse *prose, const GPtrArray *cells, const char *rest, gint64 id)
{
  g_autofree char *module = g_strdup (pfo_scan_literal (&rest, " - ") ? rest : get_cell (prose, cells, "Module"));
  const char *coverage = find_figure (prose, cells, "Execution Time: ", "Coverage (%)");
  double share;

  if (g_str_has_suffix (module, "+") || g_str_has_suffix (module, "–"))
    module[strlen (module) - (g_str_has_suffix (module, "+") ? 1 : strlen ("–"))] = '\0';
  prose->loop = pfo_maqao_analysis_ensure_loop (prose->analysis, module, id);
  if (isnan (prose->loop->coverage) && pfo_scan_decimal (&coverage, &share))
    prose->loop->coverage = share;
  pfo_maqao_loop_set_figure (prose->loop, "Vectorization Ratio (%)",
                             find_figure (prose, cells, "Vectorization Ratio: ", "Vectorization Ratio (%)"));
}

static void
read_summary_line (PfoMaqaoProse *prose, const GPtrArray *cells)
{
  const char *first = pfo_cells_get (cells, 0);
  gint64 id;

  if (g_str_equal (first, "Loop ID"))
    keep_cells (prose->analysis, prose->headings, cells, 0, FALSE);
  else if (cells->len > 1 && scan_loop_id (&first, &id))
    read_summary_loop (prose, cells, first, id);
  else if (cells->len == 1 && prose->check != NULL && !g_str_has_prefix (first, "▼"))
    prose->check->remedy = pfo_maqao_analysis_keep (prose->analysis, first);
  for (guint i = 0; prose->loop != NULL && i < cells->len; i++)
    if (strstr (cells->pdata[i], "[SA] ") != NULL || strstr (cells->pdata[i], "[DA] ") != NULL)
      pfo_maqao_analysis_add_issue (prose->analysis, prose->loop, strchr (cells->pdata[i], '['));
  prose->check = NULL;
}

/* Returns whether the line belongs to a paragraph of advice. */
static gboolean
read_paragraph_line (PfoMaqaoProse *prose, const GPtrArray *cells)
{
  static const char *const other_titles[] = { "Type of elements and instruction set",
                                              "Arithmetic intensity",
                                              "General properties",
                                              "Matching between your loop (in the source code) and the binary loop",
                                              "gain",
                                              "potential",
                                              "hint",
                                              "expert",
                                              NULL };
  const char *text = pfo_cells_get (cells, 0);

  if (cells->len > 1 || g_strv_contains (other_titles, text) || pfo_maqao_is_advice_title (text))
    {
      end_paragraph (prose);
      if (cells->len == 1 && pfo_maqao_is_advice_title (text))
        prose->title = pfo_maqao_analysis_keep (prose->analysis, text);
    }
  else if (g_str_equal (text, "Details") || g_str_equal (text, "Workaround"))
    prose->piece = text[0] == 'D' ? 1 : 2;
  else if (prose->title != NULL)
    g_string_append_c (g_string_append (prose->pieces[prose->piece], text), '\n');
  return prose->title != NULL;
}

static void
read_loop_page_line (PfoMaqaoProse *prose, const GPtrArray *cells)
{
  PfoMaqaoAnalysis *analysis = prose->analysis;
  const char *first = pfo_cells_get (cells, 0);

  for (guint i = 0; i < cells->len; i++)
    {
      const char *cell = cells->pdata[i];

      if (prose->loop == NULL && pfo_scan_literal (&cell, "Module: "))
        prose->loop = pfo_maqao_analysis_ensure_loop (analysis, cell, prose->loop_id);
      else if (prose->loop != NULL && prose->loop->source.file == NULL && pfo_scan_literal (&cell, "Source: "))
        prose->loop->source = pfo_maqao_sheet_parse_ranges (analysis->store, cell, NULL);
      else if (prose->loop != NULL && pfo_scan_literal (&cell, "Coverage: "))
        pfo_scan_decimal (&cell, &prose->loop->coverage);
    }
  if (prose->loop == NULL || read_paragraph_line (prose, cells))
    return;
  /* An inner loop's instructions start with its id in brackets. */
  if (first[0] == '(' && strstr (first, ") 0x") != NULL)
    first = strstr (first, ") 0x") + 2;
  if (pfo_maqao_listing_add (prose->loop->listing, analysis->store, first, "", pfo_skip_blanks (pfo_skip_word (first)))
      || pfo_maqao_analysis_add_source_line (analysis, first))
    return;
  if (cells->len == 2 && g_str_equal (first, "Function") && prose->loop->function == NULL)
    prose->loop->function = pfo_maqao_analysis_keep (analysis, cells->pdata[1]);
  else if (cells->len == 2)
    pfo_maqao_loop_set_figure (prose->loop, first, cells->pdata[1]);
}

static void
enter (PfoMaqaoProse *prose, Part part)
{
  end_paragraph (prose);
  prose->part = part;
  prose->loop = NULL;
  prose->check = NULL;
}

/* Returns whether the line only tells where in a page the reader is. */
static gboolean
follow_page (PfoMaqaoProse *prose, const GPtrArray *cells)
{
  PfoMaqaoAnalysis *analysis = prose->analysis;
  const char *first = pfo_cells_get (cells, 0), *rest = first;
  double score, most;
  guint64 number;

  if (pfo_scan_literal (&rest, "OV - ") || g_str_equal (first, "MAQAO"))
    {
      enter (prose, ELSEWHERE);
      if (strstr (rest, " - ") != NULL)
        analysis->store->application =
            g_string_chunk_insert_len (analysis->store->strings, rest, strstr (rest, " - ") - rest);
    }
  else if (g_str_has_prefix (first, "Global Metrics")
           || (prose->part == ELSEWHERE && g_str_equal (first, "Total Time (s)")))
    {
      enter (prose, IN_GLOBALS);
      return cells->len == 1;
    }
  else if ((g_str_equal (first, "Loop id") && g_str_equal (pfo_cells_get (cells, 1), "Source Location"))
           || (g_str_equal (first, "ID") && g_str_equal (pfo_cells_get (cells, 2), "Source Location")))
    {
      enter (prose, IN_LOOP_TABLE);
      open_loop_table (prose, cells);
    }
  else if (scan_check (&rest, &score, &most))
    {
      enter (prose, IN_SUMMARY);
      prose->check = pfo_maqao_analysis_add_check (analysis, NULL, score, most, rest);
    }
  else if (prose->part == ELSEWHERE && first[0] == 'r' && (rest = first + 1, pfo_scan_u64 (&rest, &number))
           && number == analysis->run_names->len && number < PFO_LIMIT_RUNS && pfo_scan_literal (&rest, ": "))
    g_ptr_array_add (analysis->run_names, (gpointer) pfo_maqao_analysis_keep (analysis, rest));
  else
    return FALSE;
  return TRUE;
}

static void
add_cells (PfoMaqaoProse *prose, const GPtrArray *cells)
{
  PfoMaqaoAnalysis *analysis = prose->analysis;

  if (follow_page (prose, cells))
    return;
  for (guint i = 0; i < MIN (cells->len, 2); i++)
    {
      const char *cell = cells->pdata[i];

      if (pfo_scan_literal (&cell, "Loop Id: ") && scan_loop_id (&cell, &prose->loop_id))
        enter (prose, IN_LOOP_PAGE);
    }
  if (g_str_equal (pfo_cells_get (cells, 0), "Loop ID"))
    enter (prose, IN_SUMMARY);

  if (prose->part == IN_GLOBALS && cells->len > 1 && analysis->globals->len < MAX_GLOBAL_ROWS)
    g_ptr_array_add (analysis->globals, keep_cells (analysis, g_ptr_array_new (), cells, 0, TRUE));
  else if (prose->part == IN_SUMMARY)
    read_summary_line (prose, cells);
  else if (prose->part == IN_LOOP_TABLE)
    read_loop_row (prose, cells);
  else if (prose->part == IN_LOOP_PAGE)
    read_loop_page_line (prose, cells);
}

/* Turns each run of two or more spaces into a tab. */
static void
restore_tabs (char *text)
{
  char *to = text;

  for (const char *from = text; *from != '\0'; to++)
    {
      gsize n_spaces = strspn (from, " ");

      *to = n_spaces > 1 ? '\t' : *from;
      from += MAX (n_spaces, 1);
    }
  *to = '\0';
}

void
pfo_maqao_prose_add_text (PfoMaqaoProse *prose, const char *line)
{
  g_autofree char *copy = g_strdup (pfo_skip_blanks (line));
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  /* Source and assembly keep their spacing. */
  if (prose->part == IN_LOOP_PAGE && (g_ascii_isdigit (copy[0]) || copy[0] == '('))
    g_ptr_array_add (cells, copy);
  else
    {
      if (strchr (copy, '\t') == NULL && strstr (copy, "[SA] ") == NULL)
        restore_tabs (copy);
      pfo_cells_split (cells, copy, '\t');
    }
  add_cells (prose, cells);
}

static void
feed_line (const PfoMaqaoLine *line, gpointer prose)
{
  add_cells (prose, line->cells);
}

gboolean
pfo_maqao_prose_read (PfoMaqaoAnalysis *analysis, GBytes *html, const PfoJob *job, GError **error)
{
  PfoMaqaoProse *prose = pfo_maqao_prose_new (analysis);
  gboolean is_read = pfo_maqao_markup_walk (html, feed_line, prose, job, error);

  pfo_maqao_prose_finish (prose);
  return is_read;
}

void
pfo_maqao_prose_read_file (PfoMaqaoAnalysis *analysis, const char *folder, const char *name, const PfoJob *job)
{
  PfoMaqaoProse *prose = pfo_maqao_prose_new (analysis);

  pfo_maqao_markup_walk_file (folder, name, feed_line, prose, job);
  pfo_maqao_prose_finish (prose);
}

gboolean
pfo_maqao_prose_is_telling (const char *line)
{
  const char *text = pfo_skip_blanks (line);
  double score, most;

  return ((g_str_has_prefix (text, "Loop id") || g_str_has_prefix (text, "ID"))
          && strstr (text, "Source Location") != NULL && strstr (text, "Source Function") != NULL)
         || g_str_has_prefix (text, "Time in analyzed loops (%)") || g_str_has_prefix (text, "Time in loops (%)")
         || (g_str_has_prefix (text, "Loop ID") && strstr (text, "Penalty Score") != NULL)
         || (strstr (text, "Loop Id: ") != NULL && strstr (text, "Module: ") != NULL)
         || (scan_check (&text, &score, &most) && g_str_has_prefix (text, "Application profile"));
}
