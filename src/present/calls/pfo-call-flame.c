/* A call tree as a flame graph: of one run, or of a run against the baseline. */
#include "present/calls/pfo-call-table.h"

#include <glib/gi18n.h>

#include "base/pfo-memory.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/costs/pfo-cost-table.h"
#include "present/wording/pfo-format.h"
#include "present/charts/pfo-module-paints.h"
#include "symbols/pfo-category.h"
#include "symbols/pfo-symbol.h"

#define LABEL_CHARS 60
#define MAX_LEGEND 8
#define LOOKS_AHEAD 8

typedef struct
{
  PfoViewBuilder *builder;
  const PfoCallTree *tree;
  PfoChartSpec *spec;
  guint run, baseline; /* `baseline` is PFO_NONE unless the graph is differential */
  PfoBasis basis;
  const PfoCallChanges *changes; /* NULL unless the graph is differential */
  const double *costs;           /* of the run, by node */
  guint32 *frames;               /* by node: its frame, or that of its nearest caller that has one */
  PfoModulePaints *paints;
  const PfoBuckets *categories; /* NULL: colour by module */
  PfoFlameLook *looks;          /* by group */
  GHashTable *legend;           /* a module's or category's one string, or NULL, to its Swatch */
  PfoFlameLook pruned;
} Flame;

typedef struct
{
  const char *name;
  PfoPaint paint;
  double weight;
} Swatch;

static double
get_baseline_cost (const Flame *flame, guint32 node)
{
  return flame->changes != NULL ? flame->changes->before[node] : (double) NAN;
}

static gboolean
has_node (const Flame *flame, guint32 node, guint run)
{
  return run != PFO_NONE && !isnan (pfo_call_tree_cost (flame->tree, node, run)->total);
}

static void
choose_runs (Flame *flame)
{
  const PfoCallTree *tree = flame->tree;
  guint baseline = flame->builder->scope->baseline, other = PFO_NONE;
  gboolean has_baseline = tree->sources[baseline] != PFO_CALLS_NONE;
  gboolean differential = flame->builder->request->differential;

  for (guint run = tree->n_runs; run-- > 0;)
    if (run != baseline && tree->sources[run] != PFO_CALLS_NONE)
      other = run;
  flame->run = pfo_view_get_chosen_run (flame->builder, baseline);
  if (other != PFO_NONE && (tree->sources[flame->run] == PFO_CALLS_NONE || (differential && flame->run == baseline)))
    flame->run = other;
  else if (tree->sources[flame->run] == PFO_CALLS_NONE)
    flame->run = baseline;
  flame->baseline = differential && has_baseline && flame->run != baseline ? baseline : PFO_NONE;
  flame->basis = flame->baseline != PFO_NONE ? flame->builder->request->basis : PFO_BASIS_SHARE;
  if (differential && flame->baseline == PFO_NONE)
    pfo_view_add_note (flame->builder->view,
                       _ ("A differential flame graph needs calls in the baseline and in one other run."));
}

/* Each frame is as wide as its children, plus the larger of the two runs' remainders, so every path of both shows. */
static double *
measure_widths (const Flame *flame)
{
  const PfoCallTree *tree = flame->tree;
  double *widths = g_new0 (double, tree->n_nodes + 1);
  g_autofree double *in_run = g_new0 (double, tree->n_nodes + 1);
  g_autofree double *in_baseline = g_new0 (double, tree->n_nodes + 1);

  for (guint32 node = tree->n_nodes; node-- > 0;)
    {
      guint32 parent = tree->nodes[node].parent;
      double value = fmax (flame->costs[node], 0);
      double before = fmax (get_baseline_cost (flame, node), 0);

      widths[node] += fmax (0, fmax (value - in_run[node], before - in_baseline[node]));
      if (parent == PFO_NONE)
        continue;
      widths[parent] += widths[node];
      in_run[parent] += value;
      in_baseline[parent] += before;
    }
  return widths;
}

