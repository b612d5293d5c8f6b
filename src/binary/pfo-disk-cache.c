#include "binary/pfo-disk-cache.h"

#include "binary/pfo-mapping.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

typedef struct
{
  char *path;
  gint64 size;
  gint64 used;
} Entry;

/* The runtime folder is local where a home may be on the network, and ends with the login. */
static char *
dup_path (const char *name)
{
  return g_build_filename (g_get_user_runtime_dir (), "perfolio-symbols", name, NULL);
}

GBytes *
pfo_disk_cache_get (const char *name)
{
  g_autofree char *path = dup_path (name);

  g_utime (path, NULL);
  return pfo_map_path (path, NULL);
}

static void
clear_entry (gpointer entry)
{
  g_free (((Entry *) entry)->path);
}

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  gint64 left = ((const Entry *) a)->used, right = ((const Entry *) b)->used;

  return (left < right) - (left > right);
}

static void
shrink (const char *folder, gint64 room)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));

  g_array_set_clear_func (entries, clear_entry);
  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (g_lstat (path, &status) == 0)
        g_array_append_vals (entries, &(Entry){ g_steal_pointer (&path), status.st_size, status.st_mtime }, 1);
    }
  g_array_sort (entries, compare_latest_first);
  for (guint i = 0; i < entries->len; i++)
    {
      room -= g_array_index (entries, Entry, i).size;
      if (room < 0)
        g_unlink (g_array_index (entries, Entry, i).path);
    }
}

/* Files are deleted from it, so a link to another folder will not do. */
static gboolean
ensure_own_folder (const char *folder)
{
  GStatBuf status;

  return g_mkdir_with_parents (folder, 0700) == 0 && g_lstat (folder, &status) == 0 && S_ISDIR (status.st_mode)
         && status.st_uid == geteuid ();
}

void
pfo_disk_cache_put (const char *name, gconstpointer content, gsize size)
{
  g_autofree char *folder = dup_path (NULL);
  g_autofree char *path = dup_path (name);

  /* One entry must not push out all others. */
  if (size > PFO_DISK_CACHE_BYTES / 2 || !ensure_own_folder (folder))
    return;
  shrink (folder, PFO_DISK_CACHE_BYTES - (gint64) size);
  g_file_set_contents_full (path, content, (gssize) size,
                            G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
}
