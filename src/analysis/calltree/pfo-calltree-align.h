/* A frame that one run adds, removes or replaces would make every path through it another path. Aligning bridges such a
 * frame, so that the runs meet again above it. */
#pragma once

#include "analysis/calltree/pfo-calltree-draft.h"

/* Replaces the draft where there is something to bridge. Every node keeps its figures. A root is bridged only with
 * `at_roots`, since the roots of a pruned graph are all of its functions. */
gboolean pfo_draft_align (PfoDraft *draft, gboolean at_roots, const PfoJob *job, GError **error);
