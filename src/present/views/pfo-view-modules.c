/* Whose code it is: by executable and library, by namespace, or by folder and file. */
#include "present/views/pfo-view-modules.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "analysis/scaling/pfo-scaling.h"
#include "base/pfo-sort.h"
#include "present/charts/pfo-part-charts.h"
#include "present/charts/pfo-part-headlines.h"
#include "present/costs/pfo-cost-view.h"
#include "present/views/pfo-views.h"
#include "present/wording/pfo-format.h"

/* In percent of a run. */
#define HIDING_SHARE 75

/* Depth first from `first`, whose later siblings `next` gives. */
static void
add_part_rows (PfoCostTable *costs, const PfoParts *parts, const guint32 *first_child, const guint32 *next,
               guint32 part)
{
  guint32 *row_of = costs->sets[PFO_SET_MEMBERS].row_of;

  while (part != PFO_NONE && part != parts->root)
    {
      guint32 parent = pfo_part_get_parent (parts->own, part);
      gboolean is_folder = parts->by == PFO_BY_FILE && first_child[part] != PFO_NONE;
      const char *name = pfo_parts_get_label (parts, part, parts->by == PFO_BY_FILE ? parent : PFO_NONE);
      g_autofree char *key = pfo_slice_dup_key (parts, &(PfoSlice){ part });
      PfoRow *row = pfo_table_add_row (
          costs->table, is_folder ? PFO_ROW_FOLDER : pfo_grouping_get_words (parts->by)->kind,
          parent != parts->root ? row_of[parent] : PFO_NO_ROW, pfo_table_intern (costs->table, name));

      row->key = pfo_table_intern (costs->table, key);
      if (parts->by == PFO_BY_MODULE)
        row->module = parts->own->names->pdata[part];
      if (parts->by == PFO_BY_FILE && pfo_parts_is_named (parts, part))
        row->file = pfo_table_intern (costs->table, parts->own->names->pdata[part]);
      row_of[part] = costs->table->n_rows - 1;
      if (first_child[part] != PFO_NONE)
        part = first_child[part];
      else
        {
          while (part != parts->root && next[part] == PFO_NONE)
            part = pfo_part_get_parent (parts->own, part);
          part = part != parts->root ? next[part] : part;
        }
    }
}

/* The rows nest, so they cannot be the table's main set, which is a partition: that one gets no rows, and tells how
 * far everything drifted. */
static void
add_tree_rows (PfoCostTable *costs, const PfoParts *parts)
{
  guint n = parts->own->n;
  g_autoptr (GArray) ranks = pfo_rank (parts->weights, n);
  g_autofree guint32 *first_child = memset (g_new (guint32, n + 1), 0xff, (n + 1) * sizeof (guint32));
  g_autofree guint32 *next = g_new (guint32, n + 1);

  costs->sets[PFO_SET_MEMBERS] = (PfoRowSet){ &parts->whole, g_memdup2 (first_child, (n + 1) * sizeof (guint32)) };
  for (guint i = ranks->len; i-- > 0;)
    {
      guint32 part = g_array_index (ranks, guint32, i);
      guint32 *head = &first_child[MIN (pfo_part_get_parent (parts->own, part), n)];

      next[part] = *head;
      *head = part;
    }
  add_part_rows (costs, parts, first_child, next, first_child[MIN (parts->root, n)]);
  costs->table->depth_base = 0;
}

static gboolean
holds_parts (const PfoParts *parts)
{
  for (guint32 part = 0; part < parts->own->n; part++)
    if (pfo_part_get_parent (parts->own, part) == parts->root && parts->weights[part] > 0)
      return TRUE;
  return parts->root == PFO_NONE;
}

static gboolean
fill_table (PfoViewBuilder *builder, const PfoParts *parts, const char **metric, GError **error)
{
  g_auto (PfoCostTable) costs = { 0 };
  PfoGrouping by = holds_parts (parts) ? parts->by : PFO_BY_FUNCTION;

  pfo_cost_table_init (&costs, builder, by, PFO_NEST_NOTHING);
  costs.prefers_seconds = builder->request->automatic;
  if (by != PFO_BY_FUNCTION && parts->whole.nests)
    add_tree_rows (&costs, parts);
  else
    {
      g_autofree double *weights = pfo_cost_view_weigh_rows (&costs);

      for (guint32 bucket = 0; bucket < costs.main->n; bucket++)
        if (by == PFO_BY_FUNCTION ? pfo_parts_get_holder (parts, bucket) == PFO_NONE : isnan (parts->weights[bucket]))
          weights[bucket] = NAN;
      pfo_cost_table_add_rows (&costs, weights);
      if (by != PFO_BY_FUNCTION && pfo_scope_has_unlisted (builder->scope))
        pfo_cost_table_add_unlisted_row (&costs);
    }
  pfo_cost_table_add_name_columns (&costs, NULL);
  *metric = pfo_cost_view_add_figures (&costs);
  if (!pfo_cost_view_add_changes (&costs, *metric, error))
    return FALSE;
  pfo_cost_table_add_source_columns (&costs);
  return TRUE;
}

