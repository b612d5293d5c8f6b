#include "analysis/match/pfo-module-matching.h"

#include "symbols/pfo-module-name.h"
#include "symbols/pfo-symbol.h"

/* Enough of a program's functions to recognise it by. */
#define MAX_WITNESSES 4096

typedef struct
{
  guint repeat;
  PfoId module;
} Program;

static void
group_clear (gpointer data)
{
  g_free (((PfoModuleGroup *) data)->key);
}

/* The executable with the most cost, or PFO_NONE. */
static PfoId
find_program (const PfoScopeRepeat *repeat)
{
  g_autofree double *shares = g_new0 (double, repeat->data->modules->len + 1);
  PfoId best = PFO_NONE;

  for (PfoId f = 0; f < repeat->data->functions->len; f++)
    {
      PfoId module = pfo_run_function (repeat->data, f)->module;

      if (module != PFO_NONE)
        shares[module] += fmax (pfo_columns_get (&repeat->profile->functions, PFO_ROLE_SHARE, f), 0);
    }
  for (PfoId m = 0; m < repeat->data->modules->len; m++)
    {
      const PfoModule *module = pfo_run_module (repeat->data, m);

      if (((module->flags & PFO_MODULE_EXECUTABLE)
           || pfo_module_name_classify (module->name) == PFO_MODULE_KIND_PROGRAM)
          && (best == PFO_NONE || shares[m] > shares[best]))
        best = m;
    }
  return best;
}

static gboolean
have_a_function_in_common (const PfoScope *scope, const Program *a, const Program *b)
{
  g_autoptr (GHashTable) symbols = g_hash_table_new (g_str_hash, g_str_equal);
  const PfoRun *data_a = scope->repeats[a->repeat].data, *data_b = scope->repeats[b->repeat].data;

  for (PfoId f = 0; f < data_a->functions->len && g_hash_table_size (symbols) < MAX_WITNESSES; f++)
    if (pfo_run_function (data_a, f)->module == a->module
        && !pfo_symbol_is_unresolved (pfo_run_function (data_a, f)->symbol))
      g_hash_table_add (symbols, (gpointer) pfo_run_function (data_a, f)->symbol);
  for (PfoId f = 0; f < data_b->functions->len; f++)
    if (pfo_run_function (data_b, f)->module == b->module
        && g_hash_table_contains (symbols, pfo_run_function (data_b, f)->symbol))
      return TRUE;
  return FALSE;
}

/* A program whose time is all in OpenMP regions shares no symbol with another compiler's build of it. */
static gboolean
have_a_source_in_common (const PfoScope *scope, const Program *a, const Program *b)
{
  g_autoptr (GHashTable) files = g_hash_table_new (g_str_hash, g_str_equal);
  const PfoRun *data_a = scope->repeats[a->repeat].data, *data_b = scope->repeats[b->repeat].data;

  for (PfoId f = 0; f < data_a->functions->len; f++)
    if (pfo_run_function (data_a, f)->module == a->module && pfo_run_function (data_a, f)->file != NULL)
      g_hash_table_add (files, (gpointer) pfo_run_function (data_a, f)->file);
  for (PfoId f = 0; f < data_b->functions->len; f++)
    if (pfo_run_function (data_b, f)->module == b->module && pfo_run_function (data_b, f)->file != NULL
        && g_hash_table_contains (files, pfo_run_function (data_b, f)->file))
      return TRUE;
  return FALSE;
}

static gboolean
occur_together (const PfoModuleMatching *modules, const PfoScope *scope, guint32 a, guint32 b)
{
  for (guint r = 0; r < scope->n_repeats; r++)
    {
      gboolean has_a = FALSE, has_b = FALSE;

      for (PfoId m = 0; m < scope->repeats[r].data->modules->len; m++)
        {
          has_a |= modules->group_of[r][m] == a;
          has_b |= modules->group_of[r][m] == b;
        }
      if (has_a && has_b)
        return TRUE;
    }
  return FALSE;
}

static void
merge_groups (PfoModuleMatching *modules, const PfoScope *scope, guint32 into, guint32 from)
{
  pfo_module_group (modules, into)->renamed = TRUE;
  for (guint r = 0; r < scope->n_repeats; r++)
    for (PfoId m = 0; m < scope->repeats[r].data->modules->len; m++)
      if (modules->group_of[r][m] == from)
        modules->group_of[r][m] = into;
}

