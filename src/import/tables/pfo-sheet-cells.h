/* From a line of a plain table to its cells. */
#pragma once

#include "import/tables/pfo-sheet-heading.h"

/* Whether the line begins with the bar of a Markdown table, or of one drawn in a box. */
gboolean pfo_sheet_is_boxed (const char *line);

/* Whether the line is only dashes, underscores, dots or the parts of a box. */
gboolean pfo_sheet_is_rule (const char *line);

/* Splits a line in place, and takes Markdown's markup off the cells between bars. Returns FALSE where a quote stays
 * open. */
gboolean pfo_sheet_split (GPtrArray *cells, char *line, char separator);

/* Whether `line` is a row: a name, and costs that are all numbers or absent. If so, `cells` has them in the order of
 * the columns; otherwise it has the line as pfo_sheet_split() cuts it. The cells lie in `scratch`. */
gboolean pfo_sheet_cut_row (const PfoSheetHeading *heading, const char *line, GPtrArray *cells, GString *scratch);

gboolean pfo_sheet_is_absent (const char *cell);

/* Parts "1,5 ms" or "12%" into a number, whose length it returns, and a unit of time or NAN. Returns 0 for any other
 * cell. */
gsize pfo_sheet_measure_number (const char *cell, double *unit);
gboolean pfo_sheet_is_number (const char *cell);

/* The percent behind a figure, as in "3.0 s (75%)", or NAN. */
double pfo_sheet_parse_remark (const char *cell);

/* The seconds in "ms", "µs", "minutes" and the like, or NAN. */
double pfo_sheet_parse_time_unit (const char *word);
