#include "present/wording/pfo-thread-names.h"

#include <glib/gi18n.h>

#include "model/pfo-row-key.h"

char *
pfo_thread_dup_label (const PfoThread *thread)
{
  const char *name = thread->name != NULL ? thread->name : _ ("Thread");
  g_autofree char *label = thread->tid >= 0 ? g_strdup_printf ("%s %d", name, thread->tid) : g_strdup (name);

  return thread->rank >= 0 ? g_strdup_printf (_ ("Rank %d: %s"), thread->rank, label) : g_steal_pointer (&label);
}

char *
pfo_thread_dup_key (const PfoThread *thread)
{
  return pfo_row_key_dup (PFO_ROW_THREAD, thread->name, .id = thread->tid);
}
