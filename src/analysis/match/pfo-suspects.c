#include "analysis/match/pfo-suspects.h"

#include "base/pfo-sort.h"
#include "symbols/pfo-module-name.h"
#include "symbols/pfo-symbol.h"

/* In percent of a repeat. */
#define LEAST_WEIGHT 0.1
#define MAX_LONE 100

static guint32
get_id (const PfoSuspects *self, guint repeat, PfoId function)
{
  guint32 key = self->keys[repeat][function];

  return self->ids != NULL ? self->ids[key] : key;
}

static PfoSuspect *
get_suspect (const PfoSuspects *self, guint repeat, PfoId function)
{
  guint32 place = self->places[get_id (self, repeat, function)];

  return place != 0 ? pfo_suspect (self, place - 1) : NULL;
}

static PfoId
function_of (const PfoRun *data, PfoId node)
{
  return pfo_run_frame (data, pfo_run_node (data, node)->frame)->function;
}

/* By node, the share of the samples that end there, or with `totals` in it and above it. */
static double *
weigh_nodes (const PfoScopeRepeat *repeat, gboolean totals)
{
  double *shares = g_new0 (double, repeat->data->nodes->len + 1);

  for (guint i = 0; i < repeat->profile->samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (repeat->profile->samples, i);

      shares[sample.node] += sample.weight * 100 / repeat->profile->event_count;
    }
  for (PfoId node = repeat->data->nodes->len; totals && node-- > 0;)
    if (pfo_run_node (repeat->data, node)->parent != PFO_NONE)
      shares[pfo_run_node (repeat->data, node)->parent] += shares[node];
  return shares;
}

typedef struct
{
  const PfoColumns *columns;
  double *self, *total; /* by function, where inlined frames make the columns unfit; else NULL */
} Weights;

static void
weights_clear (Weights *weights)
{
  g_free (weights->self);
  g_free (weights->total);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Weights, weights_clear)

static Weights
weigh (const PfoScopeRepeat *repeat)
{
  const PfoRun *data = repeat->data;
  Weights weights = { &repeat->profile->functions };
  gboolean has_inlined = FALSE;

  for (PfoId frame = 0; !has_inlined && frame < data->frames->len; frame++)
    has_inlined = pfo_run_frame (data, frame)->inlined;
  if (!has_inlined || repeat->profile->samples->len == 0)
    return weights;

  g_autofree double *self = weigh_nodes (repeat, FALSE);
  g_autofree double *total = weigh_nodes (repeat, TRUE);

  weights.self = g_new0 (double, data->functions->len);
  weights.total = g_new0 (double, data->functions->len);
  /* Recursion counts several times here, which is close enough to rank by. */
  for (PfoId node = 0; node < data->nodes->len; node++)
    {
      weights.self[function_of (data, node)] += self[node];
      weights.total[function_of (data, node)] = fmin (weights.total[function_of (data, node)] + total[node], 100);
    }
  return weights;
}

static double
get_self (const Weights *weights, PfoId function)
{
  double share = pfo_columns_get (weights->columns, PFO_ROLE_SHARE, function);

  return share > 0 ? share : weights->self != NULL ? weights->self[function] : 0;
}

static double
get_total (const Weights *weights, PfoId function)
{
  double share = weights->total != NULL ? weights->total[function]
                                        : pfo_columns_get (weights->columns, PFO_ROLE_TOTAL_SHARE, function);

  return share > 0 ? share : get_self (weights, function);
}

/* By module group, whether both runs have it, and not as one build. A kernel's functions come and go with the load. */
static guint8 *
find_rebuilt_modules (const PfoSuspects *self)
{
  guint n = self->modules->groups->len;
  g_autofree const PfoModule **first = g_new0 (const PfoModule *, n);
  guint8 *rebuilt = g_new0 (guint8, n);

  rebuilt[PFO_NO_MODULE] = TRUE;
  for (guint side = 0; side < 2; side++)
    {
      const PfoScopeRun *run = &self->scope->runs[self->runs[side]];

      for (guint r = run->first_repeat; r < run->first_repeat + run->n_repeats; r++)
        for (PfoId m = 0; m < self->scope->repeats[r].data->modules->len; m++)
          {
            const PfoModule *module = pfo_run_module (self->scope->repeats[r].data, m);
            guint32 group = pfo_module_matching_get (self->modules, r, m);

            if (side == 0)
              first[group] = module;
            else if (first[group] != NULL && pfo_module_name_classify (module->name) != PFO_MODULE_KIND_KERNEL)
              rebuilt[group] = module->build_id == NULL || g_strcmp0 (module->build_id, first[group]->build_id) != 0;
          }
    }
  return rebuilt;
}