/* Two runs' main programs are one where no run has both and they share a function or a source file. */
static void
merge_renamed_programs (PfoModuleMatching *modules, const PfoScope *scope)
{
  g_autoptr (GArray) known = g_array_new (FALSE, FALSE, sizeof (Program));

  for (guint r = 0; r < scope->n_repeats; r++)
    {
      Program program = { r, find_program (&scope->repeats[r]) };
      gboolean is_new = program.module != PFO_NONE;

      for (guint i = 0; is_new && i < known->len; i++)
        {
          const Program *other = &g_array_index (known, Program, i);
          guint32 ours = modules->group_of[r][program.module], theirs = modules->group_of[other->repeat][other->module];

          if (ours != theirs
              && (have_a_function_in_common (scope, other, &program)
                  || have_a_source_in_common (scope, other, &program))
              && !occur_together (modules, scope, ours, theirs))
            merge_groups (modules, scope, theirs, ours);
          is_new = modules->group_of[r][program.module] != theirs;
        }
      if (is_new)
        g_array_append_val (known, program);
    }
}

/* Where one run holds two modules of one key, such as two versions of a library, they are not one module. */
static GHashTable *
find_ambiguous_keys (const PfoScope *scope)
{
  GHashTable *ambiguous = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  for (guint r = 0; r < scope->n_repeats; r++)
    {
      g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      const PfoRun *data = scope->repeats[r].data;

      for (PfoId m = 0; m < data->modules->len; m++)
        {
          const char *name = pfo_run_module (data, m)->name;

          if (pfo_module_name_classify (name) == PFO_MODULE_KIND_LIBRARY
              && !g_hash_table_add (seen, pfo_module_name_key (name)))
            g_hash_table_add (ambiguous, pfo_module_name_key (name));
        }
    }
  return ambiguous;
}

static char *
dup_key (const char *name, GHashTable *ambiguous)
{
  g_autofree char *key = ambiguous != NULL ? pfo_module_name_key (name) : NULL;

  return key == NULL || g_hash_table_contains (ambiguous, key) ? g_strdup (name) : g_steal_pointer (&key);
}

PfoModuleMatching *
pfo_module_matching_new (const PfoScope *scope, PfoMatchMode mode)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) ambiguous = mode == PFO_MATCH_SMART ? find_ambiguous_keys (scope) : NULL;
  PfoModuleMatching *modules = g_new0 (PfoModuleMatching, 1);

  modules->groups = g_array_new (FALSE, FALSE, sizeof (PfoModuleGroup));
  g_array_set_clear_func (modules->groups, group_clear);
  g_array_append_vals (modules->groups, &(PfoModuleGroup){ .key = g_strdup ("") }, 1);
  modules->n_repeats = scope->n_repeats;
  modules->group_of = g_new0 (guint32 *, scope->n_repeats);

  for (guint r = 0; r < scope->n_repeats; r++)
    {
      const PfoRun *data = scope->repeats[r].data;

      modules->group_of[r] = g_new (guint32, data->modules->len);
      for (PfoId m = 0; m < data->modules->len; m++)
        {
          const char *name = pfo_run_module (data, m)->name;
          g_autofree char *key = dup_key (name, ambiguous);
          guint32 id = GPOINTER_TO_UINT (g_hash_table_lookup (ids, key));

          if (id == PFO_NO_MODULE)
            {
              id = modules->groups->len;
              g_hash_table_insert (ids, key, GUINT_TO_POINTER (id));
              g_array_append_vals (modules->groups, &(PfoModuleGroup){ name, g_steal_pointer (&key), FALSE }, 1);
            }
          modules->group_of[r][m] = id;
        }
    }
  if (mode == PFO_MATCH_SMART && scope->n_repeats > 1)
    merge_renamed_programs (modules, scope);
  return modules;
}

void
pfo_module_matching_free (PfoModuleMatching *modules)
{
  for (guint r = 0; r < modules->n_repeats; r++)
    g_free (modules->group_of[r]);
  g_free (modules->group_of);
  g_array_unref (modules->groups);
  g_free (modules);
}
