#include "import/perfdata/pfo-perf-mmap.h"

#define KERNEL_NAME "[kernel.kallsyms]"
#define DELETED " (deleted)"
#define FILE_IDENTITY_SIZE 24

static gboolean
is_anonymous (const char *path)
{
  static const char *const prefixes[] = { "//anon", "/dev/zero", "/anon_hugepage", "/memfd:",
                                          "/SYSV",  "[heap]",    "[stack",         "[anon" };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (g_str_has_prefix (path, prefixes[i]))
      return TRUE;
  return FALSE;
}

/* "/lib/modules/…/snd-hda.ko.xz" is "[snd_hda]". */
static char *
name_kernel_module (const char *path)
{
  g_autofree char *base = g_path_get_basename (path);
  char *extension = strstr (base, ".ko");

  if (extension == NULL)
    return g_steal_pointer (&base);
  *extension = '\0';
  return g_strdelimit (g_strconcat ("[", base, "]", NULL), "-", '_');
}

/* The kernel's own mapping is named after a symbol, and has that symbol's address for its offset. */
static char *
describe_kernel (PfoPerfModules *modules, const char *path, PfoPerfModule *module, PfoPerfMapping *mapping)
{
  gboolean is_core = g_str_has_prefix (path, KERNEL_NAME);

  if (is_core)
    {
      modules->kernel.anchor = g_string_chunk_insert_const (modules->strings, path + strlen (KERNEL_NAME));
      modules->kernel.anchor_address = mapping->offset;
      modules->kernel.id = module->id;
    }
  module->kind = is_core ? PFO_PERF_CODE_KERNEL : PFO_PERF_CODE_KERNEL_MODULE;
  module->in_kernel = TRUE;
  /* A kernel that hides its addresses is announced from 0. */
  if (is_core && mapping->start == 0)
    {
      mapping->start = G_MAXUINT64 << PFO_PERF_OFFSET_BITS;
      mapping->end = G_MAXUINT64;
    }
  module->base = mapping->start;
  mapping->offset = 0;
  return is_core ? g_strdup (KERNEL_NAME) : name_kernel_module (path);
}

static char *
describe_user (char *path, gint32 pid, PfoPerfModule *module, PfoPerfMapping *mapping)
{
  if (is_anonymous (path))
    {
      *module = (PfoPerfModule){ .kind = PFO_PERF_CODE_JIT, .pid = pid };
      mapping->offset = mapping->start;
      return g_strdup_printf ("[JIT] tid %d", pid);
    }
  if (g_str_has_suffix (path, DELETED))
    path[strlen (path) - strlen (DELETED)] = '\0';
  if (path[0] == '/' || g_str_equal (path, PFO_VDSO_NAME))
    {
      module->kind = PFO_PERF_CODE_FILE;
      module->path = path;
    }
  if (path[0] != '/')
    mapping->offset = 0;
  return g_path_get_basename (path);
}

static PfoPerfMmap
add_module (PfoPerfModules *modules, const PfoPerfModule *module, PfoPerfMapping *mapping)
{
  gint index = pfo_perf_modules_ensure (modules, module);

  if (index < 0)
    return PFO_PERF_MMAP_TOO_MANY;
  mapping->module = index;
  return module->in_kernel ? PFO_PERF_MMAP_KERNEL : PFO_PERF_MMAP_USER;
}

static PfoPerfMmap
parse_kernel_symbol (PfoPerfModules *modules, PfoCursor body, PfoPerfMapping *mapping)
{
  PfoPerfModule module = { .kind = PFO_PERF_CODE_KERNEL_SYMBOL, .in_kernel = TRUE };
  g_autofree char *name = NULL;

  module.base = mapping->start = pfo_cursor_u64 (&body);
  mapping->end = mapping->start + pfo_cursor_u32 (&body);
  if ((pfo_cursor_u32 (&body) >> 16 & PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER) != 0)
    return PFO_PERF_MMAP_IGNORED;
  module.name = name = pfo_cursor_dup_text (&body);
  return name[0] != '\0' ? add_module (modules, &module, mapping) : PFO_PERF_MMAP_DAMAGED;
}

PfoPerfMmap
pfo_perf_mmap_parse (PfoPerfModules *modules, PfoPerfRecord record, gint32 *pid, PfoPerfMapping *mapping)
{
  guint mode = record.misc & PERF_RECORD_MISC_CPUMODE_MASK;
  PfoPerfModule module = { 0 };
  g_autofree char *path = NULL;
  g_autofree char *name = NULL;

  if (record.type == PERF_RECORD_KSYMBOL)
    return parse_kernel_symbol (modules, record.body, mapping);
  if ((record.misc & PERF_RECORD_MISC_MMAP_DATA) != 0 || mode == PERF_RECORD_MISC_GUEST_KERNEL
      || mode == PERF_RECORD_MISC_GUEST_USER)
    return PFO_PERF_MMAP_IGNORED;

  *pid = (gint32) pfo_cursor_u32 (&record.body);
  pfo_cursor_u32 (&record.body);
  mapping->start = pfo_cursor_u64 (&record.body);
  if (!g_uint64_checked_add (&mapping->end, mapping->start, pfo_cursor_u64 (&record.body)))
    mapping->end = G_MAXUINT64;
  mapping->offset = pfo_cursor_u64 (&record.body);
  if (record.type == PERF_RECORD_MMAP2)
    {
      const guint8 *identity = pfo_cursor_take (&record.body, FILE_IDENTITY_SIZE, 1);

      if (identity != NULL && (record.misc & PERF_RECORD_MISC_MMAP_BUILD_ID) != 0)
        {
          module.id.length = MIN (identity[0], PFO_BUILD_ID_MAX);
          memcpy (module.id.bytes, identity + 4, module.id.length);
        }
      pfo_cursor_u64 (&record.body);
    }

  path = pfo_cursor_dup_text (&record.body);
  if (path[0] == '\0')
    return record.body.failed ? PFO_PERF_MMAP_DAMAGED : PFO_PERF_MMAP_IGNORED;
  name = mode == PERF_RECORD_MISC_KERNEL ? describe_kernel (modules, path, &module, mapping)
                                         : describe_user (path, *pid, &module, mapping);
  module.name = name;
  return add_module (modules, &module, mapping);
}
