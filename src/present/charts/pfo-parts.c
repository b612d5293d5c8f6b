#include "present/charts/pfo-parts.h"

#include <float.h>
#include <glib/gi18n.h>

#include "base/pfo-sort.h"
#include "present/charts/pfo-cost-charts.h"
#include "present/charts/pfo-module-paints.h"

/* A part that holds this much of what has a name is opened, or the chart would be one bar. */
#define TRUNK_PART 0.7
/* Modules tell enough where this much of the listed cost lies outside the largest. */
#define TELLING_SPREAD 0.35
/* Reading the namespaces of more functions than this waits until the user asks for them. */
#define MAX_FUNCTIONS_TO_TRY 50000
#define MAX_FUNCTION_SLICES 300

gboolean
pfo_parts_is_named (const PfoParts *parts, guint32 part)
{
  return part == PFO_NONE || g_ptr_array_index (parts->own->names, part) != NULL;
}

guint32
pfo_parts_get_holder (const PfoParts *parts, guint32 group)
{
  return pfo_buckets_of_group (parts->own, parts->builder->matching, group);
}

/* The child of `outer` that holds nearly all of it, or PFO_NONE. */
static guint32
find_trunk_step (const PfoParts *parts, guint32 outer)
{
  guint32 largest = PFO_NONE;
  double sum = 0;

  for (guint32 part = 0; part < parts->own->n; part++)
    if (pfo_part_get_parent (parts->own, part) == outer && parts->weights[part] > 0 && pfo_parts_is_named (parts, part))
      {
        sum += parts->weights[part];
        largest = largest == PFO_NONE || parts->weights[part] > parts->weights[largest] ? part : largest;
      }
  if (largest == PFO_NONE || parts->weights[largest] < TRUNK_PART * (outer != PFO_NONE ? parts->weights[outer] : sum))
    return PFO_NONE;
  for (guint32 part = largest + 1; part < parts->own->n; part++)
    if (pfo_part_get_parent (parts->own, part) == largest && parts->weights[part] > 0)
      return largest;
  return PFO_NONE;
}

/* Whether the part lies on the way from the root to the trunk. */
static gboolean
is_open (const PfoParts *parts, guint32 part)
{
  return pfo_part_is_within (parts->own, parts->trunk, part) && pfo_part_is_within (parts->own, part, parts->root);
}

static void
add_function_slices (PfoParts *parts)
{
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (parts->builder->matching, PFO_BY_FUNCTION, NULL);
  g_autofree double *weights = pfo_buckets_weigh (functions);

  for (guint32 group = 0; group < functions->n; group++)
    if (!(weights[group] > FLT_EPSILON) || pfo_parts_get_holder (parts, group) == PFO_NONE
        || !is_open (parts, pfo_parts_get_holder (parts, group)))
      weights[group] = NAN;

  g_autoptr (GArray) ranks = pfo_rank (weights, functions->n);

  for (guint i = 0; i < MIN (ranks->len, MAX_FUNCTION_SLICES); i++)
    g_array_append_vals (
        parts->slices,
        &(PfoSlice){ PFO_NONE, g_array_index (ranks, guint32, i), weights[g_array_index (ranks, guint32, i)] }, 1);
}

static int
compare_slices (gconstpointer a, gconstpointer b)
{
  const PfoSlice *first = a, *second = b;

  return (first->weight < second->weight) - (first->weight > second->weight);
}

static void
paint_slices (const PfoParts *parts)
{
  g_autoptr (PfoModulePaints) modules =
      parts->by == PFO_BY_MODULE ? pfo_module_paints_new (parts->builder->study) : NULL;
  guint rank = 0;

  for (guint i = 0; i < parts->slices->len; i++)
    {
      PfoSlice *slice = &g_array_index (parts->slices, PfoSlice, i);

      if (!pfo_parts_is_named (parts, slice->part))
        slice->paint = PFO_PAINT (NEUTRAL, 0);
      else if (slice->part != PFO_NONE && parts->own->parents == NULL)
        slice->paint = modules != NULL ? pfo_module_paint (modules, parts->own->names->pdata[slice->part])
                                       : pfo_category_paint (parts->own->names->pdata[slice->part]);
      else
        slice->paint = PFO_PAINT (MODULE, rank++);
    }
}

static void
update (PfoParts *parts)
{
  g_free (parts->weights);
  parts->weights = pfo_buckets_weigh (&parts->whole);
  parts->trunk = parts->root;
  for (guint32 step; (step = find_trunk_step (parts, parts->trunk)) != PFO_NONE;)
    parts->trunk = step;
  g_array_set_size (parts->slices, 0);
  for (guint32 part = 0; part < parts->own->n; part++)
    if (parts->weights[part] > FLT_EPSILON && !is_open (parts, part)
        && is_open (parts, pfo_part_get_parent (parts->own, part)))
      g_array_append_vals (parts->slices, &(PfoSlice){ part, PFO_NONE, parts->weights[part] }, 1);
  if (parts->trunk != PFO_NONE)
    add_function_slices (parts);
  g_array_sort (parts->slices, compare_slices);
  paint_slices (parts);
}

PfoParts *
pfo_parts_new (const PfoViewBuilder *builder, PfoGrouping by)
{
  PfoParts *parts = g_new (PfoParts, 1);

  *parts = (PfoParts){ builder, by, pfo_buckets_new_by (builder->matching, by, builder->study->category_rules),
                       .root = PFO_NONE, .slices = g_array_new (FALSE, FALSE, sizeof (PfoSlice)) };
  parts->whole = *parts->own;
  parts->whole.nests = parts->own->parents != NULL;
  update (parts);
  return parts;
}

