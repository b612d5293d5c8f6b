/* What changed against the baseline. */
#include "present/findings/pfo-findings.h"

#include <glib/gi18n.h>

#include "analysis/calltree/pfo-call-changes.h"
#include "analysis/match/pfo-sort.h"
#include "present/costs/pfo-cost-table.h"
#include "present/findings/pfo-find-moved.h"
#include "present/source/pfo-source-words.h"
#include "present/views/pfo-views.h"
#include "present/wording/pfo-match-remarks.h"
#include "symbols/pfo-category.h"

/* In percent of a run. */
#define LEAST_CHANGE 1
/* A category is the news where it changed by this many times more than any function. */
#define SPREAD_FACTOR 2
/* Further changes are named down to this part of the largest. */
#define LEAST_NEXT 0.25
#define MAX_NEXT 2

typedef struct
{
  guint32 bucket;
  PfoChange change;
} Row;

/* The largest changes of one run. */
typedef struct
{
  guint run;
  double stake;
  PfoGrouping by; /* of the first row; the others are functions */
  Row rows[MAX_NEXT + 1];
  guint n_rows;
  gboolean is_quiet; /* every function with a sizeable change was tested, and is within noise */
} Largest;

static gboolean
is_application (const char *category)
{
  return g_str_equal (category, PFO_CATEGORY_APPLICATION);
}

/* Lists the changes that are no noise, the largest first. */
static guint
list_changes (const PfoPair *pair, const guint8 *left_out, Row *rows, guint most)
{
  guint n_buckets = pair->after->buckets->n, n = 0;
  double least = LEAST_CHANGE / 100.0 * MAX (pair->before->total, pair->after->total);
  g_autofree double *sizes = pfo_absent_new (n_buckets);
  g_autoptr (GArray) ranks = NULL;

  for (guint32 b = 0; b < n_buckets; b++)
    {
      double size = fabs (fmax (pair->after->means[b], 0) - fmax (pair->before->means[b], 0));

      if (size >= least && size > 0 && !left_out[b])
        sizes[b] = size;
    }
  ranks = pfo_rank (sizes, n_buckets);
  for (guint i = 0; i < ranks->len && n < most; i++)
    {
      Row row = { g_array_index (ranks, guint32, i), pfo_pair_compare (pair, g_array_index (ranks, guint32, i)) };

      if (row.change.verdict != PFO_VERDICT_WITHIN_NOISE && row.change.verdict != PFO_VERDICT_WITH_RUN)
        rows[n++] = row;
    }
  return n;
}

static Largest
find_largest (const PfoFindings *findings, const PfoPair *functions, const PfoPair *categories, guint8 *explained)
{
  const GPtrArray *names = findings->buckets[PFO_BY_CATEGORY]->names;
  g_autofree guint8 *is_vague = g_new (guint8, names->len + 1);
  Largest largest = { functions->after->run, 0, PFO_BY_FUNCTION };
  Row category;

  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    explained[g] |= !pfo_findings_has_name (findings, g);
  for (guint c = 0; c < names->len; c++)
    is_vague[c] = is_application (names->pdata[c]) || g_str_equal (names->pdata[c], PFO_CATEGORY_UNKNOWN);
  largest.n_rows = list_changes (functions, explained, largest.rows, MAX_NEXT + 1);
  if (list_changes (categories, is_vague, &category, 1) > 0
      && fabs (category.change.delta) > SPREAD_FACTOR * fabs (largest.rows[0].change.delta))
    largest = (Largest){ largest.run, 0, PFO_BY_CATEGORY, { category }, 1 };
  largest.stake = fabs (largest.rows[0].change.delta) / MAX (functions->before->total, functions->after->total) * 100;
  return largest;
}

static gboolean
is_quiet (const PfoPair *pair)
{
  double least = LEAST_CHANGE / 100.0 * MAX (pair->before->total, pair->after->total);

  for (guint32 g = 0; pair->is_tested && g < pair->after->buckets->n; g++)
    if (fabs (fmax (pair->after->means[g], 0) - fmax (pair->before->means[g], 0)) >= least
        && pfo_pair_compare (pair, g).verdict != PFO_VERDICT_WITHIN_NOISE)
      return FALSE;
  return pair->is_tested && pair->after->buckets->n > 0;
}

