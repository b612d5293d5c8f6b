/* Sums a run's samples, or its report's figures, by source line. */
#include "analysis/lines/pfo-line-sums.h"

/* Less than this many percent of a run is what rounding leaves. */
#define LEAST_REST 0.005

typedef struct
{
  PfoLineCosts *costs;
  const PfoLineOptions *options;
  guint8 *apart;     /* by group */
  guint8 *is_whole;  /* by group: it has only the row of its rest */
  GHashTable *calls; /* a set of Call */
} Summer;

/* What one line spends in one function that it calls, in all repeats. */
typedef struct
{
  guint64 key; /* the line's bucket, and the function's group */
  double share;
} Call;

static guint32
ensure_row (PfoLineCosts *costs, guint32 group, PfoLineId id)
{
  guint32 bucket = pfo_line_costs_find (costs, group, id);

  return bucket != PFO_NONE ? bucket : pfo_line_costs_add_row (costs, &(PfoLineRow){ group, id });
}

/* PFO_NONE where the line is left out. */
static guint32
ensure_line (Summer *summer, guint repeat, PfoId function, const char *file, guint line)
{
  PfoLineCosts *costs = summer->costs;
  const PfoScopeRepeat *data = &costs->matching->scope->repeats[repeat];
  guint32 group = costs->matching->group_of[repeat][function];
  PfoLineId id = { 0 };

  if (summer->options->subject != NULL && !summer->options->subject[group])
    return PFO_NONE;
  if (!summer->is_whole[group])
    id = pfo_line_matching_identify (costs->lines, group, data->run,
                                     file != NULL ? file : pfo_run_function (data->data, function)->file, line);
  return id.line > 0 || summer->options->with_rest ? ensure_row (costs, group, id) : PFO_NONE;
}

static void
add_calls (Summer *summer, guint repeat, const PfoId *holders, const guint32 *bucket_of)
{
  const PfoScopeRepeat *data = &summer->costs->matching->scope->repeats[repeat];
  g_autofree double *below = pfo_line_sums_weigh_nodes (data);

  for (PfoId id = data->data->nodes->len; id-- > 0;)
    {
      PfoId parent = pfo_run_node (data->data, id)->parent;

      if (parent == PFO_NONE)
        continue;
      below[parent] += below[id];
      /* An interrupt is no call of the line that it stops. */
      if (bucket_of[parent] == PFO_NONE || holders[parent] == holders[id]
          || pfo_run_function (data->data, holders[id])->file == NULL)
        continue;

      Call wanted = { (guint64) bucket_of[parent] << 32 | summer->costs->matching->group_of[repeat][holders[id]] };
      Call *call = g_hash_table_lookup (summer->calls, &wanted);

      if (call == NULL)
        g_hash_table_add (summer->calls, call = g_memdup2 (&wanted, sizeof wanted));
      call->share += below[id] / data->profile->event_count;
    }
}

static void
choose_callees (const Summer *summer)
{
  g_autofree double *most = g_new0 (double, summer->costs->rows->len + 1);
  GHashTableIter iter;
  const Call *call;

  g_hash_table_iter_init (&iter, summer->calls);
  while (g_hash_table_iter_next (&iter, (gpointer *) &call, NULL))
    if (call->share > most[call->key >> 32])
      {
        most[call->key >> 32] = call->share;
        pfo_line_costs_row (summer->costs, call->key >> 32)->callee = (guint32) call->key + 1;
      }
}

/* Clang wraps an OpenMP region in a second function, and GCC splits functions in parts. The head of the one that
 * enters the other calls nothing in the source. */
static guint32 *
drop_wrappers (const PfoMatching *matching, guint repeat, const guint32 *bucket_of)
{
  const PfoRun *run = matching->scope->repeats[repeat].data;
  guint32 *total_of = g_memdup2 (bucket_of, (run->nodes->len + 1) * sizeof *bucket_of);

  for (PfoId id = 0; id < run->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (run, id);
      const PfoFrame *caller =
          node->parent != PFO_NONE ? pfo_run_frame (run, pfo_run_node (run, node->parent)->frame) : NULL;
      PfoId function = pfo_run_frame (run, node->frame)->function;

      if (caller != NULL && (caller->function != function || pfo_run_frame (run, node->frame)->inlined)
          && caller->line == pfo_run_function (run, caller->function)->line
          && matching->group_of[repeat][caller->function] == matching->group_of[repeat][function])
        total_of[node->parent] = PFO_NONE;
    }
  return total_of;
}

