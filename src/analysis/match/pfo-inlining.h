/* One compiler inlines what another calls. For the rows to be compared, such a function must keep its own cost in every
 * run. */
#pragma once

#include "analysis/match/pfo-groups.h"

/* Whether a run tells which code of a module, by its group in `modules`, was inlined. */
gboolean pfo_inlining_is_known (const PfoScope *scope, const PfoModuleMatching *modules, guint run, guint32 module);

/* The matching's scope, where a function that any run has as a symbol is a frame of its own in all, with its lines and
 * loops. What is inlined everywhere stays in its caller. Functions keep their ids. Returns NULL only when cancelled. */
PfoScope *pfo_inlining_set_apart (const PfoMatching *matching, const PfoJob *job, GError **error);
