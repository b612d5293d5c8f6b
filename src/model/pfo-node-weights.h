/* The weight of the samples that end at each node of a run. */
#pragma once

#include "model/pfo-run.h"

/* A double for each node, which is NAN where no sample ends. The run may share the array, so leave it as it is. */
GArray *pfo_run_ref_node_weights (const PfoRun *run, const PfoProfile *profile);

/* Gives a derived run the samples of `base`, each at the node that `new_nodes` has for its own. No two nodes may become
 * one. */
void pfo_run_move_samples (PfoRun *run, const PfoRun *base, const PfoId *new_nodes);

/* The same, with one sample for each stack, of no thread or time. */
void pfo_run_move_stack_weights (PfoRun *run, const PfoRun *base, const PfoId *new_nodes);
