#include "record/pfo-record-commit.h"

#include <string.h>

#include "base/lazy/pfo-libgit2.h"
#include "source/pfo-source-git.h"

#define MAX_ANCESTORS 1000

static gboolean
has_changes (git_repository *repository)
{
  git_status_options options = { GIT_STATUS_OPTIONS_VERSION, .flags = GIT_STATUS_OPT_EXCLUDE_SUBMODULES };
  git_status_list *list = NULL;
  gboolean any = git_status_list_new (&list, repository, &options) == 0 && git_status_list_entrycount (list) > 0;

  git_status_list_free (list);
  return any;
}

/* A rebase gives a whole series the same second, and a wrong clock puts a commit before its parent. As in git's own
 * commit graph, each commit therefore counts as at least a second later than its parent. */
static guint64
find_corrected_time (git_commit *commit)
{
  git_time_t time = git_commit_time (commit);
  git_commit *ancestor = NULL, *parent;

  for (int distance = 1;
       distance <= MAX_ANCESTORS && git_commit_parent (&parent, ancestor != NULL ? ancestor : commit, 0) == 0;
       distance++)
    {
      git_commit_free (ancestor);
      ancestor = parent;
      time = MAX (time, git_commit_time (ancestor) + distance);
    }
  git_commit_free (ancestor);
  return (guint64) MAX (time, 0);
}

static gboolean
read_head (const char *folder, PfoCommit *found)
{
  git_repository *repository = NULL;
  git_commit *commit = NULL;
  git_oid id;

  if (git_repository_open_ext (&repository, folder, 0, NULL) == 0
      && git_reference_name_to_id (&id, repository, "HEAD") == 0 && git_commit_lookup (&commit, repository, &id) == 0)
    *found = (PfoCommit){ g_strconcat (git_oid_tostr_s (&id), has_changes (repository) ? "-dirty" : NULL, NULL),
                          g_strdup (git_commit_summary (commit)), find_corrected_time (commit) };
  git_commit_free (commit);
  git_repository_free (repository);
  return found->id != NULL;
}

PfoCommit
pfo_commit_find (const char *program, const char *folder)
{
  g_autofree char *path = g_canonicalize_filename (program, folder), *home = g_path_get_dirname (path);
  PfoCommit commit = { 0 };

  pfo_source_git_start ();
  if (strchr (program, '/') == NULL || !read_head (home, &commit))
    read_head (folder, &commit);
  return commit;
}

void
pfo_commit_clear (PfoCommit *commit)
{
  g_clear_pointer (&commit->id, g_free);
  g_clear_pointer (&commit->subject, g_free);
}