/* Clears the weights of other functions' samples. Returns, by node, whether any stack through it is left. */
static guint8 *
keep_sampled_in (const PfoMatching *matching, guint repeat, guint32 group, const PfoId *holders, double *weights)
{
  const PfoRun *run = matching->scope->repeats[repeat].data;
  guint8 *is_kept = g_new0 (guint8, run->nodes->len + 1);

  for (PfoId id = run->nodes->len; id-- > 0;)
    {
      if (matching->group_of[repeat][holders[id]] != group)
        weights[id] = 0;
      is_kept[id] |= weights[id] > 0;
      if (pfo_run_node (run, id)->parent != PFO_NONE)
        is_kept[pfo_run_node (run, id)->parent] |= is_kept[id];
    }
  return is_kept;
}

/* What is known of a frame, which many nodes share. */
typedef struct
{
  PfoId holder; /* plus 1: the one for which `bucket` holds */
  guint32 bucket;
  gboolean is_checked, is_system;
} Site;

static void
add_stacks (Summer *summer, guint repeat)
{
  const PfoRun *run = summer->costs->matching->scope->repeats[repeat].data;
  g_autofree PfoId *holders = pfo_line_sums_find_holders (summer->costs->matching, repeat, summer->apart);
  g_autofree guint32 *bucket_of = g_new (guint32, run->nodes->len + 1);
  g_autofree Site *sites = g_new0 (Site, run->frames->len);
  g_autofree double *weights = pfo_line_sums_weigh_nodes (&summer->costs->matching->scope->repeats[repeat]);
  guint32 only = summer->options->sampled_in;
  g_autofree guint8 *is_kept =
      only > 0 ? keep_sampled_in (summer->costs->matching, repeat, only - 1, holders, weights) : NULL;

  for (PfoId id = 0; id < run->nodes->len; id++)
    {
      const PfoNode *node = pfo_run_node (run, id);
      const PfoFrame *frame = pfo_run_frame (run, node->frame);
      Site *site = &sites[node->frame];
      gboolean is_hidden = frame->inlined && node->parent != PFO_NONE && holders[id] == holders[node->parent];

      bucket_of[id] = PFO_NONE;
      if (is_kept != NULL && !is_kept[id])
        continue;
      if (is_hidden && !site->is_checked)
        {
          site->is_system = pfo_source_path_is_system (frame->file);
          site->is_checked = TRUE;
        }
      /* A function that is itself from such a header has no better place than its own lines. */
      if (is_hidden && (site->is_system || frame->line == 0))
        {
          bucket_of[id] = bucket_of[node->parent];
          continue;
        }
      if (site->holder != holders[id] + 1)
        {
          site->holder = holders[id] + 1;
          site->bucket = ensure_line (summer, repeat, holders[id], frame->file, frame->line);
        }
      bucket_of[id] = site->bucket;
    }

  g_autofree guint32 *total_of = drop_wrappers (summer->costs->matching, repeat, bucket_of);

  pfo_line_sums_add_stacks (summer->costs, repeat, weights, bucket_of, total_of, NULL);
  if (summer->options->subject != NULL)
    add_calls (summer, repeat, holders, bucket_of);
}

/* Of a report with no stacks: its own lines, and then what they leave of each function. */
static void
add_listed (Summer *summer, guint repeat)
{
  const PfoScopeRepeat *data = &summer->costs->matching->scope->repeats[repeat];
  g_autofree double *placed = g_new0 (double, data->data->functions->len + 1);

  for (guint i = 0; i < data->profile->lines->len; i++)
    {
      const PfoLineCost *cost = &g_array_index (data->profile->lines, PfoLineCost, i);
      guint32 bucket = ensure_line (summer, repeat, cost->function, cost->file, cost->line);

      if (bucket != PFO_NONE)
        pfo_line_sums_add (summer->costs, repeat, bucket, cost->share, cost->count);
      placed[cost->function] += fmax (cost->share, 0);
    }
  for (PfoId function = 0; summer->options->with_rest && function < data->data->functions->len; function++)
    {
      double rest = pfo_columns_get (&data->profile->functions, PFO_ROLE_SHARE, function) - placed[function];
      guint32 bucket =
          rest > (placed[function] > 0 ? LEAST_REST : 0) ? ensure_line (summer, repeat, function, NULL, 0) : PFO_NONE;

      if (bucket != PFO_NONE)
        pfo_line_sums_add (summer->costs, repeat, bucket, rest, rest / 100 * data->profile->event_count);
    }
}

