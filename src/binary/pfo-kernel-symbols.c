#include "binary/pfo-kernel-symbols.h"

#include "binary/pfo-binary-cache.h"
#include "binary/pfo-disk-cache.h"

#include <string.h>
#include <sys/utsname.h>

#define RUNNING_KALLSYMS "/proc/kallsyms"

PfoFound
pfo_kernel_check_running (const PfoKernelIdentity *kernel)
{
  g_autofree char *notes = NULL;
  gsize length = 0;
  PfoBuildId running;
  struct utsname system;

  if (kernel->id.length > 0 && g_file_get_contents ("/sys/kernel/notes", &notes, &length, NULL)
      && pfo_build_id_from_notes ((const guint8 *) notes, length, &running))
    return pfo_build_id_equal (&running, &kernel->id) ? PFO_FOUND_VERIFIED : PFO_FOUND_OTHER_BUILD;
  if (kernel->release == NULL || kernel->host == NULL || uname (&system) != 0)
    return PFO_FOUND_NOTHING;
  return g_str_equal (system.release, kernel->release) && g_str_equal (system.nodename, kernel->host)
             ? PFO_FOUND_UNVERIFIED
             : PFO_FOUND_OTHER_BUILD;
}

static void
free_symbols (gpointer data)
{
  PfoKernelSymbols *symbols = data;

  pfo_symbol_table_free (symbols->table);
  g_free (symbols);
}

/* The running kernel's symbols change with each boot, and with its modules: their names and addresses, but not their
 * counts of users. */
static char *
describe_running_kernel (void)
{
  g_autoptr (GRegex) between = g_regex_new (" .* 0x", 0, 0, NULL);
  g_autofree char *boot = NULL;
  g_autofree char *list = NULL;
  g_autofree char *modules = NULL;

  if (!g_file_get_contents ("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL))
    boot = g_uuid_string_random ();
  if (g_file_get_contents ("/proc/modules", &list, NULL, NULL))
    modules = g_regex_replace_literal (between, list, -1, 0, " ", 0, NULL);
  return g_compute_hmac_for_string (G_CHECKSUM_SHA256, (const guchar *) boot, strlen (boot),
                                    modules != NULL ? modules : "", -1);
}

/* FALSE where the file has no symbols, or hides their addresses. */
static gboolean
read_text (const char *path, const char *anchor, PfoKernelSymbols *symbols)
{
  g_autofree char *text = NULL;
  gsize length;

  if (!g_file_get_contents (path, &text, &length, NULL))
    return FALSE;
  symbols->table = pfo_symbol_table_parse_kallsyms (text, length, anchor, &symbols->anchor_address);
  if (pfo_symbol_table_get_size (symbols->table) == 0)
    g_clear_pointer (&symbols->table, pfo_symbol_table_free);
  return symbols->table != NULL;
}

static gboolean
read_copy (const char *name, PfoKernelSymbols *symbols)
{
  g_autoptr (GBytes) bytes = pfo_disk_cache_get (name);
  g_autoptr (GVariant) copy = NULL;
  g_autoptr (GVariant) table = NULL;

  if (bytes == NULL)
    return FALSE;
  copy =
      g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE ("(t" PFO_SYMBOL_TABLE_PACKED ")"), bytes, FALSE));
  g_variant_get (copy, "(t@*)", &symbols->anchor_address, &table);
  symbols->table = pfo_symbol_table_unpack (table);
  return symbols->table != NULL;
}

static void
keep_copy (const char *name, const PfoKernelSymbols *symbols)
{
  g_autoptr (GVariant) copy =
      g_variant_ref_sink (g_variant_new ("(t@*)", symbols->anchor_address, pfo_symbol_table_pack (symbols->table)));

  pfo_disk_cache_put (name, g_variant_get_data (copy), g_variant_get_size (copy));
}

