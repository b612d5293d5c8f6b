#include "study/pfo-study-open.h"

#include <gio/gunixinputstream.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

#include "import/pfo-archive.h"
#include "import/pfo-foreign.h"
#include "import/pfo-import.h"
#include "model/pfo-limits.h"
#include "source/pfo-run-sources.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-ranks.h"

static PfoImportOptions
import_options (const PfoStudy *study)
{
  return (PfoImportOptions){ .sysroot = study->sysroot,
                             .symbol_folders = (const char *const *) study->symbol_folders,
                             .allow_network = study->allow_network };
}

/* Counters from `perf stat`. */

typedef struct
{
  PfoRun *profiled;
  PfoRun *counted;
} Pair;

static void
pair_free (gpointer data)
{
  Pair *pair = data;

  pfo_run_unref (pair->profiled);
  pfo_run_unref (pair->counted);
  g_free (pair);
}

static PfoRun *
copy_with_counters (const PfoRun *profiled, const PfoRun *counted, GError **error)
{
  g_autoptr (PfoRun) run = pfo_run_derive (profiled, PFO_DERIVE_STACKS | PFO_DERIVE_COSTS);

  for (guint i = 0; i < counted->counters->len; i++)
    {
      const PfoCounter *counter = &g_array_index (counted->counters, PfoCounter, i);

      pfo_run_add_counter (run, counter->event, counter->count);
    }
  for (guint i = 0; i < counted->facts->len; i++)
    {
      const PfoFact *fact = &g_array_index (counted->facts, PfoFact, i);

      if (pfo_run_get_fact (run, fact->key) == NULL)
        pfo_run_set_fact (run, fact->key, fact->value);
    }
  if (isnan (run->elapsed))
    run->elapsed = counted->elapsed;
  return pfo_run_freeze (run, NULL, error) ? g_steal_pointer (&run) : NULL;
}

static PfoRun *
detail_with_counters (const PfoRun *run, PfoDetail detail, gpointer data, const PfoJob *job, GError **error)
{
  const Pair *pair = data;
  g_autoptr (PfoRun) detailed = pfo_run_get_detailed (pair->profiled, detail, job, error);

  if (detailed == NULL)
    return NULL;
  return detailed == pair->profiled ? pfo_run_ref (run) : copy_with_counters (detailed, pair->counted, error);
}

/* Adds a repeat, unless it and an earlier one are the profile and the counters of one execution. */
static gboolean
add_repeat (PfoStudy *study, PfoStudyRun *run, const PfoRun *repeat, GError **error)
{
  for (guint i = 0; i < run->repeats->len; i++)
    {
      const PfoRun *held = pfo_study_run_repeat (run, i);
      const PfoRun *profiled = repeat->profiles->len > 0 ? repeat : held;
      const PfoRun *counted = repeat->profiles->len > 0 ? held : repeat;

      if (profiled->profiles->len == 0 || counted->profiles->len > 0)
        continue;
      if (profiled == held && held->counters->len > 0 && i + 1 < run->repeats->len)
        continue;

      g_autoptr (PfoRun) joined = copy_with_counters (profiled, counted, error);

      if (joined == NULL)
        return FALSE;

      Pair *pair = g_new (Pair, 1);

      *pair = (Pair){ pfo_run_ref (profiled), pfo_run_ref (counted) };
      pfo_run_set_detail_func (joined, detail_with_counters, pair, pair_free);
      pfo_study_replace_repeat (study, held, joined);
      return TRUE;
    }
  g_ptr_array_add (run->repeats, pfo_run_ref (repeat));
  return TRUE;
}

/* Joining what was read to the study. Everything is read into a study of its own first, so a failure changes nothing.
 */

static gboolean
check_run_count (const PfoStudy *study, const PfoStudy *read, const char *label, GError **error)
{
  g_autoptr (GPtrArray) held = pfo_study_list_repeats (study);
  g_autoptr (GPtrArray) arriving = pfo_study_list_repeats (read);

  if (held->len + arriving->len <= PFO_LIMIT_RUNS)
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_LIMIT, _ ("%s: There are more runs than the limit of %d"), label,
               PFO_LIMIT_RUNS);
  return FALSE;
}

