/* The bytes of an input, with compression, UTF-16 and a byte-order mark taken off. */
#pragma once

#include "model/pfo-error.h"

typedef struct PfoSource PfoSource;

/* `size` is that of the stream, for progress, or 0. Nothing is read yet. */
PfoSource *pfo_source_new (GInputStream *stream, guint64 size, const PfoJob *job);
PfoSource *pfo_source_new_for_bytes (GBytes *bytes, const PfoJob *job);
PfoSource *pfo_source_new_for_path (const char *path, const PfoJob *job, GError **error);
void pfo_source_free (PfoSource *source);

/* Shows at least `wanted` of the coming bytes, or all that are left. Returns NULL on error. */
const char *pfo_source_peek (PfoSource *source, gsize wanted, gsize *length, GError **error);

/* How much to read at a time: less of a small input, as a folder can hold thousands. */
gsize pfo_source_get_chunk_size (const PfoSource *source);

/* Returns 0 at the end and -1 on error. */
gssize pfo_source_read (PfoSource *source, char *buffer, gsize size, GError **error);

/* All of the content, of which none may have been read. What needs no decoding is mapped, not copied. */
GBytes *pfo_source_read_all (PfoSource *source, GError **error);

/* Whether the content is a regular file's, byte for byte. Known after the first peek. */
gboolean pfo_source_is_plain_file (const PfoSource *source);

/* Returns FALSE, with PFO_ERROR_LIMIT, where `made` bytes are too many to get from what has been read so far. */
gboolean pfo_source_check_expansion (const PfoSource *source, guint64 made, GError **error);

/* Whether compressed data ended in the middle. Known at the end. */
gboolean pfo_source_is_cut_off (const PfoSource *source);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSource, pfo_source_free)
