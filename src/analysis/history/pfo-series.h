/* Whether runs follow one another, as commits or nights do, or stand side by side, as builds do. */
#pragma once

#include "analysis/pfo-scope.h"

/* The commit that a run was recorded at, or NULL. */
const char *pfo_scope_get_commit (const PfoScope *scope, guint run);

/* How many different commits the runs have. */
guint pfo_scope_count_commits (const PfoScope *scope);

/* Whether every run knows the date of its commit. */
gboolean pfo_history_can_order_by_commit (const PfoScope *scope);

/* By their commits, or by names that are numbered, dated or hashes. Pages then tell of steps, not of the baseline. */
gboolean pfo_history_is_series (const PfoScope *scope);