static gboolean
join (PfoStudy *study, PfoStudy *read, const char *label, const char *name, GError **error)
{
  gboolean several = read->runs->len > 1;

  if (!check_run_count (study, read, label, error))
    return FALSE;
  for (guint i = 0; name != NULL && i < read->runs->len; i++)
    {
      PfoStudyRun *run = pfo_study_run (read, i);
      g_autofree char *full = several ? g_strconcat (name, "/", run->name, NULL) : g_strdup (name);

      g_free (run->name);
      run->name = g_utf8_make_valid (full, -1);
      run->named = TRUE;
      g_clear_pointer (&run->input, g_free);
    }
  for (guint i = read->runs->len; name != NULL && i-- > 0;)
    {
      const PfoStudyRun *run = pfo_study_run (read, i);
      guint index = pfo_study_find_run (study, run->name);

      if (index == PFO_NONE)
        continue;
      if (!pfo_study_run (study, index)->named)
        {
          /* The user's name goes before one that came from a file, which is worked out again. */
          if (pfo_study_run (study, index)->input != NULL)
            pfo_study_run (study, index)->name[0] = '\0';
          continue;
        }
      for (guint repeat = 0; repeat < run->repeats->len; repeat++)
        if (!add_repeat (study, pfo_study_run (study, index), pfo_study_run_repeat (run, repeat), error))
          return FALSE;
      g_ptr_array_remove_index (read->runs, i);
    }
  pfo_study_append (study, read);
  return TRUE;
}

static PfoStudy *
study_of_report (const PfoReport *report, const char *label)
{
  PfoStudy *study = pfo_study_new ();
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree char *shown = g_path_get_basename (label);

  for (guint i = 0; i < report->runs->len; i++)
    {
      const PfoRun *repeat = g_ptr_array_index (report->runs, i);
      PfoStudyRun *run = repeat->name != NULL ? g_hash_table_lookup (by_name, repeat->name) : NULL;

      if (run != NULL)
        {
          g_ptr_array_add (run->repeats, pfo_run_ref (repeat));
          continue;
        }

      g_autofree char *place = g_strdup_printf ("%u", i);

      run = pfo_study_add_run (study, place, repeat);
      run->input = g_strdup (label);
      if (repeat->name != NULL)
        g_hash_table_insert (by_name, (gpointer) repeat->name, run);
    }
  for (guint i = 0; study->runs->len > 1 && i < study->runs->len; i++)
    pfo_study_run (study, i)->own_name = g_strdup (pfo_study_run_repeat (pfo_study_run (study, i), 0)->name);
  pfo_study_settle_names (study);
  for (guint i = 0; i < report->warnings->len; i++)
    pfo_study_warn (study, shown, g_ptr_array_index (report->warnings, i));
  return study;
}

/* Reading. */

typedef struct
{
  const PfoImportOptions *options;
  const PfoJob *job;
  /* Within an archive: */
  const PfoArchive *archive;
  const char *archive_label;
  const char *archive_origin; /* or NULL */
} Opening;

typedef struct
{
  const char *path;  /* or NULL */
  const char *label; /* names its runs */
  const char *shown; /* names it in errors */
} Input;

static PfoStudy *read_path (const Opening *opening, const char *path, GError **error);

/* What stands for a path in names: a member of an archive lies below the archive, not in a temporary folder. */
static char *
dup_label (const Opening *opening, const char *path)
{
  if (opening->archive == NULL)
    return g_canonicalize_filename (path, NULL);
  return g_strconcat (opening->archive_label, path + strlen (opening->archive->folder), NULL);
}

static char *
dup_shown (const Opening *opening, const char *path)
{
  if (opening->archive == NULL)
    return g_filename_display_name (path);

  g_autofree char *name = g_path_get_basename (opening->archive_label);
  g_autofree char *member = g_strconcat (name, path + strlen (opening->archive->folder), NULL);

  return g_filename_display_name (member);
}

