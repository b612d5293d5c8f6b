/* What a result folder adds to a run that has its functions and loops. Whatever is missing or damaged is passed over.
 */
#pragma once

#include "import/maqao/pfo-maqao-csv.h"

typedef struct
{
  const PfoMaqaoSheet *sheet; /* that the run was built from */
  PfoRun *run;
  PfoProfile *profile;
  const PfoJob *job;
  GHashTable *functions; /* private */
  GHashTable *loops;
} PfoMaqaoDetails;

void pfo_maqao_details_init (PfoMaqaoDetails *details, const PfoMaqaoSheet *sheet, PfoRun *run, const PfoJob *job);
void pfo_maqao_details_clear (PfoMaqaoDetails *details);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoMaqaoDetails, pfo_maqao_details_clear)

/* Where the run does not list the function, it is added with no cost. */
PfoId pfo_maqao_details_ensure_function (PfoMaqaoDetails *details, const char *module, const char *name);

/* PFO_NONE where the run does not list it. */
PfoId pfo_maqao_details_find_loop (const PfoMaqaoDetails *details, const char *module, gint64 id);

/* Listings (PfoInstruction) may overlap and come in any order, until they are settled. */
void pfo_maqao_details_add_listing (PfoMaqaoDetails *details, PfoId function, const GArray *listing);
void pfo_maqao_details_settle_listings (PfoMaqaoDetails *details);

/* `summary` is lprof_categorization.csv, which has a row for each thread; `lprof` holds a table for each. */
void pfo_maqao_add_threads (PfoMaqaoDetails *details, const PfoMaqaoCsv *summary, const char *lprof);

/* The columns of loops_index.html that have no role, such as the counts of strides. */
void pfo_maqao_add_loop_page (PfoMaqaoDetails *details, const char *pages);
