/* What stops a series of worker counts from scaling. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "analysis/scaling/pfo-scaling.h"
#include "present/views/pfo-views.h"

/* In percent of a run. */
#define LEAST_POTENTIAL 1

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

void
pfo_find_scaling (PfoFindings *findings)
{
  g_auto (PfoScalingFigures) figures = { 0 };
  PfoScaling scaling;

  if (!pfo_scaling_init (&scaling, findings->scope, PFO_TIME_AUTO, FALSE, NULL))
    return;
  figures = pfo_scaling_measure (&scaling, findings->buckets[PFO_BY_FUNCTION], scaling.last);
  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    {
      PfoFinding *finding = figures.potential[g] >= LEAST_POTENTIAL && pfo_findings_has_name (findings, g)
                                ? pfo_findings_offer (findings, "scaling", NULL, scaling.last, figures.potential[g], 0)
                                : NULL;

      if (finding == NULL)
        continue;
      finding->is_answer = TRUE;
      say (finding, pfo_findings_get_name (findings, PFO_BY_FUNCTION, g), figures.efficiency[g],
           findings->scope->runs[scaling.last].workers);
      pfo_finding_link (findings, finding, &pfo_scaling_view, PFO_BY_FUNCTION, g);
    }
}
