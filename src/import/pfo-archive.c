#include "import/pfo-archive.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <locale.h>

#include "base/lazy/pfo-libarchive.h"
#include "model/pfo-limits.h"

#define BLOCK_BYTES ((gsize) 64 << 10)
#define TAR_MAGIC_OFFSET 257
#define MAX_FOLDER_DEPTH 64

typedef struct
{
  PfoArchive *result;
  PfoSource *source;
  struct archive *archive;
  guint64 written;
  GError *source_error;
  char packed[BLOCK_BYTES];
  char unpacked[BLOCK_BYTES];
} Unpacker;

gboolean
pfo_archive_sniff (const char *head, gsize length)
{
  return (length >= 4 && memcmp (head, "PK\3\4", 4) == 0)
         || (length >= PFO_ARCHIVE_HEAD_BYTES && memcmp (head + TAR_MAGIC_OFFSET, "ustar", 5) == 0
             && memchr (head, '\0', TAR_MAGIC_OFFSET) != NULL);
}

static la_ssize_t
read_block (struct archive *archive, void *data, const void **block)
{
  Unpacker *unpacker = data;

  *block = unpacker->packed;
  return unpacker->source_error == NULL
             ? pfo_source_read (unpacker->source, unpacker->packed, BLOCK_BYTES, &unpacker->source_error)
             : -1;
}

static gboolean
fail_to_read (Unpacker *unpacker, GError **error)
{
  const char *cause = archive_error_string (unpacker->archive);
  g_autofree char *shown = g_utf8_make_valid (cause != NULL ? cause : "?", -1);

  if (unpacker->source_error != NULL)
    g_propagate_error (error, g_steal_pointer (&unpacker->source_error));
  else
    g_set_error (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The archive is cut off, damaged or encrypted (%s)"),
                 g_strchomp (shown));
  return FALSE;
}

static gboolean
fail_to_write (const char *cause, GError **error)
{
  g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED,
               _ ("The archive could not be unpacked in %s (%s); set TMPDIR to another folder"), g_get_tmp_dir (),
               cause);
  return FALSE;
}

/* NULL for a name that leads out of the folder. An absolute name is taken as relative, as tar takes it. */
static char *
place_member (const char *folder, const char *name)
{
  g_auto (GStrv) parts = g_strsplit_set (name != NULL ? name : "", "/\\", -1);
  g_autofree char *relative = g_build_filenamev (parts);

  if (*relative == '\0' || g_strv_contains ((const char *const *) parts, "..")
      || g_strv_length (parts) > MAX_FOLDER_DEPTH)
    return NULL;
  return g_build_filename (folder, relative, NULL);
}

static gboolean
copy_member (Unpacker *unpacker, GOutputStream *stream, const PfoJob *job, GError **error)
{
  g_autoptr (GError) failure = NULL;
  la_ssize_t length;

  while ((length = archive_read_data (unpacker->archive, unpacker->unpacked, BLOCK_BYTES)) > 0)
    {
      unpacker->written += length;
      if (!pfo_source_check_expansion (unpacker->source, unpacker->written, error) || !pfo_job_check (job, error))
        return FALSE;
      if (!g_output_stream_write_all (stream, unpacker->unpacked, length, NULL, NULL, &failure))
        return fail_to_write (failure->message, error);
    }
  return length == 0 || fail_to_read (unpacker, error);
}

static gboolean
unpack_member (Unpacker *unpacker, struct archive_entry *entry, const PfoJob *job, GError **error)
{
  const char *name = archive_entry_pathname (entry);

  if (archive_entry_filetype (entry) == AE_IFDIR)
    return TRUE;
  if (g_strcmp0 (name, "[Content_Types].xml") == 0 || g_strcmp0 (name, "mimetype") == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT,
                           _ ("This is a workbook or an office document; save the sheet as CSV"));
      return FALSE;
    }

  g_autofree char *path = place_member (unpacker->result->folder, name);

  if (path == NULL || archive_entry_filetype (entry) != AE_IFREG || archive_entry_hardlink (entry) != NULL)
    {
      unpacker->result->n_left_out++;
      return TRUE;
    }

  /* No link is ever made, so the path cannot lead elsewhere. */
  g_autofree char *parent = g_path_get_dirname (path);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GError) failure = NULL;

  if (g_mkdir_with_parents (parent, 0700) != 0 && errno == ENOSPC)
    return fail_to_write (g_strerror (ENOSPC), error);

  g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_PRIVATE, NULL, &failure);

  if (stream != NULL)
    return copy_member (unpacker, G_OUTPUT_STREAM (stream), job, error);
  unpacker->result->n_left_out++;
  return failure->code != G_IO_ERROR_NO_SPACE || fail_to_write (failure->message, error);
}

static gboolean
unpack (Unpacker *unpacker, const PfoJob *job, GError **error)
{
  struct archive_entry *entry;
  int status;

  archive_read_support_format_tar (unpacker->archive);
  archive_read_support_format_zip_streamable (unpacker->archive);
  if (archive_read_open (unpacker->archive, unpacker, NULL, read_block, NULL) != ARCHIVE_OK)
    return fail_to_read (unpacker, error);
  for (guint n = 1; (status = archive_read_next_header (unpacker->archive, &entry)) != ARCHIVE_EOF; n++)
    {
      if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
        return fail_to_read (unpacker, error);
      if (n > PFO_LIMIT_MEMBERS)
        {
          g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("The archive is past the limit of %u files"),
                       PFO_LIMIT_MEMBERS);
          return FALSE;
        }
      if (!unpack_member (unpacker, entry, job, error))
        return FALSE;
    }

  /* The checksum of compressed data comes after the archive's last member. */
  gssize length;

  while ((length = pfo_source_read (unpacker->source, unpacker->packed, BLOCK_BYTES, error)) > 0)
    ;
  return length == 0;
}

PfoArchive *
pfo_archive_unpack (PfoSource *source, const PfoJob *job, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autoptr (PfoArchive) result = g_new0 (PfoArchive, 1);

  if ((result->folder = g_dir_make_tmp ("perfolio-XXXXXX", &failure)) == NULL)
    {
      fail_to_write (failure->message, error);
      return NULL;
    }

  /* libarchive converts names to the locale's encoding, and loses those that the C locale lacks. */
  locale_t utf8 = newlocale (LC_CTYPE_MASK, "C.UTF-8", (locale_t) 0), usual = uselocale (utf8);
  g_autofree Unpacker *unpacker = g_new0 (Unpacker, 1);

  unpacker->result = result;
  unpacker->source = source;
  unpacker->archive = archive_read_new ();

  gboolean unpacked = unpack (unpacker, job, error);

  archive_read_free (unpacker->archive);
  g_clear_error (&unpacker->source_error);
  uselocale (usual);
  if (utf8 != (locale_t) 0)
    freelocale (utf8);
  return unpacked ? g_steal_pointer (&result) : NULL;
}

static int
remove_entry (const char *path, const struct stat *status, int type, struct FTW *place)
{
  g_remove (path);
  return 0;
}

void
pfo_archive_free (PfoArchive *archive)
{
  if (archive->folder != NULL)
    nftw (archive->folder, remove_entry, MAX_FOLDER_DEPTH, FTW_DEPTH | FTW_PHYS);
  g_free (archive->folder);
  g_free (archive);
}
