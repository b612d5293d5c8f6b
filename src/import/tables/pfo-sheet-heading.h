/* What the columns of a plain table of functions mean, told from their titles. */
#pragma once

#include "model/pfo-columns.h"

typedef enum
{
  PFO_SHEET_NAME,
  PFO_SHEET_MODULE,
  PFO_SHEET_FILE,
  PFO_SHEET_LINE,
  PFO_SHEET_TYPE, /* the kind of row: nvprof's "API calls:", Score-P's "MPI" */
  PFO_SHEET_COST,
  PFO_SHEET_CALLS,
  PFO_SHEET_NUMBER, /* an average, an extreme, a size: known to be a number, and no cost */
  PFO_SHEET_OTHER,
} PfoSheetKind;

typedef struct
{
  char *title;
  PfoSheetKind kind;
  gsize start, end; /* of the title within its line, where spaces part the cells */

  /* Of a cost. */
  PfoRole role;   /* share, seconds, count or samples */
  double seconds; /* of one unit of a time; NAN where the title names no unit */
  gboolean is_total;
  gboolean says_inclusive; /* "Total time" may be the sum over calls; "Inclusive time" cannot */
  gboolean is_version;     /* "Before", "After (ms)" */
  gboolean has_quantity;   /* the title says what is measured, as "CPU %" does and "Self %" does not */
  guint measure;           /* columns that give one quantity in several forms share it, from 0 */
} PfoSheetColumn;

/* Beside any character, a heading's separator can be: */
#define PFO_SHEET_GAPS ' '   /* runs of spaces */
#define PFO_SHEET_WORDS '\0' /* single spaces */

typedef struct
{
  GArray *columns; /* PfoSheetColumn */
  guint n_measures;
  char separator;
  gboolean is_nvidia;
} PfoSheetHeading;

#define pfo_sheet_column(heading, index) (&g_array_index ((heading)->columns, PfoSheetColumn, (index)))

static inline gboolean
pfo_sheet_heading_is_spaced (const PfoSheetHeading *heading)
{
  return heading->separator == PFO_SHEET_GAPS || heading->separator == PFO_SHEET_WORDS;
}

/* NULL unless the line has a column of names and one of costs. */
PfoSheetHeading *pfo_sheet_heading_parse (const char *line);
void pfo_sheet_heading_free (PfoSheetHeading *heading);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSheetHeading, pfo_sheet_heading_free)

/* The index of the last column of that kind, or G_MAXUINT. */
guint pfo_sheet_heading_find (const PfoSheetHeading *heading, PfoSheetKind kind);

/* Whether a cell is the title of a column of figures. */
gboolean pfo_sheet_is_figure_title (const char *cell);

/* The seconds in the first unit of time that the text names, or NAN. */
double pfo_sheet_find_time_unit (const char *text);
