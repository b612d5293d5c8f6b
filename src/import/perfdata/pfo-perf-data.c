/* perf.data as a file, a pipe or the folder of `perf record --threads`; and perf script for what we cannot read. */
#include "import/perfdata/pfo-perf-data.h"

#include "binary/pfo-mapping.h"
#include "import/perfdata/pfo-perf-chunks.h"
#include "import/perfdata/pfo-perf-recording.h"

#include <glib/gi18n.h>

static int
sniff (const PfoHead *head)
{
  static const char *const magics[] = { PFO_PERF_MAGIC, PFO_PERF_MAGIC_SWAPPED, PFO_PERF_MAGIC_OLD };

  for (gsize i = 0; i < G_N_ELEMENTS (magics); i++)
    if (head->length >= PFO_PERF_MAGIC_LENGTH && memcmp (head->data, magics[i], PFO_PERF_MAGIC_LENGTH) == 0)
      return PFO_SCORE_CERTAIN;
  return PFO_SCORE_NONE;
}

static GSubprocess *
start_perf_script (const PfoReading *reading, const char *perf)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
  g_autofree char *path = g_canonicalize_filename (reading->path, NULL);
  const char *sysroot = reading->options->sysroot;

  if (!reading->options->allow_network)
    g_subprocess_launcher_setenv (launcher, "DEBUGINFOD_URLS", "", TRUE);
  /* A trace becomes one sample, with its stack, for each 100 microseconds. */
  return g_subprocess_launcher_spawn (launcher, NULL, perf, "script", "--no-inline", "--itrace=i100usg", "-i", path,
                                      sysroot != NULL ? "--symfs" : NULL, sysroot, NULL);
}

static gboolean
read_through_perf (PfoReading *reading, const char *feature, GError **error)
{
  g_autofree char *perf = reading->path != NULL ? g_find_program_in_path ("perf") : NULL;
  g_autoptr (GSubprocess) process = perf != NULL ? start_perf_script (reading, perf) : NULL;
  g_autoptr (PfoReport) report = NULL;

  if (process != NULL)
    {
      report = pfo_import_stream (g_subprocess_get_stdout_pipe (process), "perf script", reading->options, reading->job,
                                  NULL);
      if (report == NULL)
        g_subprocess_force_exit (process);
      g_subprocess_wait (process, NULL, NULL);
    }
  if (!pfo_job_check (reading->job, error))
    return FALSE;
  if (report == NULL)
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_UNSUPPORTED,
                   process != NULL ? _ ("This recording uses %s, which only perf can read, and the installed perf "
                                        "failed to. Run “perf script” where it was recorded, and open its output")
                                   : _ ("This recording uses %s, which only perf can read. Install perf and open the "
                                        "file itself, or open the output of “perf script”"),
                   feature);
      return FALSE;
    }

  pfo_report_warn (reading->report,
                   _ ("This recording uses %s, so it was read through “perf script”, without lines and loops."),
                   feature);
  if (!g_subprocess_get_successful (process))
    pfo_report_warn (reading->report, _ ("“perf script” failed before the end; the samples that it gave are shown."));
  for (guint i = 0; i < report->warnings->len; i++)
    pfo_report_warn (reading->report, "%s", (const char *) report->warnings->pdata[i]);
  for (guint i = 0; i < report->runs->len; i++)
    g_ptr_array_add (reading->report->runs, pfo_run_ref (report->runs->pdata[i]));
  return TRUE;
}

static GBytes *
map_file (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? pfo_map_path (path, NULL) : NULL;
}

/* Each thread of perf writes its samples to a file of its own: data.0, data.1, … */
static void
add_other_parts (GArray *parts, GPtrArray *mappings, const char *path)
{
  for (guint number = 0;; number++)
    {
      g_autofree char *name = g_strdup_printf ("%s.%u", path, number);
      GBytes *bytes = map_file (name);
      PfoPerfPart part = { 0 };

      if (bytes == NULL)
        return;
      part.fd = pfo_map_get_fd (bytes);
      part.data = g_bytes_get_data (bytes, &part.size);
      g_ptr_array_add (mappings, bytes);
      g_array_append_val (parts, part);
    }
}

