/* The views of calls, source lines and threads. */
#pragma once

#include "analysis/calltree/pfo-calltree.h"
#include "present/charts/pfo-chart-spec.h"
#include "present/pfo-view-builder.h"

gboolean pfo_build_calls (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_callers (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_callees (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_lines (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_disassembly (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_threads (PfoViewBuilder *builder, GError **error);
gboolean pfo_build_timeline (PfoViewBuilder *builder, GError **error);

/* Adds the flame graph of a tree to the view, and sets the headline. */
gboolean pfo_view_add_flame (PfoViewBuilder *builder, const PfoCallTree *tree, GError **error);

/* By group: whether it is the request's selection, or else has the name of its `function`. Free with g_free(). */
guint8 *pfo_view_mark_subject (const PfoViewBuilder *builder, guint32 *first, GError **error);

/* "known 4100", or "Rank 3: known 4100" */
char *pfo_thread_dup_label (const PfoThread *thread);

/* "thread\tTID\tNAME" */
char *pfo_thread_dup_key (const PfoThread *thread);
