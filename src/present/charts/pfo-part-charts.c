#include "present/charts/pfo-part-charts.h"

#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/charts/pfo-cost-charts.h"
#include "symbols/pfo-symbol.h"

/* Of the largest slice. */
#define LEAST_SLICE 0.002
#define DOMINANT_PART 0.6
/* No screen has room for more tiles; the lighter functions of a part share one. */
#define MAX_FUNCTION_TILES 4000

/* Adds its series when the first run needs it. */
static void
add_rest (PfoChartSpec *spec, guint32 *series, const PfoChartSeries *description, guint32 row, double value)
{
  if (*series == PFO_CHART_NONE)
    *series = pfo_chart_spec_add_series (spec, description);
  pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = row, .series = *series, .value = value });
}

/* Returns how many there are. */
static guint
add_slice_series (PfoChartSpec *spec, const PfoParts *parts)
{
  const PfoSlice *slices = (const PfoSlice *) parts->slices->data;

  for (guint i = 0;
       i < MIN (parts->slices->len, PFO_DISTINCT_PARTS) && slices[i].weight >= LEAST_SLICE * slices[0].weight; i++)
    {
      g_autofree char *label = pfo_slice_dup_label (parts, &slices[i]);
      g_autofree char *key = pfo_slice_dup_key (parts, &slices[i]);

      pfo_chart_spec_add_series (spec, &(PfoChartSeries){ label, key, slices[i].paint });
    }
  return spec->series->len;
}

PfoChartSpec *
pfo_chart_composition (const PfoParts *parts, PfoBasis basis)
{
  const PfoScope *scope = parts->builder->scope;
  const PfoPartWords *words = pfo_grouping_get_words (parts->by);
  PfoChartSpec *spec =
      pfo_chart_spec_new (PFO_CHART_STACKED, basis == PFO_BASIS_SECONDS ? _ (words->by_time) : _ (words->by_share),
                          pfo_unit_to_chart (pfo_basis_get_unit (basis)));
  g_autofree char *unlisted_key = pfo_row_key_dup (PFO_ROW_UNLISTED);
  guint32 others = PFO_CHART_NONE, unlisted = PFO_CHART_NONE;
  guint n_series = add_slice_series (spec, parts);

  spec->time_step = basis == PFO_BASIS_SECONDS ? scope->time_step : 0;
  for (guint run = 0; run < scope->n_runs; run++)
    {
      if (isnan (pfo_scope_get_unlisted (scope, run)))
        continue;

      g_autofree double *values = pfo_parts_measure_slices (parts, run, basis);
      g_autoptr (PfoCosts) all = pfo_costs_new (parts->own, run, basis);
      guint32 row = pfo_chart_spec_add_row (spec, scope->runs[run].name, NULL);
      double rest = 0;

      for (guint32 part = 0; part < parts->own->n; part++)
        rest += fmax (all->means[part], 0);
      for (guint i = 0; i < n_series; i++)
        if (values[i] > 0)
          {
            pfo_chart_spec_add_item (spec, &(PfoChartItem){ .row = row, .series = i, .value = values[i] });
            rest -= values[i];
          }
      if (rest > 1e-9 * all->total)
        add_rest (spec, &others, &(PfoChartSeries){ .name = _ ("Others"), .paint = PFO_PAINT (OTHERS, 0) }, row, rest);
      if (parts->root == PFO_NONE && pfo_scope_get_unlisted (scope, run) > 0)
        add_rest (spec, &unlisted, &(PfoChartSeries){ _ ("Not listed"), unlisted_key, PFO_PAINT (ABSENT, 0) }, row,
                  pfo_scope_get_unlisted (scope, run) / 100 * all->total);
    }
  return spec;
}

const PfoChartSeries *
pfo_composition_find_dominant (const PfoChartSpec *spec)
{
  double first = 0, all = 0;

  for (const PfoChartItem *item = (const PfoChartItem *) spec->items->data;
       item < (const PfoChartItem *) spec->items->data + spec->items->len; item++)
    if (g_array_index (spec->series, PfoChartSeries, item->series).paint.kind != PFO_PAINT_ABSENT)
      {
        first += item->series == 0 ? item->value : 0;
        all += item->value;
      }
  if (!(first > DOMINANT_PART * all && first < all)
      || pfo_key_get_grouping (g_array_index (spec->series, PfoChartSeries, 0).key) == PFO_BY_FUNCTION)
    return NULL;
  return &g_array_index (spec->series, PfoChartSeries, 0);
}

