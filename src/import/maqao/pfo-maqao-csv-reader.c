/* One of LProf's CSV files, away from its folder. */
#include "import/maqao/pfo-maqao-build.h"
#include "import/maqao/pfo-maqao-lprof.h"
#include "import/maqao/pfo-maqao.h"

#include <glib/gi18n.h>
#include <string.h>

static char *
normalize (char *heading)
{
  for (char *p = heading; *p != '\0'; p++)
    *p = *p == ' ' ? '_' : g_ascii_tolower (*p);
  return heading;
}

/* In a spreadsheet, columns may have been moved, removed, or retitled as “Function Name”. */
static gboolean
is_heading (const char *text)
{
  if ((strstr (text, "unction") == NULL && strstr (text, "UNCTION") == NULL) || strpbrk (text, ";,\t") == NULL)
    return FALSE;

  g_autofree char *line = normalize (g_strndup (text, 4096));
  const char *share = strstr (line, "time_p");

  return strstr (line, "function_name") != NULL && share != NULL && strchr (";,\t\"_", share[strlen ("time_p")]) != NULL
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
  for (guint i = 0; i < csv->headings->len; i++)
    normalize (csv->headings->pdata[i]);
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
