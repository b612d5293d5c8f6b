/* The one way in which Perfolio writes a file for the user. Every error names the file. */
#pragma once

#include "study/pfo-study.h"

/* Whether `path` may be written. It may not be a folder, a read-only file, or one of `kept` under any name. `kept` is
 * NULL or NULL-terminated, and holds inputs, or a command's words: a word without a slash is also looked up in PATH.
 * One study may always replace another. Call this before long work, so that a refusal costs nothing. */
gboolean pfo_output_check (const char *path, const char *const *kept, gboolean writes_study, GError **error);

/* The same, where what is kept is all that the study was made from: its inputs and its recorded programs. */
gboolean pfo_output_check_for_study (const char *path, const PfoStudy *study, gboolean writes_study, GError **error);

/* Replaces a file whole or not at all, behind any links to it. Writes through a pipe or a device. */
typedef struct PfoOutput PfoOutput;

/* `job` must outlive the result. */
PfoOutput *pfo_output_open (const char *path, const PfoJob *job, GError **error);
gboolean pfo_output_append (PfoOutput *output, gconstpointer bytes, gsize length, GError **error);

/* Puts what was appended on the disk, if it is much, so that finishing has less to wait for. */
gboolean pfo_output_catch_up (PfoOutput *output, GError **error);

/* Waits until the file is on the disk, and then gives it its name. */
gboolean pfo_output_finish (PfoOutput *output, GError **error);

/* Leaves the old file as it was, unless the output was finished. */
void pfo_output_free (PfoOutput *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoOutput, pfo_output_free)

/* All of those steps, for content that is at hand. */
gboolean pfo_output_write (const char *path, GBytes *content, const PfoJob *job, GError **error);
