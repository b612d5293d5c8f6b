/* GLib locks with futexes and counts references inside its own library, where ThreadSanitizer sees neither. With
 * -Db_sanitize=thread the linker sends Perfolio's calls through these wrappers, which tell it of each hand-over. */
#include <gio/gio.h>

void tsan_acquire (const volatile void *address) __asm__("__tsan_acquire");
void tsan_release (const volatile void *address) __asm__("__tsan_release");

#define WRAP(result, name, ...)                              \
  result real_##name (__VA_ARGS__) __asm__("__real_" #name); \
  result wrap_##name (__VA_ARGS__) __asm__("__wrap_" #name); \
  result wrap_##name (__VA_ARGS__)

WRAP (void, g_mutex_lock, GMutex *mutex)
{
  real_g_mutex_lock (mutex);
  tsan_acquire (mutex);
}

WRAP (void, g_mutex_unlock, GMutex *mutex)
{
  tsan_release (mutex);
  real_g_mutex_unlock (mutex);
}

WRAP (void, g_cond_wait, GCond *cond, GMutex *mutex)
{
  tsan_release (mutex);
  real_g_cond_wait (cond, mutex);
  tsan_acquire (mutex);
}

WRAP (gboolean, g_cond_wait_until, GCond *cond, GMutex *mutex, gint64 end)
{
  gboolean is_signalled;

  tsan_release (mutex);
  is_signalled = real_g_cond_wait_until (cond, mutex, end);
  tsan_acquire (mutex);
  return is_signalled;
}

WRAP (gboolean, g_once_init_enter, volatile void *location)
{
  gboolean is_first = real_g_once_init_enter (location);

  tsan_acquire (location);
  return is_first;
}

WRAP (void, g_once_init_leave, volatile void *location, gsize value)
{
  tsan_release (location);
  real_g_once_init_leave (location, value);
}

typedef struct
{
  GOnce *once;
  GThreadFunc func;
  gpointer data;
} Once;

static gpointer
run_once (gpointer data)
{
  const Once *call = data;
  gpointer result = call->func (call->data);

  tsan_release (call->once);
  return result;
}

WRAP (gpointer, g_once_impl, GOnce *once, GThreadFunc func, gpointer data)
{
  gpointer result = real_g_once_impl (once, run_once, &(Once){ once, func, data });

  tsan_acquire (once);
  return result;
}

WRAP (gboolean, g_atomic_ref_count_dec, gatomicrefcount *count)
{
  gboolean is_last;

  tsan_release (count);
  if ((is_last = real_g_atomic_ref_count_dec (count)))
    tsan_acquire (count);
  return is_last;
}

/* GLib clears a box on the thread that releases it last, within that call. */
static _Thread_local GDestroyNotify clear_box;

static void
acquire_and_clear (gpointer box)
{
  tsan_acquire (box);
  clear_box (box);
}

WRAP (void, g_atomic_rc_box_release_full, gpointer box, GDestroyNotify clear)
{
  clear_box = clear;
  tsan_release (box);
  real_g_atomic_rc_box_release_full (box, clear != NULL ? acquire_and_clear : NULL);
}

/* A pool's function and its data. It also marks the work that the pool has finished. */
typedef struct
{
  GFunc func;
  gpointer data;
} Pool;

static void
run_pooled (gpointer item, gpointer data)
{
  const Pool *pool = data;

  tsan_acquire (item);
  pool->func (item, pool->data);
  tsan_release (pool);
}

WRAP (GThreadPool *, g_thread_pool_new, GFunc func, gpointer data, int n_threads, gboolean exclusive, GError **error)
{
  return real_g_thread_pool_new (run_pooled, g_memdup2 (&(Pool){ func, data }, sizeof (Pool)), n_threads, exclusive,
                                 error);
}

WRAP (gboolean, g_thread_pool_push, GThreadPool *pool, gpointer item, GError **error)
{
  tsan_release (item);
  return real_g_thread_pool_push (pool, item, error);
}

WRAP (void, g_thread_pool_free, GThreadPool *pool, gboolean immediate, gboolean wait)
{
  Pool *wrapped = pool->user_data;

  real_g_thread_pool_free (pool, immediate, wait);
  tsan_acquire (wrapped);
  if (wait)
    g_free (wrapped);
}
