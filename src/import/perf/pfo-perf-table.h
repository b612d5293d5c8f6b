/* One table of a `perf report`: its rows and graphs go into a profile for each of its events. */
#pragma once

#include "import/perf/pfo-perf-graph.h"
#include "import/perf/pfo-perf-header.h"
#include "import/perf/pfo-perf-keys.h"
#include "model/pfo-report.h"

typedef struct PfoPerfTable PfoPerfTable;

/* Adds the title's profiles to the run, or one with no event where the title has none. The arguments must outlive the
 * table. */
PfoPerfTable *pfo_perf_table_new (PfoRun *run, PfoPerfKeys *keys, const PfoPerfTitle *title);
void pfo_perf_table_free (PfoPerfTable *table);

/* Adds the row that the layout last cut. */
void pfo_perf_table_add_row (PfoPerfTable *table, const PfoPerfLayout *layout, gboolean is_indented);

/* What stands between a row and the one before it. */
typedef enum
{
  PFO_PERF_GAP_NONE,
  PFO_PERF_GAP_BLANK,
  PFO_PERF_GAP_PROSE,
  PFO_PERF_GAP_TITLE,   /* a label such as "Further down:" */
  PFO_PERF_GAP_VERSION, /* a label such as "After:" */
} PfoPerfGap;

/* Whether that row is of another report: rows fall in cost, add up to 100 at most, and seldom recur. */
gboolean pfo_perf_table_is_restarted_by (const PfoPerfTable *table, const PfoPerfLayout *layout, PfoPerfGap gap,
                                         gboolean has_heading);

PfoPerfGraph *pfo_perf_table_get_graph (PfoPerfTable *table);

/* Whether the rows hold the whole run, as far as their rounding tells. */
gboolean pfo_perf_table_is_complete (const PfoPerfTable *table);

/* Sets the profiles' totals, and warns where the rows contradict them. */
gboolean pfo_perf_table_finish (PfoPerfTable *table, gboolean is_cut_off, PfoReport *report, const PfoJob *job,
                                GError **error);