static void
drop_contained_roots (const Flame *flame, double *widths)
{
  const PfoCallTree *tree = flame->tree;
  g_autofree guint8 *drawn = g_new0 (guint8, flame->builder->matching->n_groups);
  gboolean dropping = FALSE;
  double share = 0;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 group = tree->nodes[node].group;

      if (tree->nodes[node].parent == PFO_NONE)
        {
          double total = fmax (pfo_call_tree_cost (tree, node, flame->run)->total, 0);

          dropping = drawn[group] || share + total > 100.5;
          share += dropping ? 0 : total;
        }
      if (dropping)
        widths[node] = 0;
      else if (group != PFO_NONE && widths[node] > 0)
        drawn[group] = TRUE;
    }
}

static Swatch *
ensure_swatch (Flame *flame, guint32 group)
{
  const char *key = flame->categories == NULL
                        ? flame->looks[group].module
                        : g_ptr_array_index (flame->categories->names,
                                             pfo_buckets_of_group (flame->categories, flame->builder->matching, group));
  Swatch *swatch = g_hash_table_lookup (flame->legend, key);

  if (swatch != NULL)
    return swatch;
  swatch = g_new (Swatch, 1);
  if (flame->categories != NULL)
    *swatch = (Swatch){ pfo_category_label (key), pfo_category_paint (key) };
  else /* Without modules, grey frames would look disabled. */
    *swatch = (Swatch){ key, key != NULL ? pfo_module_paint (flame->paints, key) : PFO_PAINT (MODULE, 0) };
  g_hash_table_insert (flame->legend, (gpointer) key, swatch);
  return swatch;
}

static const PfoFlameLook *
look_of (Flame *flame, guint32 node, double width)
{
  guint32 group = flame->tree->nodes[node].group;
  PfoFlameLook *look = group != PFO_NONE ? &flame->looks[group] : &flame->pruned;

  if (!look->is_painted)
    {
      Swatch *swatch = ensure_swatch (flame, group);

      swatch->weight += width;
      look->paint = swatch->paint;
      look->is_painted = TRUE;
    }
  return look;
}

static int
compare_swatches (gconstpointer a, gconstpointer b)
{
  const Swatch *x = a, *y = b;

  return x->weight != y->weight ? (x->weight < y->weight ? 1 : -1) : g_strcmp0 (x->name, y->name);
}

static void
add_legend (const Flame *flame)
{
  g_autoptr (GList) swatches = g_list_sort (g_hash_table_get_values (flame->legend), compare_swatches);

  for (const GList *l = swatches; l != NULL && flame->spec->series->len < MAX_LEGEND; l = l->next)
    if (((const Swatch *) l->data)->name != NULL)
      pfo_chart_spec_add_series (flame->spec, &(PfoChartSeries){ .name = ((const Swatch *) l->data)->name,
                                                                 .paint = ((const Swatch *) l->data)->paint });
}

void
pfo_flame_words_init (PfoFlameWords *words, const PfoMatching *matching)
{
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_FLAME, NULL, PFO_CHART_UNIT_PERCENT);

  *words = (PfoFlameWords){ spec, pfo_new_dense (PfoFlameLook, matching->n_groups) };
  for (guint32 group = 0; group < matching->n_groups; group++)
    {
      const char *name = g_string_chunk_insert (spec->strings, matching->groups[group].name);
      g_autofree char *label = pfo_symbol_shorten (name, LABEL_CHARS);
      g_autofree char *key = pfo_matching_dup_key (matching, group);

      words->looks[group] = (PfoFlameLook){
        .label = g_str_equal (label, name) ? name : g_string_chunk_insert (spec->strings, label),
        .name = name,
        .module = pfo_chart_spec_intern (spec, pfo_matching_get_place (matching, group, PFO_NONE).module),
        .key = g_string_chunk_insert (spec->strings, key),
      };
    }
}

void
pfo_flame_words_clear (PfoFlameWords *words)
{
  g_clear_pointer (&words->spec, pfo_chart_spec_free);
  g_clear_pointer (&words->looks, g_free);
}

