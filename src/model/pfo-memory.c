#include "model/pfo-memory.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HUGE_FROM_BYTES ((gsize) 4 << 20)

gpointer
pfo_malloc_dense (gsize n, gsize size)
{
  char *array = g_malloc_n (n, size);

  /* The advice covers whole pages at both ends, since realloc() cannot move a mapping that it has split. */
  if (n * size >= HUGE_FROM_BYTES)
    {
      gsize before = (guintptr) array % (gsize) sysconf (_SC_PAGESIZE);

      madvise (array - before, before + n * size, MADV_HUGEPAGE);
    }
  return array;
}

gpointer
pfo_malloc0_dense (gsize n, gsize size)
{
  /* calloc() would leave each page to fault twice, when it is read and when it is written. */
  return n * size > 0 ? memset (pfo_malloc_dense (n, size), 0, n * size) : NULL;
}
