#include "record/pfo-record.h"

#include "import/pfo-import.h"
#include "record/pfo-perf-process.h"
#include "record/pfo-record-schedule.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct
{
  char *name;
  GStrv arguments; /* NULL for a running process */
  guint threads;   /* 0 outside a sweep */
  GPtrArray *runs;
} Variant;

typedef struct
{
  PfoPerfSession perf;
  GArray *variants;
  PfoStudy *study;
  PfoJob quiet; /* cancels, and leaves the progress to us */
} Recorder;

static void
variant_clear (gpointer data)
{
  Variant *variant = data;

  g_free (variant->name);
  g_strfreev (variant->arguments);
  g_ptr_array_unref (variant->runs);
}

static char *
short_name (const PfoRecordProgram *program)
{
  return program->name != NULL ? g_strdup (program->name) : g_filename_display_basename (program->arguments[0]);
}

/* old/solver and new/solver, or one program with different arguments, need their whole commands. */
static char *
program_name (const PfoRecordPlan *plan, const PfoRecordProgram *program)
{
  g_autofree char *name = short_name (program);

  for (guint i = 0; program->name == NULL && i < plan->programs->len; i++)
    {
      g_autofree char *other = short_name (plan->programs->pdata[i]);
      g_autofree char *command = g_strjoinv (" ", program->arguments);

      if (plan->programs->pdata[i] != program && g_str_equal (name, other))
        return g_filename_display_name (g_str_has_prefix (command, "./") ? command + 2 : command);
    }
  return g_steal_pointer (&name);
}

static void
set_program (Variant *variant, const PfoRecordPlan *plan, const PfoRecordProgram *program)
{
  g_autofree char *name = program_name (plan, program);
  g_autofree char *count = g_strdup_printf ("%u", variant->threads);

  variant->name = variant->threads > 0 ? g_strdup_printf ("%s ×%s", name, count) : g_strdup (name);
  variant->arguments = g_strdupv (program->arguments);
  for (char **argument = variant->arguments; *argument != NULL; argument++)
    {
      GString *text = g_string_new (*argument);

      g_string_replace (text, PFO_RECORD_THREADS_MARK, count, 0);
      g_free (*argument);
      *argument = g_string_free (text, FALSE);
    }
}

static char *
process_name (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/comm", pid);
  g_autofree char *name = NULL;

  if (!pfo_perf_runs_on_host () && g_file_get_contents (path, &name, NULL, NULL) && *g_strstrip (name) != '\0')
    return g_utf8_make_valid (name, -1);
  return g_strdup_printf ("%d", pid);
}

static GArray *
list_variants (const PfoRecordPlan *plan)
{
  GArray *variants = g_array_new (FALSE, FALSE, sizeof (Variant));
  guint n_counts = plan->thread_counts->len;

  g_array_set_clear_func (variants, variant_clear);
  for (guint i = 0; i < pfo_record_plan_count_variants (plan); i++)
    {
      Variant variant = { .threads = n_counts > 0 ? g_array_index (plan->thread_counts, guint, i % n_counts) : 0,
                          .runs = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_run_unref) };

      if (plan->pid != 0)
        variant.name = process_name (plan->pid);
      else
        set_program (&variant, plan, plan->programs->pdata[i / MAX (n_counts, 1)]);
      g_array_append_val (variants, variant);
    }
  return variants;
}

/* NULL for a program that succeeded. */
static char *
describe_failure (int wait_status)
{
  if (WIFSIGNALED (wait_status))
    return g_strdup_printf (_ ("The program was ended by signal %d (%s)."), WTERMSIG (wait_status),
                            g_strsignal (WTERMSIG (wait_status)));
  if (WEXITSTATUS (wait_status) != 0)
    return g_strdup_printf (_ ("The program failed with exit status %d."), WEXITSTATUS (wait_status));
  return NULL;
}

