#pragma once

#include "ui/pfo-session.h"

/* Shows what can be done with a row of `view` (filter, split, join, open, copy), at a point of `widget`. A chart finds
 * its row with pfo_table_find_key(). */
void pfo_row_menu_popup (PfoSession *session, GtkWidget *widget, PfoView *view, guint32 row, double x, double y);
