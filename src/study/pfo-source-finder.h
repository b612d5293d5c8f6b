/* Finds on this machine a source file that a report names by a path of another machine. */
#pragma once

#include <gio/gio.h>

/* Lists each folder once, on first need. Safe to use from several threads. */
typedef struct PfoSourceFinder PfoSourceFinder;

/* `folders` is NULL-terminated and may be NULL. */
PfoSourceFinder *pfo_source_finder_new (const char *const *folders);
PfoSourceFinder *pfo_source_finder_ref (PfoSourceFinder *self);
void pfo_source_finder_unref (PfoSourceFinder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSourceFinder, pfo_source_finder_unref)

/* The files that `path` may stand for, sorted: itself where it exists, else those under the folders that share its
 * longest tail. Never NULL; more than one means that the user has to choose. */
GStrv pfo_source_finder_find (PfoSourceFinder *self, const char *path, GCancellable *cancellable);

/* The path that a preprocessed copy stands for: "x.f90-pp.f90" is "x.f90". */
char *pfo_source_original_path (const char *path);

/* The text of a source file as valid UTF-8 with "\n" line ends. Refuses what is not a regular file, is binary, or is
 * larger than PFO_SOURCE_MAX_BYTES. */
#define PFO_SOURCE_MAX_BYTES (16 * 1024 * 1024)
char *pfo_source_file_read (const char *path, GError **error);
