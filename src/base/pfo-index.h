/* A hash index over a flat array: it keeps only ids, at 8 bytes a slot, and the caller compares the entries.
 * GHashTable cannot serve, since its keys would point into an array that moves as it grows. */
#pragma once

#include <glib.h>

#define PFO_INDEX_NONE G_MAXUINT32

typedef struct
{
  guint32 hash;
  guint32 id_plus_one;
} PfoIndexSlot;

/* All zeros is an empty index. */
typedef struct
{
  PfoIndexSlot *slots;
  guint32 mask;
  guint32 size;
} PfoIndex;

typedef gboolean (*PfoIndexMatchFunc) (gconstpointer context, guint32 id, gconstpointer key);

static inline guint32
pfo_index_find (const PfoIndex *index, guint32 hash, PfoIndexMatchFunc match, gconstpointer context, gconstpointer key)
{
  if (index->slots == NULL)
    return PFO_INDEX_NONE;
  for (guint32 at = hash & index->mask; index->slots[at].id_plus_one != 0; at = (at + 1) & index->mask)
    if (index->slots[at].hash == hash && match (context, index->slots[at].id_plus_one - 1, key))
      return index->slots[at].id_plus_one - 1;
  return PFO_INDEX_NONE;
}

/* A large index misses the cache at every search. Asking for a batch of hashes first lets those misses overlap. */
#define PFO_INDEX_BATCH 32

static inline void
pfo_index_prefetch (const PfoIndex *index, guint32 hash)
{
  if (index->slots != NULL)
    __builtin_prefetch (&index->slots[hash & index->mask]);
}

void pfo_index_reserve (PfoIndex *index, guint32 n_entries);
void pfo_index_insert (PfoIndex *index, guint32 hash, guint32 id);
void pfo_index_clear (PfoIndex *index);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoIndex, pfo_index_clear)

static inline guint64
pfo_hash_mix (guint64 hash, guint64 word)
{
  hash = (hash ^ word) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return hash ^ (hash >> 29);
}

static inline guint32
pfo_hash_pair (guint64 a, guint64 b)
{
  return (guint32) (pfo_hash_mix (pfo_hash_mix (1, a) + 1, b) * G_GUINT64_CONSTANT (0xd6e8feb86659fd93) >> 32);
}

guint32 pfo_hash_bytes (const void *data, gsize length);
