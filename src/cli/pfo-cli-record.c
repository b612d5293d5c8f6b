#include "config.h"

#include "cli/pfo-cli.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <stdio.h>

#include "cli/pfo-cli-query.h"
#include "present/wording/pfo-gate-words.h"
#include "record/pfo-record.h"
#include "study/pfo-output.h"
#include "study/pfo-study-file.h"
#include "study/pfo-study-open.h"
#include "study/pfo-study-ranks.h"

#define PROGRAM_SEPARATOR ":::"
#define EXTENSION ".perfolio"
#define UNSAID G_MININT

typedef struct
{
  char *path;
  GStrv names;
  char *threads;
  char *stacks;
  char *duration;
  char *until;
  char *max_time;
  int repeats, max_rounds; /* each UNSAID at first */
  int expected_status;
  gboolean appends;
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
  g_free (options->until);
  g_free (options->max_time);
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
    { "until", 0, 0, G_OPTION_ARG_STRING, &options->until,
      N_ ("Record rounds until a change of this size is shown or ruled out"), N_ ("PERCENT") },
    { "max-rounds", 0, 0, G_OPTION_ARG_INT, &options->max_rounds,
      N_ ("With --until, give up after N rounds; 40 by default"), "N" },
    { "max-time", 0, 0, G_OPTION_ARG_STRING, &options->max_time, N_ ("Begin no round that would end after this time"),
      N_ ("SECONDS") },
    { "append", 0, 0, G_OPTION_ARG_NONE, &options->appends,
      N_ ("Add rounds to the runs of the same names in the -o file"), NULL },
    { "expect-status", 0, 0, G_OPTION_ARG_INT, &options->expected_status, N_ ("An exit status that is no failure"),
      "N" },
    { "threads", 0, 0, G_OPTION_ARG_STRING, &options->threads,
      N_ ("Record with each count, as OMP_NUM_THREADS and for {threads} in the command"), "1,2,4" },
    { "pid", 'p', 0, G_OPTION_ARG_INT, &plan->pid, N_ ("Record a running process, until Ctrl+C"), "PID" },
    { "duration", 0, 0, G_OPTION_ARG_STRING, &options->duration, N_ ("End each run after this time"), N_ ("SECONDS") },
    { "event", 'e', 0, G_OPTION_ARG_STRING, &plan->event, N_ ("The event to sample, cpu-clock by default"),
      N_ ("NAME") },
    { "frequency", 'F', 0, G_OPTION_ARG_INT, &options->frequency, N_ ("Samples a second"), "N" },
    { "stacks", 0, 0, G_OPTION_ARG_STRING, &options->stacks, N_ ("How call stacks are recorded"),
      "fp|dwarf[,BYTES]|none" },
    /* perf's name for it, which the advice on broken stacks gives. */
    { "call-graph", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &options->stacks, NULL, NULL },
    { "directory", 'C', 0, G_OPTION_ARG_FILENAME, &plan->folder, N_ ("Run the programs there"), N_ ("FOLDER") },
    { "env", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plan->environment, N_ ("Set a variable for the programs"),
      N_ ("NAME=VALUE") },
    { "no-warm-up", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &plan->warm_up,
      N_ ("Do not run each program once before several runs"), NULL },
    { "no-sources", 0, 0, G_OPTION_ARG_NONE, &options->no_sources, N_ ("Keep source text out of a study"), NULL },
    { "sysroot", 0, 0, G_OPTION_ARG_FILENAME, &plan->sysroot, N_ ("Where the recorded machine's files are"),
      N_ ("FOLDER") },
    { "symbols", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plan->symbol_folders,
      N_ ("Look for binaries and debug files here"), N_ ("FOLDER") },
    { "debuginfod", 0, 0, G_OPTION_ARG_NONE, &plan->allow_network, N_ ("Fetch debug files from DEBUGINFOD_URLS"),
      NULL },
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
parse_seconds (const char *option, const char *text, double *seconds, GError **error)
{
  char *end = NULL;

  if (text == NULL || ((*seconds = g_ascii_strtod (text, &end)) > 0 && isfinite (*seconds) && *end == '\0'))
    return TRUE;
  g_set_error (error, PFO_ERROR, PFO_ERROR_USAGE, _ ("%s takes a positive number of seconds, such as 2.5"), option);
  return FALSE;
}

static gboolean
plan_rounds (PfoRecordPlan *plan, const Options *options, GError **error)
{
  if (options->until == NULL && options->max_rounds != UNSAID)
    return refuse (error, _ ("--max-rounds goes with --until. For a fixed number of rounds, give --repeat"));
  if (options->until != NULL && options->repeats != UNSAID)
    return refuse (error, _ ("--until chooses the number of rounds itself. Limit it with --max-rounds, not --repeat"));
  if (options->until != NULL && !pfo_gate_parse_threshold ("--until", options->until, &plan->until, error))
    return FALSE;
  if (options->until != NULL && plan->until == 0)
    return refuse (error, _ ("No number of rounds can rule out a change of 0%. Give --until a size, such as 3"));
  if (options->repeats != UNSAID)
    plan->repeats = (guint) MAX (options->repeats, 0);
  if (options->max_rounds != UNSAID)
    plan->max_rounds = (guint) MAX (options->max_rounds, 0);
  return parse_seconds ("--max-time", options->max_time, &plan->max_time, error);
}

static gboolean
complete_plan (PfoRecordPlan *plan, const Options *options, GError **error)
{
  if ((options->stacks != NULL && !pfo_record_plan_set_stacks (plan, options->stacks, error))
      || (options->threads != NULL && !pfo_record_plan_set_threads (plan, options->threads, error))
      || !parse_seconds ("--duration", options->duration, &plan->duration, error)
      || !plan_rounds (plan, options, error))
    return FALSE;
  if (options->expected_status < 0 || options->expected_status > G_MAXUINT8)
    return refuse (error, _ ("--expect-status takes a number from 0 to 255"));
  plan->expected_status = (guint) options->expected_status;
  plan->frequency = (guint) MAX (options->frequency, 0);
  plan->uses_terminal = TRUE;
  if (options->is_rank
      && (options->appends || plan->repeats > 1 || plan->programs->len > 1 || plan->thread_counts->len > 1))
    return refuse (error, _ ("An MPI launcher starts one run. For repeats or several programs, launch it again with "
                             "another -o"));
  return pfo_record_plan_check (plan, error);
}

/* A word may name a file from where the programs run. */
static gboolean
spares_programs (const char *path, const PfoRecordPlan *plan, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  for (guint i = 0; i < plan->programs->len; i++)
    for (char **word = ((const PfoRecordProgram *) plan->programs->pdata[i])->arguments; *word != NULL; word++)
      {
        g_autofree char *there = plan->folder != NULL ? g_build_filename (plan->folder, *word, NULL) : NULL;

        g_strv_builder_add_many (builder, *word, there, NULL);
      }

  g_auto (GStrv) kept = g_strv_builder_end (builder);

  return pfo_output_check (path, (const char *const *) kept, TRUE, error);
}

/* Before recording, not an hour later. */
static gboolean
prepare_output (PfoRecordPlan *plan, const Options *options, GError **error)
{
  if (options->path == NULL)
    return refuse (error, _ ("Name the file to write with -o FILE"));

  g_autofree char *folder = options->is_rank ? g_strdup (options->path) : g_path_get_dirname (options->path);
  g_autofree char *shown = g_filename_display_name (options->path);
  gboolean is_stream = g_file_test (options->path, G_FILE_TEST_EXISTS)
                       && !g_file_test (options->path, G_FILE_TEST_IS_REGULAR | G_FILE_TEST_IS_DIR);

  if ((options->is_rank && g_mkdir_with_parents (folder, 0777) != 0)
      || (!is_stream && g_access (folder, W_OK | X_OK) != 0))
    {
      g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED, _ ("%1$s cannot be written: %2$s"), shown, g_strerror (errno));
      return FALSE;
    }
  if (!options->is_rank && !spares_programs (options->path, plan, error))
    return FALSE;
  if (!options->appends)
    return TRUE;
  if (is_stream || !pfo_study_file_test (options->path))
    return refuse (error, _ ("--append adds rounds to the study that -o names, and there is none"));
  plan->earlier = pfo_study_new ();
  return pfo_study_open_path (plan->earlier, options->path, NULL, NULL, error);
}

