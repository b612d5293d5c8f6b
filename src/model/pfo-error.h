#pragma once

#include <gio/gio.h>

#define PFO_ERROR (pfo_error_quark ())

typedef enum
{
  PFO_ERROR_UNKNOWN_FORMAT, /* no reader knows the input */
  PFO_ERROR_DAMAGED,        /* a known format, broken at a named place */
  PFO_ERROR_LIMIT,          /* past a stated limit, which the message names */
  PFO_ERROR_UNSUPPORTED,    /* a feature or version that this release cannot read */
  PFO_ERROR_USAGE,          /* the request does not fit the runs */
  PFO_ERROR_NO_DATA,        /* the runs lack what a view needs; the message says how to record it */
  PFO_ERROR_FAILED,
} PfoError;

GQuark pfo_error_quark (void);

/* Called on the working thread. `fraction` is in [0, 1], or negative where the size is unknown. */
typedef void (*PfoProgressFunc) (double fraction, const char *stage, gpointer data);

/* How long work is watched and stopped. A NULL job, or any NULL member, is allowed. */
typedef struct
{
  GCancellable *cancellable;
  PfoProgressFunc progress;
  gpointer progress_data;
} PfoJob;

/* Returns FALSE, with G_IO_ERROR_CANCELLED, once the job is cancelled. */
gboolean pfo_job_check (const PfoJob *job, GError **error);

/* The same for step `i` of a loop, of which it checks the first and then one in thousands. */
static inline gboolean
pfo_job_step (const PfoJob *job, gsize i, GError **error)
{
  return i % 8192 != 0 || pfo_job_check (job, error);
}

/* Reports progress, then does pfo_job_check(). */
gboolean pfo_job_report (const PfoJob *job, double fraction, const char *stage, GError **error);
