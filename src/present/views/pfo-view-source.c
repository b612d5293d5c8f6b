/* One function's source, with the versions of the runs aligned. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/lines/pfo-line-subject.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/source/pfo-line-table.h"
#include "present/source/pfo-source-lister.h"
#include "present/source/pfo-source-words.h"

/* A function is rewritten where less than this part of its lines is left, of at least so many. */
#define REWRITTEN_PART 0.33
#define LEAST_REWRITTEN_LINES 6
/* Of more runs than this, only the two that are shown are compared. */
#define MAX_TESTED_RUNS 32

typedef struct
{
  PfoViewBuilder *builder;
  const PfoScope *scope;
  PfoBasis basis;
  PfoLineSubject subject;
  const PfoLineCosts *costs;
  const PfoLineTest *test;
  const PfoSourceListing *listing;
} Page;

static gboolean
choose_subject (Page *page, GError **error)
{
  const PfoRequest *request = page->builder->request;
  const PfoMatching *matching = page->builder->matching;
  g_auto (PfoRowKey) key = pfo_row_key_parse (request->selection);
  PfoLineSubject *subject = &page->subject;

  subject->group = request->function != NULL    ? pfo_matching_find_name (matching, request->function)
                   : request->selection != NULL ? pfo_matching_find_key (matching, request->selection)
                                                : PFO_NONE;
  subject->after = pfo_scope_find_run (page->scope, request->run);
  subject->before = pfo_scope_find_run (page->scope, request->against);
  if (subject->before == PFO_NONE)
    subject->before = page->scope->baseline;
  if (subject->group == PFO_NONE && request->function != NULL)
    pfo_view_refuse_subject (page->builder, "", error);
  else if (!pfo_line_subject_complete (subject, matching, page->basis, key.kind == PFO_ROW_FILE ? key.name : NULL))
    pfo_line_table_refuse (error);
  else
    return TRUE;
  return FALSE;
}

/* The columns that Compare has, for the lines that have a cost. */
static void
add_changes (const Page *page, const guint32 *row_of, guint run)
{
  PfoTable *table = page->builder->table;
  PfoColumnFlags flags = PFO_COLUMN_CHANGE | (run != page->subject.after ? PFO_COLUMN_HIDDEN : 0);
  PfoUnit unit = pfo_basis_get_change_unit (page->basis);
  PfoTableColumn *delta =
      pfo_table_add_column (table, "delta", _ ("Change"), (int) run, unit, flags | PFO_COLUMN_SIGNED);
  PfoTableColumn *verdict =
      pfo_table_add_column (table, "verdict", _ ("Verdict"), (int) run, PFO_UNIT_VERDICT, flags | PFO_COLUMN_HIDDEN);
  PfoColumnFlags bound = flags | PFO_COLUMN_SIGNED | PFO_COLUMN_HIDDEN;
  PfoTableColumn *percent = pfo_table_add_column (table, "percent", _ ("Relative"), (int) run, PFO_UNIT_PERCENT, bound);
  PfoTableColumn *low =
      pfo_table_add_column (table, "delta_low", _ ("Change at least"), (int) run, unit, bound | PFO_COLUMN_SCREEN);
  PfoTableColumn *high =
      pfo_table_add_column (table, "delta_high", _ ("Change at most"), (int) run, unit, bound | PFO_COLUMN_SCREEN);
  g_auto (PfoLineTest) test = { 0 };

  delta->verdict = verdict;
  delta->low = low;
  delta->high = high;
  verdict->change = delta;
  pfo_line_test_init (&test, page->costs, page->subject.before, run, page->basis);
  for (guint32 bucket = 0; bucket < page->costs->rows->len; bucket++)
    {
      PfoChange change = pfo_line_test_compare (&test, bucket);
      guint32 row = row_of[bucket];

      if (row == PFO_NO_ROW || isnan (change.delta))
        continue;
      delta->numbers[row] = change.delta;
      percent->numbers[row] = change.percent;
      verdict->numbers[row] = change.verdict;
      low->numbers[row] = change.low;
      high->numbers[row] = change.high;
    }
}

