/* Flaws of a recording or a build that make its figures less telling. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "analysis/calltree/pfo-calltree.h"
#include "base/pfo-sort.h"
#include "present/views/pfo-views.h"
#include "record/pfo-record.h"
#include "symbols/pfo-compile-options.h"
#include "symbols/pfo-module-name.h"

#define ENOUGH_SAMPLES 1000
#define MAX_UNRESOLVED_MODULES 3
/* In percent of a run. */
#define LEAST_LOST 0.1
#define LEAST_UNRESOLVED 1
#define LEAST_UNLISTED 5
#define LEAST_UNOPTIMISED 5
#define LEAST_BROKEN 5

/* Each takes a percentage, a run and, where there is one, the module. */
static const char *
unresolved_format (const char *module)
{
  if (module == NULL)
    return _ ("%s of %s lies in unresolved addresses. Build with -g and leave the program unstripped, or install debug "
              "symbols.");
  switch (pfo_module_name_classify (module))
    {
    case PFO_MODULE_KIND_KERNEL:
      return _ ("%s of %s lies in unresolved addresses of %s. Record with kernel.kptr_restrict set to 0 to name them.");
    case PFO_MODULE_KIND_JIT:
      return _ ("%s of %s lies in unresolved addresses of %s. Have the runtime write a perf map file to name them.");
    case PFO_MODULE_KIND_LIBRARY:
      return _ ("%s of %s lies in unresolved addresses of %s. Install that library’s debug symbols or, if it is your "
                "own, leave it unstripped.");
    default:
      return _ ("%s of %s lies in unresolved addresses of %s. Build it with -g and leave it unstripped, or install its "
                "debug symbols.");
    }
}

static void
find_unresolved (PfoFindings *findings)
{
  const PfoBuckets *modules = findings->buckets[PFO_BY_MODULE];
  g_autofree double *largest = g_new0 (double, modules->n);
  g_autofree guint *runs = g_new0 (guint, modules->n);
  g_autoptr (GArray) ranks = NULL;

  for (guint run = 0; run < findings->scope->n_runs && pfo_job_check (findings->builder->job, NULL); run++)
    {
      g_autofree double *shares = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], run, PFO_ROLE_SHARE);
      g_autofree double *sums = g_new0 (double, modules->n);

      for (guint32 g = 0; shares != NULL && g < findings->matching->n_groups; g++)
        if (shares[g] > 0 && !pfo_findings_has_name (findings, g))
          sums[pfo_buckets_of_group (modules, findings->matching, g)] += shares[g];
      for (guint32 m = 0; m < modules->n; m++)
        if (sums[m] > largest[m])
          largest[m] = sums[m], runs[m] = run;
    }
  ranks = pfo_rank (largest, modules->n);
  for (guint i = 0; i < MIN (ranks->len, MAX_UNRESOLVED_MODULES); i++)
    {
      guint32 m = g_array_index (ranks, guint32, i);
      const char *name = pfo_findings_get_name (findings, PFO_BY_MODULE, m);
      PfoFinding *finding = pfo_findings_offer (findings, "unresolved", name, runs[m], largest[m], LEAST_UNRESOLVED);

      if (finding == NULL)
        continue;
      pfo_finding_say (finding, unresolved_format (g_ptr_array_index (modules->names, m)), pfo_percent (largest[m]),
                       pfo_findings_get_run_name (findings, runs[m]), name);
      pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_MODULE, m);
    }
}

static void
find_unoptimised (PfoFindings *findings, guint run)
{
  g_autofree double *shares = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], run, PFO_ROLE_SHARE);
  guint32 hottest = PFO_NONE;
  PfoFinding *finding;
  double sum = 0;

  for (guint32 g = 0; shares != NULL && g < findings->matching->n_groups; g++)
    {
      const char *options = shares[g] > 0 ? pfo_matching_get_place (findings->matching, g, run).compile_options : NULL;

      if (options == NULL || !pfo_options_are_unoptimised (options))
        continue;
      sum += shares[g];
      if (hottest == PFO_NONE || shares[g] > shares[hottest])
        hottest = g;
    }
  if ((finding = pfo_findings_offer (findings, "unoptimised", NULL, run, sum, LEAST_UNOPTIMISED)) == NULL)
    return;
  pfo_finding_say (finding,
                   _ ("%s of %s lies in code built without optimisation, such as %s. Build with -O2 before tuning."),
                   pfo_percent (sum), pfo_findings_get_run_name (findings, run),
                   pfo_findings_get_name (findings, PFO_BY_FUNCTION, hottest));
  pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_FUNCTION, hottest);
}

