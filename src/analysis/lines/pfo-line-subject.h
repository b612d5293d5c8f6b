/* Which function and which two runs the source is shown for, where the user has not said. */
#pragma once

#include "analysis/compare/pfo-compare.h"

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
