#include "source/pfo-source-git.h"

#include <glib/gi18n.h>
#include <stdlib.h>
#include <string.h>

#include "base/lazy/pfo-libgit2.h"

#define MAX_COMMITS 2000
/* Work is often built first and committed soon after. */
#define LATER_COMMITS 3
#define SHORT_ID_LENGTH 10

G_DEFINE_AUTOPTR_CLEANUP_FUNC (git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (git_tree, git_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (git_tree_entry, git_tree_entry_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (git_reflog, git_reflog_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (git_revwalk, git_revwalk_free)

/* One file's history. */
typedef struct
{
  const PfoRun *run;
  const PfoSourceFile *wanted;
  git_repository *repository;
  char *path;        /* within the repository */
  GHashTable *tried; /* the ids of its versions, as text */
} History;

static void
history_clear (History *history)
{
  g_clear_pointer (&history->repository, git_repository_free);
  g_free (history->path);
  g_clear_pointer (&history->tried, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (History, history_clear)

void
pfo_source_git_start (void)
{
  static gsize started;

  if (g_once_init_enter (&started))
    {
      git_libgit2_init ();
      g_once_init_leave (&started, 1);
    }
}

/* Starting libgit2 reads every certificate of the system, so this is asked first. */
static gboolean
may_be_in_repository (const char *folder)
{
  g_autoptr (GString) path = g_string_new (folder);

  for (const char *slash = path->str + path->len; slash != NULL; slash = strrchr (path->str, '/'))
    {
      gsize length = slash - path->str;

      if (g_file_test (g_string_append (g_string_truncate (path, length), "/.git")->str, G_FILE_TEST_EXISTS))
        return TRUE;
      g_string_truncate (path, length);
    }
  return FALSE;
}

/* The file, and folders above it, may be gone from the working tree. */
static gboolean
history_open (History *history, const char *path)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *real = NULL;
  g_autofree char *whole = NULL;
  const char *top;

  while ((real = realpath (folder, NULL)) == NULL && strrchr (folder, '/') > folder)
    *strrchr (folder, '/') = '\0';
  if (real == NULL || !pfo_source_path_is_source (path) || !may_be_in_repository (real))
    return FALSE;
  pfo_source_git_start ();
  if (git_repository_open_ext (&history->repository, real, 0, NULL) != 0)
    return FALSE;
  top = git_repository_workdir (history->repository);
  whole = g_build_filename (real, path + strlen (folder), NULL);
  if (top == NULL || !g_str_has_prefix (whole, top))
    return FALSE;
  history->path = g_strdup (whole + strlen (top));
  history->tried = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return TRUE;
}

/* NULL where the commit lacks the file, or has a version that was tried before. */
static PfoSourceFile *
read_version (History *history, const git_oid *id, PfoSourceLead lead)
{
  g_autoptr (git_commit) commit = NULL;
  g_autoptr (git_tree) tree = NULL;
  g_autoptr (git_tree_entry) entry = NULL;
  g_autoptr (git_blob) blob = NULL;

  if (git_commit_lookup (&commit, history->repository, id) != 0 || git_commit_tree (&tree, commit) != 0
      || git_tree_entry_bypath (&entry, tree, history->path) != 0
      || git_tree_entry_filemode (entry) == GIT_FILEMODE_LINK
      || !g_hash_table_add (history->tried, g_strdup (git_oid_tostr_s (git_tree_entry_id (entry))))
      || git_blob_lookup (&blob, history->repository, git_tree_entry_id (entry)) != 0)
    return NULL;

  g_autoptr (GBytes) bytes = g_bytes_new_static (git_blob_rawcontent (blob), git_blob_rawsize (blob));
  PfoSourceFile *source = pfo_source_check (history->run, history->wanted, bytes, 0, lead);

  source->revision = g_strndup (git_oid_tostr_s (id), SHORT_ID_LENGTH);
  return source;
}

static PfoSourceFile *
try_commits (History *history, const GArray *ids)
{
  for (guint i = 0; i < ids->len; i++)
    {
      g_autoptr (PfoSourceFile) source = read_version (history, &g_array_index (ids, git_oid, i), PFO_LEAD_HISTORY);

      if (source != NULL && source->text != NULL)
        return g_steal_pointer (&source);
    }
  return NULL;
}

/* A commit, and from when on it was the one checked out. */
typedef struct
{
  git_oid id;
  gint64 since;
} Visit;

/* Each gives the latest first. */
static void
add_checkouts (const History *history, GArray *visits)
{
  g_autoptr (git_reflog) log = NULL;

  if (git_reflog_read (&log, history->repository, "HEAD") != 0)
    return;
  for (size_t i = 0; i < MIN (git_reflog_entrycount (log), MAX_COMMITS); i++)
    {
      const git_reflog_entry *entry = git_reflog_entry_byindex (log, i);

      g_array_append_vals (
          visits, &(Visit){ *git_reflog_entry_id_new (entry), git_reflog_entry_committer (entry)->when.time }, 1);
    }
}

static void
add_ancestors (const History *history, gboolean of_all_branches, GArray *visits)
{
  g_autoptr (git_revwalk) walk = NULL;
  Visit visit;

  if (git_revwalk_new (&walk, history->repository) != 0 || git_revwalk_push_head (walk) != 0)
    return;
  if (of_all_branches)
    git_revwalk_push_glob (walk, "refs/*");
  else
    git_revwalk_simplify_first_parent (walk);
  for (guint i = 0; i < MAX_COMMITS && git_revwalk_next (&visit.id, walk) == 0; i++)
    {
      g_autoptr (git_commit) commit = NULL;

      visit.since = git_commit_lookup (&commit, history->repository, &visit.id) == 0 ? git_commit_time (commit) : 0;
      g_array_append_val (visits, visit);
    }
}

/* The commit of the time of the build, and then the next few. */
static void
choose_around (const GArray *visits, gint64 built, GArray *ids)
{
  guint at = 0;

  while (at < visits->len && g_array_index (visits, Visit, at).since > built / G_USEC_PER_SEC)
    at++;
  for (guint later = 0; at < visits->len && later <= MIN (at, LATER_COMMITS); later++)
    g_array_append_val (ids, g_array_index (visits, Visit, at - later).id);
}

PfoSourceFile *
pfo_source_git_recover (const PfoRun *run, const PfoSourceFile *wanted, const char *path)
{
  g_auto (History) history = { run, wanted };
  g_autoptr (GArray) visits = g_array_new (FALSE, FALSE, sizeof (Visit));
  g_autoptr (GArray) ids = g_array_new (FALSE, FALSE, sizeof (git_oid));
  PfoSourceFile *source;

  if ((wanted->checksum == NULL && wanted->built == 0) || !history_open (&history, path))
    return NULL;
  add_checkouts (&history, visits);
  choose_around (visits, wanted->built, ids);

  /* A fresh clone does not remember what was checked out before it. */
  if (ids->len == 0 && wanted->checksum == NULL)
    {
      add_ancestors (&history, FALSE, g_array_set_size (visits, 0));
      choose_around (visits, wanted->built, ids);
    }
  if ((source = try_commits (&history, ids)) != NULL || wanted->checksum == NULL)
    return source;

  add_ancestors (&history, TRUE, visits);
  for (guint i = 0; i < visits->len; i++)
    g_array_append_val (ids, g_array_index (visits, Visit, i).id);
  return try_commits (&history, ids);
}

PfoSourceFile *
pfo_source_git_show (const PfoRun *run, const PfoSourceFile *wanted, const char *path, const char *revision)
{
  g_auto (History) history = { run, wanted };
  g_autoptr (git_object) named = NULL;
  g_autoptr (git_object) commit = NULL;
  PfoSourceFile *source;

  if (!history_open (&history, path))
    return NULL;
  if (git_revparse_single (&named, history.repository, revision) == 0
      && git_object_peel (&commit, named, GIT_OBJECT_COMMIT) == 0
      && (source = read_version (&history, git_object_id (commit), PFO_LEAD_USER)) != NULL)
    return source;

  g_autofree char *top = g_filename_display_name (git_repository_workdir (history.repository));
  g_autofree char *name = g_filename_display_name (history.path);

  source = pfo_source_file_new (wanted->file, wanted->checksum, wanted->built);
  source->problem = commit == NULL ? g_strdup_printf (_ ("The repository %1$s has no revision “%2$s”."), top, revision)
                                   : g_strdup_printf (_ ("The revision “%1$s” has no file %2$s."), revision, name);
  return source;
}
