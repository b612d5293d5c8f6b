/* Takes off one line what terminals, logs, mail and Markdown put around it. */
#pragma once

#include "import/pfo-lines.h"

/* The result lies within the old text, or in `scratch`. */
void pfo_unwrap_line (PfoLine *line, GString *scratch);

/* Where one of perf's notices of missing symbols begins, or NULL. perf writes its output in blocks and its notices at
 * once, so under `2>&1` one can land in the middle of a line. */
const char *pfo_unwrap_find_notice (const PfoLine *line);
