#include "present/findings/pfo-find-moved.h"

#include <glib/gi18n.h>

#include "present/costs/pfo-cost-table.h"
#include "present/views/pfo-views.h"
#include "present/wording/pfo-match-remarks.h"
#include "symbols/pfo-category.h"

/* In percent of a run: what moved, and the largest function on each side. */
#define LEAST_MOVED 1
#define LEAST_ROW 0.5
/* A function has left or come where its cost changed by this factor. */
#define SWAP_FACTOR 3

/* Work for which one library or function can stand in for another. */
static const char *const interchangeable[] = {
  PFO_CATEGORY_MPI,
  PFO_CATEGORY_OPENMP,
  PFO_CATEGORY_MATH,
  PFO_CATEGORY_MEMORY,
  PFO_CATEGORY_STRING,
  PFO_CATEGORY_THREADS,
  NULL,
};

/* What the functions of a category lost ([0]) and gained ([1]). */
typedef struct
{
  double sums[2], largest[2];
  guint32 groups[2], modules[2]; /* of the largest */
} Swap;

static double
to_stake (const PfoPair *pair, double cost)
{
  return fabs (cost) / MAX (pair->before->total, pair->after->total) * 100;
}

/* The change of a function that has left or come; else 0. */
static double
get_swapped (const PfoPair *pair, guint32 group)
{
  double before = fmax (pair->before->means[group], 0), after = fmax (pair->after->means[group], 0);

  return fmax (before, after) > SWAP_FACTOR * fmin (before, after) ? after - before : 0;
}

static void
say_swap (PfoFindings *findings, PfoFinding *finding, const Swap *swap, const char *label, const PfoChange *net)
{
  const char *baseline = pfo_findings_get_run_name (findings, findings->scope->baseline);
  PfoUnit unit = pfo_basis_get_change_unit (findings->basis);
  const guint32 *modules = swap->modules;
  const char *ends[2];

  for (guint side = 0; side < 2; side++)
    ends[side] = modules[0] != modules[1] ? pfo_findings_get_name (findings, PFO_BY_MODULE, modules[side])
                                          : pfo_findings_get_name (findings, PFO_BY_FUNCTION, swap->groups[side]);
  /* Translators: a run, a cost, a category such as "MPI", then two libraries or functions. */
  pfo_finding_say (finding, _ ("In %s, %s of the category %s only moved, chiefly from %s to %s."),
                   pfo_findings_get_run_name (findings, finding->run),
                   pfo_findings_format (findings, fmin (swap->sums[0], swap->sums[1]), unit).text, label, ends[0],
                   ends[1]);
  if (net->verdict == PFO_VERDICT_WITHIN_NOISE || net->delta == 0)
    /* Translators: a category and a run. */
    pfo_finding_say (finding, _ ("As a whole, %s takes about as much as in %s."), label, baseline);
  else
    /* Translators: a category, a difference, a run. */
    pfo_finding_say (finding,
                     net->delta > 0 ? _ ("As a whole, %s takes %s more than in %s.")
                                    : _ ("As a whole, %s takes %s less than in %s."),
                     label, pfo_findings_format (findings, net->delta, unit).text, baseline);
}

/* The rows that left, or those that came, taken together: each alone can be within noise. */
static PfoVerdict
test_side (const PfoPair *pair, const GArray *rows, guint side)
{
  guint n_before = pair->before->n_repeats, n = n_before + pair->after->n_repeats;
  g_autofree double *sums = g_new0 (double, n);

  for (guint i = 0; i < rows->len; i++)
    {
      guint32 group = g_array_index (rows, guint32, i);

      for (guint r = 0; (get_swapped (pair, group) > 0) == side && r < n; r++)
        sums[r] += fmax ((r < n_before ? pair->before->repeats[r] : pair->after->repeats[r - n_before])[group], 0);
    }
  return pfo_pair_compare_figures (pair, sums, sums + n_before).verdict;
}

