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
#define LEAST_PART 0.2 /* of a gain that is added up with others */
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

/* Percent of the run in what the loop calls. Without whole stacks that is not recorded, but a mathematical function
 * shows under a name like its own: exp as __ieee754_exp_fma. */
static double
guess_callee_share (const PfoFindings *findings, guint run, const PfoIssue *call)
{
  g_autofree double *shares = pfo_buckets_mean (findings->buckets[PFO_BY_FUNCTION], run, PFO_ROLE_SHARE);
  double share = 0;

  for (guint32 group = 0; shares != NULL && group < findings->matching->n_groups; group++)
    if (shares[group] > 0 && g_strcmp0 (pfo_findings_get_category (findings, group), PFO_CATEGORY_MATH) == 0)
      {
        g_auto (GStrv) words = g_strsplit_set (findings->matching->groups[group].name, "_@.", -1);

        share += g_strv_contains ((const char *const *) words, call->whole.subject) ? shares[group] : 0;
      }
  return share;
}

static PfoFinding *
offer_loop (PfoFindings *findings, const PfoLoopAdvice *advice, guint run, guint32 id, double stake)
{
  PfoFinding *finding =
      pfo_findings_offer (findings, "loop", pfo_table_printf (findings->builder->table, "%u", id), run, stake, 0);
  g_autofree char *heading = pfo_loop_dup_heading (advice, findings->matching, run, id);
  g_autofree char *text = pfo_issue_dup_text (pfo_loop_facts_issue (pfo_loop_facts (advice, run, id), 0));

  pfo_finding_say (finding, "%s %s", heading, text);
  link_loop (findings, finding, advice, id);
  return finding;
}

static void
say_remedy (PfoFinding *finding, const PfoLoopFacts *facts, double gain)
{
  g_autofree char *remedy = pfo_issue_dup_remedy (facts, pfo_loop_facts_issue (facts, 0));

  if (remedy != NULL)
    pfo_finding_say (finding, "%s", remedy);
  if (!isnan (gain))
    pfo_finding_say (finding, _ ("That saves at most %s of the run."), pfo_percent (gain));
}

/* A call to the program's own function is how most code looks, and no news. */
static void
find_costly_call (PfoFindings *findings, const PfoLoopAdvice *advice, guint run, const GArray *ids)
{
  g_autoptr (GHashTable) callees = g_hash_table_new (g_str_hash, g_str_equal);
  guint32 best = PFO_NONE;
  double most = LEAST_SHARE, guessed = 0;
  PfoFinding *finding;

  for (guint i = 0; i < ids->len; i++)
    {
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, g_array_index (ids, guint32, i));
      const PfoIssue *call = pfo_loop_facts_issue (facts, 0);
      double guess, stake;

      if (call->whole.kind != PFO_ADVICE_CALL || !pfo_call_has_known_cure (call))
        continue;
      guess = g_hash_table_add (callees, (gpointer) call->whole.subject) && !(call->whole.figure >= 1)
                  ? guess_callee_share (findings, run, call)
                  : 0;
      if (fmax (call->whole.figure, guess) >= LEAST_GAIN && (stake = pfo_loop_facts_get_reach (facts) + guess) >= most)
        best = g_array_index (ids, guint32, i), most = stake, guessed = guess;
    }
  if (best == PFO_NONE)
    return;
  finding = offer_loop (findings, advice, run, best, MIN (most, 100));
  if (guessed >= 1)
    /* Translators: it follows "It calls exp." */
    pfo_finding_say (finding, _ ("That function takes another %s of the run, probably for this loop."),
                     pfo_percent (guessed));
  say_remedy (finding, pfo_loop_facts (advice, run, best), NAN);
}

/* Says nothing of branches alone, which most code has. Takes the loops that it names out of `ids`. */
static void
find_single_loops (PfoFindings *findings, const PfoLoopAdvice *advice, guint run, GArray *ids)
{
  guint room = findings->scope->n_runs > 1 ? 1 : MAX_LOOPS;

  for (guint i = 0; i < ids->len && room > 0; i++)
    {
      guint32 id = g_array_index (ids, guint32, i);
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, id);
      PfoAdviceKind kind = pfo_loop_facts_issue (facts, 0)->whole.kind;

      if (kind == PFO_ADVICE_CALL || kind == PFO_ADVICE_BRANCHES
          || !(isnan (facts->gain) ? facts->own_share >= LEAST_SHARE : facts->gain >= LEAST_GAIN))
        continue;
      say_remedy (offer_loop (findings, advice, run, id, isnan (facts->gain) ? facts->own_share : facts->gain), facts,
                  facts->gain);
      g_array_remove_index (ids, i--);
      room--;
    }
}

/* Many programs have no loop that stands out, but a dozen that one compiler flag would cure. */
static void
find_scalar_loops (PfoFindings *findings, const PfoLoopAdvice *advice, guint run, const GArray *ids)
{
  g_autofree char *phrase = NULL;
  double share = 0, gain = 0;
  guint32 first = PFO_NONE;
  guint count = 0;
  PfoFinding *finding;

  for (guint i = 0; i < ids->len; i++)
    {
      const PfoLoopFacts *facts = pfo_loop_facts (advice, run, g_array_index (ids, guint32, i));
      const PfoAdvice *issue = &pfo_loop_facts_issue (facts, 0)->whole;

      if (issue->kind != PFO_ADVICE_SCALAR || !facts->is_innermost || !(facts->gain >= LEAST_PART))
        continue;
      first = count++ == 0 ? g_array_index (ids, guint32, i) : first;
      share += facts->own_share;
      gain += facts->gain;
    }
  if (count < 2 || (finding = pfo_findings_offer (findings, "scalar-loops", NULL, run, gain, LEAST_GAIN)) == NULL)
    return;
  phrase = pfo_loop_dup_phrase (pfo_loop_facts (advice, run, first), findings->matching,
                                pfo_loop_group (advice->loops, first)->group, FALSE);
  /* Translators: a count, a percentage, a run, a percentage, "the loop at grid.c:40 in relax". */
  pfo_finding_say (
      finding,
      ngettext ("%u smaller loop takes %s of %s and is not vectorised; vectors would save at most %s. Start with %s.",
                "%u smaller loops take %s of %s together and are not vectorised; vectors would save at most %s. Start "
                "with %s.",
                count),
      count, pfo_percent (share), pfo_findings_get_run_name (findings, run), pfo_percent (gain), phrase);
  say_remedy (finding, pfo_loop_facts (advice, run, first), NAN);
  link_loop (findings, finding, advice, first);
}

static void
find_slow_loops (PfoFindings *findings, const PfoLoopAdvice *advice)
{
  guint run = pfo_scope_choose_advised_run (findings->scope, findings->builder->request->run);
  g_autoptr (GArray) ids = pfo_loop_advice_rank (advice, run, findings->matching, findings->buckets[PFO_BY_CATEGORY]);

  find_single_loops (findings, advice, run, ids);
  find_costly_call (findings, advice, run, ids);
  if (findings->scope->n_runs == 1)
    find_scalar_loops (findings, advice, run, ids);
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
