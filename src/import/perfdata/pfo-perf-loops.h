/* The loops and instructions of a recording's hot functions. Freezing the run sums the loops' costs. */
#pragma once

#include "binary/pfo-loop-nest.h"
#include "import/perfdata/pfo-perf-modules.h"
#include "model/pfo-run.h"

typedef struct PfoPerfLoops PfoPerfLoops;

/* Costs come from the samples of `base`, which has one frame for each address, and go to the derived `run`. */
PfoPerfLoops *pfo_perf_loops_new (PfoRun *run, const PfoRun *base);
void pfo_perf_loops_free (PfoPerfLoops *loops);

/* Whether the function is hot enough in some event for its code to be kept. */
gboolean pfo_perf_loops_wants (const PfoPerfLoops *loops, PfoId function);

/* Adds the function's instructions, and its loops that have samples. Call it in order of ids. */
void pfo_perf_loops_add_function (PfoPerfLoops *loops, PfoId function, PfoPerfModule *module,
                                  const PfoDisassembly *disassembly, const PfoLoopNest *nest);

/* The loop around a frame of `base`, or PFO_NONE. */
PfoId pfo_perf_loops_get_innermost (const PfoPerfLoops *loops, PfoId frame);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoPerfLoops, pfo_perf_loops_free)
