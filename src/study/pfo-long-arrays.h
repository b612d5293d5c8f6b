/* The long arrays of numbers of a .perfolio file. They stand apart from its GVariant, which holds a handle for each, so
 * that they are compressed on all processors straight from a run's memory. docs/file-format.md gives the layout. */
#pragma once

#include "model/pfo-error.h"

/* Shorter ones compress better together. */
#define PFO_LONG_ARRAY_CELLS 16384

typedef struct PfoLongArrays PfoLongArrays;

PfoLongArrays *pfo_long_arrays_new (guint min_cells);
void pfo_long_arrays_free (PfoLongArrays *arrays);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLongArrays, pfo_long_arrays_free)

/* Whether so many cells make a long array. FALSE where `arrays` is NULL. */
gboolean pfo_long_arrays_wants (const PfoLongArrays *arrays, guint n_cells);

guint pfo_long_arrays_count (const PfoLongArrays *arrays);

/* The bytes of all cells. */
guint64 pfo_long_arrays_get_size (const PfoLongArrays *arrays);

/* Saving. `type` is "au", "at" or "ad". The cells lie `stride` bytes apart, and must last until they are written;
 * `owned`, which may be NULL, is freed with the arrays. Returns a floating handle. */
GVariant *pfo_long_arrays_add (PfoLongArrays *arrays, const GVariantType *type, gconstpointer cells, gsize stride,
                               guint n_cells, gpointer owned);

/* Each array's type and length, floating. */
GVariant *pfo_long_arrays_describe (const PfoLongArrays *arrays);

gboolean pfo_long_arrays_write (const PfoLongArrays *arrays, GString *file, const PfoJob *job, GError **error);

/* Loading. `description` may be NULL, and `frames` must outlive the result. NULL unless the two fit each other. */
PfoLongArrays *pfo_long_arrays_open (GVariant *description, const char *frames, gsize length);

/* 0 for a handle of no array. */
guint pfo_long_arrays_get_length (const PfoLongArrays *arrays, GVariant *handle);

/* NULL where the array is damaged or not of that type, or was taken before. */
GVariant *pfo_long_arrays_take (PfoLongArrays *arrays, GVariant *handle, const GVariantType *type);
