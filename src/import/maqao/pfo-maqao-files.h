/* The files of a result folder that hold ONE View's analysis. One that cannot be read costs its own part, and gets a
 * warning. */
#pragma once

#include "import/maqao/pfo-maqao-analysis.h"

/* summary_0.json to summary_2.json and expert_loops.csv, in shared/run_N. */
void pfo_maqao_read_summaries (PfoMaqaoAnalysis *analysis, const char *run_folder, PfoReading *reading);

/* CQA's figures and advice, the assembly and the source of the run's loops and functions. `root` is the result folder,
 * and `pages` its HTML report; either may be NULL. */
void pfo_maqao_read_code (PfoMaqaoAnalysis *analysis, PfoMaqaoDetails *details, const char *root, const char *pages,
                          PfoReading *reading);
