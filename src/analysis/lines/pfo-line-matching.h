/* Which source lines of a scope's runs are one line. Files are paired by their paths, or by the functions that they
 * hold, and lines by a diff of the two texts. Without both texts, a line keeps its distance from its function's head.
 * One thread at a time may use it. */
#pragma once

#include "analysis/match/pfo-matching.h"

/* One line of one file, in all runs. All zeros is no line. */
typedef struct
{
  guint32 track; /* the file */
  guint32 run;   /* the first run that has the line, and its number there */
  guint32 line;
} PfoLineId;

/* A line in one run. */
typedef struct
{
  const PfoSourceFile *source; /* NULL where the run has no such file */
  guint32 line;                /* 0 where it has no such line */
} PfoLinePlace;

typedef struct PfoLineMatching PfoLineMatching;

/* Every run is mapped against the run `first`, which `second` may follow or be PFO_NONE. */
PfoLineMatching *pfo_line_matching_new (const PfoMatching *matching, guint first, guint second);
void pfo_line_matching_free (PfoLineMatching *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoLineMatching, pfo_line_matching_free)

/* A line that the function `group` has code on. */
PfoLineId pfo_line_matching_identify (PfoLineMatching *lines, guint32 group, guint run, const char *file, guint line);

/* Another line of the same file. */
PfoLineId pfo_line_matching_identify_in (PfoLineMatching *lines, guint32 track, guint run, guint line);

/* Fills `places`, one for each run. */
void pfo_line_matching_locate (PfoLineMatching *lines, PfoLineId id, PfoLinePlace *places);

/* Whether the lines of two runs' versions of a file, each of which may be NULL, are paired only by their place. */
gboolean pfo_line_pairing_is_assumed (const PfoSourceFile *a, const PfoSourceFile *b);

/* The files (const PfoSourceFile *) of a run that were asked about so far. */
GPtrArray *pfo_line_matching_list_sources (const PfoLineMatching *lines, guint run);

PfoEdit pfo_line_get_edit (const PfoLinePlace *before, const PfoLinePlace *after);

static inline gboolean
pfo_line_id_equal (PfoLineId a, PfoLineId b)
{
  return a.line == b.line && a.track == b.track && a.run == b.run;
}

static inline guint32
pfo_line_id_hash (PfoLineId id)
{
  return pfo_hash_pair ((guint64) id.track << 32 | id.run, id.line);
}

/* For a GHashTable whose keys point to ids. */
guint pfo_line_id_hash_func (gconstpointer id);
gboolean pfo_line_id_equal_func (gconstpointer a, gconstpointer b);
