#include "record/pfo-record.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "binary/pfo-binary-cache.h"
#include "import/pfo-import.h"
#include "record/pfo-perf-process.h"
#include "record/pfo-record-schedule.h"

typedef struct
{
  const PfoRecordPlan *plan;
  PfoPerfSession perf;
  GArray *variants;
  PfoStudy *study;        /* gathers the warnings, and at the end the runs */
  PfoJob quiet;           /* cancels, and leaves the progress to us */
  PfoExecution execution; /* what the repeats of the present round share */
  guint n_done;           /* rounds */
  gboolean has_samples, has_failure;
} Recorder;

#define get_variant(recorder, index) (&g_array_index ((recorder)->variants, PfoVariant, (index)))

static gboolean
is_stopped (const Recorder *recorder)
{
  return g_cancellable_is_cancelled (recorder->perf.watch->stop);
}

static PfoExecution
describe_execution (const Recorder *recorder, int wait_status)
{
  PfoExecution execution = recorder->execution;

  if (WIFSIGNALED (wait_status))
    execution.signal = (guint32) WTERMSIG (wait_status);
  else if ((guint) WEXITSTATUS (wait_status) != recorder->plan->expected_status)
    execution.exit_status = (guint32) WEXITSTATUS (wait_status);
  return execution;
}

/* NULL for a program that succeeded. */
static char *
describe_failure (const PfoExecution *execution)
{
  if (execution->signal != 0)
    return g_strdup_printf (_ ("The program was ended by signal %d (%s)."), (int) execution->signal,
                            g_strsignal ((int) execution->signal));
  if (execution->exit_status != 0)
    return g_strdup_printf (_ ("The program failed with exit status %d."), (int) execution->exit_status);
  return NULL;
}

static PfoReport *
read_recording (const Recorder *recorder, GError **error)
{
  /* A Flatpak has libraries of its own, and sees the host's there. */
  static const char *const of_host[] = { "/run/host", "/run/host/usr/lib/debug", NULL };
  const PfoRecordPlan *plan = recorder->plan;
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();

  if (plan->symbol_folders != NULL)
    g_strv_builder_addv (builder, (const char **) plan->symbol_folders);
  if (pfo_perf_runs_on_host ())
    g_strv_builder_addv (builder, (const char **) of_host);

  g_auto (GStrv) folders = g_strv_builder_end (builder);
  const PfoImportOptions options = { .sysroot = plan->sysroot,
                                     .symbol_folders = (const char *const *) folders,
                                     .allow_network = plan->allow_network };

  return pfo_import_path (recorder->perf.path, &options, &recorder->quiet, error);
}

static gboolean
has_samples (const PfoReport *report)
{
  const PfoProfile *profile = report != NULL ? pfo_run_find_profile (report->runs->pdata[0], NULL) : NULL;

  return profile != NULL && profile->listed > 0;
}

/* Lines, loops and source text are taken now, as the user is likely to edit and rebuild before looking at them. */
static PfoRun *
take_details (const Recorder *recorder, const PfoRun *read, GError **error)
{
  g_autoptr (PfoRun) detailed = pfo_run_get_detailed (read, PFO_DETAIL_FULL, &recorder->quiet, error);

  return detailed != NULL ? pfo_run_derive (detailed, PFO_DERIVE_STACKS | PFO_DERIVE_COSTS | PFO_DERIVE_SHARED) : NULL;
}

/* Stands for a program that failed before its first sample. Without it, the run would pass for a sound one. */
static PfoRun *
make_empty_run (const Recorder *recorder)
{
  PfoRun *run = pfo_run_new ("perf-data");
  PfoProfile *profile = pfo_run_ensure_profile (run, pfo_record_plan_get_event (recorder->plan));

  profile->n_samples = profile->event_count = 0;
  return run;
}

static gboolean
fail_empty (const char *name, const char *reason, GError **error)
{
  g_set_error (error, PFO_ERROR, PFO_ERROR_NO_DATA, _ ("Nothing was recorded of %1$s. %2$s"), name, reason);
  return FALSE;
}