static char *
quote_command (const char *const *arguments)
{
  GString *command = g_string_new (NULL);

  for (; *arguments != NULL; arguments++)
    {
      gboolean is_plain = **arguments != '\0' && strpbrk (*arguments, " \t\n'\"\\$`;&|<>()*?#~") == NULL;
      g_autofree char *word = is_plain ? g_strdup (*arguments) : g_shell_quote (*arguments);

      g_string_append_printf (command, "%s%s", command->len > 0 ? " " : "", word);
    }
  return g_string_free (command, FALSE);
}

/* Lines and loops are read now, as the user is likely to rebuild the program before looking at them. */
static PfoRun *
settle_run (Recorder *recorder, const Variant *variant, const PfoRun *read, GError **error)
{
  g_autoptr (PfoRun) detailed = pfo_run_get_detailed (read, PFO_DETAIL_FULL, &recorder->quiet, error);

  if (detailed == NULL)
    return NULL;

  g_autoptr (PfoRun) run = pfo_run_derive (detailed, PFO_DERIVE_STACKS | PFO_DERIVE_COSTS);

  if (variant->arguments != NULL)
    {
      g_autofree char *command = quote_command ((const char *const *) variant->arguments);

      pfo_run_set_fact (run, PFO_FACT_COMMAND, command);
    }
  pfo_run_set_fact (run, PFO_FACT_DIRECTORY, recorder->perf.plan->folder);
  if (variant->threads > 0)
    run->workers = variant->threads;
  return pfo_run_freeze (run, NULL, error) ? g_steal_pointer (&run) : NULL;
}

static gboolean
has_samples (const PfoReport *report)
{
  const PfoProfile *profile = report != NULL ? pfo_run_find_profile (report->runs->pdata[0], NULL) : NULL;

  return profile != NULL && profile->listed > 0;
}

static gboolean
keep_run (Recorder *recorder, Variant *variant, int wait_status, GError **error)
{
  g_autofree char *failure = describe_failure (wait_status);
  g_autoptr (GError) cause = NULL;
  g_autoptr (PfoReport) report = pfo_import_path (recorder->perf.path, NULL, &recorder->quiet, &cause);

  if (!pfo_job_check (&recorder->quiet, error))
    return FALSE;
  if (!has_samples (report))
    {
      const char *detail = cause != NULL ? strstr (cause->message, ": ") : NULL;
      const char *reason = failure != NULL ? failure
                           : detail != NULL && !g_error_matches (cause, PFO_ERROR, PFO_ERROR_NO_DATA)
                               ? detail + strlen (": ")
                               : _ ("It was idle or ended too soon; let it run longer, or raise the frequency.");

      g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA, _ ("Nothing was recorded of %1$s. %2$s"), variant->name,
                   reason);
      return FALSE;
    }

  PfoRun *run = settle_run (recorder, variant, report->runs->pdata[0], error);

  if (run == NULL)
    return FALSE;
  g_ptr_array_add (variant->runs, run);
  if (failure != NULL)
    pfo_study_warn (recorder->study, variant->name, failure);
  for (guint i = 0; i < report->warnings->len; i++)
    pfo_study_warn (recorder->study, variant->name, report->warnings->pdata[i]);
  return TRUE;
}

static gboolean
has_runs (const Recorder *recorder)
{
  for (guint i = 0; i < recorder->variants->len; i++)
    if (g_array_index (recorder->variants, Variant, i).runs->len > 0)
      return TRUE;
  return FALSE;
}

static gboolean
take_step (Recorder *recorder, const PfoRecordStep *step, GError **error)
{
  Variant *variant = &g_array_index (recorder->variants, Variant, step->variant);
  int wait_status;

  if (!pfo_perf_record (&recorder->perf, (const char *const *) variant->arguments, variant->threads, &wait_status,
                        error))
    return FALSE;
  if (step->is_warm_up)
    return TRUE;
  if (!g_cancellable_is_cancelled (recorder->perf.watch->stop) || !has_runs (recorder))
    return keep_run (recorder, variant, wait_status, error);

  /* Beside whole runs, half a run would pass for a fast one. */
  pfo_study_warn (recorder->study, variant->name, _ ("The recording was stopped, and the unfinished run left out."));
  return TRUE;
}

