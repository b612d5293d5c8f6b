/* Work off the main thread. */
#pragma once

#include "ui/pfo-session.h"

/* Runs on a worker, and touches only `data`. */
typedef gboolean (*PfoWorkFunc) (gpointer data, const PfoJob *job, GError **error);

/* Runs on the main thread, unless the work was cancelled. `error` is NULL on success. */
typedef void (*PfoDoneFunc) (gpointer data, const GError *error);

/* Work that the user need not see. `free_data` runs last, on the main thread. */
void pfo_work_run (GCancellable *cancellable, PfoWorkFunc work, PfoDoneFunc done, gpointer data,
                   GDestroyNotify free_data);

/* Work that the session's window shows with `label`, progress and Cancel. A session's jobs run one at a time, in order.
 * Closing the window cancels them. */
void pfo_work_queue (PfoSession *session, const char *label, PfoWorkFunc work, PfoDoneFunc done, gpointer data,
                     GDestroyNotify free_data);
void pfo_work_cancel (PfoSession *session);

/* Of the session's running job; FALSE where there is none. `fraction` is negative where unknown. The session emits
 * "work-changed" when a job starts or ends. */
gboolean pfo_work_get_progress (PfoSession *session, const char **label, double *fraction);

/* Whether nothing runs, or is about to, in the whole program. */
gboolean pfo_work_is_idle (void);
