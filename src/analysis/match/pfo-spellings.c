#include "analysis/match/pfo-spellings.h"

#include "analysis/lines/pfo-line-sources.h"
#include "base/pfo-index.h"
#include "base/pfo-memory.h"
#include "symbols/pfo-symbol.h"

const char *
pfo_spellings_intern_file (PfoSpellings *spellings, const char *file)
{
  const char *name, *preprocessed;
  g_autofree char *stem = NULL;

  if (file == NULL)
    return NULL;
  name = strrchr (file, '/') != NULL ? strrchr (file, '/') + 1 : file;
  preprocessed = strstr (name, "-pp.");
  stem = g_ascii_strdown (name, preprocessed != NULL ? preprocessed - name : -1);
  return g_string_chunk_insert_const (spellings->matching->strings, stem);
}

PfoLineOrigin
pfo_spellings_trace_line (PfoSpellings *spellings, guint repeat, const char *file, guint line)
{
  const PfoScope *scope = spellings->matching->scope;
  const PfoSourceText *text = line != 0 && scope->n_runs > 1 ? pfo_scope_get_source (scope, repeat, file)->text : NULL;
  const char *name = pfo_spellings_intern_file (spellings, file);
  GPtrArray *versions = g_hash_table_lookup (spellings->versions, name);

  if (text == NULL)
    return (PfoLineOrigin){ NULL, line };
  if (versions == NULL)
    g_hash_table_insert (spellings->versions, (gpointer) name, versions = g_ptr_array_new ());
  if (!g_ptr_array_find (versions, text, NULL))
    g_ptr_array_add (versions, (gpointer) text);
  for (guint i = 0; versions->pdata[i] != text; i++)
    {
      guint earlier = pfo_line_map_backward (pfo_sources_get_map (scope->sources, versions->pdata[i], text), line);

      if (earlier != 0)
        return (PfoLineOrigin){ versions->pdata[i], earlier };
    }
  return (PfoLineOrigin){ text, line };
}

typedef struct
{
  PfoSpellings *spellings;
  const PfoModuleMatching *modules; /* by exact name */
  gboolean fold_addresses;
  GHashTable *namesakes, *moved_regions, *overloads;
  PfoIndex index;
  guint capacity;
  const char **builds; /* of the present repeat, by module plus one */
} Builder;

/* Symbols that some run has in several source files of one module: static functions, old Clang's regions. */
static GHashTable *
find_namesakes (PfoSpellings *spellings)
{
  const PfoScope *scope = spellings->matching->scope;
  GHashTable *namesakes = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint r = 0; r < scope->n_repeats; r++)
    {
      g_autoptr (GHashTable) last_by_symbol = g_hash_table_new (NULL, NULL);
      const PfoRun *data = scope->repeats[r].data;

      for (PfoId f = 0; f < data->functions->len; f++)
        {
          const PfoFunction *function = pfo_run_function (data, f), *other;

          if (function->file == NULL)
            continue;
          other = g_hash_table_lookup (last_by_symbol, function->symbol);
          if (other != NULL && other->module == function->module
              && pfo_spellings_intern_file (spellings, other->file)
                     != pfo_spellings_intern_file (spellings, function->file))
            g_hash_table_add (namesakes, (gpointer) function->symbol);
          g_hash_table_insert (last_by_symbol, (gpointer) function->symbol, (gpointer) function);
        }
    }
  return namesakes;
}

/* Compilers number regions as they come, so after an edit one symbol can stand for another region. These are the
 * symbols of regions that the runs have on different lines. */
static GHashTable *
find_moved_regions (const PfoScope *scope)
{
  g_autoptr (GHashTable) lines = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTable *moved = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint r = 0; scope->n_runs > 1 && r < scope->n_repeats; r++)
    for (PfoId f = 0; f < scope->repeats[r].data->functions->len; f++)
      {
        const PfoFunction *function = pfo_run_function (scope->repeats[r].data, f);
        g_auto (PfoSymbolKey) key = { 0 };
        guint line;

        if (function->line == 0 || (function->flags & PFO_FUNCTION_INLINED)
            || strstr (function->symbol, "omp_") == NULL)
          continue;
        pfo_symbol_key_init (&key, function->symbol);
        if (key.kind != PFO_SYMBOL_REGION)
          continue;
        line = GPOINTER_TO_UINT (g_hash_table_lookup (lines, function->symbol));
        if (line != 0 && line != function->line)
          g_hash_table_add (moved, (gpointer) function->symbol);
        g_hash_table_insert (lines, (gpointer) function->symbol, GUINT_TO_POINTER (function->line));
      }
  return moved;
}

