/* The views that tell the story of a study, for a deck or a report. */
#pragma once

#include "present/pfo-view.h"

typedef enum
{
  PFO_TOUR_BRIEF, /* for a meeting */
  PFO_TOUR_FULL,  /* for reading */
} PfoTourLength;

/* Returns PfoView: the overview, headed by the result of the whole study, then those that the data can fill. `options`
 * may be NULL; all but its `view`, search and selection go to each view. */
GPtrArray *pfo_tour_build (const PfoStudy *study, const PfoRequest *options, PfoTourLength length, const PfoJob *job,
                           GError **error);
