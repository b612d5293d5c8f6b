/* Checks of the experiment that fail, where that is likely to matter. The summary lists them all. */
#include "present/findings/pfo-findings.h"

#include "present/advice/pfo-check-wording.h"
#include "present/views/pfo-views.h"

/* None of these has a cost that can be measured, so they rank as a few percent of a run. */
#define NOMINAL_STAKE 3
/* A target brings wider vectors and fused operations, which help only where so much of a run computes in loops. */
#define LEAST_COMPUTING 10
/* Seconds. The summary asks for more, but a longer recording is seldom misled by its start. */
#define VERY_SHORT 0.1

static void
report (PfoFindings *findings, const char *rule, guint run, const PfoSummary *summary, PfoCheckKind kind)
{
  const PfoCheck *check = &summary->checks[kind];
  g_autofree char *complaint = NULL;
  PfoFinding *finding;

  if (!check->is_known || check->passes
      || (finding = pfo_findings_offer (findings, rule, NULL, run, NOMINAL_STAKE, 0)) == NULL)
    return;
  complaint = pfo_check_dup_complaint (kind, check, pfo_findings_get_run_name (findings, run));
  pfo_finding_say (finding, "%s %s", complaint, pfo_check_get_remedy (kind, check));
  pfo_request_set_view (finding->link, &pfo_summary_view);
}

static double
sum_computing_loops (const PfoLoopAdvice *advice, guint run)
{
  double share = 0;

  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);

      if (facts->loop != NULL
          && ((facts->loop->instructions > 0 && facts->loop->operations > 0)
              || pfo_loop_facts_get_vector_gain (facts) > 0))
        share += fmax (facts->own_share, 0);
    }
  return share;
}

void
pfo_find_experiment (PfoFindings *findings)
{
  const PfoViewBuilder *builder = findings->builder;
  g_autoptr (PfoLoopMatching) loops = pfo_loop_matching_new (findings->matching);
  g_autoptr (PfoLoopAdvice) advice = pfo_loop_advice_new (loops);
  g_autoptr (GArray) summaries =
      pfo_summaries_new (findings->matching, builder->study->category_rules, advice, builder->filter);
  guint advised = pfo_scope_choose_advised_run (findings->scope, builder->request->run);

  /* Other builds are there to be compared with, and may lack a target on purpose. */
  if (sum_computing_loops (advice, advised) >= LEAST_COMPUTING)
    report (findings, "no-target", advised, &g_array_index (summaries, PfoSummary, advised), PFO_CHECK_TARGET);
  for (guint run = 0; run < summaries->len; run++)
    {
      const PfoSummary *summary = &g_array_index (summaries, PfoSummary, run);
      const PfoCheck *length = &summary->checks[PFO_CHECK_LENGTH];

      if (pfo_findings_get (findings, "few-samples", NULL) == NULL
          && (length->reported != NULL || length->figure < VERY_SHORT))
        report (findings, "short-run", run, summary, PFO_CHECK_LENGTH);
      if (pfo_scope_count_workers (findings->scope, run) > 1)
        report (findings, "migration", run, summary, PFO_CHECK_AFFINITY);
    }
}
