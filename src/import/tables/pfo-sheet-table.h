/* The rows of one plain table. They stay text until all of them have told whether "1,234" is more or less than two. */
#pragma once

#include "import/tables/pfo-sheet-heading.h"
#include "model/pfo-report.h"

typedef struct PfoSheetTable PfoSheetTable;

/* The heading must outlive the table. */
PfoSheetTable *pfo_sheet_table_new (const PfoSheetHeading *heading);
void pfo_sheet_table_free (PfoSheetTable *table);

/* `cells` are as pfo_sheet_cut_row() gives them. */
void pfo_sheet_table_add_row (PfoSheetTable *table, const GPtrArray *cells, guint64 line);

/* After the last row: sets aside the columns whose figures cannot be what their titles suggest. */
void pfo_sheet_table_review (PfoSheetTable *table, PfoReport *report);

/* The title that names a measure: that of its self cost. NULL where it has no cost in any row. */
const char *pfo_sheet_table_get_title (const PfoSheetTable *table, guint measure);

/* Gives `profile` one measure. With `shows_all`, every other column is kept under its own title. */
gboolean pfo_sheet_table_fill (PfoSheetTable *table, guint measure, gboolean shows_all, PfoRun *run,
                               PfoProfile *profile, PfoReport *report, const PfoJob *job, GError **error);
