/* Fits a table's columns to a width. Where room is short, names and texts narrow first. Then remarks go, changes shrink
 * to their arrows, and the module and the source go, unless the user asked for them. Last, the runs'
 * headings narrow and the runs get pages. What is left may still scroll. */
#pragma once

#include <gtk/gtk.h>

#include "present/pfo-view.h"

typedef struct
{
  const PfoTableColumn *column;
  int width;
  int change_width;  /* of that, for the change that follows a figure */
  int bar_inset;     /* by which its figure has more room than that of another run, whose bars have the same scale */
  gboolean is_brief; /* the change is only its arrow */
} PfoPlacedColumn;

/* The runs on show where all would make too many columns. The baseline is always shown. */
typedef struct
{
  guint first;
  guint length;
} PfoRunPage;

/* A short list of facts shows its texts whole, on several lines. */
gboolean pfo_table_wraps (const PfoTable *table);

/* Keeps what it has measured of one view, in `widget`'s font. It borrows the view. */
typedef struct PfoColumnLayout PfoColumnLayout;

PfoColumnLayout *pfo_column_layout_new (const PfoView *view, GtkWidget *widget);
void pfo_column_layout_free (PfoColumnLayout *self);

/* An array of PfoPlacedColumn. Moves `page` to what fits. */
GArray *pfo_column_layout_fit (PfoColumnLayout *self, int width, PfoRunPage *page);
/* Whether the user or the view wants the column, and the last fit had room for it. */
gboolean pfo_column_layout_shows (const PfoColumnLayout *self, const PfoTableColumn *column);
