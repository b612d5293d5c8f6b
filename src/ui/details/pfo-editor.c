#include "config.h"

#include "ui/details/pfo-editor.h"

#include <glib/gi18n.h>

#include "study/pfo-study-sources.h"
#include "ui/state/pfo-settings.h"

typedef struct
{
  PfoSession *session;
  PfoStudy *study;
  char *file;
  guint line;
  char *found;
} Search;

GStrv
pfo_editor_expand_command (const char *command, const char *path, guint line, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *number = g_strdup_printf ("%u", MAX (line, 1));
  g_auto (GStrv) words = NULL;
  guint files = 0;

  if (!g_shell_parse_argv (command, NULL, &words, error))
    return NULL;
  for (guint i = 0; words[i]; i++)
    {
      g_autoptr (GString) word = g_string_new (words[i]);

      g_string_replace (word, "{line}", number, 0);
      files += g_string_replace (word, "{file}", path, 0);
      g_strv_builder_add (builder, word->str);
    }
  if (files == 0)
    g_strv_builder_add (builder, path);
  return g_strv_builder_end (builder);
}

static gboolean
is_sandboxed (void)
{
  return g_file_test ("/.flatpak-info", G_FILE_TEST_EXISTS);
}

/* A report can name any file. The handler of plain text only shows it, whereas that of its own type might run it. */
static gboolean
launch_default (const char *path, GError **error)
{
  g_autoptr (GAppInfo) editor = is_sandboxed () ? NULL : g_app_info_get_default_for_type ("text/plain", FALSE);
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autofree char *uri = g_file_get_uri (file);

  if (editor)
    return g_app_info_launch (editor, &(GList){ .data = file }, NULL, error);
  if (is_sandboxed ())
    return g_app_info_launch_default_for_uri (uri, NULL, error);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("No text editor is set. Name one in Preferences."));
  return FALSE;
}

static gboolean
launch (const char *path, guint line, GError **error)
{
  g_autofree char *setting = g_strstrip (g_settings_get_string (pfo_settings_get (), "editor"));
  g_autofree char *command = g_strconcat (is_sandboxed () ? "flatpak-spawn --host " : "", setting, NULL);
  g_auto (GStrv) argv = NULL;

  if (*setting == '\0')
    return launch_default (path, error);
  argv = pfo_editor_expand_command (command, path, line, error);
  return argv && g_spawn_async (NULL, argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);
}

static gboolean
search_run (gpointer data, const PfoJob *job, GError **error)
{
  Search *search = data;
  g_autoptr (PfoSources) sources = pfo_study_new_sources (search->study);

  for (guint i = 0; i < search->study->runs->len && search->found == NULL; i++)
    search->found =
        pfo_sources_locate (sources, pfo_study_run_repeat (pfo_study_run (search->study, i), 0), search->file);
  if (search->found == NULL && g_path_is_absolute (search->file) && g_file_test (search->file, G_FILE_TEST_IS_REGULAR))
    search->found = g_strdup (search->file);
  return TRUE;
}

static void
search_done (gpointer data, const GError *search_error)
{
  const Search *search = data;
  g_autoptr (GError) error = NULL;

  if (search->found == NULL)
    pfo_session_toast (search->session, _ ("To edit this file, first choose its folder on the Source page."));
  else if (!launch (search->found, search->line, &error))
    pfo_session_toast (search->session, _ ("Cannot start the editor: %s"), error->message);
}

static void
search_free (gpointer data)
{
  Search *search = data;

  g_object_unref (search->session);
  pfo_study_free (search->study);
  g_free (search->file);
  g_free (search->found);
  g_free (search);
}

void
pfo_editor_open (PfoSession *session, const char *file, guint line)
{
  Search *search = g_new (Search, 1);

  *search = (Search){ g_object_ref (session), pfo_document_dup_study (session->document), g_strdup (file), line };
  pfo_work_run (NULL, search_run, search_done, search, search_free);
}
