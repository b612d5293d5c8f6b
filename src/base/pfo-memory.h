/* Huge pages, for hash tables and for arrays by row or sample. They save about a tenth of the time that a million
 * rows or samples take. The rest of the heap has none: a virtual machine hands idle ones back to its host, and getting
 * them again costs a short run more than they save. */
#pragma once

#include <glib.h>

/* Suits malloc() to a process that builds large tables and then ends. Call it before any thread starts. */
void pfo_memory_tune_heap (void);

/* As g_new(), for an array that will be written all over. */
#define pfo_new_dense(Type, n) ((Type *) pfo_malloc_dense ((n), sizeof (Type)))
gpointer pfo_malloc_dense (gsize n, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE2 (1, 2);

/* As g_new0(). */
#define pfo_new0_dense(Type, n) ((Type *) pfo_malloc0_dense ((n), sizeof (Type)))
gpointer pfo_malloc0_dense (gsize n, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE2 (1, 2);

/* Makes room for `n` elements in all. */
void pfo_array_reserve (GArray *array, guint n);
