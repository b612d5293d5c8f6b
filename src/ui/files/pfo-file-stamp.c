#include "config.h"

#include "ui/files/pfo-file-stamp.h"

#include <glib/gstdio.h>
#include <stdint.h>

char *
pfo_file_dup_stamp (const char *path)
{
  GStatBuf status;

  if (g_stat (path, &status) != 0 || !(S_ISREG (status.st_mode) || S_ISDIR (status.st_mode)))
    return NULL;
  return g_strdup_printf ("%ju %jd %jd.%ld", (uintmax_t) status.st_ino, (intmax_t) status.st_size,
                          (intmax_t) status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}
