/* What runs share of their binaries, and files that change under a reader. */
#include <dlfcn.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>
#include <utime.h>

#include "binary/pfo-binary-cache.h"
#include "binary/pfo-binary-search.h"
#include "binary/pfo-debug-info.h"
#include "binary/pfo-disk-cache.h"
#include "binary/pfo-elf-symbols.h"
#include "binary/pfo-kernel-symbols.h"
#include "binary/pfo-mapping.h"
#include "binary/pfo-unwind.h"
#include "support/test-files.h"
#include "support/test-programs.h"

static PfoBinary *
find (const char *path)
{
  PfoFound found;

  return pfo_search_binary (&(PfoSearchPaths){ 0 }, path, &(PfoBuildId){ 0 }, &found);
}

static char *
copy_of (const char *path, const char *name)
{
  g_autofree char *content = NULL;
  gsize length;

  g_assert_true (g_file_get_contents (path, &content, &length, NULL));
  return test_scratch_file (name, content, (gssize) length);
}

static void
test_one_build_is_one_binary (void)
{
  g_autofree char *path = test_build_program ("gcc -g -Wl,--build-id", "kernels.c", "shared");
  g_autofree char *copy = path != NULL ? copy_of (path, "copy") : NULL;
  g_autofree char *stripped = path != NULL ? copy_of (path, "elsewhere/stripped") : NULL;

  if (path == NULL)
    return;
  g_free (test_try_command ("strip %s", stripped));

  PfoBinary *found[] = { find (path), find (copy), find (stripped), NULL };

  g_assert_true (found[0] == found[1]);
  g_assert_true (found[0] != found[2]);

  /* The first file is cut short in place: its symbols read as zeros, and the copy is opened in its stead. */
  g_assert_cmpint (truncate (path, 100), ==, 0);
  g_assert_cmpuint (pfo_symbol_table_get_size (pfo_binary_get_symbols (found[0])), ==, 0);
  g_assert_true (pfo_binary_was_overwritten (found[0]));
  found[3] = find (copy);
  g_assert_cmpuint (pfo_symbol_table_get_size (pfo_binary_get_symbols (found[3])), >, 0);
  for (gsize i = 0; i < G_N_ELEMENTS (found); i++)
    pfo_binary_cache_release (found[i]);
}

static void
count_frees (gpointer count)
{
  ++*(guint *) count;
}

static void
test_lifetime (void)
{
  guint first = 0, second = 0;
  PfoBinaryCacheHold *hold;

  g_assert_true (pfo_binary_cache_share ("key", &first, count_frees) == &first);
  g_assert_true (pfo_binary_cache_share ("key", &second, count_frees) == &first);
  g_assert_cmpuint (second, ==, 1);
  pfo_binary_cache_release (&first);

  hold = pfo_binary_cache_hold ();
  pfo_binary_cache_release (pfo_binary_cache_acquire ("key"));
  pfo_binary_cache_release (pfo_binary_cache_acquire ("key"));
  pfo_binary_cache_release (&first);
  g_assert_cmpuint (first, ==, 0);
  pfo_binary_cache_hold_free (hold);
  g_assert_cmpuint (first, ==, 1);
  g_assert_null (pfo_binary_cache_acquire ("key"));
}

static void
test_kernel_symbols_are_shared (void)
{
  g_autofree char *path = test_scratch_file ("kallsyms", "ffffffff81000000 T _text\n", -1);
  PfoKernelIdentity kernel = { .anchor = "_text", .anchor_address = 0xffffffff80000000, .kallsyms = path };
  const PfoKernelSymbols *symbols[3];
  PfoFound found;

  symbols[0] = pfo_kernel_symbols_find (&(PfoSearchPaths){ 0 }, &kernel, &found);
  symbols[1] = pfo_kernel_symbols_find (&(PfoSearchPaths){ 0 }, &kernel, &found);
  g_free (test_scratch_file ("kallsyms", "ffffffff81000000 T _text\nffffffff81000100 T more\n", -1));
  symbols[2] = pfo_kernel_symbols_find (&(PfoSearchPaths){ 0 }, &kernel, &found);
  g_assert_true (symbols[0] == symbols[1]);
  g_assert_cmphex (pfo_kernel_symbols_get_shift (symbols[0], &kernel), ==, 0x1000000);
  g_assert_cmpuint (pfo_symbol_table_get_size (symbols[2]->table), ==, 2);
  for (gsize i = 0; i < G_N_ELEMENTS (symbols); i++)
    pfo_binary_cache_release (symbols[i]);
}

