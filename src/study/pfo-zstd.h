/* The zstd frames of a .perfolio file. */
#pragma once

#include <glib.h>
#include <zstd.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_CCtx, ZSTD_freeCCtx)

/* Makes frames with their content's size and checksum. */
ZSTD_CCtx *pfo_compressor_new (int level);

/* FALSE where what ZSTD_compress2() returned is an error. */
gboolean pfo_compressor_check (gsize result, GError **error);

/* The size of the frame that starts at `data`. 0 where that is cut off, or claims more content than it can hold. */
gsize pfo_frame_measure (const char *data, gsize length);
