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
pfo_reading_name_run (const PfoReading *reading, PfoRun *run, const char *name)
{
  const GPtrArray *runs = reading->report->runs;
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *unique = g_strdup (name);

  for (guint i = 0; i < runs->len; i++)
    if (((const PfoRun *) runs->pdata[i])->name != NULL)
      g_hash_table_add (taken, (gpointer) ((const PfoRun *) runs->pdata[i])->name);
  for (guint n = 2; g_hash_table_contains (taken, unique); n++)
    {
      g_free (unique);
      unique = g_strdup_printf ("%s (%u)", name, n);
    }
  run->name = pfo_run_intern (run, unique, -1);
}

void
pfo_reading_place_run (const PfoReading *reading, const PfoRun *run)
{
  pfo_labels_place_run (reading->labels, run, pfo_labels_get_place (reading->labels));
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

void
pfo_warn_of_damage (PfoReport *report, guint64 count)
{
  if (count > 0)
    pfo_report_warn (report, ngettext ("%lu damaged record was skipped.", "%lu damaged records were skipped.", count),
                     (gulong) count);
}

gboolean
pfo_check_event_count (gsize n_events, GError **error)
{
  if (n_events <= PFO_LIMIT_EVENTS)
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("A run has more than the limit of %d events"), PFO_LIMIT_EVENTS);
  return FALSE;
}
