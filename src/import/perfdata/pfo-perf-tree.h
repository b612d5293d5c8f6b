/* Merges the stacks of batches into the nodes of a run, and numbers their distinct places as frames. */
#pragma once

#include "import/perfdata/pfo-perf-batch.h"

typedef struct PfoPerfTree PfoPerfTree;

/* Appends to `nodes` (PfoNode) and `places` (PfoPerfPlace, one for each frame), which must start empty. */
PfoPerfTree *pfo_perf_tree_new (GArray *nodes, GArray *places);
void pfo_perf_tree_free (PfoPerfTree *tree);

/* Gives the leaf of each sample of the batch; valid until the next call. */
const PfoId *pfo_perf_tree_add (PfoPerfTree *tree, const PfoPerfBatch *batch);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfTree, pfo_perf_tree_free)
