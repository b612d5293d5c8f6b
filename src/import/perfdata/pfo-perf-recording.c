/* Two passes. The first reads only what lies between the samples, and learns every process's mappings over time. With
 * that, the second can take the samples in any order and on any thread, with no queue that sorts them first. */
#include "import/perfdata/pfo-perf-recording.h"

#include "base/pfo-parallel.h"
#include "import/perf/pfo-perf-hybrid.h"
#include "import/perfdata/pfo-perf-detail.h"
#include "import/perfdata/pfo-perf-ratios.h"
#include "import/perfdata/pfo-perf-samples.h"
#include "import/perfdata/pfo-perf-times.h"
#include "model/pfo-limits.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>

/* A thread with less than this part of the busiest one's samples only starts the others or keeps house. */
#define WORKER_FRACTION 0.01

#define CUT_STACKS_WORTH_A_WARNING 0.05
#define LOST_SAMPLES_WORTH_A_WARNING 0.001

/* The most that perf copies. */
#define MAX_STACK_BYTES 65528

/* Fewer are not worth a thread. */
#define MANY_PLACES 10000

typedef struct
{
  PfoPerfFile *header;
  PfoPerfModules *modules;
  PfoPerfTasks *tasks;
  PfoPerfDeferred *deferred;
  const PfoPerfCensus *census;
  gboolean expects_kernel;
  guint64 damaged;
} Survey;

static gboolean
survey_record (const PfoPerfRecord *record, gpointer data, GError **error)
{
  Survey *survey = data;

  if (survey->census->has_kernel_samples && survey->modules->kernel.anchor != NULL && !survey->expects_kernel)
    {
      survey->expects_kernel = TRUE;
      pfo_perf_tasks_identify_modules (survey->tasks);
      pfo_perf_modules_expect_kernel (survey->modules);
    }
  if (record->type >= PFO_RECORD_ATTR)
    return pfo_perf_file_read_record (survey->header, record, error);
  if (record->type != PFO_RECORD_CALLCHAIN_DEFERRED)
    return pfo_perf_tasks_read_record (survey->tasks, *record, error);
  survey->damaged += !pfo_perf_deferred_add (survey->deferred, survey->header, *record);
  return TRUE;
}

/* A cut-off file does not name its architecture, and was most likely recorded here. */
static guint
get_machine (const PfoPerfFile *header)
{
  struct utsname system;
  const char *name = header->architecture;

  if (name == NULL && uname (&system) == 0)
    name = system.machine;
  if (g_strcmp0 (name, "x86_64") == 0)
    return EM_X86_64;
  return g_strcmp0 (name, "aarch64") == 0 || g_strcmp0 (name, "arm64") == 0 ? EM_AARCH64 : EM_NONE;
}

static gboolean
check_readable (const PfoPerfFile *header, const PfoPerfCensus *census, GError **error)
{
  gboolean copies_stacks = FALSE;

  for (guint i = 0; i < header->events->len; i++)
    copies_stacks |= (pfo_perf_file_event (header, i)->attr.sample_type & PERF_SAMPLE_STACK_USER) != 0;

  if (header->has_trace)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNSUPPORTED, _ ("a hardware trace"));
  else if (copies_stacks && get_machine (header) == EM_NONE)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_UNSUPPORTED,
                         _ ("DWARF stacks of an architecture other than x86-64 and AArch64"));
  else if (header->is_stat)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                         _ ("This file comes from “perf stat record” and holds no samples. Open the output of “perf "
                            "stat report” instead"));
  else if (header->events->len == 0)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("This perf.data names no event"));
  else if (census->n_samples == 0 && (header->cut || header->unfinished || census->end != PFO_PERF_END_CLEAN))
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                         _ ("The recording is cut off or damaged before its first sample"));
  else if (census->n_samples == 0)
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_NO_DATA,
                         _ ("The recording holds no samples. Record for longer, or at a higher frequency"));
  else
    return TRUE;
  return FALSE;
}

static gboolean
is_software (const struct perf_event_attr *attr, guint64 config)
{
  return attr->type == PERF_TYPE_SOFTWARE && attr->config == config;
}

static void
add_profiles (PfoRun *run, const PfoPerfFile *header, PfoProfile **profiles)
{
  for (guint i = 0; i < header->events->len; i++)
    {
      const PfoPerfEvent *event = pfo_perf_file_event (header, i);
      g_autofree char *name = pfo_perf_event_dup_name (header, event);
      guint before = run->profiles->len;

      if (is_software (&event->attr, PERF_COUNT_SW_DUMMY))
        continue;
      profiles[i] = pfo_run_ensure_profile (run, name);
      /* The same event recorded twice measures the same time twice. */
      for (guint copy = 2; run->profiles->len == before; copy++)
        {
          g_autofree char *numbered = g_strdup_printf ("%s #%u", name, copy);

          profiles[i] = pfo_run_ensure_profile (run, numbered);
        }
    }
}

