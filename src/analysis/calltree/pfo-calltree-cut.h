/* One build's stacks can break off where another's go on, as in an OpenMP runtime without frame pointers. The same work
 * then stands under two roots. */
#pragma once

#include "analysis/calltree/pfo-calltree-draft.h"

/* In a draft of whole stacks, hangs each function that some run knows only under an unresolved root from that root in
 * all runs. Returns whether there was any. */
gboolean pfo_draft_cut_alike (PfoDraft *draft);
