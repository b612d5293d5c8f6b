#include "analysis/calltree/pfo-calltree-graft.h"

/* In percent of a run. */
#define LEAST_MOVED 0.5
#define MAX_SKIPPED_FRAMES 6
/* The two places hold the same work where their costs are within this factor. */
#define LIKE_FACTOR 2.5
/* Where several places would fit, the best must hold this part of them all. */
#define LEAST_PART 0.75

typedef enum
{
  FREE,
  PINNED, /* a place lies above it, so it cannot move */
  TAKEN,  /* in a subtree that moves, or that another moves to */
} State;

typedef struct
{
  const PfoDraft *draft;
  GPtrArray *reaches; /* by run and node */
  /* Only of heavy nodes. `first_child` is indexed by the parent plus 1, so that the roots come first. */
  guint32 *first_child, *next_sibling;
  guint32 *targets; /* by node; mostly PFO_NONE */
  guint8 *states;
} Grafter;

static double
get_reach (const Grafter *self, guint32 node, guint run)
{
  return fmax (((const double *) self->reaches->pdata[run])[node], 0);
}

static void
link_heavy_nodes (Grafter *self)
{
  self->first_child[0] = PFO_NONE;
  for (guint32 node = 0; node < self->draft->nodes->len; node++)
    self->first_child[node + 1] = self->targets[node] = PFO_NONE;
  for (guint32 node = self->draft->nodes->len; node-- > 0;)
    {
      guint32 *first = &self->first_child[pfo_draft_node (self->draft, node)->parent + 1];
      double weight = 0;

      for (guint run = 0; run < self->reaches->len; run++)
        weight = fmax (weight, get_reach (self, node, run));
      if (weight < LEAST_MOVED)
        continue;
      self->next_sibling[node] = *first;
      *first = node;
    }
}

/* The most that some run has at `node` and lacks at `other`. */
static double
find_excess (const Grafter *self, guint32 node, guint32 other)
{
  double here = 0, there = 0;

  for (guint run = 0; run < self->reaches->len; run++)
    if (get_reach (self, node, run) >= PFO_ONE_SIDED_FACTOR * get_reach (self, other, run))
      here = fmax (here, get_reach (self, node, run));
    else
      there = fmax (there, get_reach (self, node, run));
  return here >= PFO_ONE_SIDED_FACTOR * there ? here : 0;
}

typedef struct
{
  guint32 node, depth;
} Visit;

static void
push_children (const Grafter *self, GArray *waiting, Visit visit)
{
  for (guint32 child = self->first_child[visit.node + 1]; child != PFO_NONE; child = self->next_sibling[child])
    if (self->states[child] != TAKEN)
      g_array_append_vals (waiting, &(Visit){ child, visit.depth + 1 }, 1);
}

/* Looks above the siblings of `node`. */
static guint32
find_target (const Grafter *self, guint32 node)
{
  const PfoCallNode *own = pfo_draft_node (self->draft, node);
  g_autoptr (GArray) waiting = g_array_new (FALSE, FALSE, sizeof (Visit));
  guint32 best = PFO_NONE;
  double most = 0, all = 0, moved;

  push_children (self, waiting, (Visit){ own->parent, 0 });
  for (guint i = 0; i < waiting->len; i++)
    {
      Visit visit = g_array_index (waiting, Visit, i);
      double excess;

      if (pfo_draft_node (self->draft, visit.node)->group != own->group)
        {
          if (visit.depth <= MAX_SKIPPED_FRAMES)
            push_children (self, waiting, visit);
          continue;
        }
      excess = visit.node != node && self->states[visit.node] == FREE ? find_excess (self, visit.node, node) : 0;
      all += excess;
      best = excess > most ? visit.node : best;
      most = fmax (most, excess);
    }
  if (best == PFO_NONE || most < LEAST_PART * all)
    return PFO_NONE;
  moved = find_excess (self, node, best);
  return fmin (moved, most) >= LEAST_MOVED && fmax (moved, most) <= LIKE_FACTOR * fmin (moved, most) ? best : PFO_NONE;
}

static gboolean
choose_targets (Grafter *self)
{
  gboolean any = FALSE;

  for (guint32 parent = PFO_NONE; parent == PFO_NONE || parent < self->draft->nodes->len; parent++)
    for (guint32 node = self->first_child[parent + 1]; node != PFO_NONE; node = self->next_sibling[node])
      {
        if (parent != PFO_NONE && self->states[parent] == TAKEN)
          self->states[node] = TAKEN;
        if (self->states[node] != FREE || (self->targets[node] = find_target (self, node)) == PFO_NONE)
          continue;
        for (guint32 below = self->targets[node]; below != parent; below = pfo_draft_node (self->draft, below)->parent)
          self->states[below] = PINNED;
        self->states[node] = self->states[self->targets[node]] = TAKEN;
        any = TRUE;
      }
  return any;
}

/* What stays is placed first, since a target can come after the node that moves to it. */
static void
rebuild (PfoDraft *draft, const guint32 *targets)
{
  g_auto (PfoDraft) plain = *draft;
  g_autofree guint32 *places = g_new (guint32, plain.nodes->len);
  g_autofree guint8 *moves = g_new (guint8, plain.nodes->len);

  pfo_draft_init (draft, plain.matching, plain.by_repeat != NULL);
  draft->is_aligned = TRUE;
  for (guint pass = 0; pass < 2; pass++)
    for (guint32 node = 0; node < plain.nodes->len; node++)
      {
        const PfoCallNode *own = pfo_draft_node (&plain, node);

        moves[node] = targets[node] != PFO_NONE || (own->parent != PFO_NONE && moves[own->parent]);
        if (moves[node] != pass)
          continue;
        places[node] =
            targets[node] != PFO_NONE
                ? places[targets[node]]
                : pfo_draft_child (draft, own->parent != PFO_NONE ? places[own->parent] : PFO_NONE, own->group);
        for (guint run = 0; run < draft->n_runs; run++)
          {
            pfo_draft_take (draft, places[node], &plain, node, run, PFO_TAKE_WHOLE);
            pfo_draft_called (draft, places[node], run) |= pfo_draft_called (&plain, node, run);
          }
      }
}

gboolean
pfo_draft_graft (PfoDraft *draft)
{
  guint n = draft->nodes->len;
  g_autoptr (GPtrArray) reaches = g_ptr_array_new_with_free_func (g_free);
  g_autofree guint32 *first_child = g_new (guint32, n + 1);
  g_autofree guint32 *next_sibling = g_new (guint32, n + 1);
  g_autofree guint32 *targets = g_new (guint32, n + 1);
  g_autofree guint8 *states = g_new0 (guint8, n + 1);
  Grafter self = { draft, reaches, first_child, next_sibling, targets, states };

  for (guint run = 0; run < draft->n_runs; run++)
    g_ptr_array_add (reaches, pfo_draft_sum_reach (draft, run));
  link_heavy_nodes (&self);
  if (!choose_targets (&self))
    return FALSE;
  rebuild (draft, targets);
  return TRUE;
}
