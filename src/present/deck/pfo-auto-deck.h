/* The views that tell the story of a study, for a deck or a report. */
#pragma once

#include "present/pfo-view.h"

typedef enum
{
  PFO_AUTO_DECK_BRIEF, /* for a meeting */
  PFO_AUTO_DECK_FULL,  /* for reading */
} PfoAutoDeckLength;

/* Returns PfoView: the overview, headed by the result of the whole study, then those that the data can fill. `options`
 * may be NULL; all but its `view`, search and selection go to each view. */
GPtrArray *pfo_auto_deck_build (PfoContext *context, const PfoStudy *study, const PfoRequest *options,
                                PfoAutoDeckLength length, const PfoJob *job, GError **error);
