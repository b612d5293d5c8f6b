/* Cost that only moved, which would pass for the largest change and its opposite. */
#pragma once

#include "analysis/compare/pfo-compare.h"
#include "present/findings/pfo-findings.h"

/* `pair` is of functions. Marks in `explained` the groups whose change is such a move. */
void pfo_find_moved_in_pair (PfoFindings *findings, const PfoPair *pair, const PfoPair *categories, guint8 *explained);
