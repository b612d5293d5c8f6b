#include "import/pfo-folder.h"

#include <string.h>

const PfoReader *
pfo_folder_find_reader (const char *path)
{
  for (const PfoReader *const *reader = pfo_readers_get_all (); *reader != NULL; reader++)
    if ((*reader)->claims_folder != NULL && (*reader)->claims_folder (path))
      return *reader;
  return NULL;
}

gboolean
pfo_import_is_report_folder (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_DIR) && pfo_folder_find_reader (path) != NULL;
}

/* `others`, where given, gets the subfolders that are no report. Pipes and devices are left out, as they can block. */
static gboolean
list (const char *folder, GPtrArray *candidates, GPtrArray *others, GError **error)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, error);

  if (dir == NULL)
    return FALSE;
  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (name[0] == '.' || g_str_has_suffix (name, "~"))
        continue;
      if (g_file_test (path, G_FILE_TEST_IS_REGULAR) || pfo_import_is_report_folder (path))
        g_ptr_array_add (candidates, g_steal_pointer (&path));
      else if (others != NULL && g_file_test (path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add (others, g_steal_pointer (&path));
    }
  return TRUE;
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strverscmp (*(char *const *) a, *(char *const *) b);
}

GStrv
pfo_import_list_folder (const char *path, GError **error)
{
  g_autoptr (GPtrArray) candidates = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) others = g_ptr_array_new_with_free_func (g_free);

  if (!list (path, candidates, others, error))
    return NULL;
  if (candidates->len == 0)
    for (guint i = 0; i < others->len; i++)
      list (others->pdata[i], candidates, NULL, NULL);
  g_ptr_array_sort (candidates, compare_paths);
  g_ptr_array_add (candidates, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&candidates), FALSE);
}