static gboolean
keep_repeat (Recorder *recorder, PfoVariant *variant, int wait_status, GError **error)
{
  const PfoExecution execution = describe_execution (recorder, wait_status);
  g_autofree char *failure = describe_failure (&execution);
  g_autoptr (GError) cause = NULL;
  g_autoptr (PfoReport) report = read_recording (recorder, &cause);

  if (!pfo_job_check (&recorder->quiet, error))
    return FALSE;
  if (!has_samples (report) && failure == NULL)
    {
      const char *detail = cause != NULL && cause->code != PFO_ERROR_NO_DATA ? strstr (cause->message, ": ") : NULL;

      return fail_empty (variant->name,
                         detail != NULL
                             ? detail + strlen (": ")
                             : _ ("It was idle or ended too soon; let it run longer, or raise the frequency."),
                         error);
    }

  g_autoptr (PfoRun) run =
      has_samples (report) ? take_details (recorder, report->runs->pdata[0], error) : make_empty_run (recorder);

  if (run == NULL || !pfo_variant_check_build (variant, run, error))
    return FALSE;
  run->execution = execution;
  pfo_variant_describe (variant, run);
  if (!pfo_run_freeze (run, NULL, error))
    return FALSE;
  g_ptr_array_add (variant->repeats, g_steal_pointer (&run));
  recorder->has_samples |= has_samples (report);
  recorder->has_failure |= failure != NULL;
  if (failure != NULL)
    pfo_study_warn (recorder->study, variant->name, failure);
  for (guint i = 0; has_samples (report) && i < report->warnings->len; i++)
    pfo_study_warn (recorder->study, variant->name, report->warnings->pdata[i]);
  return TRUE;
}