static PfoStudy *
name_error (const char *shown, GError **error)
{
  if (error != NULL && !g_error_matches (*error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_prefix_error (error, "%s: ", shown);
  return NULL;
}

static PfoStudy *
read_report (const Opening *opening, const Input *input, PfoSource *source, GError **error)
{
  g_autoptr (PfoReport) report =
      pfo_import_source (source, input->path, input->shown, opening->options, opening->job, error);
  const char *origin = opening->archive != NULL ? opening->archive_origin : input->path != NULL ? input->label : NULL;

  if (report == NULL)
    return NULL;

  /* No one else has these runs yet. */
  for (guint i = 0; i < report->runs->len; i++)
    {
      PfoRun *run = g_ptr_array_index (report->runs, i);

      run->origin = pfo_run_intern (run, origin, -1);
      pfo_run_take_sources (run, opening->job);
    }
  return study_of_report (report, input->label);
}

/* An archive often holds one folder, with everything in that. */
static char *
find_content (const char *folder)
{
  char *content = g_strdup (folder);

  while (!pfo_import_is_report_folder (content))
    {
      g_autoptr (GDir) dir = g_dir_open (content, 0, NULL);
      g_autofree char *only = NULL;
      guint n_entries = 0;

      for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
        if (*name != '.' && !g_str_equal (name, "__MACOSX") && n_entries++ == 0)
          only = g_build_filename (content, name, NULL);
      if (n_entries != 1)
        break;
      g_free (content);
      content = g_steal_pointer (&only);
    }
  return content;
}

static PfoStudy *
read_archive (const Opening *outer, const Input *input, PfoSource *source, GError **error)
{
  if (outer->archive != NULL)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNSUPPORTED,
                           _ ("An archive within an archive is not opened; unpack the outer one"));
      return name_error (input->shown, error);
    }

  g_autoptr (PfoArchive) archive = pfo_archive_unpack (source, outer->job, error);

  if (archive == NULL)
    return name_error (input->shown, error);

  Opening opening = { outer->options, outer->job, archive, input->label, input->path != NULL ? input->label : NULL };
  g_autofree char *content = find_content (archive->folder);
  PfoStudy *study = read_path (&opening, content, error);

  if (study != NULL && archive->n_left_out > 0)
    {
      g_autofree char *shown = g_filename_display_basename (input->label);
      g_autofree char *warning = g_strdup_printf (
          ngettext ("%u member was left out: it is no plain file, or its name is taken or leads out of the archive.",
                    "%u members were left out: they are no plain files, or their names are taken or lead out of the "
                    "archive.",
                    archive->n_left_out),
          archive->n_left_out);

      pfo_study_warn (study, shown, warning);
    }
  return study;
}

static PfoStudy *
read_source (const Opening *opening, const Input *input, PfoSource *source, GError **error)
{
  gsize length;
  const char *head = pfo_source_peek (source, PFO_ARCHIVE_HEAD_BYTES, &length, error);

  if (head == NULL)
    return name_error (input->shown, error);
  if (pfo_archive_sniff (head, length))
    return read_archive (opening, input, source, error);
  if (!pfo_study_file_sniff (head, length))
    return read_report (opening, input, source, error);

  g_autoptr (GBytes) bytes = pfo_source_read_all (source, error);
  PfoStudy *study = bytes != NULL ? pfo_study_from_bytes (bytes, opening->job, error) : NULL;

  return study != NULL ? study : name_error (input->shown, error);
}

/* A file, or a folder that is one report. */
static PfoStudy *
read_one (const Opening *opening, const char *path, GError **error)
{
  g_autofree char *label = dup_label (opening, path);
  g_autofree char *shown = dup_shown (opening, path);
  g_autoptr (PfoSource) source = NULL;
  Input input = { path, label, shown };

  if (!g_file_test (path, G_FILE_TEST_IS_DIR) && (source = pfo_source_new_for_path (path, opening->job, error)) == NULL)
    return name_error (shown, error);

  PfoStudy *study =
      source != NULL ? read_source (opening, &input, source, error) : read_report (opening, &input, NULL, error);

  if (study != NULL && opening->archive == NULL)
    g_ptr_array_add (study->inputs, g_steal_pointer (&label));
  return study;
}

static PfoStudy *
read_folder (const Opening *opening, const char *path, GError **error)
{
  g_auto (GStrv) paths = pfo_import_list_folder (path, error);
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autofree char *shown = dup_shown (opening, path);
  const PfoJob *job = opening->job;
  PfoJob quiet_job = { .cancellable = job != NULL ? job->cancellable : NULL };
  Opening quiet = *opening;

  if (paths == NULL)
    return NULL;
  quiet.job = &quiet_job;
  for (guint i = 0, n_paths = g_strv_length (paths); i < n_paths; i++)
    {
      g_autoptr (GError) failure = NULL;

      if (!pfo_job_report (job, (double) i / n_paths, _ ("Reading"), error))
        return NULL;

      g_autoptr (PfoStudy) one = read_one (&quiet, paths[i], &failure);

      /* One stray file must not keep the others from opening. */
      if (one == NULL)
        g_ptr_array_add (study->warnings, g_utf8_make_valid (failure->message, -1));
      else if (!join (study, one, shown, NULL, error))
        return NULL;
    }
  if (!pfo_job_check (job, error) || !pfo_study_merge_ranks (study, job, error))
    return NULL;
  if (study->runs->len > 0)
    return g_steal_pointer (&study);
  if (!pfo_foreign_check_folder (path, error))
    return name_error (shown, error);
  g_set_error (error, PFO_ERROR, PFO_ERROR_UNKNOWN_FORMAT,
               opening->archive != NULL ? _ ("%s: The archive holds no report that Perfolio can read")
                                        : _ ("%s: The folder holds no report that Perfolio can read"),
               shown);
  return NULL;
}

