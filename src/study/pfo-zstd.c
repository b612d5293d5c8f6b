#include "study/pfo-zstd.h"

#include <glib/gi18n.h>

#include "model/pfo-error.h"

/* A zstd block of 4 bytes gives at most 128 KiB. */
#define MAX_RATIO 32768

ZSTD_CCtx *
pfo_compressor_new (int level)
{
  ZSTD_CCtx *context = ZSTD_createCCtx ();

  ZSTD_CCtx_setParameter (context, ZSTD_c_compressionLevel, level);
  ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, 1);
  return context;
}

gboolean
pfo_compressor_check (gsize result, GError **error)
{
  if (ZSTD_isError (result))
    g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED, _ ("The study could not be compressed: %s"),
                 ZSTD_getErrorName (result));
  return !ZSTD_isError (result);
}

gsize
pfo_frame_measure (const char *data, gsize length)
{
  gsize size = ZSTD_findFrameCompressedSize (data, length);

  return !ZSTD_isError (size) && ZSTD_getFrameContentSize (data, size) / MAX_RATIO <= size ? size : 0;
}