static void
complete_profiles (const PfoPerfSampling *sampling, PfoReport *report)
{
  const PfoPerfFile *header = sampling->context.header;
  double lost = 0, kept = 0;

  for (guint i = 0; i < header->events->len; i++)
    {
      const struct perf_event_attr *attr = &pfo_perf_file_event (header, i)->attr;
      PfoProfile *profile = sampling->profiles[i];

      lost += (double) pfo_perf_tasks_get_lost (sampling->tasks, i);
      if (profile == NULL)
        continue;
      /* perf adds up short waits by stack, and writes the sums at the end under made-up times. */
      profile->timed = (attr->sample_type & PERF_SAMPLE_TIME) != 0 && !pfo_perf_file_event (header, i)->is_off_cpu;
      profile->lost = (double) pfo_perf_tasks_get_lost (sampling->tasks, i);
      profile->n_samples = profile->samples->len;
      kept += profile->n_samples;

      if (is_software (attr, PERF_COUNT_SW_CPU_CLOCK) || is_software (attr, PERF_COUNT_SW_TASK_CLOCK))
        {
          /* With --no-period, samples weigh 1 each, and their frequency tells the time. */
          gboolean counts_samples =
              attr->freq && attr->sample_freq > 0 && (attr->sample_type & PERF_SAMPLE_PERIOD) == 0;

          profile->seconds = profile->event_count / (counts_samples ? (double) attr->sample_freq : 1e9);
          profile->clock = PFO_CLOCK_CPU;
        }
    }
  if (lost > (lost + kept) * LOST_SAMPLES_WORTH_A_WARNING)
    pfo_report_warn (report,
                     _ ("perf lost %.0f of %.0f samples. Record at a lower frequency, or with larger buffers (-m)."),
                     lost, lost + kept);
}

/* Processes that come and go, as in a build, are no team of workers: their number stays unknown. */
static guint
count_workers (const PfoRun *run)
{
  g_autofree guint *samples = g_new0 (guint, run->threads->len);
  guint busiest = 0, workers = 0;
  gint32 pid = -1;

  for (guint i = 0; i < run->profiles->len && busiest == 0; i++)
    {
      const PfoSamples *all = ((const PfoProfile *) run->profiles->pdata[i])->samples;

      for (guint s = 0; s < all->len; s++)
        if (pfo_samples_threads (all)[s] != PFO_NONE)
          samples[pfo_samples_threads (all)[s]]++;
      for (PfoId thread = 0; thread < run->threads->len; thread++)
        busiest = MAX (busiest, samples[thread]);
    }
  for (PfoId thread = 0; thread < run->threads->len; thread++)
    if (samples[thread] > busiest * WORKER_FRACTION)
      {
        if (workers++ > 0 && pfo_run_thread (run, thread)->pid != pid)
          return 0;
        pid = pfo_run_thread (run, thread)->pid;
      }
  return workers;
}

static void
set_fact (PfoRun *run, const char *key, const char *prefix, const char *value)
{
  if (value != NULL && value[0] != '\0')
    {
      g_autofree char *text = g_strconcat (prefix, value, NULL);

      pfo_run_set_fact (run, key, text);
    }
}

static void
set_facts (PfoRun *run, const PfoPerfFile *header, const PfoPerfTasks *tasks)
{
  g_autofree char *command = pfo_perf_file_dup_command (header, pfo_perf_tasks_get_program (tasks, &run->elapsed));

  for (guint i = 0; i < header->events->len; i++)
    if ((pfo_perf_file_event (header, i)->attr.sample_type & PERF_SAMPLE_STACK_USER) != 0)
      run->execution.stack_bytes = pfo_perf_file_event (header, i)->attr.sample_stack_user;
  set_fact (run, PFO_FACT_COMMAND, "", command);
  set_fact (run, PFO_FACT_HOST, "", header->host);
  set_fact (run, PFO_FACT_PROCESSOR, "", header->processor);
  set_fact (run, PFO_FACT_SYSTEM, "Linux ", header->release);
  set_fact (run, PFO_FACT_TOOL, "perf ", header->version);
}

static void
warn_of_flaws (PfoReport *report, const PfoPerfSampling *sampling, const Survey *survey)
{
  const PfoPerfFile *header = sampling->context.header;
  const PfoPerfStackCounts *counts = &sampling->counts;

  if (header->unfinished)
    pfo_report_warn (report, _ ("perf did not finish this recording; the samples that it holds are shown."));
  else if (survey->census->end == PFO_PERF_END_DAMAGED)
    pfo_report_warn (report, _ ("The recording is damaged at byte %lu; the samples before that are shown."),
                     (gulong) survey->census->end_offset);
  else if (header->cut || survey->census->end == PFO_PERF_END_CUT)
    pfo_report_warn (report, _ ("The recording is cut off; the samples that it holds are shown."));
  pfo_warn_of_damage (report, survey->damaged + counts->damaged + pfo_perf_tasks_get_damaged (sampling->tasks));
  if ((double) counts->orphaned > (double) survey->census->n_samples * CUT_STACKS_WORTH_A_WARNING)
    pfo_report_warn (report,
                     _ ("The deferred user frames of %.0f%% of the samples are missing, so outer functions lack part "
                        "of their total."),
                     100.0 * (double) counts->orphaned / (double) survey->census->n_samples);
  if (counts->unsupported > 0)
    pfo_report_warn (report,
                     ngettext ("%lu sample has no callers, since DWARF stacks of 32-bit programs are not unwound. Open "
                               "the output of “perf script” to see them.",
                               "%lu samples have no callers, since DWARF stacks of 32-bit programs are not unwound. "
                               "Open the output of “perf script” to see them.",
                               counts->unsupported),
                     (gulong) counts->unsupported);
  if ((double) counts->cut > (double) counts->unwound * CUT_STACKS_WORTH_A_WARNING)
    pfo_report_warn (
        report,
        sampling->run->execution.stack_bytes < MAX_STACK_BYTES
            ? _ ("%.0f%% of the stacks are deeper than the copy that perf took, so outer functions lack part of "
                 "their total. Record with --call-graph dwarf,65528.")
            : _ ("%.0f%% of the stacks are deeper than the largest copy that perf can take, so outer functions lack "
                 "part of "
                 "their total. Build with -fno-omit-frame-pointer, and record with --call-graph fp."),
        100.0 * (double) counts->cut / (double) counts->unwound);
}

