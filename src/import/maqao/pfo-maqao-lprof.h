/* LProf's tables of functions and loops, as a sheet of one run. */
#pragma once

#include "import/maqao/pfo-maqao-csv.h"
#include "import/maqao/pfo-maqao-outline.h"

typedef struct
{
  const PfoMaqaoCsv *functions;
  const PfoMaqaoCsv *loops;      /* nullable */
  const PfoMaqaoCsv *categories; /* lprof_functions_cats_headers.csv; nullable */
  const PfoMaqaoOutline *outline;
} PfoMaqaoTables;

/* Fills `sheet`, which has its one run and no column. Function rows keep the order of the table. */
void pfo_maqao_lprof_fill (PfoMaqaoSheet *sheet, const PfoMaqaoTables *tables, PfoReading *reading);

/* The figure of a row with its loops, by the name that old versions give it: "time_p" or "time_s". */
double pfo_maqao_lprof_cost (const PfoMaqaoCsv *csv, guint row, const char *heading);
