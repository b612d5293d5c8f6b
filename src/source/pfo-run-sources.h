/* The source files that a run carries with it. They are taken as soon as the run names them, since the user is about
 * to edit them. pfo-sources.h adds what can be found later, and what the user chose. */
#pragma once

#include "model/pfo-run.h"
#include "source/pfo-source-file.h"

/* NULL where the run knows nothing of `file`. */
const PfoSourceFile *pfo_run_get_source (const PfoRun *run, const char *file);

/* All of them (const PfoSourceFile *), by name. */
GPtrArray *pfo_run_list_sources (const PfoRun *run);

/* The files (const char *) that hold a function, loop or line with a notable cost. */
GPtrArray *pfo_run_list_hot_files (const PfoRun *run);

/* The following are for a run that is not yet shared. */

/* Each PfoSourceFile replaces the one of its name. */
void pfo_run_put_sources (PfoRun *run, const GPtrArray *sources);

/* For a reader whose report holds the text of `file`, or excerpts of it: `text` is its lines from `first_line` on. */
void pfo_run_keep_source (PfoRun *run, const char *file, guint first_line, const char *text);

/* Reads those hot files of a frozen run that it has no text for. */
void pfo_run_take_sources (PfoRun *run, const PfoJob *job);

/* What `file` must be checked against. */
PfoSourceFile *pfo_run_want_source (const PfoRun *run, const char *file);
