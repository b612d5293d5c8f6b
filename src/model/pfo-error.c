#include "model/pfo-error.h"

G_DEFINE_QUARK (pfo_error, pfo_error)

gboolean
pfo_job_check (const PfoJob *job, GError **error)
{
  return job == NULL || !g_cancellable_set_error_if_cancelled (job->cancellable, error);
}

gboolean
pfo_job_report (const PfoJob *job, double fraction, const char *stage, GError **error)
{
  if (job != NULL && job->progress != NULL)
    job->progress (fraction, stage, job->progress_data);
  return pfo_job_check (job, error);
}
