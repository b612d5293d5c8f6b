/* The runs join one tree in turn, from the root on. At each node that a run shares with that tree, a heavy child that
 * the other side lacks is opened, and what it calls competes for the other side's children. */
#include "analysis/calltree/pfo-calltree-align.h"

/* In percent of a run: lighter frames come and go with the samples. */
#define LEAST_BRIDGED 0.5
#define MAX_BRIDGED_FRAMES 12
#define MAX_CANDIDATES 400

/* The part of a bridged frame's cost that must be found again on the other side. More, where both sides are bridged:
 * any two functions can end in malloc. */
#define LEAST_FOUND 0.2
#define LEAST_FOUND_BY_BOTH 0.5

/* Node 0 stands above the roots, so 0 also ends a list of children. */
typedef struct
{
  guint32 parent, group;
  guint32 first_child, next_sibling;
  double weight; /* NAN where the run lacks it */
} Node;

typedef enum
{
  JOINT, /* the tree of the runs so far */
  OWN,   /* the run that joins it */
} Side;

typedef struct
{
  guint32 node;
  guint32 above; /* the candidate that calls it, or PFO_NONE for a direct child */
  guint32 top;   /* the direct child that it lies under */
  guint32 n_bridged;
  guint32 next_namesake;
  gboolean is_paired, is_bridged;
  double found;   /* of a direct child: what was paired under it */
  guint32 anchor; /* of the run's direct child: the joint node that it will hang from, or PFO_NONE */
} Candidate;

typedef struct
{
  guint32 candidates[2];
  double weight, score;
} Pair;

typedef struct
{
  guint32 nodes[2];
} Meeting;

typedef struct
{
  GArray *nodes[2];      /* Node */
  GArray *candidates[2]; /* Candidate, at one meeting */
  guint32 *by_group[2];  /* the first candidate plus 1, at one meeting */
  GArray *pairs;
  GArray *waiting;  /* Meeting */
  guint32 *places;  /* by node of the run: its joint node, or 0 */
  guint32 n_groups; /* which is also the group of what was pruned */
  gboolean at_roots, has_bridged;
} Aligner;

#define node_at(self, side, id) (&g_array_index ((self)->nodes[side], Node, (id)))
#define candidate_at(self, side, id) (&g_array_index ((self)->candidates[side], Candidate, (id)))

static void
link_children (GArray *array)
{
  Node *nodes = (Node *) array->data;

  for (guint32 id = 0; id < array->len; id++)
    nodes[id].first_child = 0;
  for (guint32 id = array->len; id-- > 1;)
    if (!isnan (nodes[id].weight))
      {
        nodes[id].next_sibling = nodes[nodes[id].parent].first_child;
        nodes[nodes[id].parent].first_child = id;
      }
}

static void
add_children (Aligner *self, Side side, guint32 node, guint32 above)
{
  for (guint32 child = node_at (self, side, node)->first_child; child != 0;
       child = node_at (self, side, child)->next_sibling)
    {
      guint32 id = self->candidates[side]->len, *head = &self->by_group[side][node_at (self, side, child)->group];
      Candidate candidate = { child, above, id, .next_namesake = *head, .anchor = PFO_NONE };

      if (above != PFO_NONE)
        {
          candidate.top = candidate_at (self, side, above)->top;
          candidate.n_bridged = candidate_at (self, side, above)->n_bridged + 1;
        }
      *head = g_array_append_val (self->candidates[side], candidate)->len;
    }
}

static gboolean
has_direct_child (const Aligner *self, Side side, guint32 group)
{
  for (guint32 at = self->by_group[side][group]; at != 0; at = candidate_at (self, side, at - 1)->next_namesake)
    if (candidate_at (self, side, at - 1)->above == PFO_NONE)
      return TRUE;
  return FALSE;
}

static void
open_lone_children (Aligner *self, Side side)
{
  guint n_direct = self->candidates[side]->len;

  for (guint32 id = 0; id < self->candidates[side]->len && self->candidates[side]->len < n_direct + MAX_CANDIDATES;
       id++)
    {
      Candidate candidate = *candidate_at (self, side, id);
      const Node *node = node_at (self, side, candidate.node);

      if (node->weight >= LEAST_BRIDGED && candidate.n_bridged < MAX_BRIDGED_FRAMES
          && !has_direct_child (self, !side, node->group))
        add_children (self, side, candidate.node, id);
    }
}

