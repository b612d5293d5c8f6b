#include "import/maqao/pfo-maqao-html.h"

#include "import/maqao/pfo-maqao-alone.h"
#include "import/maqao/pfo-maqao-markup.h"
#include "import/maqao/pfo-maqao-prose.h"
#include "import/maqao/pfo-maqao.h"

#include <glib/gi18n.h>
#include <string.h>

typedef struct
{
  PfoMaqaoPage *page;
  guint n_skipped;
} PageReader;

static void
feed_page (const PfoMaqaoLine *line, gpointer data)
{
  PageReader *reader = data;

  reader->n_skipped += !pfo_maqao_page_add_line (reader->page, line);
}

static gboolean
mentions (GBytes *html, const char *words)
{
  gsize length;
  const char *markup = g_bytes_get_data (html, &length);

  return length > 0 && memmem (markup, length, words, strlen (words)) != NULL;
}

PfoMaqaoSheet *
pfo_maqao_html_read_sheet (GBytes *html, PfoReading *reading, GError **error)
{
  g_autoptr (PfoMaqaoPage) page = pfo_maqao_page_new ();
  PageReader reader = { page };
  PfoMaqaoSheet *sheet;

  if (!pfo_maqao_markup_walk (html, feed_page, &reader, reading->job, error)
      || (sheet = pfo_maqao_page_finish (page, reading->report, error)) == NULL)
    return NULL;
  pfo_warn_of_damage (reading->report, reader.n_skipped);
  /* Only a tooltip tells. */
  if (sheet->runs->len > 1 && mentions (html, "eak scal") && !mentions (html, "trong scal"))
    sheet->scaling = "weak";
  if (mentions (html, "<body") && !mentions (html, "</body>") && !mentions (html, "</html>"))
    pfo_report_warn (reading->report, _ ("The page is cut off; the rows before the cut are shown."));
  return sheet;
}

static int
sniff (const PfoHead *head)
{
  const char *start = head->data + strspn (head->data, " \t\r\n");

  if (*start != '<')
    return PFO_SCORE_NONE;
  if (strstr (start, "<title>OV - ") != NULL)
    return PFO_SCORE_CERTAIN;
  return strstr (start, "tooltip-maqao") != NULL || strstr (start, "compared_functions_table") != NULL
             ? PFO_SCORE_STRONG
             : PFO_SCORE_NONE;
}

static gboolean
read_bytes (PfoReading *reading, GBytes *bytes, GError **error)
{
  g_autoptr (PfoMaqaoAnalysis) analysis = pfo_maqao_analysis_new ();
  g_autoptr (PfoMaqaoSheet) sheet = NULL;

  if (!mentions (bytes, "Functions and Loops</title>") && !pfo_maqao_prose_read (analysis, bytes, reading->job, error))
    return FALSE;
  if (pfo_maqao_analysis_is_empty (analysis) && (sheet = pfo_maqao_html_read_sheet (bytes, reading, error)) == NULL)
    return FALSE;
  return pfo_maqao_build_pages (sheet, analysis, reading, error);
}

const PfoReader pfo_maqao_html_reader = { .name = "maqao-html", .sniff = sniff, .read_bytes = read_bytes };
