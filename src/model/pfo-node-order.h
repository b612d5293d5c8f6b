/* A run's nodes depth first, with the weight at and under each. */
#pragma once

#include "model/pfo-run.h"

typedef struct
{
  PfoId *order;
  guint *ends;    /* by node: the place in `order` after its last callee */
  double *totals; /* by node; NAN where no sample passes through it */
} PfoNodeOrder;

/* `tree` is of PfoNode. `self` has each node's own weight, or NAN. */
void pfo_node_order_init (PfoNodeOrder *walk, const GArray *tree, const double *self);
void pfo_node_order_clear (PfoNodeOrder *walk);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoNodeOrder, pfo_node_order_clear)