static Largest
find_in_run (PfoFindings *findings, PfoCosts *const *baseline, guint run)
{
  g_autoptr (PfoCosts) of_functions = pfo_costs_new (findings->buckets[PFO_BY_FUNCTION], run, findings->basis);
  g_autoptr (PfoCosts) of_categories = pfo_costs_new (findings->buckets[PFO_BY_CATEGORY], run, findings->basis);
  g_autofree guint8 *explained = g_new0 (guint8, findings->matching->n_groups + 1);
  g_auto (PfoPair) functions = { 0 };
  PfoPair categories;
  Largest largest;

  pfo_pair_init (&functions, findings->scope, findings->basis, baseline[0], of_functions, findings->matching->n_groups);
  /* Categories share the drift that the functions show. */
  categories = functions;
  categories.before = baseline[1];
  categories.after = of_categories;
  pfo_find_moved_in_pair (findings, &functions, &categories, explained);
  largest = find_largest (findings, &functions, &categories, explained);
  largest.is_quiet = is_quiet (&functions);
  return largest;
}

static void
say_size (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  const PfoChange *change = &largest->rows[0].change;
  const char *name = pfo_findings_get_name (findings, largest->by, largest->rows[0].bucket);
  const char *run = pfo_findings_get_run_name (findings, finding->run);
  const char *baseline = pfo_findings_get_run_name (findings, findings->scope->baseline);
  /* Translators: stands for a function's name in "The largest change is …". */
  g_autofree char *subject =
      largest->by == PFO_BY_CATEGORY ? g_strdup_printf (_ ("spread over the category %s"), name) : g_strdup (name);

  if (isnan (change->percent))
    /* Translators: a function, its cost, the run that lists it, the run that does not. */
    pfo_finding_say (finding, _ ("The largest change is %s, which takes %s in %s and is not seen in %s."), subject,
                     pfo_findings_format (findings, change->delta, pfo_basis_get_unit (findings->basis)).text,
                     change->delta > 0 ? run : baseline, change->delta > 0 ? baseline : run);
  else
    /* Translators: a function, a difference, a percentage, two runs. */
    pfo_finding_say (finding,
                     change->delta > 0 ? _ ("The largest change is %s, which takes %s (%s) more in %s than in %s.")
                                       : _ ("The largest change is %s, which takes %s (%s) less in %s than in %s."),
                     subject,
                     pfo_findings_format (findings, change->delta, pfo_basis_get_change_unit (findings->basis)).text,
                     pfo_percent (fabs (change->percent)), run, baseline);
  pfo_finding_say (finding, "%s",
                   change->verdict != PFO_VERDICT_UNTESTED ? _ ("The repeats put it beyond noise.")
                   : findings->scope->runs[finding->run].n_repeats > 1
                           && findings->scope->runs[findings->scope->baseline].n_repeats > 1
                       ? _ ("A program failed, so this is untested.")
                       : _ ("Without repeats this is untested."));
}

/* The author can change the calls of a library, and not the library. */
static void
say_caller (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  const PfoMatching *matching = findings->matching;
  g_autofree guint8 *changed = g_new (guint8, matching->n_groups + 1);
  g_autofree guint8 *is_own = g_new (guint8, matching->n_groups + 1);
  guint32 caller;

  for (guint32 g = 0; g < matching->n_groups; g++)
    {
      changed[g] = pfo_buckets_of_group (findings->buckets[largest->by], matching, g) == largest->rows[0].bucket;
      is_own[g] = is_application (pfo_findings_get_category (findings, g)) && pfo_findings_has_name (findings, g);
    }
  caller = pfo_find_caller_of_change (matching, largest->run, findings->basis, changed, is_own, findings->builder->job);
  if (caller != PFO_NONE)
    pfo_finding_say (finding, _ ("Most of that change arises under %s."),
                     pfo_findings_get_name (findings, PFO_BY_FUNCTION, caller));
}

