#include "import/perfdata/pfo-perf-modules.h"

#include "base/pfo-parallel.h"
#include "binary/pfo-binary-cache.h"

/* Nearly every view needs the DWARF, but a large file waits until one does. */
#define MAX_UNPACKED_AHEAD ((guint64) 64 << 20)

static void
free_module (gpointer data)
{
  PfoPerfModule *module = data;

  pfo_symbol_table_free (module->own_symbols);
  pfo_binary_cache_release (module->binary);
  g_free (module->name);
  g_free (module->path);
  g_free (module);
}

PfoPerfModules *
pfo_perf_modules_new (const PfoSearchPaths *paths)
{
  PfoPerfModules *modules = g_new0 (PfoPerfModules, 1);
  char unknown[] = "[unknown]";

  modules->all = g_ptr_array_new_with_free_func (free_module);
  modules->by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  modules->strings = g_string_chunk_new (64);
  modules->paths = *paths;
  pfo_perf_modules_ensure (modules, &(PfoPerfModule){ .name = unknown });
  pfo_perf_modules_ensure (
      modules, &(PfoPerfModule){ .name = unknown, .base = G_MAXUINT64 << PFO_PERF_OFFSET_BITS, .in_kernel = TRUE });
  return modules;
}

static void
stop_unit_reader (PfoPerfModules *modules)
{
  g_atomic_int_set (&modules->units_are_unwanted, TRUE);
  g_clear_pointer (&modules->unit_reader, g_thread_join);
}

void
pfo_perf_modules_free (PfoPerfModules *modules)
{
  stop_unit_reader (modules);
  pfo_perf_modules_wait (modules);
  g_ptr_array_unref (modules->all);
  g_hash_table_unref (modules->by_key);
  g_string_chunk_free (modules->strings);
  pfo_binary_cache_release (modules->kernel_symbols);
  g_free (modules);
}

gint
pfo_perf_modules_ensure (PfoPerfModules *modules, const PfoPerfModule *wanted)
{
  g_autofree char *id = pfo_build_id_to_string (&wanted->id);
  g_autofree char *key = g_strdup_printf ("%d %" G_GUINT64_FORMAT " %s %s", wanted->kind, wanted->base, id,
                                          wanted->path != NULL ? wanted->path : wanted->name);
  PfoPerfModule *module;
  gpointer index;

  if (g_hash_table_lookup_extended (modules->by_key, key, NULL, &index))
    return GPOINTER_TO_INT (index);
  if (modules->all->len == PFO_PERF_MAX_MODULES)
    return -1;

  module = g_memdup2 (wanted, sizeof *wanted);
  module->name = g_strdup (wanted->name);
  module->path = g_strdup (wanted->path);
  g_hash_table_insert (modules->by_key, g_steal_pointer (&key), GUINT_TO_POINTER (modules->all->len));
  g_ptr_array_add (modules->all, module);
  return (gint) modules->all->len - 1;
}

const PfoPerfModule *
pfo_perf_modules_open (PfoPerfModules *modules, guint index)
{
  PfoPerfModule *module = pfo_perf_module (modules, index);

  if (g_once_init_enter (&module->opened))
    {
      if (module->kind == PFO_PERF_CODE_FILE)
        module->binary = pfo_search_binary (&modules->paths, module->path, &module->id, &module->found);
      g_once_init_leave (&module->opened, 1);
    }
  return module;
}

typedef struct
{
  PfoSearchPaths paths;
  PfoKernelIdentity kernel;
} KernelRequest;

static gpointer
read_kernel (gpointer data)
{
  g_autofree KernelRequest *request = data;
  PfoFound found;

  return (gpointer) pfo_kernel_symbols_find (&request->paths, &request->kernel, &found);
}

void
pfo_perf_modules_expect_kernel (PfoPerfModules *modules)
{
  KernelRequest *request = g_memdup2 (&(KernelRequest){ modules->paths, modules->kernel }, sizeof *request);

  modules->kernel_reader = g_thread_try_new ("kallsyms", read_kernel, request, NULL);
  if (modules->kernel_reader == NULL)
    g_free (request);
}

/* The result keeps what was read in the cache, until it is released. */
static gconstpointer
join_kernel_reader (PfoPerfModules *modules)
{
  return modules->kernel_reader != NULL ? g_thread_join (g_steal_pointer (&modules->kernel_reader)) : NULL;
}

static void
load_kernel (PfoPerfModules *modules)
{
  if (g_once_init_enter (&modules->kernel_loaded))
    {
      gconstpointer expected = join_kernel_reader (modules);

      modules->kernel_symbols = pfo_kernel_symbols_find (&modules->paths, &modules->kernel, &modules->kernel_found);
      if (modules->kernel_symbols != NULL)
        modules->kernel_shift = pfo_kernel_symbols_get_shift (modules->kernel_symbols, &modules->kernel);
      pfo_binary_cache_release (expected);
      g_once_init_leave (&modules->kernel_loaded, 1);
    }
}

