/* What the importer needs of a line source beyond what readers do. */
#pragma once

#include "import/pfo-lines.h"
#include "import/pfo-source.h"
#include "model/pfo-report.h"

typedef gboolean (*PfoLinesStopFunc) (const char *line, gpointer data);

/* The source must outlive the lines. */
PfoLines *pfo_lines_new (PfoSource *source);

/* Makes the lines fail once the report's last run is past the limit on functions. */
void pfo_lines_limit_functions (PfoLines *lines, const PfoReport *report);

/* Makes the lines seem to end before the first new one for which `stop` holds, until this is called again. */
void pfo_lines_set_stop (PfoLines *lines, PfoLinesStopFunc stop, gpointer data);

/* A copy of the coming text: at least `wanted` bytes, or all that are left. */
GString *pfo_lines_peek (PfoLines *lines, gsize wanted);
