/* Figures of a whole run, and checks of how it was built and measured. A report's own figure or check comes first;
 * what it lacks is worked out where that is possible. */
#pragma once

#include "analysis/advice/pfo-loop-advice.h"

typedef enum
{
  PFO_CHECK_LENGTH,       /* figure: seconds */
  PFO_CHECK_OPTIMISATION, /* figure of this and the next two: percent of the run in code that fails the check */
  PFO_CHECK_DEBUG_INFO,
  PFO_CHECK_TARGET,
  PFO_CHECK_AFFINITY, /* figure: PFO_METRIC_AFFINITY */
  PFO_N_CHECKS
} PfoCheckKind;

typedef struct
{
  gboolean is_known, passes;
  double figure;
  const PfoAdvice *reported; /* or NULL */
} PfoCheck;

typedef struct
{
  double metrics[PFO_N_METRICS]; /* NAN where unknown */
  PfoCheck checks[PFO_N_CHECKS];
  GPtrArray *other_checks; /* const PfoAdvice *: those of the report that have no kind */
} PfoSummary;

/* A PfoSummary for each run. Under a `filter`, the figures that were given for the whole run are left out. */
GArray *pfo_summaries_new (const PfoMatching *matching, const GPtrArray *category_rules, const PfoLoopAdvice *advice,
                           const PfoFilter *filter);

/* A report marks a check down for a mere remark too; this is whether it complains. */
gboolean pfo_reported_check_passes (const PfoAdvice *check);

/* Whether the options build for the first x86-64 processors, as compilers do when no target is given. */
gboolean pfo_options_lack_target (const char *options);
/* Whether they leave the vectoriser off, or as in GCC's -O2 to the very simplest loops. */
gboolean pfo_options_hold_back_vectors (const char *options);