static int
compare_pairs (gconstpointer pa, gconstpointer pb)
{
  const Pair *a = pa, *b = pb;

  return (a->score < b->score) - (a->score > b->score);
}

/* The heaviest first, and of equal ones those that bridge least. */
static void
list_pairs (Aligner *self)
{
  g_array_set_size (self->pairs, 0);
  for (guint32 id = 0; id < self->candidates[OWN]->len; id++)
    {
      const Candidate *own = candidate_at (self, OWN, id);
      guint32 group = node_at (self, OWN, own->node)->group;

      for (guint32 at = self->by_group[JOINT][group]; at != 0; at = candidate_at (self, JOINT, at - 1)->next_namesake)
        {
          const Candidate *joint = candidate_at (self, JOINT, at - 1);
          guint32 n_bridged = own->n_bridged + joint->n_bridged;
          Pair pair = { { at - 1, id },
                        fmin (node_at (self, JOINT, joint->node)->weight, node_at (self, OWN, own->node)->weight) };

          pair.score = pair.weight / (1 + n_bridged / 10.0);
          if (n_bridged == 0 || group != self->n_groups)
            g_array_append_val (self->pairs, pair);
        }
    }
  g_array_sort (self->pairs, compare_pairs);
}

static gboolean
is_free (const Aligner *self, Side side, guint32 id)
{
  if (candidate_at (self, side, id)->is_bridged)
    return FALSE;
  for (; id != PFO_NONE; id = candidate_at (self, side, id)->above)
    if (candidate_at (self, side, id)->is_paired)
      return FALSE;
  return TRUE;
}

static Candidate *
get_top (const Aligner *self, const Pair *pair, Side side)
{
  return candidate_at (self, side, candidate_at (self, side, pair->candidates[side])->top);
}

/* A frame of the run is one node, so all that it bridges to must hang from one joint node. */
static gboolean
take_pair (Aligner *self, const Pair *pair)
{
  guint32 parent = node_at (self, JOINT, candidate_at (self, JOINT, pair->candidates[JOINT])->node)->parent;
  Candidate *top = get_top (self, pair, OWN);

  if (!is_free (self, JOINT, pair->candidates[JOINT]) || !is_free (self, OWN, pair->candidates[OWN])
      || (top->anchor != PFO_NONE && top->anchor != parent))
    return FALSE;
  top->anchor = parent;
  for (Side side = JOINT; side <= OWN; side++)
    {
      Candidate *candidate = candidate_at (self, side, pair->candidates[side]);

      candidate->is_paired = TRUE;
      for (guint32 id = candidate->above; id != PFO_NONE; id = candidate_at (self, side, id)->above)
        candidate_at (self, side, id)->is_bridged = TRUE;
    }
  return TRUE;
}

static gboolean
is_borne_out (const Aligner *self, const Pair *pair)
{
  gboolean bridges[] = { candidate_at (self, JOINT, pair->candidates[JOINT])->n_bridged > 0,
                         candidate_at (self, OWN, pair->candidates[OWN])->n_bridged > 0 };
  double least = bridges[JOINT] && bridges[OWN] ? LEAST_FOUND_BY_BOTH : LEAST_FOUND;

  for (Side side = JOINT; side <= OWN; side++)
    if (bridges[side]
        && get_top (self, pair, side)->found < least * node_at (self, side, get_top (self, pair, side)->node)->weight)
      return FALSE;
  return TRUE;
}

/* The first pass learns how much of each frame would be found again. The second leaves out the frames with too little.
 */
static void
choose_pairs (Aligner *self)
{
  guint n_taken = 0;

  for (guint i = 0; i < self->pairs->len; i++)
    {
      const Pair *pair = &g_array_index (self->pairs, Pair, i);
      gboolean is_taken = take_pair (self, pair);

      for (Side side = JOINT; is_taken && side <= OWN; side++)
        get_top (self, pair, side)->found +=
            fmin (node_at (self, side, candidate_at (self, side, pair->candidates[side])->node)->weight,
                  PFO_ONE_SIDED_FACTOR * pair->weight);
    }
  for (Side side = JOINT; side <= OWN; side++)
    for (guint id = 0; id < self->candidates[side]->len; id++)
      {
        Candidate *candidate = candidate_at (self, side, id);

        candidate->is_paired = candidate->is_bridged = FALSE;
        candidate->anchor = PFO_NONE;
      }
  for (guint i = 0; i < self->pairs->len; i++)
    {
      Pair pair = g_array_index (self->pairs, Pair, i);

      if (is_borne_out (self, &pair) && take_pair (self, &pair))
        g_array_index (self->pairs, Pair, n_taken++) = pair;
    }
  g_array_set_size (self->pairs, n_taken);
}

