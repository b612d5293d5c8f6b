/* A total can change though no function did more work: a wrapper was added, a call became a tail call, or one build's
 * stacks break off. The self costs tell, since they do not depend on the stacks. */
#pragma once

#include "analysis/calltree/pfo-call-nodes.h"
#include "analysis/pfo-options.h"

typedef struct PfoReroutes PfoReroutes;

/* Of the changes from the baseline to `run`. NULL unless the tree is top-down and has both runs' whole stacks. */
PfoReroutes *pfo_reroutes_new (const PfoCallTree *tree, const PfoMatching *matching, guint run, PfoBasis basis);
void pfo_reroutes_free (PfoReroutes *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoReroutes, pfo_reroutes_free)

/* Whether most of the change of a node's total is cost that came from other paths, or went to them. */
gboolean pfo_reroutes_explain (PfoReroutes *self, guint32 node, double change);

/* Appends a PfoDoubt for each function of whose total that is true. */
void pfo_reroutes_add_doubts (PfoReroutes *self, GArray *doubts);
