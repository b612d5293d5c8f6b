/* The source groups of Compare Functions. They give each run's figures by source position and no names; the flat table
 * gives the same figures by name. */
#pragma once

#include "import/maqao/pfo-maqao-sheet.h"

typedef struct PfoMaqaoGroups PfoMaqaoGroups;

PfoMaqaoGroups *pfo_maqao_groups_new (PfoMaqaoSheet *sheet);
void pfo_maqao_groups_free (PfoMaqaoGroups *groups);

/* Takes any line that stands before the flat table. */
void pfo_maqao_groups_add_row (PfoMaqaoGroups *groups, const GPtrArray *cells);

gboolean pfo_maqao_groups_is_empty (const PfoMaqaoGroups *groups);

/* Gives the sheet's rows their sources. Returns how many entries of the groups have no row. */
guint pfo_maqao_groups_join (PfoMaqaoGroups *groups);
