#include "study/pfo-study-complete.h"

#include <glib/gi18n.h>
#include <string.h>

#include "study/pfo-source-finder.h"

#define HOT_SHARE 0.1
#define MAX_FILES_A_RUN 200

/* A report from elsewhere can name any path as a source, and a study is made to be passed on. */
static gboolean
looks_like_source (const char *path)
{
  static const char extensions[] =
      " c h cc cpp cxx c++ hh hpp hxx h++ tcc ipp inl inc def cu cuh hip cl ispc s asm f for ftn f77 f90 f95 f03 f08"
      " fpp rs go zig d hs lhs ml jl py pyx r m mm swift java kt scala cs js mjs cjs jsx ts tsx rb php lua pl adb ads"
      " pas nim vala erl ex ";
  const char *dot = strrchr (path, '.');

  if (dot == NULL || strchr (dot, ' ') != NULL)
    return FALSE;

  g_autofree char *lower = g_ascii_strdown (dot + 1, -1);
  g_autofree char *word = g_strconcat (" ", lower, " ", NULL);

  return strstr (extensions, word) != NULL;
}

static void
note_file (GPtrArray *files, const char *file, double share)
{
  if (file != NULL && share >= HOT_SHARE && files->len < MAX_FILES_A_RUN && !g_ptr_array_find (files, file, NULL))
    g_ptr_array_add (files, (gpointer) file);
}

static GPtrArray *
hot_files (const PfoRun *run)
{
  GPtrArray *files = g_ptr_array_new ();

  for (guint i = 0; i < run->profiles->len; i++)
    {
      const PfoProfile *profile = g_ptr_array_index (run->profiles, i);

      for (PfoId id = 0; id < run->functions->len; id++)
        note_file (files, pfo_run_function (run, id)->file, pfo_columns_get (&profile->functions, PFO_ROLE_SHARE, id));
      for (PfoId id = 0; id < run->loops->len; id++)
        note_file (files, pfo_run_loop (run, id)->file, pfo_columns_get (&profile->loops, PFO_ROLE_SHARE, id));
      for (guint line = 0; line < profile->lines->len; line++)
        note_file (files, g_array_index (profile->lines, PfoLineCost, line).file,
                   g_array_index (profile->lines, PfoLineCost, line).share);
    }
  return files;
}

static void
keep_sources (PfoStudy *study, const PfoRun *run, PfoSourceFinder *finder, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) files = hot_files (run);

  for (guint i = 0; i < files->len; i++)
    {
      const char *file = g_ptr_array_index (files, i);
      const char *path = g_hash_table_lookup (study->source_choices, file);
      g_auto (GStrv) found = NULL;

      if (pfo_study_get_source_text (study, run, file) != NULL)
        continue;
      if (path == NULL)
        {
          found = pfo_source_finder_find (finder, file, cancellable);
          path = g_strv_length (found) == 1 ? found[0] : NULL;
        }

      char *text = path != NULL && looks_like_source (path) ? pfo_source_file_read (path, NULL) : NULL;

      if (text != NULL)
        {
          g_autoptr (GBytes) bytes = g_bytes_new_take (text, strlen (text));

          pfo_study_set_source_text (study, run, file, bytes);
        }
    }
}

PfoStudy *
pfo_study_complete (const PfoStudy *study, gboolean with_sources, const PfoJob *job, GError **error)
{
  g_autoptr (PfoStudy) copy = pfo_study_copy (study);
  g_autoptr (GPtrArray) runs = pfo_study_list_repeats (copy);
  g_autoptr (GPtrArray) folders = g_ptr_array_new ();

  g_ptr_array_extend (folders, study->source_folders, NULL, NULL);
  g_ptr_array_add (folders, NULL);

  g_autoptr (PfoSourceFinder) finder = pfo_source_finder_new ((const char *const *) folders->pdata);

  if (!with_sources)
    g_ptr_array_set_size (copy->sources, 0);
  for (guint i = 0; i < runs->len; i++)
    {
      const PfoRun *run = g_ptr_array_index (runs, i);

      if (!pfo_job_report (job, (double) i / runs->len, _ ("Gathering lines and sources"), error))
        return NULL;

      g_autoptr (PfoRun) detailed = pfo_run_get_detailed (run, PFO_DETAIL_FULL, job, error);

      if (detailed == NULL)
        return NULL;
      pfo_study_replace_repeat (copy, run, detailed);
      if (with_sources)
        keep_sources (copy, detailed, finder, job != NULL ? job->cancellable : NULL);
    }
  return pfo_job_check (job, error) ? g_steal_pointer (&copy) : NULL;
}
