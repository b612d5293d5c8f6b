/* The table of a view that is about the selected row, or the reason why there is none.
 *
 *   "row-selected" (PfoTable *table, guint row)
 *   "shown" (PfoView *view)                       NULL where there is no table
 */
#pragma once

#include "ui/pfo-session.h"

#define PFO_TYPE_SELECTION_TABLE (pfo_selection_table_get_type ())
G_DECLARE_FINAL_TYPE (PfoSelectionTable, pfo_selection_table, PFO, SELECTION_TABLE, AdwBin)

/* `title` may be NULL. Activating a row that names a function selects that function. */
GtkWidget *pfo_selection_table_new (PfoSession *session, const char *view, const char *title);
