/* The shortest names, taken from their inputs' paths, that tell runs apart. */
#include "study/pfo-study.h"

#include <string.h>

typedef struct
{
  PfoStudyRun *run;
  GStrv parts;
  guint n_parts;
  guint shown;         /* how many parts of the path are in the name */
  gboolean whole_file; /* the file's extension is too */
  char *name;
} Naming;

static void
naming_clear (gpointer data)
{
  Naming *naming = data;

  g_strfreev (naming->parts);
  g_free (naming->name);
}

static void
cut_extension (GString *name, gsize file_start)
{
  gboolean compressed;

  do
    {
      const char *dot = strrchr (name->str + file_start, '.');

      if (dot == NULL || dot == name->str + file_start)
        return;
      compressed = g_strv_contains ((const char *const[]){ ".gz", ".zst", ".xz", ".bz2", ".lz4", NULL }, dot);
      g_string_truncate (name, (gsize) (dot - name->str));
    }
  while (compressed);
}

static void
spell (Naming *naming)
{
  g_autoptr (GString) name = g_string_new (NULL);
  gsize file_start = 0;

  for (guint i = naming->n_parts - naming->shown; i < naming->n_parts; i++)
    {
      if (name->len > 0)
        g_string_append_c (name, '/');
      file_start = name->len;
      g_string_append (name, naming->parts[i]);
    }
  if (!naming->whole_file)
    cut_extension (name, file_start);
  if (naming->run->own_name != NULL)
    g_string_append_printf (name, "%s%s", name->len > 0 ? "/" : "", naming->run->own_name);
  g_free (naming->name);
  naming->name = g_utf8_make_valid (name->str, -1);
}

static gboolean
in_one_folder (const Naming *a, const Naming *b)
{
  g_autofree char *folder_a = g_path_get_dirname (a->run->input);
  g_autofree char *folder_b = g_path_get_dirname (b->run->input);

  return g_str_equal (folder_a, folder_b);
}

/* Lengthens the name of `naming`, which clashes with that of `rival`. Returns FALSE where nothing more can be added. */
static gboolean
lengthen (Naming *naming, const Naming *rival)
{
  if (naming->shown > 0 && !naming->whole_file && in_one_folder (naming, rival))
    naming->whole_file = TRUE;
  else if (naming->shown < naming->n_parts)
    naming->shown++;
  else
    return FALSE;
  return TRUE;
}

static gboolean
lengthen_clashes (GArray *namings)
{
  g_autoptr (GHashTable) first_of_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) lengthened = g_hash_table_new (NULL, NULL);
  gboolean changed = FALSE;

  for (guint i = 0; i < namings->len; i++)
    {
      Naming *naming = &g_array_index (namings, Naming, i);

      spell (naming);

      Naming *first = g_hash_table_lookup (first_of_name, naming->name);

      if (first == NULL)
        g_hash_table_insert (first_of_name, naming->name, naming);
      else if (!g_str_equal (first->run->input, naming->run->input))
        {
          changed |= lengthen (naming, first);
          if (g_hash_table_add (lengthened, first))
            changed |= lengthen (first, naming);
        }
    }
  return changed;
}

void
pfo_study_settle_names (PfoStudy *study)
{
  g_autoptr (GArray) namings = g_array_new (FALSE, FALSE, sizeof (Naming));
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);

  g_array_set_clear_func (namings, naming_clear);
  for (guint i = 0; i < study->runs->len; i++)
    {
      PfoStudyRun *run = pfo_study_run (study, i);
      Naming naming = { .run = run };

      if (run->input == NULL)
        {
          g_hash_table_add (taken, run->name);
          continue;
        }
      naming.parts = g_strsplit (run->input + (run->input[0] == '/'), "/", -1);
      naming.n_parts = g_strv_length (naming.parts);
      naming.shown = run->own_name != NULL ? 0 : MIN (naming.n_parts, 1);
      g_array_append_val (namings, naming);
    }

  while (lengthen_clashes (namings))
    continue;

  for (guint i = 0; i < namings->len; i++)
    {
      const Naming *naming = &g_array_index (namings, Naming, i);
      char *name = g_strdup (naming->name);

      for (guint number = 2; g_hash_table_contains (taken, name); number++)
        {
          g_free (name);
          name = g_strdup_printf ("%s (%u)", naming->name, number);
        }
      g_free (naming->run->name);
      naming->run->name = name;
      g_hash_table_add (taken, name);
    }
}
