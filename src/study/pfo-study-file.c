/* The container: a signature, a version, one zstd frame that holds the packed study, and its long arrays. */
#include "study/pfo-study-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>

#include "base/pfo-parallel.h"
#include "model/pfo-limits.h"
#include "study/pfo-output.h"
#include "study/pfo-study-complete.h"
#include "study/pfo-study-pack.h"
#include "study/pfo-zstd.h"

#define SIGNATURE "\x89PERFOLIO\r\n\x1a"
#define SIGNATURE_SIZE (sizeof SIGNATURE - 1)
#define COMPRESSION_LEVEL 1

G_STATIC_ASSERT (SIGNATURE_SIZE + sizeof (guint32) == PFO_STUDY_FILE_HEADER_SIZE);

gboolean
pfo_study_file_sniff (const void *data, gsize length)
{
  return length >= SIGNATURE_SIZE && memcmp (data, SIGNATURE, SIGNATURE_SIZE) == 0;
}

gboolean
pfo_study_file_test (const char *path)
{
  char head[SIGNATURE_SIZE];
  FILE *file = g_file_test (path, G_FILE_TEST_IS_REGULAR) ? g_fopen (path, "rbe") : NULL;

  if (file == NULL)
    return FALSE;

  gsize length = fread (head, 1, sizeof head, file);

  fclose (file);
  return pfo_study_file_sniff (head, length);
}

static GVariant *
swap_unless_little_endian (GVariant *variant)
{
  g_autoptr (GVariant) held = g_variant_ref_sink (variant);

  return G_BYTE_ORDER == G_LITTLE_ENDIAN ? g_steal_pointer (&held) : g_variant_byteswap (held);
}

static gboolean
check_size (guint64 size, GError **error)
{
  if (size <= PFO_LIMIT_STUDY_BYTES && size <= G_MAXSIZE)
    return TRUE;

  g_autofree char *limit = g_format_size_full (PFO_LIMIT_STUDY_BYTES, G_FORMAT_SIZE_IEC_UNITS);

  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The study is larger than the limit of %s"), limit);
  return FALSE;
}

/* A study on its way into a file. */
typedef struct
{
  PfoStudy *complete;
  PfoArrayWriter *arrays;
  GString *start; /* all that comes before the long arrays */
} Packed;

