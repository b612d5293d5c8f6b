/* The one door by which inputs enter a study. Each call is synchronous; on failure the study is as it was, and the
 * error names the input. */
#pragma once

#include "study/pfo-study.h"

/* `input` is a file (a report or a .perfolio file), a folder, an archive of one, "-" for standard input, or NAME=FILE.
 */
gboolean pfo_study_open (PfoStudy *study, const char *input, const PfoJob *job, GError **error);

/* `path` is taken as it is. `name`, or NULL, works as in NAME=FILE. */
gboolean pfo_study_open_path (PfoStudy *study, const char *path, const char *name, const PfoJob *job, GError **error);

/* For a paste or a drop. `label` names it in messages, and names its run. */
gboolean pfo_study_open_bytes (PfoStudy *study, GBytes *bytes, const char *label, const PfoJob *job, GError **error);

/* Reads `path` again and replaces the runs whose origin it is, keeping their names, places and groups. */
gboolean pfo_study_reload (PfoStudy *study, const char *path, const PfoJob *job, GError **error);
