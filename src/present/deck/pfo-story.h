/* Chooses what to say of a study, from the roles that the views declare. `options` may be NULL; their runs, event and
 * filters go to each view. */
#pragma once

#include "present/deck/pfo-deck.h"

/* Returns PfoDeckSlide: the cover, the result, up to three slides on where it comes from and the code behind it, how
 * sure it is, what to do next, and the appendix. */
GPtrArray *pfo_story_tell (PfoContext *context, const PfoStudy *study, const PfoRequest *options, const PfoJob *job,
                           GError **error);

/* Returns PfoView, for a report to read: the overview, then all others that the data can fill. */
GPtrArray *pfo_story_list_views (PfoContext *context, const PfoStudy *study, const PfoRequest *options,
                                 const PfoJob *job, GError **error);
