/* Remarks carry no build id, so they are tied to a binary by their names, their times and the function that they are
 * about. Build systems name them after the object file: solver.opt.yaml, app-solver.c.opt-record.json.gz. */
#include "import/remarks/pfo-remarks.h"

#include "import/pfo-reader.h"
#include "import/remarks/pfo-remarks-private.h"
#include "symbols/pfo-module-name.h"

#include <glib/gstdio.h>
#include <string.h>

#define CLANG_SUFFIX ".opt.yaml"
#define GCC_SUFFIX ".opt-record.json.gz"
#define MAX_ENTRIES 20000 /* looked at under a binary's folder, which may be a whole home */
#define FEW_FILES 4       /* so few are read whatever their names */
#define MAX_REASONS 2
#define CLOCK_SLACK 2 /* seconds */

typedef struct
{
  char *path;
  gint64 modified;
  GArray *remarks; /* NULL until read */
  gboolean is_broken;
} File;

struct PfoRemarks
{
  char *binary_path;
  gint64 linked;
  GPtrArray *files;    /* File, the newest first */
  GHashTable *folders; /* that were searched */
  guint n_entries;
};

void
pfo_remark_clear (gpointer data)
{
  PfoRemark *remark = data;

  g_free (remark->function);
  g_free (remark->loop_file);
  g_free (remark->name);
  g_free (remark->text);
  g_free (remark->file);
  *remark = (PfoRemark){ 0 };
}

void
pfo_remarks_close_loop (GArray *remarks, guint *first, const PfoRemark *loop)
{
  for (; *first < remarks->len; ++*first)
    {
      PfoRemark *reason = &g_array_index (remarks, PfoRemark, *first);

      reason->function = g_strdup (loop->function);
      reason->loop_file = g_strdup (loop->file);
      reason->loop_line = loop->line;
    }
}

static void
file_free (gpointer data)
{
  File *file = data;

  g_free (file->path);
  g_clear_pointer (&file->remarks, g_array_unref);
  g_free (file);
}

/* 0 where the file is not there. */
static gint64
get_modified (const char *path)
{
  GStatBuf status;

  return path != NULL && g_stat (path, &status) == 0 && S_ISREG (status.st_mode) ? status.st_mtime : 0;
}

PfoRemarks *
pfo_remarks_new (const char *binary_path)
{
  PfoRemarks *remarks = g_new0 (PfoRemarks, 1);

  remarks->binary_path = g_strdup (binary_path);
  remarks->linked = get_modified (binary_path);
  remarks->files = g_ptr_array_new_with_free_func (file_free);
  remarks->folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return remarks;
}

void
pfo_remarks_free (PfoRemarks *remarks)
{
  g_free (remarks->binary_path);
  g_ptr_array_unref (remarks->files);
  g_hash_table_unref (remarks->folders);
  g_free (remarks);
}

/* Adds its files of remarks, and its subfolders to `queue` where that is not NULL. */
static void
search_folder (PfoRemarks *remarks, const char *folder, GPtrArray *queue)
{
  g_autoptr (GDir) dir = g_hash_table_add (remarks->folders, g_strdup (folder)) ? g_dir_open (folder, 0, NULL) : NULL;

  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL; remarks->n_entries++)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      if (g_str_has_suffix (name, CLANG_SUFFIX) || g_str_has_suffix (name, GCC_SUFFIX))
        {
          File file = { .modified = get_modified (path) };

          if (file.modified == 0)
            continue;
          file.path = g_steal_pointer (&path);
          g_ptr_array_add (remarks->files, g_memdup2 (&file, sizeof file));
        }
      else if (queue != NULL && name[0] != '.' && g_lstat (path, &status) == 0 && S_ISDIR (status.st_mode))
        g_ptr_array_add (queue, g_steal_pointer (&path));
    }
}

static int
compare_ages (gconstpointer a, gconstpointer b)
{
  const File *x = *(File *const *) a, *y = *(File *const *) b;

  return x->modified != y->modified ? (x->modified < y->modified ? 1 : -1) : strcmp (x->path, y->path);
}

static void
search (PfoRemarks *remarks, const char *source)
{
  g_autoptr (GPtrArray) queue = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *beside_source = g_path_get_dirname (source);

  /* Installing leaves the remarks behind, and the system's folders take long to search. */
  if (!pfo_module_is_installed (remarks->binary_path))
    g_ptr_array_add (queue, g_path_get_dirname (remarks->binary_path));
  for (guint i = 0; i < queue->len && remarks->n_entries < MAX_ENTRIES; i++)
    search_folder (remarks, queue->pdata[i], queue);
  search_folder (remarks, beside_source, NULL);
  g_ptr_array_sort (remarks->files, compare_ages);
}

static const char *
base_name (const char *path)
{
  return path == NULL ? "" : strrchr (path, '/') != NULL ? strrchr (path, '/') + 1 : path;
}

