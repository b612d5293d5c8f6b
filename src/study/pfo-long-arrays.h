/* Reads the long arrays of numbers of a .perfolio file. They stand apart from its GVariant, which holds a handle for
 * each. */
#pragma once

#include <glib.h>

typedef struct PfoLongArrays PfoLongArrays;

/* `description` may be NULL, and `frames` must outlive the result. NULL unless the two fit each other. */
PfoLongArrays *pfo_long_arrays_open (GVariant *description, const char *frames, gsize length);
void pfo_long_arrays_free (PfoLongArrays *arrays);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLongArrays, pfo_long_arrays_free)

/* The bytes of all cells. */
guint64 pfo_long_arrays_get_size (const PfoLongArrays *arrays);

/* 0 for a handle of no array. */
guint pfo_long_arrays_get_length (const PfoLongArrays *arrays, GVariant *handle);

/* NULL where the array is damaged or not of that type, or was taken before. */
GVariant *pfo_long_arrays_take (PfoLongArrays *arrays, GVariant *handle, const GVariantType *type);
