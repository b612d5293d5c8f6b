/* Makes runs of whatever pages an input holds. */
#pragma once

#include "import/maqao/pfo-maqao-analysis.h"

/* `sheet` is the table of functions, or NULL where the input has none. Then the analysis goes to the MAQAO runs that
 * the input gave before it, and without those makes runs of its own: of the loops that it lists, or of figures alone.
 */
gboolean pfo_maqao_build_pages (PfoMaqaoSheet *sheet, PfoMaqaoAnalysis *analysis, PfoReading *reading, GError **error);
