#include "source/pfo-source-build.h"

#include "binary/pfo-code-source-sums.h"
#include "source/pfo-run-sources.h"

/* `seen` and `by_module` hold interned names. */
static void
note_file (const PfoRun *run, PfoId function, const char *file, GHashTable *seen, GHashTable **by_module)
{
  PfoId module = pfo_run_function (run, function)->module;

  if (file == NULL || module == PFO_NONE || !g_hash_table_add (seen, (gpointer) file)
      || pfo_run_get_source (run, file) != NULL)
    return;
  if (by_module[module] == NULL)
    by_module[module] = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_hash_table_insert (by_module[module], (gpointer) file, NULL);
}

static void
add_files (const PfoRun *run, const PfoBinary *binary, GHashTable *sums, GPtrArray *sources)
{
  /* A binary that was copied since is younger than its recording. */
  gint64 recorded = pfo_source_path_get_modified (run->origin), built = pfo_binary_get_modified (binary);
  GHashTableIter iter;
  gpointer file, sum;

  pfo_code_source_read_sums (binary, sums);
  for (g_hash_table_iter_init (&iter, sums); g_hash_table_iter_next (&iter, &file, &sum);)
    g_ptr_array_add (sources, pfo_source_file_new (file, sum, recorded > 0 ? MIN (built, recorded) : built));
}

void
pfo_run_note_build (PfoRun *run, PfoBinary *const *binaries)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_source_file_unref);
  g_autofree GHashTable **by_module = g_new0 (GHashTable *, run->modules->len);
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);

  for (PfoId id = 0; id < run->functions->len; id++)
    note_file (run, id, pfo_run_function (run, id)->file, seen, by_module);
  for (PfoId id = 0; id < run->frames->len; id++)
    note_file (run, pfo_run_frame (run, id)->function, pfo_run_frame (run, id)->file, seen, by_module);
  for (PfoId module = 0; module < run->modules->len; module++)
    {
      g_autoptr (GHashTable) sums = by_module[module];

      if (sums != NULL && binaries[module] != NULL)
        add_files (run, binaries[module], sums, sources);
    }
  pfo_run_put_sources (run, sources);
}
