/* What stops a series of worker counts from scaling. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "analysis/scaling/pfo-scaling-factors.h"
#include "present/views/pfo-views.h"

/* In percent of a run. */
#define LEAST_POTENTIAL 1
#define LEAST_LOSS 10

static void
say (PfoFinding *finding, const char *name, double efficiency, guint workers)
{
  if (isnan (efficiency))
    pfo_finding_say (
        finding,
        ngettext ("%s is the first thing that stops scaling: unseen in the smallest run, it costs %s on %u worker.",
                  "%s is the first thing that stops scaling: unseen in the smallest run, it costs %s on %u workers.",
                  workers),
        name, pfo_percent (finding->stake), workers);
  else
    pfo_finding_say (
        finding,
        ngettext ("%s is the first thing that stops scaling: its efficiency of %s costs %s of the run on %u worker.",
                  "%s is the first thing that stops scaling: its efficiency of %s costs %s of the run on %u workers.",
                  workers),
        name, pfo_percent (efficiency * 100), pfo_percent (finding->stake), workers);
}

/* Coordination is spread over many small functions, which mean nothing one by one, so it competes as a whole. */
static gboolean
is_candidate (const PfoFindings *findings, PfoGrouping by, guint32 bucket)
{
  if (by == PFO_BY_CATEGORY)
    return pfo_category_is_parallel_overhead (g_ptr_array_index (findings->buckets[by]->names, bucket));
  return pfo_findings_has_name (findings, bucket)
         && !pfo_category_is_parallel_overhead (pfo_findings_get_category (findings, bucket));
}

static void
find_culprit (PfoFindings *findings, const PfoScaling *scaling, PfoGrouping by)
{
  const PfoBuckets *buckets = findings->buckets[by];
  g_auto (PfoScalingFigures) figures = pfo_scaling_measure (scaling, buckets, scaling->last);

  for (guint32 b = 0; b < buckets->n; b++)
    {
      PfoFinding *finding = figures.potential[b] >= LEAST_POTENTIAL && is_candidate (findings, by, b)
                                ? pfo_findings_offer (findings, "scaling", NULL, scaling->last, figures.potential[b], 0)
                                : NULL;

      if (finding == NULL)
        continue;
      finding->is_answer = TRUE;
      say (finding, pfo_findings_get_name (findings, by, b), figures.efficiency[b],
           findings->scope->runs[scaling->last].workers);
      pfo_finding_link (findings, finding, &pfo_scaling_view, by, b);
      pfo_request_set (&finding->link->within, NULL);
      finding->link->by = by;
      if (by == PFO_BY_CATEGORY)
        pfo_findings_withdraw (findings,
                               pfo_findings_get (findings, "overhead", g_ptr_array_index (buckets->names, b)));
    }
}

/* Returns whether the loss is known to lie in time that workers stand idle. */
static gboolean
find_largest_factor (PfoFindings *findings, const PfoScaling *scaling)
{
  /* Translators: a run, its efficiency, and a difference of percentages. */
  static const char *const formats[] = {
    [PFO_FACTOR_BALANCE] = N_ ("%s reaches an efficiency of %s, and loses most (%s) to serial code or uneven work."),
    [PFO_FACTOR_COMMUNICATION] = N_ (
        "%s reaches an efficiency of %s, and loses most (%s) to communication or waiting, even in its busiest worker."),
    [PFO_FACTOR_COMPUTATION] = N_ ("%s reaches an efficiency of %s, and loses most (%s) because the same work takes "
                                   "longer, as when workers compete for memory."),
  };
  PfoFactor largest = PFO_FACTOR_BALANCE;
  double efficiency = pfo_scaling_get_efficiency (scaling, scaling->last) * 100;
  PfoScalingFactors factors;
  PfoFinding *finding;

  if (!pfo_scaling_get_factors (scaling, findings->buckets[PFO_BY_CATEGORY], scaling->last, &factors))
    return FALSE;
  for (PfoFactor factor = 0; factor < PFO_N_FACTORS; factor++)
    largest = factors.losses[factor] > factors.losses[largest] ? factor : largest;
  /* Where another factor makes up for most of it, as when the work shrinks, it is not a part of the loss. */
  if (factors.losses[largest] * 100 > 2 * (100 - efficiency)
      || (finding = pfo_findings_offer (findings, "lost-efficiency", NULL, scaling->last, 100 - efficiency, LEAST_LOSS))
             == NULL)
    return FALSE;
  finding->is_answer = TRUE;
  pfo_finding_say (finding, _ (formats[largest]), pfo_findings_get_run_name (findings, scaling->last),
                   pfo_percent (efficiency), pfo_format_brief (factors.losses[largest] * 100, PFO_UNIT_POINTS).text);
  pfo_request_set_view (finding->link, &pfo_scaling_view);
  return largest != PFO_FACTOR_COMPUTATION;
}

void
pfo_find_scaling (PfoFindings *findings)
{
  PfoScaling scaling;

  if (!pfo_scaling_init (&scaling, findings->scope, PFO_TIME_AUTO, FALSE, NULL))
    return;
  /* A mean time spreads idle time over all functions, and would blame the hottest for it. */
  if (!find_largest_factor (findings, &scaling) || scaling.by_slowest)
    find_culprit (findings, &scaling, PFO_BY_FUNCTION);
  find_culprit (findings, &scaling, PFO_BY_CATEGORY);
}
