/* libFuzzer targets, chosen by PERFOLIO_FUZZ:
 *   the name of a reader  that reader alone, whatever its sniffing says; a folder's reader gets one damaged file
 *   any                   the whole importer, then the views of what it read
 *   archive               the same without views, from seeds that are archives and compressed files
 *   remarks-gcc, remarks-clang  a compiler's optimization record
 *   perfolio              the content of a study, behind valid compression, then its views
 * With PERFOLIO_FUZZ_SEEDS set, the program instead fills that folder with a subfolder of seeds for each target. */
#include <glib/gstdio.h>
#include <stdint.h>
#include <stdlib.h>
#include <zstd.h>

#include "import/pfo-sniff.h"
#include "import/remarks/pfo-remarks-private.h"
#include "present/pfo-view.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-pack.h"
#include "support/test-archives.h"
#include "support/test-files.h"
#include "support/test-reports.h"

#define MAX_SEED_BYTES 65536
#define SEED_ARRAY_CELLS 4
#define CELLS_KEY "cells"

int LLVMFuzzerInitialize (int *argc, char ***argv);
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

static const PfoReader *reader;
static void (*target) (GBytes *input);

/* For a folder's reader: a scratch copy of each fixture folder that it claims, file by file. */
typedef struct
{
  char *folder;
  char *path;
  GBytes *content;
} Member;

static GArray *members;

static GBytes *
load (const char *path)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);

  return g_file_load_bytes (file, NULL, NULL, NULL);
}

static void
store (const char *path, GBytes *bytes)
{
  gsize length;
  const char *data = g_bytes_get_data (bytes, &length);

  /* GLib 2.74 does not truncate a file that it writes in place. */
  g_unlink (path);
  g_assert_true (g_file_set_contents_full (path, length > 0 ? data : "", length, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static void
build_views (const PfoStudy *study)
{
  static const char *const names[] = { "functions", "loops",   "modules", "calls",
                                       "lines",     "threads", "compare", "findings" };

  for (guint i = 0; i < G_N_ELEMENTS (names) && study->runs->len <= 8; i++)
    {
      g_autoptr (PfoRequest) request = pfo_request_new (names[i]);
      g_autoptr (GError) error = NULL;
      g_autoptr (PfoView) view = pfo_view_build (NULL, study, request, NULL, &error);

      g_assert_true ((view == NULL) == (error != NULL));
    }
}

static void
fuzz_any (GBytes *input)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  if (pfo_study_open_bytes (study, input, "input", NULL, NULL))
    build_views (study);
}

static void
fuzz_archive (GBytes *input)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GError) error = NULL;
  gboolean opened = pfo_study_open_bytes (study, input, "input", NULL, &error);

  g_assert_true (opened == (error == NULL));
}

static void
read_remarks (GBytes *input, gboolean (*read) (GBytes *bytes, GArray *remarks))
{
  g_autoptr (GArray) remarks = g_array_new (FALSE, FALSE, sizeof (PfoRemark));

  g_array_set_clear_func (remarks, pfo_remark_clear);
  read (input, remarks);
}

static void
fuzz_gcc_remarks (GBytes *input)
{
  read_remarks (input, pfo_remarks_read_gcc);
}

static void
fuzz_clang_remarks (GBytes *input)
{
  read_remarks (input, pfo_remarks_read_clang);
}

static void
append_frame (GString *file, const void *content, gsize size)
{
  g_autofree char *frame = g_malloc (ZSTD_compressBound (size));

  g_string_append_len (file, frame, (gssize) ZSTD_compress (frame, ZSTD_compressBound (size), content, size, -5));
}

/* The input is the body of a study. Its long arrays are cut from the bytes under CELLS_KEY. */
static void
fuzz_study (GBytes *input)
{
  g_autoptr (GBytes) aligned = g_bytes_new (g_bytes_get_data (input, NULL), g_bytes_get_size (input));
  g_autoptr (GVariant) body = g_variant_ref_sink (g_variant_new_from_bytes (G_VARIANT_TYPE_VARDICT, aligned, FALSE));
  g_autoptr (GVariant) description = g_variant_lookup_value (body, PFO_KEY_OF_LONG_ARRAYS, G_VARIANT_TYPE ("a(yu)"));
  g_autoptr (GVariant) cells = g_variant_lookup_value (body, CELLS_KEY, G_VARIANT_TYPE_BYTESTRING);
  g_autoptr (PfoStudy) empty = pfo_study_new ();
  g_autoptr (GBytes) model = pfo_study_to_bytes (empty, PFO_SAVE_WITHOUT_SOURCES, NULL, NULL);
  GString *file = g_string_new_len (g_bytes_get_data (model, NULL), PFO_STUDY_FILE_HEADER_SIZE);

  append_frame (file, g_bytes_get_data (input, NULL), g_bytes_get_size (input));
  for (gsize i = 0, used = 0; cells != NULL && description != NULL && i < g_variant_n_children (description); i++)
    {
      guint32 n_cells;
      guchar type;
      gsize size;

      g_variant_get_child (description, i, "(yu)", &type, &n_cells);
      size = MIN ((gsize) n_cells * (type == 'u' ? 4 : 8), g_variant_get_size (cells) - used);
      if (size > 0)
        append_frame (file, (const char *) g_variant_get_data (cells) + used, size);
      used += size;
    }

  g_autoptr (GBytes) bytes = g_string_free_to_bytes (file);
  g_autoptr (PfoStudy) study = pfo_study_from_bytes (bytes, NULL, NULL);

  if (study != NULL)
    build_views (study);
}