static void
add_heavy (PfoSuspects *self, guint repeat, const Weights *weights, const guint8 *rebuilt)
{
  const PfoRun *data = self->scope->repeats[repeat].data;

  for (PfoId f = 0; f < data->functions->len; f++)
    if (get_total (weights, f) >= LEAST_WEIGHT && get_suspect (self, repeat, f) == NULL)
      {
        const PfoFunction *function = pfo_run_function (data, f);
        PfoSuspect suspect = { get_id (self, repeat, f),
                               pfo_module_matching_get (self->modules, repeat, function->module) };

        if (rebuilt[suspect.module] && !(function->flags & PFO_FUNCTION_KERNEL)
            && !pfo_symbol_is_unresolved (function->symbol))
          self->places[suspect.id] = g_array_append_val (self->all, suspect)->len;
      }
}

/* From a share of the repeat to the suspects' unit. */
static double
get_scale (const PfoSuspects *self, guint side, guint repeat)
{
  const PfoScopeRun *a = &self->scope->runs[self->runs[0]], *b = &self->scope->runs[self->runs[1]];
  const PfoProfile *profile = self->scope->repeats[repeat].profile;
  double scale = a->seconds > 0 && b->seconds > 0 && a->clock == b->clock ? profile->seconds / a->seconds
                 : a->event_count > 0 && b->event_count > 0 && pfo_events_are_alike (a->event, b->event)
                     ? profile->event_count / a->event_count
                     : 1;

  return scale / (side == 0 ? a : b)->n_repeats;
}

/* A symbol before an inlined frame, and the body before its cold part. */
static guint64
rate_function (const PfoFunction *function)
{
  return (guint64) !(function->flags & PFO_FUNCTION_INLINED) << 33 | (guint64) function->code_length << 1
         | (function->file != NULL);
}

static void
add_costs (PfoSuspects *self, guint side, guint repeat, const Weights *weights)
{
  const PfoRun *data = self->scope->repeats[repeat].data;
  double scale = get_scale (self, side, repeat);

  for (PfoId f = 0; f < data->functions->len; f++)
    {
      PfoSuspect *suspect = get_suspect (self, repeat, f);
      PfoSuspectSide *known = suspect != NULL ? &suspect->sides[side] : NULL;

      if (known == NULL)
        continue;
      if (!known->is_there
          || rate_function (pfo_run_function (data, f)) > rate_function (pfo_suspect_function (self, suspect, side)))
        known->member = (PfoMember){ repeat, f };
      known->is_there = TRUE;
      known->is_symbol |= !(pfo_run_function (data, f)->flags & PFO_FUNCTION_INLINED);
      known->self += get_self (weights, f) * scale;
      known->total += get_total (weights, f) * scale;
    }
}

static void
suspect_clear (gpointer data)
{
  PfoSuspect *suspect = data;

  for (guint side = 0; side < 2; side++)
    {
      g_clear_pointer (&suspect->sides[side].callers, g_hash_table_unref);
      g_clear_pointer (&suspect->sides[side].callees, g_hash_table_unref);
    }
}

void
pfo_suspects_find (PfoSuspects *self)
{
  g_autofree guint8 *rebuilt = find_rebuilt_modules (self);
  g_autoptr (GArray) weights = g_array_new (FALSE, FALSE, sizeof (Weights));

  g_array_set_clear_func (weights, (GDestroyNotify) weights_clear);
  self->all = g_array_new (FALSE, FALSE, sizeof (PfoSuspect));
  g_array_set_clear_func (self->all, suspect_clear);
  self->places = g_new0 (guint32, self->n_keys + 1);
  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->scope->runs[self->runs[side]].n_repeats; i++)
      {
        guint repeat = self->scope->runs[self->runs[side]].first_repeat + i;
        Weights own = weigh (&self->scope->repeats[repeat]);

        g_array_append_val (weights, own);
        add_heavy (self, repeat, &own, rebuilt);
      }
  for (guint side = 0, at = 0; side < 2 && self->all->len > 0; side++)
    for (guint i = 0; i < self->scope->runs[self->runs[side]].n_repeats; i++)
      add_costs (self, side, self->scope->runs[self->runs[side]].first_repeat + i,
                 &g_array_index (weights, Weights, at++));
}

void
pfo_suspects_clear (PfoSuspects *self)
{
  g_clear_pointer (&self->all, g_array_unref);
  g_clear_pointer (&self->places, g_free);
}

