/* When the threads of a recording ran and waited, and what that cost in speed-up. */
#pragma once

#include "analysis/pfo-scope.h"

/* In seconds; `start` and `end` count from the start of the run. */
typedef struct
{
  double start, end; /* of its first and last sign of life; NAN where it gave none */
  double waiting;    /* off the processor between them */
  double preempted;  /* the part of `waiting` in which it could have run */
} PfoThreadActivity;

/* `busy` and the three losses are in threads, and add up to `workers`. */
typedef struct
{
  guint workers;    /* the most threads that were alive at once */
  double seconds;   /* from the first sign of life to the last */
  double busy;      /* the mean number of running threads */
  double serial;    /* idle while the first thread ran alone */
  double imbalance; /* in the rest of the time, idle for having less work than the busiest */
  double waiting;   /* idle although as much work was left: locks, I/O, no free processor */
  double preempted; /* the mean number of threads that could have run, but found no free processor */
} PfoWaiting;

/* One for each thread of the run; free with g_free(). */
PfoThreadActivity *pfo_activity_by_thread (const PfoRun *run, const PfoProfile *profile);

/* Returns FALSE where the run has no context switches. A process that only starts others and waits for them, such as a
 * script's shell, is no worker. */
gboolean pfo_activity_get_waiting (const PfoRun *run, const PfoProfile *profile, PfoWaiting *waiting);

/* The mean over a run's repeats. Returns FALSE unless each has context switches. */
gboolean pfo_activity_get_mean_waiting (const PfoScope *scope, guint run, PfoWaiting *mean);
