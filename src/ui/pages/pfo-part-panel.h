/* One module, category, namespace or file: its cost in each run and its functions. It follows the selection, and its
 * buttons activate "parts.open" and "parts.leave-out" with the part's key. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_PART_PANEL (pfo_part_panel_get_type ())
G_DECLARE_FINAL_TYPE (PfoPartPanel, pfo_part_panel, PFO, PART_PANEL, PfoPane)

/* The breakdown whose parts it shows; NULL shows none. */
void pfo_part_panel_set_breakdown (PfoPartPanel *self, PfoView *view);