static gboolean
take_steps (Recorder *recorder, GError **error)
{
  const PfoRecordPlan *plan = recorder->perf.plan;
  g_autoptr (GRand) random = g_rand_new ();
  g_autoptr (GArray) steps = pfo_record_schedule (plan, random);
  guint n_runs = recorder->variants->len * plan->repeats;
  off_t input_start = plan->uses_terminal ? lseek (STDIN_FILENO, 0, SEEK_CUR) : -1;

  for (guint i = 0; i < steps->len && !g_cancellable_is_cancelled (recorder->perf.watch->stop); i++)
    {
      const PfoRecordStep *step = &g_array_index (steps, PfoRecordStep, i);
      const char *name = g_array_index (recorder->variants, Variant, step->variant).name;
      g_autofree char *stage = step->is_warm_up ? g_strdup_printf (_ ("Warming up %s"), name)
                               : n_runs == 1    ? g_strdup_printf (_ ("Recording %s"), name)
                                                : g_strdup_printf (_ ("Recording %1$s (run %2$u of %3$u)"), name,
                                                                   n_runs - (steps->len - i) + 1, n_runs);

      /* Every run gets the same input, where that is a file. */
      if (input_start >= 0)
        lseek (STDIN_FILENO, input_start, SEEK_SET);
      if (!pfo_job_report (recorder->perf.job, steps->len > 1 ? (double) i / steps->len : -1, stage, error)
          || !take_step (recorder, step, error))
        return FALSE;
    }
  if (has_runs (recorder))
    return TRUE;
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA, _ ("The recording was stopped before its first run"));
  return FALSE;
}

static void
add_runs (const Recorder *recorder)
{
  for (guint i = 0; i < recorder->variants->len; i++)
    {
      const Variant *variant = &g_array_index (recorder->variants, Variant, i);

      if (variant->runs->len == 0)
        continue;

      PfoStudyRun *run = pfo_study_add_run (recorder->study, variant->name, variant->runs->pdata[0]);

      for (guint repeat = 1; repeat < variant->runs->len; repeat++)
        g_ptr_array_add (run->repeats, pfo_run_ref (variant->runs->pdata[repeat]));
    }
}

/* A sandbox has a /tmp of its own, which the host's perf cannot write to. */
static char *
make_scratch_folder (GError **error)
{
  const char *parent = pfo_perf_runs_on_host () ? g_get_user_cache_dir () : g_get_tmp_dir ();
  g_autofree char *absolute = g_canonicalize_filename (parent, NULL);
  g_autofree char *folder = g_build_filename (absolute, "perfolio-XXXXXX", NULL);

  if (g_mkdtemp (folder) != NULL)
    return g_steal_pointer (&folder);
  g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED, _ ("No folder for the recording can be made in %1$s: %2$s"), parent,
               g_strerror (errno));
  return NULL;
}

PfoStudy *
pfo_record (const PfoRecordPlan *plan, const PfoRecordWatch *watch, const PfoJob *job, GError **error)
{
  static const PfoRecordWatch unwatched;
  g_autofree char *folder = pfo_record_plan_check (plan, error) ? make_scratch_folder (error) : NULL;

  if (folder == NULL)
    return NULL;

  g_autofree char *path = g_build_filename (folder, "perf.data", NULL);
  g_autoptr (GArray) variants = list_variants (plan);
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GError) failure = NULL;
  Recorder recorder = {
    { plan, watch != NULL ? watch : &unwatched, job, path }, variants, study, { job != NULL ? job->cancellable : NULL }
  };

  take_steps (&recorder, &failure);
  g_unlink (path);
  g_rmdir (folder);
  if (failure != NULL && (!has_runs (&recorder) || g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  /* Hours of earlier runs are not lost to the last one. */
  if (failure != NULL)
    pfo_study_warn (study, _ ("Recording ended early"), failure->message);
  add_runs (&recorder);
  return g_steal_pointer (&study);
}
