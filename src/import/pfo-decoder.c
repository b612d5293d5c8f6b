/* libarchive decompresses, but for gzip: it does not verify that format's checksum, so damage would pass as figures.
 * GIO does, and also converts UTF-16. */
#include "import/pfo-decoder.h"

#include <glib/gi18n.h>

#include "base/lazy/pfo-libarchive.h"

struct PfoDecoder
{
  PfoDecoderInput input;
  gboolean is_unfinished; /* within a member */
  gboolean input_ended;

  GConverter *converter;

  struct archive *archive;
  gboolean is_open;
  const char *block; /* decompressed, and not yet given */
  gsize block_length;
  GError *input_error;
};

static gssize
fail (GError **error, const char *cause)
{
  g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The compressed data is damaged (%s)"),
               cause != NULL ? cause : "?");
  return -1;
}

static gssize
convert (PfoDecoder *decoder, char *buffer, gsize size, GError **error)
{
  gboolean is_gzip = G_IS_ZLIB_DECOMPRESSOR (decoder->converter);
  gsize made = 0;

  while (made == 0)
    {
      g_autoptr (GError) failure = NULL;
      gsize length, taken = 0;
      const char *data = decoder->input.peek (decoder->input.data, &length, error);

      if (data == NULL)
        return -1;
      if (length == 0 && !decoder->is_unfinished)
        break;
      /* Block devices and some archivers pad a file with zeros. */
      while (is_gzip && !decoder->is_unfinished && taken < length && data[taken] == '\0')
        taken++;
      if (taken == 0)
        {
          GConverterResult result = g_converter_convert (decoder->converter, data, length, buffer, size,
                                                         G_CONVERTER_NO_FLAGS, &taken, &made, &failure);

          if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT))
            {
              decoder->input_ended = TRUE;
              return 0;
            }
          if (failure != NULL && is_gzip)
            return fail (error, failure->message);
          if (failure != NULL)
            {
              /* Half a surrogate pair. */
              *buffer = '?';
              taken = MIN (length, 2);
              made = 1;
            }
          decoder->is_unfinished = is_gzip && result != G_CONVERTER_FINISHED;
          if (result == G_CONVERTER_FINISHED)
            g_converter_reset (decoder->converter);
        }
      decoder->input.take (decoder->input.data, taken);
    }
  return (gssize) made;
}

static la_ssize_t
read_block (struct archive *archive, void *data, const void **block)
{
  PfoDecoder *decoder = data;
  gsize length;

  if (decoder->input_error != NULL
      || (*block = decoder->input.peek (decoder->input.data, &length, &decoder->input_error)) == NULL)
    return -1;
  decoder->input.take (decoder->input.data, length);
  decoder->input_ended = length == 0;
  return (la_ssize_t) length;
}

static int
next_block (PfoDecoder *decoder)
{
  struct archive_entry *entry;
  la_int64_t offset;

  if (!decoder->is_open)
    {
      int status = archive_read_open (decoder->archive, decoder, NULL, read_block, NULL);

      decoder->is_open = TRUE;
      if (status != ARCHIVE_OK || (status = archive_read_next_header (decoder->archive, &entry)) != ARCHIVE_OK)
        return status;
    }
  return archive_read_data_block (decoder->archive, (const void **) &decoder->block, &decoder->block_length, &offset);
}

static gssize
decompress (PfoDecoder *decoder, char *buffer, gsize size, GError **error)
{
  int status = decoder->block_length > 0 ? ARCHIVE_OK : next_block (decoder);

  if (decoder->input_error != NULL)
    {
      g_propagate_error (error, g_error_copy (decoder->input_error));
      return -1;
    }
  if (status != ARCHIVE_OK)
    {
      decoder->is_unfinished = status != ARCHIVE_EOF;
      return status == ARCHIVE_EOF || decoder->input_ended ? 0 : fail (error, archive_error_string (decoder->archive));
    }
  size = MIN (size, decoder->block_length);
  memcpy (buffer, decoder->block, size);
  decoder->block += size;
  decoder->block_length -= size;
  return (gssize) size;
}

static gboolean
starts_with (const char *start, gsize length, const char *magic)
{
  return length >= strlen (magic) && memcmp (start, magic, strlen (magic)) == 0;
}

/* libarchive could tell these itself, but a plain file must not pass through it: that would cost a copy. */
static int
find_filter (const char *start, gsize length)
{
  /* pzstd opens with a skippable frame. */
  if (starts_with (start, length, "\x28\xb5\x2f\xfd") || starts_with (start, length, "\x50\x2a\x4d\x18"))
    return ARCHIVE_FILTER_ZSTD;
  if (starts_with (start, length, "\3757zXZ"))
    return ARCHIVE_FILTER_XZ;
  if (starts_with (start, length, "BZh") && length > 4 && starts_with (start + 4, length - 4, "1AY&SY"))
    return ARCHIVE_FILTER_BZIP2;
  return starts_with (start, length, "\x04\x22\x4d\x18") ? ARCHIVE_FILTER_LZ4 : ARCHIVE_FILTER_NONE;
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
pfo_decoder_new (const char *start, gsize length, const PfoDecoderInput *input)
{
  PfoDecoder decoder = { .input = *input };
  gboolean little_endian = starts_with (start, length, "\xff\xfe") || is_bare_utf16 (start, length, 0);
  int filter = find_filter (start, length);

  if (filter != ARCHIVE_FILTER_NONE)
    {
      decoder.archive = archive_read_new ();
      archive_read_support_format_raw (decoder.archive);
      archive_read_support_format_empty (decoder.archive);
      archive_read_append_filter (decoder.archive, filter);
    }
  else if (starts_with (start, length, "\x1f\x8b\x08"))
    decoder.converter = G_CONVERTER (g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP));
  else if (little_endian || starts_with (start, length, "\xfe\xff") || is_bare_utf16 (start, length, 1))
    decoder.converter = G_CONVERTER (g_charset_converter_new ("UTF-8", little_endian ? "UTF-16LE" : "UTF-16BE", NULL));
  return decoder.archive != NULL || decoder.converter != NULL ? g_memdup2 (&decoder, sizeof decoder) : NULL;
}

void
pfo_decoder_free (PfoDecoder *decoder)
{
  g_clear_object (&decoder->converter);
  g_clear_pointer (&decoder->archive, archive_read_free);
  g_clear_error (&decoder->input_error);
  g_free (decoder);
}

gssize
pfo_decoder_read (PfoDecoder *decoder, char *buffer, gsize size, GError **error)
{
  return decoder->archive != NULL ? decompress (decoder, buffer, size, error) : convert (decoder, buffer, size, error);
}

gboolean
pfo_decoder_is_cut_off (const PfoDecoder *decoder)
{
  return decoder->is_unfinished && decoder->input_ended;
}
