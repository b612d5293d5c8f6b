#include "import/perfdata/pfo-perf-names.h"

#include "base/pfo-parallel.h"

#include <glib/gi18n.h>

#define MAX_NAMED_IN_WARNING 5

typedef struct
{
  PfoId id;
  PfoId *functions; /* by symbol: the function's id plus one */
} ModuleState;

static PfoId
add_module (PfoRun *run, const PfoPerfModule *source)
{
  PfoModule module = { .name = pfo_run_intern (run, source->name, -1) };
  const PfoBuildId *id = source->binary != NULL ? pfo_binary_get_build_id (source->binary) : &source->id;

  if (source->path != NULL && source->path[0] == '/')
    module.path = pfo_run_intern (run, source->path, -1);
  if (id->length > 0)
    {
      g_autofree char *text = pfo_build_id_to_string (id);

      module.build_id = pfo_run_intern (run, text, -1);
    }
  module.flags = (source->is_program ? PFO_MODULE_EXECUTABLE : 0) | (source->in_kernel ? PFO_MODULE_KERNEL : 0)
                 | (source->found == PFO_FOUND_UNVERIFIED ? PFO_MODULE_UNVERIFIED : 0);
  g_array_append_val (run->modules, module);
  return run->modules->len - 1;
}

/* As perf prints it: the offset into the file, or the address where there is no file. Without printf, since a
 * stripped program gives hundreds of thousands. */
static const char *
name_address (PfoRun *run, const PfoPerfModule *module, PfoPerfPlace place)
{
  guint64 address = module->base + PFO_PERF_PLACE_OFFSET (place);
  char text[18] = "0x";

  if (place == PFO_PERF_PLACE_UNKNOWN)
    return pfo_run_intern (run, module->name, -1);
  for (gsize i = sizeof text; i-- > 2; address >>= 4)
    text[i] = "0123456789abcdef"[address & 15];
  return pfo_run_intern (run, text, sizeof text);
}

static void
append_name (GString *list, guint *count, const PfoPerfModule *module)
{
  if (++*count <= MAX_NAMED_IN_WARNING)
    {
      g_autofree char *name = g_utf8_make_valid (module->path != NULL ? module->path : module->name, -1);

      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", name);
    }
  else if (*count == MAX_NAMED_IN_WARNING + 1)
    g_string_append (list, ", …");
}

static void
warn_of_binaries (PfoReport *report, const PfoPerfModules *modules)
{
  g_autoptr (GString) rebuilt = g_string_new (NULL);
  g_autoptr (GString) missing = g_string_new (NULL);
  g_autoptr (GString) unverified = g_string_new (NULL);
  guint n_rebuilt = 0, n_missing = 0, n_unverified = 0;
  gboolean has_ids = FALSE;

  for (guint i = 0; i < modules->all->len; i++)
    {
      const PfoPerfModule *module = pfo_perf_module (modules, i);

      has_ids |= module->kind == PFO_PERF_CODE_FILE && module->id.length > 0;
      if (!module->is_requested)
        continue;
      if (module->kind == PFO_PERF_CODE_KERNEL && module->symbols == NULL)
        pfo_report_warn (
            report, "%s",
            module->found == PFO_FOUND_OTHER_BUILD
                ? _ ("The recording was made under another kernel, or does not say which, so kernel code is shown as "
                     "addresses. "
                     "Put a copy of that machine’s /proc/kallsyms in a symbol folder, or record with --kcore.")
                : _ ("The kernel hides its symbols, so its code is shown as addresses. To see them, run: "
                     "sudo sysctl kernel.kptr_restrict=0 kernel.perf_event_paranoid=1"));
      if (module->kind != PFO_PERF_CODE_FILE)
        continue;
      if (module->found == PFO_FOUND_OTHER_BUILD)
        append_name (rebuilt, &n_rebuilt, module);
      else if (module->found == PFO_FOUND_NOTHING)
        append_name (missing, &n_missing, module);
      else if (module->found == PFO_FOUND_UNVERIFIED && module->is_program)
        append_name (unverified, &n_unverified, module);
    }

  if (n_rebuilt > 0)
    pfo_report_warn (report,
                     ngettext ("%u binary has changed since the recording, so its code is shown as addresses: %s. Put "
                               "the recorded build in a symbol folder, or record again.",
                               "%u binaries have changed since the recording, so their code is shown as addresses: %s. "
                               "Put the recorded builds in a symbol folder, or record again.",
                               n_rebuilt),
                     n_rebuilt, rebuilt->str);
  if (n_missing > 0)
    pfo_report_warn (report,
                     ngettext ("%u binary was not found, so its code is shown as addresses: %s. Give a sysroot or a "
                               "symbol folder that holds it.",
                               "%u binaries were not found, so their code is shown as addresses: %s. Give a sysroot or "
                               "a symbol folder that holds them.",
                               n_missing),
                     n_missing, missing->str);
  /* perf leaves out the ids of binaries that no sample fell in, which is not worth a warning. */
  if (n_unverified > 0 && !has_ids)
    pfo_report_warn (report,
                     _ ("The recording has no build id for %s, so the symbols are unverified: they are wrong if it was "
                        "rebuilt since. Record with --buildid-mmap."),
                     unverified->str);
}

