/* The one answer of a comparison, and the sentences that explain it. */
#pragma once

#include "analysis/compare/pfo-gate.h"

/* Begins with the result: "Fail: new is 12 ms (20%) slower than old in wall time". */
char *pfo_gate_dup_headline (const PfoGate *gate, const PfoMatching *matching);

/* What stands under a headline: why the gate answered so, why wall and CPU time disagree, and what would decide an open
 * question. `gate` may be NULL. Returns NULL where the headline says it all. */
char *pfo_explain_result (const PfoMatching *matching, guint run, PfoBasis basis, const PfoGate *gate);

/* For a recording that is under way: the change so far, and its interval. */
char *pfo_gate_dup_progress (const PfoGate *gate, const PfoMatching *matching);
/* The headline and its explanation as one text. */
char *pfo_gate_dup_conclusion (const PfoGate *gate, const PfoMatching *matching);

/* "exit status 3", "signal 11 (Segmentation fault)": how the first of a run's failed repeats ended. */
char *pfo_describe_failure (const PfoScope *scope, guint run);
