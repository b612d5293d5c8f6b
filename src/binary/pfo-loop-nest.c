/* One depth-first walk finds every loop's header and each node's innermost loop, also where a loop has several entries
 * (the algorithm of Wei, Mao, Zou and Chen). The nodes are single instructions, which spares cutting out blocks. */
#include "binary/pfo-loop-nest.h"

#define NONE PFO_NO_LOOP

typedef struct
{
  guint target;    /* of a branch or jump within the function */
  guint next_case; /* an indirect jump's first case; a case's next one */
  guint header;    /* of the innermost loop around it; for a header, around its loop */
  guint position;  /* on the path of the walk, from 1; 0 off it */
  guint loop;      /* of a header */
  guint8 visited;
  guint8 is_header;
  guint8 is_reached;
} Node;

typedef struct
{
  guint node;
  guint successors_taken;
  guint next_case;
} Step;

typedef struct
{
  const PfoOperation *operations;
  Node *nodes;
  guint *cases; /* for a case, the next of the same jump */
  guint count;
} Graph;

static gboolean
falls_through (const Graph *graph, guint node)
{
  PfoFlow flow = graph->operations[node].flow;

  return flow != PFO_FLOW_JUMP && flow != PFO_FLOW_INDIRECT && flow != PFO_FLOW_STOP && node + 1 < graph->count;
}

static void
link_targets (Graph *graph, const PfoDisassembly *disassembly)
{
  for (guint i = 0; i < graph->count; i++)
    graph->nodes[i] = (Node){ .target = NONE, .next_case = NONE, .header = NONE, .loop = NONE };
  for (guint i = 0; i < graph->count; i++)
    {
      const PfoOperation *operation = &graph->operations[i];
      gint target;

      if (operation->flow != PFO_FLOW_BRANCH && operation->flow != PFO_FLOW_JUMP)
        continue;
      target = pfo_disassembly_find (disassembly, operation->target);
      if (target >= 0 && graph->operations[target].address == operation->target)
        {
          graph->nodes[i].target = target;
          graph->nodes[target].is_reached = TRUE;
        }
    }
}

/* Jump tables are not read. Code that nothing else leads to is taken for a case of the indirect jump before it, or of
 * the first one. */
static void
link_cases (Graph *graph)
{
  guint jump = 0;
  gboolean live = TRUE;

  while (jump < graph->count && graph->operations[jump].flow != PFO_FLOW_INDIRECT)
    jump++;
  for (guint i = 0; jump < graph->count && i < graph->count; i++)
    {
      live = live || graph->nodes[i].is_reached;
      if (!live && graph->operations[i].flow != PFO_FLOW_PADDING)
        {
          graph->cases[i] = graph->nodes[jump].next_case;
          graph->nodes[jump].next_case = i;
          live = TRUE;
        }
      if (graph->operations[i].flow == PFO_FLOW_INDIRECT)
        jump = i;
      live = live && falls_through (graph, i);
    }
}

static guint
take_successor (const Graph *graph, Step *step)
{
  guint next = step->next_case;

  while (step->successors_taken < 2)
    {
      guint successor = step->successors_taken++ > 0        ? graph->nodes[step->node].target
                        : falls_through (graph, step->node) ? step->node + 1
                                                            : NONE;

      if (successor != NONE)
        return successor;
    }
  if (next != NONE)
    step->next_case = graph->cases[next];
  return next;
}

/* Weaves `header` into the chain of headers around `node`, which stays ordered by position on the path. */
static void
add_header (Node *nodes, guint node, guint header)
{
  if (header == NONE)
    return;
  while (node != header && nodes[node].header != NONE)
    {
      guint inner = nodes[node].header;

      if (inner == header)
        return;
      if (nodes[inner].position < nodes[header].position)
        {
          nodes[node].header = header;
          node = header;
          header = inner;
        }
      else
        node = inner;
    }
  if (node != header)
    nodes[node].header = header;
}

static void
follow_known_edge (Node *nodes, guint from, guint to)
{
  guint header = nodes[to].header;

  if (nodes[to].position > 0)
    {
      nodes[to].is_header = TRUE;
      header = to;
    }
  while (header != NONE && nodes[header].position == 0)
    header = nodes[header].header;
  add_header (nodes, from, header);
}

static void
walk (Graph *graph)
{
  g_autofree Step *path = g_new (Step, graph->count);
  Node *nodes = graph->nodes;
  guint depth = 0;

  for (guint entered = 0; entered != NONE || depth > 0;)
    {
      Step *step;

      if (entered != NONE)
        {
          path[depth++] = (Step){ entered, 0, nodes[entered].next_case };
          nodes[entered].visited = TRUE;
          nodes[entered].position = depth;
        }
      step = &path[depth - 1];
      entered = take_successor (graph, step);
      if (entered == NONE)
        {
          nodes[step->node].position = 0;
          if (--depth > 0)
            add_header (nodes, path[depth - 1].node, nodes[step->node].header);
        }
      else if (nodes[entered].visited)
        {
          follow_known_edge (nodes, step->node, entered);
          entered = NONE;
        }
    }
}