/* The costs of one run's parts or functions, beside the baseline's. */
typedef struct
{
  PfoCosts *after, *before; /* `before` is NULL unless changes are shown */
  PfoPair pair;
} Sides;

typedef struct
{
  const PfoParts *parts;
  PfoChartSpec *spec;
  Sides of_parts, of_functions;
  PfoFlameFrame *rests; /* by part: the sum of the functions that get no tile */
  guint32 *frame_of;    /* by part */
  guint32 *heading_of;  /* by part: itself or, where it has no tile, the part whose tile stands for it */
} Treemap;

static void
sides_init (Sides *sides, const PfoBuckets *buckets, guint run, PfoBasis basis, gboolean shows_change)
{
  sides->after = pfo_costs_new (buckets, run, basis);
  sides->before = shows_change ? pfo_costs_new (buckets, buckets->scope->baseline, basis) : NULL;
}

static void
treemap_clear (Treemap *self)
{
  pfo_pair_clear (&self->of_functions.pair);
  g_clear_pointer (&self->of_parts.after, pfo_costs_free);
  g_clear_pointer (&self->of_parts.before, pfo_costs_free);
  g_clear_pointer (&self->of_functions.after, pfo_costs_free);
  g_clear_pointer (&self->of_functions.before, pfo_costs_free);
  g_free (self->rests);
  g_free (self->frame_of);
  g_free (self->heading_of);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Treemap, treemap_clear)

/* What went away needs room too. */
static double
get_area (const Sides *sides, guint32 bucket)
{
  return fmax (fmax (sides->after->means[bucket], sides->before != NULL ? sides->before->means[bucket] : 0), 0);
}

static PfoFlameFrame
describe_figures (const Sides *sides, guint32 bucket)
{
  PfoVerdict verdict = sides->before != NULL ? pfo_pair_compare (&sides->pair, bucket).verdict : PFO_VERDICT_UNTESTED;

  return (PfoFlameFrame){ .value = sides->after->means[bucket],
                          .baseline = sides->before != NULL ? sides->before->means[bucket] : (double) NAN,
                          .is_noise = verdict == PFO_VERDICT_WITHIN_NOISE || verdict == PFO_VERDICT_WITH_RUN };
}

/* Under the heading of its namespace, a function needs only the rest of its name. The arguments of its class stay, as
 * they tell two instances apart. */
static char *
dup_function_label (const PfoParts *parts, guint32 group, guint32 part)
{
  g_autofree char *name = pfo_name_dup_short (parts->builder->matching->groups[group].name);
  const char *path = parts->by == PFO_BY_NAMESPACE ? parts->own->names->pdata[part] : NULL;
  const char *scope = path != NULL && strrchr (path, ':') != NULL ? strrchr (path, ':') + 1 : path;

  /* The leading zeros of an address would fill its tile. */
  if (g_str_has_prefix (name, "0x0") && pfo_symbol_is_address (name) && name[2 + strspn (name + 2, "0")] != '\0')
    return g_strconcat ("0x", name + 2 + strspn (name + 2, "0"), NULL);
  for (const char *at = scope != NULL ? strstr (name, scope) : NULL; at != NULL && *at != '\0';
       at = strstr (at + 1, scope))
    if (at == name || at[-1] == ':')
      {
        if (g_str_has_prefix (at + strlen (scope), "::"))
          return g_strdup (at + strlen (scope) + strlen ("::"));
        if (at[strlen (scope)] == '.')
          return g_strdup (at + strlen (scope) + 1);
        if (at[strlen (scope)] == '<')
          return g_strdup (at);
      }
  return g_steal_pointer (&name);
}

