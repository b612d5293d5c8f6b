/* Shows given rows and columns of a table in a GtkColumnView. Columns and cells are kept from one table to the next,
 * since building them is what takes time.
 *
 *   "sorted" (const char *key, gboolean ascending)    by a click on a heading
 *   "activated" (guint position)
 *   "resized" ()    in width, after the layout in which it was
 */
#pragma once

#include <adwaita.h>

#include "present/pfo-view.h"
#include "ui/table/pfo-cell-view.h"
#include "ui/table/pfo-column-layout.h"
#include "ui/table/pfo-row-list.h"

#define PFO_TYPE_TABLE_GRID (pfo_table_grid_get_type ())
G_DECLARE_FINAL_TYPE (PfoTableGrid, pfo_table_grid, PFO, TABLE_GRID, AdwBin)

/* `rows` are guint32 and `columns` PfoPlacedColumn; NULL `columns` keeps those of the same view. A NULL `view` empties
 * it. */
void pfo_table_grid_show (PfoTableGrid *self, PfoView *view, GArray *rows, const GArray *columns);

/* Puts the arrow on a heading; NULL on none. */
void pfo_table_grid_mark_sort (PfoTableGrid *self, const PfoTableColumn *column, gboolean ascending);

/* Row key to text. The grid keeps a reference, so the table must not change. */
void pfo_table_grid_set_notes (PfoTableGrid *self, GHashTable *notes);

PfoRowList *pfo_table_grid_get_list (PfoTableGrid *self);
gboolean pfo_table_grid_is_open (PfoTableGrid *self, guint position);

/* As soon as the list has grown that far. Keyboard focus that is in the grid follows. */
void pfo_table_grid_scroll_to (PfoTableGrid *self, guint position);

/* By a quarter of its width. */
void pfo_table_grid_scroll_across (PfoTableGrid *self, gboolean forwards);

/* The position that keys act on: that with the focus, else the first selected, else GTK_INVALID_LIST_POSITION. */
guint pfo_table_grid_get_cursor (PfoTableGrid *self);

/* The cell under a point, or NULL. */
PfoCellView *pfo_table_grid_pick (PfoTableGrid *self, double x, double y);

/* The first cell of a position, where the list has built it. */
PfoCellView *pfo_table_grid_find_cell (PfoTableGrid *self, guint position);
