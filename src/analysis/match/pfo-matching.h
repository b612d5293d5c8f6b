/* Lines up the functions of a scope's runs. docs/comparison.md has the rules, and pfo-groups.h the result. */
#pragma once

#include "analysis/match/pfo-groups.h"
#include "analysis/match/pfo-joins.h"

/* The study's aliases apply to smart matching. `fold_addresses` makes one group of each module's raw addresses. Returns
 * NULL only when cancelled. */
PfoMatching *pfo_matching_new (PfoContext *context, const PfoStudy *study, const PfoScope *scope, PfoMatchMode mode,
                               gboolean fold_addresses, const PfoJob *job, GError **error);

/* Applies pfo_matching_join_names() to each string of `pairs`. */
gboolean pfo_study_join_functions (PfoStudy *study, const GPtrArray *pairs, GError **error);
