#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "analysis/scaling/pfo-scaling.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-results.h"

#define CHART_ROWS 12
#define LEAST_CHARTED_SHARE 0.1 /* percent; below it, rounding decides the efficiency */
#define LEAST_POTENTIAL 0.005

static void
add_rows (PfoCostTable *costs, const PfoScaling *scaling, guint focus)
{
  g_auto (PfoScalingFigures) figures = pfo_scaling_measure (scaling, costs->main, focus);
  g_autofree double *weights = pfo_buckets_weigh (costs->main);

  /* By potential; rows with none follow by share. */
  for (guint b = 0; b < costs->main->n; b++)
    weights[b] = figures.potential[b] > 0 ? figures.potential[b] : weights[b] - 1000;
  pfo_cost_table_add_rows (costs, weights);
}

static void
add_run_columns (PfoCostTable *costs, const PfoScaling *scaling, guint run, guint focus)
{
  PfoTable *table = costs->table;
  PfoTableColumn *efficiency =
      pfo_table_add_column (table, "efficiency", _ ("Efficiency"), (int) run, PFO_UNIT_FRACTION,
                            run != scaling->first ? PFO_COLUMN_HEAT : PFO_COLUMN_HIDDEN);
  PfoTableColumn *speedup =
      pfo_table_add_column (table, "speedup", _ ("Speed-up"), (int) run, PFO_UNIT_FACTOR, PFO_COLUMN_HIDDEN);
  PfoTableColumn *potential = (PfoTableColumn *) pfo_table_find_column (table, "potential", (int) run);

  efficiency->scale = 1;
  if (run != focus)
    potential =
        pfo_table_add_column (table, "potential", _ ("Potential gain"), (int) run, PFO_UNIT_PERCENT, PFO_COLUMN_HIDDEN);
  for (const PfoRowSet *set = costs->sets; set < costs->sets + PFO_N_SETS; set++)
    if (set->buckets != NULL)
      {
        g_auto (PfoScalingFigures) figures = pfo_scaling_measure (scaling, set->buckets, run);

        pfo_row_set_fill (set, efficiency, figures.efficiency);
        pfo_row_set_fill (set, speedup, figures.speedup);
        pfo_row_set_fill (set, potential, figures.potential);
      }
  pfo_json_set_figure (table->runs[run].fields, "speedup", pfo_scaling_get_speedup (scaling, run));
  pfo_json_set_figure (table->runs[run].fields, "efficiency", pfo_scaling_get_efficiency (scaling, run));
}

static void
add_columns (PfoCostTable *costs, const PfoScaling *scaling, guint focus)
{
  PfoTable *table = costs->table;

  pfo_cost_table_add_name_columns (costs, NULL);
  pfo_table_add_column (table, "potential", _ ("Potential gain"), (int) focus, PFO_UNIT_PERCENT, PFO_COLUMN_BAR);
  for (guint run = 0; run < table->n_runs; run++)
    add_run_columns (costs, scaling, run, focus);
  pfo_cost_table_add_figures (costs, NULL);
  pfo_cost_table_add_source_columns (costs);
  pfo_table_show_column (table, "share", (int) focus);
  pfo_table_show_column (table, "imbalance", (int) focus);
}

