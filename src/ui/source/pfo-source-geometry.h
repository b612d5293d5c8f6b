/* Where the parts of a listing lie in a widget. Long lines wrap, and a row is as high as the higher of its two sides,
 * so the sides stay level and nothing is cut off. */
#pragma once

#include <gtk/gtk.h>

#include "present/source/pfo-source-listing.h"

#define PFO_SOURCE_GAP 6
#define PFO_SOURCE_LOOP_PITCH 4
#define PFO_SOURCE_MAX_LOOPS 4
#define PFO_SOURCE_RULER_WIDTH 8

/* Below this width, two sides share one column. */
#define PFO_SOURCE_LEAST_SPLIT_WIDTH 900

typedef struct
{
  int x, width;
  int total, cost, change, number, mark, loops; /* the widths of the gutter's parts, from the left */
  int code_x;
  guint n_characters; /* that fit beside the gutter */
} PfoSourceColumn;

typedef struct
{
  const PfoSourceListing *listing;
  PangoFontDescription *code_font, *figure_font;
  double character_width;
  int line_height;
  int width;
  guint n_columns;
  PfoSourceColumn columns[2];
  guint *tops; /* by row, in lines; one more than there are rows */
} PfoSourceGeometry;

/* `listing` must outlive it. */
PfoSourceGeometry *pfo_source_geometry_new (GtkWidget *widget, const PfoSourceListing *listing, int width);
void pfo_source_geometry_free (PfoSourceGeometry *geometry);

/* Takes a row up to their number, which gives the whole height. */
static inline double
pfo_source_geometry_get_top (const PfoSourceGeometry *geometry, guint row)
{
  return (double) geometry->tops[row] * geometry->line_height;
}

/* The nearest row. */
guint pfo_source_geometry_find_row (const PfoSourceGeometry *geometry, double y);
guint pfo_source_geometry_find_column (const PfoSourceGeometry *geometry, double x);

/* The side that a column shows in a row. A shared column shows the right one, where that has the line. */
guint pfo_source_geometry_get_side (const PfoSourceGeometry *geometry, guint row, guint column);

/* The texts of a cell's gutter. Without a column for totals, a line that mostly calls has its total as its cost. */
PfoListingGutter pfo_source_geometry_get_gutter (const PfoSourceGeometry *geometry, const PfoListingCell *cell);

/* One screen line of a wrapped text. */
typedef struct
{
  guint start, end; /* bytes */
  guint indent;     /* characters */
} PfoSourcePiece;

/* Begin with all zeros. Returns FALSE where the text is used up. */
gboolean pfo_source_piece_next (PfoSourcePiece *piece, const char *text, guint n_characters);
