/* Filling a run, and copying one to fill further. */
#include "model/pfo-run-private.h"

#include <string.h>

const char *
pfo_run_intern (PfoRun *run, const char *text, gssize length)
{
  if (text == NULL)
    return NULL;
  return pfo_strings_intern (run->priv->strings, text, length < 0 ? strlen (text) : (gsize) length);
}

void
pfo_run_expect_text (const PfoRun *run, const char *text, gsize length)
{
  pfo_strings_prefetch (run->priv->strings, text, length);
}

typedef guint32 (*HashFunc) (gconstpointer entry);

/* Inlined into each caller, so that the two functions become direct calls: readers come here for every frame. */
G_ALWAYS_INLINE static inline PfoId
ensure (GArray *array, gsize size, PfoIndex *index, HashFunc hash_func, PfoIndexMatchFunc match, gconstpointer entry)
{
  guint32 hash = hash_func (entry);

  while (index->size < array->len)
    pfo_index_insert (index, hash_func (array->data + index->size * size), index->size);

  PfoId id = pfo_index_find (index, hash, match, array->data, entry);

  if (id != PFO_NONE)
    return id;
  pfo_index_insert (index, hash, array->len);
  g_array_append_vals (array, entry, 1);
  return array->len - 1;
}

static guint32
hash_module (gconstpointer entry)
{
  return pfo_hash_pair ((guintptr) ((const PfoModule *) entry)->name, 0);
}

static gboolean
same_module (gconstpointer modules, guint32 id, gconstpointer entry)
{
  return ((const PfoModule *) modules)[id].name == ((const PfoModule *) entry)->name;
}

PfoId
pfo_run_ensure_module (PfoRun *run, const char *name)
{
  PfoModule module = { .name = name };

  if (name == NULL)
    return PFO_NONE;
  return ensure (run->modules, sizeof module, &run->priv->module_index, hash_module, same_module, &module);
}

static guint32
hash_frame (gconstpointer entry)
{
  const PfoFrame *frame = entry;

  return pfo_hash_pair ((guint64) frame->function << 32 | frame->line, frame->address ^ (guintptr) frame->file);
}

static gboolean
same_frame (gconstpointer frames, guint32 id, gconstpointer entry)
{
  const PfoFrame *a = (const PfoFrame *) frames + id;
  const PfoFrame *b = entry;

  return a->function == b->function && a->line == b->line && a->address == b->address && a->file == b->file
         && a->inlined == b->inlined && a->loop == b->loop;
}

PfoId
pfo_run_ensure_frame (PfoRun *run, const PfoFrame *frame)
{
  PfoFrame copy = *frame; /* `frame` may lie in the array that grows */

  return ensure (run->frames, sizeof copy, &run->priv->frame_index, hash_frame, same_frame, &copy);
}

static guint32
hash_node (gconstpointer entry)
{
  const PfoNode *node = entry;

  return pfo_hash_pair (node->parent, node->frame);
}

static gboolean
same_node (gconstpointer nodes, guint32 id, gconstpointer entry)
{
  return memcmp ((const PfoNode *) nodes + id, entry, sizeof (PfoNode)) == 0;
}

PfoId
pfo_run_ensure_node (PfoRun *run, PfoId parent, PfoId frame)
{
  PfoNode node = { parent, frame };

  return ensure (run->nodes, sizeof node, &run->priv->node_index, hash_node, same_node, &node);
}

static guint32
hash_thread (gconstpointer entry)
{
  const PfoThread *thread = entry;

  return pfo_hash_pair ((guint64) (guint32) thread->tid << 32 | (guint32) thread->rank, (guintptr) thread->name);
}

static gboolean
same_thread (gconstpointer threads, guint32 id, gconstpointer entry)
{
  const PfoThread *a = (const PfoThread *) threads + id;
  const PfoThread *b = entry;

  return a->name == b->name && a->host == b->host && a->pid == b->pid && a->tid == b->tid && a->rank == b->rank;
}

PfoId
pfo_run_ensure_thread (PfoRun *run, const PfoThread *thread)
{
  PfoThread copy = *thread;

  return ensure (run->threads, sizeof copy, &run->priv->thread_index, hash_thread, same_thread, &copy);
}

/* Readers fill in `file` later, so the file that is part of an identity is kept beside the function. */
static const char *
key_file (const PfoRun *run, PfoId id)
{
  return id < run->priv->key_files->len ? g_ptr_array_index (run->priv->key_files, id) : NULL;
}

