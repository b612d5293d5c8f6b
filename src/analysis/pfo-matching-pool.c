#include "analysis/pfo-matching-pool.h"

typedef struct
{
  PfoMatching *matching;
  char *signature;
} Item;

G_LOCK_DEFINE_STATIC (pool);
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
  for (const PfoScopeRun *run = scope->runs; run < scope->runs + scope->n_runs; run++)
    {
      g_string_append_printf (signature, " %p %p", (void *) run->run,
                              run->profile != scope->no_profile ? (void *) run->profile : NULL);
      append_text (signature, scope->entries[run->entry].name);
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

PfoMatching *
pfo_matching_pool_find (const char *signature)
{
  PfoMatching *found = NULL;

  G_LOCK (pool);
  for (GSList *link = pool; link != NULL && found == NULL; link = link->next)
    if (g_str_equal (((Item *) link->data)->signature, signature))
      found = pfo_matching_ref (((Item *) link->data)->matching);
  G_UNLOCK (pool);
  return found;
}

void
pfo_matching_pool_add (PfoMatching *matching, const char *signature)
{
  G_LOCK (pool);
  pool = g_slist_prepend (pool, g_memdup2 (&(Item){ matching, g_strdup (signature) }, sizeof (Item)));
  G_UNLOCK (pool);
}

gboolean
pfo_matching_pool_release (PfoMatching *matching)
{
  gboolean is_last;

  G_LOCK (pool);
  is_last = g_atomic_ref_count_dec (&matching->references);
  for (GSList *link = pool; is_last && link != NULL; link = link->next)
    {
      Item *item = link->data;

      if (item->matching != matching)
        continue;
      pool = g_slist_delete_link (pool, link);
      g_free (item->signature);
      g_free (item);
      break;
    }
  G_UNLOCK (pool);
  return is_last;
}
