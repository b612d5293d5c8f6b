#include "present/charts/pfo-module-paints.h"

#include "symbols/pfo-category.h"
#include "symbols/pfo-module-name.h"

typedef struct
{
  const char *key;
  double share;
  gboolean is_unknown;
  PfoPaint paint;
} Module;

struct PfoModulePaints
{
  GHashTable *by_key;  /* owns the modules */
  GHashTable *by_name; /* every spelling seen */
};

static Module *
ensure_module (PfoModulePaints *paints, const char *name, gboolean is_main_program)
{
  Module *module = g_hash_table_lookup (paints->by_name, name);

  if (module != NULL)
    return module;

  /* A program that was renamed between runs is still the program. */
  g_autofree char *key = is_main_program ? g_strdup ("/") : pfo_module_name_key (name);

  module = g_hash_table_lookup (paints->by_key, key);
  if (module == NULL)
    {
      module = g_new0 (Module, 1);
      module->key = key;
      module->is_unknown = pfo_module_name_classify (name) == PFO_MODULE_KIND_UNKNOWN;
      g_hash_table_insert (paints->by_key, g_steal_pointer (&key), module);
    }
  g_hash_table_insert (paints->by_name, g_strdup (name), module);
  return module;
}

static PfoId
find_only_program (const PfoRun *run, const double *shares)
{
  PfoId program = PFO_NONE;

  for (PfoId id = 0; id < run->modules->len; id++)
    if (shares[id] >= 1 && pfo_module_name_classify (pfo_run_module (run, id)->name) == PFO_MODULE_KIND_PROGRAM)
      {
        if (program != PFO_NONE)
          return PFO_NONE;
        program = id;
      }
  return program;
}

static void
add_run (PfoModulePaints *paints, const PfoRun *run)
{
  const PfoProfile *profile = pfo_run_find_profile (run, NULL);
  g_autofree double *shares = g_new0 (double, run->modules->len + 1);

  for (PfoId id = 0; id < run->functions->len && profile != NULL; id++)
    {
      double share = pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, id);

      if (share > 0 && pfo_run_function (run, id)->module != PFO_NONE)
        shares[pfo_run_function (run, id)->module] += share;
    }

  PfoId program = find_only_program (run, shares);

  for (PfoId id = 0; id < run->modules->len; id++)
    {
      Module *module = ensure_module (paints, pfo_run_module (run, id)->name, id == program);

      module->share = fmax (module->share, shares[id]);
    }
}

static int
compare_modules (gconstpointer a, gconstpointer b)
{
  const Module *first = a, *second = b;

  if (first->share != second->share)
    return first->share > second->share ? -1 : 1;
  return strcmp (first->key, second->key);
}

PfoModulePaints *
pfo_module_paints_new (const PfoStudy *study)
{
  PfoModulePaints *paints = g_new0 (PfoModulePaints, 1);
  guint rank = 0;

  paints->by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  paints->by_name = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < study->runs->len; i++)
    for (guint repeat = 0; repeat < pfo_study_run (study, i)->repeats->len; repeat++)
      add_run (paints, pfo_study_run_repeat (pfo_study_run (study, i), repeat));

  g_autoptr (GList) ranked = g_list_sort (g_hash_table_get_values (paints->by_key), compare_modules);

  for (const GList *link = ranked; link != NULL; link = link->next)
    {
      Module *module = link->data;

      /* Broken stacks make it wide with no cost of its own, so by rank it could get the program's colour again. */
      module->paint = module->is_unknown ? PFO_PAINT (NEUTRAL, 0) : PFO_PAINT (MODULE, rank++);
    }
  return paints;
}

void
pfo_module_paints_free (PfoModulePaints *paints)
{
  if (paints == NULL)
    return;
  g_hash_table_unref (paints->by_name);
  g_hash_table_unref (paints->by_key);
  g_free (paints);
}

PfoPaint
pfo_module_paint (PfoModulePaints *paints, const char *module)
{
  if (module == NULL)
    return PFO_PAINT (NEUTRAL, 0);

  const Module *found = g_hash_table_lookup (paints->by_name, module);

  if (found == NULL)
    {
      g_autofree char *key = pfo_module_name_key (module);

      found = g_hash_table_lookup (paints->by_key, key);
    }
  return found != NULL ? found->paint : PFO_PAINT (NEUTRAL, 0);
}

PfoPaint
pfo_category_paint (const char *category)
{
  /* Those that profiles have most often come first, where colours differ most. */
  static const char *const known[] = { PFO_CATEGORY_APPLICATION, PFO_CATEGORY_KERNEL,  PFO_CATEGORY_MATH,
                                       PFO_CATEGORY_MPI,         PFO_CATEGORY_MEMORY,  PFO_CATEGORY_OPENMP,
                                       PFO_CATEGORY_SYSTEM,      PFO_CATEGORY_STRING,  PFO_CATEGORY_LIBRARY,
                                       PFO_CATEGORY_IO,          PFO_CATEGORY_THREADS, PFO_CATEGORY_RUNTIME,
                                       PFO_CATEGORY_UNKNOWN };
  const guint n_known = G_N_ELEMENTS (known);

  for (guint i = 0; i < n_known; i++)
    if (g_str_equal (known[i], category))
      return PFO_PAINT (CATEGORY, i);
  return PFO_PAINT (CATEGORY, n_known + g_str_hash (category) % (2 * PFO_DISTINCT_PARTS - n_known));
}
