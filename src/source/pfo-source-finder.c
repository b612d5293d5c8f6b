#include "source/pfo-source-finder.h"

#include <dirent.h>
#include <string.h>
#include <sys/stat.h>

/* Someone will pick "/" as the source folder. */
#define MAX_INDEXED_ENTRIES 2000000

struct PfoSourceFinder
{
  GStrv folders;
  GMutex lock;
  GHashTable *by_name; /* base name to GPtrArray of paths; NULL until listed */
};

PfoSourceFinder *
pfo_source_finder_new (const char *const *folders)
{
  PfoSourceFinder *self = g_new0 (PfoSourceFinder, 1);

  self->folders = folders ? g_strdupv ((GStrv) folders) : g_new0 (char *, 1);
  g_mutex_init (&self->lock);
  return self;
}

void
pfo_source_finder_free (PfoSourceFinder *self)
{
  g_strfreev (self->folders);
  g_mutex_clear (&self->lock);
  g_clear_pointer (&self->by_name, g_hash_table_unref);
  g_free (self);
}

char *
pfo_source_original_path (const char *path)
{
  const char *marker = g_strrstr (path, "-pp.");

  if (marker && !strchr (marker, '/'))
    {
      const char *extension = marker + strlen ("-pp");
      gsize length = strlen (extension);

      if ((gsize) (marker - path) > length && g_ascii_strncasecmp (marker - length, extension, length) == 0)
        return g_strndup (path, marker - path);
    }
  return g_strdup (path);
}

static void
index_file (GHashTable *by_name, const char *name, char *path)
{
  GPtrArray *paths = g_hash_table_lookup (by_name, name);

  if (!paths)
    {
      paths = g_ptr_array_new_with_free_func (g_free);
      g_hash_table_insert (by_name, g_strdup (name), paths);
    }
  g_ptr_array_add (paths, path);
}

/* Hidden folders hold version control and caches. Links to folders are not followed, since they can form cycles. */
static guint
index_folder (GHashTable *by_name, const char *folder, GQueue *pending)
{
  DIR *dir = opendir (folder);
  const struct dirent *entry;
  guint seen = 0;

  if (!dir)
    return 0;
  while ((entry = readdir (dir)))
    {
      g_autofree char *path = NULL;
      struct stat info;

      if (entry->d_name[0] == '.')
        continue;
      seen++;
      path = g_build_filename (folder, entry->d_name, NULL);
      if (entry->d_type == DT_DIR
          || (entry->d_type == DT_UNKNOWN && lstat (path, &info) == 0 && S_ISDIR (info.st_mode)))
        g_queue_push_tail (pending, g_steal_pointer (&path));
      else if (entry->d_type == DT_REG || g_file_test (path, G_FILE_TEST_IS_REGULAR))
        index_file (by_name, entry->d_name, g_steal_pointer (&path));
    }
  closedir (dir);
  return seen;
}

static GHashTable *
build_index (const char *const *folders, GCancellable *cancellable)
{
  g_autoptr (GHashTable) by_name =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GHashTable) listed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  GQueue pending = G_QUEUE_INIT;
  guint seen = 0;

  for (guint i = 0; folders[i]; i++)
    g_queue_push_tail (&pending, g_canonicalize_filename (folders[i], NULL));
  while (pending.length > 0 && seen < MAX_INDEXED_ENTRIES && !g_cancellable_is_cancelled (cancellable))
    {
      char *folder = g_queue_pop_head (&pending);

      /* One folder may lie inside another. */
      if (g_hash_table_add (listed, folder))
        seen += index_folder (by_name, folder, &pending);
    }
  g_queue_clear_full (&pending, g_free);
  return g_cancellable_is_cancelled (cancellable) ? NULL : g_steal_pointer (&by_name);
}

guint
pfo_source_shared_tail (const char *a, const char *b)
{
  const char *p = a + strlen (a);
  const char *q = b + strlen (b);
  guint components = 0;

  while (p > a && q > b && p[-1] == q[-1])
    {
      p--;
      q--;
      components += *p == '/';
    }
  return components;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(const char *const *) a, *(const char *const *) b);
}

static void
add_longest_tails (GHashTable *by_name, const char *path, GPtrArray *found)
{
  g_autofree char *wanted = g_canonicalize_filename (path, "/");
  g_autofree char *name = g_path_get_basename (wanted);
  const GPtrArray *paths = g_hash_table_lookup (by_name, name);
  guint best = 0;

  for (guint i = 0; paths && i < paths->len; i++)
    {
      guint tail = pfo_source_shared_tail (wanted, paths->pdata[i]);

      if (tail > best)
        {
          best = tail;
          g_ptr_array_set_size (found, 0);
        }
      if (tail == best)
        g_ptr_array_add (found, g_strdup (paths->pdata[i]));
    }
  g_ptr_array_sort (found, compare_paths);
}

GStrv
pfo_source_finder_find (PfoSourceFinder *self, const char *path, GCancellable *cancellable)
{
  GPtrArray *found = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *original = pfo_source_original_path (path);
  const char *const spellings[] = { path, original };

  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!self->by_name)
    self->by_name = build_index ((const char *const *) self->folders, cancellable);
  for (guint i = 0; self->by_name && i < G_N_ELEMENTS (spellings) && found->len == 0; i++)
    {
      g_autofree char *slashed = g_strdelimit (g_strdup (spellings[i]), "\\", '/');

      add_longest_tails (self->by_name, slashed, found);
    }
  g_ptr_array_add (found, NULL);
  return (GStrv) g_ptr_array_free (found, FALSE);
}
