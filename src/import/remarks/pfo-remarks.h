/* Why a compiler did not vectorise a loop, from the files that -fsave-optimization-record leaves in a build. */
#pragma once

#include "model/pfo-run.h"

typedef struct PfoRemarks PfoRemarks;

/* Nothing is looked for until the first question. */
PfoRemarks *pfo_remarks_new (const char *binary_path);
void pfo_remarks_free (PfoRemarks *remarks);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoRemarks, pfo_remarks_free)

/* Adds the compiler's reasons to the loop's advice, or a row that names a file that is stale or cannot be read. The
 * loop's function must have its file and compile options. */
void pfo_remarks_explain (PfoRemarks *remarks, PfoRun *run, PfoId id);
