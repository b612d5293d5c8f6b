/* Whether some bytes are the source that a run was built from. For this layer's own use. */
#pragma once

#include "model/pfo-run.h"
#include "source/pfo-source-file.h"

/* How a candidate was come by, which says how much doubt it starts with. */
typedef enum
{
  PFO_LEAD_PATH,    /* at the very path that the run names */
  PFO_LEAD_SEARCH,  /* a file of that name elsewhere */
  PFO_LEAD_HISTORY, /* an earlier version in git */
  PFO_LEAD_USER,
} PfoSourceLead;

/* `wanted` with the bytes as its text, or without where they are another version. `modified` is 0 where unknown. */
PfoSourceFile *pfo_source_check (const PfoRun *run, const PfoSourceFile *wanted, GBytes *bytes, gint64 modified,
                                 PfoSourceLead lead);

/* The same for a local file. */
PfoSourceFile *pfo_source_check_path (const PfoRun *run, const PfoSourceFile *wanted, const char *path,
                                      PfoSourceLead lead);

/* The best of the file at its own path, and those found from the folders of the recording and of its program. */
PfoSourceFile *pfo_source_look_nearby (const PfoRun *run, const PfoSourceFile *wanted);

/* Those folders, each once. */
GStrv pfo_source_list_anchors (const PfoRun *run, const char *file);

/* Takes `candidate`, and puts it in `best` where it is better. */
void pfo_source_keep_better (PfoSourceFile **best, PfoSourceFile *candidate);
