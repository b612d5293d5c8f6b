/* With `--call-graph fp,defer`, a sample holds only a cookie where its user frames would be. They follow in a record of
 * their own, when the thread leaves the kernel. */
#pragma once

#include "import/perfdata/pfo-perf-sample.h"

typedef struct PfoPerfDeferred PfoPerfDeferred;

PfoPerfDeferred *pfo_perf_deferred_new (void);
void pfo_perf_deferred_free (PfoPerfDeferred *deferred);

/* Keeps the chain of a PFO_RECORD_CALLCHAIN_DEFERRED. FALSE where the record is damaged. */
gboolean pfo_perf_deferred_add (PfoPerfDeferred *deferred, const PfoPerfFile *header, PfoPerfRecord record);

/* The addresses, the innermost first; FALSE where perf lost them. Safe from any thread, once no more are added. */
gboolean pfo_perf_deferred_find (const PfoPerfDeferred *deferred, gint32 tid, guint64 cookie, PfoCursor *chain);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfDeferred, pfo_perf_deferred_free)
