#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-scaling-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"
#include "present/wording/pfo-results.h"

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

static void
describe (PfoViewBuilder *builder, const PfoScaling *scaling, guint focus)
{
  const PfoScopeRun *first = &builder->scope->runs[scaling->first];
  g_autofree char *basis = g_strdup_printf (
      scaling->by_slowest ? _ ("%s; rows by their slowest thread") : _ ("%s; rows by their mean worker"),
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
                     _ ("Potential gain is the share of the run that would go if a row scaled ideally. One "
                        "that %s does not list has no efficiency, and counts as overhead."),
                     first->name);
}

static void
add_factors (PfoViewBuilder *builder, const PfoScaling *scaling, guint focus)
{
  static const char *const members[PFO_N_FACTORS] = { "load_balance", "communication", "computation" };
  g_autoptr (PfoBuckets) categories =
      pfo_buckets_new_by (builder->matching, PFO_BY_CATEGORY, builder->study->category_rules);

  for (guint run = 0; run < builder->scope->n_runs; run++)
    {
      PfoScalingFactors factors;

      if (!pfo_scaling_get_factors (scaling, categories, run, &factors))
        {
          if (run == focus)
            pfo_view_add_note (builder->view,
                               _ ("Splitting the loss into load balance, waiting and extra computation needs "
                                  "times by thread: a recording, or a whole ONE View folder."));
          continue;
        }
      for (PfoFactor factor = 0; factor < PFO_N_FACTORS; factor++)
        pfo_json_set_figure (builder->table->runs[run].fields, members[factor], factors.efficiencies[factor]);
      if (run == focus)
        g_ptr_array_add (builder->view->charts, pfo_chart_lost_efficiency (scaling, run, &factors));
    }
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  JsonObject *fields = builder->table->fields;
  g_auto (PfoCostTable) costs = { 0 };
  PfoGrouping by = builder->request->by <= PFO_BY_CATEGORY ? builder->request->by : PFO_BY_FUNCTION;
  const char *title = by == PFO_BY_MODULE     ? _ ("Efficiency by module")
                      : by == PFO_BY_CATEGORY ? _ ("Efficiency by category")
                                              : _ ("Efficiency by function");
  PfoScaling scaling;
  guint focus;

  if (!pfo_scaling_init (&scaling, builder->scope, builder->request->time, builder->request->weak, error))
    return FALSE;
  focus = pfo_view_get_chosen_run (builder, scaling.last);
  if (focus == scaling.first)
    focus = scaling.last;

  pfo_cost_table_init (&costs, builder, by,
                       builder->request->nested && !scaling.by_slowest ? PFO_NEST_LOOPS : PFO_NEST_NOTHING);
  builder->table->runs[focus].is_focus = TRUE;
  add_rows (&costs, &scaling, focus);
  add_columns (&costs, &scaling, focus);
  json_object_set_string_member (fields, "time", scaling.by_slowest ? "slowest" : "mean");
  json_object_set_boolean_member (fields, "weak", scaling.weak);
  pfo_json_set_figure (fields, "serial_fraction", scaling.serial_fraction);

  describe (builder, &scaling, focus);
  g_ptr_array_add (builder->view->charts, pfo_chart_speedup (&scaling));
  add_factors (builder, &scaling, focus);
  g_ptr_array_add (builder->view->charts, pfo_chart_efficiency (builder->table, title, focus));
  g_ptr_array_add (builder->view->charts, pfo_chart_potential (builder->table, focus));
  return TRUE;
}

static const PfoOptionChoice groupings[] = {
  { PFO_BY_FUNCTION, "function", N_ ("By Function") },
  { PFO_BY_MODULE, "module", N_ ("By Module") },
  { PFO_BY_CATEGORY, "category", N_ ("By Category") },
  { 0 },
};

static const PfoOptionChoice times[] = {
  { PFO_TIME_AUTO, NULL, N_ ("Automatic Time") },
  { PFO_TIME_MEAN, "mean", N_ ("Mean of Workers") },
  { PFO_TIME_SLOWEST, "slowest", N_ ("Slowest Thread") },
  { 0 },
};

static const PfoViewOption options[] = {
  { "by", PFO_OPTION_CHOICE, N_ ("What a row is"), N_ ("Rows"), groupings },
  { "time", PFO_OPTION_CHOICE, N_ ("Which time of a function counts"), N_ ("A Function’s Time"), times },
  { "weak", PFO_OPTION_FLAG, N_ ("The work grows with the workers"), N_ ("_Weak Scaling") },
  { 0 },
};

const PfoViewType pfo_scaling_view = {
  .name = "scaling",
  .title = N_ ("Scaling"),
  .summary = N_ ("Show speed-up and efficiency over worker counts"),
  .flags = PFO_VIEW_BY_WORKERS,
  .options = options,
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .page = { N_ ("Scaling"), "pfo-scaling-symbolic", .shows_charts = TRUE },
  .deck = { PFO_DECK_PART_RESULT, 0, PFO_DECK_NOT_ALONE | PFO_DECK_WITH_TABLE },
};
