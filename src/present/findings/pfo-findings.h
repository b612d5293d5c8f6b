/* Sentences that say what matters in a study. Each file of this folder holds a group of general rules, with their
 * thresholds and their words; the figures come from `analysis`. A rule stays silent below its threshold. */
#pragma once

#include "analysis/compare/pfo-buckets.h"
#include "present/pfo-view-builder.h"
#include "present/wording/pfo-format.h"

typedef struct
{
  const char *rule;  /* as JSON names it: "dominant-function" */
  const char *topic; /* a rule speaks once for each topic; mostly NULL */
  guint run;
  double stake;       /* percent of that run */
  gboolean is_answer; /* what several runs were opened to learn, and so goes first */
  char *sentence;
  PfoRequest *link; /* shows the evidence */
  const char *file; /* the line that it names, in that run; or NULL. It must live as long as the scope */
  guint line;
  guint repeat; /* of that run, from 1, that the user may leave out; else 0 */
} PfoFinding;

typedef struct
{
  PfoViewBuilder *builder;
  const PfoScope *scope;
  const PfoMatching *matching;
  PfoBuckets *buckets[PFO_BY_CATEGORY + 1]; /* by PfoGrouping */
  PfoBasis basis;                           /* of changes */
  guint chosen;                             /* the run that is described where only one is */
  gboolean is_series;                       /* of worker counts, in which everything changes, as it should */
  GPtrArray *all;                           /* PfoFinding: the answers, then the largest stake first */
} PfoFindings;

PfoFindings *pfo_findings_new (PfoViewBuilder *builder);
void pfo_findings_free (PfoFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoFindings, pfo_findings_free)

/* The groups of rules, in the order in which they are asked. A later one may withdraw what an earlier one said. */
/* clang-format off */
#define PFO_RULE_GROUPS(X) \
  X (cost) \
  X (names) \
  X (builds) \
  X (scaling) \
  X (change) \
  X (history) \
  X (noise) \
  X (threads) \
  X (quality) \
  X (loops) \
  X (experiment)
/* clang-format on */

#define PFO_DECLARE_RULES(name) void pfo_find_##name (PfoFindings *findings);
PFO_RULE_GROUPS (PFO_DECLARE_RULES)

/* For rules. */

/* What holds in several runs is said once, of the run where most is at stake. Returns a finding for the rule to word
 * and link; NULL where `stake` is under `least`, or no more than that of the one held. */
PfoFinding *pfo_findings_offer (PfoFindings *findings, const char *rule, const char *topic, guint run, double stake,
                                double least);
/* NULL where the rule has said nothing on the topic. */
PfoFinding *pfo_findings_get (const PfoFindings *findings, const char *rule, const char *topic);
/* `finding` may be NULL. */
void pfo_findings_withdraw (PfoFindings *findings, PfoFinding *finding);

/* Adds a sentence. */
void pfo_finding_say (PfoFinding *finding, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Leads the link to a view, and there to a bucket's row unless `bucket` is PFO_NONE. The functions of a module or
 * category are listed alone. */
void pfo_finding_link (const PfoFindings *findings, PfoFinding *finding, const PfoViewType *view, PfoGrouping by,
                       guint32 bucket);

/* A bucket's name, short enough for a sentence. It lives as long as the findings. */
const char *pfo_findings_get_name (const PfoFindings *findings, PfoGrouping by, guint32 bucket);
const char *pfo_findings_get_run_name (const PfoFindings *findings, guint run);
const char *pfo_findings_get_category (const PfoFindings *findings, guint32 group);
/* Whether a function is more than a raw address. */
gboolean pfo_findings_has_name (const PfoFindings *findings, guint32 group);

/* The size of a cost or change, with no more digits than the runs can tell. */
PfoFigure pfo_findings_format (const PfoFindings *findings, double cost, PfoUnit unit);
#define pfo_percent(share) (pfo_format_brief ((share), PFO_UNIT_PERCENT).text)
