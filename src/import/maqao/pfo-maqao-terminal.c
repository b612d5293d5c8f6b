/* What `maqao oneview of=text` prints: boxed sections, with the ten hottest functions in a table of `|` cells. */
#include "import/maqao/pfo-maqao-build.h"
#include "import/maqao/pfo-maqao-facts.h"
#include "import/maqao/pfo-maqao-headings.h"
#include "import/maqao/pfo-maqao.h"
#include "import/pfo-cells.h"
#include "import/pfo-scan.h"

#include <glib/gi18n.h>
#include <string.h>

#define TOP_ROWS 10

static gboolean
is_heading (const char *line)
{
  return g_str_has_prefix (pfo_skip_blanks (line), "Function ") && strstr (line, "| Module ") != NULL
         && strstr (line, "| Coverage") != NULL;
}

static gboolean
opens_report (const char *line)
{
  return is_heading (line) || (*pfo_skip_blanks (line) == '+' && strstr (line, "-  Experiment Summary ") != NULL);
}

static int
sniff (const PfoHead *head)
{
  for (guint i = 0; i < head->n_lines; i++)
    if (is_heading (head->lines[i].text) || strstr (head->lines[i].text, "ONE-View report generation") != NULL)
      return PFO_SCORE_STRONG;
  return PFO_SCORE_NONE;
}

static void
read_fact (PfoMaqaoSheet *sheet, char *line)
{
  char *colon = strchr (line, ':');

  if (colon == NULL || pfo_maqao_run (sheet, 0)->facts->len > PFO_LIMIT_COLUMNS)
    return;
  *colon = '\0';
  pfo_maqao_note (sheet, 0, pfo_trim (line), pfo_trim (colon + 1));
}

/* Counts from the right, since `operator|` is a name. */
static gboolean
read_row (PfoMaqaoSheet *sheet, GPtrArray *cells, char *line)
{
  char *bar = NULL;

  if (!g_str_has_suffix (g_strchomp (line), "|"))
    return FALSE;
  for (guint i = 0; i <= sheet->columns->len; i++)
    if ((bar = memrchr (line, '|', bar != NULL ? (gsize) (bar - line) : strlen (line))) == NULL)
      return FALSE;
  *bar = '\0';
  pfo_cells_split (cells, bar + 1, '|');

  PfoMaqaoRow *row = pfo_maqao_sheet_add_row (sheet, cells, 1);

  row->name = pfo_maqao_sheet_keep (sheet, pfo_trim (line));
  row->module = pfo_maqao_sheet_keep (sheet, cells->pdata[0]);
  return TRUE;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  g_autoptr (PfoMaqaoSheet) sheet = pfo_maqao_sheet_new ();
  g_autoptr (GPtrArray) cells = g_ptr_array_new ();
  PfoLine line;

  pfo_maqao_sheet_ensure_run (sheet, NULL);
  while (sheet->columns->len == 0 && pfo_lines_next (lines, &line))
    {
      if (!is_heading (line.text))
        {
          read_fact (sheet, line.text);
          continue;
        }
      pfo_cells_split (cells, line.text, '|');
      for (guint i = 2; i < MIN (cells->len, PFO_LIMIT_COLUMNS); i++)
        {
          PfoMaqaoColumn column = pfo_maqao_describe_heading (sheet, cells->pdata[i], 0);

          g_array_append_val (sheet->columns, column);
        }
    }
  if (sheet->columns->len == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                           _ ("This is MAQAO’s log, with no table of functions. Open the result folder that it names"));
      return FALSE;
    }
  while (pfo_lines_next (lines, &line))
    {
      const char *start = pfo_skip_blanks (line.text);

      if (*start != '\0' && *start != '-' && !read_row (sheet, cells, line.text))
        break;
    }
  if (sheet->rows->len >= TOP_ROWS)
    sheet->threshold = pfo_maqao_row_number (pfo_maqao_row (sheet, sheet->rows->len - 1),
                                             pfo_maqao_sheet_find_column (sheet, PFO_ROLE_SHARE, 0));
  return pfo_maqao_build_runs (sheet, reading, error);
}

const PfoReader pfo_maqao_terminal_reader = {
  .name = "maqao-terminal",
  .sniff = sniff,
  .read_lines = read_lines,
  .opens_report = opens_report,
};
