/* The weight of the samples that end at each node of a run. */
#pragma once

#include "model/pfo-run.h"

/* A double for each node, which is NAN where no sample ends. The run may share the array, so leave it as it is. */
GArray *pfo_run_ref_node_weights (const PfoRun *run, const PfoProfile *profile);
