/* Gives each run the source that it was built from. In order: the git revision or the file that the user chose, the
 * text that the run carries, and what can be found now on disk, in git and in the source folders.
 *
 * Answers are remembered, and live as long as the PfoSources. Safe from any thread. */
#pragma once

#include "source/pfo-line-map.h"
#include "source/pfo-run-sources.h"

typedef struct PfoSources PfoSources;

/* `choices` leads from a report's path to a local file. Each argument is copied, and may be NULL. */
PfoSources *pfo_sources_new (const char *const *folders, GHashTable *choices);
PfoSources *pfo_sources_ref (const PfoSources *sources);
void pfo_sources_unref (PfoSources *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoSources, pfo_sources_unref)

/* Whether both have the same folders and choices. */
gboolean pfo_sources_look_alike (const PfoSources *a, const PfoSources *b);

/* Never NULL. `revision` is the one that the user says `run` was built from, or NULL. */
const PfoSourceFile *pfo_sources_get (PfoSources *sources, const PfoRun *run, const char *revision, const char *file);

/* The local file to edit, whichever version it holds; NULL where there is not exactly one. */
char *pfo_sources_locate (PfoSources *sources, const PfoRun *run, const char *file);

/* Both texts must come from `sources`. */
const PfoLineMap *pfo_sources_get_map (PfoSources *sources, const PfoSourceText *from, const PfoSourceText *to);
