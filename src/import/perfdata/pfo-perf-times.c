#include "import/perfdata/pfo-perf-times.h"

PfoPerfSpan
pfo_perf_times_settle (const PfoRun *run, const PfoPerfTasks *tasks, const PfoJob *job)
{
  PfoPerfSpan span = { G_MAXUINT64, 0 };

  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i];

      if (!profile->timed || profile->samples->len == 0)
        continue;
      /* perf empties the processors' buffers in turn. */
      pfo_samples_sort_by_time (profile->samples, job != NULL ? job->cancellable : NULL);
      span.first = MIN (span.first, pfo_samples_times (profile->samples)[0]);
      span.last = MAX (span.last, pfo_samples_times (profile->samples)[profile->samples->len - 1]);
    }
  pfo_perf_tasks_extend_span (tasks, &span.first, &span.last);
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i];
      guint64 *times = pfo_samples_times (profile->samples);

      for (guint s = 0; s < profile->samples->len; s++)
        times[s] = profile->timed ? times[s] - span.first : 0;
    }
  return span;
}
