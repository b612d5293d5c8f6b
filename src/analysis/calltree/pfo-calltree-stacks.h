/* Call trees from whole stacks. */
#pragma once

#include "analysis/calltree/pfo-calltree-draft.h"

void pfo_draft_add_stacks (PfoDraft *draft, guint repeat);

/* Adds the stacks of `top_down`, each from its leaf up. */
gboolean pfo_draft_add_inverted (PfoDraft *draft, const PfoDraft *top_down, const PfoJob *job, GError **error);

/* By node: the share of the samples that end there, or NAN. */
double *pfo_stacks_sum_self_shares (const PfoRun *data, const PfoProfile *profile);
