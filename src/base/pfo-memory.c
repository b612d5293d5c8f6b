#include "base/pfo-memory.h"

#include <malloc.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_FROM_BYTES (4 << 20)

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

void
pfo_memory_tune_heap (void)
{
#ifdef M_MMAP_THRESHOLD
  /* By default glibc learns to keep freed arrays of up to 32 MB, which adds a tenth to the peak of a large table.
   * Fixing that limit also makes it give back all but 128 KB, which the next array would fault in again. */
  mallopt (M_MMAP_THRESHOLD, HUGE_FROM_BYTES);
  mallopt (M_TRIM_THRESHOLD, 2 * HUGE_FROM_BYTES);
  /* A thread's heap otherwise grows by a system call for every page, which also stops the other threads. */
  mallopt (M_TOP_PAD, 2 * HUGE_FROM_BYTES);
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
