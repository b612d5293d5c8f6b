#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/calltree/pfo-call-changes.h"
#include "base/pfo-sort.h"
#include "present/charts/pfo-compare-charts.h"
#include "present/views/pfo-view-gate.h"
#include "present/source/pfo-line-table.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-match-remarks.h"
#include "present/wording/pfo-run-facts.h"

/* Warnings of drift name this many runs. */
#define MAX_DRIFT_WARNINGS 3
/* A note gives the totals of this many runs; those of more get a chart. */
#define MAX_LISTED_RUNS 8

/* Raw addresses are worth a note from this many percent of a run. */
#define LEAST_ADDRESS_SHARE 1

typedef struct
{
  PfoViewBuilder *builder;
  const PfoScope *scope;
  PfoBasis basis;
  PfoCostTable costs;
  GPtrArray *all; /* PfoCosts of the main rows, by run */
  PfoChangeColumns *changes;
  GArray *doubts; /* of the functions' totals, where those are compared */
  guint focus;    /* the run that headline and waterfall are about */
} Comparison;

static void
comparison_clear (Comparison *self)
{
  pfo_cost_table_clear (&self->costs);
  g_clear_pointer (&self->all, g_ptr_array_unref);
  g_clear_pointer (&self->changes, g_free);
  g_clear_pointer (&self->doubts, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Comparison, comparison_clear)

static void
add_rows (Comparison *self)
{
  guint n = self->costs.main->n;
  const PfoCosts *baseline = g_ptr_array_index (self->all, self->scope->baseline);
  g_autofree double *weights = pfo_absent_new (n);

  for (guint run = 0; run < self->all->len; run++)
    {
      const PfoCosts *costs = g_ptr_array_index (self->all, run);

      for (guint b = 0; b < n; b++)
        {
          double before = isnan (baseline->means[b]) ? 0 : baseline->means[b];
          double change = fabs (isnan (costs->means[b]) ? before : costs->means[b] - before);

          /* Unchanged rows follow by their cost. */
          if (!isnan (costs->means[b]) || !isnan (baseline->means[b]))
            weights[b] = fmax (weights[b], change + before * DBL_EPSILON);
        }
    }
  pfo_cost_table_add_rows (&self->costs, weights);
  if (!self->costs.main->with_callees)
    pfo_cost_table_add_unlisted_row (&self->costs);
}

static void
add_intervals (Comparison *self, PfoTableColumn *column, const PfoCosts *costs)
{
  const PfoRowSet *set = &self->costs.sets[PFO_SET_MAIN];
  PfoColumnFlags flags = PFO_COLUMN_HIDDEN | PFO_COLUMN_SCREEN;
  PfoTableColumn *low =
      pfo_table_add_column (self->costs.table, "cost_low", _ ("Mean at least"), column->run, column->unit, flags);
  PfoTableColumn *high =
      pfo_table_add_column (self->costs.table, "cost_high", _ ("Mean at most"), column->run, column->unit, flags);

  column->low = low;
  column->high = high;
  for (guint b = 0; b < self->costs.main->n; b++)
    if (set->row_of[b] != PFO_NO_ROW && !isnan (costs->means[b]))
      {
        double margin = pfo_costs_get_margin (costs, b);

        low->numbers[set->row_of[b]] = fmax (costs->means[b] - margin, 0);
        high->numbers[set->row_of[b]] = costs->means[b] + margin;
      }
}

/* The figure that is compared, whatever columns the reports have. */
static void
add_cost_column (Comparison *self, guint run)
{
  const PfoCosts *costs = g_ptr_array_index (self->all, run);
  const PfoRowSet *members = &self->costs.sets[PFO_SET_MEMBERS];
  const char *title = self->basis == PFO_BASIS_SECONDS  ? _ ("Time")
                      : self->basis == PFO_BASIS_EVENTS ? _ ("Count")
                                                        : _ ("Share");
  const char *total_title = self->basis == PFO_BASIS_SECONDS  ? _ ("Total Time")
                            : self->basis == PFO_BASIS_EVENTS ? _ ("Total Count")
                                                              : _ ("Total");
  PfoTableColumn *column =
      pfo_table_add_column (self->costs.table, "cost", self->costs.main->with_callees ? total_title : title, (int) run,
                            pfo_basis_get_unit (self->basis), PFO_COLUMN_BAR | PFO_COLUMN_COST);

  pfo_row_set_fill (&self->costs.sets[PFO_SET_MAIN], column, costs->means);
  if (members->buckets != NULL)
    {
      g_autoptr (PfoCosts) of_members = pfo_costs_new (members->buckets, run, self->basis);

      pfo_row_set_fill (members, column, of_members->means);
    }
  if (self->costs.unlisted_row != PFO_NO_ROW)
    column->numbers[self->costs.unlisted_row] = pfo_scope_get_unlisted (self->scope, run) / 100 * costs->total;
  if (costs->n_repeats > 1)
    add_intervals (self, column, costs);
}

static gboolean
is_tested (const Comparison *self, guint run)
{
  return self->scope->runs[run].n_repeats > 1 && self->scope->runs[self->scope->baseline].n_repeats > 1;
}

/* Two runs have room for columns of change; more have it in their own cells. */
static void
choose_columns (Comparison *self)
{
  PfoTable *table = self->costs.table;
  const PfoTableColumn *remarks = pfo_table_find_column (table, "remark", (int) self->focus);

  for (guint i = 0; table->n_runs > 2 && i < table->n_columns; i++)
    if (g_str_equal (table->columns[i]->id, "cost"))
      table->columns[i]->change = self->changes[table->columns[i]->run].delta;
  if (table->n_runs == 2)
    {
      pfo_table_show_column (table, "delta", (int) self->focus);
      pfo_table_show_column (table, "percent", (int) self->focus);
    }
  if (is_tested (self, self->focus))
    pfo_table_show_column (table, "verdict", (int) self->focus);

  /* The remarks and their notes say it too, and a narrow window has room for only one of the two. */
  for (guint i = 0; i < table->n_columns; i++)
    if (g_str_equal (table->columns[i]->id, "matched") && remarks != NULL && !(remarks->flags & PFO_COLUMN_HIDDEN))
      table->columns[i]->flags |= PFO_COLUMN_HIDDEN;

  /* The answer stands where a narrow window still shows it. */
  if (table->n_runs > 2)
    pfo_table_move_column (table, "verdict", (int) self->focus, 1);
  pfo_table_move_column (table, "module", PFO_NO_RUN, G_MAXUINT);
}

static void
set_interval (JsonObject *fields, const char *member, const PfoChange *change)
{
  JsonArray *bounds;

  if (isnan (change->low))
    return;
  bounds = json_array_new ();
  json_array_add_double_element (bounds, change->low);
  json_array_add_double_element (bounds, change->high);
  json_object_set_array_member (fields, member, bounds);
}

static void
set_run_fields (const Comparison *self, guint run)
{
  JsonObject *fields = self->costs.table->runs[run].fields;
  PfoRunChange change = pfo_compare_runs (self->scope, run, self->basis);
  gboolean is_baseline = run == self->scope->baseline;

  if (!is_baseline)
    self->costs.table->runs[run].change = g_memdup2 (&change, sizeof change);
  pfo_json_set_figure (fields, "delta", is_baseline ? (double) NAN : change.cost.delta);
  pfo_json_set_figure (fields, "percent", is_baseline ? (double) NAN : change.cost.percent);
  json_object_set_string_member (fields, "verdict", is_baseline ? NULL : pfo_verdict_to_string (change.verdict));
  if (is_baseline)
    return;
  set_interval (fields, "interval", &change.cost);
  pfo_json_set_figure (fields, "common_factor", self->changes[run].common_factor);
  if (isnan (change.elapsed.delta))
    return;
  pfo_json_set_figure (fields, "elapsed_delta", change.elapsed.delta);
  pfo_json_set_figure (fields, "elapsed_percent", change.elapsed.percent);
  set_interval (fields, "elapsed_interval", &change.elapsed);
}

static void
warn_of_drift (const Comparison *self)
{
  const PfoScopeRun *baseline = &self->scope->runs[self->scope->baseline];
  guint n_warnings = 0;

  /* The run in focus comes first. */
  for (guint i = 0; i < self->scope->n_runs && n_warnings < MAX_DRIFT_WARNINGS; i++)
    {
      guint run = (self->focus + i) % self->scope->n_runs;
      double factor = self->changes[run].common_factor;

      if (run == self->scope->baseline || isnan (factor) || self->scope->runs[run].workers != baseline->workers
          || !pfo_view_answer_agrees (self->builder, run, self->basis, factor))
        continue;
      n_warnings++;
      pfo_view_add_warning (self->builder->view,
                            factor > 1
                                ? _ ("Everything is about %s slower in %s than in %s: the machine or the build?")
                                : _ ("Everything is about %s faster in %s than in %s: the machine or the build?"),
                            pfo_format_brief (fabs (factor - 1) * 100, PFO_UNIT_PERCENT).text,
                            self->scope->runs[run].name, baseline->name);
    }
}

static double
get_unmatched_address_share (const Comparison *self)
{
  const PfoMatching *matching = self->builder->matching;
  const PfoCosts *costs = g_ptr_array_index (self->all, self->focus);
  double cost = 0;

  if (self->costs.by != PFO_BY_FUNCTION || self->costs.main->with_callees)
    return 0;
  for (guint32 group = 0; group < matching->n_groups; group++)
    if (costs->means[group] > 0 && pfo_matching_is_unmatchable (matching, group, self->scope->baseline, self->focus))
      cost += costs->means[group];
  return cost / costs->total * 100;
}

static void
note_other_runs (const Comparison *self)
{
  g_autoptr (GString) list = g_string_new (NULL);

  for (guint run = 0; self->scope->n_runs <= MAX_LISTED_RUNS && run < self->scope->n_runs; run++)
    {
      PfoRunChange change = pfo_compare_runs (self->scope, run, self->basis);
      double percent = pfo_run_change_get_main (&change)->percent;

      if (run != self->focus && run != self->scope->baseline && !isnan (percent) && !change.has_failed)
        g_string_append_printf (list, "%s%s %s", list->len > 0 ? "; " : "", self->scope->runs[run].name,
                                pfo_format_signed (percent, PFO_UNIT_PERCENT).text);
    }
  if (list->len > 0)
    /* Translators: the baseline, then a list such as "gcc +5.1%; icx −0.4%". */
    pfo_view_add_note (self->builder->view, _ ("The other runs against %s: %s."),
                       self->scope->runs[self->scope->baseline].name, list->str);
}

static void
add_remarks (const Comparison *self)
{
  g_autofree char *differences = pfo_run_facts_describe_differences (self->scope, self->scope->baseline, self->focus);
  double addresses = get_unmatched_address_share (self);
  PfoView *view = self->builder->view;

  if (self->basis == PFO_BASIS_SHARE && self->builder->request->basis != PFO_BASIS_SHARE)
    pfo_view_add_warning (view, _ ("These runs have no times or event counts in common, so they are compared by share. "
                                   "A larger share need not be a longer time."));
  else if (self->basis == PFO_BASIS_SHARE)
    pfo_view_add_note (view, _ ("A larger share need not be a longer time."));
  warn_of_drift (self);
  note_other_runs (self);

  if (differences != NULL)
    /* Translators: a list such as "host, compile options". */
    pfo_view_add_note (view, _ ("These runs also differ in: %s."), differences);
  if (addresses >= LEAST_ADDRESS_SHARE)
    pfo_view_add_note (
        view,
        _ ("%s of %s lies in raw addresses, which cannot be matched across builds and get no verdict. Compare by "
           "module, or fold the addresses, to see their true change."),
        pfo_format_brief (addresses, PFO_UNIT_PERCENT).text, self->scope->runs[self->focus].name);
  if (!is_tested (self, self->focus))
    pfo_view_add_note (
        view, _ ("Untested: one run a side cannot tell a change from noise. Group repeats under one "
                 "name, or record them with “perfolio-cli record --repeat 5 -o both.perfolio -- OLD ::: NEW”."));
}

static void
add_charts (const Comparison *self)
{
  GPtrArray *charts = self->builder->view->charts;
  gboolean has_repeats = self->scope->n_repeats > self->scope->n_runs;

  /* Totals hold each other, and do not add up to the run. */
  if (!self->costs.main->with_callees)
    g_ptr_array_add (charts, pfo_chart_waterfall (&self->costs, self->basis, self->focus, &self->changes[self->focus]));
  if (self->basis != PFO_BASIS_SHARE && (has_repeats || self->scope->n_runs > MAX_LISTED_RUNS))
    g_ptr_array_add (charts, pfo_chart_totals (self->scope, self->basis));
  if (has_repeats)
    g_ptr_array_add (
        charts, pfo_chart_row_repeats (&self->costs, self->basis, self->all, self->focus, &self->changes[self->focus]));
}

static gboolean
include_callees (Comparison *self, GError **error)
{
  for (const PfoScopeRepeat *repeat = self->scope->repeats; repeat < self->scope->repeats + self->scope->n_repeats;
       repeat++)
    if (repeat->profile->functions.by_role[PFO_ROLE_TOTAL_SHARE] == NULL
        || (self->costs.by != PFO_BY_FUNCTION && !repeat->profile->has_stacks))
      {
        g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                     _ ("%s holds no call stacks, so its costs with callees are unknown. Record with “perf record "
                        "--call-graph dwarf”, and open perf.data."),
                     self->scope->runs[repeat->run].name);
        return FALSE;
      }
  self->costs.main->with_callees = TRUE;
  if (self->costs.members != NULL)
    self->costs.members->with_callees = TRUE;
  json_object_set_string_member (self->costs.table->fields, "cost", "total");
  if (self->costs.by != PFO_BY_FUNCTION)
    return TRUE;
  self->costs.main->doubts = self->doubts =
      pfo_doubts_find_in_totals (self->builder->matching, self->basis, self->builder->job, error);
  return self->doubts != NULL;
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoScope *scope = builder->scope;
  g_auto (Comparison) self = { builder, scope, builder->request->basis };

  if (scope->n_runs < 2)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           _ ("A comparison needs at least two runs. Open another report, or record two programs with "
                              "“perfolio-cli record --repeat 5 -o both.perfolio -- OLD ::: NEW”."));
      return FALSE;
    }
  if (builder->matching->n_groups == 0 && isnan (scope->runs[scope->baseline].elapsed))
    {
      g_set_error_literal (
          error, PFO_ERROR, PFO_ERROR_NO_DATA,
          _ ("These runs have neither functions nor wall times to compare. Record some with “perf record PROGRAM”."));
      return FALSE;
    }
  if (!pfo_basis_resolve (scope, &self.basis, error))
    return FALSE;
  pfo_cost_table_init (&self.costs, builder, builder->request->by,
                       builder->request->nested ? PFO_NEST_MEMBERS : PFO_NEST_NOTHING);
  if (!pfo_cost_table_check_lines (&self.costs, error)
      || (builder->request->cost == PFO_COST_TOTAL && !include_callees (&self, error)))
    return FALSE;
  self.all = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_costs_free);
  for (guint run = 0; run < scope->n_runs; run++)
    g_ptr_array_add (self.all, pfo_costs_new (self.costs.main, run, self.basis));

  if ((self.focus = pfo_view_apply_gate (builder, self.basis, error)) == PFO_NONE)
    return FALSE;
  add_rows (&self);
  pfo_cost_table_add_name_columns (&self.costs, NULL);
  for (guint run = 0; run < scope->n_runs; run++)
    add_cost_column (&self, run);
  if ((self.changes = pfo_cost_table_add_changes (&self.costs, self.basis, TRUE, error)) == NULL)
    return FALSE;
  pfo_match_add_remarks (&self.costs, self.changes, self.focus);
  pfo_cost_table_add_figures (&self.costs, NULL);
  choose_columns (&self);
  pfo_cost_table_add_source_columns (&self.costs);
  pfo_cost_table_finish_lines (&self.costs, self.focus);

  for (guint run = 0; run < scope->n_runs; run++)
    set_run_fields (&self, run);
  pfo_view_set_basis_of_changes (builder, self.basis, FALSE);
  if (self.costs.main->with_callees)
    pfo_view_extend_caption (builder->view, _ ("With callees, so the rows overlap"));
  if (!is_tested (&self, self.focus))
    pfo_view_extend_caption (builder->view, _ ("Not tested against noise"));
  builder->table->runs[self.focus].is_focus = TRUE;
  pfo_view_give_answer (builder, self.costs.main, self.costs.by, self.focus, self.basis);
  add_remarks (&self);
  add_charts (&self);
  return TRUE;
}