static guint
count_running_symbols (void)
{
  struct utsname system;
  PfoFound found;

  g_assert_cmpint (uname (&system), ==, 0);

  PfoKernelIdentity kernel = { .release = system.release, .host = system.nodename };
  const PfoKernelSymbols *symbols = pfo_kernel_symbols_find (&(PfoSearchPaths){ 0 }, &kernel, &found);
  guint count = symbols != NULL ? pfo_symbol_table_get_size (symbols->table) : 0;

  pfo_binary_cache_release (symbols);
  return count;
}

static char *
dup_cache_folder (void)
{
  return g_build_filename (g_get_user_runtime_dir (), "perfolio-symbols", NULL);
}

/* The path of an entry of the disk cache, or NULL. */
static char *
find_entry (void)
{
  g_autofree char *folder = dup_cache_folder ();
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  const char *name = listing != NULL ? g_dir_read_name (listing) : NULL;

  return name != NULL ? g_build_filename (folder, name, NULL) : NULL;
}

static void
empty_disk_cache (void)
{
  for (char *path; (path = find_entry ()) != NULL; g_free (path))
    g_assert_cmpint (g_unlink (path), ==, 0);
}

static void
test_copy_of_running_kernel (void)
{
  empty_disk_cache ();

  guint count = count_running_symbols ();
  g_autofree char *path = find_entry ();
  g_autoptr (GVariant) copy =
      g_variant_ref_sink (g_variant_new_parsed ("(@t 0, @" PFO_SYMBOL_TABLE_PACKED " ([16], [32], [0], b'only'))"));
  GStatBuf status;

  if (count == 0)
    {
      g_assert_null (path);
      g_test_skip ("The kernel hides its symbols");
      return;
    }
  g_assert_cmpint (g_stat (path, &status), ==, 0);
  g_assert_cmpint (status.st_mode & 0077, ==, 0);
  g_assert_true (g_file_set_contents (path, g_variant_get_data (copy), (gssize) g_variant_get_size (copy), NULL));
  g_assert_cmpuint (count_running_symbols (), ==, 1);
  for (gsize kept = 0; kept < g_variant_get_size (copy); kept += 16)
    {
      g_assert_true (g_file_set_contents (path, g_variant_get_data (copy), (gssize) kept, NULL));
      g_assert_cmpuint (count_running_symbols (), >, 1);
    }
}

static gboolean
is_kept (const char *name)
{
  g_autoptr (GBytes) bytes = pfo_disk_cache_get (name);

  return bytes != NULL;
}

static void
test_least_recently_used_makes_room (void)
{
  const gsize third = PFO_DISK_CACHE_BYTES / 3;
  g_autofree char *content = g_malloc0 (2 * third);
  g_autofree char *folder = dup_cache_folder ();
  const char *const names[] = { "a", "b", "c" };

  empty_disk_cache ();
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    {
      g_autofree char *path = g_build_filename (folder, names[i], NULL);

      pfo_disk_cache_put (names[i], content, third);
      g_assert_cmpint (g_utime (path, &(struct utimbuf){ 0, (time_t) i + 1 }), ==, 0);
    }
  g_assert_true (is_kept ("a"));
  pfo_disk_cache_put ("d", content, 1);
  pfo_disk_cache_put ("too-large", content, 2 * third);
  g_assert_true (is_kept ("a") && is_kept ("c") && is_kept ("d"));
  g_assert_false (is_kept ("b") || is_kept ("too-large"));
}

