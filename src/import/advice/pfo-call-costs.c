#include "import/advice/pfo-call-costs.h"

#include "model/pfo-node-order.h"
#include "model/pfo-node-weights.h"

/* A node of a function, while the walk is under it. */
typedef struct
{
  PfoId frame;
  guint end;
  guint outer; /* the function's nearest call towards the root, plus 1 */
} Call;

static void
add_costs (const PfoRun *run, const double *self, double *costs)
{
  g_auto (PfoNodeOrder) walk = { 0 };
  g_autofree Call *calls = g_new (Call, run->nodes->len);
  g_autofree guint *latest = g_new0 (guint, run->functions->len);
  guint n_calls = 0;

  pfo_node_order_init (&walk, run->nodes, self);
  for (guint place = 0; place < run->nodes->len; place++)
    {
      PfoId node = walk.order[place], frame = pfo_run_node (run, node)->frame;
      guint *open = &latest[pfo_run_frame (run, frame)->function];

      if (!(walk.totals[node] > 0))
        continue;
      while (*open > 0 && calls[*open - 1].end <= place)
        *open = calls[*open - 1].outer;
      if (*open > 0)
        costs[calls[*open - 1].frame] -= walk.totals[node];
      if (walk.ends[node] == place + 1)
        continue;
      costs[frame] += walk.totals[node] - (self[node] > 0 ? self[node] : 0);
      calls[n_calls] = (Call){ frame, walk.ends[node], *open };
      *open = ++n_calls;
    }
}

double *
pfo_sum_call_costs (const PfoRun *run, const PfoProfile *profile)
{
  g_autoptr (GArray) self = profile != NULL ? pfo_run_ref_node_weights (run, profile) : NULL;
  double *costs = g_new0 (double, run->frames->len);

  if (self != NULL)
    add_costs (run, (const double *) self->data, costs);
  /* Rounding can leave a little less than nothing. */
  for (PfoId frame = 0; frame < run->frames->len; frame++)
    costs[frame] = MAX (costs[frame], 0);
  return costs;
}
