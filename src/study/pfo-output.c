#include "study/pfo-output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "study/pfo-study-file.h"

#define MAX_LINKS 40
#define READER_POLL_MICROSECONDS 20000
#define SYNCED_AT_ONCE (2 << 20)

struct PfoOutput
{
  char *path;
  const PfoJob *job;
  int fd;
  GOutputStream *stream;
  gsize n_unsynced;
  char *draft; /* the file that becomes `place`; NULL for a pipe or a device */
  char *place;
};

static gboolean
is_same_file (const struct stat *a, const struct stat *b)
{
  return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static gboolean
is_file (const char *path, const struct stat *file)
{
  struct stat status;

  return path != NULL && stat (path, &status) == 0 && is_same_file (&status, file);
}

static gboolean
refuse (const char *path, GIOErrorEnum code, const char *cause, GError **error)
{
  g_autofree char *shown = g_filename_display_name (path);

  g_set_error (error, G_IO_ERROR, code, "%s: %s", shown, cause);
  return FALSE;
}

static gboolean
fail (const char *path, GIOErrorEnum code, const char *cause, GError **error)
{
  g_autofree char *sentence = g_strdup_printf (_ ("The file could not be written: %s"), cause);

  return refuse (path, code, sentence, error);
}

/* The file that a write to `path` reaches, which need not exist yet. */
static char *
follow_links (const char *path)
{
  char *place = g_strdup (path), *link;

  for (guint i = 0; i < MAX_LINKS && (link = g_file_read_link (place, NULL)) != NULL; i++)
    {
      g_autofree char *folder = g_path_get_dirname (place);

      g_free (place);
      place = g_path_is_absolute (link) ? g_strdup (link) : g_build_filename (folder, link, NULL);
      g_free (link);
    }
  return place;
}

/* A folder that is one report consists of its tables and pages. */
static gboolean
is_part_of_report (const char *path, const char *folder)
{
  if (!g_file_test (folder, G_FILE_TEST_IS_DIR))
    return FALSE;

  g_autofree char *file = realpath (path, NULL), *root = realpath (folder, NULL);

  return file != NULL && root != NULL && g_str_has_prefix (file, root) && file[strlen (root)] == '/'
         && (g_str_has_suffix (file, ".csv") || g_str_has_suffix (file, ".html"));
}

static gboolean
is_kept (const char *path, const struct stat *target, const char *kept)
{
  g_autofree char *program = strchr (kept, '/') == NULL ? g_find_program_in_path (kept) : NULL;

  return is_file (kept, target) || is_file (program, target) || is_part_of_report (path, kept);
}

gboolean
pfo_output_check (const char *path, const char *const *kept, gboolean writes_study, GError **error)
{
  struct stat target;

  if (stat (path, &target) != 0)
    return TRUE;
  if (S_ISDIR (target.st_mode))
    return refuse (path, G_IO_ERROR_IS_DIRECTORY, _ ("This is a folder; name a file to write"), error);
  if (!S_ISREG (target.st_mode))
    return TRUE;
  /* Renaming over a file ignores its mode, and so does the superuser. */
  if ((target.st_mode & 0222) == 0 || (access (path, W_OK) != 0 && errno == EACCES))
    return refuse (path, G_IO_ERROR_PERMISSION_DENIED,
                   _ ("The file is read-only, so it is not replaced; choose another name"), error);
  if (writes_study && pfo_study_file_test (path))
    return TRUE;
  for (; kept != NULL && *kept != NULL; kept++)
    if (is_kept (path, &target, *kept))
      return refuse (path, G_IO_ERROR_EXISTS,
                     _ ("The file is an input or a recorded program, so it is not replaced; choose another name"),
                     error);
  return TRUE;
}

gboolean
pfo_output_check_for_study (const char *path, const PfoStudy *study, gboolean writes_study, GError **error)
{
  g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (study);
  g_autoptr (GHashTable) paths = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < study->inputs->len; i++)
    g_hash_table_add (paths, study->inputs->pdata[i]);
  for (guint i = 0; i < repeats->len; i++)
    {
      const PfoRun *repeat = repeats->pdata[i];

      if (repeat->origin != NULL)
        g_hash_table_add (paths, (gpointer) repeat->origin);
      for (PfoId id = 0; id < repeat->modules->len; id++)
        if (pfo_run_module (repeat, id)->path != NULL)
          g_hash_table_add (paths, (gpointer) pfo_run_module (repeat, id)->path);
    }

  g_autofree const char **kept = (const char **) g_hash_table_get_keys_as_array (paths, NULL);

  return pfo_output_check (path, kept, writes_study, error);
}

