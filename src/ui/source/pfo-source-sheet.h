/* A source listing as one scrollable sheet, with a cursor on a row. Only the rows in view are drawn.
 *
 * Its read-only property "cursor" is that row.
 *
 *   "activated" ()    by Enter or a double click on the cursor's row
 */
#pragma once

#include <gtk/gtk.h>

#include "present/source/pfo-source-listing.h"

#define PFO_TYPE_SOURCE_SHEET (pfo_source_sheet_get_type ())
G_DECLARE_FINAL_TYPE (PfoSourceSheet, pfo_source_sheet, PFO, SOURCE_SHEET, GtkWidget)

/* Shows the listing of `view`, which may be NULL. A new view of the same subject keeps the cursor on its line. */
void pfo_source_sheet_set_view (PfoSourceSheet *self, PfoView *view);
const PfoSourceListing *pfo_source_sheet_get_listing (PfoSourceSheet *self);

/* Marks the text wherever it stands. NULL marks none. */
void pfo_source_sheet_set_search (PfoSourceSheet *self, const char *search);
/* Goes to the next row that has it, around the end. A `step` of 0 tries the cursor's row first. */
void pfo_source_sheet_find (PfoSourceSheet *self, int step);

guint pfo_source_sheet_get_cursor (PfoSourceSheet *self);
/* On the cursor's side, unless only the other has that row. */
const PfoListingCell *pfo_source_sheet_get_cursor_cell (PfoSourceSheet *self);

/* Moves the cursor, and scrolls so that there is context around it. */
void pfo_source_sheet_go_to (PfoSourceSheet *self, guint row);

/* The selected rows of the cursor's side. */
char *pfo_source_sheet_dup_selection (PfoSourceSheet *self);