static void
add_edits (Summer *summer, guint run)
{
  PfoLineCosts *costs = summer->costs;
  const PfoScope *scope = costs->matching->scope;
  const GArray *instructions = pfo_scope_first_repeat (scope, run)->profile->instructions;
  g_autofree PfoLinePlace *places = g_new (PfoLinePlace, scope->n_runs);

  for (guint i = 0; i < instructions->len; i++)
    {
      const PfoInstruction *code = &g_array_index (instructions, PfoInstruction, i);
      guint32 group = costs->matching->group_of[scope->runs[run].first_repeat][code->function];

      if (!summer->options->subject[group] || (i > 0 && code[-1].line == code->line && code[-1].file == code->file)
          || pfo_source_path_is_system (code->file))
        continue;

      PfoLineId id = pfo_line_matching_identify (costs->lines, group, run, code->file, code->line);

      pfo_line_matching_locate (costs->lines, id, places);
      if (pfo_line_get_edit (&places[summer->options->first_run], &places[summer->options->second_run]) > PFO_EDIT_SAME)
        ensure_row (costs, group, id);
    }
}

/* Where one build has lines for a function and another has none, all of its lines would seem to have changed. */
static void
mark_whole (Summer *summer, guint repeat)
{
  const PfoMatching *matching = summer->costs->matching;
  const PfoScopeRepeat *data = &matching->scope->repeats[repeat];
  g_autofree guint8 *has_lines = g_new0 (guint8, matching->n_groups + 1);

  for (guint i = 0; i < data->profile->lines->len; i++)
    has_lines[matching->group_of[repeat][g_array_index (data->profile->lines, PfoLineCost, i).function]] = TRUE;
  for (PfoId function = 0; function < data->data->functions->len; function++)
    if (!has_lines[matching->group_of[repeat][function]] && pfo_run_function (data->data, function)->line == 0
        && pfo_columns_get (&data->profile->functions, PFO_ROLE_SHARE, function) > 0)
      summer->is_whole[matching->group_of[repeat][function]] = TRUE;
}

/* A function that is inlined everywhere has no row of its own, but can be asked about. */
static gboolean
is_only_inlined (const PfoMatching *matching, guint32 group)
{
  for (guint i = 0; i < matching->groups[group].n_members; i++)
    if (!(pfo_member_function (matching, pfo_matching_member (matching, group, i))->flags & PFO_FUNCTION_INLINED))
      return FALSE;
  return TRUE;
}

PfoLineCosts *
pfo_line_costs_new (const PfoMatching *matching, const PfoLineOptions *options, const PfoJob *job, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoLineCosts) costs = pfo_line_costs_new_empty (matching, options->first_run, options->second_run);
  g_autofree guint8 *apart = g_new0 (guint8, matching->n_groups + 1);
  g_autofree guint8 *is_whole = g_new0 (guint8, matching->n_groups + 1);
  g_autoptr (GHashTable) calls = g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, NULL);
  Summer summer = { costs, options, apart, is_whole, calls };

  for (guint32 group = 0; options->subject != NULL && group < matching->n_groups; group++)
    apart[group] = options->subject[group] && is_only_inlined (matching, group);
  for (guint repeat = 0; options->with_rest && options->subject == NULL && repeat < scope->n_repeats; repeat++)
    mark_whole (&summer, repeat);
  for (guint repeat = 0; repeat < scope->n_repeats; repeat++)
    {
      if (!pfo_job_check (job, error))
        return NULL;
      if (pfo_line_sums_have_stacks (&scope->repeats[repeat]))
        add_stacks (&summer, repeat);
      else if (options->sampled_in == 0)
        add_listed (&summer, repeat);
    }
  for (guint side = 0; options->with_edits && side < 2; side++)
    add_edits (&summer, side == 0 ? options->first_run : options->second_run);
  choose_callees (&summer);
  return g_steal_pointer (&costs);
}
