/* Two passes. The first reads only what lies between the samples, and learns every process's mappings over time. With
 * that, the second can take the samples in any order and on any thread, with no queue that sorts them first. */
#include "import/perfdata/pfo-perf-recording.h"

#include "import/perf/pfo-perf-hybrid.h"
#include "import/perfdata/pfo-perf-detail.h"
#include "import/perfdata/pfo-perf-ratios.h"
#include "import/perfdata/pfo-perf-samples.h"
#include "model/pfo-limits.h"

#include <glib/gi18n.h>
#include <sys/utsname.h>

/* A thread with less than this part of the busiest one's samples only starts the others or keeps house. */
#define WORKER_FRACTION 0.01

#define CUT_STACKS_WORTH_A_WARNING 0.05

typedef struct
{
  PfoPerfDeferred *deferred;
  guint64 damaged;
  guint64 n_samples;
  gboolean has_kernel_samples;
  PfoPerfEnd end;
  guint64 end_offset;
} Survey;

static gboolean
survey_chunk (PfoPerfFile *header, PfoPerfTasks *tasks, PfoCursor cursor, Survey *survey, GError **error)
{
  PfoPerfRecord record;

  while (pfo_cursor_record (&cursor, &record))
    if (record.type == PERF_RECORD_SAMPLE)
      {
        survey->n_samples++;
        survey->has_kernel_samples |= (record.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
      }
    else if (record.type == PFO_RECORD_CALLCHAIN_DEFERRED)
      survey->damaged += !pfo_perf_deferred_add (survey->deferred, header, record);
    else if (record.type >= PFO_RECORD_ATTR ? !pfo_perf_file_read_record (header, &record, error)
                                            : !pfo_perf_tasks_read_record (tasks, record, error))
      return FALSE;
  return TRUE;
}

static gboolean
survey_records (PfoPerfFile *header, PfoPerfTasks *tasks, const GArray *parts, Survey *survey, const PfoJob *job,
                GError **error)
{
  g_autoptr (PfoPerfChunks) chunks = pfo_perf_chunks_new (parts);
  g_autoptr (GError) failure = NULL;
  PfoPerfChunk chunk;

  while (failure == NULL && pfo_perf_chunks_next (chunks, &chunk, &failure))
    {
      if (survey_chunk (header, tasks, chunk.records, survey, &failure))
        pfo_job_report (job, 0.1 * pfo_perf_chunks_get_fraction (chunks), _ ("Reading processes"), &failure);
      pfo_perf_chunk_clear (&chunk);
    }
  survey->end = pfo_perf_chunks_get_end (chunks, &survey->end_offset);
  if (failure == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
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
check_readable (const PfoPerfFile *header, const Survey *survey, GError **error)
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
  else if (survey->n_samples == 0 && (header->cut || header->unfinished || survey->end != PFO_PERF_END_CLEAN))
    g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED,
                         _ ("The recording is cut off or damaged before its first sample"));
  else if (survey->n_samples == 0)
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
      profile->event_count = 0;
      for (guint s = 0; s < profile->samples->len; s++)
        profile->event_count += g_array_index (profile->samples, PfoSample, s).weight;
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
  if (lost > 0)
    pfo_report_warn (report,
                     _ ("perf lost %.0f of %.0f samples. Record at a lower frequency, or with larger buffers (-m)."),
                     lost, lost + kept);
}

static void
set_times (PfoRun *run, PfoPerfTasks *tasks)
{
  guint64 first = G_MAXUINT64, last = 0;

  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i];

      if (profile->timed && profile->samples->len > 0)
        {
          first = MIN (first, g_array_index (profile->samples, PfoSample, 0).time);
          last = MAX (last, g_array_index (profile->samples, PfoSample, profile->samples->len - 1).time);
        }
    }
  pfo_perf_tasks_extend_span (tasks, &first, &last);
  pfo_perf_tasks_add_waits (tasks, run, first, last);
  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = run->profiles->pdata[i];
      PfoSample *samples = (PfoSample *) profile->samples->data;

      for (guint s = 0; s < profile->samples->len; s++)
        samples[s].time = profile->timed ? samples[s].time - first : 0;
    }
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
      const GArray *all = ((const PfoProfile *) run->profiles->pdata[i])->samples;

      for (guint s = 0; s < all->len; s++)
        if (g_array_index (all, PfoSample, s).thread != PFO_NONE)
          samples[g_array_index (all, PfoSample, s).thread]++;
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
  else if (survey->end == PFO_PERF_END_DAMAGED)
    pfo_report_warn (report, _ ("The recording is damaged at byte %lu; the samples before that are shown."),
                     (gulong) survey->end_offset);
  else if (header->cut || survey->end == PFO_PERF_END_CUT)
    pfo_report_warn (report, _ ("The recording is cut off; the samples that it holds are shown."));
  pfo_warn_of_damage (report, survey->damaged + counts->damaged + pfo_perf_tasks_get_damaged (sampling->tasks));
  if ((double) counts->orphaned > (double) survey->n_samples * CUT_STACKS_WORTH_A_WARNING)
    pfo_report_warn (report,
                     _ ("The deferred user frames of %.0f%% of the samples are missing, so outer functions lack part "
                        "of their total."),
                     100.0 * (double) counts->orphaned / (double) survey->n_samples);
  if (counts->unsupported > 0)
    pfo_report_warn (report,
                     ngettext ("%lu sample has no callers, since DWARF stacks of 32-bit programs are not unwound. Open "
                               "the output of “perf script” to see them.",
                               "%lu samples have no callers, since DWARF stacks of 32-bit programs are not unwound. "
                               "Open the output of “perf script” to see them.",
                               counts->unsupported),
                     (gulong) counts->unsupported);
  if ((double) counts->cut > (double) counts->unwound * CUT_STACKS_WORTH_A_WARNING)
    pfo_report_warn (report,
                     _ ("%.0f%% of the stacks are deeper than the copy that perf took, so outer functions lack part of "
                        "their total. Record with --call-graph dwarf,65528."),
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

static gpointer
load_kernel (gpointer modules)
{
  pfo_perf_modules_load_kernel (modules);
  return NULL;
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
  Survey survey = { deferred };
  GThread *kernel_loader = NULL;
  GArray *origins;
  PfoRun *run;
  gboolean read;

  if (!survey_records (header, tasks, parts, &survey, reading->job, error) || !check_readable (header, &survey, error))
    return FALSE;
  pfo_perf_tasks_seal (tasks);

  sampling.run = run = pfo_report_add_run (reading->report, "perf-data");
  sampling.context.machine = get_machine (header);
  add_profiles (run, header, profiles);
  /* The kernel is slow to print its symbols, and can do so meanwhile. */
  if (survey.has_kernel_samples && modules->kernel.anchor != NULL)
    kernel_loader = g_thread_try_new ("kallsyms", load_kernel, modules, NULL);
  read = pfo_perf_samples_read (&sampling, parts, reading->job, error)
         && pfo_job_report (reading->job, 0.8, _ ("Reading symbols"), error);
  if (kernel_loader != NULL)
    g_thread_join (kernel_loader);
  if (!read)
    return FALSE;
  if (run->nodes->len == 0 || run->profiles->len == 0)
    {
      g_set_error_literal (error, PFO_ERROR, PFO_ERROR_DAMAGED, _ ("Every sample of the recording is damaged"));
      return FALSE;
    }

  warn_of_flaws (reading->report, &sampling, &survey);
  complete_profiles (&sampling, reading->report);
  run->workers = count_workers (run);
  set_times (run, tasks);
  set_facts (run, header, tasks);
  origins = pfo_perf_names_resolve (reading->report, run, modules, places, reading->job, error);
  if (origins == NULL)
    return FALSE;
  pfo_perf_ratios_add (run);
  pfo_perf_hybrid_combine (run);
  modules->paths = (PfoSearchPaths){ 0 };
  pfo_perf_detail_attach (run, g_steal_pointer (&modules), origins);
  return TRUE;
}
