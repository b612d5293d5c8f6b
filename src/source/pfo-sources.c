#include "source/pfo-sources.h"

#include "source/pfo-source-finder.h"
#include "source/pfo-source-git.h"

#define MAX_CANDIDATES_CHECKED 32

struct PfoSources
{
  GStrv folders;
  PfoSourceFinder *finder;
  GHashTable *choices;
  GMutex lock;
  GHashTable *answers; /* a question, as text, to its PfoSourceFile */
  GPtrArray *asked;    /* the PfoSourceFile that questions name by address */
  GHashTable *maps;    /* a text to a table from a second text to their PfoLineMap */
};

static void
insert_copy (gpointer key, gpointer value, gpointer table)
{
  g_hash_table_replace (table, g_strdup (key), g_strdup (value));
}

PfoSources *
pfo_sources_new (const char *const *folders, GHashTable *choices)
{
  PfoSources *sources = g_atomic_rc_box_new0 (PfoSources);

  sources->folders = folders != NULL ? g_strdupv ((GStrv) folders) : g_new0 (char *, 1);
  sources->finder = pfo_source_finder_new (folders);
  sources->choices = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  sources->answers = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) pfo_source_file_unref);
  sources->asked = g_ptr_array_new_with_free_func ((GDestroyNotify) pfo_source_file_unref);
  sources->maps = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);
  g_mutex_init (&sources->lock);
  if (choices != NULL)
    g_hash_table_foreach (choices, insert_copy, sources->choices);
  return sources;
}

PfoSources *
pfo_sources_ref (const PfoSources *sources)
{
  return g_atomic_rc_box_acquire ((PfoSources *) sources);
}

static void
sources_clear (gpointer data)
{
  PfoSources *sources = data;

  g_strfreev (sources->folders);
  pfo_source_finder_free (sources->finder);
  g_hash_table_unref (sources->choices);
  g_hash_table_unref (sources->maps);
  g_hash_table_unref (sources->answers);
  g_ptr_array_unref (sources->asked);
  g_mutex_clear (&sources->lock);
}

void
pfo_sources_unref (PfoSources *sources)
{
  g_atomic_rc_box_release_full (sources, sources_clear);
}

static gboolean
is_unlike (gpointer file, gpointer path, gpointer others)
{
  return g_strcmp0 (g_hash_table_lookup (others, file), path) != 0;
}

gboolean
pfo_sources_look_alike (const PfoSources *a, const PfoSources *b)
{
  return g_strv_equal ((const char *const *) a->folders, (const char *const *) b->folders)
         && g_hash_table_size (a->choices) == g_hash_table_size (b->choices)
         && g_hash_table_find (a->choices, is_unlike, b->choices) == NULL;
}

/* Of several namesakes, the check may leave one text standing. If not, the user has to choose. */
static PfoSourceFile *
look_in_folders (PfoSources *sources, const PfoRun *run, const PfoSourceFile *wanted)
{
  g_auto (GStrv) paths = pfo_source_finder_find (sources->finder, wanted->file, NULL);
  g_autoptr (PfoSourceFile) best = pfo_source_file_new (wanted->file, wanted->checksum, wanted->built);

  for (guint i = 0; paths[i] != NULL; i++)
    {
      g_autoptr (PfoSourceFile) source = pfo_source_check_path (run, wanted, paths[i], PFO_LEAD_SEARCH);

      if (source->state == PFO_SOURCE_VERIFIED)
        return g_steal_pointer (&source);
      if (i == MAX_CANDIDATES_CHECKED || (source->text != NULL && best->text != NULL && source->text != best->text))
        {
          PfoSourceFile *open = pfo_source_file_new (wanted->file, wanted->checksum, wanted->built);

          open->state = PFO_SOURCE_AMBIGUOUS;
          open->candidates = g_steal_pointer (&paths);
          return open;
        }
      pfo_source_keep_better (&best, g_steal_pointer (&source));
    }
  return g_steal_pointer (&best);
}

/* Where the file lies or would lie in a working tree. */
static char *
guess_path (const PfoRun *run, const PfoSourceFile *found)
{
  if (found->path != NULL || g_path_is_absolute (found->file))
    return g_strdup (found->path != NULL ? found->path : found->file);

  g_auto (GStrv) anchors = pfo_source_list_anchors (run, found->file);

  return anchors[0] != NULL ? g_canonicalize_filename (found->file, anchors[0]) : NULL;
}

static PfoSourceFile *
look_on_disk (PfoSources *sources, const PfoRun *run, const PfoSourceFile *wanted)
{
  PfoSourceFile *best = pfo_source_look_nearby (run, wanted);

  if (!pfo_source_file_is_trusted (best))
    pfo_source_keep_better (&best, look_in_folders (sources, run, wanted));
  return best;
}

