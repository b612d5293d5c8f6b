#include "import/pfo-decoder.h"

#define ZLIB_CONST
#include <errno.h>
#include <glib/gi18n.h>
#include <zlib.h>
#include <zstd.h>

struct PfoDecoder
{
  gboolean (*step) (PfoDecoder *decoder, PfoDecoderBuffers *buffers, GError **error);
  gboolean within_member;
  z_stream gzip;
  ZSTD_DStream *zstd;
  GIConv utf16;
};

static void
advance (PfoDecoderBuffers *buffers, gsize taken, gsize made)
{
  buffers->in += taken;
  buffers->in_left -= taken;
  buffers->out += made;
  buffers->out_left -= made;
}

static gboolean
fail (GError **error, const char *cause)
{
  g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The compressed data is damaged (%s)"), cause);
  return FALSE;
}

static gboolean
step_gzip (PfoDecoder *decoder, PfoDecoderBuffers *buffers, GError **error)
{
  z_stream *z = &decoder->gzip;

  /* Block devices and some archivers pad a file with zeros. */
  while (!decoder->within_member && buffers->in_left > 0 && *buffers->in == '\0')
    advance (buffers, 1, 0);
  if (!decoder->within_member && buffers->in_left == 0)
    return TRUE;

  z->next_in = (const Bytef *) buffers->in;
  z->avail_in = MIN (buffers->in_left, G_MAXUINT);
  z->next_out = (Bytef *) buffers->out;
  z->avail_out = MIN (buffers->out_left, G_MAXUINT);

  int status = inflate (z, Z_NO_FLUSH);

  advance (buffers, (const char *) z->next_in - buffers->in, (char *) z->next_out - buffers->out);
  decoder->within_member = status != Z_STREAM_END;
  if (status == Z_STREAM_END)
    inflateReset (z);
  else if (status != Z_OK && status != Z_BUF_ERROR)
    return fail (error, z->msg != NULL ? z->msg : zError (status));
  return TRUE;
}

static gboolean
step_zstd (PfoDecoder *decoder, PfoDecoderBuffers *buffers, GError **error)
{
  ZSTD_inBuffer in = { buffers->in, buffers->in_left, 0 };
  ZSTD_outBuffer out = { buffers->out, buffers->out_left, 0 };
  gsize status = ZSTD_decompressStream (decoder->zstd, &out, &in);

  if (ZSTD_isError (status))
    return fail (error, ZSTD_getErrorName (status));
  if (in.pos > 0 || out.pos > 0)
    decoder->within_member = status != 0;
  advance (buffers, in.pos, out.pos);
  return TRUE;
}

static gboolean
step_utf16 (PfoDecoder *decoder, PfoDecoderBuffers *buffers, GError **error)
{
  gsize status = g_iconv (decoder->utf16, (char **) &buffers->in, &buffers->in_left, &buffers->out, &buffers->out_left);

  /* Half a surrogate pair. */
  if (status == (gsize) -1 && errno == EILSEQ && buffers->out_left > 0)
    {
      *buffers->out = '?';
      advance (buffers, 2, 1);
    }
  return TRUE;
}

static gboolean
starts_with (const char *start, gsize length, const char *magic)
{
  return length >= strlen (magic) && memcmp (start, magic, strlen (magic)) == 0;
}

/* Without a mark, UTF-16 shows by the zero beside each ASCII character, which stands at `low`. */
static gboolean
is_bare_utf16 (const char *start, gsize length, guint low)
{
  if (length < PFO_DECODER_MIN_BYTES)
    return FALSE;
  for (guint i = 0; i < PFO_DECODER_MIN_BYTES; i += 2)
    if (start[i + 1 - low] != '\0' || !(g_ascii_isprint (start[i + low]) || g_ascii_isspace (start[i + low])))
      return FALSE;
  return TRUE;
}

PfoDecoder *
pfo_decoder_new (const char *start, gsize length)
{
  g_autofree PfoDecoder *decoder = g_new0 (PfoDecoder, 1);
  gboolean little_endian = starts_with (start, length, "\xff\xfe") || is_bare_utf16 (start, length, 0);

  if (starts_with (start, length, "\x1f\x8b\x08"))
    {
      if (inflateInit2 (&decoder->gzip, MAX_WBITS + 16) == Z_OK)
        decoder->step = step_gzip;
    }
  /* pzstd opens with a skippable frame. */
  else if (starts_with (start, length, "\x28\xb5\x2f\xfd") || starts_with (start, length, "\x50\x2a\x4d\x18"))
    {
      if ((decoder->zstd = ZSTD_createDStream ()) != NULL)
        decoder->step = step_zstd;
    }
  else if (little_endian || starts_with (start, length, "\xfe\xff") || is_bare_utf16 (start, length, 1))
    {
      decoder->utf16 = g_iconv_open ("UTF-8", little_endian ? "UTF-16LE" : "UTF-16BE");
      if (GPOINTER_TO_SIZE (decoder->utf16) != (gsize) -1)
        decoder->step = step_utf16;
    }
  return decoder->step != NULL ? g_steal_pointer (&decoder) : NULL;
}

void
pfo_decoder_free (PfoDecoder *decoder)
{
  if (decoder->step == step_gzip)
    inflateEnd (&decoder->gzip);
  else if (decoder->step == step_zstd)
    ZSTD_freeDStream (decoder->zstd);
  else
    g_iconv_close (decoder->utf16);
  g_free (decoder);
}

gboolean
pfo_decoder_step (PfoDecoder *decoder, PfoDecoderBuffers *buffers, GError **error)
{
  return decoder->step (decoder, buffers, error);
}

gboolean
pfo_decoder_is_within_member (const PfoDecoder *decoder)
{
  return decoder->within_member;
}
