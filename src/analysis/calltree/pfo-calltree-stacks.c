#include "analysis/calltree/pfo-calltree-stacks.h"

#include "model/pfo-node-weights.h"

#define FETCH_AHEAD 8

double *
pfo_stacks_sum_self_shares (const PfoRun *data, const PfoProfile *profile)
{
  g_autoptr (GArray) weights = pfo_run_ref_node_weights (data, profile);
  double *self = g_new (double, data->nodes->len + 1);

  for (PfoId node = 0; node < data->nodes->len; node++)
    self[node] = g_array_index (weights, double, node) * 100 / profile->event_count;
  return self;
}

static gboolean
is_region_body (const PfoRun *data, PfoId node)
{
  return pfo_function_is_region_body (
      pfo_run_function (data, pfo_run_frame (data, pfo_run_node (data, node)->frame)->function));
}

void
pfo_draft_add_stacks (PfoDraft *draft, guint repeat)
{
  const PfoScopeRepeat *scoped = &draft->matching->scope->repeats[repeat];
  const PfoRun *data = scoped->data;
  g_autofree double *self = pfo_stacks_sum_self_shares (data, scoped->profile);
  g_autofree double *total = g_memdup2 (self, data->nodes->len * sizeof (double));
  g_autofree guint32 *places = g_new (guint32, data->nodes->len);
  g_autofree guint32 *groups = g_new (guint32, data->nodes->len);
  g_autofree guint8 *inlined = g_new (guint8, data->nodes->len);

  pfo_draft_reserve (draft, data->nodes->len);
  for (PfoId node = data->nodes->len; node-- > 0;)
    if (pfo_run_node (data, node)->parent != PFO_NONE)
      pfo_accumulate (&total[pfo_run_node (data, node)->parent], total[node]);
  /* In a loop of their own, these look-ups wait for memory together and not in turn. */
  for (PfoId node = 0; node < data->nodes->len; node++)
    {
      const PfoFrame *frame = pfo_run_frame (data, pfo_run_node (data, node)->frame);

      groups[node] = draft->matching->group_of[repeat][frame->function];
      inlined[node] = frame->inlined != 0;
    }
  for (PfoId node = 0; node < data->nodes->len; node++)
    {
      PfoId parent = pfo_run_node (data, node)->parent;
      PfoId ahead = MIN (node + FETCH_AHEAD, data->nodes->len - 1), above = pfo_run_node (data, ahead)->parent;

      if (above == PFO_NONE || (above < node && !isnan (total[above])))
        pfo_draft_prefetch_child (draft, above != PFO_NONE ? places[above] : PFO_NONE, groups[ahead]);
      if (isnan (total[node]))
        continue;

      gboolean hidden =
          inlined[node] && parent != PFO_NONE
          && (!data->show_inlined
              || (pfo_draft_node (draft, places[parent])->group == groups[node] && is_region_body (data, node)));

      places[node] = hidden ? places[parent]
                            : pfo_draft_child (draft, parent != PFO_NONE ? places[parent] : PFO_NONE, groups[node]);
      pfo_draft_add (draft, places[node], repeat, hidden ? 0 : total[node], fmax (self[node], 0));
      pfo_draft_called (draft, places[node], scoped->run) |= !inlined[node];
    }
}

typedef struct
{
  guint32 node, depth;
  double weight;
} Leaf;

static GArray *
list_leaves (const PfoDraft *top_down)
{
  GArray *leaves = g_array_new (FALSE, FALSE, sizeof (Leaf));
  g_autofree guint32 *depths = g_new (guint32, top_down->nodes->len);

  for (guint32 node = 0; node < top_down->nodes->len; node++)
    {
      guint32 parent = g_array_index (top_down->nodes, PfoCallNode, node).parent;
      Leaf leaf = { node, depths[node] = parent != PFO_NONE ? depths[parent] + 1 : 1, 0 };

      for (guint run = 0; run < top_down->n_runs; run++)
        leaf.weight = fmax (leaf.weight, pfo_draft_cost (top_down, node, run)->self);
      if (leaf.weight > 0)
        g_array_append_val (leaves, leaf);
    }
  return leaves;
}

static guint32
allowed_depth (const Leaf *leaf, double frames_per_percent)
{
  return (guint32) fmin (leaf->depth, 2 + leaf->weight * frames_per_percent);
}

/* Inverted stacks share little, so the tree can be as large as all their depths together. Past the budget, each stack
 * is followed to a depth in proportion to its weight. */
static double
fit_budget (const GArray *leaves, gsize budget)
{
  double frames_per_percent = INFINITY;

  for (;;)
    {
      gsize size = 0;

      for (guint i = 0; i < leaves->len; i++)
        size += allowed_depth (&g_array_index (leaves, Leaf, i), frames_per_percent);
      if (size <= budget || frames_per_percent < 1)
        return frames_per_percent;
      frames_per_percent = fmin (frames_per_percent / 2, (double) budget);
    }
}

/* `up` is the node of `top_down` that `node` stands for; PFO_NONE for what was pruned. */
static void
add_leaf_cost (PfoDraft *draft, guint32 node, const PfoDraft *top_down, guint32 leaf, guint32 up)
{
  for (guint run = 0; run < draft->n_runs; run++)
    if (pfo_draft_cost (top_down, leaf, run)->self > 0
        && (up == PFO_NONE || !isnan (pfo_draft_cost (top_down, up, run)->total)))
      {
        pfo_draft_take (draft, node, top_down, leaf, run, up == leaf ? PFO_TAKE_SELF : PFO_TAKE_SELF_AS_TOTAL);
        pfo_draft_called (draft, node, run) |= up == PFO_NONE || pfo_draft_called (top_down, up, run);
      }
}

gboolean
pfo_draft_add_inverted (PfoDraft *draft, const PfoDraft *top_down, const PfoJob *job, GError **error)
{
  const PfoCallNode *nodes = (const PfoCallNode *) top_down->nodes->data;
  g_autoptr (GArray) leaves = list_leaves (top_down);
  double frames_per_percent = fit_budget (leaves, draft->max_nodes);

  draft->is_aligned = top_down->is_aligned;
  for (guint i = 0; i < leaves->len; i++)
    {
      const Leaf *leaf = &g_array_index (leaves, Leaf, i);
      guint32 up = leaf->node, place = PFO_NONE;

      if (i % 1024 == 0 && !pfo_job_check (job, error))
        return FALSE;
      for (guint32 left = allowed_depth (leaf, frames_per_percent); left > 0; left--, up = nodes[up].parent)
        {
          place = pfo_draft_child (draft, place, nodes[up].group);
          add_leaf_cost (draft, place, top_down, leaf->node, up);
        }
      if (up != PFO_NONE)
        {
          add_leaf_cost (draft, pfo_draft_child (draft, place, PFO_NONE), top_down, leaf->node, PFO_NONE);
          draft->cut = TRUE;
        }
    }
  return TRUE;
}