static const PfoViewOption options[] = {
  { "run", PFO_OPTION_RUN, N_ ("The run that the headline and chart are about"), N_ ("Run to Explain") },
  { "by", PFO_OPTION_CHOICE, N_ ("What a row is"), N_ ("Rows"),
    PFO_CHOICES ({ PFO_BY_FUNCTION, "function", N_ ("By Function") }, { PFO_BY_LINE, "line", N_ ("By Line") },
                 { PFO_BY_LOOP, "loop", N_ ("By Loop") }, { PFO_BY_FILE, "file", N_ ("By File") },
                 { PFO_BY_MODULE, "module", N_ ("By Module") }, { PFO_BY_CATEGORY, "category", N_ ("By Category") },
                 { PFO_BY_NAMESPACE, "namespace", N_ ("By Namespace") }) },
  { "cost", PFO_OPTION_CHOICE, N_ ("Whether a row’s cost takes in its callees"), N_ ("Cost"),
    PFO_CHOICES ({ PFO_COST_SELF, "self", N_ ("Self Cost") }, { PFO_COST_TOTAL, "total", N_ ("With Callees") }) },
  { "basis", PFO_OPTION_CHOICE, N_ ("What is compared"), N_ ("Basis"),
    PFO_CHOICES (
        { PFO_BASIS_AUTO, NULL, N_ ("Automatic Basis") }, { PFO_BASIS_SECONDS, "seconds", N_ ("Basis: Seconds") },
        { PFO_BASIS_EVENTS, "events", N_ ("Basis: Events") }, { PFO_BASIS_SHARE, "share", N_ ("Basis: Share") }) },
  { "fail_on", PFO_OPTION_LIMIT, N_ ("Exit with status 1 if a run is slower by more than this"),
    N_ ("The Loss at Which the Gate Fails"), .argument = N_ ("PERCENT") },
  { "fold_addresses", PFO_OPTION_FLAG, N_ ("One row for the raw addresses of each module") },
  { 0 },
};

const PfoViewType pfo_compare_view = {
  .name = "compare",
  .title = N_ ("Comparison"),
  .summary = N_ ("Say what changed against a baseline, and whether it is real"),
  .flags = PFO_VIEW_CHANGES,
  .options = options,
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .needs_all = pfo_request_is_by_lines,
  .page = { N_ ("Compare"), "pfo-compare-symbolic", .tab = N_ ("Changes"), .shows_charts = TRUE },
  .deck = { PFO_DECK_PART_ORIGIN, 1,
            PFO_DECK_NOT_ALONE | PFO_DECK_NOT_IN_SERIES | PFO_DECK_WITH_TABLE | PFO_DECK_ALSO_BY_LOOP },
};