/* The names of bare frames that some run has on several lines of one file. */
static GHashTable *
find_overloads (const PfoScope *scope)
{
  GHashTable *overloads = g_hash_table_new (g_str_hash, g_str_equal);

  for (const PfoScopeRun *run = scope->runs; run < scope->runs + scope->n_runs; run++)
    {
      g_autoptr (GHashTable) lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

      for (guint r = run->first_repeat; r < run->first_repeat + run->n_repeats; r++)
        for (PfoId f = 0; f < scope->repeats[r].data->functions->len; f++)
          {
            const PfoFunction *function = pfo_run_function (scope->repeats[r].data, f);
            char *name;
            guint line;

            if (function->line == 0 || function->file == NULL || !pfo_function_is_bare_frame (function))
              continue;
            name = g_strconcat (function->symbol, "\n", function->file, NULL);
            line = GPOINTER_TO_UINT (g_hash_table_lookup (lines, name));
            if (line != 0 && line != function->line)
              g_hash_table_add (overloads, (gpointer) function->symbol);
            g_hash_table_insert (lines, name, GUINT_TO_POINTER (function->line));
          }
    }
  return overloads;
}

/* An address means something in one build only. Without a build id, only repeats are known to share one. */
static const char *
intern_build (Builder *builder, const PfoScopeRepeat *repeat, PfoId module)
{
  PfoMatching *matching = builder->spellings->matching;
  const char **build = &builder->builds[module + 1];
  const char *build_id = module != PFO_NONE ? pfo_run_module (repeat->data, module)->build_id : NULL;

  if (*build == NULL)
    *build = g_string_chunk_insert_const (matching->strings,
                                          build_id != NULL ? build_id : matching->scope->runs[repeat->run].name);
  return *build;
}

static PfoSpelling
describe (Builder *builder, PfoMember member)
{
  PfoMatching *matching = builder->spellings->matching;
  const PfoFunction *function = pfo_member_function (matching, &member);
  gboolean smart = matching->mode == PFO_MATCH_SMART;
  PfoSpelling spelling = {
    .symbol = function->symbol,
    .first = member,
    .is_only_inlined = (function->flags & PFO_FUNCTION_INLINED) != 0,
    .module = pfo_module_matching_get (builder->modules, member.repeat, function->module),
  };

  if ((builder->fold_addresses || smart) && pfo_symbol_is_address (function->symbol))
    {
      if (builder->fold_addresses)
        spelling.symbol = NULL;
      else
        spelling.qualifier = intern_build (builder, &matching->scope->repeats[member.repeat], function->module);
      spelling.is_settled = !builder->fold_addresses;
    }
  else if (smart && function->file != NULL)
    {
      if (g_hash_table_contains (builder->namesakes, function->symbol))
        spelling.qualifier = pfo_spellings_intern_file (builder->spellings, function->file);
      spelling.is_overload =
          pfo_function_is_bare_frame (function) && g_hash_table_contains (builder->overloads, function->symbol);
      if (spelling.is_overload || g_hash_table_contains (builder->moved_regions, function->symbol))
        spelling.line = function->line;
    }
  return spelling;
}

static gboolean
is_same_spelling (gconstpointer all, guint32 id, gconstpointer key)
{
  const PfoSpelling *a = (const PfoSpelling *) all + id, *b = key;

  return a->module == b->module && a->qualifier == b->qualifier && a->line == b->line
         && g_strcmp0 (a->symbol, b->symbol) == 0;
}

static guint32
hash_spelling (const PfoSpelling *spelling)
{
  guint64 symbol_hash = spelling->symbol != NULL ? pfo_hash_bytes (spelling->symbol, strlen (spelling->symbol)) : 0;

  return pfo_hash_pair (symbol_hash << 32 | spelling->module, (guintptr) spelling->qualifier);
}

