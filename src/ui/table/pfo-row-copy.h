#pragma once

#include "ui/pfo-pane.h"

/* Puts `rows` (guint32) on `widget`'s clipboard, separated by tabs. `columns` may be NULL. */
void pfo_rows_copy (PfoSession *session, GtkWidget *widget, PfoView *view, GArray *rows, GPtrArray *columns);
