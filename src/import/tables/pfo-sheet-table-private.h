#pragma once

#include "import/tables/pfo-sheet-table.h"

typedef enum
{
  PFO_SHEET_ROW_FUNCTION,
  PFO_SHEET_ROW_TOTAL,
  PFO_SHEET_ROW_REST,     /* VTune's "[Others]": part of the whole, and no function */
  PFO_SHEET_ROW_SUBTOTAL, /* Score-P's sum of one type of region */
  PFO_SHEET_ROW_FILTERED, /* the same without the regions of a filter */
} PfoSheetRowKind;

typedef struct
{
  PfoSheetRowKind kind;
  guint first_cell;
  guint n_cells;
  guint64 line;
} PfoSheetRow;

/* What the cells of a column have shown. */
typedef struct
{
  gboolean has_cost;
  gboolean has_integer;
  gboolean is_refuted; /* its figures are not the costs that its title promised */
} PfoSheetEvidence;

struct PfoSheetTable
{
  const PfoSheetHeading *heading;
  guint by_kind[PFO_SHEET_COST]; /* G_MAXUINT where there is no such column */
  GArray *rows;
  GPtrArray *cells;
  GStringChunk *texts;
  PfoSheetEvidence *evidence; /* by column */
  gboolean has_functions;
  int point_votes; /* for "." over "," */
};

#define pfo_sheet_row(table, index) (&g_array_index ((table)->rows, PfoSheetRow, (index)))

static inline const char *
pfo_sheet_get_cell (const PfoSheetTable *table, const PfoSheetRow *row, guint column)
{
  return column < row->n_cells ? table->cells->pdata[row->first_cell + column] : "";
}

gboolean pfo_sheet_is_of_measure (const PfoSheetTable *table, guint column, guint measure);
