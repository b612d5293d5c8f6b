/* Opens source files in the user's editor. */
#pragma once

#include "source/pfo-source-finder.h"
#include "ui/pfo-pane.h"

/* Finds a report's `file` on this machine and opens it at `line`. Where the user has to help find it, the source pane
 * opens instead and asks. */
void pfo_editor_open (PfoSession *session, const char *file, guint line);

/* The arguments that `command` gives: {file} and {line} are filled in after it is split, so a path is never read as
 * shell words. Without {file}, the path comes last. */
GStrv pfo_editor_expand_command (const char *command, const char *path, guint line, GError **error);

/* A finder over the source folders of `study`. */
PfoSourceFinder *pfo_editor_new_finder (const PfoStudy *study);
