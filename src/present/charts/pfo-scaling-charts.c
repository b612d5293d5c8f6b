#include "present/charts/pfo-scaling-charts.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-results.h"

#define CHART_ROWS 12
#define LEAST_CHARTED_SHARE 0.1 /* percent; below it, rounding decides the efficiency */
#define LEAST_POTENTIAL 0.005

PfoChartSpec *
pfo_chart_speedup (const PfoScaling *scaling)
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
    fit = pfo_chart_spec_add_series (spec, &(PfoChartSeries){ _ ("Amdahl’s law"), .is_reference = TRUE });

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

/* The first rows of the table that have an efficiency worth reading. */
PfoChartSpec *
pfo_chart_efficiency (const PfoTable *table, const char *title, guint focus)
{
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_HEAT_MAP, title, PFO_CHART_UNIT_PERCENT);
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

PfoChartSpec *
pfo_chart_potential (const PfoTable *table, guint focus)
{
  g_autofree char *title = g_strdup_printf (_ ("Potential gain in %s"), table->runs[focus].name);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_BARS, title, PFO_CHART_UNIT_PERCENT);
  const PfoTableColumn *potential = pfo_table_find_column (table, "potential", (int) focus);

  spec->explanation = _ ("The share of the run that would go if that part scaled ideally");
  pfo_chart_add_run (spec, &table->runs[focus]);
  for (guint32 row = 0; row < table->n_rows && spec->rows->len < CHART_ROWS; row++)
    if (table->rows[row].depth == 0 && potential->numbers[row] >= LEAST_POTENTIAL)
      pfo_chart_spec_add_item (
          spec, &(PfoChartItem){ .row = pfo_chart_add_table_row (spec, table, row), .value = potential->numbers[row] });
  if (spec->rows->len > 0)
    {
      g_autofree char *conclusion =
          g_strdup_printf (_ ("Of all functions, %s loses most in %s"),
                           g_array_index (spec->rows, PfoChartRow, 0).label, table->runs[focus].name);

      spec->conclusion = table->rows[0].kind == PFO_ROW_FUNCTION ? pfo_chart_spec_intern (spec, conclusion) : NULL;
      spec->deck_part = PFO_DECK_PART_ORIGIN;
    }
  return spec;
}

PfoChartSpec *
pfo_chart_lost_efficiency (const PfoScaling *scaling, guint run, const PfoScalingFactors *factors)
{
  static const char *const labels[] = {
    [PFO_FACTOR_BALANCE] = N_ ("Load balance"),
    [PFO_FACTOR_COMMUNICATION] = N_ ("Communication or waiting"),
    [PFO_FACTOR_COMPUTATION] = N_ ("Extra computation"),
  };
  static const char *const conclusions[] = {
    [PFO_FACTOR_BALANCE] = N_ ("Most efficiency is lost to uneven work"),
    [PFO_FACTOR_COMMUNICATION] = N_ ("Most efficiency is lost to communication or waiting"),
    [PFO_FACTOR_COMPUTATION] = N_ ("Most efficiency is lost to extra computation"),
  };
  PfoFactor worst = PFO_FACTOR_BALANCE;
  const PfoScopeRun *shown = &scaling->scope->runs[run];
  g_autofree char *title = g_strdup_printf (_ ("Where %s loses efficiency"), shown->name);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_WATERFALL, title, PFO_CHART_UNIT_PERCENT);

  spec->explanation = _ ("The three steps add up to the loss; serial code counts as load balance");
  spec->value_label = _ ("Efficiency");
  for (PfoFactor factor = 0; factor < PFO_N_FACTORS; factor++)
    worst = factors->losses[factor] > factors->losses[worst] ? factor : worst;
  spec->conclusion = factors->losses[worst] > 0 ? _ (conclusions[worst]) : NULL;
  spec->deck_part = PFO_DECK_PART_ORIGIN;
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, _ ("Ideal"), NULL),
                                                  .value = 100,
                                                  .paint = PFO_PAINT (NEUTRAL, 0),
                                                  .is_total = TRUE });
  for (PfoFactor factor = 0; factor < PFO_N_FACTORS; factor++)
    {
      double step = -100 * factors->losses[factor];
      PfoFigure text = pfo_format_signed (step, PFO_UNIT_POINTS);

      pfo_chart_spec_add_item (spec,
                               &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, _ (labels[factor]), NULL),
                                                .value = step,
                                                .text = text.text,
                                                .paint = step < 0 ? PFO_PAINT (SLOWER, 0) : PFO_PAINT (FASTER, 0) });
    }
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, shown->name, NULL),
                                                  .value = 100 * pfo_scaling_get_efficiency (scaling, run),
                                                  .paint = PFO_PAINT (RUN, shown->colour),
                                                  .is_total = TRUE });
  return spec;
}
