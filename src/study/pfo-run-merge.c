#include "study/pfo-run-merge.h"

#include <string.h>

#include "source/pfo-run-sources.h"

/* From the ids of one rank to those of the merged run. */
typedef struct
{
  PfoRun *to;
  const PfoRun *from;
  GHashTable *loop_ids; /* of all ranks: a loop's description to its id + 1 */
  PfoId *functions, *loops, *frames, *nodes, *threads;
} Mapping;

static const char *
copy (const Mapping *mapping, const char *text)
{
  return pfo_run_intern (mapping->to, text, -1);
}

static PfoId
through (const PfoId *ids, PfoId id)
{
  return id != PFO_NONE ? ids[id] : PFO_NONE;
}

static void
map_functions (Mapping *mapping)
{
  const PfoRun *from = mapping->from;
  g_autofree PfoId *modules = g_new (PfoId, from->modules->len);

  for (PfoId id = 0; id < from->modules->len; id++)
    {
      const PfoModule *module = pfo_run_module (from, id);

      modules[id] = pfo_run_ensure_module (mapping->to, copy (mapping, module->name));
      *pfo_run_module (mapping->to, modules[id]) =
          (PfoModule){ copy (mapping, module->name), copy (mapping, module->path), copy (mapping, module->build_id),
                       module->flags };
    }
  for (PfoId id = 0; id < from->functions->len; id++)
    {
      PfoFunction function = *pfo_run_function (from, id);

      function.symbol = copy (mapping, function.symbol);
      function.file = copy (mapping, function.file);
      function.module = through (modules, function.module);
      mapping->functions[id] = pfo_run_ensure_function (mapping->to, function.symbol, function.module, function.file);

      PfoFunction *merged = pfo_run_function (mapping->to, mapping->functions[id]);

      if (merged->compile_options != NULL && merged->code_length >= function.code_length)
        continue;
      function.compile_options = copy (mapping, function.compile_options);
      *merged = function;
    }
}

/* A compiler makes several loops of one in the source, which only their order tells apart. */
static void
map_loops (Mapping *mapping)
{
  g_autoptr (GHashTable) twins = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (PfoId id = 0; id < mapping->from->loops->len; id++)
    {
      PfoLoop loop = *pfo_run_loop (mapping->from, id);

      loop.function = mapping->functions[loop.function];
      loop.parent = through (mapping->loops, loop.parent);

      char *place = g_strdup_printf ("%u %u %u %u", loop.function, loop.parent, loop.line, loop.last_line);
      guint n_twins = GPOINTER_TO_UINT (g_hash_table_lookup (twins, place));
      g_autofree char *key = g_strdup_printf ("%s %u", place, n_twins);

      g_hash_table_insert (twins, place, GUINT_TO_POINTER (n_twins + 1));
      mapping->loops[id] = GPOINTER_TO_UINT (g_hash_table_lookup (mapping->loop_ids, key)) - 1;
      if (mapping->loops[id] != PFO_NONE)
        continue;
      loop.name = copy (mapping, loop.name);
      loop.file = copy (mapping, loop.file);
      loop.first_advice = loop.n_advice = 0;
      mapping->loops[id] = pfo_run_add_loop (mapping->to, &loop);
      for (guint i = 0; i < pfo_run_loop (mapping->from, id)->n_advice; i++)
        pfo_run_add_advice (mapping->to, mapping->loops[id],
                            pfo_run_advice (mapping->from, pfo_run_loop (mapping->from, id)->first_advice + i));
      g_hash_table_insert (mapping->loop_ids, g_steal_pointer (&key), GUINT_TO_POINTER (mapping->loops[id] + 1));
    }
}

static void
map_stacks (Mapping *mapping, int rank)
{
  const PfoRun *from = mapping->from;

  for (PfoId id = 0; id < from->frames->len; id++)
    {
      PfoFrame frame = *pfo_run_frame (from, id);

      frame.function = mapping->functions[frame.function];
      frame.file = copy (mapping, frame.file);
      frame.address = 0;
      frame.loop = frame.loop - 1 < from->loops->len ? mapping->loops[frame.loop - 1] + 1 : 0;
      mapping->frames[id] = pfo_run_ensure_frame (mapping->to, &frame);
    }
  for (PfoId id = 0; id < from->nodes->len; id++)
    mapping->nodes[id] = pfo_run_ensure_node (mapping->to, through (mapping->nodes, pfo_run_node (from, id)->parent),
                                              mapping->frames[pfo_run_node (from, id)->frame]);
  for (PfoId id = 0; id < from->threads->len; id++)
    {
      PfoThread thread = *pfo_run_thread (from, id);

      thread.name = copy (mapping, thread.name);
      thread.host = copy (mapping, thread.host != NULL ? thread.host : pfo_run_get_fact (from, PFO_FACT_HOST));
      thread.rank = rank;
      mapping->threads[id] = pfo_run_ensure_thread (mapping->to, &thread);
    }
}

static void
add_total (double *total, double value)
{
  if (!isnan (value))
    *total = isnan (*total) ? value : *total + value;
}

/* What follows from the machine code is the same in every rank. */
static void
copy_code_figures (PfoColumns *to, const PfoColumns *from, const PfoId *ids, guint n_rows)
{
  for (PfoRole role = PFO_ROLE_VECTOR_SHARE; role <= PFO_ROLE_VECTOR_GAIN; role++)
    for (PfoId id = 0; from->by_role[role] != NULL && id < n_rows; id++)
      if (isnan (pfo_columns_get (to, role, ids[id])))
        pfo_columns_set (to, role, ids[id], pfo_columns_get (from, role, id));
}

