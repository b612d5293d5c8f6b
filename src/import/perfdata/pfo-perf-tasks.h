/* The history that lies between a recording's samples: forks, execs, mappings, exits, context switches, losses. */
#pragma once

#include "import/perfdata/pfo-perf-modules.h"
#include "import/perfdata/pfo-perf-sample.h"
#include "import/perfdata/pfo-perf-space.h"
#include "model/pfo-run.h"

typedef struct PfoPerfTasks PfoPerfTasks;

PfoPerfTasks *pfo_perf_tasks_new (const PfoPerfFile *header, PfoPerfModules *modules);
void pfo_perf_tasks_free (PfoPerfTasks *tasks);

/* Notes a kernel record that is not a sample; they may come in any order. */
gboolean pfo_perf_tasks_read_record (PfoPerfTasks *tasks, PfoPerfRecord record, GError **error);

/* Gives the modules so far, and the kernel, what the header knows of them. Sealing does so too. */
void pfo_perf_tasks_identify_modules (PfoPerfTasks *tasks);

/* Replays the records in order of time. After it, the spaces are safe to read from any thread. */
void pfo_perf_tasks_seal (PfoPerfTasks *tasks);

const PfoPerfSpace *pfo_perf_tasks_get_kernel (const PfoPerfTasks *tasks);

/* The process that had `pid` at `time`, or NULL. The answer holds from its `born` up to `until`. */
const PfoPerfSpace *pfo_perf_tasks_find_space (const PfoPerfTasks *tasks, gint32 pid, guint64 time, guint64 *until);

/* The run's thread for a stamp, added when first asked for. */
PfoId pfo_perf_tasks_ensure_thread (PfoPerfTasks *tasks, PfoRun *run, const PfoPerfStamp *stamp);

/* Widens [first, last] to the program that perf started and to the context switches. */
void pfo_perf_tasks_extend_span (const PfoPerfTasks *tasks, guint64 *first, guint64 *last);

/* Adds the times off the processor, counted from `first`. One that is still open is closed at `last`. */
void pfo_perf_tasks_add_waits (PfoPerfTasks *tasks, PfoRun *run, guint64 first, guint64 last);

/* The name of the program that perf started, or NULL; and the seconds from its exec to its exit, or NAN. */
const char *pfo_perf_tasks_get_program (const PfoPerfTasks *tasks, double *elapsed);

guint64 pfo_perf_tasks_get_lost (const PfoPerfTasks *tasks, guint event);
guint64 pfo_perf_tasks_get_damaged (const PfoPerfTasks *tasks);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfTasks, pfo_perf_tasks_free)