static gboolean
warm_up (Recorder *recorder, GError **error)
{
  g_autoptr (GArray) order = pfo_record_list_warm_ups (recorder->plan);

  for (guint i = 0; i < order->len && !is_stopped (recorder); i++)
    {
      const PfoVariant *variant = get_variant (recorder, g_array_index (order, guint, i));
      g_autofree char *stage = g_strdup_printf (_ ("Warming up %s"), variant->name);
      int wait_status;

      if (!pfo_job_report (recorder->perf.job, 0, stage, error)
          || !pfo_perf_record (&recorder->perf, variant, &wait_status, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
report_stage (const Recorder *recorder, const char *name, guint place, GError **error)
{
  const PfoRecordPlan *plan = recorder->plan;
  guint n_runs = recorder->variants->len * pfo_record_plan_count_rounds (plan);
  guint n_done = recorder->variants->len * recorder->n_done + place;
  const PfoStudyRun *earlier = get_variant (recorder, 0)->earlier;
  guint n_earlier = earlier != NULL ? earlier->repeats->len : 0;
  g_autofree char *stage =
      plan->until > 0 ? g_strdup_printf (_ ("Recording %1$s (round %2$u of at most %3$u)"), name,
                                         n_earlier + recorder->n_done + 1, n_earlier + plan->max_rounds)
      : n_runs == 1   ? g_strdup_printf (_ ("Recording %s"), name)
                      : g_strdup_printf (_ ("Recording %1$s (run %2$u of %3$u)"), name, n_done + 1, n_runs);

  return pfo_job_report (recorder->perf.job, n_runs > 1 ? (double) n_done / n_runs : -1, stage, error);
}

/* The paired test has no use for a part of a round, and the result must stay the one that the user saw. */
static void
drop_unfinished_round (Recorder *recorder)
{
  for (guint i = 0; recorder->plan->until > 0 && recorder->n_done > 0 && i < recorder->variants->len; i++)
    g_ptr_array_set_size (get_variant (recorder, i)->repeats, (int) recorder->n_done);
}

static gboolean
take_round (Recorder *recorder, GRand *random, GError **error)
{
  g_autoptr (GArray) order = pfo_record_shuffle_round (recorder->plan, random);

  recorder->execution.round++;
  for (guint i = 0; i < order->len; i++)
    {
      PfoVariant *variant = get_variant (recorder, g_array_index (order, guint, i));
      int wait_status = 0;

      if (is_stopped (recorder))
        {
          drop_unfinished_round (recorder);
          return TRUE;
        }
      if (!report_stage (recorder, variant->name, i, error)
          || !pfo_perf_record (&recorder->perf, variant, &wait_status, error))
        return FALSE;

      /* Beside whole runs, half a run would pass for a fast one. */
      if (is_stopped (recorder) && (recorder->has_samples || recorder->plan->earlier != NULL))
        {
          if (recorder->plan->until == 0)
            pfo_study_warn (recorder->study, variant->name,
                            _ ("The recording was stopped, and the unfinished run left out."));
          drop_unfinished_round (recorder);
          return TRUE;
        }
      if (!keep_repeat (recorder, variant, wait_status, error))
        return FALSE;
    }
  recorder->n_done++;
  return TRUE;
}

static void
add_runs (const Recorder *recorder, PfoStudy *study, gboolean with_earlier)
{
  for (guint i = 0; i < recorder->variants->len; i++)
    {
      const PfoVariant *variant = get_variant (recorder, i);
      g_autoptr (GPtrArray) repeats = g_ptr_array_new ();

      if (with_earlier && variant->earlier != NULL)
        g_ptr_array_extend (repeats, variant->earlier->repeats, NULL, NULL);
      g_ptr_array_extend (repeats, variant->repeats, NULL, NULL);
      if (repeats->len == 0)
        continue;

      PfoStudyRun *run = pfo_study_add_run (study, variant->name, repeats->pdata[0]);

      for (guint r = 1; r < repeats->len; r++)
        g_ptr_array_add (run->repeats, pfo_run_ref (repeats->pdata[r]));
    }
}

/* Applies the gate to all rounds so far, as `compare --fail-on` will. */
static gboolean
judge_rounds (const Recorder *recorder, gboolean *is_settled, GError **error)
{
  const PfoRecordWatch *watch = recorder->perf.watch;
  const PfoStudy *earlier = recorder->plan->earlier;
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (PfoScope) scope = NULL;
  g_autoptr (PfoMatching) matching = NULL;
  PfoGate gate;

  add_runs (recorder, study, TRUE);
  for (guint i = 0; earlier != NULL && i < recorder->variants->len; i++)
    if (get_variant (recorder, i)->earlier == pfo_study_run (earlier, earlier->baseline))
      study->baseline = i;
  if ((scope = pfo_scope_new (NULL, study, &(PfoScopeOptions){ .detail = PFO_SCOPE_SOURCES, .by_source = TRUE },
                              &recorder->quiet, error))
          == NULL
      || (matching = pfo_matching_new (NULL, study, scope, PFO_MATCH_SMART, FALSE, &recorder->quiet, error)) == NULL
      || !pfo_gate_check (&gate, matching, PFO_BASIS_AUTO, recorder->plan->until, error))
    return FALSE;
  *is_settled = gate.is_settled;
  if (watch->round != NULL)
    watch->round (&gate, matching, watch->data);
  return TRUE;
}

/* No round is begun that would end after the limit, if it took as long as the others. */
static gboolean
is_out_of_time (const Recorder *recorder, gint64 started, gint64 first_round)
{
  gint64 now = g_get_monotonic_time ();

  return recorder->plan->max_time > 0 && recorder->n_done > 0
         && (double) (now - started) + (double) (now - first_round) / recorder->n_done > recorder->plan->max_time * 1e6;
}

static gboolean
take_rounds (Recorder *recorder, GError **error)
{
  const PfoRecordPlan *plan = recorder->plan;
  g_autoptr (GRand) random = g_rand_new ();
  gint64 started = g_get_monotonic_time (), first_round;
  gboolean is_settled = FALSE;

  if (!warm_up (recorder, error))
    return FALSE;
  first_round = g_get_monotonic_time ();
  while (recorder->n_done < pfo_record_plan_count_rounds (plan) && !is_settled && !is_stopped (recorder)
         && !is_out_of_time (recorder, started, first_round))
    {
      guint n_before = recorder->n_done;

      if (!take_round (recorder, random, error))
        return FALSE;
      /* No number of rounds gives a verdict on a program that fails. */
      if (plan->until > 0 && recorder->has_failure)
        break;
      if (plan->until > 0 && recorder->n_done > n_before && !judge_rounds (recorder, &is_settled, error))
        return FALSE;
    }
  return TRUE;
}

/* Rounds that are added go on from the last, also past one that was left out. */
static PfoExecution
plan_execution (const PfoRecordPlan *plan, const GArray *variants)
{
  const PfoStudyRun *earlier = g_array_index (variants, PfoVariant, 0).earlier;
  PfoExecution execution = {
    .expected_status = plan->expected_status,
    .is_open_ended = plan->until > 0 || earlier != NULL,
    .until = plan->until,
    .duration = plan->duration,
    .frequency = plan->frequency,
    .without_stacks = plan->stacks == PFO_STACKS_NONE,
    .stack_bytes = plan->stacks != PFO_STACKS_DWARF ? 0
                   : plan->stack_bytes > 0          ? plan->stack_bytes
                                                    : PFO_RECORD_DEFAULT_STACK_BYTES,
  };

  if (earlier != NULL)
    {
      g_autoptr (GPtrArray) repeats = pfo_study_list_repeats (plan->earlier);

      execution.session = pfo_study_run_repeat (earlier, earlier->repeats->len - 1)->execution.session;
      for (guint i = 0; i < repeats->len; i++)
        execution.round = MAX (execution.round, ((const PfoRun *) repeats->pdata[i])->execution.round);
    }
  if (execution.session == 0 && plan->pid == 0)
    execution.session = (guint32) g_random_int_range (1, G_MAXINT32);
  return execution;
}

static void
explain_nothing (const Recorder *recorder, GError **error)
{
  for (guint i = 0; i < recorder->variants->len; i++)
    if (get_variant (recorder, i)->repeats->len > 0)
      {
        const PfoRun *run = get_variant (recorder, i)->repeats->pdata[0];
        g_autofree char *failure = describe_failure (&run->execution);

        fail_empty (get_variant (recorder, i)->name, failure, error);
        return;
      }
  g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA, _ ("The recording was stopped before its first run"));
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
  g_set_error (error, PFO_ERROR, PFO_ERROR_FAILED,
               _ ("No folder for the recording can be made in %1$s: %2$s. Set TMPDIR to another folder."), parent,
               g_strerror (errno));
  return NULL;
}

PfoStudy *
pfo_record (const PfoRecordPlan *plan, const PfoRecordWatch *watch, const PfoJob *job, GError **error)
{
  static const PfoRecordWatch unwatched;
  g_autoptr (GArray) variants = pfo_record_plan_check (plan, error) ? pfo_variants_new (plan, error) : NULL;
  g_autofree char *folder = variants != NULL ? make_scratch_folder (error) : NULL;

  if (folder == NULL)
    return NULL;

  G_GNUC_UNUSED g_autoptr (PfoBinaryCacheHold) hold = pfo_binary_cache_hold ();
  g_autofree char *path = g_build_filename (folder, "perf.data", NULL);
  gboolean repeats_input = plan->uses_terminal && pfo_record_plan_has_several_runs (plan);
  g_autoptr (PfoRecordInput) input = repeats_input ? pfo_record_input_new (STDIN_FILENO, folder) : NULL;
  g_autoptr (PfoStudy) study = pfo_study_new ();
  g_autoptr (GError) failure = NULL;
  Recorder recorder = {
    .plan = plan,
    .perf = { plan, watch != NULL ? watch : &unwatched, job, path, input },
    .variants = variants,
    .study = study,
    .quiet = { job != NULL ? job->cancellable : NULL },
    .execution = plan_execution (plan, variants),
  };

  if (take_rounds (&recorder, &failure) && !recorder.has_samples)
    explain_nothing (&recorder, &failure);
  g_unlink (path);
  g_rmdir (folder);
  if (failure != NULL
      && (!recorder.has_samples || g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_CANCELLED)
          || (plan->earlier != NULL && recorder.n_done == 0)))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  /* Hours of earlier runs are not lost to the last one. */
  if (failure != NULL)
    pfo_study_warn (study, _ ("Recording ended early"), failure->message);
  add_runs (&recorder, study, FALSE);
  return g_steal_pointer (&study);
}