static void
add_table (const Page *page, const GArray *lines)
{
  PfoViewBuilder *builder = page->builder;
  const PfoLineCosts *costs = page->costs;
  g_autofree guint32 *row_of = g_new (guint32, costs->rows->len + 1);
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (PfoLineId));
  guint32 rest = pfo_line_costs_find (costs, page->subject.group, (PfoLineId){ 0 });

  memset (row_of, 0xff, costs->rows->len * sizeof *row_of);
  for (guint i = 0; i < lines->len + (rest != PFO_NONE); i++)
    {
      PfoAlignedLine line =
          i < lines->len ? g_array_index (lines, PfoAlignedLine, i) : (PfoAlignedLine){ .bucket = rest };

      pfo_line_table_add_line (builder, costs, page->subject.group, line.id);
      g_array_append_val (ids, line.id);
      if (line.bucket != PFO_NONE)
        row_of[line.bucket] = i;
    }
  pfo_table_add_column (builder->table, "name", _ ("Line"), PFO_NO_RUN, PFO_UNIT_NAME, 0);
  pfo_line_table_add_figures (builder, costs, row_of, TRUE);
  for (guint run = 0; run < page->scope->n_runs; run++)
    if (run != page->subject.before && (run == page->subject.after || page->scope->n_runs <= MAX_TESTED_RUNS))
      add_changes (page, row_of, run);
  pfo_line_table_add_texts (builder, costs, ids, page->subject.before, page->subject.after, TRUE);
  builder->table->runs[page->subject.after].is_focus = TRUE;
  if (page->scope->n_runs > 1)
    {
      json_object_set_string_member (builder->table->fields, "basis", pfo_basis_to_string (page->basis));
      json_object_set_int_member (builder->table->fields, "baseline", page->subject.before);
    }
}

static PfoFigure
format_cost (const Page *page, double cost, PfoUnit unit)
{
  return pfo_format_with (cost, unit, .step = page->scope->time_step, .is_brief = TRUE);
}

/* The line cell with the highest own cost, or else with the largest real change under it. */
static const PfoListingCell *
find_cell (const PfoSourceListing *listing, gboolean by_change)
{
  const PfoListingCell *best = NULL;
  double most = 0;

  for (guint i = 0; i < listing->rows->len; i++)
    for (guint side = 0; side < listing->n_sides && pfo_listing_row (listing, i)->kind == PFO_LISTING_LINE; side++)
      {
        const PfoListingCell *cell = &pfo_listing_row (listing, i)->cells[side];
        gboolean is_real = cell->is_change_total && cell->change.verdict != PFO_VERDICT_WITHIN_NOISE
                           && cell->change.verdict != PFO_VERDICT_WITH_RUN;
        double size = !by_change ? cell->cost : is_real ? fabs (cell->change.delta) : 0;

        best = size > most ? cell : best;
        most = fmax (most, size);
      }
  return best;
}

/* Whether what a line calls changed more than the function itself did, and took the function's total with it. */
static gboolean
is_call_the_news (const Page *page, const PfoLineCause *cause, const PfoListingCell *call)
{
  PfoChange total = pfo_line_test_compare_function_totals (page->test, page->subject.group);

  return total.verdict == call->change.verdict && total.delta / call->change.delta >= PFO_CAUSE_LEAST_PART
         && !(2 * fabs (cause->whole.delta) >= fabs (call->change.delta));
}

