#pragma once

#include "ui/source/pfo-source-painter.h"
#include "ui/source/pfo-source-sheet.h"

struct _PfoSourceSheet
{
  GtkWidget parent_instance;

  PfoView *view;
  const PfoSourceListing *listing; /* the view's, or NULL */
  PfoSourceGeometry *geometry;     /* NULL until it is allocated */
  PfoSourceSyntax *syntax[2];
  PfoSourceCursor cursor;
  char *search;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  double cursor_y; /* how far below the top the next allocation puts the cursor; NAN: a third of the way down */
};

/* Moves the cursor as little as it must scroll. With `extends`, the selection's other end stays. */
void pfo_source_sheet_move_cursor (PfoSourceSheet *self, guint row, gboolean extends);

void pfo_source_sheet_add_input (PfoSourceSheet *self);
