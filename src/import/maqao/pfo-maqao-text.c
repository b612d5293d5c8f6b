/* A ONE View page as text: all of its markup stripped, copied from a browser, or saved from a spreadsheet. */
#include "import/maqao/pfo-maqao-alone.h"
#include "import/maqao/pfo-maqao-page.h"
#include "import/maqao/pfo-maqao-prose.h"
#include "import/maqao/pfo-maqao-spaced.h"
#include "import/maqao/pfo-maqao.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <glib/gi18n.h>
#include <string.h>

/* How the cells are separated, which only the table's headings tell. */
typedef struct
{
  char separator;
  guint spaces; /* how many stand for each tab, where an editor replaced them */
} Layout;

static gboolean
is_table_heading (const char *line, Layout *layout)
{
  const char *p = line + (*line == '"');

  if (!pfo_scan_literal (&p, "Name"))
    return FALSE;
  p += *p == '"';
  *layout = (Layout){ *p == ' ' ? '\t' : *p, (guint) strspn (p, " ") };
  if (*p == '\0' || strchr ("\t ,;", *p) == NULL)
    return FALSE;
  p += MAX (layout->spaces, 1);
  p += *p == '"';
  return pfo_scan_literal (&p, "Module") && (strstr (p, "Coverage") != NULL || strstr (p, "w.r.t. Wall Time") != NULL);
}

static gboolean
is_title (const char *line)
{
  return g_str_has_prefix (line, "OV - ") || g_str_equal (line, "MAQAO");
}

static gboolean
opens_report (const char *line)
{
  Layout layout;

  return (line[0] == 'O' || line[0] == 'M' || line[0] == 'N' || line[0] == '"')
         && (is_title (line) || is_table_heading (line, &layout));
}

static int
sniff (const PfoHead *head)
{
  int score = PFO_SCORE_NONE;
  Layout layout;

  for (guint i = 0; i < head->n_lines; i++)
    {
      const char *line = head->lines[i].text;

      if (is_table_heading (line, &layout) || g_str_has_prefix (line, "ASM Fct ID")
          || pfo_maqao_prose_is_telling (line))
        return PFO_SCORE_STRONG;
      if (g_str_has_prefix (line, "OV - ")
          || (g_str_equal (line, "MAQAO") && i + 1 < head->n_lines && g_str_equal (head->lines[i + 1].text, "Global")))
        score = PFO_SCORE_WEAK;
    }
  return score;
}

/* Whether each tab became the same run of spaces, which keeps empty cells. Padding to tab stops can look so in a short
 * line. */
static gboolean
is_evenly_spaced (const char *heading, guint spaces, guint n_headings)
{
  guint n_gaps = 0;

  for (const char *p = strstr (heading, "  "); p != NULL && *pfo_skip_blanks (p) != '\0';
       p = strstr (pfo_skip_blanks (p), "  "), n_gaps++)
    if (strspn (p, " ") != spaces)
      return FALSE;
  return n_gaps + 1 == n_headings && (n_gaps > 5 || (n_gaps > 1 && spaces > 2));
}

static void
split (GPtrArray *cells, char *line, const Layout *layout)
{
  if (layout->spaces > 0)
    {
      char *to = line;

      for (const char *from = line; *from != '\0'; to++)
        {
          guint n = 0;

          while (n < layout->spaces && from[n] == ' ')
            n++;
          *to = n == layout->spaces ? '\t' : *from;
          from += n == layout->spaces ? n : 1;
        }
      *to = '\0';
    }
  if (layout->separator == '\t' && line[0] != '"')
    pfo_cells_split (cells, line, '\t');
  else
    pfo_cells_split_quoted (cells, line, layout->separator);
}

/* Gathers the lines up to the table's headings, which come last. */
static gboolean
read_preamble (PfoLines *lines, GPtrArray *preamble, Layout *layout, GError **error)
{
  gsize size = 0;

  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      if (*pfo_skip_blanks (line.text) == '\0')
        continue;
      if ((size += line.length + 4 * sizeof (char *)) > PFO_LIMIT_LINE_BYTES)
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The text before the table is past the limit of %u MiB"),
                       (guint) (PFO_LIMIT_LINE_BYTES >> 20));
          return FALSE;
        }
      g_ptr_array_add (preamble, g_strdup (line.text));
      if (is_table_heading (line.text, layout))
        return TRUE;
    }
  *layout = (Layout){ '\t' };
  return TRUE;
}

