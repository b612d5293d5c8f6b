#include "analysis/findings/pfo-findings.h"

#include "analysis/pfo-activity.h"
#include "analysis/calltree/pfo-calltree.h"
#include "analysis/scaling/pfo-scaling.h"
#include "symbols/pfo-category.h"
#include "symbols/pfo-module-name.h"
#include "symbols/pfo-symbol.h"

/* The least that each rule speaks of, in percent of a run unless it says otherwise. */
#define DOMINANT_FUNCTION 15
#define DOMINANT_LIBRARY 25
#define LEAST_IMBALANCE_FACTOR 1.2
#define LEAST_IMBALANCE_LOSS 2
#define LEAST_IDLE 15
#define LEAST_POTENTIAL 1
#define LEAST_CHANGE 1
#define LEAST_LOST 0.1
#define ENOUGH_SAMPLES 1000
#define LEAST_UNRESOLVED 1
#define MAX_UNRESOLVED_MODULES 3
#define LEAST_UNLISTED 5
#define LEAST_UNOPTIMISED 5
#define LEAST_BROKEN 5

static const struct
{
  const char *name;
  double least;
} overheads[] = {
  { PFO_CATEGORY_MPI, 3 },    { PFO_CATEGORY_OPENMP, 3 },  { PFO_CATEGORY_THREADS, 5 },
  { PFO_CATEGORY_MEMORY, 5 }, { PFO_CATEGORY_KERNEL, 10 }, { PFO_CATEGORY_IO, 10 },
};

static void
offer (PfoFindings *findings, double least, PfoFinding finding)
{
  gboolean by_bucket = finding.kind == PFO_FINDING_CATEGORY || finding.kind == PFO_FINDING_UNRESOLVED;

  if (!(finding.stake >= least))
    return;
  for (guint i = 0; i < findings->all->len; i++)
    {
      PfoFinding *held = &g_array_index (findings->all, PfoFinding, i);

      if (held->kind != finding.kind || (by_bucket && held->bucket != finding.bucket))
        continue;
      if (finding.stake > held->stake)
        *held = finding;
      return;
    }
  g_array_append_val (findings->all, finding);
}

static gboolean
has_name (const PfoMatching *matching, guint32 group)
{
  return !pfo_symbol_is_unresolved (pfo_member_function (matching, pfo_matching_member (matching, group, 0))->symbol);
}

static void
find_dominant (PfoFindings *findings, guint run)
{
  const PfoBuckets *modules = findings->buckets[PFO_BY_MODULE];
  g_autofree double *of_functions = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], run, PFO_ROLE_SHARE);
  g_autofree double *of_modules = pfo_buckets_mean (modules, run, PFO_ROLE_SHARE);

  for (guint32 g = 0; of_functions != NULL && g < findings->matching->n_groups; g++)
    if (of_functions[g] >= DOMINANT_FUNCTION && has_name (findings->matching, g))
      offer (findings, 0, (PfoFinding){ PFO_FINDING_FUNCTION, run, of_functions[g], g, of_functions[g] });
  for (guint32 m = 0; of_modules != NULL && m < modules->n; m++)
    if (pfo_module_name_classify (g_ptr_array_index (modules->names, m)) == PFO_MODULE_KIND_LIBRARY)
      offer (findings, DOMINANT_LIBRARY, (PfoFinding){ PFO_FINDING_LIBRARY, run, of_modules[m], m, of_modules[m] });
}

static void
find_overheads (PfoFindings *findings, guint run)
{
  const PfoBuckets *categories = findings->buckets[PFO_BY_CATEGORY];
  g_autofree double *shares = pfo_buckets_mean (categories, run, PFO_ROLE_SHARE);

  for (guint32 c = 0; shares != NULL && c < categories->n; c++)
    for (guint i = 0; i < G_N_ELEMENTS (overheads); i++)
      if (g_str_equal (g_ptr_array_index (categories->names, c), overheads[i].name))
        offer (findings, overheads[i].least, (PfoFinding){ PFO_FINDING_CATEGORY, run, shares[c], c, shares[c] });
}

/* Time in a library that waits for other workers is the effect of imbalance, not its cause. */
static gboolean
is_waiting (const PfoFindings *findings, guint32 group)
{
  const PfoBuckets *categories = findings->buckets[PFO_BY_CATEGORY];
  const char *name =
      g_ptr_array_index (categories->names, pfo_buckets_of_group (categories, findings->matching, group));

  return g_str_equal (name, PFO_CATEGORY_MPI) || g_str_equal (name, PFO_CATEGORY_OPENMP)
         || g_str_equal (name, PFO_CATEGORY_THREADS);
}

