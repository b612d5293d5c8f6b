/* The loops that are worth tuning, and those whose code changed between builds. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "present/advice/pfo-advice-notes.h"
#include "present/advice/pfo-advice-wording.h"
#include "present/costs/pfo-cost-table.h"
#include "present/views/pfo-views.h"
#include "symbols/pfo-category.h"

/* In percent of a run. */
#define LEAST_GAIN 4
#define LEAST_SHARE 10 /* of a loop whose issues have no ceiling */
#define LEAST_CHANGE 2
/* Of one run; beside a comparison there is room for one. */
#define MAX_LOOPS 3

static void
link_loop (const PfoFindings *findings, PfoFinding *finding, const PfoLoopAdvice *advice, guint32 id)
{
  const PfoLoop *loop = pfo_loop_facts (advice, finding->run, id)->loop;
  g_autofree char *key = pfo_loop_dup_key (advice->loops, findings->matching, id);

  pfo_request_set_view (finding->link, &pfo_loops_view);
  pfo_request_set (&finding->link->selection, key);
  finding->file = loop->file;
  finding->line = loop->line;
}

/* Advice on a loop of the C library or of MPI is of no use to their user. */
static gboolean
can_be_changed (const PfoFindings *findings, const PfoLoopFacts *facts, guint32 group)
{
  const char *category = pfo_findings_get_category (findings, group);

  return g_strcmp0 (category, PFO_CATEGORY_APPLICATION) == 0
         || (g_strcmp0 (category, PFO_CATEGORY_LIBRARY) == 0 && facts->loop->file != NULL);
}

/* Branches alone, or a call to the program's own function, are how most code looks, and no news. */
static gboolean
is_worth_saying (const PfoLoopFacts *facts, const PfoIssue *issue)
{
  if (!isnan (facts->gain))
    return facts->gain >= LEAST_GAIN;
  if (issue->whole.kind == PFO_ADVICE_CALL)
    return pfo_call_has_known_cure (issue) && pfo_loop_facts_get_reach (facts) >= LEAST_SHARE;
  return issue->whole.kind != PFO_ADVICE_BRANCHES && facts->own_share >= LEAST_SHARE;
}

static void
find_slow_loops (PfoFindings *findings, const PfoLoopAdvice *advice)
{
  guint run = pfo_scope_choose_advised_run (findings->scope, findings->builder->request->run);
  guint room = findings->scope->n_runs > 1 ? 1 : MAX_LOOPS;
  g_autoptr (GArray) ranks = pfo_loop_advice_rank (advice, run);

  for (guint i = 0; i < ranks->len && room > 0; i++)
    {
      guint32 id = g_array_index (ranks, guint32, i);
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);
      const PfoIssue *issue = pfo_loop_facts_issue (facts, 0);
      g_autofree char *heading = NULL, *text = NULL, *remedy = NULL;
      PfoFinding *finding;

      if (!is_worth_saying (facts, issue)
          || !can_be_changed (findings, facts, pfo_loop_group (advice->loops, id)->group))
        continue;
      finding = pfo_findings_offer (findings, "loop", pfo_table_printf (findings->builder->table, "%u", id), run,
                                    isnan (facts->gain) ? pfo_loop_facts_get_reach (facts) : facts->gain, 0);
      heading = pfo_loop_dup_heading (advice, findings->matching, run, id);
      text = pfo_issue_dup_text (issue);
      pfo_finding_say (finding, "%s %s", heading, text);
      if ((remedy = pfo_issue_dup_remedy (facts, issue)) != NULL)
        pfo_finding_say (finding, "%s", remedy);
      if (!isnan (facts->gain))
        pfo_finding_say (finding, _ ("That saves at most %s of the run."), pfo_percent (facts->gain));
      link_loop (findings, finding, advice, id);
      room--;
    }
}

/* What a loop's own code costs in the basis of changes. */
static double
get_cost (const PfoFindings *findings, const PfoLoopAdvice *advice, guint run, guint32 id)
{
  const PfoScopeRun *figures = &findings->scope->runs[run];
  double whole = findings->basis == PFO_BASIS_SECONDS  ? figures->seconds
                 : findings->basis == PFO_BASIS_EVENTS ? figures->event_count
                                                       : 100;

  return id != PFO_NONE ? whole * pfo_loop_facts (advice, run, id)->own_share / 100 : whole;
}

static void
find_vectorised (PfoFindings *findings, const PfoLoopAdvice *advice, guint run)
{
  guint baseline = findings->scope->baseline, n_changed = 0;
  PfoUnit unit = pfo_basis_get_unit (findings->basis);
  g_autofree char *phrase = NULL, *was = NULL, *is = NULL;
  guint32 largest = PFO_NONE;
  double stake = 0;
  PfoFinding *finding;

  for (guint32 id = 0; id < advice->n_loops; id++)
    {
      double change = fabs (get_cost (findings, advice, run, id) - get_cost (findings, advice, baseline, id)) * 100
                      / get_cost (findings, advice, baseline, PFO_NONE);

      if (!pfo_loop_vectors_differ (pfo_loop_facts (advice, baseline, id), pfo_loop_facts (advice, run, id))
          || !(change >= LEAST_CHANGE))
        continue;
      n_changed++;
      if (change > stake)
        stake = change, largest = id;
    }
  if ((finding = pfo_findings_offer (findings, "vectorisation", NULL, run, MIN (stake, 100), LEAST_CHANGE)) == NULL)
    return;
  phrase = pfo_loop_dup_phrase (pfo_loop_facts (advice, run, largest), findings->matching,
                                pfo_loop_group (advice->loops, largest)->group, FALSE);
  was = pfo_loop_dup_vector_use (pfo_loop_facts (advice, baseline, largest));
  is = pfo_loop_dup_vector_use (pfo_loop_facts (advice, run, largest));
  /* Translators: a run; "the loop at grid.c:40 in relax"; twice "scalar", "256 bits wide" or the like; two costs. */
  pfo_finding_say (finding, _ ("Vectorisation changed in %s: %s is now %s, was %s, and takes %s instead of %s."),
                   pfo_findings_get_run_name (findings, run), phrase, is, was,
                   pfo_findings_format (findings, get_cost (findings, advice, run, largest), unit).text,
                   pfo_findings_format (findings, get_cost (findings, advice, baseline, largest), unit).text);
  if (n_changed > 1)
    pfo_finding_say (
        finding, ngettext ("It also changed in %u other loop.", "It also changed in %u other loops.", n_changed - 1),
        n_changed - 1);
  link_loop (findings, finding, advice, largest);
}

void
pfo_find_loops (PfoFindings *findings)
{
  g_autoptr (PfoLoopMatching) loops = pfo_loop_matching_new (findings->matching);
  g_autoptr (PfoLoopAdvice) advice = pfo_loop_advice_new (loops);

  find_slow_loops (findings, advice);
  for (guint run = 0; !findings->is_series && run < findings->scope->n_runs; run++)
    if (run != findings->scope->baseline)
      find_vectorised (findings, advice, run);
}
