/* Sums calls and total costs for several events, while the whole that shares are of is still unknown. */
#pragma once

#include "model/pfo-profile.h"

typedef struct PfoCallGraph PfoCallGraph;

PfoCallGraph *pfo_call_graph_new (guint n_events);
void pfo_call_graph_free (PfoCallGraph *graph);

/* `costs` has one figure for each event. That of a recursive call is NULL: an outer call holds it already. */
void pfo_call_graph_add_total (PfoCallGraph *graph, PfoId function, const double *costs);
void pfo_call_graph_add_call (PfoCallGraph *graph, PfoId caller, PfoId callee, double n_calls, const double *costs);

/* Whether calls with costs lead from a function back to it. */
gboolean pfo_call_graph_has_cycle (const PfoCallGraph *graph);

/* Sets the edges, calls and total shares of a profile that has its counts and a positive `event_count`. */
void pfo_call_graph_fill (const PfoCallGraph *graph, guint event, PfoProfile *profile);
