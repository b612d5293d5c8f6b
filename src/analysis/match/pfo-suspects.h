/* The functions that weigh something in either of two runs, with what is known of each on both sides. Renames and
 * hidden inlining are looked for among these, so the search does not grow with the number of functions. */
#pragma once

#include "analysis/match/pfo-groups.h"

typedef struct
{
  gboolean is_there;  /* the run names it, whatever its cost */
  gboolean is_symbol; /* and not only as an inlined frame */
  PfoMember member;   /* the one that tells most */
  /* Means over the repeats, in percent of the first run where the runs have a unit in common. A symbol's self cost
   * takes in what is inlined in it. */
  double self, total;
  GHashTable *callers, *callees; /* from id to cost, once pfo_suspects_find_calls() was called; NULL where unknown */
} PfoSuspectSide;

typedef struct
{
  guint32 id;
  guint32 module; /* its group */
  PfoSuspectSide sides[2];
} PfoSuspect;

typedef struct
{
  const PfoScope *scope;
  const PfoModuleMatching *modules;
  guint runs[2];
  guint32 *const *keys; /* [repeat][function] */
  const guint32 *ids;   /* by key; NULL where a key is its own id */
  guint n_keys;

  /* Set by pfo_suspects_find(). */
  GArray *all;     /* PfoSuspect, of named functions in modules that the runs built differently */
  guint32 *places; /* by key: an index into `all` plus 1, or 0 */
} PfoSuspects;

void pfo_suspects_find (PfoSuspects *self);
void pfo_suspects_clear (PfoSuspects *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoSuspects, pfo_suspects_clear)

#define pfo_suspect(suspects, index) (&g_array_index ((suspects)->all, PfoSuspect, (index)))

/* The heaviest suspects (const PfoSuspect *) that only that side has. */
GPtrArray *pfo_suspects_list_lone (const PfoSuspects *self, guint side);

void pfo_suspects_find_calls (PfoSuspects *self);

/* The part of the cost of `calls` that goes through `id`, from 0 to 1. */
double pfo_calls_get_part (GHashTable *calls, guint32 id);

/* How far two functions' callers, or callees, agree by cost: from 0 to 1, and NAN where either has none. */
double pfo_calls_compare (GHashTable *a, GHashTable *b);

static inline const PfoFunction *
pfo_suspect_function (const PfoSuspects *suspects, const PfoSuspect *suspect, guint side)
{
  const PfoMember *member = &suspect->sides[side].member;

  return pfo_run_function (suspects->scope->repeats[member->repeat].data, member->function);
}