static void
packed_clear (Packed *packed)
{
  g_clear_pointer (&packed->arrays, pfo_array_writer_free);
  g_clear_pointer (&packed->complete, pfo_study_free);
  g_string_free (packed->start, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Packed, packed_clear)

static gboolean
append_body (GString *file, GVariant *body, GError **error)
{
  g_autoptr (ZSTD_CCtx) context = pfo_compressor_new (COMPRESSION_LEVEL);
  gsize size = g_variant_get_size (body), start = file->len, written;
  g_autofree char *plain = g_new (char, size);

  g_variant_store (body, plain);
  /* A zstd without threads refuses this, and does the work itself. */
  ZSTD_CCtx_setParameter (context, ZSTD_c_nbWorkers, (int) MIN (g_get_num_processors (), PFO_MAX_WORKERS));
  g_string_set_size (file, start + ZSTD_compressBound (size));
  written = ZSTD_compress2 (context, file->str + start, file->len - start, plain, size);
  if (!pfo_compressor_check (written, error))
    return FALSE;
  g_string_truncate (file, start + written);
  return TRUE;
}

static gboolean
packed_init (Packed *packed, const PfoStudy *study, PfoSaveFlags flags, const PfoJob *job, GError **error)
{
  *packed = (Packed){ pfo_study_complete (study, !(flags & PFO_SAVE_WITHOUT_SOURCES), job, error),
                      pfo_array_writer_new (PFO_LONG_ARRAY_CELLS), g_string_new (SIGNATURE) };
  if (packed->complete == NULL)
    return FALSE;

  g_autoptr (GVariant) body = swap_unless_little_endian (pfo_study_pack (packed->complete, packed->arrays));
  /* The oldest that can hold it, so that more releases open it. */
  guint32 version = GUINT32_TO_LE (pfo_array_writer_get_size (packed->arrays) > 0 ? 2 : 1);

  g_string_append_len (packed->start, (const char *) &version, sizeof version);
  return check_size (g_variant_get_size (body) + pfo_array_writer_get_size (packed->arrays), error)
         && pfo_job_report (job, -1, _ ("Compressing"), error) && append_body (packed->start, body, error);
}

GBytes *
pfo_study_to_bytes (const PfoStudy *study, PfoSaveFlags flags, const PfoJob *job, GError **error)
{
  g_auto (Packed) packed = { 0 };

  if (!packed_init (&packed, study, flags, job, error)
      || !pfo_array_writer_append_to (packed.arrays, packed.start, job, error))
    return NULL;
  return g_bytes_new (packed.start->str, packed.start->len);
}

static gboolean
append_to_output (gpointer output, gconstpointer bytes, gsize length, gboolean has_time, GError **error)
{
  return pfo_output_append (output, bytes, length, error) && (!has_time || pfo_output_catch_up (output, error));
}

gboolean
pfo_study_save (const PfoStudy *study, const char *path, PfoSaveFlags flags, const PfoJob *job, GError **error)
{
  if (!pfo_output_check_for_study (path, study, TRUE, error))
    return FALSE;

  g_auto (Packed) packed = { 0 };
  g_autoptr (PfoOutput) output =
      packed_init (&packed, study, flags, job, error) ? pfo_output_open (path, job, error) : NULL;

  return output != NULL && pfo_output_append (output, packed.start->str, packed.start->len, error)
         && pfo_array_writer_drain (packed.arrays, append_to_output, output, job, error)
         && pfo_output_finish (output, error);
}

static gpointer
refuse_damaged (GError **error)
{
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The study is cut off or damaged"));
  return NULL;
}

static GBytes *
decompress (const char *frame, gsize length, GError **error)
{
  guint64 size = ZSTD_getFrameContentSize (frame, length);

  if (!check_size (size, error))
    return NULL;

  g_autofree char *body = g_try_malloc (MAX (size, 1));

  if (body == NULL)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The study does not fit within the memory limit"));
      return NULL;
    }
  if (ZSTD_decompress (body, size, frame, length) != size)
    return refuse_damaged (error);
  return g_bytes_new_take (g_steal_pointer (&body), size);
}

static PfoStudy *
read_frames (const char *frames, gsize length, const PfoJob *job, GError **error)
{
  gsize body_length = pfo_frame_measure (frames, length);
  g_autoptr (GBytes) body = body_length > 0 ? decompress (frames, body_length, error) : refuse_damaged (error);

  if (body == NULL)
    return NULL;

  g_autoptr (GVariant) packed =
      swap_unless_little_endian (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, body, FALSE));
  g_autoptr (GVariant) description = g_variant_lookup_value (packed, PFO_KEY_OF_LONG_ARRAYS, NULL);
  g_autoptr (PfoLongArrays) arrays = pfo_long_arrays_open (description, frames + body_length, length - body_length);

  if (arrays == NULL)
    return refuse_damaged (error);
  if (!check_size (g_bytes_get_size (body) + pfo_long_arrays_get_size (arrays), error))
    return NULL;
  return pfo_study_unpack (packed, arrays, job, error);
}

PfoStudy *
pfo_study_from_bytes (GBytes *bytes, const PfoJob *job, GError **error)
{
  gsize length;
  const char *file = g_bytes_get_data (bytes, &length);
  guint32 version = 0;

  if (!pfo_study_file_sniff (file, length))
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT, _ ("This is not a Perfolio study"));
      return NULL;
    }
  if (length >= PFO_STUDY_FILE_HEADER_SIZE)
    memcpy (&version, file + SIGNATURE_SIZE, sizeof version);
  version = GUINT32_FROM_LE (version);
  if (version == 0)
    return refuse_damaged (error);
  if (version > PFO_STUDY_FILE_VERSION)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_UNSUPPORTED,
                   _ ("The study has format version %u, from a newer Perfolio; this one reads up to version %d"),
                   version, PFO_STUDY_FILE_VERSION);
      return NULL;
    }
  return read_frames (file + PFO_STUDY_FILE_HEADER_SIZE, length - PFO_STUDY_FILE_HEADER_SIZE, job, error);
}
