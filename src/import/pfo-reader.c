#include "import/pfo-reader.h"

#include <glib/gi18n.h>

#include "import/pfo-source.h"

GBytes *
pfo_load_decoded (const char *path, const PfoJob *job, GError **error)
{
  g_autoptr (PfoSource) source = pfo_source_new_for_path (path, job, error);

  return source != NULL ? pfo_source_read_all (source, error) : NULL;
}

void
pfo_skipped_add (PfoSkipped *skipped, const PfoLines *lines)
{
  if (skipped->count++ == 0)
    skipped->first_line = pfo_lines_get_number (lines);
}

void
pfo_skipped_warn (const PfoSkipped *skipped, PfoReading *reading)
{
  if (skipped->count > 0)
    pfo_report_warn (reading->report,
                     ngettext ("%lu damaged record was skipped, at line %lu.",
                               "%lu damaged records were skipped, the first at line %lu.", skipped->count),
                     (gulong) skipped->count, (gulong) skipped->first_line);
}
