#include "source/pfo-run-sources.h"

#include <string.h>

#include "source/pfo-source-check.h"

#define HOT_SHARE 0.1
#define MAX_HOT_FILES 200

const PfoSourceFile *
pfo_run_get_source (const PfoRun *run, const char *file)
{
  return run->sources != NULL && file != NULL ? g_hash_table_lookup (run->sources, file) : NULL;
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp ((*(PfoSourceFile *const *) a)->file, (*(PfoSourceFile *const *) b)->file);
}

GPtrArray *
pfo_run_list_sources (const PfoRun *run)
{
  GPtrArray *sources = g_ptr_array_new ();
  GHashTableIter iter;
  gpointer source;

  if (run->sources == NULL)
    return sources;
  for (g_hash_table_iter_init (&iter, run->sources); g_hash_table_iter_next (&iter, NULL, &source);)
    g_ptr_array_add (sources, source);
  g_ptr_array_sort (sources, compare_names);
  return sources;
}

static void
note_file (GPtrArray *files, const char *file, double share)
{
  if (file != NULL && share >= HOT_SHARE && files->len < MAX_HOT_FILES && !g_ptr_array_find (files, file, NULL))
    g_ptr_array_add (files, (gpointer) file);
}

GPtrArray *
pfo_run_list_hot_files (const PfoRun *run)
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
      for (PfoId id = 0; id < run->functions->len; id++)
        note_file (files, pfo_run_function (run, id)->file,
                   pfo_columns_get (&profile->functions, PFO_ROLE_TOTAL_SHARE, id));
    }
  return files;
}

/* Runs share their table with those derived from them, so a change makes a new one. */
void
pfo_run_put_sources (PfoRun *run, const GPtrArray *sources)
{
  if (sources->len == 0)
    return;

  GHashTable *table = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) pfo_source_file_unref);
  g_autoptr (GPtrArray) all = pfo_run_list_sources (run);

  g_ptr_array_extend (all, (GPtrArray *) sources, NULL, NULL);
  for (guint i = 0; i < all->len; i++)
    g_hash_table_replace (table, ((PfoSourceFile *) all->pdata[i])->file, pfo_source_file_ref (all->pdata[i]));
  g_clear_pointer (&run->sources, g_hash_table_unref);
  run->sources = table;
}

void
pfo_run_keep_source (PfoRun *run, const char *file, guint first_line, const char *text)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new ();
  g_autoptr (PfoSourceText) excerpt = pfo_source_text_new (text, -1);
  g_autoptr (PfoSourceFile) source = pfo_source_file_new (file, NULL, 0);
  const PfoSourceFile *held = pfo_run_get_source (run, file);

  source->state = PFO_SOURCE_REPORTED;
  if (excerpt != NULL)
    source->text = pfo_source_text_new_with_excerpt (held != NULL ? held->text : NULL, first_line, excerpt);
  if (source->text != NULL)
    g_ptr_array_add (sources, source);
  pfo_run_put_sources (run, sources);
}

PfoSourceFile *
pfo_run_want_source (const PfoRun *run, const char *file)
{
  const PfoSourceFile *known = pfo_run_get_source (run, file);

  /* Without the binary, all that is known is that the program was built before its report was written. */
  return known != NULL ? pfo_source_file_ref (known)
                       : pfo_source_file_new (file, NULL, pfo_source_path_get_modified (run->origin));
}

void
pfo_run_take_sources (PfoRun *run, const PfoJob *job)
{
  g_autoptr (GPtrArray) files = pfo_run_list_hot_files (run);
  g_autoptr (GPtrArray) taken = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_source_file_unref);

  for (guint i = 0; i < files->len && pfo_job_check (job, NULL); i++)
    {
      g_autoptr (PfoSourceFile) wanted = pfo_run_want_source (run, files->pdata[i]);

      if (wanted->text == NULL)
        g_ptr_array_add (taken, pfo_source_look_nearby (run, wanted));
    }
  pfo_run_put_sources (run, taken);
}
