#include "record/pfo-record-input.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

#include "model/pfo-error.h"

struct PfoRecordInput
{
  int source;
  off_t start; /* of a file; else -1 */
  gboolean is_pipe, has_ended;
  char *folder;
  int copy;
  off_t n_copied, n_fed;
  int ends[2]; /* of the program's pipe. With the reading end open here too, a write cannot raise SIGPIPE */
};

PfoRecordInput *
pfo_record_input_new (int source, const char *folder)
{
  struct stat status;
  gboolean is_pipe = fstat (source, &status) == 0 && (S_ISFIFO (status.st_mode) || S_ISSOCK (status.st_mode));
  const PfoRecordInput input = { source,     lseek (source, 0, SEEK_CUR), is_pipe, .folder = g_strdup (folder),
                                 .copy = -1, .ends = { -1, -1 } };

  return g_memdup2 (&input, sizeof input);
}

static void
close_if_open (int *descriptor)
{
  if (*descriptor >= 0)
    g_close (*descriptor, NULL);
  *descriptor = -1;
}

void
pfo_record_input_free (PfoRecordInput *input)
{
  close_if_open (&input->copy);
  close_if_open (&input->ends[0]);
  close_if_open (&input->ends[1]);
  g_free (input->folder);
  g_free (input);
}

static gboolean
fail (const PfoRecordInput *input, GError **error)
{
  g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED,
               _ ("The piped input cannot be kept in %1$s for the next run: %2$s. Give it as a file, with < FILE."),
               input->folder, g_strerror (errno));
  return FALSE;
}

static void
end_if_fed (PfoRecordInput *input)
{
  if (input->has_ended && input->n_fed == input->n_copied)
    close_if_open (&input->ends[1]);
}

gboolean
pfo_record_input_restart (PfoRecordInput *input, int *descriptor, GError **error)
{
  g_autofree char *path = g_build_filename (input->folder, "input", NULL);

  *descriptor = input->source;
  if (input->start >= 0)
    lseek (input->source, input->start, SEEK_SET);
  if (!input->is_pipe)
    return TRUE;
  if (input->copy < 0
      && ((input->copy = g_open (path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0 || g_unlink (path) != 0))
    return fail (input, error);

  close_if_open (&input->ends[0]);
  close_if_open (&input->ends[1]);
  if (!g_unix_open_pipe (input->ends, FD_CLOEXEC, error) || !g_unix_set_fd_nonblocking (input->ends[1], TRUE, error))
    return FALSE;
  *descriptor = input->ends[0];
  input->n_fed = 0;
  end_if_fed (input);
  return TRUE;
}

GPollFD
pfo_record_input_get_poll (const PfoRecordInput *input)
{
  if (input->ends[1] >= 0 && input->n_fed == input->n_copied)
    return (GPollFD){ input->source, G_IO_IN };
  return (GPollFD){ input->ends[1], G_IO_OUT };
}

gboolean
pfo_record_input_write (PfoRecordInput *input, GError **error)
{
  char buffer[1 << 16];
  gssize length;

  if (input->n_fed < input->n_copied)
    {
      if ((length = pread (input->copy, buffer, sizeof buffer, input->n_fed)) < 0)
        return fail (input, error);
      length = write (input->ends[1], buffer, (gsize) length);
      input->n_fed += MAX (length, 0);
    }
  else
    {
      length = read (input->source, buffer, sizeof buffer);
      input->has_ended = length == 0 || (length < 0 && errno != EINTR && errno != EAGAIN);
      for (gssize done = 0, step; done < length; done += step, input->n_copied += step)
        if ((step = write (input->copy, buffer + done, (gsize) (length - done))) < 0)
          return fail (input, error);
    }
  end_if_fed (input);
  return TRUE;
}
