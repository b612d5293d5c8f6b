#include "analysis/match/pfo-inlining.h"

#include "base/pfo-sort.h"
#include "import/perfdata/pfo-perf-ratios.h"

static gboolean
is_inlined (const PfoFunction *function)
{
  return (function->flags & PFO_FUNCTION_INLINED) != 0;
}

/* By module group: 1 where the run has functions of it, 2 where it would also show what is inlined in them. */
static guint8 *
rate_modules (const PfoScope *scope, const PfoModuleMatching *modules, guint run)
{
  guint8 *ratings = g_new0 (guint8, modules->groups->len);

  for (guint i = 0, r = scope->runs[run].first_repeat; i < scope->runs[run].n_repeats; i++, r++)
    for (PfoId f = 0; f < scope->repeats[r].data->functions->len; f++)
      {
        const PfoFunction *function = pfo_run_function (scope->repeats[r].data, f);
        guint8 *rating = &ratings[pfo_module_matching_get (modules, r, function->module)];
        gboolean has_dwarf = is_inlined (function) || (function->code_length > 0 && function->file != NULL);

        *rating = MAX (*rating, has_dwarf ? 2 : 1);
      }
  return ratings;
}

gboolean
pfo_inlining_is_known (const PfoScope *scope, const PfoModuleMatching *modules, guint run, guint32 module)
{
  g_autofree guint8 *ratings = rate_modules (scope, modules, run);

  return ratings[module] == 2;
}

typedef struct
{
  const PfoMatching *matching;
  GPtrArray *ratings;  /* by run */
  GHashTable *symbols; /* by group, once asked for: by run, whether it has the function as a symbol */
} Chooser;

static const guint8 *
list_runs_with_symbol (Chooser *self, guint32 group)
{
  const PfoMatching *matching = self->matching;
  guint8 *has_symbol = g_hash_table_lookup (self->symbols, GUINT_TO_POINTER (group));

  if (has_symbol != NULL)
    return has_symbol;
  has_symbol = g_new0 (guint8, matching->scope->n_runs);
  g_hash_table_insert (self->symbols, GUINT_TO_POINTER (group), has_symbol);
  for (guint i = 0; i < matching->groups[group].n_members; i++)
    {
      const PfoMember *member = pfo_matching_member (matching, group, i);

      has_symbol[matching->scope->repeats[member->repeat].run] |= !is_inlined (pfo_member_function (matching, member));
    }
  return has_symbol;
}

/* A report without inlined frames cannot follow suit, so a run departs from its symbols only to agree with it. */
static gboolean
stands_apart (Chooser *self, guint repeat, PfoId function)
{
  const PfoMatching *matching = self->matching;
  const PfoScopeRepeat *own = &matching->scope->repeats[repeat];
  const guint8 *has_symbol = list_runs_with_symbol (self, matching->group_of[repeat][function]);
  guint32 module = pfo_module_matching_get (matching->modules, repeat, pfo_run_function (own->data, function)->module);
  gboolean any = FALSE;

  if (pfo_function_is_region_body (pfo_run_function (own->data, function)))
    return FALSE;
  for (guint run = 0; run < matching->scope->n_runs; run++)
    {
      if (((const guint8 *) g_ptr_array_index (self->ratings, run))[module] == 1
          && (!has_symbol[run] || has_symbol[own->run]))
        return FALSE;
      any |= has_symbol[run];
    }
  return any;
}

/* By frame, whether it ceases to count as inlined; NULL where none does. */
static guint8 *
choose_frames (Chooser *self, guint repeat)
{
  const PfoScope *scope = self->matching->scope;
  const PfoRun *data = scope->repeats[repeat].data;
  guint8 *chosen = NULL;

  for (PfoId frame = 0; !data->show_inlined && frame < data->frames->len; frame++)
    {
      if (!pfo_run_frame (data, frame)->inlined)
        continue;
      while (self->ratings->len < scope->n_runs)
        g_ptr_array_add (self->ratings, rate_modules (scope, self->matching->modules, self->ratings->len));
      if (!stands_apart (self, repeat, pfo_run_frame (data, frame)->function))
        continue;
      if (chosen == NULL)
        chosen = g_new0 (guint8, data->frames->len);
      chosen[frame] = TRUE;
    }
  return chosen;
}

static const PfoFrame *
frame_of (const PfoRun *data, PfoId node)
{
  return pfo_run_frame (data, pfo_run_node (data, node)->frame);
}

/* By node: the function that takes its cost. */
static PfoId *
find_holders (const PfoRun *data)
{
  PfoId *holders = g_new (PfoId, data->nodes->len + 1);

  for (PfoId node = 0; node < data->nodes->len; node++)
    {
      PfoId parent = pfo_run_node (data, node)->parent;

      holders[node] =
          frame_of (data, node)->inlined && parent != PFO_NONE ? holders[parent] : frame_of (data, node)->function;
    }
  return holders;
}

/* A loop is written in that frame, of those at one address, whose line it spans. */
static PfoId
find_owner (const PfoRun *whole, const PfoId *holders, PfoId node, const PfoLoop *loop)
{
  PfoId owner = PFO_NONE;

  for (; node != PFO_NONE; node = frame_of (whole, node)->inlined ? pfo_run_node (whole, node)->parent : PFO_NONE)
    {
      const PfoFrame *frame = frame_of (whole, node);

      if (frame->file == loop->file && frame->line >= MAX (loop->line, 1) && frame->line <= loop->last_line)
        owner = holders[node];
    }
  return owner;
}

