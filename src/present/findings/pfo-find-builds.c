/* Builds that look alike because a library holds their time, and how their own code compares. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "present/views/pfo-views.h"
#include "symbols/pfo-module-name.h"

/* In percent of a run. */
#define MOST_SPREAD 3
#define LEAST_LIBRARY 60
/* In percent of the program's own time. */
#define LEAST_OWN_SPREAD 5

enum
{
  OWN,
  OTHERS,
};

/* The library that takes most of every run, and its smallest share. */
static guint32
find_common_library (const PfoFindings *findings, double *share)
{
  const PfoBuckets *modules = findings->buckets[PFO_BY_MODULE];
  guint32 library = PFO_NONE;

  *share = 100;
  for (guint run = 0; run < findings->scope->n_runs; run++)
    {
      g_autofree double *shares = pfo_buckets_mean (modules, run, PFO_ROLE_SHARE);

      for (guint32 m = 0; run == 0 && shares != NULL && m < modules->n; m++)
        if (shares[m] >= LEAST_LIBRARY
            && pfo_module_name_classify (g_ptr_array_index (modules->names, m)) == PFO_MODULE_KIND_LIBRARY)
          library = m;
      if (library == PFO_NONE || shares == NULL || !(shares[library] >= LEAST_LIBRARY))
        return PFO_NONE;
      *share = fmin (*share, shares[library]);
    }
  return library;
}

/* A library whose source is known may be one that the user builds. */
static gboolean
has_source (const PfoFindings *findings, guint32 library)
{
  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    if (pfo_buckets_of_group (findings->buckets[PFO_BY_MODULE], findings->matching, g) == library
        && pfo_matching_get_place (findings->matching, g, PFO_NONE).file != NULL)
      return TRUE;
  return FALSE;
}

static PfoBuckets *
own_buckets_new (const PfoScope *scope)
{
  PfoBuckets *buckets = pfo_buckets_new (scope, FALSE);

  buckets->n = OTHERS + 1;
  for (guint r = 0; r < scope->n_repeats; r++)
    {
      const PfoRun *data = scope->repeats[r].data;
      g_autofree guint32 *of_module = g_new (guint32, data->modules->len);

      for (PfoId m = 0; m < data->modules->len; m++)
        of_module[m] =
            pfo_module_name_classify (pfo_run_module (data, m)->name) == PFO_MODULE_KIND_PROGRAM ? OWN : OTHERS;
      for (PfoId f = 0; f < data->functions->len; f++)
        buckets->of[r][f] =
            pfo_run_function (data, f)->module != PFO_NONE ? of_module[pfo_run_function (data, f)->module] : OTHERS;
    }
  return buckets;
}

static void
compare_own_code (const PfoFindings *findings, PfoFinding *finding)
{
  const PfoScope *scope = findings->scope;
  g_autoptr (PfoBuckets) buckets = own_buckets_new (scope);
  g_autoptr (GPtrArray) all = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_costs_free);
  const PfoCosts *best = NULL, *worst = NULL;
  g_auto (PfoPair) pair = { 0 };
  PfoChange change;

  for (guint run = 0; run < scope->n_runs; run++)
    {
      PfoCosts *costs = pfo_costs_new (buckets, run, PFO_BASIS_SECONDS);

      g_ptr_array_add (all, costs);
      if (!(costs->means[OWN] > 0) || pfo_scope_count_failures (scope, run) > 0)
        return;
      best = best == NULL || costs->means[OWN] < best->means[OWN] ? costs : best;
      worst = worst == NULL || costs->means[OWN] > worst->means[OWN] ? costs : worst;
    }
  if (best == worst)
    return;
  pfo_pair_init (&pair, scope, PFO_BASIS_SECONDS, worst, best, buckets->n);
  change = pfo_pair_compare (&pair, OWN);
  if (-change.percent < LEAST_OWN_SPREAD
      || (change.verdict != PFO_VERDICT_UNTESTED && change.verdict != PFO_VERDICT_FASTER))
    return;

  /* Translators: a run, its time, a longer time, another run. */
  pfo_finding_say (
      finding,
      change.verdict == PFO_VERDICT_UNTESTED ? _ (
          "In the program’s own code %s is probably fastest, with %s against %s in %s, though no repeats test that.")
                                             : _ ("In the program’s own code %s is fastest, with %s against %s in %s."),
      scope->runs[best->run].name, pfo_findings_format (findings, best->means[OWN], PFO_UNIT_SECONDS).text,
      pfo_findings_format (findings, worst->means[OWN], PFO_UNIT_SECONDS).text, scope->runs[worst->run].name);
  finding->run = best->run;
  pfo_request_set (&finding->link->run, scope->runs[best->run].name);
}

void
pfo_find_builds (PfoFindings *findings)
{
  PfoRanking ranking;
  PfoFinding *finding;
  guint32 library;
  double share;

  if (findings->scope->n_runs < 2 || findings->is_series || findings->basis != PFO_BASIS_SECONDS
      || (library = find_common_library (findings, &share)) == PFO_NONE || has_source (findings, library))
    return;
  ranking = pfo_rank_runs (findings->matching, findings->basis);
  if (!(ranking.spread <= MOST_SPREAD))
    return;
  finding = pfo_findings_offer (findings, "own-code", NULL, findings->chosen, share, 0);
  finding->is_answer = TRUE;
  pfo_findings_withdraw (findings, pfo_findings_get (findings, "dominant-library", NULL));
  /* Translators: two percentages and a library. */
  pfo_finding_say (finding,
                   _ ("The runs are within %s of each other because %s of their time is in the library %s, which a new "
                      "build of the program does not change."),
                   pfo_percent (ranking.spread), pfo_percent (share),
                   pfo_findings_get_name (findings, PFO_BY_MODULE, library));
  compare_own_code (findings, finding);
  pfo_request_set_view (finding->link, &pfo_compare_view);
  finding->link->by = PFO_BY_MODULE;
}
