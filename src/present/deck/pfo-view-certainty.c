/* How far the figures can be trusted, as a list of checks. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "base/pfo-sort.h"
#include "present/charts/pfo-compare-charts.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/deck/pfo-deck-steps.h"
#include "present/findings/pfo-findings.h"
#include "present/wording/pfo-run-facts.h"
#include "symbols/pfo-symbol.h"

#define ENOUGH_SAMPLES 1000
#define MAX_IMPORT_WARNINGS 2
#define MAX_DOUBTING_FINDINGS 2
#define MAX_CHARTED_RUNS 6
#define MAX_CHARTED_FUNCTIONS 5
/* In percent of a run. */
#define DOUBTFUL_SHARE 5
#define LARGE_SHARE 15

typedef struct
{
  PfoViewBuilder *builder;
  const PfoScope *scope;
  PfoBuckets *functions;
  GArray *doubts;      /* gboolean, by row */
  double *unnamed;     /* by run: the percent that lies at addresses without a name */
  gboolean is_charted; /* what the reports account for is drawn, and so needs no figures in words */
  gboolean is_whole;   /* the reports list nearly all of every run */
} Checks;

static void G_GNUC_PRINTF (3, 4) add_check (Checks *self, gboolean is_doubt, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);

  g_autofree char *text = g_strdup_vprintf (format, arguments);

  va_end (arguments);
  pfo_table_add_row (self->builder->table, PFO_ROW_FINDING, PFO_NO_ROW, pfo_table_intern (self->builder->table, text));
  g_array_append_val (self->doubts, is_doubt);
}

/* The first conclusion stands. */
static void
conclude (const Checks *self, const char *headline)
{
  if (self->builder->view->headline == NULL)
    self->builder->view->headline = g_strdup (headline);
}

static gboolean
has_changed_function (const Checks *self, guint run, PfoBasis basis)
{
  g_autoptr (PfoCosts) before = pfo_costs_new (self->functions, self->scope->baseline, basis);
  g_autoptr (PfoCosts) after = pfo_costs_new (self->functions, run, basis);
  g_auto (PfoPair) pair = { 0 };

  pfo_pair_init (&pair, self->scope, basis, before, after, self->functions->n);
  for (guint32 group = 0; group < self->functions->n; group++)
    if (pfo_pair_compare (&pair, group).verdict >= PFO_VERDICT_SLOWER)
      return TRUE;
  return FALSE;
}

static void
check_repeats (Checks *self)
{
  PfoBasis basis = pfo_view_choose_basis (self->builder);
  guint chosen = pfo_view_get_chosen_run (self->builder, self->scope->baseline);
  guint focus = chosen != self->scope->baseline ? chosen : pfo_rank_runs (self->builder->matching, basis).focus;
  const PfoScopeRun *baseline = &self->scope->runs[self->scope->baseline], *run = &self->scope->runs[focus];
  g_autofree char *differences = pfo_run_facts_describe_differences (self->scope, self->scope->baseline, focus);
  PfoRunChange change = pfo_compare_runs (self->scope, focus, basis);
  guint n_repeats = MIN (baseline->n_repeats, run->n_repeats);

  pfo_view_set_basis_of_changes (self->builder, basis, FALSE);
  if (change.has_failed)
    conclude (self, _ ("A program failed, so the times cannot be compared"));
  if (n_repeats < 2)
    {
      conclude (self, _ ("Without repeats, none of this is tested against noise"));
      if (self->scope->n_repeats == self->scope->n_runs)
        add_check (self, TRUE, _ ("Each run was measured only once, so a small difference may be chance."));
      else
        add_check (self, TRUE, _ ("%s was measured only once, so a small difference may be chance."),
                   baseline->n_repeats < 2 ? baseline->name : run->name);
    }
  else
    {
      conclude (self, change.verdict >= PFO_VERDICT_SLOWER
                          ? _ ("The difference is real: it lies beyond the noise of the repeats")
                      : has_changed_function (self, focus, basis)
                          ? _ ("The totals lie within noise, but some functions changed beyond it")
                          : _ ("No difference can be told from noise"));
      add_check (
          self, FALSE,
          baseline->n_repeats == run->n_repeats
              ? ngettext ("%s and %s were each measured %u time.", "%s and %s were each measured %u times.", n_repeats)
              : ngettext ("%s and %s were each measured at least %u time.",
                          "%s and %s were each measured at least %u times.", n_repeats),
          baseline->name, run->name, n_repeats);
      if (basis != PFO_BASIS_SHARE)
        g_ptr_array_add (self->builder->view->charts, pfo_chart_spread (self->scope, basis));
    }
  if (basis == PFO_BASIS_SHARE)
    add_check (self, TRUE, _ ("The runs are compared by share. A larger share need not be a longer time."));
  if (differences != NULL && baseline->workers == run->workers)
    add_check (self, TRUE, _ ("These runs also differ in: %s."), differences);
}

