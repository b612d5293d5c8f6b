#include "model/pfo-report.h"

#include <glib/gi18n.h>

#include "model/pfo-limits.h"

PfoReport *
pfo_report_new (void)
{
  PfoReport *report = g_new0 (PfoReport, 1);

  report->runs = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref);
  report->warnings = g_ptr_array_new_with_free_func (g_free);
  return report;
}

void
pfo_report_free (PfoReport *report)
{
  g_ptr_array_unref (report->runs);
  g_ptr_array_unref (report->warnings);
  g_free (report);
}

PfoRun *
pfo_report_add_run (PfoReport *report, const char *format)
{
  PfoRun *run = pfo_run_new (format);

  g_ptr_array_add (report->runs, run);
  return run;
}

void
pfo_report_warn (PfoReport *report, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_autofree char *raw = g_strdup_vprintf (format, arguments);
  va_end (arguments);

  g_autofree char *warning = g_utf8_make_valid (raw, -1);

  if (!g_ptr_array_find_with_equal_func (report->warnings, warning, g_str_equal, NULL))
    g_ptr_array_add (report->warnings, g_steal_pointer (&warning));
}

gboolean
pfo_report_freeze (PfoReport *report, const PfoJob *job, GError **error)
{
  if (report->runs->len > PFO_LIMIT_RUNS)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("There are more runs than the limit of %d"), PFO_LIMIT_RUNS);
      return FALSE;
    }
  for (guint i = 0; i < report->runs->len; i++)
    if (!pfo_run_freeze (g_ptr_array_index (report->runs, i), job, error))
      return FALSE;
  return TRUE;
}