static void
load_symbols (gpointer task, gpointer data)
{
  PfoPerfModules *modules = data;
  guint index = GPOINTER_TO_UINT (task) - 1;
  PfoPerfModule *module = pfo_perf_module (modules, index);

  if (g_cancellable_is_cancelled (modules->paths.cancellable))
    return;
  pfo_perf_modules_open (modules, index);
  if (module->binary != NULL)
    {
      module->symbols = pfo_binary_get_symbols (module->binary);
      module->is_unpacked = pfo_binary_unpack_debug_info (module->binary, MAX_UNPACKED_AHEAD);
    }
  else if (module->kind == PFO_PERF_CODE_JIT)
    module->symbols = module->own_symbols = pfo_search_jit_symbols (&modules->paths, module->pid);
  else if (module->kind == PFO_PERF_CODE_KERNEL_SYMBOL)
    {
      module->symbols = module->own_symbols = pfo_symbol_table_new ();
      pfo_symbol_table_add (module->own_symbols, &(PfoAddressSymbol){ module->base, G_MAXUINT64, module->name });
      pfo_symbol_table_finish (module->own_symbols);
    }
  else if (module->kind == PFO_PERF_CODE_KERNEL || module->kind == PFO_PERF_CODE_KERNEL_MODULE)
    {
      load_kernel (modules);
      module->found = modules->kernel_found;
      module->symbols = modules->kernel_symbols != NULL ? modules->kernel_symbols->table : NULL;

      /* After another boot the kernel has moved as a whole, but its modules lie anywhere. */
      if (module->kind == PFO_PERF_CODE_KERNEL_MODULE && module->symbols != NULL)
        {
          gint first = pfo_symbol_table_lookup (module->symbols, module->base + 64);

          if (modules->kernel_shift != 0 || first < 0
              || pfo_symbol_table_get (module->symbols, first)->start < module->base)
            {
              module->found = PFO_FOUND_NOTHING;
              module->symbols = NULL;
            }
        }
    }
}

void
pfo_perf_modules_request (PfoPerfModules *modules, guint index)
{
  if (pfo_perf_module (modules, index)->is_requested)
    return;
  pfo_perf_module (modules, index)->is_requested = TRUE;
  if (modules->loaders.func == NULL)
    modules->loaders = pfo_pool_start (load_symbols, modules, PFO_MAX_WORKERS);
  pfo_pool_push (&modules->loaders, GUINT_TO_POINTER (index + 1));
}

void
pfo_perf_modules_wait (PfoPerfModules *modules)
{
  pfo_pool_stop (&modules->loaders, FALSE);
  pfo_binary_cache_release (join_kernel_reader (modules));
}

gboolean
pfo_perf_modules_get_address (const PfoPerfModules *modules, PfoPerfPlace place, guint64 *address)
{
  const PfoPerfModule *module = pfo_perf_module (modules, PFO_PERF_PLACE_MODULE (place));

  *address = module->base + PFO_PERF_PLACE_OFFSET (place);
  if (module->kind == PFO_PERF_CODE_KERNEL)
    *address += modules->kernel_shift;
  return module->binary == NULL
         || pfo_binary_offset_to_address (module->binary, PFO_PERF_PLACE_OFFSET (place), address);
}

typedef struct
{
  const PfoPerfModules *modules;
  GArray *places;
} UnitRequest;

static gpointer
read_units (gpointer data)
{
  g_autofree UnitRequest *request = data;
  g_autoptr (GArray) places = request->places;
  const PfoPerfModules *modules = request->modules;

  for (guint i = 0; i < places->len && !g_atomic_int_get (&modules->units_are_unwanted); i++)
    {
      PfoPerfPlace place = g_array_index (places, PfoPerfPlace, i);
      PfoPerfModule *module = pfo_perf_module (modules, PFO_PERF_PLACE_MODULE (place));
      guint64 address;

      if (!module->is_unpacked || !pfo_perf_modules_get_address (modules, place, &address))
        continue;
      pfo_binary_lock (module->binary);
      if (pfo_perf_module_get_debug_info (module) != NULL)
        pfo_debug_info_read_unit (pfo_perf_module_get_debug_info (module), address);
      pfo_binary_unlock (module->binary);
    }
  return NULL;
}

void
pfo_perf_modules_expect_units (PfoPerfModules *modules, GArray *places)
{
  UnitRequest *request = g_memdup2 (&(UnitRequest){ modules, g_array_ref (places) }, sizeof *request);

  modules->unit_reader = g_thread_try_new ("units", read_units, request, NULL);
  if (modules->unit_reader != NULL)
    return;
  g_array_unref (request->places);
  g_free (request);
}

static int
compare_addresses (gconstpointer a, gconstpointer b)
{
  guintptr left = (guintptr) * (const gpointer *) a;
  guintptr right = (guintptr) * (const gpointer *) b;

  return (left > right) - (left < right);
}

GPtrArray *
pfo_perf_modules_lock (PfoPerfModules *modules)
{
  GPtrArray *binaries = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_binary_unlock);

  stop_unit_reader (modules);
  for (guint i = 0; i < modules->all->len; i++)
    if (pfo_perf_module (modules, i)->binary != NULL)
      g_ptr_array_add (binaries, pfo_perf_module (modules, i)->binary);
  g_ptr_array_sort (binaries, compare_addresses);
  for (guint i = 0; i < binaries->len; i++)
    pfo_binary_lock (binaries->pdata[i]);
  return binaries;
}

PfoDebugInfo *
pfo_perf_module_get_debug_info (PfoPerfModule *module)
{
  return module->binary != NULL ? pfo_binary_get_debug_info (module->binary) : NULL;
}
