#include "analysis/calltree/pfo-call-reroutes.h"

/* In percent of a run. Lighter paths come and go with the samples. */
#define LEAST_PATH 0.1
#define LEAST_FUNCTION 1

struct PfoReroutes
{
  const PfoCallTree *tree;
  guint run, n_groups;
  double whole;
  guint32 *ends;     /* by node: the first node after its subtree */
  double *changes;   /* by node: of its self cost */
  guint8 *one_sided; /* by node: its path is all but absent from one run */
  double *net;       /* by group: the change of its self cost on all paths */
  double *lone[2];   /* by group: what its one-sided paths lost ([0], negative) and gained ([1]) */
  double *sums;      /* by group, while paths are gathered: the change on one-sided paths; else NAN */
  double *shared;    /* likewise, on the paths that both runs have */
  GArray *gathered;  /* the groups that have a sum */
};

PfoReroutes *
pfo_reroutes_new (const PfoCallTree *tree, const PfoMatching *matching, guint run, PfoBasis basis)
{
  const PfoScope *scope = matching->scope;

  if (tree->bottom_up || tree->sources[run] != PFO_CALLS_STACKS || tree->sources[scope->baseline] != PFO_CALLS_STACKS)
    return NULL;

  PfoReroutes *self = g_new0 (PfoReroutes, 1);
  g_autofree double *before = pfo_call_tree_sum_reach (tree, scope->baseline);
  g_autofree double *after = pfo_call_tree_sum_reach (tree, run);

  *self = (PfoReroutes){
    .tree = tree,
    .run = run,
    .n_groups = matching->n_groups,
    .whole = fmax (pfo_scope_run_get_whole (&scope->runs[run], basis),
                   pfo_scope_run_get_whole (&scope->runs[scope->baseline], basis)),
    .ends = g_new0 (guint32, tree->n_nodes + 1),
    .changes = pfo_call_tree_dup_self_changes (tree, scope, run, basis),
    .one_sided = g_new (guint8, tree->n_nodes + 1),
    .net = g_new0 (double, matching->n_groups + 1),
    .lone = { g_new0 (double, matching->n_groups + 1), g_new0 (double, matching->n_groups + 1) },
    .sums = g_new (double, matching->n_groups + 1),
    .shared = g_new (double, matching->n_groups + 1),
    .gathered = g_array_new (FALSE, FALSE, sizeof (guint32)),
  };
  for (guint32 group = 0; group < matching->n_groups; group++)
    self->sums[group] = NAN;
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      double a = fmax (before[node], 0), b = fmax (after[node], 0);
      guint32 parent = tree->nodes[node].parent;

      self->one_sided[node] =
          tree->nodes[node].group != PFO_NONE
          && (fmax (a, b) >= PFO_ONE_SIDED_FACTOR * fmin (a, b) || (parent != PFO_NONE && self->one_sided[parent]));
      if (tree->nodes[node].group != PFO_NONE)
        self->net[tree->nodes[node].group] += self->changes[node];
      if (tree->nodes[node].group != PFO_NONE && self->one_sided[node])
        self->lone[self->changes[node] > 0][tree->nodes[node].group] += self->changes[node];
    }
  for (guint32 node = tree->n_nodes; node-- > 0;)
    {
      self->ends[node] = MAX (self->ends[node], node + 1);
      if (tree->nodes[node].parent != PFO_NONE)
        self->ends[tree->nodes[node].parent] = MAX (self->ends[tree->nodes[node].parent], self->ends[node]);
    }
  return self;
}

void
pfo_reroutes_free (PfoReroutes *self)
{
  g_free (self->ends);
  g_free (self->changes);
  g_free (self->one_sided);
  g_free (self->net);
  g_free (self->lone[0]);
  g_free (self->lone[1]);
  g_free (self->sums);
  g_free (self->shared);
  g_array_unref (self->gathered);
  g_free (self);
}

static void
gather (PfoReroutes *self, guint32 root)
{
  for (guint32 node = root; node < self->ends[root]; node++)
    {
      guint32 group = self->tree->nodes[node].group;

      if (group == PFO_NONE || self->changes[node] == 0)
        continue;
      if (isnan (self->sums[group]))
        {
          self->sums[group] = self->shared[group] = 0;
          g_array_append_val (self->gathered, group);
        }
      (self->one_sided[node] ? self->sums : self->shared)[group] += self->changes[node];
    }
}

/* Whether half of `change` is gathered cost that the functions' own changes do not bear out. */
static gboolean
settle (PfoReroutes *self, double change, guint32 *heaviest)
{
  double rerouted = 0, most = 0;

  for (guint i = 0; i < self->gathered->len; i++)
    {
      guint32 group = g_array_index (self->gathered, guint32, i);
      /* A path that both runs have can take over what was on one that is gone: GCC's OpenMP reaches a region by two
       * paths, and Clang's by one. */
      double sum = self->sums[group] + CLAMP (self->shared[group], -self->lone[1][group], -self->lone[0][group]);
      double net = self->net[group];
      double part = (sum - CLAMP (sum, fmin (net, 0), fmax (net, 0))) / change;

      rerouted += part;
      *heaviest = part > most ? group : *heaviest;
      most = fmax (most, part);
      self->sums[group] = NAN;
    }
  g_array_set_size (self->gathered, 0);
  return rerouted >= 0.5;
}

gboolean
pfo_reroutes_explain (PfoReroutes *self, guint32 node, double change)
{
  guint32 heaviest = PFO_NONE;

  if (!(fabs (change) > LEAST_PATH / 100 * self->whole))
    return FALSE;
  gather (self, node);
  return settle (self, change, &heaviest);
}

void
pfo_reroutes_add_doubts (PfoReroutes *self, GArray *doubts)
{
  const PfoCallTree *tree = self->tree;
  g_autofree double *before = g_new0 (double, tree->n_nodes + 1);
  g_autofree double *totals = g_new0 (double, self->n_groups + 1);
  /* The outermost nodes of each function, as a list from the last, each plus 1. */
  g_autofree guint32 *last = g_new0 (guint32, self->n_groups + 1);
  g_autofree guint32 *earlier = g_new (guint32, tree->n_nodes + 1);

  for (guint32 node = 0; node < tree->n_nodes; node++)
    before[node + 1] = before[node] + self->changes[node];
  for (guint32 node = 0; node < tree->n_nodes; node++)
    {
      guint32 group = tree->nodes[node].group;

      if (group == PFO_NONE || (last[group] != 0 && node < self->ends[last[group] - 1]))
        continue;
      totals[group] += before[self->ends[node]] - before[node];
      earlier[node] = last[group];
      last[group] = node + 1;
    }
  for (guint32 group = 0; group < self->n_groups; group++)
    {
      PfoDoubt doubt = { PFO_DOUBT_REROUTED, self->run, group, PFO_NONE };

      if (!(fabs (totals[group]) > LEAST_FUNCTION / 100.0 * self->whole))
        continue;
      for (guint32 at = last[group]; at != 0; at = earlier[at - 1])
        gather (self, at - 1);
      if (settle (self, totals[group], &doubt.other))
        g_array_append_val (doubts, doubt);
    }
}