static void
measure_unnamed (Checks *self)
{
  for (guint run = 0; run < self->scope->n_runs; run++)
    {
      g_autofree double *shares = pfo_buckets_mean (self->functions, run, PFO_ROLE_SHARE);

      for (guint32 group = 0; shares != NULL && group < self->functions->n; group++)
        if (shares[group] > 0 && pfo_symbol_is_unresolved (self->builder->matching->groups[group].name))
          self->unnamed[run] += shares[group];
    }
}

static void
chart_accounts (Checks *self)
{
  g_autoptr (PfoChartSpec) spec =
      pfo_chart_spec_new (PFO_CHART_STACKED, _ ("What the reports account for"), PFO_CHART_UNIT_PERCENT);
  const PfoChartSeries series[] = { { _ ("Functions with a name"), NULL, PFO_PAINT (MODULE, 5) },
                                    { _ ("Addresses without a name"), NULL, PFO_PAINT (NEUTRAL, 0) },
                                    { _ ("Not listed"), NULL, PFO_PAINT (ABSENT, 0) } };
  gboolean has_gaps = FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (series); i++)
    pfo_chart_spec_add_series (spec, &series[i]);
  for (guint run = 0; run < self->scope->n_runs; run++)
    {
      double listed = self->scope->runs[run].listed;
      double values[] = { listed - self->unnamed[run], self->unnamed[run], pfo_scope_get_unlisted (self->scope, run) };
      guint32 row = pfo_chart_spec_add_row (spec, self->scope->runs[run].name, NULL);

      if (!(listed > 0))
        return;
      has_gaps |= fmax (values[1], values[2]) >= DOUBTFUL_SHARE;
      for (guint32 i = 0; i < G_N_ELEMENTS (series); i++)
        if (values[i] > 0)
          pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = row, .series = i, .value = values[i] });
    }
  self->is_charted = has_gaps;
  if (has_gaps)
    g_ptr_array_add (self->builder->view->charts, g_steal_pointer (&spec));
}

static void
check_listing (Checks *self)
{
  const PfoScopeRun *worst = self->scope->runs;

  for (guint run = 1; run < self->scope->n_runs; run++)
    worst = self->scope->runs[run].listed < worst->listed ? &self->scope->runs[run] : worst;
  if (!(worst->listed > 0))
    return;
  if (100 - worst->listed >= LARGE_SHARE)
    conclude (self, _ ("The report leaves out much of the run"));
  self->is_whole = 100 - worst->listed < DOUBTFUL_SHARE;
  if (self->is_whole)
    return;
  if (self->is_charted)
    add_check (self, TRUE, _ ("What is not listed may hold costs that no slide shows."));
  else
    add_check (self, TRUE, _ ("The functions that are listed add up to only %s of %s."), pfo_percent (worst->listed),
               worst->name);
}

