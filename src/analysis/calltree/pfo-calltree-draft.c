#include "analysis/calltree/pfo-calltree-draft.h"

#include <string.h>

#include "base/pfo-memory.h"
#include "base/pfo-parallel.h"
#include "base/pfo-sort.h"

/* A cell is one run's figures at one node. */
#define MAX_CELLS 3000000

void
pfo_draft_init (PfoDraft *draft, const PfoMatching *matching, gboolean by_repeat)
{
  guint n_runs = matching->scope->n_runs;

  *draft = (PfoDraft){
    .matching = matching,
    .n_runs = n_runs,
    .nodes = g_array_new (FALSE, FALSE, sizeof (PfoCallNode)),
    .costs = g_array_new (FALSE, FALSE, n_runs * sizeof (PfoCallCost)),
    .called = g_array_new (FALSE, TRUE, n_runs),
    .n_repeats = by_repeat ? matching->scope->n_repeats : 0,
    .by_repeat = by_repeat ? g_array_new (FALSE, FALSE, matching->scope->n_repeats * sizeof (PfoRepeatCost)) : NULL,
    .max_nodes = MAX_CELLS / n_runs,
  };
}

void
pfo_draft_clear (PfoDraft *draft)
{
  g_clear_pointer (&draft->nodes, g_array_unref);
  g_clear_pointer (&draft->costs, g_array_unref);
  g_clear_pointer (&draft->called, g_array_unref);
  g_clear_pointer (&draft->by_repeat, g_array_unref);
  pfo_index_clear (&draft->index);
}

void
pfo_draft_reserve (PfoDraft *draft, guint n_nodes)
{
  n_nodes = MIN (n_nodes, draft->max_nodes);
  pfo_index_reserve (&draft->index, n_nodes);
  pfo_array_reserve (draft->nodes, n_nodes);
  pfo_array_reserve (draft->costs, n_nodes);
}

static gboolean
same_node (gconstpointer nodes, guint32 id, gconstpointer key)
{
  return memcmp ((const PfoCallNode *) nodes + id, key, sizeof (PfoCallNode)) == 0;
}

void
pfo_draft_prefetch_child (const PfoDraft *draft, guint32 parent, guint32 group)
{
  pfo_index_prefetch (&draft->index, pfo_hash_pair (parent, group));
}

guint32
pfo_draft_child (PfoDraft *draft, guint32 parent, guint32 group)
{
  PfoCallNode node = { parent, group };
  guint32 hash = pfo_hash_pair (parent, group);
  guint32 id = pfo_index_find (&draft->index, hash, same_node, draft->nodes->data, &node);

  if (id != PFO_INDEX_NONE)
    return id;
  id = draft->nodes->len;
  g_array_append_val (draft->nodes, node);
  pfo_index_insert (&draft->index, hash, id);
  g_array_set_size (draft->costs, id + 1);
  for (guint run = 0; run < draft->n_runs; run++)
    *pfo_draft_cost (draft, id, run) = (PfoCallCost){ NAN, NAN, NAN, NAN };
  g_array_set_size (draft->called, id + 1);
  if (draft->by_repeat != NULL)
    g_array_set_size (draft->by_repeat, id + 1);
  for (guint repeat = 0; repeat < draft->n_repeats; repeat++)
    *pfo_draft_repeat_cost (draft, id, repeat) = (PfoRepeatCost){ NAN, NAN };
  return id;
}

static void
add_repeat_cost (PfoDraft *draft, guint32 node, guint repeat, double total, double self)
{
  PfoRepeatCost *cost = pfo_draft_repeat_cost (draft, node, repeat);
  double sums[] = { cost->total, cost->self };

  pfo_accumulate (&sums[0], total);
  pfo_accumulate (&sums[1], self);
  *cost = (PfoRepeatCost){ (float) sums[0], (float) sums[1] };
}

void
pfo_draft_add (PfoDraft *draft, guint32 node, guint repeat, double total, double self)
{
  const PfoScope *scope = draft->matching->scope;
  const PfoScopeRun *run = &scope->runs[scope->repeats[repeat].run];
  PfoCallCost *cost = pfo_draft_cost (draft, node, scope->repeats[repeat].run);
  double seconds = isnan (run->seconds) ? NAN : scope->repeats[repeat].profile->seconds / 100 / run->n_repeats;

  pfo_accumulate (&cost->total, total / run->n_repeats);
  pfo_accumulate (&cost->self, self / run->n_repeats);
  pfo_accumulate (&cost->total_seconds, total * seconds);
  pfo_accumulate (&cost->self_seconds, self * seconds);
  if (draft->by_repeat != NULL)
    add_repeat_cost (draft, node, repeat, total, self);
}