static void
find_poor_sampling (PfoFindings *findings, guint index)
{
  const PfoScopeRun *run = &findings->scope->runs[index];
  double samples = run->n_samples * run->n_repeats;
  double lost = run->n_samples > 0 ? run->lost / (run->lost + run->n_samples) * 100 : LEAST_LOST;
  PfoFinding *finding;

  if (run->lost > 0 && (finding = pfo_findings_offer (findings, "lost-samples", NULL, index, lost, LEAST_LOST)) != NULL)
    {
      pfo_finding_say (finding,
                       ngettext ("%s lost %s sample, which can skew its shares. Record with a larger buffer "
                                 "(-m) or a lower frequency (-F).",
                                 "%s lost %s samples, which can skew its shares. Record with a larger buffer "
                                 "(-m) or a lower frequency (-F).",
                                 (gulong) MIN (run->lost, G_MAXINT)),
                       run->name, pfo_format (run->lost, PFO_UNIT_COUNT).text);
      pfo_request_set_view (finding->link, &pfo_runs_view);
    }

  /* At stake is how far a share of one half may be off. */
  if (samples > 0 && samples < ENOUGH_SAMPLES
      && (finding = pfo_findings_offer (findings, "few-samples", NULL, index, MIN (98 / sqrt (samples), 50), 0))
             != NULL)
    {
      pfo_finding_say (
          finding,
          ngettext (
              "%s has only %s sample, so a share can be off by %s. Record for longer, or at a higher frequency (-F).",
              "%s has only %s samples, so a share can be off by %s. Record for longer, or at a higher frequency (-F).",
              (gulong) samples),
          run->name, pfo_format (samples, PFO_UNIT_COUNT).text,
          pfo_format_brief (finding->stake, PFO_UNIT_POINTS).text);
      pfo_request_set_view (finding->link, &pfo_runs_view);
    }
}

static void
find_gaps (PfoFindings *findings, guint index)
{
  const PfoScopeRun *run = &findings->scope->runs[index];
  const PfoScopeRepeat *repeats = pfo_scope_first_repeat (findings->scope, index);
  PfoFinding *finding;
  double broken = 0;

  if (repeats->profile->functions.by_role[PFO_ROLE_SHARE] != NULL
      && (finding = pfo_findings_offer (findings, "unlisted", NULL, index, 100 - run->listed, LEAST_UNLISTED)) != NULL)
    {
      pfo_finding_say (finding,
                       _ ("The report does not list %s of %s. Save all of it, with no limit on the share (for perf, "
                          "--percent-limit 0)."),
                       pfo_percent (finding->stake), run->name);
      pfo_request_set_view (finding->link, &pfo_modules_view);
      finding->link->selection = pfo_row_key_dup (PFO_ROW_UNLISTED);
    }

  for (guint i = 0; i < run->n_repeats; i++)
    broken += pfo_broken_stack_share (repeats[i].data, repeats[i].profile) / run->n_repeats;
  if ((finding = pfo_findings_offer (findings, "broken-stacks", NULL, index, broken, LEAST_BROKEN)) != NULL)
    {
      pfo_finding_say (finding, _ ("%s of %s has broken stacks, so totals with callees are too low."),
                       pfo_percent (broken), run->name);
      pfo_finding_say (finding, "%s", pfo_record_advise_on_stacks (repeats->data));
      pfo_request_set_view (finding->link, &pfo_calls_view);
    }
}

void
pfo_find_quality (PfoFindings *findings)
{
  find_unresolved (findings);
  for (guint run = 0; run < findings->scope->n_runs && pfo_job_check (findings->builder->job, NULL); run++)
    {
      find_unoptimised (findings, run);
      find_poor_sampling (findings, run);
      find_gaps (findings, run);
    }
}