static const char *
get_choice (const PfoSources *sources, const char *file)
{
  const char *choice = g_hash_table_lookup (sources->choices, file);

  return choice != NULL && g_path_is_absolute (choice) && g_file_test (choice, G_FILE_TEST_EXISTS) ? choice : NULL;
}

static PfoSourceFile *
read_revision (PfoSources *sources, const PfoRun *run, const PfoSourceFile *wanted, const char *revision)
{
  g_autofree char *located = pfo_sources_locate (sources, run, wanted->file);
  g_autofree char *path = located != NULL ? g_steal_pointer (&located) : guess_path (run, wanted);

  return path != NULL ? pfo_source_git_show (run, wanted, path, revision) : NULL;
}

static PfoSourceFile *
search (PfoSources *sources, const PfoRun *run, const PfoSourceFile *wanted)
{
  PfoSourceFile *best = pfo_source_file_ref (wanted);

  pfo_source_keep_better (&best, look_on_disk (sources, run, wanted));

  g_autofree char *path = best->state < PFO_SOURCE_GUESSED ? guess_path (run, best) : NULL;

  if (path != NULL)
    pfo_source_keep_better (&best, pfo_source_git_recover (run, wanted, path));
  return best;
}

static PfoSourceFile *
resolve (PfoSources *sources, const PfoRun *run, const PfoSourceFile *wanted, const char *revision)
{
  /* A revision says nothing of a header from outside its repository, or where the repository is out of reach. */
  g_autoptr (PfoSourceFile) source = revision != NULL ? read_revision (sources, run, wanted, revision) : NULL;

  if (source != NULL && (source->text != NULL || wanted->state != PFO_SOURCE_CHOSEN))
    return g_steal_pointer (&source);
  /* A choice is for every run that names the file, and must not displace the text that one is known to have had. */
  if (wanted->state > PFO_SOURCE_CHOSEN || (wanted->state == PFO_SOURCE_UNCHECKED && wanted->path == NULL))
    return pfo_source_file_ref (wanted);
  if (get_choice (sources, wanted->file) != NULL)
    return pfo_source_check_path (run, wanted, get_choice (sources, wanted->file), PFO_LEAD_USER);
  return pfo_source_file_is_trusted (wanted) ? pfo_source_file_ref (wanted) : search (sources, run, wanted);
}

const PfoSourceFile *
pfo_sources_get (PfoSources *sources, const PfoRun *run, const char *revision, const char *file)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&sources->lock);
  g_autoptr (PfoSourceFile) wanted = pfo_run_want_source (run, file != NULL ? file : "");
  /* The repeats of one build ask the same, and a search through git is slow. */
  gboolean is_one_build = wanted->built > 0 && pfo_run_get_source (run, file) != NULL;
  g_autofree char *question =
      g_strdup_printf ("%s\n%" G_GINT64_FORMAT " %p %d %s\n%s\n%s", wanted->file, wanted->built, (void *) wanted->text,
                       wanted->state, wanted->checksum != NULL ? wanted->checksum : "",
                       revision != NULL ? revision : "", !is_one_build && run->origin != NULL ? run->origin : "");
  PfoSourceFile *answer = g_hash_table_lookup (sources->answers, question);

  if (answer == NULL)
    {
      answer = *wanted->file != '\0' ? resolve (sources, run, wanted, revision) : pfo_source_file_ref (wanted);
      g_hash_table_insert (sources->answers, g_steal_pointer (&question), answer);
      g_ptr_array_add (sources->asked, g_steal_pointer (&wanted));
    }
  return answer;
}

char *
pfo_sources_locate (PfoSources *sources, const PfoRun *run, const char *file)
{
  const char *choice = get_choice (sources, file);
  g_autoptr (PfoSourceFile) wanted = pfo_run_want_source (run, file);
  g_autoptr (PfoSourceFile) found = choice == NULL ? look_on_disk (sources, run, wanted) : NULL;

  return g_strdup (choice != NULL ? choice : found->path);
}

const PfoLineMap *
pfo_sources_get_map (PfoSources *sources, const PfoSourceText *from, const PfoSourceText *to)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&sources->lock);
  GHashTable *by_second = g_hash_table_lookup (sources->maps, from);
  PfoLineMap *map;

  if (by_second == NULL)
    g_hash_table_insert (sources->maps, (gpointer) from,
                         by_second = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) pfo_line_map_free));
  if ((map = g_hash_table_lookup (by_second, to)) == NULL)
    g_hash_table_insert (by_second, (gpointer) to, map = pfo_line_map_new (from, to));
  return map;
}
