/* What lies behind the largest change: a line, the compiler, a caller or another library. Each function adds its
 * sentences to a finding about the change from the baseline to the finding's run. */
#pragma once

#include "present/findings/pfo-find-moved.h"

void pfo_finding_explain_function (const PfoFindings *findings, PfoFinding *finding, guint32 group,
                                   const PfoChange *change);

/* Names the program's own function under which most of a bucket's change arises, if there is one. */
void pfo_finding_name_caller (const PfoFindings *findings, PfoFinding *finding, PfoGrouping by, guint32 bucket);

/* FALSE where the swap cannot be behind a change in `category`. */
gboolean pfo_finding_blame_library (PfoFindings *findings, PfoFinding *finding, const char *category,
                                    const PfoLibrarySwap *swap);
