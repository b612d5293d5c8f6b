/* One module, category, namespace or file: its cost in each run, and its functions. */
#include "present/views/pfo-views.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-cost-charts.h"
#include "present/charts/pfo-parts.h"
#include "present/costs/pfo-cost-view.h"
#include "present/views/pfo-view-modules.h"
#include "present/wording/pfo-format.h"
#include "symbols/pfo-symbol.h"

/* "12.5 s  ▲ +0.8 s" */
static char *
dup_cost_text (const PfoChartSpec *spec, const PfoPair *pair, guint32 part)
{
  g_autofree char *cost = pfo_chart_spec_dup_figure (spec, pair->after->means[part]);
  PfoChange change = pfo_pair_compare (pair, part);

  if (isnan (pair->after->means[part]))
    return g_strdup (_ ("not listed"));
  if (pair->after->run == pair->before->run || isnan (change.delta))
    return g_steal_pointer (&cost);

  gboolean is_noise = change.verdict == PFO_VERDICT_WITHIN_NOISE || change.verdict == PFO_VERDICT_WITH_RUN
                      || fabs (change.delta) <= spec->time_step / 2;
  g_autofree char *delta = is_noise ? g_strdup ("≈") : pfo_chart_spec_dup_change (spec, change.delta);

  return g_strconcat (cost, "  ", delta, NULL);
}

static PfoChartSpec *
chart_costs (const PfoParts *parts, PfoBasis basis)
{
  const PfoScope *scope = parts->builder->scope;
  PfoChartSpec *spec =
      pfo_chart_spec_new (PFO_CHART_BARS, _ ("Cost in each run"), pfo_unit_to_chart (pfo_basis_get_unit (basis)));
  g_autoptr (PfoCosts) before = pfo_costs_new (&parts->whole, scope->baseline, basis);

  spec->time_step = basis == PFO_BASIS_SECONDS ? scope->time_step : 0;
  for (guint run = 0; run < scope->n_runs; run++)
    {
      g_autoptr (PfoCosts) after = pfo_costs_new (&parts->whole, run, basis);
      g_auto (PfoPair) pair = { 0 };

      /* One part alone cannot tell whether everything drifted. */
      pfo_pair_init (&pair, scope, basis, before, after, 0);

      g_autofree char *text = dup_cost_text (spec, &pair, parts->root);

      pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = pfo_chart_spec_add_row (spec, scope->runs[run].name, NULL),
                                                      .value = after->means[parts->root],
                                                      .text = text,
                                                      .paint = PFO_PAINT (RUN, scope->runs[run].colour) });
    }
  return spec;
}

/* A function stands for the part that holds it, and without a subject the largest part is shown. */
static gboolean
enter_subject (PfoParts *parts, GError **error)
{
  const char *text = parts->builder->request->within;
  guint32 group = pfo_matching_find_key (parts->builder->matching, text), part;

  if (!pfo_parts_find (parts, text, &part, error))
    return FALSE;
  if (group != PFO_NONE)
    part = pfo_parts_get_holder (parts, group);
  for (guint i = 0; part == PFO_NONE && i < parts->slices->len; i++)
    part = g_array_index (parts->slices, PfoSlice, i).part;
  if (part == PFO_NONE)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                         _ ("These runs list no functions. Record some with “perf record PROGRAM”."));
  pfo_parts_enter (parts, part);
  return part != PFO_NONE;
}