/* `perf record --kcore` makes a folder of the file "data" and of what the kernel said of itself. */
static char *
find_kallsyms (const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *base = g_path_get_basename (path);

  return g_str_equal (base, "data") ? g_build_filename (folder, "kcore_dir", "kallsyms", NULL) : NULL;
}

/* Adds to `mappings` the other files that it reads. */
static gboolean
read_parts (PfoReading *reading, const char *path, GBytes *bytes, GPtrArray *mappings, GError **error)
{
  g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (PfoPerfPart));
  g_auto (PfoPerfFile) header = { 0 };
  gsize size;
  const guint8 *file = g_bytes_get_data (bytes, &size);

  if (!pfo_perf_file_init (&header, file, size, error))
    return FALSE;
  g_array_append_vals (
      parts, &(PfoPerfPart){ file + header.data_offset, header.data_size, header.data_offset, pfo_map_get_fd (bytes) },
      1);
  if (path != NULL)
    header.kallsyms = find_kallsyms (path);
  if (header.is_in_parts && path != NULL)
    add_other_parts (parts, mappings, path);
  if (header.is_in_parts && parts->len == 1)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                           _ ("This is one file of a recording made with --threads. Open its whole folder"));
      return FALSE;
    }
  return pfo_perf_recording_read (reading, &header, parts, error);
}

/* `path` is the file that `bytes` holds, or NULL. */
static gboolean
read_natively (PfoReading *reading, const char *path, GBytes *bytes, GError **error)
{
  g_autoptr (GPtrArray) mappings = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  /* Pages are given back as they are read, which is safe only with a mapping known to be of a file. */
  GBytes *mapping = path != NULL ? map_file (path) : NULL;
  gboolean read;

  if (mapping != NULL)
    g_ptr_array_add (mappings, mapping);
  read = read_parts (reading, path, mapping != NULL ? mapping : bytes, mappings, error);
  for (guint i = 0; i < mappings->len; i++)
    read &= pfo_map_check (mappings->pdata[i], error);
  return read;
}

static gboolean
read_file (PfoReading *reading, const char *path, GBytes *bytes, GError **error)
{
  g_autoptr (GError) failure = NULL;

  if (read_natively (reading, path, bytes, &failure))
    return TRUE;
  if (g_error_matches (failure, PFO_ERROR, PFO_ERROR_UNSUPPORTED))
    return read_through_perf (reading, failure->message, error);
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gboolean
read_bytes (PfoReading *reading, GBytes *bytes, GError **error)
{
  return read_file (reading, reading->path, bytes, error);
}

static GBytes *
map_folder_head (const char *folder)
{
  g_autofree char *path = g_build_filename (folder, "data", NULL);
  g_autoptr (GBytes) bytes = map_file (path);
  PfoHead head = { 0 };

  if (bytes != NULL)
    head.data = g_bytes_get_data (bytes, &head.length);
  return sniff (&head) != PFO_SCORE_NONE ? g_steal_pointer (&bytes) : NULL;
}

static gboolean
claims_folder (const char *folder)
{
  g_autofree char *first_part = g_build_filename (folder, "data.0", NULL);
  g_autofree char *kcore = g_build_filename (folder, "kcore_dir", NULL);
  g_autoptr (GBytes) head = map_folder_head (folder);

  return head != NULL && (g_file_test (first_part, G_FILE_TEST_EXISTS) || g_file_test (kcore, G_FILE_TEST_EXISTS));
}

static gboolean
read_folder (PfoReading *reading, GError **error)
{
  g_autofree char *path = g_build_filename (reading->path, "data", NULL);
  g_autoptr (GBytes) head = map_folder_head (reading->path);

  if (head != NULL)
    return read_file (reading, path, head, error);
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("The file “data” of this recording cannot be read"));
  return FALSE;
}

const PfoReader pfo_perf_data_reader = {
  .name = "perf-data",
  .sniff = sniff,
  .read_bytes = read_bytes,
  .claims_folder = claims_folder,
  .read_folder = read_folder,
};
