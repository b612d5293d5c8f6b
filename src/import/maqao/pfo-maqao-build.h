#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

/* Adds the sheet's runs to the report, unfrozen and with one profile each. */
gboolean pfo_maqao_build_runs (PfoMaqaoSheet *sheet, PfoReading *reading, GError **error);

/* The same for a sheet that has no rows, and only figures of whole runs. */
void pfo_maqao_build_bare_runs (const PfoMaqaoSheet *sheet, PfoReading *reading);

/* Gives `run` the facts, metrics and wall time of one of the sheet's. */
void pfo_maqao_add_run_figures (const PfoMaqaoSheet *sheet, guint index, PfoRun *run);
