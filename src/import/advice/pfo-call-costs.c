#include "import/advice/pfo-call-costs.h"

#include "model/pfo-node-weights.h"

typedef struct
{
  double total;
  PfoId first_child, next_sibling;
  PfoId function;
  PfoId outer; /* the nearest node of the same function towards the root */
} Node;

/* Depth first. `open` has the innermost node of each function on the present stack. */
static void
find_outer_nodes (const PfoRun *run, Node *nodes, PfoId first_root)
{
  g_autofree PfoId *open = g_new (PfoId, run->functions->len);

  for (guint i = 0; i < run->functions->len; i++)
    open[i] = PFO_NONE;
  for (PfoId id = first_root; id != PFO_NONE;)
    {
      nodes[id].outer = open[nodes[id].function];
      open[nodes[id].function] = id;
      if (nodes[id].first_child != PFO_NONE)
        {
          id = nodes[id].first_child;
          continue;
        }
      for (; id != PFO_NONE; id = pfo_run_node (run, id)->parent)
        {
          open[nodes[id].function] = nodes[id].outer;
          if (nodes[id].next_sibling != PFO_NONE)
            break;
        }
      id = id != PFO_NONE ? nodes[id].next_sibling : PFO_NONE;
    }
}

double *
pfo_sum_call_costs (const PfoRun *run, const PfoProfile *profile)
{
  g_autofree Node *nodes = g_new (Node, run->nodes->len);
  g_autoptr (GArray) self = profile != NULL ? pfo_run_ref_node_weights (run, profile) : NULL;
  double *costs = g_new0 (double, run->frames->len);
  PfoId first_root = PFO_NONE;

  for (PfoId id = 0; id < run->nodes->len; id++)
    nodes[id] = (Node){ self != NULL && g_array_index (self, double, id) > 0 ? g_array_index (self, double, id) : 0,
                        PFO_NONE, PFO_NONE, pfo_run_frame (run, pfo_run_node (run, id)->frame)->function, PFO_NONE };
  for (PfoId id = run->nodes->len; id-- > 0;)
    {
      PfoId parent = pfo_run_node (run, id)->parent;
      PfoId *first = parent != PFO_NONE ? &nodes[parent].first_child : &first_root;

      nodes[id].next_sibling = *first;
      *first = id;
      if (parent == PFO_NONE)
        continue;
      nodes[parent].total += nodes[id].total;
      costs[pfo_run_node (run, parent)->frame] += nodes[id].total;
    }
  find_outer_nodes (run, nodes, first_root);
  for (PfoId id = 0; id < run->nodes->len; id++)
    if (nodes[id].outer != PFO_NONE)
      {
        double *cost = &costs[pfo_run_node (run, nodes[id].outer)->frame];

        *cost = fmax (*cost - nodes[id].total, 0);
      }
  return costs;
}
