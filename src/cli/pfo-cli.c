#include "cli/pfo-cli.h"

#include <glib/gi18n.h>
#include <stdio.h>

void
pfo_cli_tell (const char *message)
{
  g_autofree char *valid = g_utf8_make_valid (message, -1);
  g_autoptr (GString) line = g_string_new ("perfolio-cli: ");

  for (const char *at = valid; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar character = g_utf8_get_char (at);

      g_string_append_unichar (line, character != '\n' && g_unichar_iscntrl (character) ? ' ' : character);
    }
  fprintf (stderr, "%s\n", line->str);
}

void
pfo_cli_warn (const char *message)
{
  g_autofree char *line = g_strdup_printf (_ ("warning: %s"), message);

  pfo_cli_tell (line);
}
