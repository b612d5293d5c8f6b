/* What the columns of a plain table of functions mean, told from their titles. */
#pragma once

#include "model/pfo-columns.h"

typedef enum
{
  PFO_SHEET_NAME,
  PFO_SHEET_MODULE,
  PFO_SHEET_FILE,
  PFO_SHEET_LINE,
  PFO_SHEET_FIGURE,
  PFO_SHEET_TOTAL_SECONDS,
  PFO_SHEET_OTHER,
} PfoSheetKind;

typedef struct
{
  char *title;
  PfoSheetKind kind;
  PfoRole role;   /* of a figure */
  double seconds; /* of one unit of a time; NAN where the title names no unit */
} PfoSheetColumn;

typedef struct
{
  GArray *columns; /* PfoSheetColumn */
  char separator;  /* ' ' for runs of spaces */
} PfoSheetHeading;

/* NULL unless the line has a column of names and one of costs. */
PfoSheetHeading *pfo_sheet_heading_parse (const char *line);
void pfo_sheet_heading_free (PfoSheetHeading *heading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSheetHeading, pfo_sheet_heading_free)

/* Splits a line in place, as the heading was. Returns FALSE where a quote stays open. */
gboolean pfo_sheet_split (GPtrArray *cells, char *line, char separator);

/* The seconds in "ms", "µs", "min" and the like, or NAN. */
double pfo_sheet_parse_time_unit (const char *word);