static void
add_frame (Flame *flame, guint32 node, double width, guint32 parent)
{
  const PfoCallTree *tree = flame->tree;
  const PfoFlameLook *look = look_of (flame, node, width);
  PfoFlameFrame frame = { look->label, look->name, look->module, look->key, width, .paint = look->paint };
  gboolean in_run = has_node (flame, node, flame->run);

  frame.value = flame->costs[node];
  frame.baseline = get_baseline_cost (flame, node);
  frame.parent = parent;
  frame.is_inlined = tree->nodes[node].group != PFO_NONE
                     && !tree->called[(gsize) node * tree->n_runs + (in_run ? flame->run : flame->baseline)];
  if (flame->changes != NULL)
    {
      frame.is_moved = flame->changes->moves[node] != PFO_MOVE_NONE;
      frame.is_noise =
          frame.is_moved || (flame->changes->is_tested && flame->changes->verdicts[node] < PFO_VERDICT_SLOWER);
      frame.is_added = !isnan (frame.baseline) && !has_node (flame, node, flame->baseline);
      frame.is_removed = !isnan (frame.value) && !in_run;
    }
  if (frame.is_added || frame.is_removed)
    {
      g_autofree char *label = g_strconcat (frame.is_added ? "+ " : "− ", frame.label, NULL);

      frame.label = pfo_chart_spec_intern (flame->spec, label);
    }
  flame->frames[node] = pfo_chart_spec_add_frame (flame->spec, &frame);
}

static void
add_frames (Flame *flame)
{
  const PfoCallTree *tree = flame->tree;
  g_autofree double *widths = measure_widths (flame);

  if (tree->roots_overlap)
    drop_contained_roots (flame, widths);
  pfo_array_reserve (flame->spec->frames, tree->n_nodes);
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 later = tree->nodes[MIN (node + LOOKS_AHEAD, tree->n_nodes - 1)].group;

      if (later != PFO_NONE)
        __builtin_prefetch (&flame->looks[later].is_painted);
      flame->frames[node] =
          tree->nodes[node].parent != PFO_NONE ? flame->frames[tree->nodes[node].parent] : PFO_CHART_NONE;
      if (widths[node] > 0 && (has_node (flame, node, flame->run) || has_node (flame, node, flame->baseline)))
        add_frame (flame, node, widths[node], flame->frames[node]);
    }
  pfo_chart_spec_finish (flame->spec);
}

/* The path where cost itself arises: the node that its callees leave most of. */
static guint32
find_hottest (const Flame *flame, double *share)
{
  const PfoCallTree *tree = flame->tree;
  g_autofree double *rest = g_new0 (double, tree->n_nodes + 1);
  guint32 best = PFO_NONE;

  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      if (!tree->bottom_up || tree->nodes[node].parent == PFO_NONE)
        rest[node] += fmax (flame->costs[node], 0);
      if (!tree->bottom_up && tree->nodes[node].parent != PFO_NONE)
        rest[tree->nodes[node].parent] -= fmax (flame->costs[node], 0);
    }
  *share = 1e-9;
  for (guint32 node = 0; node < tree->n_nodes; node++)
    if (tree->nodes[node].group != PFO_NONE && rest[node] > *share)
      *share = rest[best = node];
  return best;
}

static void
set_headline (const Flame *flame)
{
  const PfoCallTree *tree = flame->tree;
  const PfoScope *scope = flame->builder->scope;
  PfoView *view = flame->builder->view;
  double figure = 0;
  guint32 best = flame->changes != NULL ? pfo_call_changes_find_origin (flame->changes, tree, &figure)
                                        : find_hottest (flame, &figure);
  g_autofree char *name = NULL;

  if (best == PFO_NONE && flame->changes != NULL && flame->changes->is_tested)
    pfo_view_set_headline (view, _ ("From %s to %s, no call path changed beyond noise"),
                           scope->runs[flame->baseline].name, scope->runs[flame->run].name);
  if (best == PFO_NONE || tree->roots_overlap)
    return;

  name = pfo_name_dup_short (flame->looks[tree->nodes[best].group].name);
  flame->spec->has_focus = flame->frames[best] != PFO_CHART_NONE;
  flame->spec->focus = flame->frames[best];
  if (flame->changes != NULL)
    pfo_view_set_headline (view, _ ("From %s to %s, the path that changed most ends in %s (%s)"),
                           scope->runs[flame->baseline].name, scope->runs[flame->run].name, name,
                           pfo_format_with (figure, pfo_basis_get_change_unit (flame->basis), .step = scope->time_step,
                                            .is_brief = TRUE, .is_signed = TRUE)
                               .text);
  else
    pfo_view_set_headline (view,
                           tree->bottom_up ? _ ("%s has the highest self cost, %s of %s")
                                           : _ ("The hottest path ends in %s, with %s of %s"),
                           name, pfo_format_brief (figure, PFO_UNIT_PERCENT).text, scope->runs[flame->run].name);
}

