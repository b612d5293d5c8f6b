#include "import/perfdata/pfo-perf-detail.h"

#include "base/pfo-memory.h"
#include "base/pfo-parallel.h"
#include "import/perfdata/pfo-perf-hot-code.h"
#include "model/pfo-node-weights.h"
#include "source/pfo-run-sources.h"
#include "source/pfo-source-build.h"
#include "symbols/pfo-symbol-key.h"

#include <glib/gi18n.h>

#define ITEMS_PER_REPORT 256

/* Fewer are not worth a thread. */
#define MANY_NODES 20000

typedef struct
{
  PfoPerfModules *modules;
  GArray *origins;
  PfoRun *known; /* the first detailed run, or NULL */
} Binaries;

static void
free_binaries (gpointer data)
{
  Binaries *binaries = data;

  pfo_perf_modules_free (binaries->modules);
  g_array_unref (binaries->origins);
  g_clear_pointer (&binaries->known, pfo_run_unref);
  g_free (binaries);
}

static gboolean
report_progress (const PfoJob *job, guint done, guint total, GError **error)
{
  return done % ITEMS_PER_REPORT != 0 || pfo_job_report (job, (double) done / total, _ ("Reading source lines"), error);
}

/* A binary that was written over since the recording was opened is another build now. */
static void
drop_overwritten (PfoPerfModules *modules)
{
  for (guint i = 0; i < modules->all->len; i++)
    {
      PfoPerfModule *module = pfo_perf_module (modules, i);

      if (module->binary != NULL && pfo_binary_was_overwritten (module->binary))
        module->found = PFO_FOUND_OTHER_BUILD;
    }
}

static PfoPerfModule *
get_usable_module (const Binaries *binaries, PfoId function)
{
  PfoPerfModule *module =
      pfo_perf_module (binaries->modules, g_array_index (binaries->origins, PfoPerfOrigin, function).module);

  return module->binary != NULL && module->found != PFO_FOUND_OTHER_BUILD ? module : NULL;
}

static PfoDebugInfo *
get_debug_info (const Binaries *binaries, PfoId function)
{
  PfoPerfModule *module = get_usable_module (binaries, function);

  return module != NULL ? pfo_perf_module_get_debug_info (module) : NULL;
}

static const PfoAddressSymbol *
get_symbol (const Binaries *binaries, PfoId function)
{
  const PfoPerfModule *module = get_usable_module (binaries, function);
  gint32 symbol = g_array_index (binaries->origins, PfoPerfOrigin, function).symbol;

  return module != NULL && symbol >= 0 ? pfo_symbol_table_get (module->symbols, symbol) : NULL;
}

static void
set_source (PfoRun *run, PfoFunction *function, const PfoFunctionSource *source)
{
  g_auto (PfoSymbolKey) key = { 0 };
  gboolean goes_by_entry;

  /* Compilers declare an OpenMP region where they like, but all begin its code on the line of the pragma. */
  pfo_symbol_key_init (&key, function->symbol);
  goes_by_entry = key.kind == PFO_SYMBOL_REGION && source->entry_line > 0;
  function->file = pfo_run_intern (run, goes_by_entry ? source->entry_file : source->file, -1);
  function->line = goes_by_entry ? source->entry_line : source->line;
  function->last_line = MAX (source->last_line, function->line);
  function->compile_options = pfo_run_intern (run, source->compile_options, -1);
}

static gboolean
add_sources (PfoRun *run, const Binaries *binaries, const PfoJob *job, GError **error)
{
  for (PfoId function = 0; function < binaries->origins->len; function++)
    {
      const PfoAddressSymbol *symbol = get_symbol (binaries, function);
      PfoDebugInfo *info = symbol != NULL ? get_debug_info (binaries, function) : NULL;
      PfoFunctionSource source;

      /* One function can cost the reading of a whole compilation unit. */
      if (!report_progress (job, function, binaries->origins->len, error)
          || (info != NULL && !pfo_job_check (job, error)))
        return FALSE;
      if (info != NULL && pfo_debug_info_describe (info, symbol, &source))
        set_source (run, pfo_run_function (run, function), &source);
    }
  return TRUE;
}

typedef struct
{
  PfoRun *run;
  GHashTable *out_of_line; /* interned symbol to a function's id plus one */
} Inliner;