void
pfo_draft_take (PfoDraft *draft, guint32 node, const PfoDraft *from, guint32 from_node, guint run, PfoTaking taking)
{
  const PfoScopeRun *own = &draft->matching->scope->runs[run];
  const PfoCallCost *given = pfo_draft_cost (from, from_node, run);
  PfoCallCost *cost = pfo_draft_cost (draft, node, run);
  gboolean has_total = taking == PFO_TAKE_WHOLE || taking == PFO_TAKE_TOTAL;
  gboolean has_self = taking == PFO_TAKE_WHOLE || taking == PFO_TAKE_SELF;

  pfo_accumulate (&cost->total, has_total ? given->total : given->self);
  pfo_accumulate (&cost->total_seconds, has_total ? given->total_seconds : given->self_seconds);
  pfo_accumulate (&cost->self, has_self ? given->self : (double) NAN);
  pfo_accumulate (&cost->self_seconds, has_self ? given->self_seconds : (double) NAN);
  for (guint repeat = own->first_repeat; draft->by_repeat != NULL && repeat < own->first_repeat + own->n_repeats;
       repeat++)
    {
      const PfoRepeatCost *part = pfo_draft_repeat_cost (from, from_node, repeat);

      add_repeat_cost (draft, node, repeat, has_total ? part->total : part->self, has_self ? part->self : NAN);
    }
}

void
pfo_draft_reshape (PfoDraft *draft, PfoPlaceFunc place, gconstpointer data)
{
  g_auto (PfoDraft) plain = *draft;
  g_autofree guint32 *places = g_new (guint32, plain.nodes->len);

  pfo_draft_init (draft, plain.matching, plain.by_repeat != NULL);
  for (guint32 node = 0; node < plain.nodes->len; node++)
    {
      const PfoCallNode *own = pfo_draft_node (&plain, node);

      places[node] = place (draft, own->parent != PFO_NONE ? places[own->parent] : PFO_NONE, own->group, data);
      for (guint run = 0; run < draft->n_runs; run++)
        {
          pfo_draft_take (draft, places[node], &plain, node, run, PFO_TAKE_SELF);
          pfo_draft_called (draft, places[node], run) |= pfo_draft_called (&plain, node, run);
        }
    }
  for (guint32 node = draft->nodes->len; node-- > 0;)
    for (guint run = 0; pfo_draft_node (draft, node)->parent != PFO_NONE && run < draft->n_runs; run++)
      pfo_draft_take (draft, pfo_draft_node (draft, node)->parent, draft, node, run, PFO_TAKE_TOTAL);
}

double *
pfo_draft_sum_reach (const PfoDraft *draft, guint run)
{
  double *totals = g_new (double, draft->nodes->len + 1);
  g_autofree double *selves = g_new (double, draft->nodes->len + 1);

  for (guint32 node = 0; node < draft->nodes->len; node++)
    {
      totals[node] = pfo_draft_cost (draft, node, run)->total;
      selves[node] = pfo_draft_cost (draft, node, run)->self;
    }
  if (draft->is_aligned)
    pfo_call_totals_bridge (pfo_draft_node (draft, 0), draft->nodes->len, totals, selves);
  return totals;
}

/* The heaviest first, equals by name, and what was pruned last. */
static void
sort_family (PfoSortItem *siblings, guint n, const char *const *names)
{
  pfo_sort_items (siblings, n);
  for (guint first = 0, end = 0; first < n; first = end)
    {
      while (end < n && siblings[end].key == siblings[first].key)
        end++;
      if (end - first > 1)
        pfo_sort_items_by_text (siblings + first, end - first, names, TRUE);
    }
}