static void
run_reader (GBytes *input, const char *folder)
{
  static const PfoImportOptions options;
  g_autoptr (PfoReport) report = pfo_report_new ();
  g_autoptr (PfoLines) lines = pfo_lines_new_for_bytes (input, NULL);
  g_autoptr (GError) error = NULL;
  PfoReading reading = { report, "input", folder, &options, NULL };
  gboolean read = folder != NULL               ? reader->read_folder (&reading, &error)
                  : reader->read_lines != NULL ? reader->read_lines (&reading, lines, &error)
                                               : reader->read_bytes (&reading, input, &error);

  g_assert_true (read == (error == NULL));
  if (read)
    pfo_report_freeze (report, NULL, NULL);
}

static void
fuzz_file (GBytes *input)
{
  /* Sniffing gives no reader an empty input. */
  if (g_bytes_get_size (input) > 0)
    run_reader (input, NULL);
}

/* The first byte picks the file that the rest replaces. */
static void
fuzz_folder (GBytes *input)
{
  gsize length;
  const guint8 *data = g_bytes_get_data (input, &length);

  if (length == 0)
    return;

  const Member *member = &g_array_index (members, Member, data[0] % members->len);
  g_autoptr (GBytes) content = g_bytes_new_from_bytes (input, 1, length - 1);

  store (member->path, content);
  run_reader (input, member->folder);
  store (member->path, member->content);
}

/* The outermost folder above a fixture that the reader claims, or NULL. */
static char *
find_claimed_folder (const PfoReader *claimer, const char *path)
{
  g_autofree char *root = test_fixture_path (".");

  for (const char *slash = path + strlen (root); (slash = strchr (slash + 1, '/')) != NULL;)
    {
      g_autofree char *folder = g_strndup (path, slash - path);

      if (claimer->claims_folder (folder))
        return g_steal_pointer (&folder);
    }
  return NULL;
}

static void
copy_members (const PfoReader *claimer)
{
  g_autoptr (GPtrArray) fixtures = test_list_fixtures ();

  members = g_array_new (FALSE, FALSE, sizeof (Member));
  for (guint i = 0; i < fixtures->len && members->len <= G_MAXUINT8; i++)
    {
      g_autofree char *folder = find_claimed_folder (claimer, fixtures->pdata[i]);

      if (folder != NULL)
        {
          Member member = { test_scratch_path (folder), test_scratch_path (fixtures->pdata[i]),
                            load (fixtures->pdata[i]) };

          store (member.path, member.content);
          g_array_append_val (members, member);
        }
    }
}

static void
add_seed (const char *seeds, const char *name, GBytes *content)
{
  g_autofree char *sum = g_compute_checksum_for_bytes (G_CHECKSUM_SHA1, content);
  g_autofree char *folder = g_build_filename (seeds, name, NULL);
  g_autofree char *path = g_build_filename (folder, sum, NULL);
  g_autoptr (GBytes) start = g_bytes_new_from_bytes (content, 0, MIN (g_bytes_get_size (content), MAX_SEED_BYTES));

  g_mkdir_with_parents (folder, 0700);
  store (path, start);
}

static void
add_study_seed (const char *seeds, GBytes *content)
{
  g_autoptr (PfoStudy) study = pfo_study_new ();

  if (!pfo_study_open_bytes (study, content, "input", NULL, NULL))
    return;

  g_autoptr (PfoArrayWriter) arrays = pfo_array_writer_new (SEED_ARRAY_CELLS);
  g_autoptr (GVariant) body = g_variant_ref_sink (pfo_study_pack (study, arrays));
  g_auto (GVariantDict) keys = G_VARIANT_DICT_INIT (body);
  g_autoptr (GString) frames = g_string_new (NULL);
  g_autofree char *cells = g_malloc (MAX_SEED_BYTES);
  gsize length;

  pfo_array_writer_append_to (arrays, frames, NULL, NULL);
  length = ZSTD_decompress (cells, MAX_SEED_BYTES, frames->str, frames->len);
  if (ZSTD_isError (length))
    return;
  g_variant_dict_insert_value (&keys, CELLS_KEY, g_variant_new_fixed_array (G_VARIANT_TYPE_BYTE, cells, length, 1));

  g_autoptr (GVariant) whole = g_variant_ref_sink (g_variant_dict_end (&keys));
  g_autoptr (GBytes) seed = g_variant_get_data_as_bytes (whole);

  add_seed (seeds, "perfolio", seed);
}

