#include "present/charts/pfo-rounds-chart.h"

#include <glib/gi18n.h>

/* The first intervals are so wide that they would flatten the rest. One that is this many times the last is left out.
 */
#define WIDEST_SHOWN 8

/* The axis leaves room for the rounds that the first bounds take. */
#define LEAST_ROUNDS_SHOWN 8

enum
{
  CHANGE,
  UPPER_LIMIT,
  LOWER_LIMIT,
};

PfoRoundResult
pfo_round_result_of (const PfoGate *gate, const PfoScope *scope)
{
  return (PfoRoundResult){ scope->runs[gate->run].n_repeats, gate->run,
                           pfo_run_change_get_main (&gate->change)->percent, gate->low, gate->high };
}

static void
add_limit (PfoChartSpec *spec, guint32 series, double percent, guint from, guint to)
{
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .series = series, .value = percent, .x = from });
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .series = series, .value = percent, .x = to });
}

PfoChartSpec *
pfo_chart_rounds (const GArray *results, double threshold)
{
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_LINES, _ ("The change after each round"), PFO_CHART_UNIT_PERCENT);
  const PfoRoundResult *first = &g_array_index (results, PfoRoundResult, 0), *last = first + results->len - 1;
  guint end = MAX (last->round, first->round + LEAST_ROUNDS_SHOWN - 1);

  spec->x_label = _ ("Round");
  pfo_chart_spec_add_series (spec, &(PfoChartSeries){ _ ("Change so far, with its interval") });
  pfo_chart_spec_add_series (spec, &(PfoChartSeries){ _ ("Limit, slower"), NULL, PFO_PAINT (SLOWER, 0), TRUE });
  pfo_chart_spec_add_series (spec, &(PfoChartSeries){ _ ("Limit, faster"), NULL, PFO_PAINT (FASTER, 0), TRUE });
  for (const PfoRoundResult *result = first; result <= last; result++)
    {
      gboolean has_bounds = result->high - result->low <= WIDEST_SHOWN * (last->high - last->low);

      if (result->run == last->run)
        pfo_chart_spec_add_item (spec,
                                 &(PfoChartItem){ 0, CHANGE, result->change, has_bounds ? result->low : 0,
                                                  has_bounds ? result->high : 0, .x = result->round, .text = "" });
    }
  add_limit (spec, UPPER_LIMIT, threshold, first->round, end);
  add_limit (spec, LOWER_LIMIT, -threshold, first->round, end);
  return spec;
}
