#include "cli/pfo-cli-memory.h"

#include <glib/gi18n.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/pfo-cli.h"

/* Worded ahead, while there is memory to word it. */
static char refusal[512];

static void
handle_error (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  if (strstr (message, "failed to allocate") == NULL)
    {
      g_log_default_handler (domain, level, message, data);
      return;
    }
  fprintf (stderr, "perfolio-cli: %s\n", refusal);
  _exit (PFO_EXIT_REFUSED);
}

void
pfo_cli_refuse_when_out_of_memory (void)
{
  struct rlimit data = { RLIM_INFINITY }, space = { RLIM_INFINITY };

  getrlimit (RLIMIT_DATA, &data);
  getrlimit (RLIMIT_AS, &space);

  rlim_t cap = MIN (data.rlim_cur, space.rlim_cur);
  g_autofree char *size = g_format_size_full (cap, G_FORMAT_SIZE_IEC_UNITS);

  if (cap == RLIM_INFINITY)
    g_strlcpy (refusal, _ ("The input needs more memory than this machine can give"), sizeof refusal);
  else
    g_snprintf (refusal, sizeof refusal, _ ("The input needs more memory than this process's limit of %s"), size);
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_error, NULL);
}
