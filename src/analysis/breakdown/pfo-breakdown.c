#include "analysis/breakdown/pfo-breakdown.h"

#include "symbols/pfo-namespace.h"

#define MAX_FOLDERS 40

typedef struct
{
  PfoBuckets *buckets;
  const PfoMatching *matching;
  GHashTable *ids; /* a part's name, "" for none, to its bucket */
} Tree;

static void
tree_init (Tree *tree, PfoBuckets *buckets, const PfoMatching *matching)
{
  *tree = (Tree){ buckets, matching, g_hash_table_new (g_str_hash, g_str_equal) };
  g_ptr_array_set_free_func (buckets->names, g_free);
  buckets->parents = g_array_new (FALSE, FALSE, sizeof (guint32));
}

static guint32
ensure_part (Tree *tree, const char *name, guint32 parent)
{
  gpointer id;

  if (!g_hash_table_lookup_extended (tree->ids, name != NULL ? name : "", NULL, &id))
    {
      char *kept = g_strdup (name);

      id = GUINT_TO_POINTER (tree->buckets->names->len);
      g_ptr_array_add (tree->buckets->names, kept);
      g_array_append_val (tree->buckets->parents, parent);
      g_hash_table_insert (tree->ids, kept != NULL ? kept : (char *) "", id);
    }
  return GPOINTER_TO_UINT (id);
}

static void
put_group (const Tree *tree, guint32 group, guint32 part)
{
  for (guint i = 0; i < tree->matching->groups[group].n_members; i++)
    {
      const PfoMember *member = pfo_matching_member (tree->matching, group, i);

      tree->buckets->of[member->repeat][member->function] = part;
    }
}

void
pfo_breakdown_fill_namespaces (PfoBuckets *buckets, const PfoMatching *matching)
{
  Tree tree;

  tree_init (&tree, buckets, matching);
  for (guint32 group = 0; group < matching->n_groups; group++)
    {
      const PfoFunction *function = pfo_member_function (matching, pfo_matching_member (matching, group, 0));
      g_auto (GStrv) paths = pfo_symbol_list_namespaces (function->symbol, function->file);
      guint32 part = paths[0] != NULL ? PFO_NONE : ensure_part (&tree, NULL, PFO_NONE);

      for (char **path = paths; *path != NULL; path++)
        part = ensure_part (&tree, *path, part);
      put_group (&tree, group, part);
    }
  g_hash_table_unref (tree.ids);
}

/* Up to the first dot, since a preprocessor may add to the rest: `wave.f90-pp.f90`. */
static gboolean
have_one_stem (const char *a, const char *b)
{
  a = strrchr (a, '/') != NULL ? strrchr (a, '/') + 1 : a;
  b = strrchr (b, '/') != NULL ? strrchr (b, '/') + 1 : b;
  return strcspn (a, ".") == strcspn (b, ".") && strncmp (a, b, strcspn (a, ".")) == 0;
}

/* Two builds may name one file by different paths, as a function that both have shows. This maps each path to the
 * first build's, so that a function which only the second has lies in the same file. */
static GHashTable *
map_paths (const PfoMatching *matching)
{
  GHashTable *paths = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint32 group = 0; group < matching->n_groups; group++)
    {
      const char *first = NULL;
      guint first_run = 0;

      for (guint i = 0; i < matching->groups[group].n_members; i++)
        {
          const PfoMember *member = pfo_matching_member (matching, group, i);
          const char *file = pfo_member_function (matching, member)->file;
          guint run = matching->scope->repeats[member->repeat].run;

          if (first == NULL)
            {
              first = file;
              first_run = run;
            }
          else if (file != NULL && run != first_run && !g_str_equal (file, first) && have_one_stem (file, first)
                   && !g_hash_table_contains (paths, file))
            g_hash_table_insert (paths, (gpointer) file, (gpointer) first);
        }
    }
  return paths;
}

static char *
dup_clean_path (const char *path)
{
  while (g_str_has_prefix (path, "./") || g_str_has_prefix (path, "../"))
    path = strchr (path, '/') + 1;
  return g_path_is_absolute (path) ? g_canonicalize_filename (path, NULL) : g_strdup (path);
}

/* The folders of `path`, the outermost first, and then the path itself. */
static GPtrArray *
list_folders (const char *path)
{
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);

  for (const char *p = path; *p != '\0' && folders->len < MAX_FOLDERS; p++)
    if (*p == '/' && p > path)
      g_ptr_array_add (folders, g_strndup (path, p - path));
  g_ptr_array_add (folders, g_strdup (path));
  return folders;
}

