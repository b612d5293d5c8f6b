/* Puts a recording's samples in order of time. */
#pragma once

#include "import/perfdata/pfo-perf-tasks.h"

typedef struct
{
  guint64 first;
  guint64 last;
} PfoPerfSpan;

/* Sorts the samples of each timed profile, and counts their times from the start of the result, which is in the
 * recording's own time. It touches nothing of the run but its samples. */
PfoPerfSpan pfo_perf_times_settle (const PfoRun *run, const PfoPerfTasks *tasks, const PfoJob *job);
