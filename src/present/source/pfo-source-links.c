/* The functions that a listing leads to. */
#include "present/source/pfo-source-lister.h"

#include "base/pfo-sort.h"
#include "present/charts/pfo-cost-charts.h"

#define MAX_OTHERS 20

static PfoListingLink *
link_new (const PfoListingInput *input, PfoSourceListing *listing, guint32 group)
{
  const PfoMatching *matching = input->costs->matching;
  g_autofree char *key = pfo_matching_dup_key (matching, group);
  g_autofree char *name = pfo_name_dup_short (matching->groups[group].name);
  PfoListingLink link = { g_string_chunk_insert (listing->strings, key),
                          g_string_chunk_insert (listing->strings, name) };

  return g_memdup2 (&link, sizeof link);
}

const PfoListingLink *
pfo_source_link_callee (const PfoListingInput *input, PfoSourceListing *listing, guint32 group)
{
  if (!g_hash_table_contains (listing->callees, GUINT_TO_POINTER (group)))
    g_hash_table_insert (listing->callees, GUINT_TO_POINTER (group), link_new (input, listing, group));
  return g_hash_table_lookup (listing->callees, GUINT_TO_POINTER (group));
}

/* The heaviest that have a source, with those first that changed beyond noise. */
void
pfo_source_link_others (const PfoListingInput *input, PfoSourceListing *listing)
{
  const PfoLineTest *test = input->test;
  g_autofree double *weights = g_new (double, test->of_functions->n + 1);
  guint n_changed = 0;

  for (guint32 group = 0; group < test->of_functions->n; group++)
    weights[group] = fmax (test->functions[0]->means[group], test->functions[1]->means[group]);

  g_autoptr (GArray) ranks = pfo_rank (weights, test->of_functions->n);

  for (guint i = 0; i < ranks->len && listing->others->len < MAX_OTHERS; i++)
    {
      guint32 group = g_array_index (ranks, guint32, i);

      if (!(weights[group] > 0) || pfo_matching_get_place (input->costs->matching, group, PFO_NONE).file == NULL)
        continue;

      PfoListingCell cell = { .cost = weights[group], .total = NAN, .change = { NAN } };
      PfoListingLink *link = link_new (input, listing, group);

      if (listing->n_sides == 2)
        cell.change = pfo_pair_compare (&test->pair, group);

      PfoListingGutter gutter = pfo_source_listing_get_gutter (listing, &cell);
      gboolean is_real = gutter.change_tone == PFO_TONE_WORSE || gutter.change_tone == PFO_TONE_BETTER;

      link->figure = g_string_chunk_insert (listing->strings, is_real ? gutter.change : gutter.cost);
      g_ptr_array_insert (listing->others, is_real ? (int) n_changed++ : -1, link);
    }
}
