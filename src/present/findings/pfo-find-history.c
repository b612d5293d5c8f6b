/* The steps in a series of commits or nights. There the baseline is one run among many, and may have been unlucky. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "present/views/pfo-view-history.h"

#define MAX_STEPS 3

void
pfo_find_history (PfoFindings *findings)
{
  g_autoptr (PfoHistory) history = pfo_history_new_of_series (findings->matching, findings->basis);

  if (history == NULL)
    return;
  pfo_findings_withdraw (findings, pfo_findings_get (findings, "largest-change", NULL));
  pfo_findings_withdraw (findings, pfo_findings_get (findings, "own-code", NULL));
  for (guint i = 0, n_said = 0; i < history->steps->len && n_said < MAX_STEPS; i++)
    {
      const PfoStep *step = pfo_history_step (history, i);

      if (!step->is_confirmed)
        continue;

      PfoLineCause cause;
      const PfoLineCause *line = pfo_history_find_line (history, step, &cause);
      g_autofree char *headline = pfo_step_dup_headline (history, step);
      g_autofree char *remarks = pfo_step_dup_remarks (history, step, line);
      PfoFinding *finding =
          pfo_findings_offer (findings, "step", pfo_table_printf (findings->builder->table, "%u", n_said++),
                              history->points[step->at], MIN (fabs (pfo_history_get_stake (history, step)), 100), 0);

      finding->is_answer = TRUE;
      if (line != NULL && line->run == finding->run)
        {
          finding->file = line->place.source->file;
          finding->line = line->place.line;
        }
      /* Translators: a sentence without its full stop, and any further sentences. */
      pfo_finding_say (finding, _ ("%1$s. %2$s"), headline, remarks);
      pfo_step_link (history, step, finding->link);
    }
}
