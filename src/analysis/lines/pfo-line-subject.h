/* Which function and which two runs the source is shown for, where the user has not said. */
#pragma once

#include "analysis/lines/pfo-line-changes.h"

typedef struct
{
  guint32 group;       /* or PFO_NONE */
  guint before, after; /* `after` may be PFO_NONE, or equal `before` for one run alone */
} PfoLineSubject;

/* Fills in what is PFO_NONE: the function with source lines that changed most beyond noise, or else the heaviest; and
 * the run in which it changed most. `file`, or NULL, is the end of the path that the function should have. Returns
 * FALSE where no function has lines. */
gboolean pfo_line_subject_complete (PfoLineSubject *subject, const PfoMatching *matching, PfoBasis basis,
                                    const char *file);

/* The cause of the largest change between the subject's runs, where an edited line of the subject calls the function
 * that changed. Otherwise the kind of its `behind` is PFO_EDIT_LEAD_NONE. */
PfoLineCause pfo_line_subject_find_effect (const PfoLineSubject *subject, const PfoMatching *matching, PfoBasis basis);
