/* General rules that pick out what matters in a study. Each stays silent below its threshold. */
#pragma once

#include "analysis/compare/pfo-buckets.h"

typedef enum
{
  PFO_FINDING_FUNCTION,    /* bucket: a group; figure: its share */
  PFO_FINDING_LIBRARY,     /* bucket: a module; figure: its share */
  PFO_FINDING_CATEGORY,    /* bucket: a category; figure: its share */
  PFO_FINDING_IMBALANCE,   /* bucket: a group; figure: slowest over mean; other: the seconds between them */
  PFO_FINDING_SERIAL,      /* figure: the mean number of busy threads; other: of how many */
  PFO_FINDING_UNEVEN,      /* likewise */
  PFO_FINDING_WAITING,     /* likewise */
  PFO_FINDING_SCALING,     /* bucket: a group; figure: its efficiency, or NAN; other: its potential */
  PFO_FINDING_CHANGE,      /* bucket: a group; figure: its delta; other: its percent, or NAN */
  PFO_FINDING_LOST,        /* figure: how many samples */
  PFO_FINDING_FEW_SAMPLES, /* figure: how many */
  PFO_FINDING_UNRESOLVED,  /* bucket: a module; figure: the share of its raw addresses */
  PFO_FINDING_UNLISTED,    /* figure: the share */
  PFO_FINDING_UNOPTIMISED, /* bucket: the hottest such group; figure: the share of all */
  PFO_FINDING_BROKEN,      /* figure: the share of broken stacks */
} PfoFindingKind;

typedef struct
{
  PfoFindingKind kind;
  guint run;
  double stake; /* percent of that run's run */
  guint32 bucket;
  double figure, other;
  PfoVerdict verdict; /* of a change */
} PfoFinding;

typedef struct
{
  const PfoMatching *matching;
  PfoBuckets *buckets[PFO_BY_CATEGORY + 1]; /* by PfoGrouping */
  PfoBasis basis;                           /* of changes */
  GArray *all;                              /* PfoFinding: that of change or scaling, then the largest stake first */
} PfoFindings;

/* What holds in several runs is said once, of the run where most is at stake. The dominant function and library are
 * those of `run`. */
PfoFindings *pfo_findings_new (const PfoMatching *matching, const GPtrArray *category_rules, guint run,
                               const PfoJob *job);
void pfo_findings_free (PfoFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoFindings, pfo_findings_free)

/* Whether compile options show a build without optimisation. Options that name no level tell only for GCC, which
 * records all of them. */
gboolean pfo_options_are_unoptimised (const char *options);
