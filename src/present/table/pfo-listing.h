/* One source file with what the runs say about its lines. */
#pragma once

#include "analysis/pfo-scope.h"
#include "source/pfo-source-finder.h"

typedef struct
{
  char *name; /* of the run */
  guint colour;
  double *shares; /* by line, counted from 1; 0 where no sample fell */
} PfoListingColumn;

typedef struct
{
  guint line, last_line;
  guint depth; /* how many other loops of the listing enclose it */
} PfoListingLoop;

typedef struct
{
  char *file;       /* as the report names it */
  GStrv candidates; /* the local files that it may be; one where that is settled */
  char *text;       /* NULL where no text was kept and there is not exactly one candidate */
  gboolean is_kept; /* the text is the study's copy, not the local file's */
  guint n_lines;
  gboolean is_outgrown; /* a run has cost past the last line, so the file is not the one that was compiled */
  GArray *columns;      /* PfoListingColumn, one for each run that has costs in this very text */
  double max_share;
  GArray *loops; /* PfoListingLoop, in order of line */
} PfoListing;

/* The local files that a report's `file` may be: the one that the user chose, else what `finder` gives. */
GStrv pfo_listing_find_file (const PfoStudy *study, PfoSourceFinder *finder, const char *file, const PfoJob *job);

/* The study's copy of `file` as `run` saw it; with NULL, as any did. NULL where none was kept. */
char *pfo_listing_dup_kept_text (const PfoStudy *study, const PfoScopeRun *run, const char *file);

/* `file` as the scope's run number `run` saw it; with PFO_NONE, as any did. `scope` may be NULL. */
PfoListing *pfo_listing_new (const PfoStudy *study, const PfoScope *scope, PfoSourceFinder *finder, const char *file,
                             guint run, const PfoJob *job, GError **error);
void pfo_listing_free (PfoListing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoListing, pfo_listing_free)

/* The line from `first` to `last` with the highest share in any run; 0 where none has a cost. */
guint pfo_listing_get_hottest_line (const PfoListing *listing, guint first, guint last);
