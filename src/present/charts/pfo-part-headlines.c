#include "present/charts/pfo-part-headlines.h"

#include <glib/gi18n.h>

#include "present/charts/pfo-compare-charts.h"
#include "present/wording/pfo-format.h"

/* Two changes that differ by less than this part are the same figure. */
#define SAME_CHANGE 0.03
/* Where one part takes this much, the chart is in effect one bar. */
#define ONE_BAR 0.9

#define tile_at(treemap, i) (&g_array_index ((treemap)->frames, PfoFlameFrame, (i)))

static void
set_focus (PfoChartSpec *treemap, guint32 tile)
{
  treemap->has_focus = tile != PFO_CHART_NONE;
  treemap->focus = tile;
}

static guint32
find_tile (const PfoChartSpec *treemap, const char *key)
{
  for (guint32 i = 0; i < treemap->frames->len; i++)
    if (g_strcmp0 (tile_at (treemap, i)->key, key) == 0)
      return i;
  return PFO_CHART_NONE;
}

char *
pfo_parts_name_largest (const PfoParts *parts, guint run, PfoChartSpec *treemap)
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
  if (top == PFO_NONE)
    return unnamed > 0 ? g_strdup_printf (_ (pfo_grouping_get_words (parts->by)->unnamed_headline),
                                          pfo_format_brief (unnamed, PFO_UNIT_PERCENT).text, run_name)
                       : NULL;

  g_autofree char *name = pfo_slice_dup_label (parts, &slices[top]);
  g_autofree char *key = pfo_slice_dup_key (parts, &slices[top]);

  set_focus (treemap, find_tile (treemap, key));
  /* Translators: a function, module, category, namespace or file, a percentage, a run. */
  return g_strdup_printf (unnamed > shares[top]     ? _ ("%s is the largest part with a name, at %s of %s")
                          : parts->left_out != NULL ? _ ("Of the rest, %s is the largest, at %s of %s")
                                                    : _ ("%s takes %s of %s"),
                          name, pfo_format_brief (shares[top], PFO_UNIT_PERCENT).text, run_name);
}

static double
get_change (const PfoFlameFrame *tile)
{
  return fmax (tile->value, 0) - fmax (tile->baseline, 0);
}

static double
get_real_outer_change (const PfoFlameFrame *tile)
{
  return tile->parent == PFO_CHART_NONE && tile->key != NULL && !tile->is_noise ? get_change (tile) : 0;
}

guint32
pfo_treemap_find_most_changed (const PfoChartSpec *treemap)
{
  guint32 best = PFO_CHART_NONE;
  double most = 0;

  for (guint32 i = 0; i < treemap->frames->len; i++)
    if (fabs (get_real_outer_change (tile_at (treemap, i))) > most)
      most = fabs (get_change (tile_at (treemap, best = i)));
  return best;
}

static PfoExtremes
find_extremes (const PfoChartSpec *treemap)
{
  PfoExtremes extremes = { 0 };

  for (guint32 i = 0; i < treemap->frames->len; i++)
    pfo_extremes_add (&extremes, tile_at (treemap, i)->label, get_real_outer_change (tile_at (treemap, i)));
  return extremes;
}

char *
pfo_parts_name_most_changed (const PfoParts *parts, guint run, PfoBasis basis, PfoChartSpec *treemap)
{
  PfoExtremes extremes = find_extremes (treemap);

  set_focus (treemap, pfo_treemap_find_most_changed (treemap));
  if (!treemap->has_focus)
    return g_strdup_printf (_ ("No part of %s differs from %s beyond noise"), treemap->run_name,
                            treemap->baseline_name);
  return pfo_extremes_dup_conclusion (&extremes, parts->builder->scope, run, basis);
}

char *
pfo_parts_tell_change (const PfoParts *parts, guint run, PfoBasis basis, gboolean only_rises, PfoChartSpec *treemap)
{
  PfoExtremes extremes = find_extremes (treemap);

  /* Tiles stand in the order of their size. */
  if (treemap->frames->len > 0 && tile_at (treemap, 0)->width > ONE_BAR * treemap->total_width)
    return NULL;
  if (only_rises)
    extremes.fall = (PfoNamedChange){ 0 };

  double change = pfo_extremes_get_larger (&extremes)->change;

  if (change == 0)
    return pfo_parts_name_largest (parts, run, treemap);
  for (guint32 i = 0; i < treemap->frames->len && !only_rises; i++)
    if (!tile_at (treemap, i)->is_part && fabs (get_change (tile_at (treemap, i)) / change - 1) < SAME_CHANGE)
      return NULL;
  for (guint32 i = 0; i < treemap->frames->len; i++)
    if (get_real_outer_change (tile_at (treemap, i)) == change)
      set_focus (treemap, i);
  return pfo_extremes_dup_conclusion (&extremes, parts->builder->scope, run, basis);
}