/* The part of the listed cost that lies outside the largest slice, and has a name. */
static double
measure_spread (const PfoParts *parts)
{
  double sum = 0, rest = 0;

  for (guint i = 0; i < parts->slices->len; i++)
    {
      const PfoSlice *slice = &g_array_index (parts->slices, PfoSlice, i);

      sum += slice->weight;
      rest += i > 0 && pfo_parts_is_named (parts, slice->part) ? slice->weight : 0;
    }
  return sum > 0 ? rest / sum : 0;
}

PfoParts *
pfo_parts_new_telling (const PfoViewBuilder *builder)
{
  PfoParts *best = pfo_parts_new (builder, PFO_BY_MODULE);

  for (PfoGrouping by = PFO_BY_NAMESPACE; by <= PFO_BY_FILE && builder->matching->n_groups <= MAX_FUNCTIONS_TO_TRY
                                          && measure_spread (best) < TELLING_SPREAD;
       by++)
    {
      PfoParts *other = pfo_parts_new (builder, by);
      gboolean tells_more = measure_spread (other) > 1.5 * measure_spread (best);

      pfo_parts_free (tells_more ? best : other);
      best = tells_more ? other : best;
    }
  return best;
}

void
pfo_parts_free (PfoParts *parts)
{
  pfo_buckets_free (parts->own);
  g_free (parts->weights);
  g_array_unref (parts->slices);
  if (parts->left_out != NULL)
    g_string_free (parts->left_out, TRUE);
  g_free (parts);
}

gboolean
pfo_parts_find (const PfoParts *parts, const char *text, guint32 *part, GError **error)
{
  *part = text != NULL ? pfo_buckets_find_key (parts->builder->matching, parts->own, parts->by, text) : PFO_NONE;
  if (text == NULL || pfo_row_key_get_kind (text) != PFO_ROW_NONE)
    return TRUE;

  g_autofree char *ending = g_strconcat ("/", text, NULL);

  for (guint32 candidate = 0; candidate < parts->own->n; candidate++)
    {
      const char *name = pfo_parts_get_label (parts, candidate, PFO_NONE);

      if ((g_str_equal (name, text) || g_str_has_suffix (name, ending)
           || g_strcmp0 (parts->own->names->pdata[candidate], text) == 0)
          && (*part == PFO_NONE || parts->weights[candidate] > parts->weights[*part]))
        *part = candidate;
    }
  if (*part == PFO_NONE)
    /* Translators: a name, then the title of a table, such as "Namespaces". */
    g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("There is no “%s” in the table “%s”."), text,
                 _ (pfo_grouping_get_words (parts->by)->title));
  return *part != PFO_NONE;
}

static void
hide_functions (PfoParts *parts, guint32 part, gboolean those_within)
{
  const PfoScope *scope = parts->own->scope;

  for (guint r = 0; r < scope->n_repeats; r++)
    for (PfoId f = 0; f < scope->repeats[r].data->functions->len; f++)
      if (pfo_part_is_within (parts->own, parts->own->of[r][f], part) == those_within)
        parts->own->of[r][f] = PFO_NONE;
  update (parts);
}

void
pfo_parts_enter (PfoParts *parts, guint32 part)
{
  if (part == PFO_NONE)
    return;
  parts->root = part;
  hide_functions (parts, part, FALSE);
}

void
pfo_parts_leave_out (PfoParts *parts, guint32 part)
{
  if (part == PFO_NONE || isnan (parts->weights[part]) || pfo_part_is_within (parts->own, parts->root, part))
    return;
  parts->left_out = parts->left_out != NULL ? g_string_append (parts->left_out, ", ") : g_string_new (NULL);
  g_string_append (parts->left_out, pfo_parts_get_label (parts, part, PFO_NONE));
  hide_functions (parts, part, TRUE);
}

const char *
pfo_parts_get_label (const PfoParts *parts, guint32 part, guint32 outer)
{
  if (outer == PFO_NONE || !pfo_part_is_within (parts->own, pfo_part_get_parent (parts->own, part), outer))
    return pfo_bucket_get_label (parts->own, parts->by, part);
  return pfo_part_get_name_within (parts->own, part, outer);
}

/* A namespace is short and needs its path; a file's path is long, and says little. */
char *
pfo_slice_dup_label (const PfoParts *parts, const PfoSlice *slice)
{
  if (slice->part == PFO_NONE)
    return pfo_name_dup_short (parts->builder->matching->groups[slice->group].name);
  if (parts->by != PFO_BY_FILE)
    return g_strdup (pfo_parts_get_label (parts, slice->part, parts->root));
  return pfo_path_dup_short (pfo_parts_get_label (parts, slice->part, pfo_part_get_parent (parts->own, slice->part)));
}

char *
pfo_slice_dup_key (const PfoParts *parts, const PfoSlice *slice)
{
  if (slice->part == PFO_NONE)
    return pfo_matching_dup_key (parts->builder->matching, slice->group);
  return pfo_bucket_dup_key (parts->builder->matching, parts->own, parts->by, slice->part);
}

double *
pfo_parts_measure_slices (const PfoParts *parts, guint run, PfoBasis basis)
{
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (parts->builder->matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) of_functions = parts->trunk != PFO_NONE ? pfo_costs_new (functions, run, basis) : NULL;
  g_autoptr (PfoCosts) of_parts = pfo_costs_new (&parts->whole, run, basis);
  double *costs = g_new0 (double, parts->slices->len + 1);

  for (guint i = 0; i < parts->slices->len; i++)
    {
      const PfoSlice *slice = &g_array_index (parts->slices, PfoSlice, i);

      costs[i] = slice->part != PFO_NONE || of_functions == NULL ? of_parts->means[slice->part]
                                                                 : of_functions->means[slice->group];
    }
  return costs;
}
