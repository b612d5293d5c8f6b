/* What changed against the baseline. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "present/source/pfo-source-words.h"
#include "present/views/pfo-views.h"

/* In percent of a run. */
#define LEAST_CHANGE 1

static void
say (const PfoFindings *findings, PfoFinding *finding, guint32 group, const PfoChange *change)
{
  const char *name = pfo_findings_get_name (findings, PFO_BY_FUNCTION, group);
  const char *run = pfo_findings_get_run_name (findings, finding->run);
  const char *baseline = pfo_findings_get_run_name (findings, findings->scope->baseline);

  if (isnan (change->percent))
    /* Translators: a function, its cost, the run that lists it, the run that does not. */
    pfo_finding_say (finding, _ ("The largest change is %s, which takes %s in %s and is not seen in %s."), name,
                     pfo_findings_format (findings, change->delta, pfo_basis_get_unit (findings->basis)).text,
                     change->delta > 0 ? run : baseline, change->delta > 0 ? baseline : run);
  else
    /* Translators: a function, a difference, a percentage, two runs. */
    pfo_finding_say (finding,
                     change->delta > 0 ? _ ("The largest change is %s, which takes %s (%s) more in %s than in %s.")
                                       : _ ("The largest change is %s, which takes %s (%s) less in %s than in %s."),
                     name,
                     pfo_findings_format (findings, change->delta, pfo_basis_get_change_unit (findings->basis)).text,
                     pfo_percent (fabs (change->percent)), run, baseline);
  pfo_finding_say (finding, "%s",
                   change->verdict == PFO_VERDICT_UNTESTED ? _ ("Without repeats this is untested.")
                                                           : _ ("The repeats put it beyond noise."));
}

static void
find_in_run (PfoFindings *findings, const PfoCosts *before, guint run)
{
  const PfoBuckets *functions = findings->buckets[PFO_BY_FUNCTION];
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, run, findings->basis);
  g_auto (PfoPair) pair = { 0 };

  pfo_pair_init (&pair, functions->scope, findings->basis, before, after, functions->n);
  for (guint32 g = 0; g < functions->n; g++)
    {
      double stake =
          fabs (fmax (after->means[g], 0) - fmax (before->means[g], 0)) / MAX (before->total, after->total) * 100;
      PfoFinding *finding;
      PfoChange change;

      if (!(stake >= LEAST_CHANGE) || !pfo_findings_has_name (findings, g))
        continue;
      change = pfo_pair_compare (&pair, g);
      if (change.verdict == PFO_VERDICT_WITHIN_NOISE || change.verdict == PFO_VERDICT_WITH_RUN
          || (finding = pfo_findings_offer (findings, "largest-change", NULL, run, stake, 0)) == NULL)
        continue;
      finding->is_answer = TRUE;
      say (findings, finding, g, &change);
      pfo_finding_link (findings, finding, &pfo_compare_view, PFO_BY_FUNCTION, g);
      pfo_finding_name_line (findings, finding, g);
    }
}

void
pfo_find_change (PfoFindings *findings)
{
  const PfoScope *scope = findings->scope;
  g_autoptr (PfoCosts) baseline = NULL;

  if (scope->n_runs < 2 || findings->is_series)
    return;
  baseline = pfo_costs_new (findings->buckets[PFO_BY_FUNCTION], scope->baseline, findings->basis);
  for (guint run = 0; run < scope->n_runs && pfo_job_check (findings->builder->job, NULL); run++)
    if (run != scope->baseline)
      find_in_run (findings, baseline, run);
}
