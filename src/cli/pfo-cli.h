/* What the commands of perfolio-cli share. */
#pragma once

#include <glib.h>

typedef enum
{
  PFO_EXIT_DONE = 0,
  PFO_EXIT_GATE_MET = 1,
  PFO_EXIT_REFUSED = 2,
  PFO_EXIT_UNDECIDED = 3,
} PfoExit;

/* A command gets its own name as arguments[0], and may change the array. On PFO_EXIT_REFUSED it sets `error`, and has
 * written nothing to standard output. */
typedef PfoExit (*PfoCommandFunc) (GStrv *arguments, const char *summary, GError **error);

PfoExit pfo_cli_table (GStrv *arguments, const char *summary, GError **error);
PfoExit pfo_cli_export (GStrv *arguments, const char *summary, GError **error);
PfoExit pfo_cli_record (GStrv *arguments, const char *summary, GError **error);

/* Each writes one message to standard error, with control characters made harmless. */
void pfo_cli_tell (const char *message);
void pfo_cli_warn (const char *message);
