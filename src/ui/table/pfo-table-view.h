/* The one table widget. It sorts, searches and folds a view's table off the main thread, shows source links, and has
 * the row menu, the column chooser and Ctrl+C.
 *
 *   "row-selected" (guint row)     by the user
 *   "row-activated" (guint row)    by Enter or a double click; returns TRUE to replace folding or opening the details
 */
#pragma once

#include "ui/pfo-pane.h"

typedef enum
{
  PFO_TABLE_VIEW_SELECTION = 1 << 0, /* sets and follows the session's selection */
  PFO_TABLE_VIEW_SEARCH = 1 << 1,    /* follows the session's search */
  PFO_TABLE_VIEW_UNFOLDED = 1 << 2,  /* nested rows start open */
  PFO_TABLE_VIEW_PAGE = PFO_TABLE_VIEW_SELECTION | PFO_TABLE_VIEW_SEARCH,
} PfoTableViewFlags;

#define PFO_TYPE_TABLE_VIEW (pfo_table_view_get_type ())
G_DECLARE_FINAL_TYPE (PfoTableView, pfo_table_view, PFO, TABLE_VIEW, PfoPane)

/* It scrolls by itself. Its order is kept in the options of the view that it shows. */
GtkWidget *pfo_table_view_new (PfoSession *session, PfoTableViewFlags flags);

/* NULL empties it. */
void pfo_table_view_set_view (PfoTableView *self, PfoView *view);
PfoView *pfo_table_view_get_view (PfoTableView *self);

/* Opens the row's ancestors, selects it and scrolls to it. */
void pfo_table_view_reveal_row (PfoTableView *self, guint32 row);

/* PFO_NO_ROW where there is none. */
guint32 pfo_table_view_get_selected_row (PfoTableView *self);

/* The rows (guint32) on show, in order; NULL while it is empty. */
const GArray *pfo_table_view_get_rows (PfoTableView *self);

/* A button for a toolbar that opens the column chooser. */
GtkWidget *pfo_table_view_new_column_button (PfoTableView *self);

/* Copies the selected rows, or all where none is selected, for a spreadsheet. */
void pfo_table_view_copy (PfoTableView *self);
