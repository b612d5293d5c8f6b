#include "config.h"

#include "cli/pfo-cli.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "cli/pfo-cli-query.h"
#include "record/pfo-record.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-ranks.h"

#define PROGRAM_SEPARATOR ":::"
#define EXTENSION ".perfolio"

typedef struct
{
  char *path;
  GStrv names;
  char *threads;
  char *stacks;
  char *duration;
  int repeats;
  int frequency;
  gboolean no_sources;
  gboolean is_rank;
  PfoRank rank;
} Options;

static void
options_clear (Options *options)
{
  g_free (options->path);
  g_strfreev (options->names);
  g_free (options->threads);
  g_free (options->stacks);
  g_free (options->duration);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, options_clear)

static gboolean
refuse (GError **error, const char *message)
{
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
parse_options (Options *options, PfoRecordPlan *plan, GStrv *arguments, const char *summary, GError **error)
{
  g_autoptr (GOptionContext) context = g_option_context_new (_ ("-- PROGRAM ARG… [::: PROGRAM ARG…]…"));
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &options->path,
      N_ ("The .perfolio file to write; under mpirun or srun, the folder"), N_ ("FILE") },
    { "name", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->names, N_ ("The name of a program’s runs; once for each"),
      N_ ("NAME") },
    { "repeat", 0, 0, G_OPTION_ARG_INT, &options->repeats, N_ ("Record each program N times, in shuffled rounds"),
      "N" },
    { "threads", 0, 0, G_OPTION_ARG_STRING, &options->threads,
      N_ ("Record with each count, as OMP_NUM_THREADS and for {threads} in the command"), "1,2,4" },
    { "pid", 'p', 0, G_OPTION_ARG_INT, &plan->pid, N_ ("Record a running process, until Ctrl+C"), "PID" },
    { "duration", 0, 0, G_OPTION_ARG_STRING, &options->duration, N_ ("End each run after this time"), N_ ("SECONDS") },
    { "event", 'e', 0, G_OPTION_ARG_STRING, &plan->event, N_ ("The event to sample, cpu-clock by default"),
      N_ ("NAME") },
    { "frequency", 'F', 0, G_OPTION_ARG_INT, &options->frequency, N_ ("Samples a second"), "N" },
    { "stacks", 0, 0, G_OPTION_ARG_STRING, &options->stacks, N_ ("How call stacks are recorded"), "fp|dwarf|none" },
    /* perf's name for it, which the advice on broken stacks gives. */
    { "call-graph", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &options->stacks, NULL, NULL },
    { "directory", 'C', 0, G_OPTION_ARG_FILENAME, &plan->folder, N_ ("Run the programs there"), N_ ("FOLDER") },
    { "env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plan->environment, N_ ("Set a variable for the programs"),
      N_ ("NAME=VALUE") },
    { "no-warm-up", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &plan->warm_up,
      N_ ("Do not run each program once before several runs"), NULL },
    { "no-sources", 0, 0, G_OPTION_ARG_NONE, &options->no_sources, N_ ("Keep source text out of a study"), NULL },
    G_OPTION_ENTRY_NULL,
  };

  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  g_option_context_set_summary (context, summary);
  g_option_context_set_strict_posix (context, TRUE);
  return g_option_context_parse_strv (context, arguments, error);
}

static gboolean
add_programs (PfoRecordPlan *plan, const Options *options, const char *const *words, GError **error)
{
  guint n_names = options->names != NULL ? g_strv_length (options->names) : 0;

  words += *words != NULL && g_str_equal (*words, "--");
  while (*words != NULL)
    {
      g_autoptr (GPtrArray) arguments = g_ptr_array_new ();

      for (; *words != NULL && !g_str_equal (*words, PROGRAM_SEPARATOR); words++)
        g_ptr_array_add (arguments, (gpointer) *words);
      words += *words != NULL;
      g_ptr_array_add (arguments, NULL);
      pfo_record_plan_add_program (plan, plan->programs->len < n_names ? options->names[plan->programs->len] : NULL,
                                   (const char *const *) arguments->pdata);
    }
  return n_names == 0 || n_names == MAX (plan->programs->len, 1)
         || refuse (error, _ ("Give --name once for each program, or not at all"));
}

static gboolean
complete_plan (PfoRecordPlan *plan, const Options *options, GError **error)
{
  int stacks = options->stacks != NULL ? pfo_cli_choose ("--stacks", options->stacks, "fp|dwarf|none", error) : 0;

  if (stacks < 0 || (options->threads != NULL && !pfo_record_plan_set_threads (plan, options->threads, error)))
    return FALSE;
  plan->stacks = (PfoStackMode) stacks;
  plan->repeats = (guint) MAX (options->repeats, 0);
  plan->frequency = (guint) MAX (options->frequency, 0);
  plan->uses_terminal = TRUE;
  if (options->duration != NULL)
    {
      char *end;

      plan->duration = g_ascii_strtod (options->duration, &end);
      if (*end != '\0' || !(plan->duration > 0))
        return refuse (error, _ ("--duration takes a positive number of seconds, such as 2.5"));
    }
  if (options->is_rank && (plan->repeats > 1 || plan->programs->len > 1 || plan->thread_counts->len > 1))
    return refuse (error, _ ("An MPI launcher starts one run. For repeats or several programs, launch it again with "
                             "another -o"));
  return pfo_record_plan_check (plan, error);
}