static void
place (Aligner *self, guint32 own, guint32 parent, gboolean goes_on)
{
  const Node *node = node_at (self, OWN, own);
  Node added = { parent, node->group, .weight = node->weight };

  if (self->places[own] == 0)
    self->places[own] = g_array_append_val (self->nodes[JOINT], added)->len - 1;
  if (goes_on)
    g_array_append_vals (self->waiting, &(Meeting){ { self->places[own], own } }, 1);
}

static void
apply_pairs (Aligner *self, const Meeting *meeting)
{
  for (guint i = 0; i < self->pairs->len; i++)
    {
      const Pair *pair = &g_array_index (self->pairs, Pair, i);
      const Candidate *joint = candidate_at (self, JOINT, pair->candidates[JOINT]);
      const Candidate *own = candidate_at (self, OWN, pair->candidates[OWN]);

      self->places[own->node] = joint->node;
      self->has_bridged |= joint->n_bridged + own->n_bridged > 0;
    }
  /* A caller comes before its callees here. */
  for (guint32 id = 0; id < self->candidates[OWN]->len; id++)
    {
      const Candidate *own = candidate_at (self, OWN, id);
      const Candidate *above = own->above != PFO_NONE ? candidate_at (self, OWN, own->above) : NULL;
      guint32 parent = above != NULL             ? self->places[above->node]
                       : own->anchor != PFO_NONE ? own->anchor
                                                 : meeting->nodes[JOINT];

      if (above != NULL && !above->is_bridged)
        continue;
      place (self, own->node, parent, !own->is_bridged);
      node_at (self, JOINT, self->places[own->node])->parent = parent;
    }
}

static void
meet (Aligner *self, Meeting meeting)
{
  for (Side side = JOINT; side <= OWN; side++)
    add_children (self, side, meeting.nodes[side], PFO_NONE);
  if (self->candidates[JOINT]->len > 0 && self->candidates[OWN]->len > 0 && (self->at_roots || meeting.nodes[OWN] != 0))
    for (Side side = JOINT; side <= OWN; side++)
      open_lone_children (self, side);
  list_pairs (self);
  choose_pairs (self);
  apply_pairs (self, &meeting);
  for (Side side = JOINT; side <= OWN; side++)
    {
      for (guint32 id = 0; id < self->candidates[side]->len; id++)
        self->by_group[side][node_at (self, side, candidate_at (self, side, id)->node)->group] = 0;
      g_array_set_size (self->candidates[side], 0);
    }
}

/* Returns the joint node of each of the draft's nodes, which are numbered from 1. */
static guint32 *
add_run (Aligner *self, const PfoDraft *draft, guint run, const PfoJob *job)
{
  g_autofree double *reach = pfo_draft_sum_reach (draft, run);

  self->places = g_new0 (guint32, self->nodes[OWN]->len);
  for (guint32 id = 1; id < self->nodes[OWN]->len; id++)
    node_at (self, OWN, id)->weight = reach[id - 1];
  link_children (self->nodes[OWN]);
  link_children (self->nodes[JOINT]);
  g_array_append_vals (self->waiting, &(Meeting){ 0 }, 1);
  for (gsize step = 0; self->waiting->len > 0 && pfo_job_step (job, step, NULL); step++)
    {
      Meeting meeting = g_array_index (self->waiting, Meeting, self->waiting->len - 1);

      g_array_set_size (self->waiting, self->waiting->len - 1);
      if (node_at (self, OWN, meeting.nodes[OWN])->first_child != 0)
        meet (self, meeting);
    }
  for (guint32 id = 1; id < self->nodes[OWN]->len; id++)
    if (self->places[id] != 0)
      node_at (self, JOINT, self->places[id])->weight =
          fmax (node_at (self, JOINT, self->places[id])->weight, node_at (self, OWN, id)->weight);
  return g_steal_pointer (&self->places);
}