static gboolean
is_swap (const PfoPair *pair, const Swap *swap, const GArray *rows)
{
  for (guint side = 0; side < 2; side++)
    if (!(to_stake (pair, swap->sums[side]) >= LEAST_MOVED && to_stake (pair, swap->largest[side]) >= LEAST_ROW)
        || test_side (pair, rows, side) == PFO_VERDICT_WITHIN_NOISE)
      return FALSE;
  return TRUE;
}

static void
find_swap (PfoFindings *findings, const PfoPair *pair, const PfoPair *categories, guint32 category, guint8 *moved,
           PfoLibrarySwap *libraries)
{
  const PfoBuckets *buckets = findings->buckets[PFO_BY_CATEGORY];
  const char *name = g_ptr_array_index (buckets->names, category);
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  PfoChange net = pfo_pair_compare (categories, category);
  PfoFinding *finding;
  Swap swap = { 0 };

  for (guint32 g = 0; g < findings->matching->n_groups; g++)
    {
      double change = get_swapped (pair, g);
      guint side = change > 0;

      if (change == 0 || moved[g] || pfo_buckets_of_group (buckets, findings->matching, g) != category)
        continue;
      g_array_append_val (rows, g);
      swap.sums[side] += fabs (change);
      swap.groups[side] = fabs (change) > swap.largest[side] ? g : swap.groups[side];
      swap.largest[side] = fmax (swap.largest[side], fabs (change));
    }
  if (!is_swap (pair, &swap, rows))
    return;
  for (guint side = 0; side < 2; side++)
    swap.modules[side] = pfo_buckets_of_group (findings->buckets[PFO_BY_MODULE], findings->matching, swap.groups[side]);
  if (libraries->category == NULL && swap.modules[0] != swap.modules[1])
    *libraries = (PfoLibrarySwap){ name, { swap.modules[0], swap.modules[1] } };
  for (guint i = 0; i < rows->len; i++)
    moved[g_array_index (rows, guint32, i)] = TRUE;
  if ((finding = pfo_findings_offer (findings, "moved", name, pair->after->run,
                                     to_stake (pair, fmin (swap.sums[0], swap.sums[1])), 0))
      == NULL)
    return;
  say_swap (findings, finding, &swap, pfo_category_label (name), &net);
  pfo_request_set_view (finding->link, &pfo_compare_view);
  finding->link->by = PFO_BY_CATEGORY;
}

static void
find_doubts (PfoFindings *findings, const PfoPair *pair, guint8 *moved)
{
  const GArray *doubts = findings->matching->doubts;

  for (guint i = 0; i < doubts->len; i++)
    {
      const PfoDoubt *doubt = &g_array_index (doubts, PfoDoubt, i);
      g_autofree char *sentence = NULL;
      PfoFinding *finding;
      PfoChange change;

      if (doubt->run != pair->after->run
          || (change = pfo_pair_compare (pair, doubt->group)).verdict != PFO_VERDICT_UNTESTED)
        continue;
      moved[doubt->group] = TRUE;
      if ((sentence = pfo_doubt_dup_sentence (findings->matching, doubt)) == NULL
          || (finding =
                  pfo_findings_offer (findings, "moved", NULL, doubt->run, to_stake (pair, change.delta), LEAST_MOVED))
                 == NULL)
        continue;
      pfo_finding_say (finding, "%s", sentence);
      pfo_finding_link (findings, finding, &pfo_compare_view, PFO_BY_FUNCTION, doubt->group);
    }
}

PfoLibrarySwap
pfo_find_moved_in_pair (PfoFindings *findings, const PfoPair *pair, const PfoPair *categories, guint8 *moved)
{
  const PfoBuckets *buckets = findings->buckets[PFO_BY_CATEGORY];
  PfoLibrarySwap libraries = { 0 };

  find_doubts (findings, pair, moved);
  for (guint32 c = 0; c < buckets->n; c++)
    if (g_strv_contains (interchangeable, g_ptr_array_index (buckets->names, c)))
      find_swap (findings, pair, categories, c, moved, &libraries);
  return libraries;
}
