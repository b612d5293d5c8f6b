#include "analysis/calltree/pfo-calltree-fold.h"

/* Folding takes cost from the frames within a cycle, so only short cycles are folded. */
#define LONGEST_CYCLE 3
#define UNEVEN_FACTOR 1.25
/* In percent of a run, summed over the levels. */
#define LEAST_DIFFERENCE 1
#define MAX_FOLDED 8

/* The nearest node of `group` from `node` up, within a short cycle; else PFO_NONE. */
static guint32
find_outer (const PfoDraft *draft, guint32 node, guint32 group)
{
  for (guint i = 0; i < LONGEST_CYCLE && node != PFO_NONE; i++, node = pfo_draft_node (draft, node)->parent)
    if (pfo_draft_node (draft, node)->group == group)
      return node;
  return PFO_NONE;
}

typedef struct
{
  double entered, reentered, self;
} Recursion;

/* From a group to its Recursion by run, for the groups that recurse. */
static GHashTable *
measure (const PfoDraft *draft)
{
  GHashTable *recursions = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (guint pass = 0; pass < 2; pass++)
    for (guint32 node = 0; node < draft->nodes->len && (pass == 0 || g_hash_table_size (recursions) > 0); node++)
      {
        guint32 group = pfo_draft_node (draft, node)->group;
        gboolean reenters = find_outer (draft, pfo_draft_node (draft, node)->parent, group) != PFO_NONE;
        Recursion *by_run = reenters || pass == 1 ? g_hash_table_lookup (recursions, GUINT_TO_POINTER (group)) : NULL;

        if (reenters && by_run == NULL)
          g_hash_table_insert (recursions, GUINT_TO_POINTER (group), g_new0 (Recursion, draft->n_runs));
        for (guint run = 0; pass == 1 && by_run != NULL && run < draft->n_runs; run++)
          {
            *(reenters ? &by_run[run].reentered : &by_run[run].entered) +=
                fmax (pfo_draft_cost (draft, node, run)->total, 0);
            by_run[run].self += fmax (pfo_draft_cost (draft, node, run)->self, 0);
          }
      }
  return recursions;
}

/* Of the functions of one cycle, the one that does the work is kept. PFO_NONE where all recursion is even. */
static guint32
find_uneven (const PfoDraft *draft)
{
  g_autoptr (GHashTable) recursions = measure (draft);
  GHashTableIter iter;
  gpointer group, value;
  guint32 found = PFO_NONE;
  double highest = -1;

  for (g_hash_table_iter_init (&iter, recursions); g_hash_table_iter_next (&iter, &group, &value);)
    {
      const Recursion *by_run = value;
      double least = INFINITY, most = 0, entered = 0, self = 0;

      for (guint run = 0; run < draft->n_runs; run++)
        if (by_run[run].entered > 0)
          {
            least = fmin (least, by_run[run].reentered / by_run[run].entered);
            most = fmax (most, by_run[run].reentered / by_run[run].entered);
            entered = fmax (entered, by_run[run].entered);
            self = fmax (self, by_run[run].self);
          }
      if (most > UNEVEN_FACTOR * least && (most - least) * entered >= LEAST_DIFFERENCE && self > highest)
        {
          highest = self;
          found = GPOINTER_TO_UINT (group);
        }
    }
  return found;
}

static guint32
place_folded (PfoDraft *draft, guint32 parent, guint32 group, gconstpointer folded)
{
  guint32 outer = group == GPOINTER_TO_UINT (folded) ? find_outer (draft, parent, group) : PFO_NONE;

  return outer != PFO_NONE ? outer : pfo_draft_child (draft, parent, group);
}

/* A compiler that splits a function and inlines the parts again makes it seem to call itself. */
static gboolean
calls_itself (const PfoDraft *draft, guint32 group)
{
  double share = 0;

  for (guint32 node = 0; node < draft->nodes->len; node++)
    if (pfo_draft_node (draft, node)->group == group
        && find_outer (draft, pfo_draft_node (draft, node)->parent, group) != PFO_NONE)
      for (guint run = 0; run < draft->n_runs; run++)
        if (pfo_draft_called (draft, node, run)
            && pfo_draft_called (draft, find_outer (draft, pfo_draft_node (draft, node)->parent, group), run))
          share += fmax (pfo_draft_cost (draft, node, run)->total, 0);
  return share >= LEAST_DIFFERENCE;
}

void
pfo_draft_fold_uneven_recursion (PfoDraft *draft, GArray *folded)
{
  guint32 group;

  for (guint n = 0; n < MAX_FOLDED && (group = find_uneven (draft)) != PFO_NONE; n++)
    {
      if (calls_itself (draft, group))
        g_array_append_val (folded, group);
      pfo_draft_reshape (draft, place_folded, GUINT_TO_POINTER (group));
    }
}