static gboolean
is_named_after (const File *file, const char *source)
{
  g_autofree char *stem = g_strndup (base_name (source), strcspn (base_name (source), ".") + 1);
  const char *name = base_name (file->path), *found = *stem != '\0' ? g_strrstr (name, stem) : NULL;

  return found != NULL && (found == name || !g_ascii_isalnum (found[-1]));
}

static void
ensure_read (File *file)
{
  g_autoptr (GBytes) bytes = NULL;

  if (file->remarks != NULL)
    return;
  file->remarks = g_array_new (FALSE, FALSE, sizeof (PfoRemark));
  g_array_set_clear_func (file->remarks, pfo_remark_clear);
  bytes = pfo_load_decoded (file->path, NULL, NULL);
  file->is_broken = bytes == NULL
                    || !(g_str_has_suffix (file->path, GCC_SUFFIX) ? pfo_remarks_read_gcc
                                                                   : pfo_remarks_read_clang) (bytes, file->remarks);
}

/* The suffix of the remarks that the compiler may have left, or NULL. GCC notes its flags in the binary, and Clang by
 * default does not. */
static const char *
get_suffix (const char *options)
{
  if (options == NULL || !g_str_has_prefix (options, "GNU "))
    return CLANG_SUFFIX;
  return strstr (options, "-fsave-optimization-record") != NULL ? GCC_SUFFIX : NULL;
}

/* A clone's symbol has suffixes that its remarks may lack. */
static gboolean
is_about (const PfoRemark *remark, const char *symbol, const PfoLoop *loop)
{
  gsize length = strcspn (symbol + 1, ".") + 1;

  return remark->function != NULL && strncmp (remark->function, symbol, length) == 0
         && strchr (".", remark->function[length]) != NULL && remark->loop_line >= loop->line
         && remark->loop_line <= loop->last_line && g_str_equal (base_name (remark->loop_file), base_name (loop->file));
}

static guint
add_reasons (const File *file, PfoRun *run, PfoId id)
{
  const PfoLoop *loop = pfo_run_loop (run, id);
  const PfoRemark *first = NULL;
  guint count = 0;

  for (guint i = 0; i < file->remarks->len && count < MAX_REASONS; i++)
    {
      const PfoRemark *remark = &g_array_index (file->remarks, PfoRemark, i);
      PfoAdvice advice = PFO_ADVICE_INIT (PFO_ADVICE_REMARK);

      /* Clang follows a telling reason with this one. */
      if (!is_about (remark, pfo_run_function (run, loop->function)->symbol, loop)
          || (first != NULL
              && (g_str_equal (first->text, remark->text) || first->loop_line != remark->loop_line
                  || g_strcmp0 (remark->name, "CantVectorizeInstruction") == 0)))
        continue;
      advice.subject = remark->name;
      advice.text = remark->text;
      if (g_str_equal (base_name (remark->file), base_name (loop->file)))
        {
          advice.file = loop->file;
          advice.line = remark->line;
        }
      pfo_run_add_advice (run, id, &advice);
      first = count++ == 0 ? remark : first;
    }
  return count;
}

void
pfo_remarks_explain (PfoRemarks *remarks, PfoRun *run, PfoId id)
{
  const PfoLoop *loop = pfo_run_loop (run, id);
  const PfoFunction *function = pfo_run_function (run, loop->function);
  PfoAdvice trouble = PFO_ADVICE_INIT (PFO_ADVICE_STALE_REMARKS);
  const char *suffix = get_suffix (function->compile_options);
  gint64 edited;

  if (loop->file == NULL || remarks->linked == 0 || suffix == NULL)
    return;
  search (remarks, function->file != NULL ? function->file : loop->file);
  edited = get_modified (loop->file);
  for (guint i = 0; i < remarks->files->len; i++)
    {
      File *file = remarks->files->pdata[i];
      gboolean is_named = is_named_after (file, function->file) || is_named_after (file, loop->file);
      /* Written after the link, or before an edit that the link followed. */
      gboolean is_stale = file->modified > remarks->linked + CLOCK_SLACK
                          || (file->modified + CLOCK_SLACK < edited && edited <= remarks->linked);

      if (!g_str_has_suffix (file->path, suffix) || (!is_named && remarks->files->len > FEW_FILES))
        continue;
      if (!is_stale)
        ensure_read (file);
      if (!is_stale && !file->is_broken && (add_reasons (file, run, id) > 0 || is_named))
        return;
      if (is_named && trouble.subject == NULL)
        {
          trouble.kind = is_stale ? PFO_ADVICE_STALE_REMARKS : PFO_ADVICE_BROKEN_REMARKS;
          trouble.subject = base_name (file->path);
        }
    }
  if (trouble.subject != NULL)
    pfo_run_add_advice (run, id, &trouble);
}
