/* With millions of nodes, each lookup misses the cache. A node's slot is therefore chosen by the hash of its whole
 * path, which is known before its parent has been found, so that slots are fetched well ahead of their use. The
 * comparison is on parent and place, so a clash of hashes costs time and never merges two stacks. */
#include "import/perfdata/pfo-perf-tree.h"

#include "base/pfo-index.h"
#include "base/pfo-memory.h"

#define FETCH_AHEAD 24
#define GROWS_FAST_BELOW (1 << 19)

typedef struct
{
  PfoPerfPlace place;
  PfoId parent;
  guint32 id_plus_one;
} Slot;

typedef struct
{
  Slot *slots;
  guint32 *hashes; /* by id, for growing */
  guint32 mask;
} Table;

struct PfoPerfTree
{
  GArray *nodes;
  GArray *places;
  Table node_table;
  Table frame_table;
  GArray *leaves;
  GArray *fresh; /* the places of the nodes that the batch added */
};

PfoPerfTree *
pfo_perf_tree_new (GArray *nodes, GArray *places)
{
  PfoPerfTree *tree = g_new0 (PfoPerfTree, 1);

  tree->nodes = nodes;
  tree->places = places;
  tree->leaves = g_array_new (FALSE, FALSE, sizeof (PfoId));
  tree->fresh = g_array_new (FALSE, FALSE, sizeof (PfoPerfPlace));
  return tree;
}

static void
clear_table (Table *table)
{
  g_free (table->slots);
  g_free (table->hashes);
}

void
pfo_perf_tree_free (PfoPerfTree *tree)
{
  clear_table (&tree->node_table);
  clear_table (&tree->frame_table);
  g_array_unref (tree->leaves);
  g_array_unref (tree->fresh);
  g_free (tree);
}

static void
reserve (Table *table, gsize entries)
{
  gsize size = (gsize) table->mask + 1;
  Table grown;

  if (table->slots != NULL && entries < size / 4 * 3)
    return;
  while (entries >= size / 4 * 3)
    size *= 2;

  /* Fewer steps, while they cost little memory. */
  if (size < GROWS_FAST_BELOW)
    size *= 2;
  grown = (Table){ pfo_new0_dense (Slot, size), g_renew (guint32, g_steal_pointer (&table->hashes), size), size - 1 };
  for (gsize from = 0; table->slots != NULL && from <= table->mask; from++)
    if (table->slots[from].id_plus_one != 0)
      {
        guint32 to = grown.hashes[table->slots[from].id_plus_one - 1] & grown.mask;

        while (grown.slots[to].id_plus_one != 0)
          to = (to + 1) & grown.mask;
        grown.slots[to] = table->slots[from];
      }
  clear_table (table);
  *table = grown;
}

/* Gives `next_id` where the entry is new. */
static inline PfoId
ensure (Table *table, guint32 hash, PfoId parent, PfoPerfPlace place, PfoId next_id)
{
  for (guint32 at = hash & table->mask;; at = (at + 1) & table->mask)
    {
      Slot *slot = &table->slots[at];

      if (slot->id_plus_one == 0)
        {
          *slot = (Slot){ place, parent, next_id + 1 };
          table->hashes[next_id] = hash;
          return next_id;
        }
      if (slot->place == place && slot->parent == parent)
        return slot->id_plus_one - 1;
    }
}

static void
number_frames (PfoPerfTree *tree, PfoNode *nodes, const PfoPerfPlace *fresh, guint count)
{
  Table *table = &tree->frame_table;

  reserve (table, (gsize) tree->places->len + count);
  for (guint i = 0; i < count; i++)
    {
      if (i + FETCH_AHEAD < count)
        __builtin_prefetch (&table->slots[pfo_hash_pair (fresh[i + FETCH_AHEAD], 0) & table->mask]);
      nodes[i].frame = ensure (table, pfo_hash_pair (fresh[i], 0), PFO_NONE, fresh[i], tree->places->len);
      if (nodes[i].frame == tree->places->len)
        g_array_append_val (tree->places, fresh[i]);
    }
}

const PfoId *
pfo_perf_tree_add (PfoPerfTree *tree, const PfoPerfBatch *batch)
{
  Table *table = &tree->node_table;
  guint n_old = tree->nodes->len, n_nodes = n_old, fetched = 0;
  PfoNode *nodes = (PfoNode *) g_array_set_size (tree->nodes, n_old + batch->n_places)->data;
  PfoId *leaves = (PfoId *) g_array_set_size (tree->leaves, batch->n_samples)->data;
  PfoPerfPlace *fresh = (PfoPerfPlace *) g_array_set_size (tree->fresh, batch->n_places)->data;

  reserve (table, tree->nodes->len);
  for (guint s = 0; s < batch->n_samples; s++)
    {
      const PfoPerfBatchSample *sample = &batch->samples[s];
      guint end = sample->first + sample->depth;
      PfoId node = PFO_NONE;

      for (; fetched < MIN (end + FETCH_AHEAD, batch->n_places); fetched++)
        __builtin_prefetch (&table->slots[batch->hashes[fetched] & table->mask]);
      for (guint i = end; i-- > sample->first;)
        {
          PfoId parent = node;

          node = ensure (table, batch->hashes[i], parent, batch->places[i], n_nodes);
          if (node == n_nodes)
            {
              fresh[n_nodes - n_old] = batch->places[i];
              nodes[n_nodes++].parent = parent;
            }
        }
      leaves[s] = node;
    }

  if (n_nodes > n_old)
    number_frames (tree, nodes + n_old, fresh, n_nodes - n_old);
  g_array_set_size (tree->nodes, n_nodes);
  return leaves;
}
