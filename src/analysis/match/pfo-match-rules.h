/* The rules of smart matching, in the order in which they apply. Each unites spellings. */
#pragma once

#include "analysis/match/pfo-spellings.h"

/* By name. Also lists the spellings (guint32) that are OpenMP regions. */
gboolean pfo_match_functions (PfoSpellings *spellings, GArray *regions, const PfoJob *job, GError **error);
void pfo_match_regions (PfoSpellings *spellings, const GArray *ids);

/* By the place of the definition, where debug information names an inlined function otherwise than its symbol does. */
void pfo_match_inlined (PfoSpellings *spellings);

/* By evidence, between each run and the next. */
gboolean pfo_match_renames (PfoSpellings *spellings, const PfoJob *job, GError **error);
