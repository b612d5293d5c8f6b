/* A GThreadPool waits for ever where no thread could be started, as under a cap on memory. These then do the work on
 * the calling thread. */
#pragma once

#include <glib.h>

/* With a thread for each processor, up to `max_threads`. */
static inline GThreadPool *
pfo_pool_new (GFunc func, gpointer data, guint max_threads)
{
  return g_thread_pool_new (func, data, (gint) MIN (g_get_num_processors (), max_threads), TRUE, NULL);
}

static inline void
pfo_pool_push (GThreadPool *pool, gpointer task)
{
  if (g_thread_pool_get_num_threads (pool) > 0)
    g_thread_pool_push (pool, task, NULL);
  else
    pool->func (task, pool->user_data);
}
