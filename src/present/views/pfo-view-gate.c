#include "present/views/pfo-view-gate.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "analysis/compare/pfo-outlier.h"
#include "present/wording/pfo-gate-words.h"
#include "present/wording/pfo-history-words.h"
#include "present/wording/pfo-results.h"

static void
keep_gate (PfoViewBuilder *builder, const PfoGate *gate)
{
  JsonObject *fields = json_object_new ();

  builder->view->gate = g_memdup2 (gate, sizeof *gate);
  json_object_set_string_member (fields, "result", pfo_gate_result_to_string (gate->result));
  json_object_set_double_member (fields, "threshold", gate->threshold);
  json_object_set_int_member (fields, "run", gate->run);
  pfo_json_set_figure (fields, "low", gate->low);
  pfo_json_set_figure (fields, "high", gate->high);
  pfo_json_set_figure (fields, "rows_percent",
                       gate->change.verdict != PFO_VERDICT_UNTESTED ? gate->rows_percent + gate->offset_percent
                                                                    : (double) NAN);
  if (gate->change.n_rounds > 0)
    json_object_set_int_member (fields, "rounds", gate->change.n_rounds);
  if (gate->repeats_needed > 0)
    json_object_set_int_member (fields, "repeats_needed", gate->repeats_needed);
  json_object_set_object_member (builder->table->fields, "gate", fields);
}

/* In a series, the run furthest from the baseline is seldom the one that made the change. */
static guint
choose_run (const PfoMatching *matching, PfoBasis basis)
{
  g_autoptr (PfoHistory) history = pfo_history_new_of_series (matching, basis);
  const PfoStep *step = history != NULL ? pfo_history_get_main_step (history) : NULL;

  return step != NULL && history->points[step->at] != matching->scope->baseline ? history->points[step->at]
                                                                                : pfo_rank_runs (matching, basis).focus;
}

guint
pfo_view_apply_gate (PfoViewBuilder *builder, PfoBasis basis, GError **error)
{
  const PfoScope *scope = builder->scope;
  guint run = pfo_view_get_chosen_run (builder, scope->baseline);
  double threshold;
  PfoGate gate;

  if (builder->request->fail_on != NULL)
    {
      if (!pfo_gate_parse_threshold ("--fail-on", builder->request->fail_on, &threshold, error)
          || !pfo_gate_check (&gate, builder->matching, basis, threshold, error))
        return PFO_NONE;
      keep_gate (builder, &gate);
      return run != scope->baseline ? run : gate.run;
    }
  if (!pfo_gate_check_recorded (&gate, builder->matching, basis))
    return run != scope->baseline ? run : choose_run (builder->matching, basis);
  if (run != scope->baseline)
    gate = pfo_gate_check_run (builder->matching, run, gate.basis, gate.threshold);
  keep_gate (builder, &gate);
  return gate.run;
}

static void
note_outlier (PfoViewBuilder *builder, guint run)
{
  g_autofree char *sentence = NULL;
  PfoOutlier outlier;

  if (!pfo_outlier_find (builder->scope, run, &outlier))
    return;
  sentence = pfo_result_of_outlier (builder->scope, run, &outlier);
  pfo_view_add_note (builder->view, "%s", sentence);
}

/* A series has its step for an answer, and runs of which none stands out have that. The charted run comes second. */
static void
lead_with_all_runs (PfoViewBuilder *builder, PfoBasis basis)
{
  PfoView *view = builder->view;
  PfoRanking ranking = pfo_rank_runs (builder->matching, basis);
  g_autoptr (PfoHistory) history = pfo_history_new_of_series (builder->matching, basis);
  char *headline =
      history != NULL ? pfo_history_dup_headline (history) : pfo_result_of_ranking (builder->scope, &ranking, basis);

  if (headline == NULL)
    return;

  g_autofree char *of_run = view->headline, *explanation = view->explanation;

  view->headline = headline;
  /* Translators: a sentence without its full stop, and any further sentences. */
  view->explanation = g_strchomp (g_strdup_printf (_ ("%1$s. %2$s"), of_run, explanation != NULL ? explanation : ""));
}

void
pfo_view_give_answer (PfoViewBuilder *builder, const PfoBuckets *buckets, PfoGrouping by, guint run, PfoBasis basis)
{
  PfoView *view = builder->view;
  const PfoMatching *matching = builder->matching;
  const PfoScope *scope = builder->scope;

  view->headline = view->gate != NULL ? pfo_gate_dup_headline (view->gate, matching)
                                      : pfo_result_of_change (matching, buckets, by, run, basis);
  view->explanation = pfo_explain_result (matching, run, basis, view->gate);
  if (view->gate == NULL && builder->request->run == NULL && scope->n_runs > 2)
    lead_with_all_runs (builder, basis);
  if (pfo_history_is_series (scope))
    pfo_view_add_warning (
        view, _ ("Here each run is set against %s alone, which may have been unlucky. History goes by all runs."),
        scope->runs[scope->baseline].name);
  note_outlier (builder, scope->baseline);
  note_outlier (builder, run);
  for (guint i = 0; i < scope->n_runs; i++)
    if (pfo_scope_count_failures (scope, i) > 0)
      json_object_set_int_member (builder->table->runs[i].fields, "failed", pfo_scope_count_failures (scope, i));
}

gboolean
pfo_view_answer_agrees (const PfoViewBuilder *builder, guint run, PfoBasis basis, double factor)
{
  PfoRunChange change = pfo_compare_runs (builder->scope, run, basis);

  return change.verdict != PFO_VERDICT_WITHIN_NOISE && (pfo_run_change_get_main (&change)->delta > 0) == (factor > 1);
}
