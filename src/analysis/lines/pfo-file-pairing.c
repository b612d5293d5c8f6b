#include "analysis/lines/pfo-file-pairing.h"

#include "source/pfo-source-finder.h"

/* Rust has a mod.rs in every folder. Past this many, only an equal path pairs. */
#define MAX_NAMESAKES 256

typedef struct
{
  const char *path;
  guint32 file;
  guint tail;
} Offer;

typedef struct
{
  PfoFilePairing *pairing;
  guint n_runs;
  GPtrArray *first_paths; /* by file */
  GHashTable *by_path;    /* a path of any run to its file plus 1 */
  GHashTable *by_name;    /* a last component to a GArray of files */
} Pairer;

static void
note_path (GPtrArray *paths, GHashTable *seen, const char *path, const char **previous)
{
  if (path != NULL && path != *previous && g_hash_table_add (seen, (gpointer) path))
    g_ptr_array_add (paths, (gpointer) path);
  *previous = path;
}

static GPtrArray *
list_paths (const PfoScope *scope, guint run)
{
  GPtrArray *paths = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  const char *previous = NULL;

  for (guint r = 0; r < scope->runs[run].n_repeats; r++)
    {
      const PfoScopeRepeat *repeat = pfo_scope_first_repeat (scope, run) + r;

      for (PfoId id = 0; id < repeat->data->functions->len; id++)
        note_path (paths, seen, pfo_run_function (repeat->data, id)->file, &previous);
      for (PfoId id = 0; id < repeat->data->loops->len; id++)
        note_path (paths, seen, pfo_run_loop (repeat->data, id)->file, &previous);
      for (PfoId id = 0; id < repeat->data->frames->len; id++)
        note_path (paths, seen, pfo_run_frame (repeat->data, id)->file, &previous);
      for (guint i = 0; i < repeat->profile->lines->len; i++)
        note_path (paths, seen, g_array_index (repeat->profile->lines, PfoLineCost, i).file, &previous);
    }
  return paths;
}

static GArray *
get_namesakes (Pairer *pairer, const char *path)
{
  g_autofree char *original = pfo_source_original_path (path);
  g_autofree char *name = g_path_get_basename (original);
  GArray *files = g_hash_table_lookup (pairer->by_name, name);

  if (files == NULL)
    g_hash_table_insert (pairer->by_name, g_steal_pointer (&name),
                         files = g_array_new (FALSE, FALSE, sizeof (guint32)));
  return files;
}

static void
accept (Pairer *pairer, guint run, const char *path, guint32 file)
{
  const char **paths = pairer->pairing->files->pdata[file];
  GHashTable *file_of = pairer->pairing->file_of->pdata[run];

  if (paths[run] != NULL || g_hash_table_contains (file_of, path))
    return;
  paths[run] = path;
  g_hash_table_insert (file_of, (gpointer) path, GUINT_TO_POINTER (file + 1));
  g_hash_table_insert (pairer->by_path, (gpointer) path, GUINT_TO_POINTER (file + 1));
}

static int
compare_offers (gconstpointer a, gconstpointer b)
{
  return (int) ((const Offer *) b)->tail - (int) ((const Offer *) a)->tail;
}

/* Two builds lie in different folders, so the paths with the longest end in common go together. */
static void
add_run (Pairer *pairer, guint run, const GPtrArray *paths)
{
  g_autoptr (GArray) offers = g_array_new (FALSE, FALSE, sizeof (Offer));

  for (guint i = 0; i < paths->len; i++)
    {
      guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (pairer->by_path, paths->pdata[i]));
      const GArray *files = known == 0 ? get_namesakes (pairer, paths->pdata[i]) : NULL;

      if (known > 0)
        accept (pairer, run, paths->pdata[i], known - 1);
      for (guint j = 0; files != NULL && j < MIN (files->len, MAX_NAMESAKES); j++)
        {
          Offer offer = { paths->pdata[i], g_array_index (files, guint32, j) };

          offer.tail = pfo_source_shared_tail (offer.path, pairer->first_paths->pdata[offer.file]);
          g_array_append_val (offers, offer);
        }
    }
  g_array_sort (offers, compare_offers);
  for (guint i = 0; i < offers->len; i++)
    accept (pairer, run, g_array_index (offers, Offer, i).path, g_array_index (offers, Offer, i).file);
  for (guint i = 0; i < paths->len; i++)
    if (pfo_file_pairing_find (pairer->pairing, run, paths->pdata[i]) == PFO_NONE)
      {
        guint32 file = pairer->first_paths->len;

        g_ptr_array_add (pairer->first_paths, paths->pdata[i]);
        g_ptr_array_add (pairer->pairing->files, g_new0 (const char *, pairer->n_runs));
        g_array_append_val (get_namesakes (pairer, paths->pdata[i]), file);
        accept (pairer, run, paths->pdata[i], file);
      }
}

void
pfo_file_pairing_init (PfoFilePairing *pairing, const PfoScope *scope)
{
  g_autoptr (GPtrArray) first_paths = g_ptr_array_new ();
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_array_unref);
  Pairer pairer = { pairing, scope->n_runs, first_paths, by_path, by_name };

  pairing->files = g_ptr_array_new_with_free_func (g_free);
  pairing->file_of = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);
  for (guint run = 0; run < scope->n_runs; run++)
    {
      g_autoptr (GPtrArray) paths = list_paths (scope, run);

      g_ptr_array_add (pairing->file_of, g_hash_table_new (g_str_hash, g_str_equal));
      add_run (&pairer, run, paths);
    }
}

void
pfo_file_pairing_clear (PfoFilePairing *pairing)
{
  g_ptr_array_unref (pairing->files);
  g_ptr_array_unref (pairing->file_of);
}