static void
rebuild (const Aligner *self, PfoDraft *draft, const GPtrArray *places)
{
  g_autofree guint32 *ids = g_new (guint32, self->nodes[JOINT]->len);
  g_autofree guint32 *queue = g_new0 (guint32, self->nodes[JOINT]->len);
  g_auto (PfoDraft) plain = *draft;

  pfo_draft_init (draft, plain.matching, plain.by_repeat != NULL);
  draft->is_aligned = TRUE;
  draft->cut = plain.cut;
  link_children (self->nodes[JOINT]);
  ids[0] = PFO_NONE;
  for (guint32 at = 0, end = 1; at < end; at++)
    for (guint32 child = node_at (self, JOINT, queue[at])->first_child; child != 0;
         child = node_at (self, JOINT, child)->next_sibling)
      {
        guint32 group = node_at (self, JOINT, child)->group;

        ids[child] = pfo_draft_child (draft, ids[queue[at]], group != self->n_groups ? group : PFO_NONE);
        queue[end++] = child;
      }
  for (guint run = 0; run < places->len; run++)
    for (guint32 node = 0; node < plain.nodes->len; node++)
      {
        guint32 joint = ((const guint32 *) places->pdata[run])[node + 1];

        if (joint == 0)
          continue;
        pfo_draft_take (draft, ids[joint], &plain, node, run, PFO_TAKE_WHOLE);
        pfo_draft_called (draft, ids[joint], run) |= pfo_draft_called (&plain, node, run);
      }
}

static void
aligner_clear (Aligner *self)
{
  for (Side side = JOINT; side <= OWN; side++)
    {
      g_array_unref (self->nodes[side]);
      g_array_unref (self->candidates[side]);
      g_free (self->by_group[side]);
    }
  g_array_unref (self->pairs);
  g_array_unref (self->waiting);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Aligner, aligner_clear)

static gboolean
has_lone_frame (const PfoDraft *draft)
{
  for (guint32 node = 0; node < draft->nodes->len; node++)
    {
      gboolean is_lacking = FALSE, is_heavy = FALSE;

      for (guint run = 0; run < draft->n_runs; run++)
        {
          is_lacking |= isnan (pfo_draft_cost (draft, node, run)->total);
          is_heavy |= pfo_draft_cost (draft, node, run)->total >= LEAST_BRIDGED;
        }
      if (is_lacking && is_heavy)
        return TRUE;
    }
  return FALSE;
}

gboolean
pfo_draft_align (PfoDraft *draft, gboolean at_roots, const PfoJob *job, GError **error)
{
  if (!has_lone_frame (draft))
    return TRUE;

  g_autoptr (GPtrArray) places = g_ptr_array_new_with_free_func (g_free);
  g_auto (Aligner) self = {
    .pairs = g_array_new (FALSE, FALSE, sizeof (Pair)),
    .waiting = g_array_new (FALSE, FALSE, sizeof (Meeting)),
    .n_groups = draft->matching->n_groups,
    .at_roots = at_roots,
  };

  for (Side side = JOINT; side <= OWN; side++)
    {
      self.nodes[side] = g_array_set_size (g_array_new (FALSE, TRUE, sizeof (Node)), 1);
      self.candidates[side] = g_array_new (FALSE, FALSE, sizeof (Candidate));
      self.by_group[side] = g_new0 (guint32, self.n_groups + 1);
    }
  for (guint32 id = 0; id < draft->nodes->len; id++)
    {
      const PfoCallNode *node = &g_array_index (draft->nodes, PfoCallNode, id);

      /* PFO_NONE + 1 wraps to 0. */
      g_array_append_vals (self.nodes[OWN], &(Node){ node->parent + 1, MIN (node->group, self.n_groups) }, 1);
    }
  for (guint run = 0; run < draft->n_runs; run++)
    {
      g_ptr_array_add (places, add_run (&self, draft, run, job));
      if (!pfo_job_check (job, error))
        return FALSE;
    }
  if (self.has_bridged)
    rebuild (&self, draft, places);
  return TRUE;
}
