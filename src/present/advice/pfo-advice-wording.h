/* Loops and their issues in words. */
#pragma once

#include "analysis/advice/pfo-loop-advice.h"

/* "Loop 3", in the user's language. */
char *pfo_loop_dup_title (const PfoLoop *loop);

/* The key of its row, which is the same in every language. */
char *pfo_loop_dup_key (const PfoLoopMatching *loops, const PfoMatching *matching, guint32 id);

/* "the loop at grid.c:40 in relax", or without lines "loop 3 in relax"; with `opens` it starts a sentence. */
char *pfo_loop_dup_phrase (const PfoLoopFacts *facts, const PfoMatching *matching, guint32 group, gboolean opens);

/* Each of the following gives NULL where there is nothing to say. */

/* "scalar", "256 bits wide". */
char *pfo_loop_dup_vector_use (const PfoLoopFacts *facts);
/* "division, stride". */
char *pfo_loop_dup_issue_labels (const PfoLoopFacts *facts);
/* A sentence with the instructions, operations and bytes of one iteration. */
char *pfo_loop_dup_iteration (const PfoLoopFacts *facts);
/* "now 256 bits wide, was scalar; division gone". */
char *pfo_loop_dup_change (const PfoLoopFacts *before, const PfoLoopFacts *after);
/* Why the compiler left it scalar. `line` gets the line that it blames, or 0. */
char *pfo_loop_dup_compiler_reason (const PfoLoopFacts *facts, guint *line);
/* How to have the compiler say so. */
const char *pfo_loop_get_remarks_hint (const PfoLoopFacts *facts);

/* JSON's word, which several kinds may share, and a word or two for people. */
const char *pfo_issue_get_code (PfoAdviceKind kind);
const char *pfo_issue_get_label (PfoAdviceKind kind);

/* One sentence each: what is wrong, and what to try. A report's own words go first. The remedy may be NULL. */
char *pfo_issue_dup_text (const PfoIssue *issue);
char *pfo_issue_dup_remedy (const PfoLoopFacts *facts, const PfoIssue *issue);

/* Whether the callee is one, such as exp or malloc, for which there is a remedy of its own. */
gboolean pfo_call_has_known_cure (const PfoIssue *call);
/* Whether the issue is a call of an ordinary function that holds most of the time, so the loop is not what to tune. */
gboolean pfo_call_leads_elsewhere (const PfoLoopFacts *facts, const PfoIssue *issue);
