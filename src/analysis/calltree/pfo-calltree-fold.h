/* Where one run recurses more deeply than another, as when a compiler turns a call into a loop, the same work stands on
 * different levels, and every level seems to have changed. */
#pragma once

#include "analysis/calltree/pfo-calltree-draft.h"

/* In a draft of whole stacks, folds the tight recursion of each function whose depth differs between the runs, and
 * appends its group (guint32) to `folded`. */
void pfo_draft_fold_uneven_recursion (PfoDraft *draft, GArray *folded);
