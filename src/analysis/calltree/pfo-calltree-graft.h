/* A tail call takes the caller's frame off the stack, but only on some paths through it. So both runs have that frame,
 * and yet one has the callee beside it and the other above it. */
#pragma once

#include "analysis/calltree/pfo-calltree-draft.h"

/* In a draft of whole stacks, moves each such callee to the deeper place. Returns whether it moved any. */
gboolean pfo_draft_graft (PfoDraft *draft);