/* The recording blocks the main thread, so signals are served by another. The first Ctrl+C keeps what has been
 * recorded, and the second gives up. A batch system's SIGTERM counts as one. A closed terminal only ever stops it. */
typedef struct
{
  GCancellable *stop;
  GCancellable *cancel;
  guint sources[3];
  GThread *thread;
  gint is_done;
} Signals;

static gboolean
on_interrupt (gpointer data)
{
  Signals *signals = data;

  g_cancellable_cancel (g_cancellable_is_cancelled (signals->stop) ? signals->cancel : signals->stop);
  return G_SOURCE_CONTINUE;
}

static gboolean
on_hang_up (gpointer data)
{
  g_cancellable_cancel (((Signals *) data)->stop);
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
signals_start (Signals *signals)
{
  struct sigaction hang_up;

  *signals = (Signals){ g_cancellable_new (), g_cancellable_new () };
  signals->sources[0] = g_unix_signal_add (SIGINT, on_interrupt, signals);
  signals->sources[1] = g_unix_signal_add (SIGTERM, on_interrupt, signals);
  /* Under nohup it goes on. */
  if (sigaction (SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
    signals->sources[2] = g_unix_signal_add (SIGHUP, on_hang_up, signals);
  /* Whatever read our messages may have gone with the terminal. */
  signal (SIGPIPE, SIG_IGN);
  signals->thread = g_thread_new ("signals", serve_signals, signals);
}

static void
signals_clear (Signals *signals)
{
  if (signals->thread == NULL)
    return;
  g_atomic_int_set (&signals->is_done, TRUE);
  g_main_context_wakeup (NULL);
  g_thread_join (signals->thread);
  for (guint i = 0; i < G_N_ELEMENTS (signals->sources); i++)
    g_clear_handle_id (&signals->sources[i], g_source_remove);
  g_object_unref (signals->stop);
  g_object_unref (signals->cancel);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Signals, signals_clear)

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

static void
print_round (const PfoGate *gate, const PfoMatching *matching, gpointer data)
{
  char **answer = data;
  g_autofree char *progress = pfo_gate_dup_progress (gate, matching);

  pfo_cli_tell (progress);
  g_free (*answer);
  *answer = pfo_gate_dup_conclusion (gate, matching);
}

static gboolean
warn_of_failures (const PfoStudy *recorded)
{
  g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (recorded);

  for (guint i = 0; i < repeats->len; i++)
    if (pfo_run_has_failed (repeats->pdata[i]))
      {
        pfo_cli_tell (_ ("No verdict can be given on a program that fails. Fix it and record again, or judge the other "
                         "rounds with “compare --leave-out failed”. What was recorded is kept."));
        return TRUE;
      }
  return FALSE;
}

/* A recording may have taken hours, so it is kept elsewhere where its own disk refuses it. Returns where, or NULL. */
static char *
rescue (const PfoStudy *study, PfoSaveFlags flags)
{
  const char *const parents[] = { g_get_tmp_dir (), g_get_user_cache_dir (), "/var/tmp", "/dev/shm" };

  for (guint i = 0; i < G_N_ELEMENTS (parents); i++)
    {
      g_autofree char *folder = g_build_filename (parents[i], "perfolio-XXXXXX", NULL);

      if (g_mkdtemp (folder) == NULL)
        continue;

      g_autofree char *path = g_build_filename (folder, "rescued" EXTENSION, NULL);

      if (pfo_study_save (study, path, flags, NULL, NULL))
        return g_steal_pointer (&path);
      g_rmdir (folder);
    }
  return NULL;
}

static gboolean
save (const PfoStudy *study, const char *path, gboolean no_sources, GError **error)
{
  PfoSaveFlags flags = no_sources ? PFO_SAVE_WITHOUT_SOURCES : PFO_SAVE_DEFAULT;
  g_autoptr (GError) cause = NULL;
  g_autofree char *elsewhere = NULL;

  if (pfo_study_save (study, path, flags, NULL, &cause))
    return TRUE;
  if ((elsewhere = rescue (study, flags)) == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED, _ ("%1$s\nThe recording was saved as %2$s instead."),
                 cause->message, elsewhere);
  return FALSE;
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
  return save (study, path, options->no_sources || options->rank.rank > 0, error);
}

PfoExit
pfo_cli_record (GStrv *arguments, const char *summary, GError **error)
{
  g_autoptr (PfoRecordPlan) plan = pfo_record_plan_new ();
  g_auto (Options) options = { .repeats = UNSAID, .max_rounds = UNSAID, .frequency = PFO_RECORD_DEFAULT_FREQUENCY };
  g_auto (GStrv) environment = g_get_environ ();

  options.is_rank = pfo_rank_from_environment (&options.rank, (const char *const *) environment);
  if (!parse_options (&options, plan, arguments, summary, error)
      || !add_programs (plan, &options, (const char *const *) *arguments + 1, error)
      || !complete_plan (plan, &options, error) || !prepare_output (plan, &options, error))
    return PFO_EXIT_REFUSED;

  g_auto (Signals) signals = { 0 };
  g_autofree char *answer = NULL;

  /* They are served until the study is saved. */
  signals_start (&signals);

  const PfoRecordWatch watch = { print_output, &answer, signals.stop, print_round };
  const PfoJob job = { signals.cancel, options.is_rank && options.rank.rank > 0 ? NULL : print_stage };
  g_autoptr (PfoStudy) recorded = pfo_record (plan, &watch, &job, error);

  if (recorded == NULL)
    return PFO_EXIT_REFUSED;
  if (plan->pid != 0 && options.names != NULL)
    pfo_study_rename_run (recorded, 0, options.names[0]);
  for (guint i = 0; i < recorded->warnings->len; i++)
    pfo_cli_warn (recorded->warnings->pdata[i]);
  if (options.is_rank)
    return save_rank (recorded, &options, error) ? PFO_EXIT_DONE : PFO_EXIT_REFUSED;
  if (!(plan->programs->len > 1 && warn_of_failures (recorded)) && answer != NULL)
    pfo_cli_tell (answer);
  if (plan->earlier != NULL)
    pfo_record_add_to_study (plan->earlier, recorded, plan);
  return save (plan->earlier != NULL ? plan->earlier : recorded, options.path, options.no_sources, error)
             ? PFO_EXIT_DONE
             : PFO_EXIT_REFUSED;
}
