#include "present/pfo-view.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare.h"

gboolean
pfo_view_check_gate (const PfoView *view, double percent, gboolean *met, GError **error)
{
  const PfoScope *scope = view->table->matching->scope;
  PfoBasis basis = view->request->basis;

  *met = FALSE;
  if (!pfo_basis_resolve (scope, &basis, error))
    return FALSE;
  if (basis == PFO_BASIS_SHARE)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE,
                           _ ("Shares cannot tell whether a run is slower. A limit needs runs with seconds, or with "
                              "counts of the same event."));
      return FALSE;
    }
  for (guint run = 0; run < scope->n_runs; run++)
    {
      PfoRunChange change = pfo_compare_runs (scope, run, basis);

      *met |= run != scope->baseline && pfo_run_change_get_main (&change)->percent > percent
              && (change.verdict == PFO_VERDICT_SLOWER || change.verdict == PFO_VERDICT_UNTESTED);
    }
  return TRUE;
}