/* Before recording, not an hour later. */
static gboolean
prepare_output (const Options *options, GError **error)
{
  if (options->path == NULL)
    return refuse (error, _ ("Name the file to write with -o FILE"));

  g_autofree char *folder = options->is_rank ? g_strdup (options->path) : g_path_get_dirname (options->path);
  g_autofree char *shown = g_filename_display_name (options->path);
  int cause = EISDIR;

  if ((options->is_rank && g_mkdir_with_parents (folder, 0777) != 0) || g_access (folder, W_OK | X_OK) != 0)
    cause = errno;
  else if (options->is_rank || !g_file_test (options->path, G_FILE_TEST_IS_DIR))
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED, _ ("%1$s cannot be written: %2$s"), shown, g_strerror (cause));
  return FALSE;
}

/* The recording blocks the main thread, so signals are served by another. */
typedef struct
{
  GCancellable *stop;
  GCancellable *cancel;
  gint is_done;
} Signals;

static gboolean
on_signal (gpointer data)
{
  Signals *signals = data;

  g_cancellable_cancel (g_cancellable_is_cancelled (signals->stop) ? signals->cancel : signals->stop);
  return G_SOURCE_CONTINUE;
}

static gpointer
serve_signals (gpointer data)
{
  Signals *signals = data;

  while (!g_atomic_int_get (&signals->is_done))
    g_main_context_iteration (NULL, TRUE);
  return NULL;
}

static void
print_output (const char *bytes, gsize length, gpointer unused)
{
  fwrite (bytes, 1, length, stderr);
}

static void
print_stage (double fraction, const char *stage, gpointer unused)
{
  pfo_cli_tell (stage);
}

/* The first Ctrl+C keeps what has been recorded, and the second gives up. A batch system's SIGTERM counts as one. */
static PfoStudy *
record (const PfoRecordPlan *plan, gboolean is_quiet, GError **error)
{
  g_autoptr (GCancellable) stop = g_cancellable_new ();
  g_autoptr (GCancellable) cancel = g_cancellable_new ();
  Signals signals = { stop, cancel };
  guint on_interrupt = g_unix_signal_add (SIGINT, on_signal, &signals);
  guint on_terminate = g_unix_signal_add (SIGTERM, on_signal, &signals);
  GThread *thread = g_thread_new ("signals", serve_signals, &signals);
  PfoStudy *study = pfo_record (plan, &(PfoRecordWatch){ .output = print_output, .stop = stop },
                                &(PfoJob){ cancel, is_quiet ? NULL : print_stage }, error);

  g_atomic_int_set (&signals.is_done, TRUE);
  g_main_context_wakeup (NULL);
  g_thread_join (thread);
  g_source_remove (on_interrupt);
  g_source_remove (on_terminate);
  return study;
}

static gboolean
save_rank (const PfoStudy *recorded, const Options *options, GError **error)
{
  g_autofree char *absolute = g_canonicalize_filename (options->path, NULL);
  g_autofree char *stem = g_filename_display_basename (absolute);
  g_autofree char *file = g_strdup_printf ("rank-%d" EXTENSION, options->rank.rank);
  g_autofree char *path = g_build_filename (options->path, file, NULL);

  if (g_str_has_suffix (stem, EXTENSION) && !g_str_equal (stem, EXTENSION))
    stem[strlen (stem) - strlen (EXTENSION)] = '\0';

  g_autoptr (PfoStudy) study =
      pfo_study_new_for_rank (pfo_study_run_repeat (pfo_study_run (recorded, 0), 0), &options->rank,
                              options->names != NULL ? options->names[0] : stem, error);

  if (study == NULL)
    return FALSE;
  for (guint i = 0; i < recorded->warnings->len; i++)
    g_ptr_array_add (study->warnings, g_strdup (recorded->warnings->pdata[i]));

  /* One copy of the source serves the whole job. */
  return pfo_study_save (study, path, options->no_sources || options->rank.rank > 0 ? PFO_SAVE_WITHOUT_SOURCES : 0,
                         NULL, error);
}

PfoExit
pfo_cli_record (GStrv *arguments, const char *summary, GError **error)
{
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_auto (Options) options = { .repeats = 1, .frequency = PFO_RECORD_DEFAULT_FREQUENCY };
  g_auto (GStrv) environment = g_get_environ ();

  options.is_rank = pfo_rank_from_environment (&options.rank, (const char *const *) environment);
  if (!parse_options (&options, plan, arguments, summary, error)
      || !add_programs (plan, &options, (const char *const *) *arguments + 1, error)
      || !complete_plan (plan, &options, error) || !prepare_output (&options, error))
    return PFO_EXIT_REFUSED;

  g_autoptr (PfoStudy) study = record (plan, options.is_rank && options.rank.rank > 0, error);

  if (study == NULL)
    return PFO_EXIT_REFUSED;
  if (plan->pid != 0 && options.names != NULL)
    pfo_study_rename_run (study, 0, options.names[0]);
  for (guint i = 0; i < study->warnings->len; i++)
    pfo_cli_warn (study->warnings->pdata[i]);

  gboolean saved = options.is_rank ? save_rank (study, &options, error)
                                   : pfo_study_save (study, options.path,
                                                     options.no_sources ? PFO_SAVE_WITHOUT_SOURCES : 0, NULL, error);

  return saved ? PFO_EXIT_DONE : PFO_EXIT_REFUSED;
}