static PfoChartSpec *
chart_speedup (const PfoScaling *scaling)
{
  const PfoScope *scope = scaling->scope;
  PfoChartSpec *spec = scaling->weak ? pfo_chart_spec_new (PFO_CHART_LINES, _ ("Efficiency"), PFO_CHART_UNIT_PERCENT)
                                     : pfo_chart_spec_new (PFO_CHART_LINES, _ ("Speed-up"), PFO_CHART_UNIT_FACTOR);
  guint32 measured = pfo_chart_spec_add_series (spec, &(PfoChartSeries){ .name = _ ("Measured") });
  guint32 ideal =
      pfo_chart_spec_add_series (spec, &(PfoChartSeries){ _ ("Ideal"), NULL, PFO_PAINT (NEUTRAL, 0), TRUE });
  guint32 fit = PFO_CHART_NONE;

  spec->x_label = pfo_chart_spec_intern (spec, _ ("Workers"));
  spec->log_x = spec->log_y = scope->runs[scaling->last].workers > 4 * scope->runs[scaling->first].workers;
  spec->log_y &= !scaling->weak;
  if (scaling->serial_fraction > 0 && scope->n_runs > 2)
    fit = pfo_chart_spec_add_series (spec, &(PfoChartSeries){ _ ("Amdahl’s law"), NULL, PFO_PAINT (SLOWER, 0), TRUE });

  for (guint i = 0; i < scope->n_runs; i++)
    {
      double workers = scope->runs[i].workers, speedup = pfo_scaling_get_speedup (scaling, i);
      double efficiency = pfo_scaling_get_efficiency (scaling, i) * 100;
      g_autofree char *count = pfo_workers_to_string (scope->runs[i].workers);
      g_autofree char *tooltip = g_strdup_printf (_ ("%s, %s\nSpeed-up: %s\nEfficiency: %s"), scope->runs[i].name,
                                                  count, pfo_format (speedup, PFO_UNIT_FACTOR).text,
                                                  pfo_format_brief (efficiency, PFO_UNIT_PERCENT).text);

      pfo_chart_spec_add_item (spec, &(PfoChartItem){ .series = measured,
                                                      .x = workers,
                                                      .value = scaling->weak ? efficiency : speedup,
                                                      .tooltip = tooltip });
      pfo_chart_spec_add_item (
          spec, &(PfoChartItem){ .series = ideal,
                                 .x = workers,
                                 .value = scaling->weak ? 100 : workers / scope->runs[scaling->first].workers });
      if (fit != PFO_CHART_NONE)
        pfo_chart_spec_add_item (
            spec, &(PfoChartItem){ .series = fit, .x = workers, .value = pfo_scaling_predict (scaling, workers) });
    }
  return spec;
}

/* The first functions of the table that have an efficiency worth reading. */
static PfoChartSpec *
chart_efficiency (const PfoTable *table, const PfoScaling *scaling, guint focus)
{
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_HEAT_MAP, _ ("Efficiency by function"), PFO_CHART_UNIT_PERCENT);
  const PfoTableColumn *efficiency = pfo_table_find_column (table, "efficiency", (int) focus);
  const PfoTableColumn *shares = pfo_table_find_column (table, "share", (int) focus);

  /* xgettext:no-c-format */
  spec->explanation = _ ("100% is ideal scaling; the lower the figure, the hotter the colour");
  pfo_chart_add_run_series (spec, table);
  for (guint32 row = 0; shares != NULL && row < table->n_rows && spec->rows->len < CHART_ROWS; row++)
    {
      guint32 chart_row;

      if (table->rows[row].depth > 0 || isnan (efficiency->numbers[row])
          || !(shares->numbers[row] >= LEAST_CHARTED_SHARE))
        continue;
      chart_row = pfo_chart_add_table_row (spec, table, row);
      for (guint run = 0; run < table->n_runs; run++)
        {
          double percent = pfo_table_find_column (table, "efficiency", (int) run)->numbers[row] * 100;

          pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = chart_row, .series = run, .value = percent });
        }
    }
  return spec;
}

static PfoChartSpec *
chart_potential (const PfoTable *table, guint focus)
{
  g_autofree char *title = g_strdup_printf (_ ("Potential gain in %s"), table->runs[focus].name);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_BARS, title, PFO_CHART_UNIT_PERCENT);
  const PfoTableColumn *potential = pfo_table_find_column (table, "potential", (int) focus);

  spec->explanation = _ ("The share of the run that would go if the function scaled ideally");
  pfo_chart_add_run (spec, &table->runs[focus]);
  for (guint32 row = 0; row < table->n_rows && spec->rows->len < CHART_ROWS; row++)
    if (table->rows[row].depth == 0 && potential->numbers[row] >= LEAST_POTENTIAL)
      pfo_chart_spec_add_item (
          spec, &(PfoChartItem){ .row = pfo_chart_add_table_row (spec, table, row), .value = potential->numbers[row] });
  return spec;
}