GPtrArray *
pfo_suspects_list_lone (const PfoSuspects *self, guint side)
{
  g_autofree double *weights = pfo_absent_new (self->all->len);
  g_autoptr (GArray) ranks = NULL;
  GPtrArray *lone = g_ptr_array_new ();

  for (guint i = 0; i < self->all->len; i++)
    if (!pfo_suspect (self, i)->sides[!side].is_there)
      weights[i] = pfo_suspect (self, i)->sides[side].self + pfo_suspect (self, i)->sides[side].total / 10;
  ranks = pfo_rank (weights, self->all->len);
  for (guint i = 0; i < MIN (ranks->len, MAX_LONE); i++)
    g_ptr_array_add (lone, pfo_suspect (self, g_array_index (ranks, guint32, i)));
  return lone;
}

static void
add_to_calls (GHashTable **calls, guint32 id, double cost)
{
  double *sum;

  if (*calls == NULL)
    *calls = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  if ((sum = g_hash_table_lookup (*calls, GUINT_TO_POINTER (id))) == NULL)
    g_hash_table_insert (*calls, GUINT_TO_POINTER (id), sum = g_new0 (double, 1));
  *sum += cost;
}

/* An interrupt strikes any function, and so is no callee to know one by. */
static void
add_call (PfoSuspects *self, guint side, guint repeat, PfoId caller, PfoId callee, double share)
{
  const PfoRun *data = self->scope->repeats[repeat].data;
  PfoSuspect *from = get_suspect (self, repeat, caller), *to = get_suspect (self, repeat, callee);
  const PfoFunction *called = pfo_run_function (data, callee);

  if (from == to || !(share > 0))
    return;
  if (to != NULL)
    add_to_calls (&to->sides[side].callers, get_id (self, repeat, caller), share);
  if (from != NULL && !(called->flags & PFO_FUNCTION_KERNEL)
      && !(called->module != PFO_NONE && (pfo_run_module (data, called->module)->flags & PFO_MODULE_KERNEL)))
    add_to_calls (&from->sides[side].callees, get_id (self, repeat, callee), share);
}

static void
add_calls (PfoSuspects *self, guint side, guint repeat)
{
  const PfoRun *data = self->scope->repeats[repeat].data;
  const PfoProfile *profile = self->scope->repeats[repeat].profile;
  const PfoFragment *fragments = (const PfoFragment *) profile->fragments->data;
  g_autofree double *totals = profile->has_stacks ? weigh_nodes (&self->scope->repeats[repeat], TRUE) : NULL;
  gboolean points_up = profile->fragment_kind == PFO_TREE_CALLERS;

  for (PfoId node = 0; totals != NULL && node < data->nodes->len; node++)
    if (pfo_run_node (data, node)->parent != PFO_NONE)
      add_call (self, side, repeat, function_of (data, pfo_run_node (data, node)->parent), function_of (data, node),
                totals[node]);
  for (guint i = 0; totals == NULL && i < profile->fragments->len; i++)
    if (fragments[i].parent != PFO_NONE)
      {
        PfoId upper = fragments[fragments[i].parent].function, lower = fragments[i].function;

        add_call (self, side, repeat, points_up ? lower : upper, points_up ? upper : lower, fragments[i].share);
      }
  for (guint i = 0; totals == NULL && i < profile->edges->len; i++)
    {
      const PfoEdge *edge = &g_array_index (profile->edges, PfoEdge, i);

      add_call (self, side, repeat, edge->caller, edge->callee, edge->share);
    }
}

void
pfo_suspects_find_calls (PfoSuspects *self)
{
  for (guint side = 0; side < 2; side++)
    for (guint i = 0; i < self->scope->runs[self->runs[side]].n_repeats; i++)
      add_calls (self, side, self->scope->runs[self->runs[side]].first_repeat + i);
}

static double
sum_calls (GHashTable *calls)
{
  GHashTableIter iter;
  gpointer cost;
  double sum = 0;

  for (g_hash_table_iter_init (&iter, calls); g_hash_table_iter_next (&iter, NULL, &cost);)
    sum += *(double *) cost;
  return sum;
}

double
pfo_calls_get_part (GHashTable *calls, guint32 id)
{
  const double *cost = calls != NULL ? g_hash_table_lookup (calls, GUINT_TO_POINTER (id)) : NULL;

  return cost != NULL ? *cost / sum_calls (calls) : 0;
}

/* The part of one function's calls whose other end the second has too. */
static double
get_shared_part (GHashTable *calls, GHashTable *others)
{
  GHashTableIter iter;
  gpointer id, cost;
  double shared = 0;

  for (g_hash_table_iter_init (&iter, calls); g_hash_table_iter_next (&iter, &id, &cost);)
    shared += g_hash_table_contains (others, id) ? *(double *) cost : 0;
  return shared / sum_calls (calls);
}

double
pfo_calls_compare (GHashTable *a, GHashTable *b)
{
  return a != NULL && b != NULL ? fmin (get_shared_part (a, b), get_shared_part (b, a)) : (double) NAN;
}
