/* Compresses the long arrays of a .perfolio file, straight from a run's memory and on other threads, while the rest of
 * the study is packed. */
#pragma once

#include "model/pfo-error.h"

/* Shorter ones compress better together. */
#define PFO_LONG_ARRAY_CELLS 16384

typedef struct PfoArrayWriter PfoArrayWriter;

PfoArrayWriter *pfo_array_writer_new (guint min_cells);
void pfo_array_writer_free (PfoArrayWriter *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoArrayWriter, pfo_array_writer_free)

/* Whether so many cells make a long array. FALSE where `writer` is NULL. */
gboolean pfo_array_writer_wants (const PfoArrayWriter *writer, guint n_cells);

/* `type` is "au", "at" or "ad". The cells lie `stride` bytes apart, and must outlive the writer; `owned`, which may be
 * NULL, is freed with it. Returns a floating handle. */
GVariant *pfo_array_writer_add (PfoArrayWriter *writer, const GVariantType *type, gconstpointer cells, gsize stride,
                                guint n_cells, gpointer owned);

/* The bytes of all cells. */
guint64 pfo_array_writer_get_size (const PfoArrayWriter *writer);

/* Each array's type and length, floating. */
GVariant *pfo_array_writer_describe (const PfoArrayWriter *writer);

/* Takes the next bytes of a file. `has_time` says that those after them are not ready yet. */
typedef gboolean (*PfoSinkFunc) (gpointer sink, gconstpointer bytes, gsize length, gboolean has_time, GError **error);

/* Hands over the frames in order, each as soon as it is ready. Call it once. */
gboolean pfo_array_writer_drain (PfoArrayWriter *writer, PfoSinkFunc func, gpointer sink, const PfoJob *job,
                                 GError **error);

/* Likewise, onto the end of a string. */
gboolean pfo_array_writer_append_to (PfoArrayWriter *writer, GString *string, const PfoJob *job, GError **error);
