/* The list model of a table: a GListStore of PfoRowItem, with its selection. An item only stands for a position, so
 * sorting and searching change no item: replacing a million of them would block the window for a second. */
#pragma once

#include <gtk/gtk.h>

#include "ui/state/pfo-row-item.h"

#define PFO_TYPE_ROW_LIST (pfo_row_list_get_type ())
G_DECLARE_FINAL_TYPE (PfoRowList, pfo_row_list, PFO, ROW_LIST, GObject)

PfoRowList *pfo_row_list_new (void);

/* What its items read. */
PfoShownRows *pfo_row_list_get_rows (PfoRowList *self);

/* A list shrinks at once, and grows in steps between frames. */
void pfo_row_list_set_length (PfoRowList *self, guint length);

/* Selects one position, which the list need not have reached yet; GTK_INVALID_LIST_POSITION selects none. */
void pfo_row_list_select (PfoRowList *self, guint position);

const GtkBitset *pfo_row_list_get_selected (PfoRowList *self);
