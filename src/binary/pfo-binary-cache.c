#include "binary/pfo-binary-cache.h"

typedef struct
{
  char *key;
  gpointer value;
  GDestroyNotify destroy;
  guint references;
} Entry;

struct PfoBinaryCacheHold
{
  GHashTable *values;
};

static GMutex lock;
static GHashTable *by_key;
static GHashTable *by_value;
static GSList *holds;

static GMutexLocker *
lock_cache (void)
{
  GMutexLocker *locker = g_mutex_locker_new (&lock);

  if (by_key == NULL)
    {
      by_key = g_hash_table_new (g_str_hash, g_str_equal);
      by_value = g_hash_table_new (NULL, NULL);
    }
  return locker;
}

static gpointer
acquire_entry (Entry *entry)
{
  entry->references++;
  for (const GSList *link = holds; link != NULL; link = link->next)
    entry->references += g_hash_table_add (((PfoBinaryCacheHold *) link->data)->values, entry->value);
  return entry->value;
}

static void
forget_entry (const Entry *entry)
{
  if (g_hash_table_lookup (by_key, entry->key) == entry)
    g_hash_table_remove (by_key, entry->key);
}

gpointer
pfo_binary_cache_acquire (const char *key)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = lock_cache ();
  Entry *entry = g_hash_table_lookup (by_key, key);

  return entry != NULL ? acquire_entry (entry) : NULL;
}

gpointer
pfo_binary_cache_share (const char *key, gpointer value, GDestroyNotify destroy)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = lock_cache ();
  Entry *entry = g_hash_table_lookup (by_key, key);

  if (entry != NULL)
    destroy (value);
  else
    {
      entry = g_new (Entry, 1);
      *entry = (Entry){ g_strdup (key), value, destroy };
      g_hash_table_insert (by_key, entry->key, entry);
      g_hash_table_insert (by_value, value, entry);
    }
  return acquire_entry (entry);
}

void
pfo_binary_cache_release (gconstpointer value)
{
  g_autoptr (GMutexLocker) locker = lock_cache ();
  Entry *entry = g_hash_table_lookup (by_value, value);

  if (entry == NULL || --entry->references > 0)
    return;
  forget_entry (entry);
  g_hash_table_remove (by_value, value);
  g_clear_pointer (&locker, g_mutex_locker_free);
  entry->destroy (entry->value);
  g_free (entry->key);
  g_free (entry);
}

void
pfo_binary_cache_forget (gconstpointer value)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = lock_cache ();

  forget_entry (g_hash_table_lookup (by_value, value));
}

static void
release_held (gpointer value)
{
  pfo_binary_cache_release (value);
}

PfoBinaryCacheHold *
pfo_binary_cache_hold (void)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = lock_cache ();
  PfoBinaryCacheHold *hold = g_new (PfoBinaryCacheHold, 1);

  /* With a function for the keys, adding one twice would release it. */
  hold->values = g_hash_table_new (NULL, NULL);
  holds = g_slist_prepend (holds, hold);
  return hold;
}

void
pfo_binary_cache_hold_free (PfoBinaryCacheHold *hold)
{
  g_mutex_lock (&lock);
  holds = g_slist_remove (holds, hold);
  g_mutex_unlock (&lock);
  g_list_free_full (g_hash_table_get_keys (hold->values), release_held);
  g_hash_table_unref (hold->values);
  g_free (hold);
}