/* Waits for a pipe's reader without blocking, so that the wait can be cancelled. */
static int
open_stream (const char *path, const struct stat *target, const PfoJob *job, GError **error)
{
  while (pfo_job_check (job, error))
    {
      int fd = open (path, O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK), code = errno;

      if (fd >= 0)
        return fd;
      if (code != ENXIO || !S_ISFIFO (target->st_mode))
        {
          fail (path, g_io_error_from_errno (code), g_strerror (code), error);
          break;
        }
      g_usleep (READER_POLL_MICROSECONDS);
    }
  return -1;
}

static gboolean
fail_with_errno (const PfoOutput *output, GError **error)
{
  int code = errno;

  return fail (output->path, g_io_error_from_errno (code), g_strerror (code), error);
}

/* g_file_set_contents() would do, if it did not need all of the content first. */
static int
open_draft (PfoOutput *output, int mode, GError **error)
{
  int fd;

  output->place = follow_links (output->path);
  output->draft = g_strconcat (output->place, ".XXXXXX", NULL);
  fd = g_mkstemp_full (output->draft, O_WRONLY | O_CLOEXEC, mode);
  if (fd < 0)
    {
      fail_with_errno (output, error);
      g_clear_pointer (&output->draft, g_free);
    }
  return fd;
}

PfoOutput *
pfo_output_open (const char *path, const PfoJob *job, GError **error)
{
  g_autoptr (PfoOutput) output = g_new0 (PfoOutput, 1);
  struct stat target, standard;
  int fd;

  output->path = g_strdup (path);
  output->job = job;
  if (!pfo_job_check (job, error) || !pfo_output_check (path, NULL, FALSE, error))
    return NULL;
  if (stat (path, &target) != 0)
    fd = open_draft (output, 0666, error);
  /* /dev/stdout, wherever the shell has sent it. */
  else if (fstat (STDOUT_FILENO, &standard) == 0 && is_same_file (&standard, &target))
    fd = STDOUT_FILENO;
  else if (S_ISREG (target.st_mode))
    fd = open_draft (output, (int) (target.st_mode & 0777), error);
  else
    fd = open_stream (path, &target, job, error);
  if (fd < 0)
    return NULL;
  output->fd = fd;
  output->stream = g_unix_output_stream_new (fd, fd != STDOUT_FILENO || output->draft != NULL);
  return g_steal_pointer (&output);
}

gboolean
pfo_output_append (PfoOutput *output, gconstpointer bytes, gsize length, GError **error)
{
  GCancellable *cancellable = output->job != NULL ? output->job->cancellable : NULL;
  g_autoptr (GError) failure = NULL;

  if (length > 0 && !g_output_stream_write_all (output->stream, bytes, length, NULL, cancellable, &failure))
    {
      /* GLib's message speaks of a file descriptor, and ends with the cause. */
      const char *cause = g_strrstr (failure->message, ": ");

      return pfo_job_check (output->job, error)
             && fail (output->path, failure->code, cause != NULL ? cause + 2 : failure->message, error);
    }
  output->n_unsynced += length;
  return TRUE;
}

gboolean
pfo_output_catch_up (PfoOutput *output, GError **error)
{
  if (output->draft == NULL || output->n_unsynced < SYNCED_AT_ONCE)
    return TRUE;
  output->n_unsynced = 0;
  return fdatasync (output->fd) == 0 || fail_with_errno (output, error);
}

gboolean
pfo_output_finish (PfoOutput *output, GError **error)
{
  g_autofree char *folder = NULL;
  int folder_fd;

  if (output->draft == NULL)
    return TRUE;
  if (g_fsync (output->fd) != 0 || rename (output->draft, output->place) != 0)
    return fail_with_errno (output, error);
  g_clear_pointer (&output->draft, g_free);

  folder = g_path_get_dirname (output->place);
  folder_fd = open (folder, O_RDONLY | O_CLOEXEC);
  if (folder_fd >= 0)
    {
      g_fsync (folder_fd);
      close (folder_fd);
    }
  return TRUE;
}

void
pfo_output_free (PfoOutput *output)
{
  g_clear_object (&output->stream);
  if (output->draft != NULL)
    unlink (output->draft);
  g_free (output->draft);
  g_free (output->place);
  g_free (output->path);
  g_free (output);
}

gboolean
pfo_output_write (const char *path, GBytes *content, const PfoJob *job, GError **error)
{
  g_autoptr (PfoOutput) output = pfo_output_open (path, job, error);

  return output != NULL
         && pfo_output_append (output, g_bytes_get_data (content, NULL), g_bytes_get_size (content), error)
         && pfo_output_finish (output, error);
}
