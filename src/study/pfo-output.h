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
gboolean pfo_output_write (const char *path, GBytes *content, const PfoJob *job, GError **error);
