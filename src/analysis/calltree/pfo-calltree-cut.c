#include "analysis/calltree/pfo-calltree-cut.h"

#include "symbols/pfo-symbol.h"

/* In percent of a run: what one function must hold, and what all that are cut must. */
#define LEAST_FUNCTION 0.25
#define LEAST_CUT 10

typedef struct
{
  guint32 root;   /* the group of the unresolved root, or PFO_NONE */
  double weight;  /* under that root */
  double *broken; /* by run: its total where it is the first shared function above an unresolved root */
  double *rooted; /* by run: its total under other roots */
} Stump;

static void
stump_free (gpointer data)
{
  Stump *stump = data;

  g_free (stump->broken);
  g_free (stump->rooted);
  g_free (stump);
}

/* By group, whether several runs have it. */
static guint8 *
mark_shared (const PfoDraft *draft)
{
  const PfoMatching *matching = draft->matching;
  guint8 *is_shared = g_new (guint8, matching->n_groups + 1);

  for (guint32 group = 0; group < matching->n_groups; group++)
    is_shared[group] =
        matching->scope->repeats[pfo_matching_member (matching, group, 0)->repeat].run
        != matching->scope
               ->repeats[pfo_matching_member (matching, group, matching->groups[group].n_members - 1)->repeat]
               .run;
  return is_shared;
}

static gboolean
is_unresolved (const PfoDraft *draft, guint32 group)
{
  return pfo_symbol_is_unresolved (
      pfo_member_function (draft->matching, pfo_matching_member (draft->matching, group, 0))->symbol);
}

static void
add_broken (GHashTable *stumps, const PfoDraft *draft, guint32 node, guint32 root)
{
  gpointer group = GUINT_TO_POINTER (pfo_draft_node (draft, node)->group);
  Stump *stump = g_hash_table_lookup (stumps, group);

  if (stump == NULL)
    {
      stump = g_memdup2 (&(Stump){ root, 0, g_new0 (double, draft->n_runs), g_new0 (double, draft->n_runs) },
                         sizeof *stump);
      g_hash_table_insert (stumps, group, stump);
    }
  for (guint run = 0; run < draft->n_runs; run++)
    {
      double total = fmax (pfo_draft_cost (draft, node, run)->total, 0);

      stump->broken[run] += total;
      stump->root = total > stump->weight ? root : stump->root;
      stump->weight = fmax (stump->weight, total);
    }
}

/* From a group to its Stump. */
static GHashTable *
find_stumps (const PfoDraft *draft)
{
  GHashTable *stumps = g_hash_table_new_full (NULL, NULL, NULL, stump_free);
  g_autofree guint8 *is_shared = mark_shared (draft);
  g_autofree guint32 *roots = g_new (guint32, draft->nodes->len + 1); /* the unresolved one, or PFO_NONE */
  g_autofree guint8 *is_past = g_new0 (guint8, draft->nodes->len + 1);

  for (guint32 node = 0; node < draft->nodes->len; node++)
    {
      const PfoCallNode *own = pfo_draft_node (draft, node);

      roots[node] = own->parent != PFO_NONE             ? roots[own->parent]
                    : is_unresolved (draft, own->group) ? own->group
                                                        : PFO_NONE;
      if (roots[node] == PFO_NONE || own->parent == PFO_NONE || (is_past[node] = is_past[own->parent]))
        continue;
      if ((is_past[node] = is_shared[own->group] && !is_unresolved (draft, own->group)))
        add_broken (stumps, draft, node, roots[node]);
    }
  for (guint32 node = 0; node < draft->nodes->len; node++)
    {
      Stump *stump = roots[node] == PFO_NONE
                         ? g_hash_table_lookup (stumps, GUINT_TO_POINTER (pfo_draft_node (draft, node)->group))
                         : NULL;

      for (guint run = 0; stump != NULL && run < draft->n_runs; run++)
        stump->rooted[run] += fmax (pfo_draft_cost (draft, node, run)->total, 0);
    }
  return stumps;
}

/* What is broken in one run and whole in another; else 0. */
static double
get_uneven_share (const Stump *stump, guint n_runs)
{
  double broken = 0, rooted = 0;

  for (guint run = 0; run < n_runs; run++)
    if (stump->broken[run] >= PFO_ONE_SIDED_FACTOR * stump->rooted[run])
      broken = fmax (broken, stump->broken[run]);
    else if (stump->rooted[run] >= PFO_ONE_SIDED_FACTOR * stump->broken[run])
      rooted = fmax (rooted, stump->rooted[run]);
  return fmin (broken, rooted) >= LEAST_FUNCTION ? fmin (broken, rooted) : 0;
}

static guint32
place_cut (PfoDraft *draft, guint32 parent, guint32 group, gconstpointer stumps)
{
  const Stump *stump = g_hash_table_lookup ((GHashTable *) stumps, GUINT_TO_POINTER (group));

  if (stump != NULL)
    {
      parent = pfo_draft_child (draft, PFO_NONE, stump->root);
      memset (&pfo_draft_called (draft, parent, 0), TRUE, draft->n_runs);
    }
  return pfo_draft_child (draft, parent, group);
}

gboolean
pfo_draft_cut_alike (PfoDraft *draft)
{
  g_autoptr (GHashTable) stumps = find_stumps (draft);
  GHashTableIter iter;
  gpointer stump;
  double share = 0;

  for (g_hash_table_iter_init (&iter, stumps); g_hash_table_iter_next (&iter, NULL, &stump);)
    {
      double own = get_uneven_share (stump, draft->n_runs);

      share += own;
      if (own == 0)
        g_hash_table_iter_remove (&iter);
    }
  if (share < LEAST_CUT)
    return FALSE;
  pfo_draft_reshape (draft, place_cut, stumps);
  return TRUE;
}
