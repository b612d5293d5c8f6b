#include "import/perfdata/pfo-perf-deferred.h"

#include "base/pfo-index.h"

typedef struct
{
  guint64 cookie;
  gint32 tid;
  GBytes *chain;
} Entry;

struct PfoPerfDeferred
{
  GArray *entries;
  PfoIndex index;
  GHashTable *chains; /* there is a record for nearly every sample, but few distinct chains */
};

PfoPerfDeferred *
pfo_perf_deferred_new (void)
{
  PfoPerfDeferred *deferred = g_new0 (PfoPerfDeferred, 1);

  deferred->entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  deferred->chains = g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);
  return deferred;
}

void
pfo_perf_deferred_free (PfoPerfDeferred *deferred)
{
  g_array_unref (deferred->entries);
  pfo_index_clear (&deferred->index);
  g_hash_table_unref (deferred->chains);
  g_free (deferred);
}

static gboolean
same_cookie (gconstpointer entries, guint32 id, gconstpointer key)
{
  const Entry *held = (const Entry *) entries + id;
  const Entry *wanted = key;

  return held->cookie == wanted->cookie && (held->tid == wanted->tid || held->tid < 0);
}

static guint32
find_entry (const PfoPerfDeferred *deferred, const Entry *wanted)
{
  return pfo_index_find (&deferred->index, pfo_hash_pair (wanted->cookie, 0), same_cookie, deferred->entries->data,
                         wanted);
}

gboolean
pfo_perf_deferred_add (PfoPerfDeferred *deferred, const PfoPerfFile *header, PfoPerfRecord record)
{
  PfoPerfStamp stamp;
  gboolean stamped = pfo_perf_record_take_stamp (header, &record, &stamp);
  Entry entry = { .cookie = pfo_cursor_u64 (&record.body), .tid = stamp.tid };
  guint64 depth = pfo_cursor_u64 (&record.body);
  const guint8 *addresses = pfo_cursor_take (&record.body, depth, sizeof (guint64));
  g_autoptr (GBytes) chain = NULL;

  if (!stamped || record.body.failed)
    return FALSE;
  /* Each event gets a copy. */
  if (find_entry (deferred, &entry) != PFO_INDEX_NONE)
    return TRUE;

  chain = g_bytes_new (addresses, depth * sizeof (guint64));
  entry.chain = g_hash_table_lookup (deferred->chains, chain);
  if (entry.chain == NULL)
    {
      entry.chain = g_steal_pointer (&chain);
      g_hash_table_add (deferred->chains, entry.chain);
    }
  pfo_index_insert (&deferred->index, pfo_hash_pair (entry.cookie, 0), deferred->entries->len);
  g_array_append_val (deferred->entries, entry);
  return TRUE;
}

gboolean
pfo_perf_deferred_find (const PfoPerfDeferred *deferred, gint32 tid, guint64 cookie, PfoCursor *chain)
{
  guint32 id = find_entry (deferred, &(Entry){ cookie, tid });

  if (id == PFO_INDEX_NONE)
    return FALSE;
  *chain = (PfoCursor){ 0 };
  chain->at = g_bytes_get_data (g_array_index (deferred->entries, Entry, id).chain, &chain->left);
  return TRUE;
}