static PfoStudy *
read_path (const Opening *opening, const char *path, GError **error)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR) && !pfo_import_is_report_folder (path)
             ? read_folder (opening, path, error)
             : read_one (opening, path, error);
}

gboolean
pfo_study_open_path (PfoStudy *study, const char *path, const char *name, const PfoJob *job, GError **error)
{
  PfoImportOptions options = import_options (study);
  g_autoptr (PfoStudy) read = read_path (&(Opening){ &options, job }, path, error);

  return read != NULL && join (study, read, path, name, error);
}

gboolean
pfo_study_open_bytes (PfoStudy *study, GBytes *bytes, const char *label, const PfoJob *job, GError **error)
{
  PfoImportOptions options = import_options (study);
  g_autoptr (PfoSource) source = pfo_source_new_for_bytes (bytes, job);
  g_autoptr (PfoStudy) read = read_source (&(Opening){ &options, job }, &(Input){ NULL, label, label }, source, error);

  return read != NULL && join (study, read, label, NULL, error);
}

static gboolean
open_standard_input (PfoStudy *study, const char *name, const PfoJob *job, GError **error)
{
  PfoImportOptions options = import_options (study);
  g_autoptr (GInputStream) stream = g_unix_input_stream_new (STDIN_FILENO, FALSE);
  g_autoptr (PfoSource) source = pfo_source_new (stream, 0, job);
  g_autoptr (PfoStudy) read =
      read_source (&(Opening){ &options, job }, &(Input){ NULL, "stdin", _ ("standard input") }, source, error);

  if (read == NULL)
    return FALSE;
  /* The shell may have opened a file for it. */
  g_ptr_array_add (read->inputs, g_strdup ("/dev/stdin"));
  return join (study, read, "-", name, error);
}

gboolean
pfo_study_open (PfoStudy *study, const char *input, const PfoJob *job, GError **error)
{
  const char *equals = strchr (input, '=');
  gboolean named = equals != NULL && equals != input && !g_file_test (input, G_FILE_TEST_EXISTS);
  g_autofree char *name = named ? g_strndup (input, (gsize) (equals - input)) : NULL;
  const char *path = named ? equals + 1 : input;

  return g_str_equal (path, "-") ? open_standard_input (study, name, job, error)
                                 : pfo_study_open_path (study, path, name, job, error);
}

/* The first of `fresh` that goes by the name of `old` in its report, taken out of the array. */
static PfoRun *
take_successor (GPtrArray *fresh, const PfoRun *old)
{
  for (guint i = 0; i < fresh->len; i++)
    if (g_strcmp0 (((const PfoRun *) g_ptr_array_index (fresh, i))->name, old->name) == 0)
      return g_ptr_array_steal_index (fresh, i);
  return NULL;
}

gboolean
pfo_study_reload (PfoStudy *study, const char *path, const PfoJob *job, GError **error)
{
  PfoImportOptions options = import_options (study);
  g_autoptr (PfoStudy) read = read_one (&(Opening){ &options, job }, path, error);

  if (read == NULL)
    return FALSE;

  g_autofree char *origin = g_canonicalize_filename (path, NULL);
  g_autofree char *shown = g_filename_display_basename (origin);
  g_autofree char *prefix = g_strconcat (shown, ": ", NULL);
  g_autoptr (GPtrArray) fresh = pfo_study_list_repeats (read);
  g_autoptr (GPtrArray) held = pfo_study_list_repeats (study);

  for (guint i = study->warnings->len; i-- > 0;)
    if (g_str_has_prefix (g_ptr_array_index (study->warnings, i), prefix))
      g_ptr_array_remove_index (study->warnings, i);
  g_ptr_array_extend (study->warnings, read->warnings, (GCopyFunc) (void (*) (void)) g_strdup, NULL);

  for (guint i = 0; i < held->len; i++)
    {
      const PfoRun *old = g_ptr_array_index (held, i);

      if (g_strcmp0 (old->origin, origin) != 0)
        continue;

      g_autoptr (PfoRun) run = take_successor (fresh, old);

      if (run == NULL)
        {
          pfo_study_warn (study, shown, _ ("A run is no longer in the report, and is kept as it was."));
          continue;
        }
      pfo_study_replace_repeat (study, old, run);
    }
  return TRUE;
}