static void
add_tile (Treemap *self, const PfoSlice *slice, double area)
{
  const PfoParts *parts = self->parts;
  gboolean is_part = slice->part != PFO_NONE;
  guint32 outer = is_part ? pfo_part_get_parent (parts->own, slice->part) : pfo_parts_get_holder (parts, slice->group);
  PfoFlameFrame frame =
      is_part ? describe_figures (&self->of_parts, slice->part) : describe_figures (&self->of_functions, slice->group);
  g_autofree char *label = pfo_slice_dup_label (parts, slice);
  g_autofree char *key = pfo_slice_dup_key (parts, slice);

  frame.parent = outer != PFO_NONE ? self->frame_of[outer] : PFO_CHART_NONE;
  if (frame.parent != PFO_CHART_NONE)
    {
      g_free (label);
      label = is_part ? g_strdup (pfo_parts_get_label (parts, slice->part, self->heading_of[outer]))
                      : dup_function_label (parts, slice->group, outer);
    }
  frame.label = pfo_chart_spec_intern (self->spec, label);
  frame.name = pfo_chart_spec_intern (self->spec, is_part ? pfo_parts_get_label (parts, slice->part, PFO_NONE)
                                                          : parts->builder->matching->groups[slice->group].name);
  frame.key = pfo_chart_spec_intern (self->spec, key);
  frame.width = area;
  frame.is_part = is_part;
  frame.paint = frame.parent != PFO_CHART_NONE ? g_array_index (self->spec->frames, PfoFlameFrame, frame.parent).paint
                                               : PFO_PAINT (OTHERS, 0);
  for (guint i = 0; frame.parent == PFO_CHART_NONE && i < parts->slices->len; i++)
    if (g_array_index (parts->slices, PfoSlice, i).part == slice->part
        && g_array_index (parts->slices, PfoSlice, i).group == slice->group)
      frame.paint = g_array_index (parts->slices, PfoSlice, i).paint;

  guint32 index = pfo_chart_spec_add_frame (self->spec, &frame);

  if (is_part)
    {
      self->frame_of[slice->part] = index;
      self->heading_of[slice->part] = slice->part;
    }
}

/* A part within a tile that holds one other part and nothing else shares a heading with it. */
static void
add_part_tile (Treemap *self, guint32 part, const double *areas, const guint *n_held)
{
  guint32 outer = pfo_part_get_parent (self->parts->own, part);

  if (n_held[part] != 1 || outer == PFO_NONE || self->frame_of[outer] == PFO_CHART_NONE)
    add_tile (self, &(PfoSlice){ part, PFO_NONE }, areas[part]);
  else
    {
      self->frame_of[part] = self->frame_of[outer];
      self->heading_of[part] = self->heading_of[outer];
    }
}

/* By part: how many parts with a cost lie directly in it; more than one where it has functions of its own. */
static guint *
count_held (const PfoParts *parts, const double *areas)
{
  guint n_parts = parts->own->n;
  guint *counts = g_new0 (guint, n_parts + 1);

  for (guint32 part = 0; part < n_parts; part++)
    counts[MIN (pfo_part_get_parent (parts->own, part), n_parts)] += areas[part] > 0;
  for (guint32 group = 0; group < parts->builder->matching->n_groups; group++)
    if (areas[n_parts + group] > 0)
      counts[pfo_parts_get_holder (parts, group)] = 2;
  return counts;
}

static void
add_rest_tiles (const Treemap *self)
{
  for (guint32 part = 0; part < self->parts->own->n; part++)
    if (self->rests[part].width > 0)
      {
        PfoFlameFrame frame = self->rests[part];

        frame.label = _ ("Others");
        frame.parent = self->frame_of[part];
        frame.paint = PFO_PAINT (OTHERS, 0);
        pfo_chart_spec_add_frame (self->spec, &frame);
      }
}

/* Parts and functions are ranked together, the parts first. A part is no smaller than what it holds and comes before
 * it, so the stable ranking puts parents first, and siblings in the order that a treemap wants. */