typedef struct
{
  const PfoPerfModules *modules;
  const PfoPerfPlace *places;
  PfoFrame *frames;
} Lookup;

static void
look_up (guint first, guint end, gpointer data)
{
  const Lookup *lookup = data;

  for (guint i = first; i < end; i++)
    {
      const PfoPerfModule *module = pfo_perf_module (lookup->modules, PFO_PERF_PLACE_MODULE (lookup->places[i]));
      PfoFrame frame = { .function = PFO_NONE };

      if (pfo_perf_modules_get_address (lookup->modules, lookup->places[i], &frame.address) && module->symbols != NULL)
        frame.function = pfo_symbol_table_lookup (module->symbols, frame.address);
      lookup->frames[i] = frame;
    }
}

GArray *
pfo_perf_names_resolve (PfoReport *report, PfoRun *run, PfoPerfModules *modules, const GArray *places,
                        const PfoJob *job, GError **error)
{
  g_autoptr (GArray) origins = g_array_new (FALSE, FALSE, sizeof (PfoPerfOrigin));
  g_autofree ModuleState *states = g_new0 (ModuleState, modules->all->len);

  warn_of_binaries (report, modules);
  for (guint i = 0; i < modules->all->len; i++)
    if (pfo_perf_module (modules, i)->is_requested)
      {
        const PfoPerfModule *module = pfo_perf_module (modules, i);

        states[i].id = add_module (run, module);
        if (module->symbols != NULL)
          states[i].functions = g_new0 (PfoId, pfo_symbol_table_get_size (module->symbols));
      }

  g_array_set_size (run->frames, places->len);
  /* A frame holds its symbol in place of its function, until it has that. */
  pfo_parallel_for (places->len, look_up,
                    &(Lookup){ modules, (const PfoPerfPlace *) places->data, (PfoFrame *) run->frames->data });
  for (guint i = 0; i < places->len && pfo_job_step (job, i, NULL); i++)
    {
      PfoPerfPlace place = g_array_index (places, PfoPerfPlace, i);
      PfoPerfOrigin origin = { PFO_PERF_PLACE_MODULE (place), (gint32) pfo_run_frame (run, i)->function };
      const PfoPerfModule *module = pfo_perf_module (modules, origin.module);
      PfoId *known = states[origin.module].functions;
      PfoFrame frame = { run->functions->len, .address = pfo_run_frame (run, i)->address };

      if (origin.symbol >= 0 && known[origin.symbol] != 0)
        frame.function = known[origin.symbol] - 1;
      else
        {
          const char *name = origin.symbol >= 0
                                 ? pfo_run_intern (run, pfo_symbol_table_get (module->symbols, origin.symbol)->name, -1)
                                 : name_address (run, module, place);

          pfo_run_add_function (run, name, states[origin.module].id);
          pfo_run_function (run, frame.function)->flags = module->in_kernel ? PFO_FUNCTION_KERNEL : 0;
          g_array_append_val (origins, origin);
          if (origin.symbol >= 0)
            known[origin.symbol] = frame.function + 1;
        }
      *pfo_run_frame (run, i) = frame;
    }

  for (guint i = 0; i < modules->all->len; i++)
    g_free (states[i].functions);
  return pfo_job_check (job, error) ? g_steal_pointer (&origins) : NULL;
}
