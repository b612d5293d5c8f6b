#include "analysis/lines/pfo-line-sums.h"

gboolean
pfo_line_sums_have_stacks (const PfoScopeRepeat *repeat)
{
  for (PfoId id = 0; repeat->profile->samples->len > 0 && id < repeat->data->frames->len; id++)
    if (pfo_run_frame (repeat->data, id)->line > 0)
      return repeat->profile->event_count > 0;
  return FALSE;
}

PfoId *
pfo_line_sums_find_holders (const PfoMatching *matching, guint repeat, const guint8 *apart)
{
  const PfoRun *run = matching->scope->repeats[repeat].data;
  PfoId *holders = g_new (PfoId, run->nodes->len + 1);

  for (PfoId id = 0; id < run->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (run, id);
      const PfoFrame *frame = pfo_run_frame (run, node->frame);
      gboolean is_apart = apart != NULL && apart[matching->group_of[repeat][frame->function]];

      holders[id] = frame->inlined && !run->show_inlined && !is_apart && node->parent != PFO_NONE
                        ? holders[node->parent]
                        : frame->function;
    }
  return holders;
}

void
pfo_line_sums_add (PfoLineCosts *costs, guint repeat, guint32 bucket, double share, double count)
{
  PfoColumns *columns = &costs->buckets->columns[repeat];

  pfo_columns_add (columns, PFO_ROLE_SHARE, bucket, share);
  pfo_columns_add (columns, PFO_ROLE_SECONDS, bucket,
                   share / 100 * costs->matching->scope->repeats[repeat].profile->seconds);
  pfo_columns_add (columns, PFO_ROLE_COUNT, bucket, count);
}

typedef struct
{
  PfoLineCosts *costs;
  guint repeat;
  const guint32 *total_of, *outer;
  guint *open; /* by bucket: how often it is on the stack at hand */
} Walk;

/* A recursive line is on a stack several times, but the sample was taken once. */
static void
enter (Walk *walk, PfoId node, double share)
{
  for (guint32 b = walk->total_of[node]; b != PFO_NONE; b = walk->outer != NULL ? walk->outer[b] : PFO_NONE)
    if (walk->open[b]++ == 0)
      {
        pfo_columns_add (&walk->costs->buckets->columns[walk->repeat], PFO_ROLE_TOTAL_SHARE, b, share);
        /* Every sample is known, so the self cost of a line that only calls is a true zero. */
        pfo_line_sums_add (walk->costs, walk->repeat, b, 0, 0);
      }
}

static void
leave (Walk *walk, PfoId node)
{
  for (guint32 b = walk->total_of[node]; b != PFO_NONE; b = walk->outer != NULL ? walk->outer[b] : PFO_NONE)
    walk->open[b]--;
}

/* `below` comes with each node's own weight. */
static void
add_totals (Walk *walk, const PfoRun *run, double *below, double percent)
{
  g_autofree PfoId *first_child = g_new (PfoId, run->nodes->len + 1);
  g_autofree PfoId *next_sibling = g_new (PfoId, run->nodes->len + 1);
  PfoId node = PFO_NONE;

  memset (first_child, 0xff, run->nodes->len * sizeof (PfoId));
  for (PfoId child = run->nodes->len; child-- > 0;)
    {
      PfoId parent = pfo_run_node (run, child)->parent;
      PfoId *head = parent != PFO_NONE ? &first_child[parent] : &node;

      if (below[child] == 0)
        continue;
      next_sibling[child] = *head;
      *head = child;
      if (parent != PFO_NONE)
        below[parent] += below[child];
    }
  while (node != PFO_NONE)
    {
      PfoId next = first_child[node];

      enter (walk, node, below[node] * percent);
      for (; next == PFO_NONE && node != PFO_NONE; node = pfo_run_node (run, node)->parent)
        {
          leave (walk, node);
          next = next_sibling[node];
        }
      node = next;
    }
}

double *
pfo_line_sums_weigh_nodes (const PfoScopeRepeat *repeat)
{
  const PfoSamples *samples = repeat->profile->samples;
  double *weights = g_new0 (double, repeat->data->nodes->len + 1);

  for (guint i = 0; i < samples->len; i++)
    weights[pfo_samples_nodes (samples)[i]] += pfo_samples_weights (samples)[i];
  return weights;
}

void
pfo_line_sums_add_stacks (PfoLineCosts *costs, guint repeat, double *weights, const guint32 *self_of,
                          const guint32 *total_of, const guint32 *outer)
{
  const PfoRun *run = costs->matching->scope->repeats[repeat].data;
  const PfoProfile *profile = costs->matching->scope->repeats[repeat].profile;
  g_autofree guint *open = g_new0 (guint, costs->rows->len + 1);
  double percent = 100 / profile->event_count;

  for (PfoId node = 0; node < run->nodes->len; node++)
    if (weights[node] > 0 && self_of[node] != PFO_NONE)
      pfo_line_sums_add (costs, repeat, self_of[node], weights[node] * percent, weights[node]);
  if (profile->has_stacks)
    add_totals (&(Walk){ costs, repeat, total_of, outer, open }, run, weights, percent);
}
