/* The columns that advice adds to a table of loops. `row_of` gives each loop's row, or PFO_NO_ROW. */
#pragma once

#include "analysis/advice/pfo-loop-advice.h"
#include "present/pfo-view-builder.h"

/* Vector use, possible gain and issues, shown for run `shown`; and the hidden figures of one iteration. */
void pfo_loop_columns_add (PfoTable *table, const PfoLoopAdvice *advice, const guint32 *row_of, guint shown);

/* What changed in each loop's code since the baseline, shown for run `shown`. */
void pfo_loop_columns_add_changes (PfoTable *table, const PfoLoopAdvice *advice, const guint32 *row_of, guint shown);

/* Warns of remarks that could not be used, and of instructions that could not be read. */
void pfo_loop_advice_warn (PfoView *view, const PfoLoopAdvice *advice);
