/* The container: a signature, a version, and one zstd frame that holds the packed study, little-endian. */
#include "study/pfo-study-file.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <zstd.h>

#include "model/pfo-limits.h"
#include "model/pfo-memory.h"
#include "model/pfo-parallel.h"
#include "study/pfo-output.h"
#include "study/pfo-study-complete.h"
#include "study/pfo-study-pack.h"

#define SIGNATURE "\x89PERFOLIO\r\n\x1a"
#define SIGNATURE_SIZE (sizeof SIGNATURE - 1)
#define COMPRESSION_LEVEL 1

/* A zstd block of 4 bytes gives at most 128 KiB. */
#define MAX_ZSTD_RATIO 32768

G_STATIC_ASSERT (SIGNATURE_SIZE + sizeof (guint32) == PFO_STUDY_FILE_HEADER_SIZE);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (ZSTD_CCtx, ZSTD_freeCCtx)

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

GBytes *
pfo_study_to_bytes (const PfoStudy *study, PfoSaveFlags flags, const PfoJob *job, GError **error)
{
  g_autoptr (PfoStudy) complete = pfo_study_complete (study, !(flags & PFO_SAVE_WITHOUT_SOURCES), job, error);

  if (complete == NULL)
    return NULL;

  g_autoptr (GVariant) body = swap_unless_little_endian (pfo_study_pack (complete));
  gsize size = g_variant_get_size (body);

  if (!check_size (size, error) || !pfo_job_report (job, -1, _ ("Compressing"), error))
    return NULL;

  g_autoptr (ZSTD_CCtx) context = ZSTD_createCCtx ();
  gsize capacity = ZSTD_compressBound (size);
  g_autofree char *file = g_malloc (PFO_STUDY_FILE_HEADER_SIZE + capacity);
  g_autofree char *plain = pfo_new_dense (char, size);
  guint32 version = GUINT32_TO_LE (PFO_STUDY_FILE_VERSION);

  g_variant_store (body, plain);
  g_clear_pointer (&body, g_variant_unref);
  memcpy (file, SIGNATURE, SIGNATURE_SIZE);
  memcpy (file + SIGNATURE_SIZE, &version, sizeof version);
  ZSTD_CCtx_setParameter (context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
  /* A zstd without threads refuses this, and does the work itself. */
  ZSTD_CCtx_setParameter (context, ZSTD_c_nbWorkers, (int) MIN (g_get_num_processors (), PFO_MAX_WORKERS));
  ZSTD_CCtx_setParameter (context, ZSTD_c_checksumFlag, 1);

  gsize written = ZSTD_compress2 (context, file + PFO_STUDY_FILE_HEADER_SIZE, capacity, plain, size);

  if (ZSTD_isError (written))
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED, _ ("The study could not be compressed: %s"),
                   ZSTD_getErrorName (written));
      return NULL;
    }
  written += PFO_STUDY_FILE_HEADER_SIZE;
  return g_bytes_new_take (g_realloc (g_steal_pointer (&file), written), written);
}

gboolean
pfo_study_save (const PfoStudy *study, const char *path, PfoSaveFlags flags, const PfoJob *job, GError **error)
{
  if (!pfo_output_check_for_study (path, study, TRUE, error))
    return FALSE;

  g_autoptr (GBytes) bytes = pfo_study_to_bytes (study, flags, job, error);

  return bytes != NULL && pfo_output_write (path, bytes, job, error);
}

static GBytes *
decompress (const char *frame, gsize length, GError **error)
{
  guint64 size = ZSTD_getFrameContentSize (frame, length);

  if (size / MAX_ZSTD_RATIO <= length && ZSTD_findFrameCompressedSize (frame, length) == length)
    {
      if (!check_size (size, error))
        return NULL;

      g_autofree char *body = g_try_malloc (MAX (size, 1));

      if (body == NULL)
        {
          g_set_error_literal (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The study does not fit within the memory limit"));
          return NULL;
        }
      if (ZSTD_decompress (body, size, frame, length) == size)
        return g_bytes_new_take (g_steal_pointer (&body), size);
    }
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The study is cut off or damaged"));
  return NULL;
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
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The study is cut off or damaged"));
      return NULL;
    }
  if (version > PFO_STUDY_FILE_VERSION)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_UNSUPPORTED,
                   _ ("The study has format version %u, from a newer Perfolio; this one reads up to version %d"),
                   version, PFO_STUDY_FILE_VERSION);
      return NULL;
    }

  g_autoptr (GBytes) body = decompress (file + PFO_STUDY_FILE_HEADER_SIZE, length - PFO_STUDY_FILE_HEADER_SIZE, error);

  if (body == NULL)
    return NULL;

  g_autoptr (GVariant) packed =
      swap_unless_little_endian (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, body, FALSE));

  return pfo_study_unpack (packed, job, error);
}
