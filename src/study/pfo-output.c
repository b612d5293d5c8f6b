#include "study/pfo-output.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <sys/stat.h>
#include <unistd.h>

#include "study/pfo-study-file.h"

#define MAX_LINKS 40
#define READER_POLL_MICROSECONDS 20000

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
write_through (const char *path, int fd, gboolean closes, GBytes *content, const PfoJob *job, GError **error)
{
  g_autoptr (GOutputStream) stream = g_unix_output_stream_new (fd, closes);
  g_autoptr (GError) failure = NULL;
  gsize length;
  const char *data = g_bytes_get_data (content, &length);

  return length == 0
         || g_output_stream_write_all (stream, data, length, NULL, job != NULL ? job->cancellable : NULL, &failure)
         || (pfo_job_check (job, error) && fail (path, G_IO_ERROR_FAILED, failure->message, error));
}

static gboolean
replace (const char *path, int mode, GBytes *content, GError **error)
{
  g_autoptr (GError) failure = NULL;
  g_autofree char *place = follow_links (path);
  gsize length;
  const char *data = g_bytes_get_data (content, &length);

  if (g_file_set_contents_full (place, data, (gssize) length,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, mode, &failure))
    return TRUE;

  /* GLib's message names the temporary file, and ends with the cause. */
  const char *cause = g_strrstr (failure->message, ": ");

  fail (path, G_IO_ERROR_FAILED, cause != NULL ? cause + 2 : failure->message, error);
  if (error != NULL)
    {
      (*error)->domain = failure->domain;
      (*error)->code = failure->code;
    }
  return FALSE;
}

gboolean
pfo_output_write (const char *path, GBytes *content, const PfoJob *job, GError **error)
{
  struct stat target, output;

  if (!pfo_job_check (job, error) || !pfo_output_check (path, NULL, FALSE, error))
    return FALSE;
  if (stat (path, &target) != 0)
    return replace (path, 0666, content, error);
  /* /dev/stdout, wherever the shell has sent it. */
  if (fstat (STDOUT_FILENO, &output) == 0 && is_same_file (&output, &target))
    return write_through (path, STDOUT_FILENO, FALSE, content, job, error);
  if (S_ISREG (target.st_mode))
    return replace (path, (int) (target.st_mode & 0777), content, error);

  int fd = open_stream (path, &target, job, error);

  return fd >= 0 && write_through (path, fd, TRUE, content, job, error);
}