/* The children of node n lie from starts[n + 1] to starts[n + 2], sorted; the roots come first. */
static PfoSortItem *
sort_siblings (const PfoDraft *draft, guint32 *starts)
{
  const PfoCallNode *nodes = (const PfoCallNode *) draft->nodes->data;
  guint n_nodes = draft->nodes->len;
  PfoSortItem *siblings = g_new (PfoSortItem, n_nodes + 1);
  g_autofree const char **names = g_new (const char *, n_nodes + 1);

  /* PFO_NONE + 1 wraps to 0. */
  for (guint32 node = 0; node < n_nodes; node++)
    {
      starts[nodes[node].parent + 1]++;
      names[node] = nodes[node].group != PFO_NONE ? draft->matching->groups[nodes[node].group].name : "";
    }
  for (guint i = 1; i <= n_nodes + 1; i++)
    starts[i] += starts[i - 1];
  for (guint32 node = n_nodes; node-- > 0;)
    {
      double weight = 0;

      for (guint run = 0; run < draft->n_runs; run++)
        weight = fmax (weight, pfo_draft_cost (draft, node, run)->total);
      siblings[--starts[nodes[node].parent + 1]] =
          (PfoSortItem){ nodes[node].group != PFO_NONE ? pfo_sort_key (weight, FALSE) : PFO_SORT_ABSENT, node };
    }
  for (guint family = 0; family <= n_nodes; family++)
    if (starts[family + 1] - starts[family] > 1)
      sort_family (siblings + starts[family], starts[family + 1] - starts[family], names);
  return siblings;
}

typedef struct
{
  const PfoDraft *draft;
  guint32 *order;  /* the draft's nodes, depth first */
  guint32 *places; /* by node of the draft: where it is in `order` */
  PfoCallTree *tree;
} Placing;

static void
find_order (const Placing *placing)
{
  guint n_nodes = placing->draft->nodes->len, n_waiting = 0, n_placed = 0;
  g_autofree guint32 *starts = g_new0 (guint32, n_nodes + 2);
  g_autofree PfoSortItem *siblings = sort_siblings (placing->draft, starts);
  g_autofree guint32 *waiting = g_new (guint32, n_nodes + 1);

  for (guint32 node = PFO_NONE;;)
    {
      for (guint32 i = starts[node + 2]; i-- > starts[node + 1];)
        waiting[n_waiting++] = siblings[i].index;
      if (n_waiting == 0)
        return;
      node = waiting[--n_waiting];
      placing->places[node] = n_placed;
      placing->order[n_placed++] = node;
    }
}

static void
place_nodes (guint first, guint end, gpointer data)
{
  const Placing *placing = data;
  const PfoDraft *draft = placing->draft;
  PfoCallTree *tree = placing->tree;

  for (gsize place = first; place < end; place++)
    {
      guint32 node = placing->order[place];
      const PfoCallNode *own = pfo_draft_node (draft, node);

      tree->nodes[place] =
          (PfoCallNode){ own->parent != PFO_NONE ? placing->places[own->parent] : PFO_NONE, own->group };
      for (guint run = 0; run < draft->n_runs; run++)
        {
          *pfo_call_tree_cost (tree, place, run) = *pfo_draft_cost (draft, node, run);
          tree->called[place * draft->n_runs + run] = pfo_draft_called (draft, node, run);
        }
      if (tree->by_repeat != NULL)
        memcpy (&tree->by_repeat[place * draft->n_repeats], pfo_draft_repeat_cost (draft, node, 0),
                draft->n_repeats * sizeof (PfoRepeatCost));
    }
}

PfoCallTree *
pfo_draft_finish (const PfoDraft *draft)
{
  guint n_nodes = draft->nodes->len;
  g_autofree guint32 *order = g_new (guint32, n_nodes + 1);
  g_autofree guint32 *places = g_new (guint32, n_nodes + 1);
  PfoCallTree *tree = g_new0 (PfoCallTree, 1);
  Placing placing = { draft, order, places, tree };

  tree->nodes = g_new (PfoCallNode, n_nodes);
  tree->n_nodes = n_nodes;
  tree->n_runs = draft->n_runs;
  tree->costs = pfo_new_dense (PfoCallCost, (gsize) n_nodes * draft->n_runs);
  tree->sources = g_new0 (PfoCallSource, draft->n_runs);
  tree->called = g_new (guint8, (gsize) n_nodes * draft->n_runs);
  tree->n_repeats = draft->n_repeats;
  tree->by_repeat = draft->by_repeat != NULL ? g_new (PfoRepeatCost, (gsize) n_nodes * draft->n_repeats + 1) : NULL;
  tree->is_aligned = draft->is_aligned;
  tree->cut = draft->cut;
  find_order (&placing);
  pfo_parallel_for (n_nodes, place_nodes, &placing);
  return tree;
}
