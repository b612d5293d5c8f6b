#include "base/pfo-index.h"

#include <string.h>

#include "base/pfo-memory.h"

static void
place (PfoIndex *index, PfoIndexSlot slot)
{
  guint32 at = slot.hash & index->mask;

  while (index->slots[at].id_plus_one != 0)
    at = (at + 1) & index->mask;
  index->slots[at] = slot;
}

static void
resize (PfoIndex *index, gsize capacity)
{
  g_autofree PfoIndexSlot *old = index->slots;
  gsize old_capacity = old != NULL ? (gsize) index->mask + 1 : 0;

  index->slots = pfo_new0_dense (PfoIndexSlot, capacity);
  index->mask = (guint32) (capacity - 1);
  for (gsize i = 0; i < old_capacity; i++)
    if (old[i].id_plus_one != 0)
      place (index, old[i]);
}

void
pfo_index_reserve (PfoIndex *index, guint32 n_entries)
{
  gsize capacity = 16;

  while (capacity * 2 <= (gsize) n_entries * 3 + 2)
    capacity *= 2;
  if (capacity - 1 > index->mask)
    resize (index, capacity);
}

void
pfo_index_insert (PfoIndex *index, guint32 hash, guint32 id)
{
  if (index->slots == NULL || (guint64) index->size * 3 >= (guint64) index->mask * 2)
    pfo_index_reserve (index, index->size + 1);
  place (index, (PfoIndexSlot){ hash, id + 1 });
  index->size++;
}

void
pfo_index_clear (PfoIndex *index)
{
  g_free (index->slots);
  *index = (PfoIndex){ 0 };
}

guint32
pfo_hash_bytes (const void *data, gsize length)
{
  const guint8 *bytes = data;
  guint64 hash = length;
  guint64 word;

  for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word)
    {
      memcpy (&word, bytes, sizeof word);
      hash = pfo_hash_mix (hash, word);
    }
  word = 0;
  for (gsize i = 0; i < length; i++)
    word = word << 8 | bytes[i];
  return pfo_hash_pair (hash, word);
}
