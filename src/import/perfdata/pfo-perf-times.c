#include "import/perfdata/pfo-perf-times.h"

/* Merges two neighbouring sorted runs. Only the part where they overlap in time is moved. */
static void
merge_runs (PfoSample *samples, guint first, guint middle, guint end, GArray *scratch)
{
  const PfoSample *moved;
  guint right = middle;

  for (guint high = middle; first < high;)
    {
      guint probe = first + (high - first) / 2;

      if (samples[probe].time <= samples[middle].time)
        first = probe + 1;
      else
        high = probe;
    }
  g_array_set_size (scratch, 0);
  g_array_append_vals (scratch, samples + first, middle - first);
  moved = (const PfoSample *) scratch->data;
  for (guint left = 0; left < scratch->len;)
    samples[first++] = right < end && samples[right].time < moved[left].time ? samples[right++] : moved[left++];
}

/* perf empties the processors' buffers in turn, so the samples come in sorted runs that overlap only their neighbours.
 * A general sort would not profit from that. */
static void
sort_by_time (GArray *array, const PfoJob *job)
{
  PfoSample *samples = (PfoSample *) array->data;
  g_autoptr (GArray) starts = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (GArray) scratch = g_array_new (FALSE, FALSE, sizeof (PfoSample));
  const guint *start;
  guint n_runs;

  for (guint i = 0; i < array->len; i++)
    if (i == 0 || samples[i].time < samples[i - 1].time)
      g_array_append_val (starts, i);
  n_runs = starts->len;
  start = (const guint *) g_array_append_val (starts, array->len)->data;
  for (guint width = 1; width < n_runs && pfo_job_check (job, NULL); width *= 2)
    for (guint run = 0; run + width < n_runs; run += 2 * width)
      merge_runs (samples, start[run], start[run + width], start[MIN (run + 2 * width, n_runs)], scratch);
}

PfoPerfSpan
pfo_perf_times_settle (const PfoRun *run, const PfoPerfTasks *tasks, const PfoJob *job)
{
  PfoPerfSpan span = { G_MAXUINT64, 0 };

  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i];

      if (!profile->timed || profile->samples->len == 0)
        continue;
      sort_by_time (profile->samples, job);
      span.first = MIN (span.first, g_array_index (profile->samples, PfoSample, 0).time);
      span.last = MAX (span.last, g_array_index (profile->samples, PfoSample, profile->samples->len - 1).time);
    }
  pfo_perf_tasks_extend_span (tasks, &span.first, &span.last);
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i];
      PfoSample *samples = (PfoSample *) profile->samples->data;

      for (guint s = 0; s < profile->samples->len; s++)
        samples[s].time = profile->timed ? samples[s].time - span.first : 0;
    }
  return span;
}
