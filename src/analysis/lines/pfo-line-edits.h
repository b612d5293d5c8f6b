/* The line that changed most is often not the one that was edited. These lead from it to the edit. */
#pragma once

#include "analysis/lines/pfo-line-changes.h"

/* Sets the cause's `behind`, or makes it an edited line whose samples fell on the next instruction. */
void pfo_line_cause_find_edit (PfoLineCause *cause, const PfoLineTest *test, const PfoLineCosts *costs);