/* A function that is inlined here and called there is one function, or its total would count twice. */
static PfoId
ensure_inlined (Inliner *inliner, PfoId holder, const PfoSourceFrame *source)
{
  PfoRun *run = inliner->run;
  PfoId module = pfo_run_function (run, holder)->module;
  const char *symbol = pfo_run_intern (run, source->function != NULL ? source->function : "[unknown]", -1);
  const char *file = pfo_run_intern (run, source->declared_file, -1);
  PfoId id = GPOINTER_TO_UINT (g_hash_table_lookup (inliner->out_of_line, symbol)) - 1;
  PfoFunction *function;

  if (id != PFO_NONE && pfo_run_function (run, id)->module == module && pfo_run_function (run, id)->file == file)
    return id;
  /* Without a mangled name, only the line tells overloads and lambdas apart. */
  g_autofree char *place =
      file != NULL && !g_str_has_prefix (symbol, "_Z") ? g_strdup_printf ("%s:%u", file, source->declared_line) : NULL;

  id = pfo_run_ensure_function (run, symbol, module, place != NULL ? pfo_run_intern (run, place, -1) : file);
  function = pfo_run_function (run, id);
  function->file = file;
  function->line = source->declared_line;
  function->compile_options = pfo_run_function (run, holder)->compile_options;
  function->flags = PFO_FUNCTION_INLINED;
  return id;
}

/* Each frame of `base` becomes the frames from `starts[frame]` up to `starts[frame + 1]`, the outermost first. */
static gboolean
expand_frames (PfoRun *run, const PfoRun *base, const Binaries *binaries, guint *starts, const PfoJob *job,
               GError **error)
{
  g_autoptr (GHashTable) out_of_line = g_hash_table_new (NULL, NULL);
  g_autoptr (GArray) found = g_array_new (FALSE, FALSE, sizeof (PfoSourceFrame));
  Inliner inliner = { run, out_of_line };

  for (PfoId function = 0; function < run->functions->len; function++)
    if (pfo_run_function (run, function)->file != NULL)
      g_hash_table_insert (out_of_line, (gpointer) pfo_run_function (run, function)->symbol,
                           GUINT_TO_POINTER (function + 1));

  pfo_array_reserve (run->frames, base->frames->len);
  for (PfoId id = 0; id < base->frames->len; id++)
    {
      const PfoFrame *holder = pfo_run_frame (base, id);
      PfoDebugInfo *info = get_debug_info (binaries, holder->function);

      if (!report_progress (job, id, base->frames->len, error) || (info != NULL && !pfo_job_check (job, error)))
        return FALSE;
      if (found->len > 0)
        g_array_set_size (found, 0);
      if (info != NULL)
        pfo_debug_info_locate (info, holder->address, found);

      starts[id] = run->frames->len;
      if (found->len == 0)
        g_array_append_vals (run->frames, holder, 1);
      for (guint level = 0; level < found->len; level++)
        {
          const PfoSourceFrame *source = &g_array_index (found, PfoSourceFrame, level);
          PfoFrame frame = *holder;

          frame.file = pfo_run_intern (run, source->file, -1);
          frame.line = source->line;
          frame.inlined = level > 0;
          if (frame.inlined)
            frame.function = ensure_inlined (&inliner, holder->function, source);
          g_array_append_val (run->frames, frame);
        }
    }
  starts[base->frames->len] = run->frames->len;
  return TRUE;
}

static void
expand_stacks (PfoRun *run, const PfoRun *base, const guint *starts, PfoDetail detail)
{
  g_autofree PfoId *innermost = g_new (PfoId, base->nodes->len);
  guint n_nodes = 0;

  for (PfoId id = 0; id < base->nodes->len; id++)
    n_nodes += starts[pfo_run_node (base, id)->frame + 1] - starts[pfo_run_node (base, id)->frame];
  g_array_set_size (run->nodes, n_nodes);
  for (PfoId id = 0, next = 0; id < base->nodes->len; id++)
    {
      const PfoNode *old = pfo_run_node (base, id);
      PfoNode node = { old->parent != PFO_NONE ? innermost[old->parent] : PFO_NONE };

      for (node.frame = starts[old->frame]; node.frame < starts[old->frame + 1]; node.frame++, node.parent = next++)
        *pfo_run_node (run, next) = node;
      innermost[id] = node.parent;
    }
  (detail == PFO_DETAIL_INLINED ? pfo_run_move_stack_weights : pfo_run_move_samples) (run, base, innermost);
}

/* The stacks are expanded on one thread, while another weighs the frames for the loops. */
typedef struct
{
  PfoRun *run;
  const PfoRun *base;
  const Binaries *binaries;
  PfoDetail detail;
  guint *starts;
  const PfoJob *job;
  GError **error;
  gboolean is_expanded;
  PfoPerfLoops *loops;
} Expansion;

static void
expand (gpointer data)
{
  Expansion *self = data;

  self->is_expanded = expand_frames (self->run, self->base, self->binaries, self->starts, self->job, self->error);
  if (self->is_expanded)
    expand_stacks (self->run, self->base, self->starts, self->detail);
}

