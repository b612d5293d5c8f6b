/* One cell of a table, drawn by hand: labels cost twice as much to build and to scroll. */
#pragma once

#include <gtk/gtk.h>

#include "chart/pfo-theme.h"
#include "ui/state/pfo-row-item.h"

#define PFO_CELL_PADDING 6
#define PFO_ROW_PADDING 10

/* How all cells of a table are drawn. */
typedef struct
{
  guint first_drawn, last_drawn; /* positions; a list keeps many more rows than it shows */
  PfoTheme theme;
  int row_height, digit_width;
  gboolean shows_modules; /* in a column of their own */
  gboolean wraps;         /* texts, so that rows differ in height */
} PfoCellContext;

/* What the cells of one column read. */
typedef struct
{
  const PfoCellContext *context;
  const PfoTableColumn *column; /* NULL while unused */
  int width;                    /* without its part of what is spare */
  int change_width;             /* kept free, after the figure */
  int bar_inset;                /* by which it is wider than the same figure of another run */
  gboolean is_brief;            /* the change is only its arrow */
} PfoCellColumn;

#define PFO_TYPE_CELL_VIEW (pfo_cell_view_get_type ())
G_DECLARE_FINAL_TYPE (PfoCellView, pfo_cell_view, PFO, CELL_VIEW, GtkWidget)

GtkWidget *pfo_cell_view_new (const PfoCellColumn *column);
/* `item` may be NULL. */
void pfo_cell_view_set_item (PfoCellView *self, PfoRowItem *item);
guint pfo_cell_view_get_position (PfoCellView *self);
const PfoTableColumn *pfo_cell_view_get_column (PfoCellView *self);

/* Uncut, as a screen reader gets it; may be NULL. */
const char *pfo_cell_view_get_text (PfoCellView *self);

/* After the content has changed. */
void pfo_cell_view_refresh (PfoCellView *self);

/* After the range of drawn positions has changed. */
void pfo_cell_view_scrolled (PfoCellView *self);

gboolean pfo_cell_view_hits_expander (PfoCellView *self, double x);

/* In the type of a cell: changes, verdicts and the words for an absent figure are small. */
void pfo_cell_set_text (PangoLayout *layout, const char *text, gboolean is_small);