static char *
find_debuginfod (const PfoReading *reading)
{
  const char *servers = g_getenv ("DEBUGINFOD_URLS");
  char *program = NULL;

  if (!reading->options->allow_network)
    return NULL;
  if (servers != NULL && servers[0] != '\0')
    program = g_find_program_in_path ("debuginfod-find");
  if (program == NULL)
    pfo_report_warn (reading->report, _ ("No symbols were downloaded: that needs the program debuginfod-find, and a "
                                         "server named in DEBUGINFOD_URLS."));
  return program;
}

/* Naming the frames and sorting the samples need nothing of each other. */
typedef struct
{
  PfoReading *reading;
  PfoPerfSampling *sampling;
  GArray *origins;
  PfoPerfSpan span;
  guint workers;
} Ending;

static void
name_frames (gpointer data)
{
  Ending *ending = data;
  PfoPerfSampling *sampling = ending->sampling;

  ending->origins = pfo_perf_names_resolve (ending->reading->report, sampling->run, sampling->context.modules,
                                            sampling->places, ending->reading->job, NULL);
}

static void
order_samples (gpointer data)
{
  Ending *ending = data;

  ending->span = pfo_perf_times_settle (ending->sampling->run, ending->sampling->tasks, ending->reading->job);
  ending->workers = count_workers (ending->sampling->run);
}

gboolean
pfo_perf_recording_read (PfoReading *reading, PfoPerfFile *header, const GArray *parts, GError **error)
{
  g_autofree char *debuginfod = find_debuginfod (reading);
  PfoSearchPaths paths = { reading->options->sysroot, reading->options->symbol_folders, debuginfod,
                           reading->job != NULL ? reading->job->cancellable : NULL };
  g_autoptr (PfoPerfModules) modules = pfo_perf_modules_new (&paths);
  g_autoptr (PfoPerfTasks) tasks = pfo_perf_tasks_new (header, modules);
  g_autoptr (PfoPerfDeferred) deferred = pfo_perf_deferred_new ();
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (PfoPerfPlace));
  PfoProfile *profiles[PFO_LIMIT_EVENTS] = { NULL };
  PfoPerfSampling sampling = { { header, tasks, modules, deferred }, tasks, .profiles = profiles, .places = places };
  g_autoptr (PfoPerfChunks) chunks = pfo_perf_chunks_new (parts);
  Survey survey = { header, modules, tasks, deferred, pfo_perf_chunks_get_census (chunks) };
  Ending ending = { reading, &sampling };
  PfoRun *run;

  if (!pfo_perf_chunks_survey (chunks, survey_record, &survey, reading->job, error)
      || !check_readable (header, survey.census, error))
    return FALSE;
  pfo_perf_tasks_seal (tasks);

  sampling.run = run = pfo_report_add_run (reading->report, "perf-data");
  sampling.context.machine = get_machine (header);
  add_profiles (run, header, profiles);
  if (!pfo_perf_samples_read (&sampling, chunks, reading->job, error)
      || !pfo_job_report (reading->job, 0.8, _ ("Reading symbols"), error))
    return FALSE;
  if (run->nodes->len == 0 || run->profiles->len == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("Every sample of the recording is damaged"));
      return FALSE;
    }

  set_facts (run, header, tasks);
  warn_of_flaws (reading->report, &sampling, &survey);
  complete_profiles (&sampling, reading->report);
  pfo_perf_modules_wait (modules);
  pfo_perf_modules_expect_units (modules, places);
  pfo_parallel_both (name_frames, order_samples, &ending, places->len > MANY_PLACES);
  if (ending.origins == NULL)
    return pfo_job_check (reading->job, error);
  run->workers = ending.workers;
  pfo_perf_tasks_add_waits (tasks, run, ending.span.first, ending.span.last);
  pfo_perf_ratios_add (run);
  pfo_perf_hybrid_combine (run);
  modules->paths = (PfoSearchPaths){ 0 };
  pfo_perf_detail_attach (run, g_steal_pointer (&modules), ending.origins);
  return TRUE;
}
