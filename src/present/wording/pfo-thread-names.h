#pragma once

#include "model/pfo-run.h"

/* "known 4100", or "Rank 3: known 4100" */
char *pfo_thread_dup_label (const PfoThread *thread);

char *pfo_thread_dup_key (const PfoThread *thread);