static void
describe (PfoViewBuilder *builder, const PfoScaling *scaling, guint focus)
{
  const PfoScopeRun *first = &builder->scope->runs[scaling->first];
  g_autofree char *basis = g_strdup_printf (
      scaling->by_slowest ? _ ("%s; functions by their slowest thread") : _ ("%s; functions by their mean worker"),
      scaling->by_elapsed ? pfo_clock_describe (PFO_CLOCK_WALL) : pfo_basis_describe (scaling->basis, first->clock));
  PfoView *view = builder->view;

  pfo_view_set_basis (builder, basis);
  view->headline = pfo_result_of_scaling (scaling, focus);
  if (scaling->cpu_only)
    pfo_view_add_warning (view,
                          _ ("These runs have CPU time but no wall time. CPU time alone cannot see serial code or "
                             "idle workers, so the true speed-up may be lower. “perfolio-cli record --threads "
                             "1,2,4” keeps the wall time."));
  if (scaling->serial_fraction > 0)
    pfo_view_add_note (
        view, _ ("Amdahl’s law fits these runs with a serial fraction of %s, which would cap the speed-up at %s."),
        pfo_format_brief (scaling->serial_fraction * 100, PFO_UNIT_PERCENT).text,
        pfo_format_brief (pfo_scaling_predict (scaling, INFINITY), PFO_UNIT_FACTOR).text);
  else if (scaling->serial_fraction == 0)
    pfo_view_add_note (view, _ ("Amdahl’s law finds no serial fraction in these runs."));
  pfo_view_add_note (view,
                     _ ("Potential gain is the share of the run that would go if a function scaled ideally. One "
                        "that %s does not list has no efficiency, and counts as overhead."),
                     first->name);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  JsonObject *fields = builder->table->fields;
  g_auto (PfoCostTable) costs = { 0 };
  PfoScaling scaling;
  guint focus;

  if (!pfo_scaling_init (&scaling, builder->scope, builder->request->time, builder->request->weak, error))
    return FALSE;
  focus = pfo_view_get_chosen_run (builder, scaling.last);
  if (focus == scaling.first)
    focus = scaling.last;

  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION,
                       builder->request->nested && !scaling.by_slowest ? PFO_NEST_LOOPS : PFO_NEST_NOTHING);
  builder->table->runs[focus].is_focus = TRUE;
  add_rows (&costs, &scaling, focus);
  add_columns (&costs, &scaling, focus);
  json_object_set_string_member (fields, "time", scaling.by_slowest ? "slowest" : "mean");
  json_object_set_boolean_member (fields, "weak", scaling.weak);
  pfo_json_set_figure (fields, "serial_fraction", scaling.serial_fraction);

  describe (builder, &scaling, focus);
  g_ptr_array_add (builder->view->charts, chart_speedup (&scaling));
  g_ptr_array_add (builder->view->charts, chart_efficiency (builder->table, &scaling, focus));
  g_ptr_array_add (builder->view->charts, chart_potential (builder->table, focus));
  return TRUE;
}

const PfoViewType pfo_scaling_view = {
  .name = "scaling",
  .title = N_ ("Scaling"),
  .summary = N_ ("Show speed-up and efficiency over worker counts"),
  .flags = PFO_VIEW_BY_WORKERS,
  .options = PFO_OPTIONS (
      { "time", PFO_OPTION_CHOICE, N_ ("Which time of a function counts"), N_ ("A Function’s Time"),
        PFO_CHOICES ({ PFO_TIME_AUTO, NULL, N_ ("Automatic Time") }, { PFO_TIME_MEAN, "mean", N_ ("Mean of Workers") },
                     { PFO_TIME_SLOWEST, "slowest", N_ ("Slowest Thread") }) },
      { "weak", PFO_OPTION_FLAG, N_ ("The work grows with the workers"), N_ ("_Weak Scaling") }),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .page = { N_ ("Scaling"), "pfo-scaling-symbolic", .shows_charts = TRUE },
  .deck = { PFO_DECK_PART_RESULT },
};