/* Returns whether it is about the cause. */
static gboolean
set_headline (const Page *page, const PfoLineCause *cause)
{
  const PfoSourceListing *listing = page->listing;
  PfoView *view = page->builder->view;
  const PfoListingCell *cell = find_cell (listing, listing->n_sides == 2);
  g_autofree char *name = pfo_name_dup_short (listing->function);
  g_autofree char *place =
      cell != NULL ? pfo_source_to_string (pfo_base_name (cell->source->file), cell->line, 0) : NULL;
  g_autofree char *subject =
      cell != NULL ? pfo_line_dup_subject (cell->source, cell->line, page->costs->loops != NULL) : NULL;
  double whole = listing->sides[0].cost;
  gboolean is_call = listing->n_sides == 2 && cell != NULL && cause->group == page->subject.group
                     && is_call_the_news (page, cause, cell);

  if (is_call)
    /* Translators: a function, a file and line, a cost. */
    pfo_view_set_headline (view,
                           cell->change.delta > 0 ? _ ("In %1$s, what is called from %2$s takes %3$s more")
                                                  : _ ("In %1$s, what is called from %2$s takes %3$s less"),
                           name, place, format_cost (page, fabs (cell->change.delta), listing->change_unit).text);
  else if (listing->n_sides == 2)
    view->headline = pfo_line_cause_dup_headline (page->builder->matching, cause, page->subject.before,
                                                  page->subject.after, page->basis);
  else if (cell != NULL)
    /* Translators: "Line 43 of app.c", a cost, a percentage, a function. */
    pfo_view_set_headline (view, _ ("%1$s takes %2$s, %3$s of the own cost of %4$s"), subject,
                           format_cost (page, cell->cost, listing->unit).text,
                           pfo_percent (fmin (cell->cost / whole * 100, 100)), name);
  else if (whole > 0)
    pfo_view_set_headline (view, _ ("%1$s takes %2$s"), name, format_cost (page, whole, listing->unit).text);
  else
    pfo_view_set_headline (view, _ ("All the cost of %s lies in what it calls"), name);
  return listing->n_sides == 2 && !is_call;
}

static void
warn_of_side (const Page *page, guint side)
{
  const PfoListingSide *shown = &page->listing->sides[side];
  PfoView *view = page->builder->view;
  guint32 rest = pfo_line_costs_find (page->costs, page->subject.group, (PfoLineId){ 0 });
  double unplaced = rest != PFO_NONE ? page->test->lines[side]->means[rest] : 0;
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();

  if (page->listing->n_sides == 2 && page->test->lacks_lines[0] && page->test->lacks_lines[1])
    {
      if (side == 0)
        pfo_view_add_warning (view, "%s",
                              _ ("Neither run has costs by line for this function. Build it with -g, or install its "
                                 "debug symbols, and open its perf.data."));
    }
  else if (unplaced > 0 && page->test->lacks_lines[side])
    pfo_view_add_warning (view,
                          _ ("%s has no cost by line for this function. Build it with -g, or install its debug "
                             "symbols, and open its perf.data."),
                          shown->name);
  else if (unplaced > 0)
    pfo_view_add_note (view, _ ("In %1$s, %2$s of this function is on no line."), shown->name,
                       format_cost (page, unplaced, page->listing->unit).text);
  for (guint i = 0; i < page->listing->rows->len; i++)
    {
      const PfoSourceFile *source = pfo_listing_row (page->listing, i)->cells[side].source;
      g_autofree char *problem = NULL;

      if (source == NULL || g_ptr_array_find (sources, source, NULL))
        continue;
      g_ptr_array_add (sources, (gpointer) source);
      if ((source == shown->source || source->text != NULL)
          && (problem = pfo_source_dup_problem (source, shown->name)) != NULL
          && !g_ptr_array_find_with_equal_func (view->warnings, problem, g_str_equal, NULL))
        pfo_view_add_warning (view, "%s", problem);
    }
}

