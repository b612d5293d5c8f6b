/* LProf's CSV files, whose columns change with the version and are found by name. */
#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

typedef struct
{
  GStringChunk *strings;
  GPtrArray *headings;
  GPtrArray *rows; /* GPtrArray of char * */
  PfoSkipped skipped;
} PfoMaqaoCsv;

/* Ends before a later line for which `is_heading` (nullable) holds. */
PfoMaqaoCsv *pfo_maqao_csv_read (PfoLines *lines, gboolean (*is_heading) (const char *line), GError **error);
/* The file `name` in `folder`; NULL where it is missing or unreadable. */
PfoMaqaoCsv *pfo_maqao_csv_load (const char *folder, const char *name, const PfoJob *job);
void pfo_maqao_csv_free (PfoMaqaoCsv *csv);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoMaqaoCsv, pfo_maqao_csv_free)

gboolean pfo_maqao_csv_has (const PfoMaqaoCsv *csv, const char *heading);
/* These give "" and NAN for what is not there. */
const char *pfo_maqao_csv_text (const PfoMaqaoCsv *csv, guint row, const char *heading);
double pfo_maqao_csv_number (const PfoMaqaoCsv *csv, guint row, const char *heading);
/* -1 where the cell holds no id. */
gint64 pfo_maqao_csv_id (const PfoMaqaoCsv *csv, guint row, const char *heading);