static void
find_imbalance (PfoFindings *findings, guint run)
{
  const PfoBuckets *functions = findings->buckets[PFO_BY_FUNCTION];
  const PfoScopeRun *e = &functions->scope->runs[run];
  g_autofree double *threads = pfo_buckets_mean (functions, run, PFO_ROLE_THREADS);
  g_autofree double *factors = threads != NULL ? pfo_buckets_imbalance (functions, run) : NULL;
  g_autofree double *means = factors != NULL ? pfo_buckets_per_worker (functions, run) : NULL;
  guint workers = means != NULL ? pfo_scope_count_workers (functions->scope, run) : 0;
  double duration = !isnan (e->elapsed) ? e->elapsed : e->seconds;

  for (guint32 g = 0; means != NULL && g < functions->n; g++)
    {
      double lost = means[g] * (factors[g] - 1);

      /* A function that few of the workers run is serial code, or a thread's own job. */
      if (factors[g] >= LEAST_IMBALANCE_FACTOR && threads[g] > 1 && threads[g] * 2 > workers
          && !is_waiting (findings, g))
        offer (findings, LEAST_IMBALANCE_LOSS,
               (PfoFinding){ PFO_FINDING_IMBALANCE, run, MIN (lost / duration * 100, 100), g, factors[g], lost });
    }
}

static void
find_idle_threads (PfoFindings *findings, guint run)
{
  const PfoScopeRepeat *repeat = pfo_scope_first_repeat (findings->matching->scope, run);
  PfoWaiting idle;
  double most;

  if (!pfo_activity_get_waiting (repeat->data, repeat->profile, &idle) || idle.workers == 0)
    return;
  most = MAX (idle.serial, MAX (idle.imbalance, idle.waiting));
  offer (findings, LEAST_IDLE,
         (PfoFinding){ most == idle.serial      ? PFO_FINDING_SERIAL
                       : most == idle.imbalance ? PFO_FINDING_UNEVEN
                                                : PFO_FINDING_WAITING,
                       run, most / idle.workers * 100, PFO_NONE, idle.busy, idle.workers });
}

static gboolean
find_scaling (PfoFindings *findings)
{
  g_auto (PfoScalingFigures) figures = { 0 };
  PfoScaling scaling;

  if (!pfo_scaling_init (&scaling, findings->matching->scope, PFO_TIME_AUTO, FALSE, NULL))
    return FALSE;
  figures = pfo_scaling_measure (&scaling, findings->buckets[PFO_BY_FUNCTION], scaling.last);
  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    if (figures.potential[g] >= LEAST_POTENTIAL && has_name (findings->matching, g))
      offer (findings, 0,
             (PfoFinding){ PFO_FINDING_SCALING, scaling.last, figures.potential[g], g, figures.efficiency[g],
                           figures.potential[g] });
  return TRUE;
}

static void
find_change (PfoFindings *findings, const PfoCosts *before, guint run)
{
  const PfoBuckets *functions = findings->buckets[PFO_BY_FUNCTION];
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, run, findings->basis);
  g_auto (PfoPair) pair = { 0 };

  pfo_pair_init (&pair, functions->scope, findings->basis, before, after, functions->n);
  for (guint32 g = 0; g < functions->n; g++)
    {
      double stake =
          fabs (fmax (after->means[g], 0) - fmax (before->means[g], 0)) / MAX (before->total, after->total) * 100;
      PfoChange change;

      if (!(stake >= LEAST_CHANGE) || !has_name (findings->matching, g))
        continue;
      change = pfo_pair_compare (&pair, g);
      if (change.verdict != PFO_VERDICT_WITHIN_NOISE && change.verdict != PFO_VERDICT_WITH_RUN)
        offer (findings, 0,
               (PfoFinding){ PFO_FINDING_CHANGE, run, stake, g, change.delta, change.percent, change.verdict });
    }
}

gboolean
pfo_options_are_unoptimised (const char *options)
{
  const char *level = NULL;

  for (const char *at = strstr (options, "-O"); at != NULL; at = strstr (at + 2, "-O"))
    if (at == options || at[-1] == ' ')
      level = at + 2;
  if (level != NULL)
    return *level == '0';
  return g_str_has_prefix (options, "GNU ") && !g_str_has_prefix (options, "GNU AS") && strstr (options, " -") != NULL
         && !g_str_has_suffix (options, "...");
}

