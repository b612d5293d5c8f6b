/* The cost of each run of a series, stacked by the functions that changed. */
#include "present/views/pfo-view-history.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"

/* The functions with a step, the largest first; so many as colours can tell apart. */
static GArray *
list_changed (const PfoHistory *history)
{
  GArray *groups = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < history->steps->len && groups->len < PFO_DISTINCT_PARTS; i++)
    {
      const PfoStep *step = pfo_history_step (history, i);
      gboolean is_wanted = step->series != PFO_NONE && step->at >= PFO_STEP_SUPPORT;

      for (guint k = 0; k < groups->len; k++)
        is_wanted &= g_array_index (groups, guint32, k) != step->series;
      if (is_wanted)
        g_array_append_val (groups, step->series);
    }
  return groups;
}

static void
add_run (PfoChartSpec *spec, const PfoHistory *history, const GArray *groups, guint run)
{
  const PfoCosts *costs = g_ptr_array_index (history->costs, run);
  g_autofree char *label = pfo_history_dup_label (history, run);
  const char *subject = pfo_history_get_subject (history, run);
  double total = history->basis == PFO_BASIS_SHARE ? history->scope->runs[run].elapsed : costs->total, rest = total;
  guint32 row = pfo_chart_spec_add_row (spec, label, NULL);
  g_autoptr (GString) tooltip = g_string_new (label);
  g_autofree char *whole = pfo_chart_spec_dup_figure (spec, total);

  if (subject != NULL)
    g_string_append_printf (tooltip, "\n%s", subject);
  if (pfo_scope_count_failures (history->scope, run) > 0)
    {
      g_string_append_printf (tooltip, "\n%s", _ ("The program failed"));
      pfo_chart_spec_add_item (spec,
                               &(PfoChartItem){ row, groups->len,
                                                history->basis == PFO_BASIS_SHARE ? history->elapsed : history->whole,
                                                .tooltip = tooltip->str, .paint = PFO_PAINT (ABSENT, 0) });
      return;
    }
  g_string_append_c (tooltip, '\n');
  g_string_append_printf (tooltip, _ ("Whole run: %s"), whole);
  for (guint s = 0; s < groups->len; s++)
    {
      double cost = fmax (costs->means[g_array_index (groups, guint32, s)], 0);
      g_autofree char *figure = pfo_chart_spec_dup_figure (spec, cost);

      g_string_append_printf (tooltip, "\n%s: %s", g_array_index (spec->series, PfoChartSeries, s).name, figure);
      pfo_chart_spec_add_item (spec, &(PfoChartItem){ row, s, cost });
      rest -= cost;
    }
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ row, groups->len, fmax (rest, 0), .tooltip = tooltip->str });
}

static void
add_mark (PfoChartSpec *spec, const PfoHistory *history, const PfoStep *step, const char *key)
{
  g_autofree char *headline = pfo_step_dup_headline (history, step),
                  *remarks = pfo_step_dup_remarks (history, step, NULL);
  g_autofree char *tooltip = g_strconcat (headline, "\n", remarks, NULL), *text = pfo_step_dup_flag (history, step);
  double delta = step->after - step->before;
  guint32 place = 0;

  while (history->order[place] != history->points[step->at])
    place++;
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = place,
                                                  .value = delta,
                                                  .text = text,
                                                  .tooltip = tooltip,
                                                  .key = key,
                                                  .paint = delta > 0 ? PFO_PAINT (SLOWER, 0) : PFO_PAINT (FASTER, 0),
                                                  .is_total = TRUE });
}

PfoChartSpec *
pfo_chart_history (const PfoTable *table, const PfoHistory *history, const GPtrArray *steps)
{
  gboolean is_counted = history->basis == PFO_BASIS_EVENTS;
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_HISTORY, is_counted ? _ ("Events by run") : _ ("Time by run"),
                                           is_counted ? PFO_CHART_UNIT_COUNT : PFO_CHART_UNIT_SECONDS);
  g_autoptr (GArray) groups = list_changed (history);

  spec->time_step = history->scope->time_step;
  for (guint s = 0; s < groups->len; s++)
    {
      g_autofree char *name = pfo_name_dup_short (history->matching->groups[g_array_index (groups, guint32, s)].name);

      pfo_chart_spec_add_series (spec, &(PfoChartSeries){ name, .paint = PFO_PAINT (MODULE, s) });
    }
  pfo_chart_spec_add_series (spec, &(PfoChartSeries){ groups->len > 0 ? _ ("Everything else") : _ ("The whole run"),
                                                      .paint = PFO_PAINT (NEUTRAL, 0) });
  for (guint i = 0; i < steps->len; i++)
    add_mark (spec, history, steps->pdata[i], table->rows[i].key);
  for (guint i = 0; i < history->scope->n_runs; i++)
    add_run (spec, history, groups, history->order[i]);
  return spec;
}
