#pragma once

#include "present/table/pfo-table.h"

/* Sorting, searching and folding never touch a table: they give the list of rows to show. */
typedef struct
{
  const PfoTableColumn *sort; /* NULL: the table's own order. Siblings are sorted, and absent figures go last */
  gboolean ascending;
  const char *search; /* any part of a name, symbol, module or file, in any case; ancestors of a hit stay, open */
  const guint8 *open; /* by row, whether its children show; NULL: as `open_all` says */
  gboolean open_all;
} PfoArrangement;

/* Row numbers (guint32) in display order; NULL only when cancelled. */
GArray *pfo_table_arrange (const PfoTable *table, const PfoArrangement *arrangement, const PfoJob *job, GError **error);
