#include "analysis/compare/pfo-compare-ranking.h"

static guint
find_most_moved (const PfoMatching *matching, guint fallback)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, scope->baseline, PFO_BASIS_SHARE);
  double most = 0;
  guint found = fallback;

  for (guint run = 0; run < scope->n_runs; run++)
    {
      g_autoptr (PfoCosts) after = pfo_costs_new (functions, run, PFO_BASIS_SHARE);
      double moved = 0;

      for (guint32 b = 0; b < functions->n; b++)
        moved += fabs (fmax (after->means[b], 0) - fmax (before->means[b], 0));
      if (moved > most)
        {
          most = moved;
          found = run;
        }
    }
  return found;
}

/* The run with the largest change of a function that is beyond noise and not negligible, or PFO_NONE. */
static guint
find_changed_function (const PfoMatching *matching, PfoBasis basis)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoBuckets) functions = pfo_buckets_new_by (matching, PFO_BY_FUNCTION, NULL);
  g_autoptr (PfoCosts) before = pfo_costs_new (functions, scope->baseline, basis);
  double largest = before->total * PFO_NEGLIGIBLE_PERCENT / 100;
  guint found = PFO_NONE;

  for (guint run = 0; run < scope->n_runs; run++)
    {
      g_autoptr (PfoCosts) after = pfo_costs_new (functions, run, basis);
      g_auto (PfoPair) pair = { 0 };

      pfo_pair_init (&pair, scope, basis, before, after, functions->n);
      for (guint32 b = 0; b < functions->n; b++)
        {
          double size = fabs (fmax (after->means[b], 0) - fmax (before->means[b], 0));
          PfoVerdict verdict = size > largest ? pfo_pair_compare (&pair, b).verdict : PFO_VERDICT_UNTESTED;

          if (verdict == PFO_VERDICT_SLOWER || verdict == PFO_VERDICT_FASTER)
            {
              largest = size;
              found = run;
            }
        }
    }
  return found;
}

static int
get_precedence (const PfoScope *scope, guint run, const PfoChange *change)
{
  return pfo_scope_count_failures (scope, run) > 0 ? 0 : change->verdict == PFO_VERDICT_WITHIN_NOISE ? 1 : 2;
}

PfoRanking
pfo_rank_runs (const PfoMatching *matching, PfoBasis basis)
{
  const PfoScope *scope = matching->scope;
  PfoRanking ranking = { scope->baseline, PFO_NONE, PFO_NONE, NAN, pfo_scope_has_elapsed (scope) };
  double low = INFINITY, high = -INFINITY, furthest = 0;
  int best = -1;

  if (scope->n_runs < 2)
    return ranking;
  if (!pfo_basis_resolve (scope, &basis, NULL))
    basis = PFO_BASIS_SHARE;
  if (basis == PFO_BASIS_SHARE && !ranking.by_elapsed)
    {
      ranking.focus = find_most_moved (matching, scope->baseline == 0 ? 1 : 0);
      return ranking;
    }

  ranking.all_in_noise = TRUE;
  for (guint run = 0; run < scope->n_runs; run++)
    {
      PfoRunChange both = pfo_compare_runs (scope, run, basis);
      const PfoChange *change = ranking.by_elapsed ? &both.elapsed : &both.cost;
      int precedence = get_precedence (scope, run, change);

      if (precedence > 0 && change->percent < low)
        low = change->percent, ranking.fastest = run;
      if (precedence > 0 && change->percent >= high)
        high = change->percent, ranking.slowest = run;
      if (run == scope->baseline)
        continue;
      ranking.all_in_noise &= change->verdict == PFO_VERDICT_WITHIN_NOISE;
      if (precedence > best || (precedence == best && fabs (change->delta) > furthest))
        {
          best = precedence;
          furthest = fabs (change->delta);
          ranking.focus = run;
        }
    }
  ranking.spread = ranking.fastest != ranking.slowest ? high - low : (double) NAN;
  ranking.all_but_equal = ranking.spread < PFO_NEGLIGIBLE_PERCENT;

  guint changed = ranking.all_in_noise && basis != PFO_BASIS_SHARE ? find_changed_function (matching, basis) : PFO_NONE;

  /* Noise still hides which run is the fastest. */
  if (changed != PFO_NONE)
    return (PfoRanking){ changed, PFO_NONE, PFO_NONE, ranking.spread, ranking.by_elapsed };
  return ranking;
}