static void
say_cause (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  const PfoMatching *matching = findings->matching;
  guint32 group = largest->rows[0].bucket;
  gboolean is_same =
      pfo_matching_compare_code (matching, group, findings->scope->baseline, largest->run) == PFO_CODE_SAME;
  const char *category = pfo_findings_get_category (findings, group);
  /* An unchanged library has no line to blame. */
  gboolean is_foreign = !is_application (category) && (is_same || g_str_equal (category, PFO_CATEGORY_KERNEL));
  g_autofree char *remark = pfo_match_dup_sentence (matching, group, largest->run);

  if (!is_foreign)
    pfo_finding_name_line (findings, finding, group);
  if (remark != NULL)
    pfo_finding_say (finding, "%s", remark);
  if (is_same && !is_foreign)
    pfo_finding_say (
        finding, "%s",
        _ ("Its instructions are the same in both builds, so look at its callers, its data or its alignment."));
  if (is_same || !is_application (category))
    say_caller (findings, finding, largest);
}

static void
say_next (const PfoFindings *findings, PfoFinding *finding, const Largest *largest)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (const Row *row = largest->rows + 1; row < largest->rows + largest->n_rows; row++)
    if (fabs (row->change.delta) >= LEAST_NEXT * fabs (largest->rows[0].change.delta))
      g_string_append_printf (list, "%s%s (%s)", list->len > 0 ? ", " : "",
                              pfo_findings_get_name (findings, PFO_BY_FUNCTION, row->bucket),
                              pfo_format_with (row->change.delta, pfo_basis_get_change_unit (findings->basis),
                                               .step = findings->scope->time_step, .is_brief = TRUE, .is_signed = TRUE)
                                  .text);
  if (list->len > 0)
    /* Translators: a list such as "parse (+12 ms), sort (−9 ms)". */
    pfo_finding_say (finding, _ ("Next in size: %s."), list->str);
}

static void
tell (PfoFindings *findings, const Largest *largest)
{
  PfoFinding *finding = pfo_findings_offer (findings, "largest-change", NULL, largest->run, largest->stake, 0);

  finding->is_answer = TRUE;
  say_size (findings, finding, largest);
  if (largest->by == PFO_BY_CATEGORY)
    {
      pfo_request_set_view (finding->link, &pfo_compare_view);
      finding->link->by = PFO_BY_CATEGORY;
      say_caller (findings, finding, largest);
      return;
    }
  pfo_finding_link (findings, finding, &pfo_compare_view, PFO_BY_FUNCTION, largest->rows[0].bucket);
  say_cause (findings, finding, largest);
  say_next (findings, finding, largest);
}

static void
tell_of_none (PfoFindings *findings, guint run)
{
  PfoFinding *finding = pfo_findings_offer (findings, "no-change", NULL, run, 0, 0);

  finding->is_answer = TRUE;
  /* Translators: a run. */
  pfo_finding_say (finding,
                   _ ("Against %s, no function’s change is both beyond noise and as large as %u%% of the run. More "
                      "repeats would show smaller changes."),
                   pfo_findings_get_run_name (findings, findings->scope->baseline), LEAST_CHANGE);
  pfo_request_set_view (finding->link, &pfo_compare_view);
}

void
pfo_find_change (PfoFindings *findings)
{
  const PfoScope *scope = findings->scope;
  Largest largest = { 0 };
  gboolean are_quiet = TRUE;

  if (scope->n_runs < 2 || findings->is_series)
    return;

  g_autoptr (PfoCosts) functions = pfo_costs_new (findings->buckets[PFO_BY_FUNCTION], scope->baseline, findings->basis);
  g_autoptr (PfoCosts) categories =
      pfo_costs_new (findings->buckets[PFO_BY_CATEGORY], scope->baseline, findings->basis);
  PfoCosts *const baseline[] = { functions, categories };

  for (guint run = 0; run < scope->n_runs && pfo_job_check (findings->builder->job, NULL); run++)
    if (run != scope->baseline)
      {
        Largest own = find_in_run (findings, baseline, run);

        largest = own.stake > largest.stake ? own : largest;
        are_quiet &= own.is_quiet;
      }
  if (largest.n_rows > 0)
    tell (findings, &largest);
  else if (are_quiet)
    tell_of_none (findings, scope->baseline == 0 ? 1 : 0);
}
