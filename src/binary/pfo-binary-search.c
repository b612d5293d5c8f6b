#include "binary/pfo-binary-search.h"

#include "binary/pfo-elf-symbols.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <zlib.h>

#define DEBUG_ROOT "/usr/lib/debug"

static const char *
get_root (const PfoSearchPaths *paths)
{
  return paths->sysroot != NULL ? paths->sysroot : "/";
}

void
pfo_search_list_in_folders (GPtrArray *candidates, const PfoSearchPaths *paths, const char *name)
{
  for (gsize i = 0; paths->folders != NULL && paths->folders[i] != NULL; i++)
    g_ptr_array_add (candidates, g_build_filename (paths->folders[i], name, NULL));
}

static char *
build_id_name (const PfoBuildId *id, const char *suffix)
{
  g_autofree char *hex = pfo_build_id_to_string (id);

  return g_strdup_printf (".build-id/%.2s/%s%s", hex, hex + 2, suffix);
}

/* `perf archive` unpacks to the layout of the cache, so symbol folders are tried as caches too. */
void
pfo_search_list_cached (GPtrArray *candidates, const PfoSearchPaths *paths, const PfoBuildId *id, const char *member)
{
  const char *cache = g_getenv ("PERF_BUILDID_DIR");
  g_autofree char *name = NULL;

  if (id->length == 0)
    return;
  name = build_id_name (id, member);
  pfo_search_list_in_folders (candidates, paths, name);
  g_ptr_array_add (candidates, cache != NULL ? g_build_filename (cache, name, NULL)
                                             : g_build_filename (g_get_home_dir (), ".debug", name, NULL));
}

static void
add_debug_by_id (GPtrArray *candidates, const PfoSearchPaths *paths, const PfoBuildId *id)
{
  g_autofree char *name = NULL;
  g_autofree char *hex = NULL;

  if (id->length == 0)
    return;
  name = build_id_name (id, ".debug");
  hex = pfo_build_id_to_string (id);
  pfo_search_list_in_folders (candidates, paths, name);
  if (paths->sysroot != NULL)
    g_ptr_array_add (candidates, g_build_filename (paths->sysroot, DEBUG_ROOT, name, NULL));
  g_ptr_array_add (candidates, g_build_filename (DEBUG_ROOT, name, NULL));
  pfo_search_list_cached (candidates, paths, id, "/debug");
  g_ptr_array_add (candidates, g_build_filename (g_get_user_cache_dir (), "debuginfod_client", hex, "debuginfo", NULL));
}

static gboolean
has_checksum (const PfoBinary *binary, guint32 checksum)
{
  size_t size = 0;
  const char *content = elf_rawfile (pfo_binary_get_elf (binary), &size);

  return content != NULL && crc32_z (0, (const Bytef *) content, size) == checksum;
}

/* `kind` is "executable" or "debuginfo". Only the build id goes to the servers, which DEBUGINFOD_URLS names. */
static PfoBinary *
download (const PfoSearchPaths *paths, const char *kind, const PfoBuildId *id)
{
  g_autofree char *hex = pfo_build_id_to_string (id);
  g_autofree char *path = NULL;
  g_autoptr (GSubprocess) process = NULL;
  g_autoptr (PfoBinary) binary = NULL;

  if (paths->debuginfod != NULL && id->length > 0 && !g_cancellable_is_cancelled (paths->cancellable))
    process = g_subprocess_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL,
                                paths->debuginfod, kind, hex, NULL);
  if (process == NULL)
    return NULL;
  if (!g_subprocess_communicate_utf8 (process, NULL, paths->cancellable, &path, NULL, NULL))
    g_subprocess_force_exit (process);
  else if (g_subprocess_get_successful (process))
    binary = pfo_binary_open (g_strchomp (path));
  return binary != NULL && pfo_build_id_equal (id, pfo_binary_get_build_id (binary)) ? g_steal_pointer (&binary) : NULL;
}