/* The kernel is slow to print its symbols, so a copy of their table is kept. */
static gboolean
read_running (const char *key, const char *anchor, PfoKernelSymbols *symbols)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);
  g_autofree char *name = g_strconcat (digest, ".kernel", NULL);

  if (read_copy (name, symbols))
    return TRUE;
  if (!read_text (RUNNING_KALLSYMS, anchor, symbols))
    return FALSE;
  keep_copy (name, symbols);
  return TRUE;
}

static const PfoKernelSymbols *
load_kallsyms (const char *path, const PfoKernelIdentity *kernel)
{
  gboolean is_running = g_strcmp0 (path, RUNNING_KALLSYMS) == 0;
  g_autofree char *id = pfo_build_id_to_string (&kernel->id);
  g_autofree char *version = NULL;
  g_autofree char *key = NULL;
  const PfoKernelSymbols *shared;
  PfoKernelSymbols symbols;
  struct stat status;

  if (path == NULL || stat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return NULL;
  version = is_running ? describe_running_kernel () : pfo_describe_file_version (&status);
  key = g_strdup_printf ("kernel %s %s %s", id, kernel->anchor != NULL ? kernel->anchor : "", version);
  shared = pfo_binary_cache_acquire (key);
  if (shared == NULL
      && (is_running ? read_running (key, kernel->anchor, &symbols) : read_text (path, kernel->anchor, &symbols)))
    shared = pfo_binary_cache_share (key, g_memdup2 (&symbols, sizeof symbols), free_symbols);
  return shared;
}

static const PfoKernelSymbols *
load_first (const GPtrArray *paths, const PfoKernelIdentity *kernel)
{
  const PfoKernelSymbols *symbols = NULL;

  for (guint i = 0; symbols == NULL && i < paths->len; i++)
    symbols = load_kallsyms (paths->pdata[i], kernel);
  return symbols;
}

const PfoKernelSymbols *
pfo_kernel_symbols_find (const PfoSearchPaths *paths, const PfoKernelIdentity *kernel, PfoFound *found)
{
  g_autoptr (GPtrArray) supplied = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) by_id = g_ptr_array_new_with_free_func (g_free);
  PfoFound running = pfo_kernel_check_running (kernel);
  const PfoKernelSymbols *symbols;

  *found = PFO_FOUND_VERIFIED;
  if ((symbols = load_kallsyms (kernel->kallsyms, kernel)) != NULL)
    return symbols;

  /* A copy that the user supplies carries no id, and is taken at their word. */
  *found = PFO_FOUND_UNVERIFIED;
  pfo_search_list_in_folders (supplied, paths, "kallsyms");
  if (paths->sysroot != NULL)
    g_ptr_array_add (supplied, g_build_filename (paths->sysroot, RUNNING_KALLSYMS, NULL));
  if ((symbols = load_first (supplied, kernel)) != NULL)
    return symbols;

  *found = PFO_FOUND_VERIFIED;
  if (running == PFO_FOUND_VERIFIED)
    g_ptr_array_add (by_id, g_strdup (RUNNING_KALLSYMS));
  pfo_search_list_cached (by_id, paths, &kernel->id, "/kallsyms");
  if ((symbols = load_first (by_id, kernel)) != NULL)
    return symbols;

  if (running == PFO_FOUND_UNVERIFIED && paths->sysroot == NULL)
    symbols = load_kallsyms (RUNNING_KALLSYMS, kernel);
  *found = symbols != NULL                                                    ? PFO_FOUND_UNVERIFIED
           : running == PFO_FOUND_VERIFIED || running == PFO_FOUND_UNVERIFIED ? PFO_FOUND_NOTHING
                                                                              : PFO_FOUND_OTHER_BUILD;
  return symbols;
}

guint64
pfo_kernel_symbols_get_shift (const PfoKernelSymbols *symbols, const PfoKernelIdentity *kernel)
{
  return symbols->anchor_address != 0 && kernel->anchor_address != 0 ? symbols->anchor_address - kernel->anchor_address
                                                                     : 0;
}
