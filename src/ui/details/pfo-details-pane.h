/* All about the selected row: its figures, source, lines, callers and note. */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_DETAILS_PANE (pfo_details_pane_get_type ())
G_DECLARE_FINAL_TYPE (PfoDetailsPane, pfo_details_pane, PFO, DETAILS_PANE, PfoPane)

/* Arranges its parts one above the other, for a narrow and tall place. */
void pfo_details_pane_set_upright (PfoDetailsPane *self, gboolean is_upright);
