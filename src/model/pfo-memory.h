/* Huge pages, for hash tables and arrays of samples. They save about a twentieth of the time that a million rows or
 * samples take. For other arrays they were measured to save nothing. */
#pragma once

#include <glib.h>

/* As g_new0(). */
#define pfo_new0_dense(Type, n) ((Type *) pfo_malloc0_dense ((n), sizeof (Type)))
gpointer pfo_malloc0_dense (gsize n, gsize size) G_GNUC_MALLOC G_GNUC_ALLOC_SIZE2 (1, 2);

/* Makes room for `n` elements in all. */
void pfo_array_reserve (GArray *array, guint n);
