/* MAQAO's call chains, as a tree of callers under each function. */
#pragma once

#include "import/maqao/pfo-maqao-details.h"

/* From callchains/cc_fcts.cc in `lprof`, for a run built from that folder's CSV table. Returns FALSE where the file is
 * there and damaged; the run then has no chains. */
gboolean pfo_maqao_add_chain_file (PfoMaqaoDetails *details, const char *lprof);

/* From the pages in modals/, for a report of one run. */
void pfo_maqao_add_chain_pages (PfoMaqaoDetails *details, const char *pages);