static void
add_file_seeds (const char *seeds, const char *path)
{
  g_autoptr (GBytes) content = pfo_load_decoded (path, NULL, NULL);
  gsize length = 0;
  const char *data = content != NULL ? g_bytes_get_data (content, &length) : NULL;
  const PfoReader *owner = length > 0 ? pfo_sniff (data, length, NULL) : NULL;

  if (length > 0 && (g_str_has_suffix (path, ".opt.yaml") || g_str_has_suffix (path, ".opt-record.json.gz")))
    add_seed (seeds, g_str_has_suffix (path, ".yaml") ? "remarks-clang" : "remarks-gcc", content);
  else if (owner != NULL)
    add_seed (seeds, owner->name, content);
  if (length > 0 && length < MAX_SEED_BYTES)
    {
      g_autoptr (GBytes) raw = load (path);

      add_seed (seeds, "any", raw);
      add_study_seed (seeds, content);
    }
}

static void
add_archive_seeds (const char *seeds)
{
  static const TestMember packed[] = {
    { "runs/link", .link = "old" }, { "runs/old", "main;a 1\n" }, { "../new", "main;a 2\n" }, { NULL }
  };
  static const char *const kinds[][2] = { { "zip" }, { "pax" }, { "gnutar", "gzip" }, { "ustar", "zstd" } };
  static const char *const filters[] = { "gzip", "zstd", "xz", "bzip2", "lz4" };

  for (guint i = 0; i < G_N_ELEMENTS (kinds) + G_N_ELEMENTS (filters); i++)
    {
      g_autoptr (GBytes) seed = i < G_N_ELEMENTS (kinds) ? test_pack (kinds[i][0], kinds[i][1], packed)
                                                         : test_pack ("raw", filters[i - G_N_ELEMENTS (kinds)],
                                                                      (const TestMember[]){ packed[1], { NULL } });

      add_seed (seeds, "archive", seed);
    }
}

/* From the fixtures, and from the files named on the command line. */
static void
write_seeds (const char *seeds, char **paths)
{
  g_autoptr (GPtrArray) fixtures = test_list_fixtures ();

  for (guint i = 0; i < fixtures->len; i++)
    add_file_seeds (seeds, fixtures->pdata[i]);
  for (; *paths != NULL; paths++)
    add_file_seeds (seeds, *paths);
  add_archive_seeds (seeds);
  for (const PfoReader *const *each = pfo_readers_get_all (); *each != NULL; each++)
    {
      if ((*each)->read_folder == NULL || (*each)->sniff != NULL)
        continue;
      copy_members (*each);
      for (guint i = 0; i < members->len; i++)
        {
          GByteArray *seed = g_bytes_unref_to_array (g_bytes_ref (g_array_index (members, Member, i).content));
          g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (g_byte_array_prepend (seed, &(guint8){ i }, 1));

          add_seed (seeds, (*each)->name, bytes);
        }
    }
}

/* A pool's idle threads cannot be joined, and the check at exit can take GLib's cache of one for a leak. */
static void
let_threads_end (void)
{
  g_thread_pool_set_max_unused_threads (0);
  g_usleep (G_USEC_PER_SEC / 4);
}

int
LLVMFuzzerInitialize (int *argc, char ***argv)
{
  static const struct
  {
    const char *name;
    void (*run) (GBytes *input);
  } others[] = {
    { "any", fuzz_any },
    { "archive", fuzz_archive },
    { "perfolio", fuzz_study },
    { "remarks-clang", fuzz_clang_remarks },
    { "remarks-gcc", fuzz_gcc_remarks },
  };
  const char *name = g_getenv ("PERFOLIO_FUZZ"), *seeds = g_getenv ("PERFOLIO_FUZZ_SEEDS");

  /* For the paths of fixtures, and to make warnings fatal. The arguments are libFuzzer's. */
  g_test_init (&(int){ 1 }, &(char **){ (char *[]){ **argv, NULL } }, NULL);
  if (seeds != NULL)
    {
      write_seeds (seeds, *argv + 1);
      exit (EXIT_SUCCESS);
    }
  for (guint i = 0; i < G_N_ELEMENTS (others); i++)
    if (g_strcmp0 (name, others[i].name) == 0)
      target = others[i].run;
  for (const PfoReader *const *each = pfo_readers_get_all (); *each != NULL; each++)
    if (g_strcmp0 (name, (*each)->name) == 0)
      {
        reader = *each;
        target = reader->sniff != NULL ? fuzz_file : fuzz_folder;
      }
  if (target == NULL)
    g_error ("PERFOLIO_FUZZ names no target");
  if (target == fuzz_folder)
    copy_members (reader);
  return atexit (let_threads_end);
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autoptr (GBytes) input = g_bytes_new (data, size);

  target (input);
  return 0;
}
