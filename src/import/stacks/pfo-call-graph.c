#include "import/stacks/pfo-call-graph.h"

#include "base/pfo-index.h"

typedef struct
{
  PfoId caller, callee;
  double n_calls;
  gboolean has_cost;
} Call;

struct PfoCallGraph
{
  guint n_events;
  guint n_functions;
  GArray *calls;
  GArray *call_costs; /* double, by call and event */
  GArray *totals;     /* double, by function and event */
  PfoIndex index;
};

PfoCallGraph *
pfo_call_graph_new (guint n_events)
{
  PfoCallGraph *graph = g_new0 (PfoCallGraph, 1);

  graph->n_events = n_events;
  graph->calls = g_array_new (FALSE, FALSE, sizeof (Call));
  graph->call_costs = g_array_new (FALSE, TRUE, n_events * sizeof (double));
  graph->totals = g_array_new (FALSE, TRUE, n_events * sizeof (double));
  return graph;
}

void
pfo_call_graph_free (PfoCallGraph *graph)
{
  g_array_unref (graph->calls);
  g_array_unref (graph->call_costs);
  g_array_unref (graph->totals);
  pfo_index_clear (&graph->index);
  g_free (graph);
}

static void
add_costs (const PfoCallGraph *graph, GArray *rows, guint row, const double *costs)
{
  if (row >= rows->len)
    g_array_set_size (rows, row + 1);
  for (guint e = 0; e < graph->n_events; e++)
    g_array_index (rows, double, (gsize) row * graph->n_events + e) += costs[e];
}

static double
get_cost (const PfoCallGraph *graph, const GArray *rows, guint row, guint event)
{
  return row < rows->len ? g_array_index (rows, double, (gsize) row * graph->n_events + event) : 0;
}

void
pfo_call_graph_add_total (PfoCallGraph *graph, PfoId function, const double *costs)
{
  graph->n_functions = MAX (graph->n_functions, function + 1);
  add_costs (graph, graph->totals, function, costs);
}

static gboolean
same_call (gconstpointer calls, guint32 id, gconstpointer key)
{
  const Call *held = (const Call *) calls + id, *wanted = key;

  return held->caller == wanted->caller && held->callee == wanted->callee;
}

void
pfo_call_graph_add_call (PfoCallGraph *graph, PfoId caller, PfoId callee, double n_calls, const double *costs)
{
  Call call = { caller, callee, 0, FALSE };
  guint32 hash = pfo_hash_pair (caller, callee);
  guint32 id = pfo_index_find (&graph->index, hash, same_call, graph->calls->data, &call);

  graph->n_functions = MAX (graph->n_functions, MAX (caller, callee) + 1);
  if (id == PFO_INDEX_NONE)
    {
      id = graph->calls->len;
      g_array_append_val (graph->calls, call);
      pfo_index_insert (&graph->index, hash, id);
    }
  g_array_index (graph->calls, Call, id).n_calls += n_calls;
  if (costs != NULL)
    {
      g_array_index (graph->calls, Call, id).has_cost = TRUE;
      add_costs (graph, graph->call_costs, id, costs);
    }
}

/* Kahn's sort: what is never left without callers lies in or under a cycle. */
gboolean
pfo_call_graph_has_cycle (const PfoCallGraph *graph)
{
  const Call *calls = (const Call *) graph->calls->data;
  g_autofree guint *n_callers = g_new0 (guint, graph->n_functions + 1);
  g_autofree guint *first_call = g_new0 (guint, graph->n_functions + 1); /* these two count from 1 */
  g_autofree guint *next_call = g_new (guint, graph->calls->len + 1);
  g_autofree PfoId *sorted = g_new (PfoId, graph->n_functions + 1);
  guint n_sorted = 0;

  for (guint i = 0; i < graph->calls->len; i++)
    if (calls[i].has_cost)
      {
        n_callers[calls[i].callee]++;
        next_call[i] = first_call[calls[i].caller];
        first_call[calls[i].caller] = i + 1;
      }
  for (PfoId function = 0; function < graph->n_functions; function++)
    if (n_callers[function] == 0)
      sorted[n_sorted++] = function;
  for (guint i = 0; i < n_sorted; i++)
    for (guint call = first_call[sorted[i]]; call > 0; call = next_call[call - 1])
      if (--n_callers[calls[call - 1].callee] == 0)
        sorted[n_sorted++] = calls[call - 1].callee;
  return n_sorted < graph->n_functions;
}

void
pfo_call_graph_fill (const PfoCallGraph *graph, guint event, PfoProfile *profile)
{
  double whole = profile->event_count;

  for (PfoId function = 0; function < graph->n_functions; function++)
    {
      double self = pfo_columns_get (&profile->functions, PFO_ROLE_COUNT, function);
      double total = fmax (get_cost (graph, graph->totals, function, event), self);

      if (total > 0 || !isnan (self))
        pfo_columns_set (&profile->functions, PFO_ROLE_TOTAL_SHARE, function, MIN (total * 100 / whole, 100));
    }
  for (guint i = 0; i < graph->calls->len; i++)
    {
      const Call *call = &g_array_index (graph->calls, Call, i);
      double share = MIN (get_cost (graph, graph->call_costs, i, event) * 100 / whole, 100);
      PfoEdge edge = { call->caller, call->callee, call->has_cost ? share : NAN, call->n_calls };

      g_array_append_val (profile->edges, edge);
      pfo_columns_add (&profile->functions, PFO_ROLE_CALLS, call->callee, call->n_calls);
    }
}
