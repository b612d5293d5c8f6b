/* Opens source files in the user's editor. */
#pragma once

#include "ui/pfo-pane.h"

/* Finds a report's `file` on this machine and opens it at `line`. */
void pfo_editor_open (PfoSession *session, const char *file, guint line);

/* The arguments that `command` gives: {file} and {line} are filled in after it is split, so a path is never read as
 * shell words. Without {file}, the path comes last. */
GStrv pfo_editor_expand_command (const char *command, const char *path, guint line, GError **error);
