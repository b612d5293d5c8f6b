/* From printed call graphs to the model's fragments. A report names neither the direction of its graphs nor what their
 * percents are of, so both are told from the figures. */
#pragma once

#include "import/perf/pfo-perf-graph.h"

/* What the rows above the graphs are. */
typedef enum
{
  PFO_PERF_ENTRIES_FUNCTIONS,
  PFO_PERF_ENTRIES_FIRST_FRAMES, /* sorted by symbol first: perf then leaves out the first frame of a lone chain */
  PFO_PERF_ENTRIES_GROUPS,       /* threads, commands or modules, which are no frames */
} PfoPerfEntries;

/* `profile` must have its columns and totals. Changes the graph's values. */
gboolean pfo_perf_fragments_build (PfoPerfGraph *graph, PfoProfile *profile, PfoPerfEntries entries, const PfoJob *job,
                                   GError **error);
