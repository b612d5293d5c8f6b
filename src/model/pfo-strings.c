#include "model/pfo-strings.h"

#include <string.h>

#include "base/pfo-index.h"

#define RECENT 4

struct _PfoStrings
{
  PfoStrings *parent;
  GStringChunk *chunk;
  GPtrArray *all;
  PfoIndex index;
};

typedef struct
{
  const char *text;
  gsize length;
} Key;

void
pfo_strings_drop_index (PfoStrings *strings)
{
  pfo_index_clear (&strings->index);
}

/* Several threads may derive from one set at once. */
static PfoStrings *
acquire_indexed (PfoStrings *strings)
{
  static GMutex lock;
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  for (guint32 id = strings->index.size; id < strings->all->len; id++)
    pfo_index_insert (&strings->index, pfo_hash_bytes (strings->all->pdata[id], strlen (strings->all->pdata[id])), id);
  return g_atomic_rc_box_acquire (strings);
}

PfoStrings *
pfo_strings_new (PfoStrings *parent)
{
  PfoStrings *strings = g_atomic_rc_box_new0 (PfoStrings);

  strings->parent = parent != NULL ? acquire_indexed (parent) : NULL;
  strings->chunk = g_string_chunk_new (16384);
  strings->all = g_ptr_array_new ();
  return strings;
}

static void
clear (gpointer data)
{
  PfoStrings *strings = data;

  g_clear_pointer (&strings->parent, pfo_strings_unref);
  g_string_chunk_free (strings->chunk);
  g_ptr_array_unref (strings->all);
  pfo_index_clear (&strings->index);
}

void
pfo_strings_unref (PfoStrings *strings)
{
  g_atomic_rc_box_release_full (strings, clear);
}

guint
pfo_strings_count (const PfoStrings *strings)
{
  return strings->all->len;
}

gboolean
pfo_strings_is_new (const PfoStrings *strings, const char *text, guint count)
{
  for (guint id = strings->all->len; id > count && strings->all->len - id < RECENT; id--)
    if (strings->all->pdata[id - 1] == text)
      return TRUE;
  return FALSE;
}

static gboolean
same_text (gconstpointer all, guint32 id, gconstpointer data)
{
  const char *held = ((const char *const *) all)[id];
  const Key *key = data;

  return strnlen (held, key->length + 1) == key->length && memcmp (held, key->text, key->length) == 0;
}

static const char *
find (const PfoStrings *strings, const Key *key, guint32 hash)
{
  for (; strings != NULL; strings = strings->parent)
    {
      guint32 id = pfo_index_find (&strings->index, hash, same_text, strings->all->pdata, key);

      if (id != PFO_INDEX_NONE)
        return strings->all->pdata[id];
      for (id = strings->index.size; id < strings->all->len; id++)
        if (same_text (strings->all->pdata, id, key))
          return strings->all->pdata[id];
    }
  return NULL;
}

void
pfo_strings_prefetch (const PfoStrings *strings, const char *text, gsize length)
{
  pfo_index_prefetch (&strings->index, pfo_hash_bytes (text, length));
}

/* GLib checks byte by byte, and most names are ASCII: their words have no byte that is 0 or above 127. */
static gboolean
is_valid (const char *text, gsize length)
{
  const guint64 ones = G_GUINT64_CONSTANT (0x0101010101010101);
  guint64 word;

  for (; length >= sizeof word; text += sizeof word, length -= sizeof word)
    {
      memcpy (&word, text, sizeof word);
      if (((word - ones) | word) & (ones << 7))
        break;
    }
  return g_utf8_validate_len (text, length, NULL);
}

const char *
pfo_strings_intern (PfoStrings *strings, const char *text, gsize length)
{
  Key key = { text, length };
  guint32 hash = pfo_hash_bytes (text, length);
  const char *held = find (strings, &key, hash);

  if (held != NULL)
    return held;
  if (!is_valid (text, length))
    {
      g_autofree char *valid = g_utf8_make_valid (text, (gssize) length);

      return pfo_strings_intern (strings, valid, strlen (valid));
    }
  held = g_string_chunk_insert_len (strings->chunk, text, (gssize) length);
  if (strings->index.size == strings->all->len)
    pfo_index_insert (&strings->index, hash, strings->all->len);
  g_ptr_array_add (strings->all, (gpointer) held);
  return held;
}
