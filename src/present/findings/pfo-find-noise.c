/* Repeats that spoil a measurement: those that failed, and those that stand apart. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "present/views/pfo-views.h"
#include "present/wording/pfo-gate-words.h"
#include "present/wording/pfo-results.h"

static void
find_failure (PfoFindings *findings, guint run)
{
  const PfoScope *scope = findings->scope;
  guint n_failed = pfo_scope_count_failures (scope, run), n = scope->runs[run].n_repeats;
  PfoFinding *finding =
      n_failed > 0 ? pfo_findings_offer (findings, "failed", scope->runs[run].name, run, 100, 0) : NULL;

  if (finding == NULL)
    return;

  g_autofree char *cause = pfo_describe_failure (scope, run);

  if (n_failed == n)
    pfo_finding_say (finding, _ ("The program of %1$s failed (%2$s), so its profile may show only a part of the work."),
                     scope->runs[run].name, cause);
  else
    pfo_finding_say (finding,
                     _ ("The program of %1$s failed in %2$u of %3$u repeats (%4$s). Fix it, or leave those out "
                        "(--leave-out failed)."),
                     scope->runs[run].name, n_failed, n, cause);
  for (guint i = n; n_failed < n && i-- > 0;)
    if (pfo_run_has_failed (pfo_scope_first_repeat (scope, run)[i].data))
      finding->repeat = i + 1;
  finding->is_answer = TRUE;
  pfo_request_set_view (finding->link, &pfo_runs_view);

  /* What it did not get to do is no change. */
  PfoFinding *change = pfo_findings_get (findings, "largest-change", NULL);

  if (change != NULL && (change->run == run || run == scope->baseline))
    pfo_findings_withdraw (findings, change);
}

static void
find_outlier (PfoFindings *findings, guint run)
{
  const PfoScopeRun *figures = &findings->scope->runs[run];
  PfoOutlier outlier;

  if (!pfo_outlier_find (findings->scope, run, &outlier))
    return;

  /* At stake is how far it moves the mean. */
  double stake = MIN (fabs (outlier.figure / outlier.typical - 1) / figures->n_repeats * 100, 100);
  PfoFinding *finding = pfo_findings_offer (findings, "outlier", NULL, run, stake, 0);
  g_autofree char *sentence = pfo_result_of_outlier (findings->scope, run, &outlier);

  if (finding == NULL)
    return;
  pfo_finding_say (finding, "%s", sentence);
  finding->repeat = outlier.repeat + 1;
  pfo_request_set_view (finding->link, findings->scope->n_runs > 1 ? &pfo_compare_view : &pfo_runs_view);
}

void
pfo_find_noise (PfoFindings *findings)
{
  for (guint run = 0; run < findings->scope->n_runs; run++)
    {
      find_failure (findings, run);
      find_outlier (findings, run);
    }
}
