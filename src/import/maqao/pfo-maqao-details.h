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

/* `summary` is lprof_categorization.csv, which has a row for each thread; `lprof` holds a table for each. */
void pfo_maqao_add_threads (PfoMaqaoDetails *details, const PfoMaqaoCsv *summary, const char *lprof);

/* Each loop's vectorisation ratio and estimated gain, from loops_index.html, expert_loops.csv or CQA's own files. */
void pfo_maqao_add_loop_page (PfoMaqaoDetails *details, const char *pages);
void pfo_maqao_add_expert_loops (PfoMaqaoDetails *details, const char *run_folder);
void pfo_maqao_add_cqa (PfoMaqaoDetails *details, const char *cqa);