static void
note_edits (const Page *page)
{
  const PfoSourceListing *listing = page->listing;
  PfoView *view = page->builder->view;
  PfoCodeChange code = pfo_matching_compare_code (page->builder->matching, page->subject.group, page->subject.before,
                                                  page->subject.after);
  guint counts[PFO_EDIT_REMOVED + 1] = { 0 }, n_paired = 0;

  for (guint i = 0; i < listing->rows->len; i++)
    for (guint side = 0; side < 2 && pfo_listing_row (listing, i)->kind == PFO_LISTING_LINE; side++)
      {
        const PfoListingCell *cell = &pfo_listing_row (listing, i)->cells[side];

        /* Braces and blank lines are the same in any two functions. */
        if (cell->is_present && (cell->text == NULL || cell->text[strspn (cell->text, " {};")] != '\0'))
          counts[cell->edit]++;
        n_paired += side == 1 && cell->is_present && cell[-1].is_present
                    && pfo_line_pairing_is_assumed (cell[-1].source, cell->source);
      }

  guint kept = counts[PFO_EDIT_SAME] + counts[PFO_EDIT_CHANGED],
        all = kept + counts[PFO_EDIT_ADDED] + counts[PFO_EDIT_REMOVED];

  if (MIN (counts[PFO_EDIT_ADDED], counts[PFO_EDIT_REMOVED]) * 2 >= LEAST_REWRITTEN_LINES
      && kept < REWRITTEN_PART * all)
    {
      g_autofree char *more = view->explanation;

      view->explanation = g_strjoin (
          " ", _ ("The function was rewritten, so its lines cannot be paired. Each side shows its own costs."), more,
          NULL);
    }
  else if (view->explanation == NULL && all > 0 && all == counts[PFO_EDIT_SAME] && counts[PFO_EDIT_UNKNOWN] == 0)
    view->explanation = g_strdup (
        code == PFO_CODE_SAME ? _ ("These lines, and the function’s instructions, are the same in both runs.")
        : code == PFO_CODE_DIFFERENT
            ? _ ("These lines are the same in both runs, but the instructions differ. The compiler, a macro or inlined "
                 "code can do that, and can move cost between lines.")
            : _ ("These lines are the same in both runs. Another build may lay the same work on neighbouring lines."));
  if (n_paired > 0)
    pfo_view_note_assumed_lines (view);
}

static void
add_chart (const Page *page)
{
  g_autofree char *name = pfo_name_dup_short (page->listing->function);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_SOURCE, name, pfo_unit_to_chart (page->listing->unit));

  spec->listing = page->listing;
  g_ptr_array_add (page->builder->view->charts, spec);
}

/* A report with no cost by line, such as MAQAO's, may still have that of its loops. */
static PfoLineCosts *
sum_costs (const Page *page, GError **error)
{
  const PfoMatching *matching = page->builder->matching;
  const PfoLineSubject *subject = &page->subject;
  g_autofree guint8 *marks = g_new0 (guint8, matching->n_groups);
  g_autoptr (PfoLineCosts) lines = NULL;
  g_autoptr (PfoLineCosts) loops = NULL;

  marks[subject->group] = TRUE;
  lines = pfo_line_costs_new (
      matching, &(PfoLineOptions){ subject->before, subject->after, marks, .with_rest = TRUE, .with_edits = TRUE },
      page->builder->job, error);
  if (lines == NULL || pfo_line_costs_has_lines (lines, subject->group)
      || pfo_scope_first_repeat (page->scope, subject->after)->profile->lines->len > 0)
    return g_steal_pointer (&lines);
  loops = pfo_loop_costs_new (matching, subject->before, subject->after, page->builder->job, error);
  if (loops != NULL && !pfo_line_costs_has_lines (loops, subject->group))
    return g_steal_pointer (&lines);
  pfo_view_add_note (page->builder->view,
                     _ ("There is no cost by line, so each loop’s own cost stands on its first line."));
  return g_steal_pointer (&loops);
}

/* The function's own change, unless an edit in it has changed another function more. */
static PfoLineCause
find_story (const Page *page, const GArray *lines)
{
  PfoLineCause own = pfo_line_test_find_cause (page->test, page->costs, page->subject.group);
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, page->scope->n_runs);

  for (guint i = 0; i < lines->len; i++)
    {
      pfo_line_matching_locate (page->costs->lines, g_array_index (lines, PfoAlignedLine, i).id, places);
      if (pfo_line_get_edit (&places[page->subject.before], &places[page->subject.after]) <= PFO_EDIT_SAME)
        continue;

      PfoLineCause effect = pfo_line_subject_find_effect (&page->subject, page->builder->matching, page->basis);

      return effect.behind.kind != PFO_EDIT_LEAD_NONE ? effect : own;
    }
  return own;
}

