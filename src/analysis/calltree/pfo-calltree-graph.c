#include "analysis/calltree/pfo-calltree-graph.h"

/* Reports print shares to two decimals; less than this is rounding. */
#define SMALLEST_SHARE 0.015
/* An estimated path is followed while it holds this share. */
#define SMALLEST_PATH 0.005

void
pfo_draft_add_fragments (PfoDraft *draft, guint repeat)
{
  const PfoScopeRepeat *scoped = &draft->matching->scope->repeats[repeat];
  const PfoColumns *columns = &scoped->profile->functions;
  const PfoFragment *fragments = (const PfoFragment *) scoped->profile->fragments->data;
  const guint32 *group_of = draft->matching->group_of[repeat];
  guint n_fragments = scoped->profile->fragments->len;
  gboolean callers = scoped->profile->fragment_kind == PFO_TREE_CALLERS;
  g_autofree guint32 *places = g_new (guint32, n_fragments);
  g_autofree double *in_children = g_new0 (double, n_fragments);
  g_autofree guint8 *is_root = g_new0 (guint8, scoped->data->functions->len);

  for (guint i = 0; i < n_fragments; i++)
    if (fragments[i].parent != PFO_NONE)
      in_children[fragments[i].parent] += fmax (fragments[i].share, 0);
  for (guint i = 0; i < n_fragments; i++)
    {
      const PfoFragment *fragment = &fragments[i];
      gboolean root = fragment->parent == PFO_NONE;
      double self =
          root && !is_root[fragment->function] ? pfo_columns_get (columns, PFO_ROLE_SHARE, fragment->function) : NAN;
      double rest = fragment->share - in_children[i] - (callers ? 0 : fmax (self, 0));

      is_root[fragment->function] |= root;
      places[i] = pfo_draft_child (draft, root ? PFO_NONE : places[fragment->parent], group_of[fragment->function]);
      pfo_draft_add (draft, places[i], repeat, fragment->share, self);
      pfo_draft_called (draft, places[i], scoped->run) |= !fragment->inlined;
      /* Under a leaf, the end of the stack cannot be told from what was pruned. */
      if (rest >= SMALLEST_SHARE && in_children[i] > 0)
        pfo_draft_add (draft, pfo_draft_child (draft, places[i], PFO_NONE), repeat, rest, NAN);
    }

  /* Entries that were printed without a graph. */
  for (PfoId function = 0; function < scoped->data->functions->len; function++)
    {
      double self = pfo_columns_get (columns, PFO_ROLE_SHARE, function);
      double total = callers ? self : fmax (self, pfo_columns_get (columns, PFO_ROLE_TOTAL_SHARE, function));
      guint32 root;

      if (is_root[function] || !(total > 0))
        continue;
      root = pfo_draft_child (draft, PFO_NONE, group_of[function]);
      pfo_draft_add (draft, root, repeat, total, self);
      pfo_draft_called (draft, root, scoped->run) = TRUE;
    }
}

typedef struct
{
  PfoId to;
  guint next; /* the function's next arc, plus 1 */
  double share;
} Arc;

/* The graph in the direction in which it is walked. */
typedef struct
{
  Arc *arcs;
  guint *first;  /* by function: its first arc, plus 1 */
  double *stays; /* by function: the cost that goes no further */
  double *start; /* by function: the cost of the paths that begin there */
} Graph;

static void
graph_clear (Graph *graph)
{
  g_free (graph->arcs);
  g_free (graph->first);
  g_free (graph->stays);
  g_free (graph->start);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Graph, graph_clear)

