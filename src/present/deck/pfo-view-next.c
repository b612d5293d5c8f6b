/* What to do next: the findings, each turned into a step. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/deck/pfo-deck-steps.h"
#include "present/findings/pfo-findings.h"
#include "present/wording/pfo-match-remarks.h"
#include "symbols/pfo-category.h"

#define MAX_STEPS 4
#define HOTTEST_RULE "dominant-function"

static char *
dup_subject (const PfoFindings *findings, const PfoRequest *link)
{
  guint32 group = pfo_matching_find_key (findings->matching, link->selection);
  const char *key = link->within != NULL ? link->within : link->selection;
  PfoGrouping by = pfo_key_get_grouping (key);

  if (group != PFO_NONE)
    return pfo_name_dup_short (findings->matching->groups[group].name);
  if (by == PFO_BY_FUNCTION || by > PFO_BY_CATEGORY)
    return NULL;

  guint32 bucket = pfo_buckets_find_key (findings->matching, findings->buckets[by], by, key);

  return bucket != PFO_NONE ? g_strdup (pfo_findings_get_name (findings, by, bucket)) : NULL;
}

static void
add_step (PfoViewBuilder *builder, GPtrArray *reasons, const char *words, const char *reason, const PfoRequest *link)
{
  PfoTable *table = builder->table;

  for (guint32 row = 0; row < table->n_rows; row++)
    if (g_str_equal (table->rows[row].name, words))
      return;
  pfo_table_add_row (table, PFO_ROW_FINDING, PFO_NO_ROW, pfo_table_intern (table, words));
  g_ptr_array_add (reasons, reason != NULL ? (gpointer) pfo_table_intern (table, reason) : NULL);
  g_ptr_array_add (builder->view->links, link != NULL ? pfo_request_copy (link) : NULL);
}

/* The first step gives the slide its title. */
static void
conclude (PfoView *view, const PfoDeckStep *step, const char *subject)
{
  if (view->headline != NULL)
    return;
  if (step != NULL && (step->flags & PFO_STEP_MEASURES))
    view->headline = g_strdup (_ ("Mend the measurement before tuning"));
  else if (step != NULL && step->title != NULL)
    view->headline = g_strdup (_ (step->title));
  else if (subject != NULL)
    pfo_view_set_headline (view, _ ("Start with %s"), subject);
  else
    view->headline = g_strdup (_ ("Start with what has most at stake"));
}

/* Whether the user can edit the function, and not only call it. */
static gboolean
is_own (const PfoFindings *findings, guint32 group)
{
  const char *category = pfo_findings_get_category (findings, group);

  return g_str_equal (category, PFO_CATEGORY_APPLICATION) || g_str_equal (category, PFO_CATEGORY_UNKNOWN);
}

/* The waterfall has given the figures of the function that changed most. Returns NULL for any other finding. */
static char *
dup_cause_of_change (const PfoFindings *findings, const PfoFinding *finding, guint32 group)
{
  if (!finding->is_answer || findings->is_series || group == PFO_NONE || finding->run != findings->chosen)
    return NULL;

  char *remark = pfo_match_dup_sentence (findings->matching, group, finding->run);

  return remark != NULL ? remark : g_strdup (_ ("It is the largest change that can be laid to one function."));
}

static gboolean
has_step (const PfoFindings *findings, guint32 group)
{
  const GPtrArray *links = findings->builder->view->links;

  for (guint i = 0; i < links->len; i++)
    if (links->pdata[i] != NULL
        && pfo_matching_find_key (findings->matching, ((const PfoRequest *) links->pdata[i])->selection) == group)
      return TRUE;
  return FALSE;
}

static gboolean
is_gain (const PfoFindings *findings, const PfoFinding *finding, guint32 group)
{
  if (group == PFO_NONE || findings->basis == PFO_BASIS_SHARE || !g_str_equal (finding->rule, "largest-change"))
    return FALSE;

  const PfoBuckets *functions = findings->buckets[PFO_BY_FUNCTION];
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, findings->scope->baseline, findings->basis);
  g_autoptr (PfoCosts) after = pfo_costs_new (functions, finding->run, findings->basis);

  return fmax (after->means[group], 0) < before->means[group];
}

