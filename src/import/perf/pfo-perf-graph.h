/* The call graphs under the entries of one table, as printed: drawn, flat, folded, or opened on the interactive screen.
 * pfo-perf-fragments.h tells what they mean. */
#pragma once

#include "model/pfo-run.h"

/* An entry of the table, or a frame under it. A node's descendants follow it directly. */
typedef struct
{
  PfoId parent;     /* PFO_NONE for an entry */
  PfoId function;   /* of an entry */
  const char *name; /* NULL for the "[...]" that stands for the rest */
  double value;     /* NAN where a frame only continues its parent's chain */
  double self;      /* of an entry */
  gboolean inlined;
} PfoPerfNode;

typedef struct
{
  PfoRun *run;
  GArray *nodes;       /* PfoPerfNode; entries that have no graph are left out */
  gboolean has_counts; /* values are samples or periods, not percents */
  gboolean guessed;    /* indentation was lost */

  /* Private. */
  PfoPerfNode entry;
  gboolean is_open;
  gboolean is_indented;
  PfoId entry_node;
  double flat_value;
  GArray *branches;
} PfoPerfGraph;

void pfo_perf_graph_init (PfoPerfGraph *graph, PfoRun *run);
void pfo_perf_graph_clear (PfoPerfGraph *graph);

/* The lines that follow belong to this row. `share` is its first percent: Children, where the table has them. */
void pfo_perf_graph_open (PfoPerfGraph *graph, PfoId function, double share, double self, gboolean is_indented);
void pfo_perf_graph_close (PfoPerfGraph *graph);

/* Returns whether the line is part of a graph. */
gboolean pfo_perf_graph_read_line (PfoPerfGraph *graph, const char *line);

/* Takes " (inlined)" off the end of a name. */
gboolean pfo_perf_strip_inlined (const char *name, gsize *length);

/* One spelling for an address, which rows pad with zeros and graphs do not. Any other name stays as it is. */
const char *pfo_perf_intern_frame_name (PfoRun *run, const char *name, gsize length);