static PfoLineId
choose_focus (const Page *page, const PfoLineCause *cause)
{
  const PfoEditedLine *edit = &cause->behind;
  PfoLineId asked = pfo_line_table_find_key (page->costs, page->subject.group, page->builder->request->selection);

  if (asked.line > 0)
    return asked;
  if (edit->kind >= PFO_EDIT_LEAD_OWN && edit->group == page->subject.group)
    return pfo_line_matching_identify (page->costs->lines, edit->group, edit->run, edit->place.source->file,
                                       edit->place.line);
  return cause->kind == PFO_CAUSE_LINE && cause->whole.verdict != PFO_VERDICT_WITHIN_NOISE ? cause->id : asked;
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  Page page = { builder, builder->scope, pfo_view_choose_basis (builder) };

  if (!choose_subject (&page, error))
    return FALSE;

  PfoLineSubject subject = page.subject;
  g_autoptr (PfoLineCosts) costs = sum_costs (&page, error);

  if (costs == NULL)
    return FALSE;

  g_autoptr (GArray) lines = pfo_line_align (costs, subject.group, subject.before);
  g_auto (PfoLineTest) test = { 0 };

  pfo_line_test_init (&test, costs, subject.before, subject.after, page.basis);
  page.costs = costs;
  page.test = &test;
  add_table (&page, lines);

  PfoLineCause cause = find_story (&page, lines);
  PfoListingInput input = { builder,
                            costs,
                            &test,
                            lines,
                            subject.group,
                            choose_focus (&page, &cause),
                            builder->request->machine_code
                                || (costs->loops == NULL && !pfo_line_costs_has_lines (costs, subject.group)) };
  PfoSourceListing *listing = pfo_source_list (&input);
  g_autofree char *gist = pfo_line_cause_dup_gist (builder->matching, &cause);

  listing->changed = builder->matching->groups[cause.group].name;
  listing->gist = g_string_chunk_insert (listing->strings, gist);
  page.listing = listing;
  if (page.listing->rows->len == 0)
    {
      g_autofree char *name = pfo_name_dup_short (page.listing->function);

      g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                   _ ("Neither source lines nor machine code are known for %s. Build it with -g, or install its debug "
                      "symbols, and open perf.data where its binaries are."),
                   name);
      return FALSE;
    }
  if (set_headline (&page, &cause))
    builder->view->explanation = pfo_line_cause_dup_explanation (builder->matching, &cause, page.basis);
  if (page.listing->n_sides == 2)
    pfo_view_set_basis_of_changes (builder, page.basis, FALSE);
  else
    pfo_view_set_basis (builder, pfo_basis_describe (page.basis, page.scope->runs[subject.after].clock));
  for (guint side = 0; side < page.listing->n_sides; side++)
    warn_of_side (&page, side);
  if (page.listing->n_sides == 2)
    note_edits (&page);
  if (page.listing->n_sides == 2 && !test.pair.is_tested)
    pfo_view_extend_caption (builder->view, _ ("Not tested against noise"));
  add_chart (&page);
  return TRUE;
}

const PfoViewType pfo_source_view = {
  .name = "source",
  .title = N_ ("Source"),
  .summary = N_ ("Show a function’s source, with the runs’ versions aligned"),
  .options = PFO_OPTIONS (
      { "function", PFO_OPTION_TEXT, N_ ("The function to show; by default that which changed most") },
      { "run", PFO_OPTION_RUN, N_ ("The run that is compared with the baseline") }, { "against", PFO_OPTION_RUN },
      { "basis", PFO_OPTION_CHOICE, N_ ("What is compared"), NULL,
        PFO_CHOICES ({ PFO_BASIS_SECONDS, "seconds" }, { PFO_BASIS_EVENTS, "events" }, { PFO_BASIS_SHARE, "share" }) },
      { "machine_code", PFO_OPTION_FLAG, N_ ("Put each line’s instructions below it") }),
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .page = { N_ ("Source"), "pfo-source-symbolic" },
  .deck = { PFO_DECK_PART_CAUSE, 0 },
};