static void
add_finding (const PfoFindings *findings, const PfoFinding *finding, GPtrArray *reasons)
{
  PfoView *view = findings->builder->view;
  guint32 group = pfo_matching_find_key (findings->matching, finding->link->selection);
  g_autofree char *subject = dup_subject (findings, finding->link);
  const PfoDeckStep *step = pfo_deck_step_find (is_gain (findings, finding, group) ? "largest-gain" : finding->rule,
                                                finding->topic, subject != NULL);
  gboolean is_hottest = g_str_equal (finding->rule, HOTTEST_RULE) && group != PFO_NONE;
  gboolean is_foreign = is_hottest && !is_own (findings, group);

  /* No program calls the kernel's functions by name, and its overhead has a step of its own. */
  if (is_hottest
      && (has_step (findings, group) || g_str_equal (pfo_findings_get_category (findings, group), PFO_CATEGORY_KERNEL)))
    return;
  conclude (view, step, subject);
  if (step == NULL)
    {
      add_step (findings->builder, reasons, finding->sentence, NULL, finding->link);
      return;
    }

  g_autofree char *words = g_strdup_printf (is_foreign ? _ ("Call %s less often") : _ (step->words), subject);
  g_autofree char *why = step->why != NULL ? g_strdup (_ (step->why)) : dup_cause_of_change (findings, finding, group);

  add_step (findings->builder, reasons, words, why != NULL ? why : finding->sentence, finding->link);
  if (why != NULL)
    pfo_view_add_note (view, "%s", finding->sentence);
}

static void
add_findings (const PfoFindings *findings, gboolean minor_ones, guint most, GPtrArray *reasons)
{
  for (guint i = 0; i < findings->all->len && reasons->len < most; i++)
    {
      const PfoFinding *finding = g_ptr_array_index (findings->all, i);
      const PfoDeckStep *step = pfo_deck_step_find (finding->rule, finding->topic, TRUE);

      if ((step != NULL && (step->flags & PFO_STEP_MINOR)) == minor_ones)
        add_finding (findings, finding, reasons);
    }
}

/* Where no finding names a place to start, the hottest of the program's own functions is one. */
static void
add_hottest (const PfoFindings *findings, GPtrArray *reasons)
{
  g_autofree double *weights = pfo_buckets_weigh (findings->buckets[PFO_BY_FUNCTION]);
  guint32 hottest = PFO_NONE;

  for (guint32 group = 0; group < findings->matching->n_groups; group++)
    if (weights[group] > (hottest != PFO_NONE ? weights[hottest] : 0) && pfo_findings_has_name (findings, group)
        && is_own (findings, group))
      hottest = group;
  if (hottest == PFO_NONE || has_step (findings, hottest))
    return;

  const char *name = pfo_findings_get_name (findings, PFO_BY_FUNCTION, hottest);
  g_autofree char *words = g_strdup_printf (_ (pfo_deck_step_find (HOTTEST_RULE, NULL, TRUE)->words), name);

  add_step (findings->builder, reasons, words, _ ("It is the hottest of the program’s own functions."), NULL);
  conclude (findings->builder->view, NULL, name);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoFindings) findings = pfo_findings_new (builder);
  g_autoptr (GPtrArray) reasons = g_ptr_array_new ();
  const PfoScope *scope = builder->scope;
  gboolean lacks_repeats = scope->n_runs > 1 && scope->runs[scope->baseline].n_repeats < 2;
  PfoTable *table = builder->table;

  add_findings (findings, FALSE, MAX_STEPS - lacks_repeats, reasons);
  if (table->n_rows + 1 < MAX_STEPS && pfo_findings_get (findings, HOTTEST_RULE, NULL) == NULL
      && pfo_findings_get (findings, "doubtful-name", NULL) == NULL)
    add_hottest (findings, reasons);
  add_findings (findings, TRUE, MAX_STEPS - lacks_repeats, reasons);
  if (scope->n_runs > 1)
    pfo_view_set_basis_of_changes (builder, findings->basis, FALSE);
  if (lacks_repeats)
    add_step (builder, reasons, _ ("Repeat each run, to tell a change from noise"),
              _ ("“perfolio-cli record --repeat 5” records them in turns."), NULL);
  if (scope->n_runs == 1 && table->n_rows > 0 && table->n_rows < MAX_STEPS)
    add_step (builder, reasons, _ ("Measure each change against this build"),
              _ ("“perfolio-cli record --repeat 5 -o both.perfolio -- OLD ::: NEW” tells a gain from noise."), NULL);
  pfo_table_add_column (table, "name", _ ("Step"), PFO_NO_RUN, PFO_UNIT_NAME, 0);

  PfoTableColumn *column = pfo_table_add_column (table, "reason", _ ("Reason"), PFO_NO_RUN, PFO_UNIT_TEXT, 0);

  for (guint row = 0; row < reasons->len; row++)
    column->texts[row] = g_ptr_array_index (reasons, row);
  return TRUE;
}

const PfoViewType pfo_next_view = {
  .name = "next",
  .title = N_ ("What to do next"),
  .flags = PFO_VIEW_SENTENCES,
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .deck = { PFO_DECK_PART_NEXT, 0, PFO_DECK_ONLY_TO_SHOW },
};