/* The frame's size by the rule at `address`, on a stack whose every word points into the stack. */
static guint64
measure_frame (PfoUnwindTable *table, guint machine, guint64 address)
{
  const PfoUnwindRule *rule = pfo_unwind_table_lookup (table, address);
  PfoStep step;
  guint64 stack[512];
  PfoUnwindState state = { machine,
                           address,
                           .known = G_MAXUINT32,
                           .stack = (const guint8 *) stack,
                           .stack_start = 4096,
                           .stack_size = sizeof stack };

  for (gsize i = 0; i < G_N_ELEMENTS (stack); i++)
    stack[i] = 6000;
  for (gsize i = 0; i < PFO_MAX_REGISTERS; i++)
    state.values[i] = 4096;
  pfo_unwind_step (&(PfoUnwindState *){ &state }, &rule, &step, 1);
  return state.values[pfo_unwind_get_stack_register (machine)];
}

/* A table answers for a whole stretch of addresses from one of them, so it is compared with one that knows nothing. */
static void
test_rules_do_not_depend_on_order (void)
{
  Dl_info library;

  /* Any of its own texts leads to GLib, which is optimised code with many ways out of a function. */
  g_assert_true (dladdr (glib_check_version (1, 0, 0), &library));

  g_autoptr (PfoBinary) binary = pfo_binary_open (library.dli_fname);
  guint machine = pfo_binary_get_machine (binary), n_changes = 0;
  GElf_Shdr text;
  guint64 before = 0;

  if (!pfo_unwind_supports (machine))
    {
      g_test_skip ("Stacks of this architecture are not unwound");
      return;
    }
  g_assert_nonnull (pfo_elf_find_section (pfo_binary_get_elf (binary), ".text", &text));

  guint64 start = text.sh_addr + text.sh_size / 2, size = 10000;
  g_autoptr (PfoUnwindTable) table = pfo_unwind_table_new (binary);

  for (guint64 i = 0; i < size; i++)
    pfo_unwind_table_lookup (table, start + g_test_rand_int_range (0, (gint32) size));
  for (guint64 address = start; address < start + size; address++)
    {
      g_autoptr (PfoUnwindTable) fresh = pfo_unwind_table_new (binary);
      guint64 expected = measure_frame (fresh, machine, address);

      g_assert_cmpuint (measure_frame (table, machine, address), ==, expected);
      n_changes += expected != before;
      before = expected;
    }
  g_assert_cmpuint (n_changes, >, 4);
}

static char *
describe_functions (const char *path)
{
  g_autoptr (PfoBinary) binary = pfo_binary_open (path);
  const PfoSymbolTable *symbols = pfo_binary_get_symbols (binary);
  GString *text = g_string_new (NULL);
  PfoFunctionSource source;

  pfo_binary_unpack_debug_info (binary, G_MAXUINT64);
  for (guint i = 0; i < pfo_symbol_table_get_size (symbols); i++)
    if (pfo_debug_info_describe (pfo_binary_get_debug_info (binary), pfo_symbol_table_get (symbols, i), &source))
      g_string_append_printf (text, "%s:%u-%u\n", source.file, source.line, source.last_line);
  return g_string_free (text, FALSE);
}

/* GCC lists its units in .debug_aranges, and Clang does not. */
static void
test_listed_and_unlisted_units (void)
{
  g_autofree char *source = test_scratch_file ("extra.c", "int extra (int n) { return n + 1; }\n", -1);
  g_autofree char *object = test_build_program ("clang -O2 -g -c", "kernels.c", "kernels.o");
  g_autofree char *mixed = test_scratch_path ("mixed"), *unlisted = test_scratch_path ("unlisted");

  if (object == NULL)
    return;

  g_autofree char *linked = test_try_command ("gcc -g \"%s\" \"%s\" -o \"%s\"", source, object, mixed);
  g_autofree char *copied = test_try_command ("objcopy -R .debug_aranges \"%s\" \"%s\"", mixed, unlisted);

  g_assert_true (linked != NULL && copied != NULL);

  g_autofree char *expected = describe_functions (unlisted);
  g_autofree char *got = describe_functions (mixed);

  g_assert_nonnull (strstr (got, "kernels.c:"));
  g_assert_nonnull (strstr (got, "extra.c:1-1"));
  g_assert_cmpstr (got, ==, expected);
}