static void
check_names (Checks *self)
{
  guint worst = 0;

  for (guint run = 1; run < self->scope->n_runs; run++)
    worst = self->unnamed[run] > self->unnamed[worst] ? run : worst;
  if (self->unnamed[worst] >= LARGE_SHARE)
    conclude (self, _ ("Much of the time lies in code without a name"));
  if (self->unnamed[worst] >= DOUBTFUL_SHARE && self->is_charted)
    add_check (self, TRUE, _ ("Addresses without a name may together be one hot function."));
  else if (self->unnamed[worst] >= DOUBTFUL_SHARE)
    add_check (self, TRUE, _ ("%s of %s lies at addresses without a name."), pfo_percent (self->unnamed[worst]),
               self->scope->runs[worst].name);
  else if (self->functions->n > 0 && self->is_whole)
    add_check (self, FALSE, _ ("The functions that are listed by name account for all or nearly all of the time."));
}

static void
check_findings (Checks *self)
{
  g_autoptr (PfoFindings) findings = pfo_findings_new (self->builder);

  for (guint i = 0, n_said = 0; i < findings->all->len; i++)
    {
      const PfoFinding *finding = g_ptr_array_index (findings->all, i);
      const PfoDeckStep *step = pfo_deck_step_find (finding->rule, finding->topic, TRUE);

      if (step == NULL || !(step->flags & PFO_STEP_DOUBTS))
        continue;
      if (finding->stake >= LARGE_SHARE)
        conclude (self, _ ("The measurement leaves room for doubt"));
      if (n_said++ < MAX_DOUBTING_FINDINGS)
        add_check (self, TRUE, "%s", finding->sentence);
      else
        pfo_view_add_note (self->builder->view, "%s", finding->sentence);
    }
}

/* Half the 95% interval of a binomial proportion, both in percent. */
static double
get_margin (double share, double n_samples)
{
  return 1.96 * sqrt (share * fmax (100 - share, 0) / n_samples);
}

/* Of a run that stands alone: whether its hottest functions are in a sure order. */
static void
check_order (Checks *self, double n_samples)
{
  g_autofree double *shares = pfo_buckets_mean (self->functions, 0, PFO_ROLE_SHARE);
  g_autoptr (GArray) ranks = pfo_rank (shares, shares != NULL ? self->functions->n : 0);

  if (ranks->len < 2)
    return;

  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_INTERVALS, _ ("Sampling error"), PFO_CHART_UNIT_PERCENT);
  double first = shares[g_array_index (ranks, guint32, 0)], second = shares[g_array_index (ranks, guint32, 1)];

  /* xgettext:no-c-format */
  spec->value_label = _ ("Share, with its 95% interval");
  for (guint i = 0; i < MIN (ranks->len, MAX_CHARTED_FUNCTIONS); i++)
    {
      guint32 group = g_array_index (ranks, guint32, i);
      double share = shares[group], margin = get_margin (share, n_samples);
      g_autofree char *name = pfo_name_dup_short (self->builder->matching->groups[group].name);
      g_autofree char *text = g_strconcat ("± ", pfo_format_brief (margin, PFO_UNIT_POINTS).text, NULL);

      pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, name, NULL),
                                                      .value = share,
                                                      .low = fmax (share - margin, 0),
                                                      .high = fmin (share + margin, 100),
                                                      .text = text,
                                                      .paint = PFO_PAINT (RUN, self->scope->runs[0].colour) });
    }
  g_ptr_array_add (self->builder->view->charts, spec);

  /* The two shares are of the same samples, so the variance of their difference is the multinomial's. */
  gboolean is_open = first - second <= 1.96 * sqrt ((100 * (first + second) - pow (first - second, 2)) / n_samples);

  if (is_open)
    conclude (self, _ ("The hottest functions lie too close together to be ranked"));
  add_check (self, is_open,
             is_open ? ngettext ("With %s sample, chance alone could swap the two hottest functions.",
                                 "With %s samples, chance alone could swap the two hottest functions.",
                                 (gulong) MIN (n_samples, G_MAXINT))
                     : ngettext ("With %s sample, the hottest function leads by more than chance.",
                                 "With %s samples, the hottest function leads by more than chance.",
                                 (gulong) MIN (n_samples, G_MAXINT)),
             pfo_format (round (n_samples), PFO_UNIT_COUNT).text);
}

