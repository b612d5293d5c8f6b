/* Work that is unevenly spread, and threads that stand idle. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "analysis/pfo-activity.h"
#include "present/views/pfo-views.h"
#include "symbols/pfo-category.h"

#define LEAST_IMBALANCE_FACTOR 1.2
/* In percent of a run. */
#define LEAST_IMBALANCE_LOSS 2
#define LEAST_IDLE 15

/* Time in a library that waits for other workers is the effect of imbalance, not its cause. */
static gboolean
is_waiting (const PfoFindings *findings, guint32 group)
{
  const char *name = pfo_findings_get_category (findings, group);

  return g_str_equal (name, PFO_CATEGORY_MPI) || g_str_equal (name, PFO_CATEGORY_OPENMP)
         || g_str_equal (name, PFO_CATEGORY_THREADS);
}

static void
find_imbalance (PfoFindings *findings, guint index)
{
  const PfoBuckets *functions = findings->buckets[PFO_BY_FUNCTION];
  const PfoScopeRun *run = &findings->scope->runs[index];
  g_autofree double *threads = pfo_buckets_mean (functions, index, PFO_ROLE_THREADS);
  g_autofree double *factors = threads != NULL ? pfo_buckets_imbalance (functions, index) : NULL;
  g_autofree double *means = factors != NULL ? pfo_buckets_per_worker (functions, index) : NULL;
  guint workers = means != NULL ? pfo_scope_count_workers (findings->scope, index) : 0;
  double duration = !isnan (run->elapsed) ? run->elapsed : run->seconds;

  for (guint32 g = 0; means != NULL && g < functions->n; g++)
    {
      double lost = means[g] * (factors[g] - 1), stake = MIN (lost / duration * 100, 100);
      PfoFinding *finding;

      /* A function that few of the workers run is serial code, or a thread's own job. */
      if (!(factors[g] >= LEAST_IMBALANCE_FACTOR && threads[g] > 1 && threads[g] * 2 > workers)
          || is_waiting (findings, g)
          || (finding = pfo_findings_offer (findings, "imbalance", NULL, index, stake, LEAST_IMBALANCE_LOSS)) == NULL)
        continue;
      pfo_finding_say (finding, _ ("%s is unevenly spread in %s: the slowest thread takes %s the mean, or %s more."),
                       pfo_findings_get_name (findings, PFO_BY_FUNCTION, g), run->name,
                       pfo_format (factors[g], PFO_UNIT_FACTOR).text,
                       pfo_findings_format (findings, lost, PFO_UNIT_SECONDS).text);
      pfo_finding_link (findings, finding, &pfo_functions_view, PFO_BY_FUNCTION, g);
      pfo_request_set (&finding->link->metric, "imbalance");
    }
}

static void
find_idle_threads (PfoFindings *findings, guint run)
{
  const char *name = pfo_findings_get_run_name (findings, run), *rule;
  PfoFinding *finding;
  PfoWaiting idle;
  double most;

  if (!pfo_activity_get_mean_waiting (findings->scope, run, &idle) || idle.workers == 0)
    return;
  most = MAX (idle.serial, MAX (idle.imbalance, idle.waiting));
  rule = most == idle.serial ? "serial-code" : most == idle.imbalance ? "uneven-threads" : "waiting";
  if ((finding = pfo_findings_offer (findings, rule, NULL, run, most / idle.workers * 100, LEAST_IDLE)) == NULL)
    return;
  if (most == idle.waiting && idle.preempted > idle.waiting / 2)
    pfo_finding_say (
        finding,
        _ ("%1$s waits %2$s of its time, mostly for a free processor. The machine was busy, so its wall time "
           "says little."),
        name, pfo_percent (finding->stake));
  else if (idle.workers == 1)
    pfo_finding_say (finding,
                     _ ("%s spends %s of its time off the processor, asleep or waiting for input or for a free core."),
                     name, pfo_percent (finding->stake));
  else
    pfo_finding_say (
        finding,
        /* Translators: a run, a mean number of threads, their whole number, a percentage. */
        most == idle.serial      ? _ ("%s keeps %s of %s threads busy on average; serial code wastes %s of their time.")
        : most == idle.imbalance ? _ ("%s keeps %s of %s threads busy on average; uneven work wastes %s of their time.")
                                 : _ ("%s keeps %s of %s threads busy on average; waiting for locks, input or a "
                                      "free processor takes %s of their time."),
        name, pfo_format (idle.busy, PFO_UNIT_NUMBER).text, pfo_format (idle.workers, PFO_UNIT_COUNT).text,
        pfo_percent (finding->stake));
  pfo_finding_link (findings, finding, &pfo_threads_view, PFO_BY_FUNCTION, PFO_NONE);
}

void
pfo_find_threads (PfoFindings *findings)
{
  for (guint run = 0; run < findings->scope->n_runs && pfo_job_check (findings->builder->job, NULL); run++)
    {
      find_imbalance (findings, run);
      find_idle_threads (findings, run);
    }
}