static gboolean
narrow (PfoParts *parts, const PfoRequest *request, GError **error)
{
  guint32 part;

  if (!pfo_parts_find (parts, request->within, &part, error))
    return FALSE;
  pfo_parts_enter (parts, part);
  for (char **text = request->without; text != NULL && *text != NULL; text++)
    {
      if (!pfo_parts_find (parts, *text, &part, error))
        return FALSE;
      pfo_parts_leave_out (parts, part);
    }
  return TRUE;
}

/* On a slide nobody can click, so a dominant part goes by itself, unless it is the one that changed. Returns the words
 * that say so, or NULL. */
static char *
leave_out_dominant (PfoParts *parts, guint run, PfoBasis basis)
{
  const PfoScope *scope = parts->builder->scope;
  g_autoptr (PfoChartSpec) bars = pfo_chart_composition (parts, PFO_BASIS_SHARE);
  g_autoptr (PfoChartSpec) treemap = pfo_chart_treemap (parts, run, basis, TRUE);
  g_autofree double *shares = pfo_parts_measure_slices (parts, scope->baseline, PFO_BASIS_SHARE);
  const PfoChartSeries *dominant = pfo_composition_find_dominant (bars);
  guint32 changed = pfo_treemap_find_most_changed (treemap);

  if (dominant == NULL || changed == PFO_CHART_NONE || !(shares[0] >= HIDING_SHARE)
      || g_str_equal (dominant->key, pfo_chart_spec_get_key (treemap, changed)))
    return NULL;
  pfo_parts_leave_out (parts, g_array_index (parts->slices, PfoSlice, 0).part);
  /* Translators: a module or the like, a percentage, a run. */
  return g_strdup_printf (_ ("Left out: %s, which takes %s of %s and changes less."), dominant->name,
                          pfo_format_brief (shares[0], PFO_UNIT_PERCENT).text, scope->runs[scope->baseline].name);
}

static void
add_charts (PfoViewBuilder *builder, const PfoParts *parts, PfoChartSpec *treemap, PfoBasis unit)
{
  const PfoRequest *request = builder->request;
  GPtrArray *charts = builder->view->charts;
  PfoBasis seconds = PFO_BASIS_SECONDS;

  g_ptr_array_add (charts, pfo_chart_composition (parts, unit));
  /* Slides of the first release mean by the second chart the same bars in the other unit. */
  if (request->part == PFO_PART_CHART + 1 && !request->automatic && pfo_basis_resolve (builder->scope, &seconds, NULL))
    g_ptr_array_add (charts, pfo_chart_composition (parts, unit == PFO_BASIS_SHARE ? seconds : PFO_BASIS_SHARE));
  g_ptr_array_insert (charts, request->in_story && builder->scope->n_runs == 1 ? 0 : -1, treemap);
}

/* The bars mark the part that the headline names. */
static void
share_focus (PfoChartSpec *bars, const PfoChartSpec *treemap)
{
  for (guint32 i = 0; treemap->has_focus && bars->kind == PFO_CHART_STACKED && i < bars->series->len; i++)
    if (g_strcmp0 (g_array_index (bars->series, PfoChartSeries, i).key,
                   pfo_chart_spec_get_key (treemap, treemap->focus))
        == 0)
      {
        bars->has_focus = TRUE;
        bars->focus = i;
      }
}

