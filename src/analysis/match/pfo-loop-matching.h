/* Which loops of a scope's runs are one row. */
#pragma once

#include "analysis/compare/pfo-buckets.h"

typedef struct
{
  const PfoLoop *loop;               /* in the first run that has it */
  guint32 group;                     /* of its function */
  guint32 parent;                    /* PFO_NONE for an outermost loop */
  guint32 first_child, next_sibling; /* the heaviest first */
} PfoLoopGroup;

typedef struct
{
  PfoBuckets *buckets;
  GArray *loops;         /* PfoLoopGroup, by bucket */
  GHashTable *outermost; /* private */
} PfoLoopMatching;

PfoLoopMatching *pfo_loop_matching_new (const PfoMatching *matching);
/* For another way of pairing: fill `loops` and the buckets, parents first, and then finish it. */
PfoLoopMatching *pfo_loop_matching_new_empty (const PfoScope *scope);
void pfo_loop_matching_finish (PfoLoopMatching *loops);
void pfo_loop_matching_free (PfoLoopMatching *loops);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLoopMatching, pfo_loop_matching_free)

#define pfo_loop_group(matching, id) (&g_array_index ((matching)->loops, PfoLoopGroup, (id)))

/* The heaviest outermost loop of a function, and then its others depth first; PFO_NONE at the end. */
guint32 pfo_loop_matching_first (const PfoLoopMatching *loops, guint32 group);
guint32 pfo_loop_matching_next (const PfoLoopMatching *loops, guint32 id);
