#include "analysis/match/pfo-matching-pool.h"

#define TIME_BETWEEN_CHECKS (20 * G_TIME_SPAN_MILLISECOND)

typedef struct
{
  PfoMatching *matching; /* NULL while it is being made */
  char *signature;
} Item;

static GMutex lock;
static GCond filled;
static GSList *pool;

static void
append_text (GString *signature, const char *text)
{
  g_string_append_printf (signature, " %d:%s", text != NULL ? (int) strlen (text) : -1, text != NULL ? text : "");
}

char *
pfo_matching_dup_signature (const PfoScope *scope, PfoMatchMode mode, const GPtrArray *aliases, gboolean fold_addresses)
{
  GString *signature = g_string_new (NULL);

  g_string_printf (signature, "%d %d", mode, fold_addresses);
  for (const PfoScopeRepeat *repeat = scope->repeats; repeat < scope->repeats + scope->n_repeats; repeat++)
    {
      g_string_append_printf (signature, " %p %p", (void *) repeat->data,
                              repeat->profile != scope->no_profile ? (void *) repeat->profile : NULL);
      append_text (signature, scope->runs[repeat->run].name);
    }
  for (guint i = 0; aliases != NULL && i < aliases->len; i++)
    {
      const PfoAlias *alias = g_ptr_array_index (aliases, i);

      append_text (signature, alias->symbol);
      append_text (signature, alias->module);
      append_text (signature, alias->group);
    }
  return g_string_free (signature, FALSE);
}

static Item *
find (const char *signature)
{
  for (GSList *link = pool; link != NULL; link = link->next)
    if (g_str_equal (((Item *) link->data)->signature, signature))
      return link->data;
  return NULL;
}

static void
drop (Item *item)
{
  pool = g_slist_remove (pool, item);
  g_free (item->signature);
  g_free (item);
}

gboolean
pfo_matching_pool_claim (const char *signature, PfoMatching **found, const PfoJob *job, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Item *item;

  while ((item = find (signature)) != NULL && item->matching == NULL)
    {
      if (!pfo_job_check (job, error))
        return FALSE;
      g_cond_wait_until (&filled, &lock, g_get_monotonic_time () + TIME_BETWEEN_CHECKS);
    }
  *found = item != NULL ? pfo_matching_ref (item->matching) : NULL;
  if (item == NULL)
    pool = g_slist_prepend (pool, g_memdup2 (&(Item){ NULL, g_strdup (signature) }, sizeof (Item)));
  return TRUE;
}

void
pfo_matching_pool_fill (const char *signature, PfoMatching *matching)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  Item *item = find (signature);

  item->matching = matching;
  if (matching == NULL)
    drop (item);
  g_cond_broadcast (&filled);
}

gboolean
pfo_matching_pool_release (PfoMatching *matching)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);

  if (!g_atomic_ref_count_dec (&matching->references))
    return FALSE;
  for (GSList *link = pool; link != NULL; link = link->next)
    if (((Item *) link->data)->matching == matching)
      {
        drop (link->data);
        break;
      }
  return TRUE;
}
