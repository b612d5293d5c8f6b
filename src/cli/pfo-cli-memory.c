#include "cli/pfo-cli-memory.h"

#include <stdio.h>
#include <unistd.h>

#include "base/lazy/pfo-lazy.h"
#include "cli/pfo-cli.h"
#include "present/wording/pfo-memory-limit.h"

/* Worded ahead, while there is memory to word it. */
static char refusal[512];

static void
handle_error (const char *domain, GLogLevelFlags level, const char *message, gpointer data)
{
  gboolean is_of_library = g_str_equal (domain, PFO_LAZY_LOG_DOMAIN);

  if (!is_of_library && !pfo_memory_is_failure (message))
    {
      g_log_default_handler (domain, level, message, data);
      return;
    }
  fprintf (stderr, "perfolio-cli: %s\n", is_of_library ? message : refusal);
  _exit (PFO_EXIT_REFUSED);
}

void
pfo_cli_refuse_when_out_of_memory (void)
{
  g_autofree char *text = pfo_memory_dup_refusal ();

  g_strlcpy (refusal, text, sizeof refusal);
  g_log_set_handler ("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_error, NULL);
  g_log_set_handler (PFO_LAZY_LOG_DOMAIN, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, handle_error, NULL);
}