static PfoId *
find_owners (const PfoRun *whole, const PfoId *holders)
{
  PfoId *owners = g_new (PfoId, whole->loops->len + 1);

  for (PfoId loop = 0; loop < whole->loops->len; loop++)
    owners[loop] = PFO_NONE;
  for (PfoId node = 0; node < whole->nodes->len; node++)
    for (PfoId loop = frame_of (whole, node)->loop - 1; loop < whole->loops->len;
         loop = pfo_run_loop (whole, loop)->parent)
      if (owners[loop] == PFO_NONE)
        owners[loop] = find_owner (whole, holders, node, pfo_run_loop (whole, loop));
  for (PfoId loop = 0; loop < whole->loops->len; loop++)
    if (owners[loop] == PFO_NONE)
      owners[loop] = pfo_run_loop (whole, loop)->function;
  return owners;
}

/* The innermost loop of `function` from `loop` outwards, or PFO_NONE. */
static PfoId
find_own_loop (const PfoRun *whole, const PfoId *owners, PfoId loop, PfoId function)
{
  while (loop < whole->loops->len && owners[loop] != function)
    loop = pfo_run_loop (whole, loop)->parent;
  return loop < whole->loops->len ? loop : PFO_NONE;
}

static void
copy_code_figures (PfoColumns *to, guint to_row, const PfoColumns *from, guint from_row)
{
  for (PfoRole role = PFO_ROLE_VECTOR_SHARE; role <= PFO_ROLE_VECTOR_GAIN; role++)
    pfo_columns_set (to, role, to_row, pfo_columns_get (from, role, from_row));
}

/* Loops go with their function, and no longer count in the caller's loop around them. */
static void
move_loops (PfoRun *derived, const PfoRun *whole)
{
  guint n = whole->loops->len;
  g_autofree PfoId *holders = find_holders (derived);
  g_autofree PfoId *owners = find_owners (whole, holders);
  g_autofree PfoSortItem *order = g_new (PfoSortItem, n + 1);
  g_autofree PfoId *ids = g_new (PfoId, n + 1);

  for (PfoId old = 0; old < n; old++)
    order[old] = (PfoSortItem){ owners[old], old };
  pfo_sort_items (order, n);
  for (PfoId id = 0; id < n; id++)
    {
      PfoId old = order[id].index;
      PfoLoop loop = *pfo_run_loop (whole, old);
      PfoId parent = find_own_loop (whole, owners, loop.parent, owners[old]);

      ids[old] = id;
      loop.function = owners[old];
      loop.parent = parent != PFO_NONE ? ids[parent] : PFO_NONE;
      g_array_append_val (derived->loops, loop);
      for (guint p = 0; p < whole->profiles->len; p++)
        copy_code_figures (&((PfoProfile *) derived->profiles->pdata[p])->loops, id,
                           &((const PfoProfile *) whole->profiles->pdata[p])->loops, old);
    }
  for (PfoId node = 0; node < whole->nodes->len; node++)
    {
      PfoId old = find_own_loop (whole, owners, frame_of (whole, node)->loop - 1, holders[node]);

      pfo_run_frame (derived, pfo_run_node (whole, node)->frame)->loop = old != PFO_NONE ? ids[old] + 1 : 0;
    }
}

static PfoRun *
derive (const PfoRun *whole, const guint8 *chosen, const PfoJob *job, GError **error)
{
  g_autoptr (PfoRun) derived = pfo_run_derive (whole, PFO_DERIVE_STACKS);
  gboolean has_stacks = FALSE, has_ratios = FALSE;

  for (PfoId frame = 0; frame < whole->frames->len; frame++)
    if (chosen[frame])
      pfo_run_frame (derived, frame)->inlined = FALSE;
  move_loops (derived, whole);
  for (guint p = 0; p < whole->profiles->len; p++)
    {
      const PfoProfile *from = g_ptr_array_index (whole->profiles, p);
      PfoProfile *to = g_ptr_array_index (derived->profiles, p);

      has_stacks |= from->has_stacks;
      for (guint i = 0; i < from->functions.all->len; i++)
        has_ratios |= ((const PfoColumn *) g_ptr_array_index (from->functions.all, i))->role == PFO_ROLE_OTHER;
      g_array_append_vals (to->instructions, from->instructions->data, from->instructions->len);
    }
  /* Without stacks, totals would hold the inlined callees and lack all others. */
  for (PfoId node = 0; !has_stacks && node < whole->nodes->len; node++)
    if (chosen[pfo_run_node (whole, node)->frame])
      pfo_run_node (derived, node)->parent = PFO_NONE;
  if (has_ratios)
    pfo_perf_ratios_add (derived);
  return pfo_run_freeze (derived, job, error) ? g_steal_pointer (&derived) : NULL;
}

PfoScope *
pfo_inlining_set_apart (const PfoMatching *matching, const PfoJob *job, GError **error)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (GPtrArray) repeats = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref);
  g_autoptr (GPtrArray) ratings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GHashTable) symbols = g_hash_table_new_full (NULL, NULL, NULL, g_free);
  Chooser chooser = { matching, ratings, symbols };

  for (guint r = 0; r < scope->n_repeats; r++)
    {
      const PfoRun *whole = scope->repeats[r].data;
      g_autofree guint8 *chosen = choose_frames (&chooser, r);
      PfoRun *derived = chosen != NULL ? derive (whole, chosen, job, error) : pfo_run_ref (whole);

      if (derived == NULL)
        return NULL;
      g_ptr_array_add (repeats, derived);
    }
  return pfo_scope_new_with_repeats (scope, repeats);
}
