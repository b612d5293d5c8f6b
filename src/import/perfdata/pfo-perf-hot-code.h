/* Disassembles a recording's hot functions, once each and on all processors, for their hashes and their loops. */
#pragma once

#include "import/perfdata/pfo-perf-loops.h"

typedef struct
{
  PfoId function;
  PfoPerfModule *module;
  const PfoAddressSymbol *symbol;
} PfoPerfHotFunction;

/* Whether the function of `base` is hot enough in some event to be disassembled. */
gboolean pfo_perf_is_hot (const PfoRun *base, PfoId function);

/* Gives each of `functions`, which it reorders, its hash in `run`, and adds to `loops` those that it wants. The
 * modules must be locked. */
gboolean pfo_perf_hot_code_add (PfoRun *run, PfoPerfLoops *loops, GArray *functions, const PfoJob *job, GError **error);
