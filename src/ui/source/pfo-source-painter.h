/* Draws the rows of a listing that are in view. */
#pragma once

#include "ui/source/pfo-source-geometry.h"
#include "ui/source/pfo-source-syntax.h"

typedef struct
{
  guint row, anchor; /* the rows from one to the other are selected */
  guint column;
} PfoSourceCursor;

typedef struct
{
  const PfoSourceGeometry *geometry;
  PfoSourceSyntax *const *syntax; /* by side */
  PfoSourceCursor cursor;
  const char *search; /* or NULL */
  double scroll;
} PfoSourcePicture;

void pfo_source_paint (const PfoSourcePicture *picture, GtkWidget *widget, GtkSnapshot *snapshot);