static gboolean
build_parts (PfoViewBuilder *builder, PfoParts *parts, GError **error)
{
  const PfoScope *scope = builder->scope;
  const PfoRequest *request = builder->request;
  PfoView *view = builder->view;
  PfoScaling scaling;
  /* In a series everything gets faster, so the story is of the part whose share grows. */
  gboolean tells_series = request->in_story && pfo_scaling_init (&scaling, scope, PFO_TIME_AUTO, FALSE, NULL);
  gboolean shows_change = scope->n_runs > 1 && (request->differential || tells_series);
  guint run = tells_series ? scaling.last : pfo_view_get_chosen_run (builder, scope->baseline);
  PfoBasis basis = tells_series ? PFO_BASIS_SHARE : pfo_view_choose_basis (builder);
  const char *metric;

  if (shows_change && run == scope->baseline)
    run = pfo_rank_runs (builder->matching, basis).focus;
  if (!narrow (parts, request, error))
    return FALSE;
  if (shows_change && request->in_story)
    view->explanation = leave_out_dominant (parts, run, basis);
  if (!fill_table (builder, parts, &metric, error))
    return FALSE;

  PfoBasis unit = g_str_equal (metric, "seconds") && basis == PFO_BASIS_SECONDS ? basis : PFO_BASIS_SHARE;
  PfoChartSpec *treemap = pfo_chart_treemap (parts, run, shows_change ? basis : unit, shows_change);

  add_charts (builder, parts, treemap, unit);
  builder->table->runs[run].is_focus = TRUE;
  pfo_view_set_title (view, "%s", _ (pfo_grouping_get_words (parts->by)->title));
  view->headline = !shows_change       ? pfo_parts_name_largest (parts, run, treemap)
                   : request->in_story ? pfo_parts_tell_change (parts, run, basis, tells_series, treemap)
                                       : pfo_parts_name_most_changed (parts, run, basis, treemap);
  share_focus (g_ptr_array_index (view->charts, 0), treemap);
  if (shows_change && MIN (scope->runs[run].n_repeats, scope->runs[scope->baseline].n_repeats) < 2)
    pfo_view_extend_caption (view, _ ("Not tested against noise"));
  if (parts->root != PFO_NONE)
    {
      g_autofree char *remark = g_strdup_printf (_ ("Within %s"), pfo_parts_get_label (parts, parts->root, PFO_NONE));

      pfo_view_extend_caption (view, remark);
    }
  if (parts->left_out != NULL)
    {
      if (view->explanation == NULL)
        view->explanation = g_strdup_printf (_ ("Left out: %s."), parts->left_out->str);
      pfo_view_add_note (view, _ ("Shares are still of the whole run."));
    }
  if (parts->by == PFO_BY_FILE && parts->own->n == 1 && !pfo_parts_is_named (parts, 0))
    pfo_view_add_note (
        view, _ ("Source files are known from a perf.data file of a program built with -g, or from a MAQAO report."));
  return TRUE;
}

gboolean
pfo_view_build_breakdown (PfoViewBuilder *builder, PfoGrouping by, GError **error)
{
  g_autoptr (PfoParts) parts = by != PFO_BY_FUNCTION ? pfo_parts_new (builder, by) : pfo_parts_new_telling (builder);

  /* What is pinned or drilled into from here keeps this breakdown. */
  builder->view->request->by = parts->by;
  return build_parts (builder, parts, error);
}

static gboolean
build (PfoViewBuilder *builder, GError **error)
{
  const PfoRequest *request = builder->request;
  PfoGrouping by = request->by <= PFO_BY_FILE ? request->by : PFO_BY_FUNCTION;

  if (by == PFO_BY_FUNCTION)
    by = pfo_key_get_grouping (request->within);
  return pfo_view_build_breakdown (builder, by == PFO_BY_FUNCTION && !request->automatic ? PFO_BY_MODULE : by, error);
}

const PfoOptionChoice pfo_breakdown_choices[] = {
  { PFO_BY_MODULE, "module", N_ ("Modules") },
  { PFO_BY_CATEGORY, "category", N_ ("Categories") },
  { PFO_BY_NAMESPACE, "namespace", N_ ("Namespaces") },
  { PFO_BY_FILE, "file", N_ ("Files") },
  { 0 },
};

static const PfoViewOption options[] = {
  { "by", PFO_OPTION_CHOICE, N_ ("What a row is"), NULL, pfo_breakdown_choices },
  { "run", PFO_OPTION_RUN, N_ ("The run that the headline and treemap are about") },
  { "within", PFO_OPTION_TEXT, N_ ("Show only what lies in this part") },
  { "without", PFO_OPTION_TEXTS, N_ ("Leave this part out; may be given several times") },
  { "differential", PFO_OPTION_FLAG, N_ ("Colour by the change against the baseline") },
  { 0 },
};

const PfoViewType pfo_modules_view = {
  .name = "modules",
  .title = N_ ("Modules"),
  .summary = N_ ("List executables and libraries, namespaces or source files"),
  .options = options,
  .build = build,
  .detail = PFO_SCOPE_SOURCES,
  .page = { N_ ("Modules"), "pfo-modules-symbolic", .shows_charts = TRUE },
  .deck = { PFO_DECK_PART_ORIGIN, 3, PFO_DECK_OPENS_PART },
};