/* `recorded` is the path on the machine of the recording, which the binary may not have been found at. */
static void
attach_debug_file (PfoBinary *binary, const PfoSearchPaths *paths, const char *recorded)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);
  const PfoBuildId *id = pfo_binary_get_build_id (binary);
  PfoBinary *best = NULL;
  GElf_Word checksum = 0;
  const char *link = dwelf_elf_gnu_debuglink (pfo_binary_get_elf (binary), &checksum);

  if (pfo_binary_get_dwarf_elf (binary) != NULL)
    return;

  add_debug_by_id (candidates, paths, id);
  if (pfo_binary_get_path (binary) != NULL && (link != NULL || id->length > 0))
    {
      g_autofree char *folder = g_path_get_dirname (pfo_binary_get_path (binary));
      g_autofree char *recorded_folder = g_path_get_dirname (recorded);
      g_autofree char *base = g_path_get_basename (recorded);
      g_autofree char *name = link != NULL ? g_path_get_basename (link) : g_strconcat (base, ".debug", NULL);

      pfo_search_list_in_folders (candidates, paths, name);
      pfo_search_list_in_folders (candidates, paths, base);
      g_ptr_array_add (candidates, g_build_filename (folder, name, NULL));
      g_ptr_array_add (candidates, g_build_filename (folder, ".debug", name, NULL));
      g_ptr_array_add (candidates, g_build_filename (get_root (paths), DEBUG_ROOT, recorded_folder, name, NULL));
    }

  /* A file with symbols alone serves where none has DWARF. */
  for (guint i = 0; i < candidates->len && (best == NULL || pfo_binary_get_dwarf_elf (best) == NULL); i++)
    {
      g_autoptr (PfoBinary) debug = pfo_binary_open (candidates->pdata[i]);

      if (debug != NULL
          && (pfo_binary_get_dwarf_elf (debug) != NULL || pfo_elf_has_section (pfo_binary_get_elf (debug), ".symtab"))
          && (id->length > 0 ? pfo_build_id_equal (id, pfo_binary_get_build_id (debug))
                             : has_checksum (debug, checksum)))
        {
          pfo_binary_free (best);
          best = g_steal_pointer (&debug);
        }
    }
  if (best == NULL || pfo_binary_get_dwarf_elf (best) == NULL)
    {
      PfoBinary *downloaded = download (paths, "debuginfo", id);

      if (downloaded != NULL)
        {
          pfo_binary_free (best);
          best = downloaded;
        }
    }
  pfo_binary_set_debug_file (binary, best);
}

/* Takes `candidate`, and returns it if it is the recorded build. */
static PfoBinary *
check_candidate (PfoBinary *candidate, const PfoBuildId *id, PfoFound *found)
{
  g_autoptr (PfoBinary) binary = candidate;

  if (binary == NULL || !pfo_binary_has_code (binary))
    return NULL;
  if (id->length > 0 && !pfo_build_id_equal (id, pfo_binary_get_build_id (binary)))
    {
      *found = PFO_FOUND_OTHER_BUILD;
      return NULL;
    }
  *found = id->length > 0 ? PFO_FOUND_VERIFIED : PFO_FOUND_UNVERIFIED;
  return g_steal_pointer (&binary);
}

PfoBinary *
pfo_search_binary (const PfoSearchPaths *paths, const char *path, const PfoBuildId *id, PfoFound *found)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);
  gboolean is_vdso = g_str_equal (path, PFO_VDSO_NAME);
  PfoBinary *binary = NULL;

  *found = PFO_FOUND_NOTHING;
  if (is_vdso && (id->length > 0 || (paths->sysroot == NULL && paths->under_this_kernel)))
    binary = check_candidate (pfo_binary_open_vdso (), id, found);
  if (!is_vdso)
    {
      g_autofree char *base = g_path_get_basename (path);

      pfo_search_list_in_folders (candidates, paths, path);
      pfo_search_list_in_folders (candidates, paths, base);
      g_ptr_array_add (candidates, g_build_filename (get_root (paths), path, NULL));
      /* With a sysroot, this machine's own file serves only where its id proves that it is the same. */
      if (paths->sysroot != NULL && id->length > 0)
        g_ptr_array_add (candidates, g_strdup (path));
    }
  pfo_search_list_cached (candidates, paths, id, is_vdso ? "/vdso" : "/elf");
  pfo_search_list_cached (candidates, paths, id, "");

  for (guint i = 0; binary == NULL && i < candidates->len; i++)
    binary = check_candidate (pfo_binary_open (candidates->pdata[i]), id, found);
  if (binary == NULL && !is_vdso)
    binary = check_candidate (download (paths, "executable", id), id, found);
  if (binary == NULL)
    return NULL;
  attach_debug_file (binary, paths, path);
  return pfo_binary_share (binary);
}

static char *
load_regular_file (const char *path, gsize *length)
{
  char *content = NULL;

  if (g_file_test (path, G_FILE_TEST_IS_REGULAR))
    g_file_get_contents (path, &content, length, NULL);
  return content;
}

PfoSymbolTable *
pfo_search_jit_symbols (const PfoSearchPaths *paths, gint32 pid)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *name = g_strdup_printf ("perf-%d.map", pid);

  pfo_search_list_in_folders (candidates, paths, name);
  g_ptr_array_add (candidates, g_build_filename (get_root (paths), "tmp", name, NULL));
  for (guint i = 0; i < candidates->len; i++)
    {
      gsize length = 0;
      g_autofree char *text = load_regular_file (candidates->pdata[i], &length);

      if (text != NULL)
        return pfo_symbol_table_parse_jit_map (text, length);
    }
  return NULL;
}
