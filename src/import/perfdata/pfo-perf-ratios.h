/* Ratios by function between the events of a recording, such as instructions per cycle. */
#pragma once

#include "model/pfo-run.h"

/* Adds a column to both profiles of each known pair of events. For a run with samples that is not yet frozen. */
void pfo_perf_ratios_add (PfoRun *run);