/* A folder that holds nothing but one other folder is no step of its own. `files` has the cleaned paths as values. */
static GHashTable *
find_telling_folders (GHashTable *files)
{
  g_autoptr (GHashTable) first_child = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  GHashTable *telling = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GList) paths = g_hash_table_get_values (files);

  for (const GList *path = paths; path != NULL; path = path->next)
    {
      g_autoptr (GPtrArray) folders = list_folders (path->data);

      for (guint i = 0; i + 1 < folders->len; i++)
        {
          const char *child = g_hash_table_lookup (first_child, folders->pdata[i]);

          if (child == NULL)
            g_hash_table_insert (first_child, g_strdup (folders->pdata[i]), g_strdup (folders->pdata[i + 1]));
          if (i + 2 == folders->len || (child != NULL && !g_str_equal (child, folders->pdata[i + 1])))
            g_hash_table_add (telling, g_strdup (folders->pdata[i]));
        }
    }
  return telling;
}

static guint32
ensure_file (Tree *tree, const char *path, GHashTable *telling)
{
  g_autoptr (GPtrArray) folders = NULL;
  guint32 part = PFO_NONE;

  if (path == NULL || g_hash_table_contains (tree->ids, path))
    return ensure_part (tree, path, PFO_NONE);
  folders = list_folders (path);
  for (guint i = 0; i < folders->len; i++)
    if (i + 1 == folders->len || g_hash_table_contains (telling, folders->pdata[i]))
      part = ensure_part (tree, folders->pdata[i], part);
  return part;
}

/* By group. A report may name files only for loops; a function then lies where the first of its loops does. */
static const char **
list_files (const PfoMatching *matching)
{
  const char **files = g_new0 (const char *, matching->n_groups + 1);

  for (guint32 group = 0; group < matching->n_groups; group++)
    files[group] = pfo_matching_get_place (matching, group, PFO_NONE).file;
  for (guint r = 0; r < matching->scope->n_repeats; r++)
    for (PfoId id = 0; id < matching->scope->repeats[r].data->loops->len; id++)
      {
        const PfoLoop *loop = pfo_run_loop (matching->scope->repeats[r].data, id);
        guint32 group = loop->function != PFO_NONE ? matching->group_of[r][loop->function] : PFO_NONE;

        if (group != PFO_NONE && files[group] == NULL)
          files[group] = loop->file;
      }
  return files;
}

void
pfo_breakdown_fill_files (PfoBuckets *buckets, const PfoMatching *matching)
{
  g_autoptr (GHashTable) same = map_paths (matching);
  g_autoptr (GHashTable) files = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);
  g_autofree const char **reported = list_files (matching);
  g_autofree const char **file_of = g_new0 (const char *, matching->n_groups);
  Tree tree;

  for (guint32 group = 0; group < matching->n_groups; group++)
    {
      const char *file = reported[group];

      if (file == NULL || file[0] == '\0')
        continue;
      if (!g_hash_table_contains (files, file))
        g_hash_table_insert (
            files, (gpointer) file,
            dup_clean_path (g_hash_table_contains (same, file) ? g_hash_table_lookup (same, file) : file));
      file_of[group] = g_hash_table_lookup (files, file);
    }

  g_autoptr (GHashTable) telling = find_telling_folders (files);

  tree_init (&tree, buckets, matching);
  for (guint32 group = 0; group < matching->n_groups; group++)
    put_group (&tree, group, ensure_file (&tree, file_of[group], telling));
  g_hash_table_unref (tree.ids);
}

guint32
pfo_part_get_parent (const PfoBuckets *buckets, guint32 part)
{
  return buckets->parents != NULL ? g_array_index (buckets->parents, guint32, part) : PFO_NONE;
}

gboolean
pfo_part_is_within (const PfoBuckets *buckets, guint32 part, guint32 outer)
{
  while (part != outer && part != PFO_NONE)
    part = pfo_part_get_parent (buckets, part);
  return part == outer;
}

const char *
pfo_part_get_name_within (const PfoBuckets *buckets, guint32 part, guint32 outer)
{
  const char *rest = (const char *) buckets->names->pdata[part] + strlen (buckets->names->pdata[outer]);

  return rest + (g_str_has_prefix (rest, "::") ? 2 : 1);
}

guint32 *
pfo_parts_dup_level (const PfoBuckets *buckets, guint repeat, guint depth)
{
  guint n_functions = buckets->scope->repeats[repeat].data->functions->len;
  g_autofree guint *depths = g_new (guint, buckets->n);
  g_autofree guint32 *holders = g_new (guint32, buckets->n);
  gboolean is_reached = FALSE;

  /* Parents come first. */
  for (guint32 part = 0; part < buckets->n; part++)
    {
      guint32 parent = pfo_part_get_parent (buckets, part);

      depths[part] = parent != PFO_NONE ? depths[parent] + 1 : 0;
      holders[part] = depths[part] == depth ? part : parent != PFO_NONE ? holders[parent] : PFO_NONE;
      is_reached |= depths[part] == depth;
    }
  if (!is_reached)
    return NULL;

  guint32 *level = g_new (guint32, n_functions + 1);

  for (PfoId f = 0; f < n_functions; f++)
    level[f] = buckets->of[repeat][f] != PFO_NONE ? holders[buckets->of[repeat][f]] : PFO_NONE;
  return level;
}