static void
number_loops (Graph *graph, GArray *loops)
{
  g_autofree guint *first_inner = g_new (guint, graph->count);
  g_autofree guint *next_beside = g_new (guint, graph->count);
  Node *nodes = graph->nodes;
  guint at = NONE;

  for (guint i = 0; i < graph->count; i++)
    first_inner[i] = NONE;
  for (guint i = graph->count; i-- > 0;)
    if (nodes[i].is_header)
      {
        guint *first = nodes[i].header != NONE ? &first_inner[nodes[i].header] : &at;

        next_beside[i] = *first;
        *first = i;
      }

  while (at != NONE)
    {
      PfoCodeLoop loop = {
        .parent = nodes[at].header != NONE ? nodes[nodes[at].header].loop : NONE, .header = at, .first = at, .last = at
      };
      guint next = first_inner[at];

      nodes[at].loop = loops->len;
      g_array_append_val (loops, loop);
      for (; next == NONE && at != NONE; at = nodes[at].header)
        {
          g_array_index (loops, PfoCodeLoop, nodes[at].loop).end = loops->len;
          next = next_beside[at];
        }
      at = next;
    }
}

static gboolean
repeats_or_leaves (const Graph *graph, const PfoLoopNest *nest, guint loop, guint successor)
{
  return successor >= graph->count || graph->nodes[successor].loop == loop
         || !pfo_loop_nest_holds (nest, loop, successor);
}

static void
describe_loops (const Graph *graph, PfoLoopNest *nest)
{
  enum
  {
    N_WIDTHS = 512 / 64 + 1
  };
  g_autofree guint *widths = g_new0 (guint, (gsize) nest->loops->len * N_WIDTHS);

  for (guint i = 0; i < graph->count; i++)
    {
      const PfoOperation *operation = &graph->operations[i];
      guint index = nest->innermost[i];
      PfoCodeLoop *loop;

      nest->is_guessed |= operation->flow == PFO_FLOW_UNKNOWN;
      if (index == NONE)
        continue;
      loop = pfo_loop_nest_get (nest, index);
      loop->first = MIN (loop->first, i);
      loop->last = MAX (loop->last, i);
      nest->controls[i] = operation->flow == PFO_FLOW_BRANCH
                          && (repeats_or_leaves (graph, nest, index, graph->nodes[i].target)
                              || repeats_or_leaves (graph, nest, index, i + 1));
      loop->n_scalar += operation->work == PFO_WORK_SCALAR;
      if (operation->work == PFO_WORK_VECTOR)
        {
          guint *counts = &widths[index * N_WIDTHS];

          loop->n_vector++;
          if (++counts[operation->width / 64] > counts[loop->vector_width / 64])
            loop->vector_width = operation->width;
        }
    }
  for (guint i = nest->loops->len; i-- > 0;)
    {
      const PfoCodeLoop *inner = pfo_loop_nest_get (nest, i);
      PfoCodeLoop *outer = pfo_loop_nest_get (nest, inner->parent != NONE ? inner->parent : i);

      outer->first = MIN (outer->first, inner->first);
      outer->last = MAX (outer->last, inner->last);
    }
}

PfoLoopNest *
pfo_loop_nest_new (const PfoDisassembly *disassembly)
{
  guint count = disassembly->operations->len;
  g_autofree Node *nodes = g_new (Node, count);
  g_autofree guint *cases = g_new (guint, count);
  Graph graph = { (const PfoOperation *) disassembly->operations->data, nodes, cases, count };
  PfoLoopNest *nest = g_new0 (PfoLoopNest, 1);

  nest->loops = g_array_new (FALSE, FALSE, sizeof (PfoCodeLoop));
  nest->innermost = g_new (guint, count);
  nest->controls = g_new0 (gboolean, count);
  if (count == 0)
    return nest;

  link_targets (&graph, disassembly);
  link_cases (&graph);
  walk (&graph);
  number_loops (&graph, nest->loops);
  for (guint i = 0; i < count; i++)
    nest->innermost[i] = nodes[i].is_header        ? nodes[i].loop
                         : nodes[i].header != NONE ? nodes[nodes[i].header].loop
                                                   : NONE;
  describe_loops (&graph, nest);
  return nest;
}

void
pfo_loop_nest_free (PfoLoopNest *nest)
{
  g_array_unref (nest->loops);
  g_free (nest->innermost);
  g_free (nest->controls);
  g_free (nest);
}
