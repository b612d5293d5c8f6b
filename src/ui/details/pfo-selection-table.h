/* The table of a view about the selected row. Its write-only properties are "view", which is set before the session,
 * and "title".
 *
 *   "shown" (const PfoView *)    NULL where there are no rows
 */
#pragma once

#include "ui/pfo-pane.h"

#define PFO_TYPE_SELECTION_TABLE (pfo_selection_table_get_type ())
G_DECLARE_FINAL_TYPE (PfoSelectionTable, pfo_selection_table, PFO, SELECTION_TABLE, PfoPane)
