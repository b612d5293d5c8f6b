/* The item of a table's list: a thin handle that stands for one position, and answers for the row that is there now.
 * Sorting and searching swap the index array of the PfoShownRows that all items share, and replace no item.
 *
 * Its read-only properties are "position", "name", "key", "depth" and "open". They are not notified, since a million
 * items change at once: the table tells the cells in sight. */
#pragma once

#include "present/pfo-view.h"
#include "present/table/pfo-cell-names.h"
#include "present/table/pfo-cell.h"

typedef struct PfoShownRows PfoShownRows;

PfoShownRows *pfo_shown_rows_new (void);
void pfo_shown_rows_unref (PfoShownRows *self);

/* `rows` are guint32, by position. A NULL `view` empties it. Returns whether they are other rows than before. */
gboolean pfo_shown_rows_show (PfoShownRows *self, PfoView *view, GArray *rows);

/* Row key to text; it keeps a reference. Returns FALSE where there were no notes and are none. */
gboolean pfo_shown_rows_take_notes (PfoShownRows *self, GHashTable *notes);

/* Whether the children of the row at `position` are on show. */
gboolean pfo_shown_rows_is_open (const PfoShownRows *self, guint position);

#define PFO_TYPE_ROW_ITEM (pfo_row_item_get_type ())
G_DECLARE_FINAL_TYPE (PfoRowItem, pfo_row_item, PFO, ROW_ITEM, GObject)

PfoRowItem *pfo_row_item_new (PfoShownRows *set, guint position);
guint pfo_row_item_get_position (PfoRowItem *self);

/* NULL while no row is at its position. The functions after this one need a row. */
const PfoRow *pfo_row_item_get_row (PfoRowItem *self);

const PfoTable *pfo_row_item_get_table (PfoRowItem *self);
gboolean pfo_row_item_has_cell (PfoRowItem *self, const PfoTableColumn *column);
void pfo_row_item_get_cell (PfoRowItem *self, const PfoTableColumn *column, PfoCell *cell);
/* Uncut. */
char *pfo_row_item_dup_text (PfoRowItem *self, const PfoTableColumn *column);
/* Its name in `max_chars`, unlike that of any other row between the positions `first` and `last`. `least_chars` is the
 * least that any of them gets. */
char *pfo_row_item_dup_short_name (PfoRowItem *self, guint max_chars, guint least_chars, guint first, guint last);
/* Whether a row of another module between those positions has the same name. */
gboolean pfo_row_item_has_namesake (PfoRowItem *self, guint first, guint last);
/* The user's note, or NULL. */
const char *pfo_row_item_get_note (PfoRowItem *self);
gboolean pfo_row_item_is_open (PfoRowItem *self);
/* Whether some row of its table has children. */
gboolean pfo_row_item_is_in_tree (PfoRowItem *self);
