/* One of LProf's CSV files, away from its folder. */
#include "import/maqao/pfo-maqao-build.h"
#include "import/maqao/pfo-maqao-lprof.h"
#include "import/maqao/pfo-maqao.h"

#include <glib/gi18n.h>
#include <string.h>

/* A spreadsheet may have moved or removed columns. */
static gboolean
is_heading (const char *line)
{
  return strstr (line, "function_name") != NULL && strstr (line, "time_p") != NULL && strpbrk (line, ";,\t") != NULL
         && (strstr (line, "module") != NULL || strstr (line, "function_id") != NULL);
}

static int
sniff (const PfoHead *head)
{
  for (guint i = 0; i < head->n_lines; i++)
    if (is_heading (head->lines[i].text))
      return PFO_SCORE_STRONG + 1;
  return PFO_SCORE_NONE;
}

static gboolean
read_lines (PfoReading *reading, PfoLines *lines, GError **error)
{
  for (PfoLine line; pfo_lines_next (lines, &line);)
    if (is_heading (line.text))
      {
        pfo_lines_unread (lines);
        break;
      }

  g_autoptr (PfoMaqaoCsv) csv = pfo_maqao_csv_read (lines, is_heading, error);
  g_autoptr (PfoMaqaoOutline) outline = pfo_maqao_outline_new ();
  g_autoptr (PfoMaqaoSheet) sheet = pfo_maqao_sheet_new ();

  if (csv == NULL)
    return FALSE;
  if (pfo_maqao_csv_has (csv, "loop_id"))
    {
      g_set_error_literal (
          error, PFO_ERROR, PFO_ERROR_UNSUPPORTED,
          _ ("This MAQAO table lists loops alone. Open its folder, which also has lprof_functions.csv"));
      return FALSE;
    }
  if (pfo_maqao_csv_has (csv, "nb_threads") && csv->rows->len > 0 && *pfo_maqao_csv_text (csv, 0, "nb_threads") == '\0')
    pfo_report_warn (reading->report, _ ("This table is of one thread. The whole run is in lprof_functions.csv."));
  pfo_maqao_sheet_ensure_run (sheet, NULL);
  pfo_maqao_lprof_fill (sheet, &(PfoMaqaoTables){ .functions = csv, .outline = outline }, reading);
  return pfo_maqao_build_runs (sheet, reading, error);
}

const PfoReader pfo_maqao_csv_reader = {
  .name = "maqao-csv", .sniff = sniff, .read_lines = read_lines, .opens_report = is_heading
};
