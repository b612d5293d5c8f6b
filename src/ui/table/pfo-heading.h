/* The heading of a table's column. */
#pragma once

#include <gtk/gtk.h>

#include "chart/pfo-theme.h"
#include "present/table/pfo-table.h"

/* With several runs, two lines: a dot and the run's name, then the figure's. */
char *pfo_heading_dup_text (const PfoTable *table, const PfoTableColumn *column);
/* `title` is the widget that a GtkColumnView made for that text. */
void pfo_heading_style (GtkWidget *title, const PfoTable *table, const PfoTableColumn *column, const PfoTheme *theme);
