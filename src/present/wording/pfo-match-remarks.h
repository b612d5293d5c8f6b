/* What matching knows about a function's change: its former name, its inlining, its instructions. */
#pragma once

#include "present/costs/pfo-cost-table.h"

/* The run, of the baseline and `run`, that has the function only inlined where the other calls it; else PFO_NONE. */
guint pfo_match_find_inlining_run (const PfoMatching *matching, guint32 group, guint run);

/* A sentence on what a function is called in the baseline, or on which of it and `run` inlines it; NULL for neither. */
char *pfo_match_dup_sentence (const PfoMatching *matching, guint32 group, guint run);

/* What probably happened, in whole sentences. NULL for the second of two doubts that tell one story. */
char *pfo_doubt_dup_sentence (const PfoMatching *matching, const PfoDoubt *doubt);

/* A sentence on why the group's spellings are one row; NULL where it has one spelling. */
char *pfo_match_dup_explanation (const PfoMatching *matching, guint32 group);

/* How the run has the function's instructions, against the baseline; NULL where nothing is known. */
const char *pfo_match_describe_code (const PfoMatching *matching, guint32 group, guint run);

/* Gives a table of functions its `code` and `remark` for each run, and a note on what weighs most in `focus`. */
void pfo_match_add_remarks (PfoCostTable *costs, const PfoChangeColumns *changes, guint focus);
