/* A flame graph with the path to its zoom. With the property "side-by-side", a second run's graph stands beside it,
 * and both follow one zoom. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_FLAME_PANE (pfo_flame_pane_get_type ())
G_DECLARE_FINAL_TYPE (PfoFlamePane, pfo_flame_pane, PFO, FLAME_PANE, PfoPane)

/* NULL empties it. */
void pfo_flame_pane_set_view (PfoFlamePane *self, PfoView *view);
