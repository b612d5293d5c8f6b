/* Call trees from whole stacks. */
#include "analysis/calltree/pfo-calltree-draft.h"

#include "symbols/pfo-symbol.h"

/* By node: the share of the samples that end there, or NAN. */
static double *
sum_self_shares (const PfoRun *run, const PfoProfile *profile)
{
  double *self = g_new (double, run->nodes->len + 1);

  for (PfoId node = 0; node < run->nodes->len; node++)
    self[node] = NAN;
  for (guint i = 0; i < profile->samples->len; i++)
    {
      const PfoSample *sample = &g_array_index (profile->samples, PfoSample, i);

      pfo_accumulate (&self[sample->node], sample->weight);
    }
  for (PfoId node = 0; node < run->nodes->len; node++)
    self[node] = self[node] * 100 / profile->event_count;
  return self;
}

void
pfo_draft_add_stacks (PfoDraft *draft, guint run_index)
{
  const PfoScopeRepeat *scoped = &draft->matching->scope->repeats[run_index];
  const PfoRun *run = scoped->data;
  g_autofree double *self = sum_self_shares (run, scoped->profile);
  g_autofree double *total = g_memdup2 (self, run->nodes->len * sizeof (double));
  g_autofree guint32 *places = g_new (guint32, run->nodes->len);

  for (PfoId node = run->nodes->len; node-- > 0;)
    if (pfo_run_node (run, node)->parent != PFO_NONE)
      pfo_accumulate (&total[pfo_run_node (run, node)->parent], total[node]);
  for (PfoId node = 0; node < run->nodes->len; node++)
    {
      PfoId parent = pfo_run_node (run, node)->parent;
      const PfoFrame *frame = pfo_run_frame (run, pfo_run_node (run, node)->frame);
      gboolean hidden = frame->inlined && !run->show_inlined && parent != PFO_NONE;

      if (isnan (total[node]))
        continue;
      places[node] = hidden ? places[parent]
                            : pfo_draft_child (draft, parent != PFO_NONE ? places[parent] : PFO_NONE,
                                               draft->matching->group_of[run_index][frame->function]);
      pfo_draft_add (draft, places[node], run_index, hidden ? 0 : total[node], fmax (self[node], 0));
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

static void
add_leaf_cost (PfoDraft *draft, guint32 node, const PfoCallCost *leaf_costs, gboolean is_root)
{
  for (guint run = 0; run < draft->n_runs; run++)
    if (leaf_costs[run].self > 0)
      {
        PfoCallCost *cost = pfo_draft_cost (draft, node, run);

        pfo_accumulate (&cost->total, leaf_costs[run].self);
        pfo_accumulate (&cost->total_seconds, leaf_costs[run].self_seconds);
        if (is_root)
          *cost = (PfoCallCost){ cost->total, cost->total, cost->total_seconds, cost->total_seconds };
      }
}

gboolean
pfo_draft_add_inverted (PfoDraft *draft, const PfoDraft *top_down, const PfoJob *job, GError **error)
{
  const PfoCallNode *nodes = (const PfoCallNode *) top_down->nodes->data;
  g_autoptr (GArray) leaves = list_leaves (top_down);
  double frames_per_percent = fit_budget (leaves, draft->max_nodes);

  for (guint i = 0; i < leaves->len; i++)
    {
      const Leaf *leaf = &g_array_index (leaves, Leaf, i);
      const PfoCallCost *costs = pfo_draft_cost (top_down, leaf->node, 0);
      guint32 up = leaf->node, place = PFO_NONE;

      if (i % 1024 == 0 && !pfo_job_check (job, error))
        return FALSE;
      for (guint32 left = allowed_depth (leaf, frames_per_percent); left > 0; left--, up = nodes[up].parent)
        {
          place = pfo_draft_child (draft, place, nodes[up].group);
          add_leaf_cost (draft, place, costs, up == leaf->node);
        }
      if (up != PFO_NONE)
        {
          add_leaf_cost (draft, pfo_draft_child (draft, place, PFO_NONE), costs, FALSE);
          draft->cut = TRUE;
        }
    }
  return TRUE;
}

double
pfo_broken_stack_share (const PfoRun *run, const PfoProfile *profile)
{
  g_autofree double *self = NULL;
  g_autofree guint8 *broken = NULL;
  double share = 0;

  if (!profile->has_stacks)
    return NAN;
  self = sum_self_shares (run, profile);
  broken = g_new (guint8, run->nodes->len);
  for (PfoId node = 0; node < run->nodes->len; node++)
    {
      PfoId parent = pfo_run_node (run, node)->parent;
      const PfoFrame *frame = pfo_run_frame (run, pfo_run_node (run, node)->frame);
      const char *symbol = pfo_run_function (run, frame->function)->symbol;
      const char *module = pfo_run_get_module_name (run, frame->function);

      /* An address within a known module is only a stripped run point, and above a known run nothing is lost. */
      if (parent == PFO_NONE)
        broken[node] = pfo_symbol_is_unresolved (symbol) && (module == NULL || g_str_equal (module, "[unknown]"));
      else
        broken[node] = broken[parent] && !g_str_equal (symbol, "main") && !g_str_has_prefix (symbol, "__libc_start")
                       && !g_str_equal (symbol, "start_thread") && !g_str_equal (symbol, "clone3")
                       && !g_str_has_suffix (symbol, "_start");
      if (broken[node])
        share += fmax (self[node], 0);
    }
  return share;
}
