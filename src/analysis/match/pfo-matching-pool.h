/* The matchings that are in use. The pages of a window ask about the same runs, and matching a million functions again
 * for each selected row would take most of a second. The pool keeps nothing alive. */
#pragma once

#include "analysis/match/pfo-matching.h"

/* Equal for two requests exactly where their groups would be. It holds the addresses of the runs, and so is valid while
 * the scope lives. */
char *pfo_matching_dup_signature (const PfoScope *scope, PfoMatchMode mode, const GPtrArray *aliases,
                                  gboolean fold_addresses);

/* Waits for a thread that is at work on the same matching, and sets `found` to a new reference. Where it sets NULL,
 * that work is the caller's, who ends it with pfo_matching_pool_fill(), giving NULL if it failed. */
gboolean pfo_matching_pool_claim (const char *signature, PfoMatching **found, const PfoJob *job, GError **error);
void pfo_matching_pool_fill (const char *signature, PfoMatching *matching);

/* Drops a reference. Returns TRUE for the last, after which nobody can find the matching. */
gboolean pfo_matching_pool_release (PfoMatching *matching);