static void
add_tiles (Treemap *self)
{
  const PfoParts *parts = self->parts;
  guint n_parts = parts->own->n, n_groups = parts->builder->matching->n_groups, n_function_tiles = 0;
  g_autofree double *areas = g_new0 (double, n_parts + n_groups + 1);

  for (guint32 group = 0; group < n_groups; group++)
    for (guint32 part = pfo_parts_get_holder (parts, group); part != PFO_NONE;
         part = pfo_part_get_parent (parts->own, part))
      areas[part] += areas[n_parts + group] = get_area (&self->of_functions, group);

  g_autoptr (GArray) ranks = pfo_rank (areas, n_parts + n_groups);
  g_autofree guint *n_held = count_held (parts, areas);

  for (guint i = 0; i < ranks->len && areas[g_array_index (ranks, guint32, i)] > 0; i++)
    {
      guint32 id = g_array_index (ranks, guint32, i), group = id - n_parts;

      if (id < n_parts && !pfo_part_is_within (parts->own, parts->trunk, id))
        add_part_tile (self, id, areas, n_held);
      else if (id >= n_parts && n_function_tiles++ < MAX_FUNCTION_TILES)
        add_tile (self, &(PfoSlice){ PFO_NONE, group }, areas[id]);
      else if (id >= n_parts)
        {
          PfoFlameFrame *rest = &self->rests[pfo_parts_get_holder (parts, group)];

          rest->width += areas[id];
          rest->value += fmax (self->of_functions.after->means[group], 0);
          rest->baseline += self->of_functions.before != NULL ? fmax (self->of_functions.before->means[group], 0) : 0;
        }
    }
  add_rest_tiles (self);
}

static void
add_breadcrumb (PfoChartSpec *spec, const PfoParts *parts)
{
  g_autoptr (GArray) path = g_array_new (FALSE, FALSE, sizeof (guint32));
  /* No part has this name, so its key leads to the top. */
  g_autofree char *top = pfo_row_key_dup (pfo_grouping_get_words (parts->by)->kind, "/");

  for (guint32 part = parts->root; part != PFO_NONE; part = pfo_part_get_parent (parts->own, part))
    g_array_prepend_val (path, part);
  pfo_chart_spec_add_row (spec, _ (pfo_grouping_get_words (parts->by)->title), top);
  for (guint i = 0; i < path->len; i++)
    {
      guint32 part = g_array_index (path, guint32, i);
      g_autofree char *key = pfo_slice_dup_key (parts, &(PfoSlice){ part });
      g_autofree char *label =
          pfo_path_dup_short (pfo_parts_get_label (parts, part, pfo_part_get_parent (parts->own, part)));

      pfo_chart_spec_add_row (spec, label, key);
    }
}

PfoChartSpec *
pfo_chart_treemap (const PfoParts *parts, guint run, PfoBasis basis, gboolean shows_change)
{
  const PfoScope *scope = parts->builder->scope;
  const char *name = scope->runs[run].name, *baseline = scope->runs[scope->baseline].name;
  g_autofree char *title = shows_change ? g_strdup_printf (_ ("Treemap of %s against %s"), name, baseline)
                                        : g_strdup_printf (_ ("Treemap of %s"), name);
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (parts->builder->matching, PFO_BY_FUNCTION, NULL);
  PfoChartSpec *spec = pfo_chart_spec_new (PFO_CHART_TREEMAP, title, pfo_unit_to_chart (pfo_basis_get_unit (basis)));
  g_auto (Treemap) self = { parts, spec, .rests = g_new0 (PfoFlameFrame, parts->own->n),
                            .frame_of = g_new (guint32, parts->own->n + 1),
                            .heading_of = g_new0 (guint32, parts->own->n + 1) };

  memset (self.frame_of, 0xff, parts->own->n * sizeof (guint32));
  spec->run_name = pfo_chart_spec_intern (spec, name);
  spec->baseline_name = pfo_chart_spec_intern (spec, baseline);
  spec->is_differential = shows_change;
  spec->time_step = basis == PFO_BASIS_SECONDS ? scope->time_step : 0;
  sides_init (&self.of_parts, &parts->whole, run, basis, shows_change);
  sides_init (&self.of_functions, functions, run, basis, shows_change);
  if (shows_change)
    {
      /* Parts share the drift that the functions show. */
      pfo_pair_init (&self.of_functions.pair, scope, basis, self.of_functions.before, self.of_functions.after,
                     functions->n);
      self.of_parts.pair = self.of_functions.pair;
      self.of_parts.pair.before = self.of_parts.before;
      self.of_parts.pair.after = self.of_parts.after;
    }
  add_breadcrumb (spec, parts);
  add_tiles (&self);
  pfo_chart_spec_finish (spec);
  return spec;
}