static void
add_profile (const Mapping *mapping, const PfoProfile *profile)
{
  PfoProfile *merged = pfo_run_ensure_profile (mapping->to, profile->event);

  merged->unit = copy (mapping, profile->unit);
  merged->clock = profile->clock;
  add_total (&merged->n_samples, profile->n_samples);
  add_total (&merged->event_count, profile->event_count);
  add_total (&merged->seconds, profile->seconds);
  add_total (&merged->lost, profile->lost);
  for (guint i = 0; i < profile->samples->len; i++)
    {
      const PfoSample sample = pfo_samples_get (profile->samples, i);

      pfo_profile_add_weight (merged, mapping->nodes[sample.node], through (mapping->threads, sample.thread),
                              sample.weight);
    }
  copy_code_figures (&merged->functions, &profile->functions, mapping->functions, mapping->from->functions->len);
  copy_code_figures (&merged->loops, &profile->loops, mapping->loops, mapping->from->loops->len);
}

static void
add_rank (PfoRun *to, const PfoRankRun *rank, GHashTable *loop_ids)
{
  const PfoRun *from = rank->run;
  g_autofree PfoId *functions = g_new (PfoId, from->functions->len);
  g_autofree PfoId *loops = g_new (PfoId, from->loops->len);
  g_autofree PfoId *frames = g_new (PfoId, from->frames->len);
  g_autofree PfoId *nodes = g_new (PfoId, from->nodes->len);
  g_autofree PfoId *threads = g_new (PfoId, from->threads->len);
  g_autoptr (GPtrArray) sources = pfo_run_list_sources (from);
  Mapping mapping = { to, from, loop_ids, functions, loops, frames, nodes, threads };

  pfo_run_put_sources (to, sources);
  map_functions (&mapping);
  map_loops (&mapping);
  map_stacks (&mapping, rank->rank);
  for (guint i = 0; i < from->profiles->len; i++)
    add_profile (&mapping, from->profiles->pdata[i]);
  to->workers += MAX (from->workers, 1);
  to->elapsed = fmax (to->elapsed, from->elapsed);
  to->execution.exit_status = MAX (to->execution.exit_status, from->execution.exit_status);
  to->execution.signal = MAX (to->execution.signal, from->execution.signal);
  to->execution.stack_bytes = from->execution.stack_bytes;
}

/* Where each loop belongs in depth-first order. Later ranks bring loops that earlier ones never entered. */
static PfoId *
place_loops (const PfoRun *run)
{
  guint n_loops = run->loops->len;
  g_autofree guint *sizes = g_new0 (guint, n_loops);
  g_autofree guint *next_in_loop = g_new (guint, n_loops);
  g_autofree guint *next_in_function = g_new0 (guint, run->functions->len + 1);
  PfoId *places = g_new (PfoId, n_loops);

  for (PfoId id = n_loops; id-- > 0;)
    {
      const PfoLoop *loop = pfo_run_loop (run, id);

      sizes[id]++;
      next_in_function[loop->function + 1]++;
      if (loop->parent != PFO_NONE)
        sizes[loop->parent] += sizes[id];
    }
  for (PfoId function = 0; function < run->functions->len; function++)
    next_in_function[function + 1] += next_in_function[function];
  for (PfoId id = 0; id < n_loops; id++)
    {
      const PfoLoop *loop = pfo_run_loop (run, id);
      guint *next = loop->parent != PFO_NONE ? &next_in_loop[loop->parent] : &next_in_function[loop->function];

      places[id] = *next;
      *next += sizes[id];
      next_in_loop[id] = places[id] + 1;
    }
  return places;
}

static void
settle_loop_figures (PfoProfile *profile, const PfoId *places, guint n_loops)
{
  g_autofree double *figures = g_new (double, n_loops);

  for (guint i = 0; i < profile->loops.all->len; i++)
    {
      PfoColumn *column = profile->loops.all->pdata[i];

      for (PfoId id = 0; id < n_loops; id++)
        figures[places[id]] = pfo_column_get (column, id);
      g_array_append_vals (g_array_set_size (column->numbers, 0), figures, n_loops);
    }
}

static void
settle_loops (PfoRun *run)
{
  g_autofree PfoId *places = place_loops (run);
  g_autoptr (GArray) unordered = g_array_copy (run->loops);

  for (PfoId id = 0; id < run->loops->len; id++)
    {
      PfoLoop loop = g_array_index (unordered, PfoLoop, id);

      loop.parent = through (places, loop.parent);
      *pfo_run_loop (run, places[id]) = loop;
    }
  for (PfoId id = 0; id < run->frames->len; id++)
    pfo_run_frame (run, id)->loop = through (places, pfo_run_frame (run, id)->loop - 1) + 1;
  for (guint i = 0; i < run->profiles->len; i++)
    settle_loop_figures (run->profiles->pdata[i], places, run->loops->len);
}

PfoRun *
pfo_run_merge (const PfoRankRun *ranks, guint n_ranks, const PfoJob *job, GError **error)
{
  const PfoRun *first = ranks[0].run;
  g_autoptr (PfoRun) run = pfo_run_new (first->format);
  g_autoptr (GHashTable) loop_ids = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  run->name = pfo_run_intern (run, first->name, -1);
  for (guint i = 0; i < first->facts->len; i++)
    pfo_run_set_fact (run, g_array_index (first->facts, PfoFact, i).key,
                      g_array_index (first->facts, PfoFact, i).value);
  for (guint i = 0; i < n_ranks; i++)
    {
      if (!pfo_job_check (job, error))
        return NULL;
      add_rank (run, &ranks[i], loop_ids);
    }
  settle_loops (run);
  return g_steal_pointer (&run);
}
