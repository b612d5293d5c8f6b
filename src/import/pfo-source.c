#include "import/pfo-source.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "binary/pfo-mapping.h"
#include "import/pfo-decoder.h"
#include "model/pfo-limits.h"

#define CHUNK_BYTES ((gsize) 128 << 10)

/* The stream, or a decoder of the layer below. */
typedef struct
{
  PfoSource *source;
  PfoDecoder *decoder;
  GString *ready; /* made, and not yet taken from `taken` on */
  gsize taken;
  guint64 made;
  gboolean ended;
} Layer;

struct PfoSource
{
  GInputStream *stream;
  guint64 size;
  const PfoJob *job;
  GBytes *bytes; /* what the stream reads, where that is in memory */
  int fd;        /* of a regular file, or -1 */

  Layer layers[PFO_LIMIT_COMPRESSION_LAYERS + 1];
  guint top;
  gboolean started;
  gboolean has_mark;
};

PfoSource *
pfo_source_new (GInputStream *stream, guint64 size, const PfoJob *job)
{
  PfoSource *source = g_new (PfoSource, 1);

  *source = (PfoSource){ .stream = g_object_ref (stream), .size = size, .job = job, .fd = -1 };
  source->layers[0] = (Layer){ .source = source, .ready = g_string_new (NULL) };
  return source;
}

PfoSource *
pfo_source_new_for_bytes (GBytes *bytes, const PfoJob *job)
{
  g_autoptr (GInputStream) stream = g_memory_input_stream_new_from_bytes (bytes);
  PfoSource *source = pfo_source_new (stream, g_bytes_get_size (bytes), job);

  source->bytes = g_bytes_ref (bytes);
  return source;
}

PfoSource *
pfo_source_new_for_path (const char *path, const PfoJob *job, GError **error)
{
  /* Without O_NONBLOCK, opening a pipe that has no writer yet could not be cancelled. */
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat status;

  if (fd < 0)
    {
      int code = errno;

      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
      return NULL;
    }

  g_autoptr (GInputStream) stream = g_unix_input_stream_new (fd, TRUE);
  gboolean regular = fstat (fd, &status) == 0 && S_ISREG (status.st_mode) && status.st_size > 0;
  PfoSource *source = pfo_source_new (stream, regular ? status.st_size : 0, job);

  source->fd = regular ? fd : -1;
  return source;
}

void
pfo_source_free (PfoSource *source)
{
  for (guint i = 0; i <= source->top; i++)
    {
      g_clear_pointer (&source->layers[i].decoder, pfo_decoder_free);
      g_string_free (source->layers[i].ready, TRUE);
    }
  g_clear_pointer (&source->bytes, g_bytes_unref);
  g_object_unref (source->stream);
  g_free (source);
}

gsize
pfo_source_get_chunk_size (const PfoSource *source)
{
  return source->size > 0 ? CLAMP (source->size, CHUNK_BYTES / 32, CHUNK_BYTES) : CHUNK_BYTES;
}

static gsize
get_ready (const Layer *layer)
{
  return layer->ready->len - layer->taken;
}

gboolean
pfo_source_check_expansion (const PfoSource *source, guint64 made, GError **error)
{
  if (made > PFO_LIMIT_STREAM_BYTES)
    g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The decompressed size is past the limit of %u GiB"),
                 (guint) (PFO_LIMIT_STREAM_BYTES >> 30));
  else if (made > PFO_LIMIT_DOCUMENT_BYTES && made / PFO_LIMIT_EXPANSION > source->layers[0].made)
    g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT,
                 _ ("The decompressed size is past the limit of %u times the compressed size"), PFO_LIMIT_EXPANSION);
  else
    return TRUE;
  return FALSE;
}

static gboolean
check_size (const PfoSource *source, const Layer *layer, GError **error)
{
  double fraction = source->size > 0 ? MIN (1, (double) source->layers[0].made / source->size) : -1;

  return (layer->decoder == NULL || pfo_source_check_expansion (source, layer->made, error))
         && pfo_job_report (source->job, fraction, _ ("Reading"), error);
}

/* New bytes of a layer. Its decoder calls fill() for the layer below. */
static gssize
make (PfoSource *source, Layer *layer, char *buffer, gsize size, GError **error)
{
  if (layer->ended)
    return 0;

  GCancellable *cancellable = source->job != NULL ? source->job->cancellable : NULL;
  gssize made = layer->decoder != NULL ? pfo_decoder_read (layer->decoder, buffer, size, error)
                                       : g_input_stream_read (source->stream, buffer, size, cancellable, error);

  if (made < 0)
    return -1;
  layer->made += made;
  layer->ended = made == 0;
  return check_size (source, layer, error) ? made : -1;
}

