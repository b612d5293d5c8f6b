/* What matching knows about a function's change: its former name, its inlining, its instructions. */
#pragma once

#include "present/costs/pfo-cost-table.h"

/* "was locate", "probably inlined into mix", "inlined in clang"; NULL where there is nothing to say. It compares `run`
 * with the baseline. */
char *pfo_match_dup_remark (const PfoMatching *matching, guint32 group, guint run, PfoCostKind cost);

/* A sentence on why the group's spellings are one row; NULL where it has one spelling. */
char *pfo_match_dup_explanation (const PfoMatching *matching, guint32 group);

/* Whether the run knows the function only as an inlined frame. */
gboolean pfo_match_is_only_inlined (const PfoMatching *matching, guint32 group, guint run);

/* Gives a table of functions its `code` and `remark` for each run, and a note on what weighs most in `focus`. */
void pfo_match_add_remarks (PfoCostTable *costs, const PfoChangeColumns *changes, guint focus);
