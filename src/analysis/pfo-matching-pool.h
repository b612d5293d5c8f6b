/* The matchings that are in use. The pages of a window ask about the same runs, and matching a million functions again
 * for each selected row would take most of a second. The pool keeps nothing alive. */
#pragma once

#include "analysis/pfo-matching.h"

/* Equal for two requests exactly where their groups would be. It holds the addresses of the runs, and so is valid while
 * the scope lives. */
char *pfo_matching_dup_signature (const PfoScope *scope, PfoMatchMode mode, const GPtrArray *aliases,
                                  gboolean fold_addresses);

/* A new reference, or NULL. */
PfoMatching *pfo_matching_pool_find (const char *signature);
void pfo_matching_pool_add (PfoMatching *matching, const char *signature);

/* Drops a reference. Returns TRUE for the last, after which nobody can find the matching. */
gboolean pfo_matching_pool_release (PfoMatching *matching);
