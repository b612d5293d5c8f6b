#include "binary/pfo-mapping.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The signal handler walks the guards without a lock, so they are used again but never freed. */
struct PfoMapGuard
{
  PfoMapGuard *next;
  _Atomic guintptr start; /* 0 while the guard is spare */
  _Atomic gsize size;
  atomic_bool was_hit;
  GMappedFile *file; /* with `fd`, where the mapping is our own */
  int fd;
};

static GMutex lock;
static PfoMapGuard *_Atomic guards;
static struct sigaction previous_action;
static gsize page_size;

static void
handle_bus_error (int number, siginfo_t *info, void *context)
{
  guintptr address = (guintptr) info->si_addr;
  int saved_errno = errno;

  for (PfoMapGuard *guard = guards; guard != NULL && info->si_code == BUS_ADRERR; guard = guard->next)
    {
      guintptr start = guard->start, end = start + guard->size;
      char *page = (char *) info->si_addr - address % page_size;

      if (start != 0 && address >= start && address < end && guard->start == start
          && mmap (page, end - (guintptr) page, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == page)
        {
          guard->was_hit = TRUE;
          errno = saved_errno;
          return;
        }
    }
  sigaction (SIGBUS, &previous_action, NULL);
  raise (SIGBUS);
}

PfoMapGuard *
pfo_map_guard_new (const void *start, gsize size)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  PfoMapGuard *guard = guards;

  if (guard == NULL)
    {
      page_size = sysconf (_SC_PAGESIZE);
      sigaction (SIGBUS, &(struct sigaction){ .sa_sigaction = handle_bus_error, .sa_flags = SA_SIGINFO },
                 &previous_action);
    }
  while (guard != NULL && guard->start != 0)
    guard = guard->next;
  if (guard == NULL)
    {
      guard = g_new0 (PfoMapGuard, 1);
      guard->next = guards;
      guards = guard;
    }
  guard->file = NULL;
  guard->was_hit = FALSE;
  guard->size = size;
  guard->start = (guintptr) start;
  return guard;
}

void
pfo_map_guard_free (PfoMapGuard *guard)
{
  if (guard != NULL)
    guard->start = 0;
}

gboolean
pfo_map_guard_was_hit (const PfoMapGuard *guard)
{
  return guard != NULL && guard->was_hit;
}

static void
unmap (gpointer data)
{
  PfoMapGuard *guard = data;
  G_GNUC_UNUSED g_autoptr (GMappedFile) file = g_steal_pointer (&guard->file);

  close (guard->fd);
  pfo_map_guard_free (guard);
}

GBytes *
pfo_map_fd (int fd, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new_from_fd (fd, FALSE, error);
  PfoMapGuard *guard;

  if (file == NULL)
    return NULL;
  if (g_mapped_file_get_length (file) == 0)
    return g_bytes_new (NULL, 0);
  guard = pfo_map_guard_new (g_mapped_file_get_contents (file), g_mapped_file_get_length (file));
  guard->fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  guard->file = g_steal_pointer (&file);
  return g_bytes_new_with_free_func (g_mapped_file_get_contents (guard->file), guard->size, unmap, guard);
}

GBytes *
pfo_map_path (const char *path, GError **error)
{
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  int code = errno;
  GBytes *bytes;

  if (fd < 0)
    {
      g_set_error_literal (error, G_IO_ERROR, g_io_error_from_errno (code), g_strerror (code));
      return NULL;
    }
  bytes = pfo_map_fd (fd, error);
  close (fd);
  return bytes;
}

static const PfoMapGuard *
find_guard (GBytes *bytes)
{
  guintptr start = (guintptr) g_bytes_get_data (bytes, NULL);
  const PfoMapGuard *guard = start != 0 ? guards : NULL;

  while (guard != NULL && guard->start != start)
    guard = guard->next;
  return guard;
}

int
pfo_map_get_fd (GBytes *bytes)
{
  const PfoMapGuard *guard = find_guard (bytes);

  return guard != NULL ? guard->fd : -1;
}

gboolean
pfo_map_check (GBytes *bytes, GError **error)
{
  const PfoMapGuard *guard = find_guard (bytes);
  struct stat status;

  /* A cut within a page raises no signal. */
  if (guard == NULL || !(guard->was_hit || (fstat (guard->fd, &status) == 0 && (gsize) status.st_size < guard->size)))
    return TRUE;
  g_clear_error (error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT,
                       _ ("The file was truncated while it was being read. Open it again once it is complete"));
  return FALSE;
}
