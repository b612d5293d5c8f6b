/* Whose code it is: by executable and library, by namespace, or by folder and file. */
#include "present/views/pfo-view-modules.h"

#include <glib/gi18n.h>

#include "analysis/compare/pfo-compare-ranking.h"
#include "analysis/match/pfo-sort.h"
#include "present/charts/pfo-part-charts.h"
#include "present/costs/pfo-cost-view.h"
#include "present/views/pfo-views.h"
#include "present/wording/pfo-format.h"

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

static void
name_largest (PfoView *view, const PfoParts *parts, guint run)
{
  g_autofree double *shares = pfo_parts_measure_slices (parts, run, PFO_BASIS_SHARE);
  const PfoSlice *slices = (const PfoSlice *) parts->slices->data;
  const char *run_name = parts->builder->scope->runs[run].name;
  guint top = PFO_NONE;
  double unnamed = 0;

  for (guint i = 0; i < parts->slices->len; i++)
    if (!pfo_parts_is_named (parts, slices[i].part))
      unnamed = shares[i];
    else if (shares[i] > (top != PFO_NONE ? shares[top] : 0))
      top = i;
  if (top == PFO_NONE && unnamed > 0)
    view->headline = g_strdup_printf (_ (pfo_grouping_get_words (parts->by)->unnamed_headline),
                                      pfo_format_brief (unnamed, PFO_UNIT_PERCENT).text, run_name);
  if (top == PFO_NONE)
    return;

  g_autofree char *name = pfo_slice_dup_label (parts, &slices[top]);

  /* Translators: a function, module, category, namespace or file, a percentage, a run. */
  pfo_view_set_headline (view,
                         unnamed > shares[top]     ? _ ("%s is the largest part with a name, at %s of %s")
                         : parts->left_out != NULL ? _ ("Of the rest, %s is the largest, at %s of %s")
                                                   : _ ("%s takes %s of %s"),
                         name, pfo_format_brief (shares[top], PFO_UNIT_PERCENT).text, run_name);
}

/* The treemap's outermost tiles know which changes are noise. PFO_CHART_NONE where all are. */
static guint32
find_most_changed (const PfoChartSpec *treemap, double *change)
{
  guint32 best = PFO_CHART_NONE;

  *change = 0;
  for (guint32 i = 0; i < treemap->frames->len; i++)
    {
      const PfoFlameFrame *frame = &g_array_index (treemap->frames, PfoFlameFrame, i);
      double delta = fmax (frame->value, 0) - fmax (frame->baseline, 0);

      if (frame->parent == PFO_CHART_NONE && frame->key != NULL && !frame->is_noise && fabs (delta) > fabs (*change))
        {
          best = i;
          *change = delta;
        }
    }
  return best;
}

static void
name_most_changed (PfoViewBuilder *builder, const PfoChartSpec *treemap, PfoBasis basis)
{
  double change;
  guint32 best = find_most_changed (treemap, &change);

  if (best == PFO_CHART_NONE)
    pfo_view_set_headline (builder->view, _ ("No part of %s differs from %s beyond noise"), treemap->run_name,
                           treemap->baseline_name);
  else
    /* Translators: two runs, a module or the like, and its change. */
    pfo_view_set_headline (builder->view, _ ("From %s to %s, %s changes most: %s"), treemap->baseline_name,
                           treemap->run_name, g_array_index (treemap->frames, PfoFlameFrame, best).label,
                           pfo_format_with (change, pfo_basis_get_change_unit (basis),
                                            .step = builder->scope->time_step, .is_brief = TRUE, .is_signed = TRUE)
                               .text);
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

/* On a slide nobody can click, so a dominant part goes by itself, unless it is the one that changed. */
static void
leave_out_dominant (PfoParts *parts, guint run, PfoBasis basis)
{
  g_autoptr (PfoChartSpec) bars = pfo_chart_composition (parts, PFO_BASIS_SHARE);
  g_autoptr (PfoChartSpec) treemap = pfo_chart_treemap (parts, run, basis, TRUE);
  const PfoChartSeries *dominant = pfo_composition_find_dominant (bars);
  double change;
  guint32 changed = find_most_changed (treemap, &change);

  if (dominant != NULL && changed != PFO_CHART_NONE
      && !g_str_equal (dominant->key, pfo_chart_spec_get_key (treemap, changed)))
    pfo_parts_leave_out (parts, g_array_index (parts->slices, PfoSlice, 0).part);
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

static gboolean
build_parts (PfoViewBuilder *builder, PfoParts *parts, GError **error)
{
  const PfoScope *scope = builder->scope;
  const PfoRequest *request = builder->request;
  PfoView *view = builder->view;
  gboolean shows_change = scope->n_runs > 1 && request->differential;
  guint run = pfo_view_get_chosen_run (builder, scope->baseline);
  PfoBasis basis = pfo_view_choose_basis (builder);
  const char *metric;

  if (shows_change && run == scope->baseline)
    run = pfo_rank_runs (builder->matching, basis).focus;
  if (!narrow (parts, request, error))
    return FALSE;
  if (shows_change && request->in_story)
    leave_out_dominant (parts, run, basis);
  if (!fill_table (builder, parts, &metric, error))
    return FALSE;

  PfoBasis unit = g_str_equal (metric, "seconds") && basis == PFO_BASIS_SECONDS ? basis : PFO_BASIS_SHARE;
  PfoChartSpec *treemap = pfo_chart_treemap (parts, run, shows_change ? basis : unit, shows_change);

  add_charts (builder, parts, treemap, unit);
  builder->table->runs[run].is_focus = TRUE;
  pfo_view_set_title (view, "%s", _ (pfo_grouping_get_words (parts->by)->title));
  if (shows_change)
    name_most_changed (builder, treemap, basis);
  else
    name_largest (view, parts, run);
  if (shows_change && MIN (scope->runs[run].n_repeats, scope->runs[scope->baseline].n_repeats) < 2)
    pfo_view_extend_caption (view, _ ("Not tested against noise"));
  if (parts->root != PFO_NONE)
    {
      g_autofree char *remark = g_strdup_printf (_ ("Within %s"), pfo_parts_get_label (parts, parts->root, PFO_NONE));

      pfo_view_extend_caption (view, remark);
    }
  if (parts->left_out != NULL)
    {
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
  .deck = { PFO_DECK_PART_ORIGIN, 3 },
};
