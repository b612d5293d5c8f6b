/* What changed between the baseline and another run, and whether repeats show it to be real. docs/verdicts.md has
 * the method. */
#pragma once

#include "analysis/compare/pfo-buckets.h"

/* Turns PFO_BASIS_AUTO into the best basis that all runs have; fails where they lack another that was asked for. */
gboolean pfo_basis_resolve (const PfoScope *scope, PfoBasis *basis, GError **error);

/* Side by side, shares mislead: a function that did not change seems to grow when another gets faster. This says
 * whether seconds serve better, which takes several runs of like clocks that are no series of worker counts. */
gboolean pfo_scope_is_told_in_seconds (const PfoScope *scope);
/* What 100% of a run stands for. */
double pfo_basis_total (const PfoScopeRepeat *repeat, PfoBasis basis);

/* A run's cost in the basis's unit. */
typedef struct
{
  guint run;
  guint n_repeats;
  double **repeats; /* [repeat][bucket]; NAN where that repeat does not list it */
  double *means;    /* NAN where none does */
  double total;
  const PfoBuckets *buckets;
} PfoCosts;

PfoCosts *pfo_costs_new (const PfoBuckets *buckets, guint run, PfoBasis basis);
void pfo_costs_free (PfoCosts *costs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PfoCosts, pfo_costs_free)

/* Half the width of the 95% interval of a bucket's mean; NAN without repeats. */
double pfo_costs_get_margin (const PfoCosts *costs, guint32 bucket);

typedef struct
{
  double delta;
  double percent;   /* NAN unless both sides have a figure, and the baseline's is not 0 */
  double low, high; /* NAN without repeats, and in the first few rounds of a recording that was free to stop */
  PfoVerdict verdict;
} PfoChange;

/* How many of a run's repeats ended in failure. Such a run is compared, but never tested. */
guint pfo_scope_count_failures (const PfoScope *scope, guint run);

/* Two runs' costs over the same buckets, which must outlive it. */
typedef struct
{
  const PfoScope *scope;
  PfoBasis basis;
  const PfoCosts *before, *after;
  double *factors;      /* of each repeat, the baseline's first: its median ratio. NULL where too few rows are large */
  double common_factor; /* NAN unless everything moved together */
  gboolean is_tested;   /* both sides have repeats, and none failed */
  GArray *rounds;       /* PfoRound, where the paired test applies; else NULL */
} PfoPair;

void pfo_pair_init (PfoPair *pair, const PfoScope *scope, PfoBasis basis, const PfoCosts *before, const PfoCosts *after,
                    guint n_buckets);
void pfo_pair_clear (PfoPair *pair);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (PfoPair, pfo_pair_clear)

/* Its `delta` is NAN where neither side lists the bucket. A function whose match is in doubt stays untested. */
PfoChange pfo_pair_compare (const PfoPair *pair, guint32 bucket);
/* NULL where the change is not in doubt. */
const PfoDoubt *pfo_pair_find_doubt (const PfoPair *pair, guint32 bucket);

/* The same test for any figures in the pair's basis, such as a line's cost or a total with callees. `before` and
 * `after` have one for each repeat of their run, and NAN where that repeat does not list it. The pair gives the runs,
 * their rounds and their drift, so make it from the functions' own costs. */
PfoChange pfo_pair_compare_figures (const PfoPair *pair, const double *before, const double *after);

typedef struct
{
  PfoChange cost;
  PfoChange elapsed;   /* its `delta` is NAN unless both have a wall time */
  PfoVerdict verdict;  /* by wall time where it is known */
  double baseline;     /* the baseline's figure in that measure */
  guint n_rounds;      /* where the paired test applies; else 0 */
  gboolean has_failed; /* a program of either side did */
} PfoRunChange;

PfoRunChange pfo_compare_runs (const PfoScope *scope, guint run, PfoBasis basis);

/* The change that a run is judged by. */
static inline const PfoChange *
pfo_run_change_get_main (const PfoRunChange *change)
{
  return isnan (change->elapsed.delta) ? &change->cost : &change->elapsed;
}

/* About how many repeats a side would narrow the interval of a run's main change to ± `margin`, if they vary as these
 * did. 0 where no number in reach would. */
guint pfo_count_repeats_needed (const PfoScope *scope, guint run, PfoBasis basis, double margin);