static void
check_samples (Checks *self)
{
  double fewest = INFINITY, lost = 0;

  for (const PfoScopeRun *run = self->scope->runs; run < self->scope->runs + self->scope->n_runs; run++)
    {
      fewest = fmin (fewest, run->n_samples * run->n_repeats);
      lost += fmax (run->lost * run->n_repeats, 0);
    }
  if (lost > 0)
    add_check (self, TRUE,
               ngettext ("%s sample was lost, which can skew the shares.",
                         "%s samples were lost, which can skew the shares.", (gulong) MIN (lost, G_MAXINT)),
               pfo_format (lost, PFO_UNIT_COUNT).text);
  if (!isfinite (fewest) || fewest <= 0)
    {
      conclude (self, _ ("The report does not say how many samples its shares rest on"));
      add_check (self, TRUE, _ ("Without a count of samples, the error of a share cannot be worked out."));
      return;
    }

  gboolean are_few = fewest < ENOUGH_SAMPLES;
  guint n_checks = self->doubts->len;

  if (are_few)
    conclude (self, _ ("With so few samples, the shares are rough"));
  if (self->scope->n_runs == 1 && self->builder->view->charts->len == 0)
    check_order (self, fewest);
  conclude (self, _ ("The shares rest on enough samples to be trusted"));
  if (self->doubts->len > n_checks)
    return;
  add_check (self, are_few,
             self->scope->n_runs > 1 ? _ ("With %s samples a side, chance alone can move a share of 10%% by %s.")
                                     : _ ("With %s samples, chance alone can move a share of 10%% by %s."),
             pfo_format (round (fewest), PFO_UNIT_COUNT).text,
             pfo_format_brief (get_margin (10, fewest), PFO_UNIT_POINTS).text);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (builder->matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (GArray) doubts = g_array_new (FALSE, FALSE, sizeof (gboolean));
  g_autofree double *unnamed = g_new0 (double, builder->scope->n_runs);
  Checks self = { builder, builder->scope, functions, doubts, unnamed };
  const GPtrArray *warnings = builder->view->import_warnings;

  if (builder->scope->n_runs > 1)
    check_repeats (&self);
  measure_unnamed (&self);
  if (builder->view->charts->len == 0 && builder->scope->n_runs <= MAX_CHARTED_RUNS)
    chart_accounts (&self);
  check_listing (&self);
  check_names (&self);
  check_findings (&self);
  check_samples (&self);
  for (guint i = 0; i < MIN (warnings->len, MAX_IMPORT_WARNINGS); i++)
    add_check (&self, TRUE, "%s", (const char *) g_ptr_array_index (warnings, i));
  pfo_table_add_column (builder->table, "name", _ ("Check"), PFO_NO_RUN, PFO_UNIT_NAME, 0);

  PfoTableColumn *column =
      pfo_table_add_column (builder->table, "doubt", _ ("Doubt"), PFO_NO_RUN, PFO_UNIT_COUNT, PFO_COLUMN_HIDDEN);

  for (guint row = 0; row < doubts->len; row++)
    column->numbers[row] = g_array_index (doubts, gboolean, row);
  return TRUE;
}

const PfoViewType pfo_certainty_view = {
  .name = "certainty",
  .title = N_ ("How sure it is"),
  .flags = PFO_VIEW_SENTENCES,
  .build = build,
  .detail = PFO_SCOPE_FULL,
  .deck = { PFO_DECK_PART_CERTAINTY },
};
