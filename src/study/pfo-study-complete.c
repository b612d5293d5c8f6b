#include "study/pfo-study-complete.h"

#include <glib/gi18n.h>

#include "study/pfo-study-sources.h"

/* What is to be saved of the run's files, where that is not what it carries. Without their texts, checksums and times
 * still let the files be checked when they are found again. */
static GPtrArray *
list_changes (const PfoRun *run, const char *revision, PfoSources *sources)
{
  GPtrArray *changes = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_source_file_unref);
  g_autoptr (GPtrArray) carried = pfo_run_list_sources (run);
  g_autoptr (GPtrArray) hot = pfo_run_list_hot_files (run);

  for (guint i = 0; sources == NULL && i < carried->len; i++)
    {
      const PfoSourceFile *source = carried->pdata[i];

      if (source->text != NULL)
        g_ptr_array_add (changes, pfo_source_file_new (source->file, source->checksum, source->built));
    }
  for (guint i = 0; sources != NULL && i < hot->len; i++)
    {
      const PfoSourceFile *source = pfo_sources_get (sources, run, revision, hot->pdata[i]);
      const PfoSourceFile *held = pfo_run_get_source (run, source->file);

      if (source->text != NULL && (held == NULL || held->text != source->text || held->state != source->state))
        g_ptr_array_add (changes, pfo_source_file_ref (source));
    }
  return changes;
}

static PfoRun *
complete_repeat (const PfoRun *repeat, const char *revision, PfoSources *sources, const PfoJob *job, GError **error)
{
  g_autoptr (PfoRun) detailed = pfo_run_get_detailed (repeat, PFO_DETAIL_FULL, job, error);
  g_autoptr (GPtrArray) changes = detailed != NULL ? list_changes (detailed, revision, sources) : NULL;

  if (detailed == NULL || changes->len == 0)
    return g_steal_pointer (&detailed);

  g_autoptr (PfoRun) run = pfo_run_derive (detailed, PFO_DERIVE_STACKS | PFO_DERIVE_COSTS);

  pfo_run_put_sources (run, changes);
  return pfo_run_freeze (run, job, error) ? g_steal_pointer (&run) : NULL;
}

/* "HEAD~1" will be another commit by the time that the study is opened. */
static void
pin_revision (PfoStudyRun *run)
{
  g_autoptr (GPtrArray) sources = pfo_run_list_sources (pfo_study_run_repeat (run, 0));

  for (guint i = 0; run->revision != NULL && i < sources->len; i++)
    if (((const PfoSourceFile *) sources->pdata[i])->revision != NULL)
      {
        g_free (run->revision);
        run->revision = g_strdup (((const PfoSourceFile *) sources->pdata[i])->revision);
        return;
      }
}

PfoStudy *
pfo_study_complete (const PfoStudy *study, gboolean with_sources, const PfoJob *job, GError **error)
{
  g_autoptr (PfoStudy) copy = pfo_study_copy (study);
  g_autoptr (PfoSources) sources = with_sources ? pfo_study_new_sources (study) : NULL;

  for (guint i = 0; i < copy->runs->len; i++)
    for (guint r = 0; r < pfo_study_run (copy, i)->repeats->len; r++)
      {
        const PfoStudyRun *run = pfo_study_run (copy, i);
        double done = (i + (double) r / run->repeats->len) / copy->runs->len;
        PfoRun *repeat = pfo_job_report (job, done, _ ("Gathering lines and sources"), error)
                             ? complete_repeat (run->repeats->pdata[r], run->revision, sources, job, error)
                             : NULL;

        if (repeat == NULL)
          return NULL;
        pfo_run_unref (run->repeats->pdata[r]);
        run->repeats->pdata[r] = repeat;
      }
  for (guint i = 0; with_sources && i < copy->runs->len; i++)
    pin_revision (pfo_study_run (copy, i));
  return pfo_job_check (job, error) ? g_steal_pointer (&copy) : NULL;
}
