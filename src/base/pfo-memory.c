#include "base/pfo-memory.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define HUGE_FROM_BYTES (4 << 20)
#define HUGE_HEAP_BYTES (64 << 20)
#define THREADS_PER_ARENA 2

/* The advice covers whole pages at both ends, since realloc() cannot move a mapping that it has split. */
static gpointer
ask_for_huge_pages (char *array, gsize size)
{
  if (size >= HUGE_FROM_BYTES)
    {
      gsize before = (guintptr) array % (gsize) sysconf (_SC_PAGESIZE);

      madvise (array - before, before + malloc_usable_size (array), MADV_HUGEPAGE);
    }
  return array;
}

static inline gboolean
is_capped (int resource)
{
  struct rlimit limit;

  return getrlimit (resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

void
pfo_memory_tune_heap (void)
{
#ifdef M_TOP_PAD
  char *old_end = sbrk (0);

  /* By default glibc learns to keep freed arrays of up to 32 MB, which adds a tenth to the peak of a large table.
   * Fixing that limit also makes it give back all but 128 KB, which the next array would fault in again. */
  mallopt (M_MMAP_THRESHOLD, HUGE_FROM_BYTES);
  mallopt (M_TRIM_THRESHOLD, 2 * HUGE_FROM_BYTES);

  /* A cap counts room that is only reserved. */
  if (is_capped (RLIMIT_DATA) || is_capped (RLIMIT_AS))
    return;

  /* Only the first arena is known by its address, and so can have huge pages. A block too large for it makes it grow.
   */
  mallopt (M_ARENA_MAX, MAX ((int) g_get_num_processors () / THREADS_PER_ARENA, 1));
  mallopt (M_TOP_PAD, HUGE_HEAP_BYTES);
  g_free (g_malloc (HUGE_FROM_BYTES / 4));
  madvise (old_end, (char *) sbrk (0) - old_end, MADV_HUGEPAGE);
#endif
}

void
pfo_array_reserve (GArray *array, guint n)
{
  guint length = array->len;

  if (n <= length)
    return;
  g_array_set_size (g_array_set_size (array, n), length);
  ask_for_huge_pages (array->data, (gsize) n * g_array_get_element_size (array));
}

gpointer
pfo_malloc_dense (gsize n, gsize size)
{
  return ask_for_huge_pages (g_malloc_n (n, size), n * size);
}

gpointer
pfo_malloc0_dense (gsize n, gsize size)
{
  /* calloc() would leave each page to fault twice, when it is read and when it is written. */
  return n * size > 0 ? memset (pfo_malloc_dense (n, size), 0, n * size) : NULL;
}
