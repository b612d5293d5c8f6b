#pragma once

#include <glib.h>

/* As g_malloc_n(), for an array that is about to be written from end to end. A large one asks for huge pages: faults
 * and misses of the address cache are otherwise a third of the time that a million rows take. */
gpointer pfo_malloc_dense (gsize n, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE2 (1, 2);
gpointer pfo_malloc0_dense (gsize n, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE2 (1, 2);

#define pfo_new_dense(Type, n) ((Type *) pfo_malloc_dense ((n), sizeof (Type)))
#define pfo_new0_dense(Type, n) ((Type *) pfo_malloc0_dense ((n), sizeof (Type)))

/* Makes room for `n` elements in all, in the same way. */
void pfo_array_reserve (GArray *array, guint n);
