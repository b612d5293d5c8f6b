/* Takes off one line what terminals, logs, mail and Markdown put around it. */
#pragma once

#include "import/pfo-lines.h"

/* The result lies within the old text, or in `scratch`. */
void pfo_unwrap_line (PfoLine *line, GString *scratch);