static guint32
hash_function (const PfoFunction *key)
{
  return pfo_hash_pair ((guintptr) key->symbol, (guintptr) key->file + key->module);
}

static gboolean
same_function (gconstpointer context, guint32 id, gconstpointer entry)
{
  const PfoRun *run = context;
  const PfoFunction *held = pfo_run_function (run, id);
  const PfoFunction *wanted = entry;

  return held->symbol == wanted->symbol && held->module == wanted->module && key_file (run, id) == wanted->file;
}

PfoId
pfo_run_add_function (PfoRun *run, const char *symbol, PfoId module)
{
  PfoFunction function = { .symbol = symbol, .module = module };

  g_array_append_val (run->functions, function);
  return run->functions->len - 1;
}

static PfoFunction
key_of_function (const PfoRun *run, PfoId id)
{
  const PfoFunction *held = pfo_run_function (run, id);

  return (PfoFunction){ .symbol = held->symbol, .module = held->module, .file = key_file (run, id) };
}

static PfoId
find_function (PfoRun *run, const PfoFunction *wanted)
{
  PfoIndex *index = &run->priv->function_indexes[wanted->file != NULL];

  pfo_index_reserve (index, run->functions->len);
  while (index->size < run->functions->len)
    {
      PfoFunction key = key_of_function (run, index->size);

      /* Overloads stay out of the index, where equal keys would make every search longer. */
      if ((key.file != NULL) != (wanted->file != NULL)
          || pfo_index_find (index, hash_function (&key), same_function, run, &key) != PFO_NONE)
        index->size++;
      else
        pfo_index_insert (index, hash_function (&key), index->size);
    }
  return pfo_index_find (index, hash_function (wanted), same_function, run, wanted);
}

PfoId
pfo_run_ensure_function (PfoRun *run, const char *symbol, PfoId module, const char *file)
{
  PfoRunPrivate *priv = run->priv;
  PfoFunction wanted = { .symbol = symbol, .module = module, .file = file };

  /* A symbol that is younger than every function needs no search, and in a flat report nearly all are. */
  gboolean is_new = priv->n_vouched == run->functions->len
                    && pfo_strings_is_new (priv->strings, symbol, priv->strings_at_last_function);
  PfoId id = is_new ? PFO_NONE : find_function (run, &wanted);

  if (id != PFO_NONE)
    return id;
  id = run->functions->len;
  g_array_append_val (run->functions, wanted);
  priv->n_vouched = run->functions->len;
  priv->strings_at_last_function = pfo_strings_count (priv->strings);
  if (file != NULL)
    {
      g_ptr_array_set_size (priv->key_files, (gint) id);
      g_ptr_array_add (priv->key_files, (gpointer) file);
    }
  return id;
}

PfoId
pfo_run_add_loop (PfoRun *run, const PfoLoop *loop)
{
  g_array_append_vals (run->loops, loop, 1);
  return run->loops->len - 1;
}

PfoProfile *
pfo_run_ensure_profile (PfoRun *run, const char *event)
{
  event = pfo_run_intern (run, event, -1);
  for (guint i = 0; i < run->profiles->len; i++)
    {
      PfoProfile *profile = g_ptr_array_index (run->profiles, i);

      if (profile->event == event)
        return profile;
    }
  g_ptr_array_add (run->profiles, pfo_profile_new (event));
  return g_ptr_array_index (run->profiles, run->profiles->len - 1);
}

void
pfo_run_set_fact (PfoRun *run, const char *key, const char *value)
{
  PfoFact fact = { pfo_run_intern (run, key, -1), pfo_run_intern (run, value, -1) };

  if (value == NULL || *value == '\0')
    return;
  for (guint i = 0; i < run->facts->len; i++)
    if (g_array_index (run->facts, PfoFact, i).key == fact.key)
      {
        g_array_index (run->facts, PfoFact, i) = fact;
        return;
      }
  g_array_append_val (run->facts, fact);
}

void
pfo_run_add_counter (PfoRun *run, const char *event, double count)
{
  PfoCounter counter = { pfo_run_intern (run, event, -1), count };

  for (guint i = 0; i < run->counters->len; i++)
    if (g_array_index (run->counters, PfoCounter, i).event == counter.event)
      {
        g_array_index (run->counters, PfoCounter, i).count += count;
        return;
      }
  g_array_append_val (run->counters, counter);
}

static void
append_all (GArray *to, const GArray *from)
{
  g_array_append_vals (to, from->data, from->len);
}

