#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

/* Adds the sheet's runs to the report, unfrozen and with one profile each. */
gboolean pfo_maqao_build_runs (PfoMaqaoSheet *sheet, PfoReading *reading, GError **error);