static void
start_spec (Flame *flame, PfoChartSpec *spec)
{
  const PfoScope *scope = flame->builder->scope;
  const char *name = scope->runs[flame->run].name;
  g_autofree char *title =
      flame->baseline != PFO_NONE
          ? g_strdup_printf (_ ("Calls of %s against %s"), name, scope->runs[flame->baseline].name)
          : g_strdup_printf (flame->tree->bottom_up ? _ ("Callers in %s") : _ ("Calls of %s"), name);
  g_autofree char *pruned_key = pfo_row_key_dup (PFO_ROW_UNLISTED, PFO_ROW_PRUNED);

  flame->spec = spec;
  flame->pruned = (PfoFlameLook){ .label = _ ("(pruned)"),
                                  .key = pfo_chart_spec_intern (spec, pruned_key),
                                  .paint = PFO_PAINT (ABSENT, 0),
                                  .is_painted = TRUE };
  spec->title = pfo_chart_spec_intern (spec, title);
  spec->unit = pfo_unit_to_chart (pfo_basis_get_unit (flame->basis));
  g_ptr_array_add (flame->builder->view->charts, flame->spec);
  flame->spec->run_name = pfo_chart_spec_intern (flame->spec, name);
  if (flame->baseline == PFO_NONE)
    return;
  flame->spec->is_differential = TRUE;
  flame->spec->baseline_name = pfo_chart_spec_intern (flame->spec, scope->runs[flame->baseline].name);
  pfo_view_set_basis (flame->builder, pfo_basis_describe (flame->basis, scope->runs[flame->run].clock));
  if (flame->changes->is_tested)
    {
      pfo_view_extend_caption (flame->builder->view, _ ("Grey: no change beyond noise"));
      return;
    }
  pfo_view_extend_caption (flame->builder->view, _ ("Not tested against noise"));
  pfo_view_add_note (flame->builder->view, _ ("The colours show differences that are not tested against noise. With "
                                              "repeats of both runs, changes within noise turn grey."));
}

gboolean
pfo_view_add_flame (PfoViewBuilder *builder, const PfoCallTree *tree, PfoFlameWords *words, GError **error)
{
  g_autoptr (PfoModulePaints) paints = pfo_module_paints_new (builder->study);
  g_autoptr (PfoBuckets) categories = NULL;
  g_autoptr (GHashTable) legend = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  g_autofree guint32 *frames = g_new (guint32, tree->n_nodes + 1);
  g_autoptr (PfoCallChanges) changes = NULL;
  g_autofree double *shares = NULL;
  Flame flame = {
    .frames = frames, .builder = builder, .tree = tree, .paints = paints, .looks = words->looks, .legend = legend
  };

  if (builder->request->by == PFO_BY_CATEGORY)
    flame.categories = categories =
        pfo_buckets_new_by (builder->matching, PFO_BY_CATEGORY, builder->study->category_rules);
  choose_runs (&flame);
  if (!pfo_basis_resolve (builder->scope, &flame.basis, error))
    return FALSE;
  if (flame.baseline != PFO_NONE)
    {
      flame.changes = changes = pfo_call_changes_new (tree, builder->matching, flame.run, flame.basis);
      flame.costs = changes->after;
      pfo_call_table_add_changes (builder, tree, changes, flame.run, flame.basis);
    }
  else
    flame.costs = shares = pfo_call_tree_sum_reach (tree, flame.run);
  start_spec (&flame, g_steal_pointer (&words->spec));
  add_frames (&flame);
  if (flame.baseline == PFO_NONE)
    add_legend (&flame);
  set_headline (&flame);
  return pfo_job_check (builder->job, error);
}