static guint32
ensure_spelling (Builder *builder, const PfoSpelling *spelling, guint32 hash)
{
  PfoSpellings *spellings = builder->spellings;
  guint32 id = pfo_index_find (&builder->index, hash, is_same_spelling, spellings->all, spelling);

  spellings->has_inlined |= spelling->is_only_inlined;
  if (id != PFO_INDEX_NONE)
    {
      spellings->all[id].is_only_inlined &= spelling->is_only_inlined;
      return id;
    }
  if (spellings->n == builder->capacity)
    spellings->all = g_renew (PfoSpelling, spellings->all, builder->capacity *= 2);
  spellings->all[spellings->n] = *spelling;
  spellings->all[spellings->n].parent = spellings->n;
  pfo_index_insert (&builder->index, hash, spellings->n);
  return spellings->n++;
}

static void
add_batch (Builder *builder, guint32 repeat, PfoId first, guint n)
{
  PfoSpelling batch[PFO_INDEX_BATCH];
  guint32 hashes[PFO_INDEX_BATCH];

  for (guint i = 0; i < n; i++)
    {
      batch[i] = describe (builder, (PfoMember){ repeat, first + i });
      hashes[i] = hash_spelling (&batch[i]);
      pfo_index_prefetch (&builder->index, hashes[i]);
    }
  for (guint i = 0; i < n; i++)
    builder->spellings->matching->group_of[repeat][first + i] = ensure_spelling (builder, &batch[i], hashes[i]);
}

gboolean
pfo_spellings_init (PfoSpellings *spellings, PfoMatching *matching, gboolean fold_addresses, const PfoJob *job,
                    GError **error)
{
  const PfoScope *scope = matching->scope;
  g_autoptr (PfoModuleMatching) modules = pfo_module_matching_new (scope, PFO_MATCH_EXACT);
  g_autoptr (GHashTable) namesakes = NULL;
  g_autoptr (GHashTable) moved_regions = NULL;
  g_autoptr (GHashTable) overloads = NULL;
  Builder builder = { spellings, modules, fold_addresses, .capacity = scope->repeats[0].data->functions->len + 16 };
  gboolean going = TRUE;

  *spellings = (PfoSpellings){ matching, pfo_new_dense (PfoSpelling, builder.capacity), 0 };
  spellings->versions = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  pfo_index_reserve (&builder.index, builder.capacity);
  if (matching->mode == PFO_MATCH_SMART)
    {
      builder.namesakes = namesakes = find_namesakes (spellings);
      builder.moved_regions = moved_regions = find_moved_regions (scope);
      builder.overloads = overloads = find_overloads (scope);
    }
  for (guint r = 0; going && r < scope->n_repeats; r++)
    {
      guint n_functions = scope->repeats[r].data->functions->len;
      g_autofree const char **builds = g_new0 (const char *, scope->repeats[r].data->modules->len + 1);

      builder.builds = builds;
      matching->group_of[r] = g_new (guint32, n_functions);
      for (PfoId f = 0; going && f < n_functions; f += PFO_INDEX_BATCH)
        {
          add_batch (&builder, r, f, MIN (PFO_INDEX_BATCH, n_functions - f));
          going = pfo_job_step (job, f, error);
        }
    }
  pfo_index_clear (&builder.index);
  return going;
}

void
pfo_spellings_clear (PfoSpellings *spellings)
{
  g_clear_pointer (&spellings->all, g_free);
  g_clear_pointer (&spellings->versions, g_hash_table_unref);
}

guint32
pfo_spellings_find (PfoSpellings *spellings, guint32 id)
{
  while (spellings->all[id].parent != id)
    id = spellings->all[id].parent = spellings->all[spellings->all[id].parent].parent;
  return id;
}

void
pfo_spellings_unite (PfoSpellings *spellings, guint32 a, guint32 b, PfoMatchReason reasons)
{
  guint32 root_a = pfo_spellings_find (spellings, a), root_b = pfo_spellings_find (spellings, b);
  guint32 first = MIN (root_a, root_b), second = MAX (root_a, root_b);

  if (first == second)
    return;
  spellings->all[second].parent = first;
  spellings->all[first].reasons |= spellings->all[second].reasons | reasons;
}

guint32
pfo_spellings_get_module (const PfoSpellings *spellings, guint32 id)
{
  const PfoMember *member = &spellings->all[id].first;

  return pfo_module_matching_get (spellings->matching->modules, member->repeat,
                                  pfo_member_function (spellings->matching, member)->module);
}
