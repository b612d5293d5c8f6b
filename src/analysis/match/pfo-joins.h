/* Joining and splitting rows by hand. Each only edits the study's aliases. */
#pragma once

#include "analysis/match/pfo-groups.h"

void pfo_matching_join (const PfoMatching *matching, guint32 a, guint32 b, PfoStudy *study);

/* `pair` is "OLD=NEW", with two names or symbols. Fails where no run has one of them. */
gboolean pfo_matching_join_names (const PfoMatching *matching, const char *pair, PfoStudy *study, GError **error);

/* A renamed function falls into its names, and any other row into its spellings. */
void pfo_matching_split (const PfoMatching *matching, guint32 group, PfoStudy *study);

/* Takes back what was joined or split in this group. */
void pfo_matching_reset (const PfoMatching *matching, guint32 group, PfoStudy *study);
