#include "analysis/compare/pfo-builds.h"

#include "symbols/pfo-module-name.h"

typedef enum
{
  FOREIGN,
  INSTALLED, /* an interpreter, or a library of unknown origin */
  OWN,
} Ownership;

static Ownership
rate_module (const PfoModule *module)
{
  PfoModuleKind kind = pfo_module_name_classify (module->name);
  g_autofree char *key = pfo_module_name_key (module->name);

  if (kind == PFO_MODULE_KIND_KERNEL || g_str_equal (key, "libc.so") || g_str_equal (key, "libm.so")
      || g_str_equal (key, "ld.so"))
    return FOREIGN;
  if (kind != PFO_MODULE_KIND_LIBRARY)
    return pfo_module_is_installed (module->path) ? INSTALLED : OWN;
  return pfo_module_is_installed (module->path) ? FOREIGN : module->path != NULL ? OWN : INSTALLED;
}

const char *
pfo_scope_find_compile_options (const PfoScope *scope, guint run)
{
  const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, run);
  const PfoRun *data = repeat->data;
  g_autofree Ownership *ratings = g_new (Ownership, data->modules->len + 1);

  for (PfoId m = 0; m < data->modules->len; m++)
    ratings[m] = rate_module (pfo_run_module (data, m));
  for (Ownership wanted = OWN; wanted > FOREIGN; wanted--)
    {
      g_autoptr (GHashTable) shares = g_hash_table_new_full (NULL, NULL, NULL, g_free);
      const char *options = NULL;
      double highest = -1;

      for (PfoId f = 0; f < data->functions->len; f++)
        {
          const PfoFunction *function = pfo_run_function (data, f);
          double *share;

          if (function->compile_options == NULL
              || (function->module != PFO_NONE ? ratings[function->module] : OWN) != wanted)
            continue;
          if ((share = g_hash_table_lookup (shares, function->compile_options)) == NULL)
            g_hash_table_insert (shares, (gpointer) function->compile_options, share = g_new0 (double, 1));
          *share += fmax (pfo_columns_get (&repeat->profile->functions, PFO_ROLE_SHARE, f), 0);
          options = *share > highest ? function->compile_options : options;
          highest = fmax (highest, *share);
        }
      if (options != NULL)
        return options;
    }
  return NULL;
}
