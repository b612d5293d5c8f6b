/* Samples of `perf script --no-merge-callchains` that wait for their user frames, which come later under a cookie. */
#pragma once

#include "model/pfo-run.h"

typedef struct PfoScriptDeferred PfoScriptDeferred;

PfoScriptDeferred *pfo_script_deferred_new (PfoRun *run);
void pfo_script_deferred_free (PfoScriptDeferred *deferred);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoScriptDeferred, pfo_script_deferred_free)

/* "300000001 (cookie) ([unknown])", the last line of a stack. */
gboolean pfo_script_parse_cookie (const char *text, guint64 *cookie);

/* "app 9355 1989.009630: DEFERRED CALLCHAIN [cookie: 300000001]", which the frames follow. */
gboolean pfo_script_parse_deferred (const char *text, guint64 *cookie);

/* `sample->node` is the leaf of the frames that it has so far, or PFO_NONE. */
void pfo_script_deferred_add (PfoScriptDeferred *deferred, guint64 cookie, PfoProfile *profile,
                              const PfoSample *sample);

/* Adds the samples of that cookie to their profiles, below the node `caller`. */
void pfo_script_deferred_complete (PfoScriptDeferred *deferred, guint64 cookie, PfoId caller);

gboolean pfo_script_deferred_is_waiting (const PfoScriptDeferred *deferred);

/* The same for all that still wait. Returns their number. */
guint64 pfo_script_deferred_complete_all (PfoScriptDeferred *deferred, PfoId caller);