static void
graph_init (Graph *graph, const PfoScopeRepeat *scoped, gboolean bottom_up)
{
  const PfoColumns *columns = &scoped->profile->functions;
  const GArray *edges = scoped->profile->edges;
  guint n_functions = scoped->data->functions->len;
  double *self = g_new0 (double, n_functions), *uncalled = g_new0 (double, n_functions);
  g_autofree double *incoming = g_new0 (double, n_functions);
  g_autofree double *n_calls = g_new0 (double, n_functions);

  *graph = (Graph){ g_new (Arc, edges->len), g_new0 (guint, n_functions), bottom_up ? uncalled : self,
                    bottom_up ? self : uncalled };
  for (guint i = 0; i < edges->len; i++)
    {
      const PfoEdge *edge = &g_array_index (edges, PfoEdge, i);

      if (edge->caller != edge->callee)
        n_calls[edge->callee] += fmax (edge->calls, 0);
    }
  for (guint i = 0; i < edges->len; i++)
    {
      const PfoEdge *edge = &g_array_index (edges, PfoEdge, i);
      PfoId from = bottom_up ? edge->callee : edge->caller;
      double share = edge->share;

      /* A call within a cycle has no cost of its own: share the callee's out by the numbers of calls. */
      if (isnan (share))
        share = pfo_columns_get (columns, PFO_ROLE_TOTAL_SHARE, edge->callee) * edge->calls / n_calls[edge->callee];
      if (edge->caller == edge->callee || !(share > 0))
        continue;
      incoming[edge->callee] += share;
      graph->arcs[i] = (Arc){ bottom_up ? edge->caller : edge->callee, graph->first[from], share };
      graph->first[from] = i + 1;
    }
  for (PfoId function = 0; function < n_functions; function++)
    {
      double total;

      self[function] = fmax (pfo_columns_get (columns, PFO_ROLE_SHARE, function), 0);
      total = fmax (pfo_columns_get (columns, PFO_ROLE_TOTAL_SHARE, function), self[function]);
      /* gprof's calls are too coarsely rounded to leave a small remainder any meaning. */
      if (incoming[function] > 0 ? incoming[function] < total / 2 : n_calls[function] == 0)
        uncalled[function] = total - incoming[function];
    }
}

typedef struct
{
  PfoId function;
  guint32 node;
  guint arc;    /* the next to follow, plus 1 */
  double scale; /* from an arc's share to this path's */
} Visit;

typedef struct
{
  PfoDraft *draft;
  guint repeat;
  gboolean bottom_up;
  Graph graph;
  guint8 *on_path;
  Visit *path;
  guint depth;
} Walk;

/* A path's cost divides as the function's whole cost does, leaving out the calls that lead back into the path. */
static void
enter (Walk *walk, PfoId function, guint32 parent, double share)
{
  const Graph *graph = &walk->graph;
  guint32 node = pfo_draft_child (walk->draft, parent, walk->draft->matching->group_of[walk->repeat][function]);
  double whole = graph->stays[function], onward = 0, scale;

  for (guint arc = graph->first[function]; arc > 0; arc = graph->arcs[arc - 1].next)
    if (!walk->on_path[graph->arcs[arc - 1].to])
      onward += graph->arcs[arc - 1].share;
  whole += onward;
  scale = whole > 0 ? share / whole : 0;
  pfo_draft_add (walk->draft, node, walk->repeat, share,
                 !walk->bottom_up     ? (whole > 0 ? graph->stays[function] * scale : share)
                 : parent == PFO_NONE ? share
                                      : NAN);
  pfo_draft_called (walk->draft, node, walk->draft->matching->scope->repeats[walk->repeat].run) = TRUE;
  walk->on_path[function] = TRUE;
  walk->path[walk->depth++] = (Visit){ function, node, graph->first[function], scale };
}

static void
step (Walk *walk)
{
  Visit *visit = &walk->path[walk->depth - 1];
  const Arc *arc = visit->arc > 0 ? &walk->graph.arcs[visit->arc - 1] : NULL;
  double share;

  if (arc == NULL)
    {
      walk->on_path[visit->function] = FALSE;
      walk->depth--;
      return;
    }
  visit->arc = arc->next;
  share = arc->share * visit->scale;
  if (walk->on_path[arc->to])
    return;
  walk->draft->cut |= walk->draft->nodes->len >= walk->draft->max_nodes;
  if (share >= SMALLEST_PATH && !walk->draft->cut)
    enter (walk, arc->to, visit->node, share);
  else
    pfo_draft_add (walk->draft, pfo_draft_child (walk->draft, visit->node, PFO_NONE), walk->repeat, share, NAN);
}

gboolean
pfo_draft_add_edges (PfoDraft *draft, guint repeat, gboolean bottom_up, const PfoJob *job, GError **error)
{
  const PfoScopeRepeat *scoped = &draft->matching->scope->repeats[repeat];
  guint n_functions = scoped->data->functions->len, n_steps = 0;
  g_autofree guint8 *on_path = g_new0 (guint8, n_functions);
  g_autofree Visit *path = g_new (Visit, n_functions);
  g_auto (Graph) graph = { 0 };

  graph_init (&graph, scoped, bottom_up);

  Walk walk = { draft, repeat, bottom_up, graph, on_path, path, 0 };

  for (PfoId function = 0; function < n_functions; function++)
    {
      if (graph.start[function] > 0)
        enter (&walk, function, PFO_NONE, graph.start[function]);
      for (; walk.depth > 0; step (&walk))
        if (++n_steps % 16384 == 0 && !pfo_job_check (job, error))
          return FALSE;
    }
  return TRUE;
}
