/* Finds on this machine a source file that a report names by a path of another machine. */
#pragma once

#include <gio/gio.h>

/* Lists each folder once, on first need. Safe to use from several threads. */
typedef struct PfoSourceFinder PfoSourceFinder;

/* `folders` is NULL-terminated and may be NULL. */
PfoSourceFinder *pfo_source_finder_new (const char *const *folders);
void pfo_source_finder_free (PfoSourceFinder *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSourceFinder, pfo_source_finder_free)

/* The files under the folders that share the longest tail with `path`, sorted. Never NULL. */
GStrv pfo_source_finder_find (PfoSourceFinder *self, const char *path, GCancellable *cancellable);

/* The path that a preprocessed copy stands for: "x.f90-pp.f90" is "x.f90". */
char *pfo_source_original_path (const char *path);

/* How many whole components two normalised paths share at their ends. */
guint pfo_source_shared_tail (const char *a, const char *b);