static void
test_compressed_dwarf (void)
{
  g_autofree char *plain = test_build_program ("gcc -O2 -g3", "kernels.c", "plain");
  g_autofree char *packed = test_build_program ("gcc -O2 -g3 -gz", "kernels.c", "packed");

  if (plain == NULL || packed == NULL)
    return;

  g_autofree char *expected = describe_functions (plain);
  g_autofree char *got = describe_functions (packed);

  g_assert_nonnull (strstr (expected, "kernels.c:"));
  g_assert_cmpstr (got, ==, expected);
}

static void
test_damaged_copy_of_dwarf (void)
{
  g_autoptr (GString) source = g_string_new ("int main (void) { return 0; }\n");

  empty_disk_cache ();
  for (guint i = 0; i < 20000; i++)
    g_string_append_printf (source, "struct s%u { int a, b; } v%u;\n", i, i);

  g_autofree char *path = test_scratch_file ("many-types.c", source->str, -1);
  g_autofree char *program = g_strconcat (path, ".out", NULL);
  g_autofree char *output = test_try_command ("gcc -g -gz -Wl,--build-id %s -o %s", path, program);

  if (output == NULL)
    {
      g_test_skip ("gcc cannot build with compressed debug information");
      return;
    }

  g_autofree char *unpacked = describe_functions (program);
  g_autofree char *entry = find_entry ();
  g_autofree char *from_copy = describe_functions (program);
  g_autofree char *content = NULL;
  gsize length;

  g_assert_nonnull (strstr (unpacked, "many-types.c:1"));
  g_assert_cmpstr (from_copy, ==, unpacked);
  g_assert_true (g_file_get_contents (entry, &content, &length, NULL));
  g_assert_true (g_file_set_contents (entry, memset (content, 0, length), (gssize) length, NULL));

  g_autofree char *after_damage = describe_functions (program);

  g_assert_cmpstr (after_damage, ==, unpacked);
}

static void
test_shrinking_file (gconstpointer size)
{
  g_autofree char *content = g_strnfill (300000, 'x');
  g_autofree char *path = test_scratch_file ("shrinking", content, -1);
  g_autoptr (GBytes) bytes = pfo_map_path (path, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (pfo_map_check (bytes, NULL));
  g_assert_cmpint (truncate (path, GPOINTER_TO_INT (size)), ==, 0);
  g_assert_cmpint (((const char *) g_bytes_get_data (bytes, NULL))[299999], ==, 0);
  g_assert_false (pfo_map_check (bytes, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_PARTIAL_INPUT);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_autofree char *runtime = test_scratch_path ("runtime");

  g_setenv ("XDG_RUNTIME_DIR", runtime, TRUE);
  g_test_add_func ("/binary-cache/one-build-is-one-binary", test_one_build_is_one_binary);
  g_test_add_func ("/binary-cache/lifetime", test_lifetime);
  g_test_add_func ("/binary-cache/kernel-symbols", test_kernel_symbols_are_shared);
  g_test_add_func ("/binary-cache/copy-of-running-kernel", test_copy_of_running_kernel);
  g_test_add_func ("/binary-cache/rules-in-any-order", test_rules_do_not_depend_on_order);
  g_test_add_func ("/binary-cache/listed-and-unlisted-units", test_listed_and_unlisted_units);
  g_test_add_func ("/binary-cache/compressed-dwarf", test_compressed_dwarf);
  g_test_add_func ("/binary-cache/damaged-copy-of-dwarf", test_damaged_copy_of_dwarf);
  g_test_add_func ("/binary-cache/making-room", test_least_recently_used_makes_room);
  g_test_add_data_func ("/binary-cache/shrinking-file/by-pages", GINT_TO_POINTER (10), test_shrinking_file);
  g_test_add_data_func ("/binary-cache/shrinking-file/by-a-byte", GINT_TO_POINTER (299999), test_shrinking_file);
  return g_test_run ();
}
