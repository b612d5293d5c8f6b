#pragma once

#include "ui/pfo-pane.h"

/* Shows what can be done with a row of `view` (filter, split, join, open, copy), at a point of `widget`. A chart finds
 * its row with pfo_table_find_key(). */
void pfo_row_menu_popup (PfoSession *session, GtkWidget *widget, PfoView *view, guint32 row, double x, double y);

/* Goes to the Source page, with `run` beside the baseline; `run` may be PFO_NO_RUN. */
void pfo_row_open_source (PfoSession *session, const PfoTable *table, guint32 row, int run);

/* Goes to the functions of the part with that row key. Returns FALSE where it is no part's. */
gboolean pfo_row_list_functions (PfoSession *session, const char *key);
