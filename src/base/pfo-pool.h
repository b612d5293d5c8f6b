/* Where no thread can be started, as under a cap on memory, GLib gives no pool, or one that waits for ever. This one
 * then does the work on the calling thread. */
#pragma once

#include <glib.h>

/* All zeros until it is started. */
typedef struct
{
  GThreadPool *threads; /* or NULL */
  GFunc func;
  gpointer data;
} PfoPool;

/* With a thread for each processor, up to `max_threads`. */
static inline PfoPool
pfo_pool_start (GFunc func, gpointer data, guint max_threads)
{
  gint n_threads = (gint) MIN (g_get_num_processors (), max_threads);

  return (PfoPool){ g_thread_pool_new (func, data, n_threads, TRUE, NULL), func, data };
}

static inline void
pfo_pool_push (const PfoPool *pool, gpointer task)
{
  if (pool->threads != NULL && g_thread_pool_get_num_threads (pool->threads) > 0)
    g_thread_pool_push (pool->threads, task, NULL);
  else
    pool->func (task, pool->data);
}

/* Waits for the tasks that have begun, and for the others unless it drops them. */
static inline void
pfo_pool_stop (PfoPool *pool, gboolean drops_tasks)
{
  if (pool->threads != NULL)
    g_thread_pool_free (pool->threads, drops_tasks, TRUE);
  *pool = (PfoPool){ 0 };
}
