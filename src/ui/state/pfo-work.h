/* Work off the main thread. */
#pragma once

#include "model/pfo-error.h"
#include "present/pfo-view.h"

/* Runs on a worker, and touches only `data`. */
typedef gboolean (*PfoWorkFunc) (gpointer data, const PfoJob *job, GError **error);

/* Runs on the main thread, unless the work was cancelled. `error` is NULL on success. */
typedef void (*PfoDoneFunc) (gpointer data, const GError *error);

/* Work that the user need not see. `free_data` runs last, on the main thread. */
void pfo_work_run (GCancellable *cancellable, PfoWorkFunc work, PfoDoneFunc done, gpointer data,
                   GDestroyNotify free_data);

/* How the main thread lets go of a view. A worker frees it, since it may hold the matching of hundreds of runs. */
void pfo_work_unref_view (PfoView *view);

/* The same for g_autoptr(). */
typedef PfoView PfoShownView;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoShownView, pfo_work_unref_view)

/* From now on, work that runs out of memory fails with PFO_WORK_ERROR_MEMORY, and the program goes on. Its worker may
 * then be stuck halfway, so `done` must not read what it made. */
void pfo_work_refuse_when_out_of_memory (void);
#define PFO_WORK_ERROR (pfo_work_error_quark ())
#define PFO_WORK_ERROR_MEMORY 0
GQuark pfo_work_error_quark (void);

/* Whether nothing runs, or is about to, in the whole program. */
gboolean pfo_work_is_idle (void);

/* Work that a window shows with a label, progress and Cancel. The jobs run one at a time, in order; closing the window
 * cancels them.
 *
 * Properties, all read-only: "busy"; "slow", once it has been busy for long enough to be worth showing; and the running
 * job's "label" and "fraction", which is negative where unknown and is notified a few times a second. */
#define PFO_TYPE_WORK_QUEUE (pfo_work_queue_get_type ())
G_DECLARE_FINAL_TYPE (PfoWorkQueue, pfo_work_queue, PFO, WORK_QUEUE, GObject)

PfoWorkQueue *pfo_work_queue_new (void);
void pfo_work_queue_add (PfoWorkQueue *self, const char *label, PfoWorkFunc work, PfoDoneFunc done, gpointer data,
                         GDestroyNotify free_data);
void pfo_work_queue_cancel (PfoWorkQueue *self);
gboolean pfo_work_queue_is_busy (PfoWorkQueue *self);
double pfo_work_queue_get_fraction (PfoWorkQueue *self);
