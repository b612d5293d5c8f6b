/* Splitting a line into cells, in place. `cells` is emptied, then holds char * into the line, trimmed of blanks. */
#pragma once

#include <glib.h>

/* At every `separator`; empty cells are kept. */
void pfo_cells_split (GPtrArray *cells, char *line, char separator);

/* The same, where a cell may stand in double quotes, with "" for a quote inside. Returns FALSE where the last quote
 * is left open; the cell then runs to the end of the line. */
gboolean pfo_cells_split_quoted (GPtrArray *cells, char *line, char separator);

/* At tabs and at runs of `gap` or more spaces; there are no empty cells. */
void pfo_cells_split_spaced (GPtrArray *cells, char *line, guint gap);

/* The cell at `index`, or "" past the end. */
static inline char *
pfo_cells_get (const GPtrArray *cells, guint index)
{
  return index < cells->len ? cells->pdata[index] : (char *) "";
}