static void
share_or_copy (GArray **to, GArray *from, PfoDeriveFlags flags)
{
  if (flags & PFO_DERIVE_SHARED)
    {
      g_array_unref (*to);
      *to = g_array_ref (from);
    }
  else
    append_all (*to, from);
}

static void
copy_columns (PfoColumns *to, const PfoColumns *from, PfoDeriveFlags flags)
{
  for (guint i = 0; i < from->all->len; i++)
    {
      const PfoColumn *column = g_ptr_array_index (from->all, i);
      PfoColumn *copy = column->role == PFO_ROLE_OTHER
                            ? pfo_columns_ensure_other (to, column->title, column->unit, column->merge)
                            : pfo_columns_ensure (to, column->role);

      share_or_copy (&copy->numbers, column->numbers, flags);
      if (column->texts != NULL)
        copy->texts = g_ptr_array_copy (column->texts, NULL, NULL);
    }
}

static PfoProfile *
derive_profile (const PfoProfile *profile, PfoDeriveFlags flags)
{
  PfoProfile *copy = pfo_profile_new (profile->event);

  copy->unit = profile->unit;
  copy->clock = profile->clock;
  copy->n_samples = profile->n_samples;
  copy->event_count = profile->event_count;
  copy->seconds = profile->seconds;
  copy->lost = profile->lost;
  copy->threshold = profile->threshold;
  copy->timed = profile->timed;
  copy->fragment_kind = profile->fragment_kind;
  copy->fragments_guessed = profile->fragments_guessed;
  if ((flags & PFO_DERIVE_STACKS) && (flags & PFO_DERIVE_SHARED))
    {
      pfo_samples_unref (copy->samples);
      copy->samples = pfo_samples_ref (profile->samples);
    }
  else if (flags & PFO_DERIVE_STACKS)
    pfo_samples_append_all (copy->samples, profile->samples);
  if (flags & (PFO_DERIVE_COSTS | PFO_DERIVE_FUNCTION_COSTS))
    {
      copy_columns (&copy->functions, &profile->functions, flags);
      share_or_copy (&copy->thread_costs, profile->thread_costs, flags);
      copy->is_summed = profile->is_summed;
    }
  if (flags & PFO_DERIVE_COSTS)
    {
      copy_columns (&copy->loops, &profile->loops, flags);
      append_all (copy->fragments, profile->fragments);
      append_all (copy->edges, profile->edges);
      append_all (copy->lines, profile->lines);
      append_all (copy->instructions, profile->instructions);
    }
  return copy;
}

static void
share_node_weights (gpointer samples, gpointer weights, gpointer table)
{
  g_hash_table_insert (table, samples, g_array_ref (weights));
}

PfoRun *
pfo_run_derive (const PfoRun *run, PfoDeriveFlags flags)
{
  PfoRun *copy = pfo_run_new_sharing (run->priv->strings);

  copy->priv->derived_with = flags;
  copy->name = run->name;
  copy->format = run->format;
  copy->origin = run->origin;
  copy->workers = run->workers;
  copy->elapsed = run->elapsed;
  copy->default_profile = run->default_profile;
  copy->show_inlined = run->show_inlined;
  copy->sources = run->sources != NULL ? g_hash_table_ref (run->sources) : NULL;
  copy->execution = run->execution;
  g_ptr_array_extend (copy->priv->key_files, run->priv->key_files, NULL, NULL);
  append_all (copy->modules, run->modules);
  append_all (copy->functions, run->functions);
  append_all (copy->threads, run->threads);
  append_all (copy->waits, run->waits);
  append_all (copy->facts, run->facts);
  append_all (copy->counters, run->counters);
  append_all (copy->advice, run->advice);
  append_all (copy->metrics, run->metrics);
  if (flags & PFO_DERIVE_STACKS)
    {
      share_or_copy (&copy->frames, run->frames, flags);
      share_or_copy (&copy->nodes, run->nodes, flags);
    }
  if ((flags & PFO_DERIVE_STACKS) && (flags & PFO_DERIVE_SHARED))
    g_hash_table_foreach (run->priv->node_weights, share_node_weights, copy->priv->node_weights);
  if (flags & PFO_DERIVE_COSTS)
    append_all (copy->loops, run->loops);
  for (guint i = 0; i < run->profiles->len; i++)
    g_ptr_array_add (copy->profiles, derive_profile (g_ptr_array_index (run->profiles, i), flags));
  return copy;
}
