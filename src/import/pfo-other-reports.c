#include "import/pfo-other-reports.h"

#include <glib/gi18n.h>
#include <string.h>

#include "import/perf/pfo-perf-mend.h"
#include "import/perf/pfo-perf-readers.h"
#include "import/perf/pfo-perf-stat-line.h"
#include "import/pfo-scan.h"
#include "import/tables/pfo-sheet-heading.h"
#include "import/tables/pfo-sheet.h"
#include "import/pfo-sniff.h"
#include "import/stacks/pfo-stacks.h"

/* Nobody pastes more, and a larger file is not worth a second pass. */
#define MAX_PASTE_BYTES ((gsize) 16 << 20)

static gboolean
is_stack (const char *line)
{
  const char *part = strchr (line, ';');
  const char *count = part != NULL ? strrchr (part, ' ') : NULL;

  return count != NULL && part[1] != ' ' && count[-1] != ';' && count[1] != '\0'
         && count[1 + strspn (count + 1, "0123456789")] == '\0';
}

static gboolean
is_table_heading (const char *line)
{
  if (strchr (line, ':') != NULL || strpbrk (line, ",;\t|") == NULL || pfo_sniff_opening (line) != NULL)
    return FALSE;

  g_autoptr (PfoSheetHeading) heading = pfo_sheet_heading_parse (line);

  return heading != NULL;
}

static gboolean
is_json_profile (const char *line)
{
  line = pfo_skip_blanks (line);
  return (*line == '{' || *line == '"')
         && (strstr (line, "\"functionName\"") != NULL || strstr (line, "\"frames\"") != NULL);
}

static gboolean
begins_with_percent (const char *line)
{
  line = pfo_skip_blanks (line);
  return g_ascii_isdigit (*line) && line[strspn (line, "0123456789.,")] == '%';
}

static void
note (PfoOtherReports *others, PfoOtherKind kind, guint64 number)
{
  if (others->first_line[kind] == 0)
    others->first_line[kind] = number;
}

void
pfo_other_reports_watch (PfoOtherReports *others, const PfoReader *reader, const char *line, guint64 number)
{
  gboolean starts_paragraph = !others->is_within_paragraph;

  others->is_within_paragraph = *line != '\0';
  if (reader != &pfo_perf_report_reader && reader != &pfo_perf_diff_reader && reader != &pfo_perf_stat_reader
      && begins_with_percent (line) && pfo_perf_is_row_or_heading (line))
    note (others, PFO_OTHER_TITLED, number);
  if (reader != NULL && reader->opens_report == NULL && pfo_perf_is_stat_line (line))
    note (others, PFO_OTHER_TITLED, number);
  if (*line == '\0' || *line == '\t' || *line == '#' || g_ascii_isdigit (*line))
    return;
  if (reader != NULL && is_json_profile (line))
    note (others, PFO_OTHER_JSON, number);
  if (*line == ' ')
    return;
  if ((reader != &pfo_folded_reader || others->is_past_readers) && is_stack (line))
    {
      /* One such line may be a sentence or a command. */
      if (others->last_stack_line != 0 && number - others->last_stack_line <= 2)
        note (others, PFO_OTHER_STACKS, others->last_stack_line);
      others->last_stack_line = number;
    }
  else if (pfo_is_prompt (line))
    others->is_within_paragraph = FALSE;
  else if (starts_paragraph && reader != &pfo_sheet_reader && others->first_line[PFO_OTHER_TABLE] == 0
           && (reader != &pfo_perf_report_reader || strstr (line, "Symbol") == NULL) && is_table_heading (line))
    note (others, PFO_OTHER_TABLE, number);
}

void
pfo_other_reports_warn (const PfoOtherReports *others, PfoReport *report)
{
  static const char *const warnings[] = {
    [PFO_OTHER_STACKS] = N_ ("The folded stacks near line %lu were left out; open them on their own."),
    [PFO_OTHER_TABLE] = N_ ("The table near line %lu was left out; open it on its own."),
    [PFO_OTHER_JSON] = N_ ("The JSON profile near line %lu was left out; open it on its own."),
    [PFO_OTHER_TITLED] = N_ ("The report near line %lu was left out; open it on its own."),
  };

  for (guint kind = 0; kind < PFO_N_OTHER_KINDS; kind++)
    if (others->first_line[kind] != 0)
      pfo_report_warn (report, _ (warnings[kind]), (gulong) others->first_line[kind]);
}

void
pfo_other_reports_warn_beside_json (PfoReading *reading, GBytes *input)
{
  if (g_bytes_get_size (input) > MAX_PASTE_BYTES)
    return;

  g_autoptr (PfoLines) lines = pfo_lines_new_for_bytes (input, reading->job);
  PfoOtherReports others = { 0 };

  for (PfoLine line; pfo_lines_next (lines, &line);)
    {
      if (strchr ("{}[]\"", *pfo_skip_blanks (line.text)) == NULL && pfo_sniff_opening (line.text) != NULL)
        note (&others, PFO_OTHER_TITLED, pfo_lines_get_number (lines));
      pfo_other_reports_watch (&others, NULL, line.text, pfo_lines_get_number (lines));
    }
  pfo_other_reports_warn (&others, reading->report);
}