static gboolean
starts_next_page (const char *line)
{
  return opens_report (line) || pfo_maqao_prose_is_telling (line) || g_str_has_prefix (line, "ASM Fct ID")
         || (g_str_has_prefix (line, "Run ") && strstr (line, "Number processes:") != NULL);
}

/* Returns what splits the rows, where the layout cannot. */
static PfoMaqaoSpaced *
feed_preamble (PfoMaqaoPage *page, const GPtrArray *preamble, const Layout *layout, PfoReading *reading)
{
  const char *heading = layout->spaces > 0 ? preamble->pdata[preamble->len - 1] : NULL;
  PfoMaqaoSpaced *spaced = heading != NULL ? pfo_maqao_spaced_new (heading) : NULL;
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();

  if (spaced != NULL && is_evenly_spaced (heading, layout->spaces, pfo_maqao_spaced_get_headings (spaced)->len))
    g_clear_pointer (&spaced, pfo_maqao_spaced_free);
  for (guint i = 0; i < preamble->len && pfo_job_check (reading->job, NULL); i++)
    {
      char *line = preamble->pdata[i];

      g_ptr_array_set_size (cells, 0);
      if (spaced == NULL)
        split (cells, line, layout);
      else if (line == heading)
        g_ptr_array_extend (cells, (GPtrArray *) pfo_maqao_spaced_get_headings (spaced), NULL, NULL);
      else if (g_str_has_prefix (line, "ASM Fct ID"))
        pfo_report_warn (reading->report, _ ("The tabs became spaces, so the source groups cannot be read and the "
                                             "functions have no source position."));
      else
        pfo_maqao_spaced_split_preamble (spaced, cells, line);
      pfo_maqao_page_add_line (page, &(PfoMaqaoLine){ .cells = cells, .exact_share = NAN });
    }
  return spaced;
}

/* Any other page may stand before the table of functions, or in its place. */
static PfoMaqaoAnalysis *
read_other_pages (const GPtrArray *preamble)
{
  PfoMaqaoAnalysis *analysis = pfo_maqao_analysis_new ();
  PfoMaqaoProse *prose = pfo_maqao_prose_new (analysis);

  for (guint i = 0; i < preamble->len; i++)
    pfo_maqao_prose_add_text (prose, preamble->pdata[i]);
  pfo_maqao_prose_finish (prose);
  return analysis;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (GPtrArray) preamble = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  g_autoptr (PfoMaqaoPage) page = pfo_maqao_page_new ();
  const PfoMaqaoLine parsed = { .cells = cells, .exact_share = NAN };
  PfoSkipped skipped = { 0 };
  Layout layout;

  if (!read_preamble (lines, preamble, &layout, error))
    return FALSE;

  g_autoptr (PfoMaqaoAnalysis) analysis = read_other_pages (preamble);
  g_autoptr (PfoMaqaoSpaced) spaced = feed_preamble (page, preamble, &layout, reading);

  if (!pfo_maqao_page_has_functions (page) && !pfo_maqao_analysis_is_empty (analysis))
    return pfo_maqao_build_pages (NULL, analysis, reading, error);
  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      if (*pfo_skip_blanks (line.text) == '\0')
        continue;
      if (starts_next_page (line.text))
        {
          pfo_lines_unread (lines);
          break;
        }
      if (spaced != NULL)
        pfo_maqao_spaced_split_row (spaced, cells, line.text);
      else
        split (cells, line.text, &layout);
      if (pfo_lines_is_unterminated (lines))
        pfo_maqao_page_cut_off (page, &parsed);
      else if (!pfo_maqao_page_add_line (page, &parsed))
        pfo_skipped_add (&skipped, lines);
    }

  g_autoptr (PfoMaqaoSheet) sheet = pfo_maqao_page_finish (page, reading->report, error);

  if (sheet == NULL)
    return FALSE;
  /* Many rows that do not fit mean that the headings were misread, and the others fit by chance. */
  if (spaced != NULL && skipped.count > sheet->rows->len / 4)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                   _ ("line %lu: the tabs between the cells became spaces, and the figures do not fill the columns. "
                      "Copy the page again, or open its HTML file"),
                   (gulong) skipped.first_line);
      return FALSE;
    }
  pfo_skipped_warn (&skipped, reading);
  return pfo_maqao_build_pages (sheet, analysis, reading, error);
}

const PfoReader pfo_maqao_text_reader = {
  .name = "maqao-text", .sniff = sniff, .read_lines = read_lines, .opens_report = opens_report
};