static void
find_flawed_functions (PfoFindings *findings, guint run)
{
  const PfoMatching *matching = findings->matching;
  const PfoBuckets *modules = findings->buckets[PFO_BY_MODULE];
  g_autofree double *shares = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], run, PFO_ROLE_SHARE);
  g_autofree double *unresolved = g_new0 (double, modules->n);
  PfoFinding unoptimised = { PFO_FINDING_UNOPTIMISED, run, 0, PFO_NONE };

  for (guint32 g = 0; shares != NULL && g < matching->n_groups; g++)
    {
      const char *options = shares[g] > 0 ? pfo_matching_get_place (matching, g, run).compile_options : NULL;

      if (shares[g] > 0 && !has_name (matching, g))
        unresolved[pfo_buckets_of_group (modules, matching, g)] += shares[g];
      if (options == NULL || !pfo_options_are_unoptimised (options))
        continue;
      unoptimised.figure = unoptimised.stake += shares[g];
      if (unoptimised.bucket == PFO_NONE || shares[g] > shares[unoptimised.bucket])
        unoptimised.bucket = g;
    }
  offer (findings, LEAST_UNOPTIMISED, unoptimised);
  for (guint32 m = 0; m < modules->n; m++)
    offer (findings, LEAST_UNRESOLVED, (PfoFinding){ PFO_FINDING_UNRESOLVED, run, unresolved[m], m, unresolved[m] });
}

static void
find_flawed_runs (PfoFindings *findings, guint run)
{
  const PfoScope *scope = findings->matching->scope;
  const PfoScopeRun *e = &scope->runs[run];
  const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, run);
  double broken = pfo_broken_stack_share (repeat->data, repeat->profile), samples = e->n_samples * e->n_repeats;

  if (e->lost > 0)
    offer (findings, LEAST_LOST,
           (PfoFinding){ PFO_FINDING_LOST, run,
                         e->n_samples > 0 ? e->lost / (e->lost + e->n_samples) * 100 : LEAST_LOST, PFO_NONE, e->lost });
  /* At stake is how far a share of one half may be off. */
  if (samples > 0 && samples < ENOUGH_SAMPLES)
    offer (findings, 0, (PfoFinding){ PFO_FINDING_FEW_SAMPLES, run, MIN (98 / sqrt (samples), 50), PFO_NONE, samples });
  if (repeat->profile->functions.by_role[PFO_ROLE_SHARE] != NULL)
    offer (findings, LEAST_UNLISTED,
           (PfoFinding){ PFO_FINDING_UNLISTED, run, 100 - e->listed, PFO_NONE, 100 - e->listed });
  offer (findings, LEAST_BROKEN, (PfoFinding){ PFO_FINDING_BROKEN, run, broken, PFO_NONE, broken });
}

/* What several runs were opened to learn. */
static gboolean
is_answer (const PfoFinding *finding)
{
  return finding->kind == PFO_FINDING_CHANGE || finding->kind == PFO_FINDING_SCALING;
}

static int
compare_stakes (gconstpointer pa, gconstpointer pb)
{
  const PfoFinding *a = pa, *b = pb;

  if (is_answer (a) != is_answer (b))
    return is_answer (a) ? -1 : 1;
  return (a->stake < b->stake) - (a->stake > b->stake);
}

static void
rank (PfoFindings *findings)
{
  guint n_unresolved = 0, n_kept = 0;

  g_array_sort (findings->all, compare_stakes);
  for (guint i = 0; i < findings->all->len; i++)
    {
      PfoFinding finding = g_array_index (findings->all, PfoFinding, i);

      if (finding.kind != PFO_FINDING_UNRESOLVED || n_unresolved++ < MAX_UNRESOLVED_MODULES)
        g_array_index (findings->all, PfoFinding, n_kept++) = finding;
    }
  g_array_set_size (findings->all, n_kept);
}

PfoFindings *
pfo_findings_new (const PfoMatching *matching, const GPtrArray *category_rules, guint run, const PfoJob *job)
{
  const PfoScope *scope = matching->scope;
  PfoFindings *findings = g_new0 (PfoFindings, 1);
  g_autoptr (PfoCosts) baseline = NULL;

  findings->matching = matching;
  findings->all = g_array_new (FALSE, FALSE, sizeof (PfoFinding));
  for (PfoGrouping by = PFO_BY_FUNCTION; by <= PFO_BY_CATEGORY; by++)
    findings->buckets[by] = pfo_buckets_new_by (matching, by, category_rules);
  pfo_basis_resolve (scope, &findings->basis, NULL);

  find_dominant (findings, run);
  /* In a scaling series everything changes, as it should. */
  if (scope->n_runs > 1 && !find_scaling (findings))
    baseline = pfo_costs_new (findings->buckets[PFO_BY_FUNCTION], scope->baseline, findings->basis);
  for (guint i = 0; i < scope->n_runs && pfo_job_check (job, NULL); i++)
    {
      find_overheads (findings, i);
      find_imbalance (findings, i);
      find_idle_threads (findings, i);
      find_flawed_functions (findings, i);
      find_flawed_runs (findings, i);
      if (baseline != NULL && i != scope->baseline)
        find_change (findings, baseline, i);
    }
  rank (findings);
  return findings;
}

void
pfo_findings_free (PfoFindings *findings)
{
  for (guint i = 0; i < G_N_ELEMENTS (findings->buckets); i++)
    pfo_buckets_free (findings->buckets[i]);
  g_array_unref (findings->all);
  g_free (findings);
}