static void
weigh (gpointer data)
{
  Expansion *self = data;

  if (self->detail == PFO_DETAIL_FULL)
    self->loops = pfo_perf_loops_new (self->run, self->base);
}

static gboolean
add_code (const Expansion *expansion)
{
  const Binaries *binaries = expansion->binaries;
  g_autoptr (GArray) hot = g_array_new (FALSE, FALSE, sizeof (PfoPerfHotFunction));

  for (PfoId id = 0; id < expansion->base->functions->len; id++)
    if (get_symbol (binaries, id) != NULL && pfo_perf_is_hot (expansion->base, id))
      g_array_append_vals (hot,
                           &(PfoPerfHotFunction){ id, get_usable_module (binaries, id), get_symbol (binaries, id) }, 1);
  if (!pfo_perf_hot_code_add (expansion->run, expansion->loops, hot, expansion->job, expansion->error))
    return FALSE;

  for (PfoId old = 0; old < expansion->base->frames->len; old++)
    for (PfoId frame = expansion->starts[old]; frame < expansion->starts[old + 1]; frame++)
      pfo_run_frame (expansion->run, frame)->loop = pfo_perf_loops_get_innermost (expansion->loops, old) + 1;
  return TRUE;
}

static gboolean
add_frames (PfoRun *run, const PfoRun *base, const Binaries *binaries, PfoDetail detail, const PfoJob *job,
            GError **error)
{
  g_autofree guint *starts = g_new (guint, base->frames->len + 1);
  Expansion expansion = { run, base, binaries, detail, starts, job, error };

  run->show_inlined = detail == PFO_DETAIL_INLINED;
  pfo_parallel_both (expand, weigh, &expansion, base->nodes->len > MANY_NODES);

  g_autoptr (PfoPerfLoops) loops = expansion.loops;

  return expansion.is_expanded && (loops == NULL || add_code (&expansion));
}

/* The binary may have been overwritten since, and the sources edited. */
static void
keep_known (PfoRun *run, const PfoRun *known)
{
  g_autoptr (GPtrArray) sources = pfo_run_list_sources (known);

  pfo_run_put_sources (run, sources);
  for (PfoId id = 0; id < run->functions->len; id++)
    {
      PfoFunction *function = pfo_run_function (run, id);

      *function = *pfo_run_function (known, id);
      function->file = pfo_run_intern (run, function->file, -1);
      function->compile_options = pfo_run_intern (run, function->compile_options, -1);
    }
}

static void
take_sources (PfoRun *run, const Binaries *binaries, const PfoJob *job)
{
  g_autofree PfoBinary **by_module = g_new0 (PfoBinary *, run->modules->len);

  for (PfoId id = 0; id < binaries->origins->len; id++)
    if (get_usable_module (binaries, id) != NULL && pfo_run_function (run, id)->module != PFO_NONE)
      by_module[pfo_run_function (run, id)->module] = get_usable_module (binaries, id)->binary;
  pfo_run_note_build (run, by_module);
  pfo_run_take_sources (run, job);
}

static PfoRun *
make_detailed (const PfoRun *base, PfoDetail detail, gpointer data, const PfoJob *job, GError **error)
{
  Binaries *binaries = data;
  G_GNUC_UNUSED g_autoptr (GPtrArray) locks = pfo_perf_modules_lock (binaries->modules);
  static const PfoDeriveFlags kept[] = {
    [PFO_DETAIL_SOURCE] = PFO_DERIVE_SHARED | PFO_DERIVE_STACKS | PFO_DERIVE_COSTS,
    [PFO_DETAIL_INLINED] = PFO_DERIVE_SELF_ONLY,
    [PFO_DETAIL_FULL] = PFO_DERIVE_SHARED | PFO_DERIVE_FUNCTION_COSTS,
  };
  g_autoptr (PfoRun) run = pfo_run_derive (base, kept[detail]);

  drop_overwritten (binaries->modules);
  if (binaries->known != NULL)
    keep_known (run, binaries->known);
  else if (!add_sources (run, binaries, job, error))
    return NULL;
  if ((detail != PFO_DETAIL_SOURCE && !add_frames (run, base, binaries, detail, job, error))
      || !pfo_run_freeze (run, job, error))
    return NULL;
  take_sources (run, binaries, job);
  if (!pfo_job_check (job, error))
    return NULL;
  if (binaries->known == NULL)
    binaries->known = pfo_run_ref (run);
  return g_steal_pointer (&run);
}

void
pfo_perf_detail_attach (PfoRun *run, PfoPerfModules *modules, GArray *origins)
{
  Binaries binaries = { modules, origins };

  pfo_run_set_detail_func (run, make_detailed, g_memdup2 (&binaries, sizeof binaries), free_binaries);
}
