#include "analysis/compare/pfo-sequential.h"

/* The weight of the prior that the sequence mixes over. With it the interval is tightest at 10 to 20 rounds. */
#define PRIOR_PRECISION 4

GArray *
pfo_sequential_list_rounds (const PfoScope *scope, guint before, guint after)
{
  g_autoptr (GArray) rounds = g_array_new (FALSE, FALSE, sizeof (PfoRound));
  gboolean was_free = FALSE;

  for (guint b = 0; b < scope->runs[before].n_repeats; b++)
    {
      const PfoExecution *first = &pfo_scope_first_repeat (scope, before)[b].data->execution;

      for (guint a = 0; first->round > 0 && a < scope->runs[after].n_repeats; a++)
        {
          const PfoExecution *second = &pfo_scope_first_repeat (scope, after)[a].data->execution;

          if (second->session != first->session || second->round != first->round)
            continue;
          g_array_append_vals (rounds, &(PfoRound){ b, a }, 1);
          was_free |= first->is_open_ended != 0;
          break;
        }
    }
  return was_free && rounds->len > 1 ? g_steal_pointer (&rounds) : NULL;
}

double
pfo_sequential_margin (guint n, double variance, double level)
{
  double k = 1 + PRIOR_PRECISION * (double) n;
  double bound = pow (sqrt (k) / level, 2.0 / n);

  if (!(bound < k))
    return INFINITY;
  return sqrt (variance / n * (n - 1) * (bound - 1) / (1 - bound / k));
}
