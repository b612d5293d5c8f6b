/* From printed call graphs to the model's fragments. A report names neither the direction of its graphs nor what their
 * percents are of, so both are told from the figures. */
#pragma once

#include "import/perf/pfo-perf-graph.h"

/* `profile` must have its columns and totals. `omits_first_frame` is for tables sorted by symbol first, under which
 * perf leaves out the first frame of a lone chain. Changes the graph's values. */
gboolean pfo_perf_fragments_build (PfoPerfGraph *graph, PfoProfile *profile, gboolean omits_first_frame,
                                   const PfoJob *job, GError **error);
