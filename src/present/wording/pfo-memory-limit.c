#include "present/wording/pfo-memory-limit.h"

#include <glib/gi18n.h>
#include <sys/resource.h>

char *
pfo_memory_dup_refusal (void)
{
  struct rlimit data = { RLIM_INFINITY }, space = { RLIM_INFINITY };

  getrlimit (RLIMIT_DATA, &data);
  getrlimit (RLIMIT_AS, &space);

  rlim_t cap = MIN (data.rlim_cur, space.rlim_cur);
  g_autofree char *size = g_format_size_full (cap, G_FORMAT_SIZE_IEC_UNITS);

  if (cap == RLIM_INFINITY)
    return g_strdup (_ ("The input needs more memory than this machine can give"));
  return g_strdup_printf (_ ("The input needs more memory than this process's limit of %s"), size);
}

gboolean
pfo_memory_is_failure (const char *log_message)
{
  return strstr (log_message, "failed to allocate") != NULL;
}
