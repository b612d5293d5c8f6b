/* Earlier versions of a file, from the git repository that holds it. */
#pragma once

#include "source/pfo-source-check.h"

/* Before any call of libgit2. */
void pfo_source_git_start (void);

/* The version that `run` was built from: the one with its checksum, else the one that was checked out at the time, if
 * it fits. `path` is where the file lies or lay. Returns NULL where none can be identified. */
PfoSourceFile *pfo_source_git_recover (const PfoRun *run, const PfoSourceFile *wanted, const char *path);

/* The version at `revision`, in git's own notation. Returns NULL where `path` is in no repository, and a file with a
 * `problem` where the revision or the file is not there. */
PfoSourceFile *pfo_source_git_show (const PfoRun *run, const PfoSourceFile *wanted, const char *path,
                                    const char *revision);
