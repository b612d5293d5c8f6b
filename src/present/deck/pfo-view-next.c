/* What to do next: the findings, each turned into a step. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/findings/pfo-findings.h"

#define MAX_STEPS 4

typedef enum
{
  STEP_TOLD = 1 << 0,     /* an earlier slide has the finding's figures, so the step goes without its sentence */
  STEP_MEASURES = 1 << 1, /* it mends the measurement, not the program */
} StepFlags;

/* A %s is the function or part that the finding links to. A rule without a line here is shown in its own words. */
typedef struct
{
  const char *rule, *words;
  StepFlags flags;
} Step;

static const Step steps[] = {
  { "dominant-function", N_ ("Make %s faster, or call it less often"), STEP_TOLD },
  { "dominant-library", N_ ("Call %s less often, or try a faster library") },
  { "largest-change", N_ ("Find out what changed in %s"), STEP_TOLD },
  { "overhead", N_ ("Cut the time spent in “%s”") },
  { "scaling", N_ ("Find out why %s does not scale") },
  { "imbalance", N_ ("Spread the work of %s more evenly") },
  { "loop", N_ ("Tune the loop in %s") },
  { "own-code", N_ ("Judge the builds by the program’s own code") },
  { "unoptimised", N_ ("Build with optimisation"), STEP_MEASURES },
  { "doubtful-name", N_ ("Install debug symbols to see what %s really is"), STEP_MEASURES | STEP_TOLD },
  { "unresolved", N_ ("Build with -g, or install debug symbols, to name the raw addresses"),
    STEP_MEASURES | STEP_TOLD },
  { "unlisted", N_ ("Save the whole report, with no limit on the share"), STEP_MEASURES | STEP_TOLD },
  { "lost-samples", N_ ("Record with a larger buffer or a lower frequency"), STEP_MEASURES | STEP_TOLD },
  { "few-samples", N_ ("Record for longer, or at a higher frequency"), STEP_MEASURES | STEP_TOLD },
  { "short-run", N_ ("Measure a longer run"), STEP_MEASURES },
  { "outlier", N_ ("Look into the repeat that stands out"), STEP_MEASURES },
  { "broken-stacks", N_ ("Record whole stacks"), STEP_MEASURES },
  { "harness", N_ ("Measure without the benchmark’s harness"), STEP_MEASURES },
  { "failed", N_ ("Mend the program that failed"), STEP_MEASURES },
};

static const Step *
find_step (const char *rule)
{
  for (guint i = 0; i < G_N_ELEMENTS (steps); i++)
    if (g_str_equal (steps[i].rule, rule))
      return &steps[i];
  return NULL;
}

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

static void
add_finding (const PfoFindings *findings, const PfoFinding *finding, GPtrArray *reasons)
{
  PfoView *view = findings->builder->view;
  const Step *step = find_step (finding->rule);
  g_autofree char *subject = dup_subject (findings, finding->link);

  if (step == NULL || (subject == NULL && strstr (step->words, "%s") != NULL))
    {
      add_step (findings->builder, reasons, finding->sentence, NULL, finding->link);
      return;
    }

  g_autofree char *words = g_strdup_printf (_ (step->words), subject);

  if (view->headline == NULL && (step->flags & STEP_MEASURES))
    pfo_view_set_headline (view, _ ("Mend the measurement before tuning"));
  else if (view->headline == NULL && subject != NULL && strstr (step->words, "%s") != NULL)
    pfo_view_set_headline (view, _ ("Start with %s"), subject);
  add_step (findings->builder, reasons, words, step->flags & STEP_TOLD ? NULL : finding->sentence, finding->link);
  if (step->flags & STEP_TOLD)
    pfo_view_add_note (view, "%s", finding->sentence);
}

/* Where no finding names a place to start, the hottest function that has a name is one. */
static void
add_hottest (const PfoFindings *findings, GPtrArray *reasons)
{
  g_autofree double *weights = pfo_buckets_weigh (findings->buckets[PFO_BY_FUNCTION]);
  guint32 hottest = PFO_NONE;

  for (guint32 group = 0; group < findings->matching->n_groups; group++)
    if (weights[group] > (hottest != PFO_NONE ? weights[hottest] : 0) && pfo_findings_has_name (findings, group))
      hottest = group;
  if (hottest == PFO_NONE)
    return;

  const char *name = pfo_findings_get_name (findings, PFO_BY_FUNCTION, hottest);
  g_autofree char *words = g_strdup_printf (_ (steps[0].words), name);

  add_step (findings->builder, reasons, words, _ ("It is the hottest function that has a name."), NULL);
  if (findings->builder->view->headline == NULL)
    pfo_view_set_headline (findings->builder->view, _ ("Start with %s"), name);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoFindings) findings = pfo_findings_new (builder);
  g_autoptr (GPtrArray) reasons = g_ptr_array_new ();
  const PfoScope *scope = builder->scope;
  gboolean lacks_repeats = scope->n_runs > 1 && scope->runs[scope->baseline].n_repeats < 2;
  PfoTable *table = builder->table;

  for (guint i = 0; i < findings->all->len && table->n_rows + lacks_repeats < MAX_STEPS; i++)
    add_finding (findings, g_ptr_array_index (findings->all, i), reasons);
  if (table->n_rows + 1 < MAX_STEPS && pfo_findings_get (findings, steps[0].rule, NULL) == NULL
      && pfo_findings_get (findings, "doubtful-name", NULL) == NULL)
    add_hottest (findings, reasons);
  if (lacks_repeats)
    add_step (builder, reasons, _ ("Repeat each run, to tell a change from noise"),
              _ ("“perfolio-cli record --repeat 5” records them in turns."), NULL);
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
