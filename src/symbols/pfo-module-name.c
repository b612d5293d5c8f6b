#include "symbols/pfo-module-name.h"

#include <string.h>

static const char *
base_name (const char *module)
{
  const char *slash = strrchr (module, '/');

  return slash != NULL && slash[1] != '\0' ? slash + 1 : module;
}

static gboolean
matches_any (const char *name, const char *const *patterns)
{
  for (; *patterns != NULL; patterns++)
    if (g_pattern_match_simple (*patterns, name))
      return TRUE;
  return FALSE;
}

static gboolean
is_kernel_image (const char *name)
{
  static const char *const patterns[] = { "[kernel*", "[guest.kernel*", "vmlinux*",    "vmlinuz*",
                                          "kallsyms", "kernel",         "SYSTEM CALL", NULL };

  return matches_any (name, patterns);
}

PfoModuleKind
pfo_module_name_classify (const char *module)
{
  static const char *const unknown[] = { "",       "[unknown]", "unknown",   "anon", "[anon*",
                                         "[heap]", "[stack*",   "<unknown>", NULL };
  static const char *const jit[] = { "[JIT]*", "perf-*.map", "jitted-*.so", "jit-*.dump", NULL };
  static const char *const library[] = { "*.so",   "*.so.*", "*.so (*",    "*.dylib",   "*.dll",     "*.DLL",
                                         "*.node", "[vdso*", "[vsyscall]", "[vectors]", "[sigpage]", NULL };
  /* perf puts brackets around kernel modules; MAQAO has a pseudo-module for the kernel. */
  static const char *const kernel[] = { "[*]", "*.ko", "*.ko.*", "bpf_prog_*", NULL };
  const char *name = module != NULL ? base_name (module) : "";

  if (g_str_equal (name, "???") || matches_any (name, unknown))
    return PFO_MODULE_KIND_UNKNOWN;
  if (matches_any (name, jit))
    return PFO_MODULE_KIND_JIT;
  if (matches_any (name, library))
    return PFO_MODULE_KIND_LIBRARY;
  return is_kernel_image (name) || matches_any (name, kernel) ? PFO_MODULE_KIND_KERNEL : PFO_MODULE_KIND_PROGRAM;
}

/* Cargo appends 16 hex digits to what it builds, and auditwheel 8 to what it bundles. */
static void
strip_hash (GString *stem)
{
  const char *dash = strrchr (stem->str, '-');
  gsize digits = dash != NULL && dash != stem->str ? strspn (dash + 1, "0123456789abcdef") : 0;

  if ((digits == 8 || digits >= 16) && dash[1 + digits] == '\0')
    g_string_truncate (stem, dash - stem->str);
}

/* libc-2.17, libpython3.11, libz.1.2.11 and _json.cpython-311-x86_64-linux-gnu; but libpng16 is a name. */
static void
strip_version (GString *stem)
{
  const char *tag = strstr (stem->str, ".cpython-");
  gsize end = stem->len;

  if (tag != NULL)
    {
      g_string_truncate (stem, tag - stem->str);
      return;
    }
  while (end > 0 && (g_ascii_isdigit (stem->str[end - 1]) || stem->str[end - 1] == '.'))
    end--;
  if (end < 2 || end == stem->len)
    return;
  if (stem->str[end - 1] == '-')
    g_string_truncate (stem, end - 1);
  else if (strchr (stem->str + end, '.') != NULL)
    g_string_truncate (stem, end > 2 && memcmp (stem->str + end - 2, "-r", 2) == 0 ? end - 2 : end);
}

char *
pfo_module_name_key (const char *module)
{
  PfoModuleKind kind = pfo_module_name_classify (module);

  if (module == NULL)
    return g_strdup ("");
  if (kind == PFO_MODULE_KIND_JIT)
    return g_strdup ("[JIT]");
  if (is_kernel_image (base_name (module)))
    return g_strdup ("[kernel]");

  GString *key = g_string_new (base_name (module));

  g_string_replace (key, " (deleted)", "", 1);

  const char *extension = NULL;

  if (kind == PFO_MODULE_KIND_LIBRARY && (extension = strstr (key->str, ".so.")) == NULL)
    extension = g_str_has_suffix (key->str, ".so") ? g_strrstr (key->str, ".so") : g_strrstr (key->str, ".dylib");
  if (extension == NULL)
    {
      strip_hash (key);
      return g_string_free (key, FALSE);
    }

  const char *suffix = extension[1] == 's' ? ".so" : ".dylib";

  g_string_truncate (key, extension - key->str);
  strip_hash (key);
  strip_version (key);
  /* The loader was ld-2.17.so, and is ld-linux-x86-64.so.2. */
  if (g_str_has_prefix (key->str, "ld-linux"))
    g_string_truncate (key, strlen ("ld"));
  return g_string_free (g_string_append (key, suffix), FALSE);
}

gboolean
pfo_module_is_installed (const char *path)
{
  static const char *const folders[] = { "/lib/",         "/lib64/", "/usr/lib/", "/usr/lib64/",
                                         "/usr/libexec/", "/bin/",   "/usr/bin/", "/usr/sbin/" };

  for (gsize i = 0; path != NULL && i < G_N_ELEMENTS (folders); i++)
    if (g_str_has_prefix (path, folders[i]))
      return TRUE;
  return FALSE;
}
