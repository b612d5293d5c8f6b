/* Which columns of a table the window shows, and how wide. Choices hold for a view and a column's id, so for all runs
 * alike, and are kept in the settings. */
#pragma once

#include <gtk/gtk.h>

#include "present/pfo-view.h"

#define PFO_RUN_MARK "●"

/* The runs on show where all would make too many columns. The baseline is always shown. */
typedef struct
{
  guint first;
  guint length;
} PfoRunPage;

/* const PfoTableColumn *. Moves `page` to what fits. */
GPtrArray *pfo_columns_choose (const PfoView *view, PfoRunPage *page);

gboolean pfo_columns_is_shown (const PfoView *view, const PfoTableColumn *column);
void pfo_columns_set_shown (const PfoView *view, const char *id, gboolean shown);

/* Forgets the view's choices and widths. */
void pfo_columns_reset (const PfoView *view);

/* With several runs, two lines: PFO_RUN_MARK and the run's name, then the figure's. */
char *pfo_columns_dup_title (const PfoTable *table, const PfoTableColumn *column);

/* The width in `widget`'s font, of which `change_width` is for the change that follows a figure. */
int pfo_columns_measure (const PfoView *view, const PfoTableColumn *column, GtkWidget *widget, int *change_width);
void pfo_columns_remember_width (const PfoView *view, const PfoTableColumn *column, int width);