static gboolean
fill (PfoSource *source, Layer *layer, gsize wanted, GError **error)
{
  while (get_ready (layer) < wanted && !layer->ended)
    {
      gsize chunk = pfo_source_get_chunk_size (source);
      gsize kept = g_string_erase (layer->ready, 0, layer->taken)->len;

      layer->taken = 0;
      g_string_set_size (layer->ready, kept + chunk);

      gssize made = make (source, layer, layer->ready->str + kept, chunk, error);

      g_string_truncate (layer->ready, kept + MAX (made, 0));
      if (made < 0)
        return FALSE;
    }
  return TRUE;
}

static const char *
peek_layer (gpointer data, gsize *length, GError **error)
{
  Layer *layer = data;

  if (!fill (layer->source, layer, PFO_DECODER_MIN_BYTES, error))
    return NULL;
  *length = get_ready (layer);
  return layer->ready->str + layer->taken;
}

static void
take_from_layer (gpointer layer, gsize length)
{
  ((Layer *) layer)->taken += length;
}

/* Stacks a decoder for each encoding that shows, and returns the top layer. */
static Layer *
start (PfoSource *source, GError **error)
{
  while (!source->started)
    {
      Layer *layer = &source->layers[source->top];

      if (!fill (source, layer, PFO_DECODER_MIN_BYTES, error))
        return NULL;

      PfoDecoder *decoder = pfo_decoder_new (layer->ready->str, layer->ready->len,
                                             &(PfoDecoderInput){ peek_layer, take_from_layer, layer });

      if (decoder == NULL)
        {
          source->started = TRUE;
          source->has_mark = g_str_has_prefix (layer->ready->str, "\xef\xbb\xbf");
          layer->taken = source->has_mark ? 3 : 0;
        }
      else if (source->top < PFO_LIMIT_COMPRESSION_LAYERS)
        source->layers[++source->top] = (Layer){ .source = source, .decoder = decoder, .ready = g_string_new (NULL) };
      else
        {
          pfo_decoder_free (decoder);
          g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The compression is nested past the limit of %u layers"),
                       PFO_LIMIT_COMPRESSION_LAYERS);
          return NULL;
        }
    }
  return &source->layers[source->top];
}

const char *
pfo_source_peek (PfoSource *source, gsize wanted, gsize *length, GError **error)
{
  Layer *layer = start (source, error);

  if (layer == NULL || !fill (source, layer, wanted, error))
    return NULL;
  *length = get_ready (layer);
  return layer->ready->str + layer->taken;
}

gssize
pfo_source_read (PfoSource *source, char *buffer, gsize size, GError **error)
{
  Layer *layer = start (source, error);

  if (layer == NULL || (size < PFO_DECODER_MIN_BYTES && !fill (source, layer, 1, error)))
    return -1;
  if (get_ready (layer) == 0)
    return make (source, layer, buffer, size, error);

  gsize length = MIN (size, get_ready (layer));

  memcpy (buffer, layer->ready->str + layer->taken, length);
  layer->taken += length;
  return length;
}

static GBytes *
copy_all (PfoSource *source, GError **error)
{
  g_autofree char *data = NULL;
  gsize length = 0, capacity = 0;

  while (length <= PFO_LIMIT_DOCUMENT_BYTES)
    {
      if (capacity - length < CHUNK_BYTES)
        {
          capacity = MIN (2 * capacity, PFO_LIMIT_DOCUMENT_BYTES) + CHUNK_BYTES;
          data = g_realloc (data, capacity);
        }

      gssize made = pfo_source_read (source, data + length, CHUNK_BYTES, error);

      if (made < 0)
        return NULL;
      if (made == 0)
        return g_bytes_new_take (g_realloc (g_steal_pointer (&data), length), length);
      length += made;
    }
  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT,
               _ ("Compressed or piped input of this format is past the limit of %u MiB; save it as a plain file"),
               (guint) (PFO_LIMIT_DOCUMENT_BYTES >> 20));
  return NULL;
}

GBytes *
pfo_source_read_all (PfoSource *source, GError **error)
{
  if (start (source, error) == NULL)
    return NULL;
  if (source->bytes != NULL && source->top == 0 && !source->has_mark)
    return g_bytes_ref (source->bytes);

  GBytes *mapped = pfo_source_is_plain_file (source) ? pfo_map_fd (source->fd, NULL) : NULL;

  return mapped != NULL ? mapped : copy_all (source, error);
}

gboolean
pfo_source_is_plain_file (const PfoSource *source)
{
  return source->fd >= 0 && source->top == 0 && !source->has_mark;
}

gboolean
pfo_source_is_cut_off (const PfoSource *source)
{
  for (guint i = 1; i <= source->top; i++)
    if (pfo_decoder_is_cut_off (source->layers[i].decoder))
      return TRUE;
  return FALSE;
}
