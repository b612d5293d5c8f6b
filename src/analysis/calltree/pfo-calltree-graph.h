/* Call trees from reports that have no stacks: pruned fragments, and graphs of callers and callees. */
#pragma once

#include "analysis/calltree/pfo-calltree-draft.h"

void pfo_draft_add_fragments (PfoDraft *draft, guint repeat);
gboolean pfo_draft_add_edges (PfoDraft *draft, guint repeat, gboolean bottom_up, const PfoJob *job, GError **error);
