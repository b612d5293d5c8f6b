/* What the reading of a recording leaves until a view asks: source positions, inlined frames, loops, instructions. */
#pragma once

#include "import/perfdata/pfo-perf-names.h"

/* Takes `modules`, and `origins`, which holds a PfoPerfOrigin for each function of the run. */
void pfo_perf_detail_attach (PfoRun *run, PfoPerfModules *modules, GArray *origins);