/* A function without a symbol has a row for each of its sampled addresses, so those are counted apart. */
static char *
dup_contents (const PfoTable *table)
{
  GString *text = g_string_new (NULL);
  guint n_addresses = 0, n_functions;

  for (guint32 row = 0; row < table->n_rows; row++)
    n_addresses += pfo_symbol_is_address (table->rows[row].name);
  n_functions = table->n_rows - n_addresses;
  if (n_functions > 0 || n_addresses == 0)
    g_string_printf (text, ngettext ("%s function", "%s functions", n_functions),
                     pfo_format (n_functions, PFO_UNIT_COUNT).text);
  if (n_functions > 0 && n_addresses > 0)
    g_string_append (text, ", ");
  if (n_addresses > 0)
    g_string_append_printf (text, ngettext ("%s unnamed address", "%s unnamed addresses", n_addresses),
                            pfo_format (n_addresses, PFO_UNIT_COUNT).text);
  return g_string_free (text, FALSE);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoRequest *request = builder->request;
  PfoGrouping by =
      pfo_key_get_grouping (request->within) != PFO_BY_FUNCTION ? pfo_key_get_grouping (request->within) : request->by;
  g_autoptr (PfoParts) parts = pfo_parts_new (builder, by > PFO_BY_FUNCTION && by <= PFO_BY_FILE ? by : PFO_BY_MODULE);
  guint run = pfo_view_get_chosen_run (builder, builder->scope->baseline);
  g_auto (PfoCostTable) costs = { 0 };

  if (!enter_subject (parts, error))
    return FALSE;
  g_free (builder->view->request->within);
  builder->view->request->within = pfo_slice_dup_key (parts, &(PfoSlice){ parts->root });
  pfo_cost_table_init (&costs, builder, PFO_BY_FUNCTION, PFO_NEST_NOTHING);
  costs.prefers_seconds = TRUE;

  g_autofree double *weights = pfo_cost_view_weigh_rows (&costs);

  for (guint32 group = 0; group < costs.main->n; group++)
    if (pfo_parts_get_holder (parts, group) == PFO_NONE)
      weights[group] = NAN;
  pfo_cost_table_add_rows (&costs, weights);
  pfo_table_add_column (builder->table, "name", _ ("Function"), PFO_NO_RUN, PFO_UNIT_NAME, 0);

  const char *metric = pfo_cost_view_add_figures (&costs);
  gboolean in_seconds = g_str_equal (metric, "seconds") && pfo_view_choose_basis (builder) == PFO_BASIS_SECONDS;
  g_autoptr (PfoCosts) shares = pfo_costs_new (&parts->whole, run, PFO_BASIS_SHARE);
  guint32 outer = parts->by == PFO_BY_FILE ? pfo_part_get_parent (parts->own, parts->root) : PFO_NONE;
  g_autofree char *name = pfo_path_dup_short (pfo_parts_get_label (parts, parts->root, outer));

  if (!pfo_cost_view_add_changes (&costs, metric, error))
    return FALSE;
  pfo_view_set_title (builder->view, "%s", name);
  if (shares->means[parts->root] > 0)
    pfo_view_set_headline (builder->view, _ ("%s takes %s of %s"), name,
                           pfo_format_brief (shares->means[parts->root], PFO_UNIT_PERCENT).text,
                           builder->scope->runs[run].name);

  g_autofree char *contents = dup_contents (builder->table);

  builder->view->explanation =
      shares->means[parts->root] > 0
          /* Translators: "12 functions", a percentage and a run. */
          ? g_strdup_printf (_ ("%s · %s of %s"), contents,
                             pfo_format_brief (shares->means[parts->root], PFO_UNIT_PERCENT).text,
                             builder->scope->runs[run].name)
          : g_steal_pointer (&contents);
  g_ptr_array_add (builder->view->charts,
                   pfo_chart_top_rows (builder->table, PFO_ROW_FUNCTION, metric, _ ("Hottest functions"), NULL));
  g_ptr_array_add (builder->view->charts, chart_costs (parts, in_seconds ? PFO_BASIS_SECONDS : PFO_BASIS_SHARE));
  return TRUE;
}

const PfoViewType pfo_part_view = {
  .name = "part",
  .title = N_ ("Part"),
  .summary = N_ ("List the functions of one module, category, namespace or file"),
  .options = PFO_OPTIONS ({ "by", PFO_OPTION_CHOICE, N_ ("What kind of part it is"), NULL, pfo_breakdown_choices },
                          { "within", PFO_OPTION_TEXT, N_ ("The part; by default the largest") }),
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
};
