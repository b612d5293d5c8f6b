#include "ui/files/pfo-save.h"

#include <glib/gi18n.h>

#include "study/pfo-study-file.h"
#include "ui/files/pfo-file-stamp.h"
#include "ui/files/pfo-recent.h"
#include "ui/pfo-compat.h"
#include "ui/state/pfo-settings.h"

#define EXTENSION ".perfolio"

typedef struct
{
  GtkWindow *window; /* closing it cancels the job */
  PfoSession *session;
  PfoSaveMode mode;
  char *path;
  PfoStudy *study;
  guint revision;
  PfoSaveFlags flags;
  char *stamp; /* of the file that was written */
} Save;

static void
save_free (gpointer data)
{
  Save *save = data;

  g_free (save->path);
  g_free (save->stamp);
  g_clear_pointer (&save->study, pfo_study_free);
  g_free (save);
}

static gboolean
save_in_thread (gpointer data, const PfoJob *job, GError **error)
{
  Save *save = data;

  if (!pfo_study_save (save->study, save->path, save->flags, job, error))
    return FALSE;
  save->stamp = pfo_file_dup_stamp (save->path);
  return TRUE;
}

static void
on_saved (gpointer data, const GError *error)
{
  Save *save = data;
  g_autofree char *name = g_filename_display_basename (save->path);

  if (error != NULL)
    {
      pfo_tell (GTK_WIDGET (save->window), _ ("Cannot Save"), error->message);
      return;
    }
  pfo_document_mark_saved (save->session->document, save->path, save->stamp, save->revision);
  pfo_recent_add (save->path);
  if (save->mode & PFO_SAVE_THEN_CLOSE)
    gtk_window_close (save->window);
  else
    pfo_session_toast (save->session, _ ("Saved as “%s”"), name);
}

void
pfo_save_to (GtkWindow *window, PfoSession *session, const char *path, PfoSaveMode mode)
{
  g_autoptr (PfoRequest) request = pfo_navigation_dup_request (session->navigation, NULL);
  Save *save = g_new (Save, 1);

  *save = (Save){
    window,
    session,
    mode,
    g_strdup (path),
    pfo_document_dup_study (session->document),
    pfo_document_get_revision (session->document),
  };
  if (!g_settings_get_boolean (pfo_settings_get (), "embed-sources"))
    save->flags = PFO_SAVE_WITHOUT_SOURCES;
  if (request->event != NULL)
    pfo_request_set (&save->study->event, request->event);
  pfo_work_queue_add (session->work, _ ("Saving…"), save_in_thread, on_saved, save, save_free);
}

static void
on_chosen (GtkWidget *owner, const char *const *paths, gpointer data)
{
  const Save *save = data;
  g_autofree char *extended = g_strconcat (paths[0], EXTENSION, NULL);
  /* The chooser asked about replacing only the name that was typed. */
  gboolean as_typed = g_str_has_suffix (paths[0], EXTENSION) || g_file_test (extended, G_FILE_TEST_EXISTS);

  pfo_save_to (save->window, save->session, as_typed ? paths[0] : extended, save->mode);
}

static void
on_conflict_answered (GtkWidget *owner, const char *id, GtkWidget *extra, gpointer data)
{
  const Save *save = data;

  if (g_str_equal (id, "overwrite"))
    pfo_save_to (save->window, save->session, save->path, save->mode);
  else if (g_str_equal (id, "save-as"))
    pfo_save (save->window, save->session, save->mode | PFO_SAVE_AS);
}

/* Another window or program may have saved there since. A file that has gone holds nothing to lose. */
static void
save_in_place (GtkWindow *window, PfoSession *session, PfoSaveMode mode)
{
  const char *path = pfo_document_get_path (session->document);
  g_autofree char *stamp = pfo_file_dup_stamp (path);
  g_autofree char *name = g_filename_display_basename (path);
  g_autofree char *body = g_strdup_printf (
      _ ("“%s” has changed on disk since this window read or saved it. Overwriting it loses those changes."), name);
  const PfoQuestion question = {
    _ ("Overwrite the Changed Study?"),
    body,
    .answers = {
      { "cancel", _ ("_Cancel") },
      { "overwrite", _ ("_Overwrite"), ADW_RESPONSE_DESTRUCTIVE },
      { "save-as", _ ("Save _As…"), ADW_RESPONSE_SUGGESTED },
    },
  };
  Save *save;

  if (stamp == NULL || g_strcmp0 (stamp, pfo_document_get_stamp (session->document)) == 0)
    {
      pfo_save_to (window, session, path, mode);
      return;
    }
  save = g_new (Save, 1);
  *save = (Save){ window, session, mode, g_strdup (path) };
  pfo_ask (GTK_WIDGET (window), &question, on_conflict_answered, save, save_free);
}

void
pfo_save (GtkWindow *window, PfoSession *session, PfoSaveMode mode)
{
  const char *path = pfo_document_get_path (session->document);
  g_autofree char *name = NULL;
  Save *save;

  if (path != NULL && !(mode & PFO_SAVE_AS))
    {
      save_in_place (window, session, mode);
      return;
    }
  name = path != NULL ? g_filename_display_basename (path) : g_strconcat (_ ("Study"), EXTENSION, NULL);
  save = g_new (Save, 1);
  *save = (Save){ window, session, mode };
  pfo_choose (GTK_WIDGET (window), PFO_CHOOSE_SAVE, _ ("Save Study"), name, on_chosen, save, save_free);
}

static void
on_answered (GtkWidget *window, const char *id, GtkWidget *extra, gpointer data)
{
  PfoSession *session = data;

  if (g_str_equal (id, "save"))
    pfo_save (GTK_WINDOW (window), session, PFO_SAVE_THEN_CLOSE);
  else if (g_str_equal (id, "discard"))
    {
      pfo_document_mark_saved (session->document, NULL, NULL, pfo_document_get_revision (session->document));
      gtk_window_close (GTK_WINDOW (window));
    }
}

void
pfo_save_ask_and_close (GtkWindow *window, PfoSession *session)
{
  const PfoQuestion question = {
    _ ("Save Changes?"),
    _ ("Pasted reports, recordings, names, notes and slides that are not saved will be lost."),
    .answers = {
      { "cancel", _ ("_Cancel") },
      { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
      { "save", _ ("_Save"), ADW_RESPONSE_SUGGESTED },
    },
  };

  pfo_ask (GTK_WIDGET (window), &question, on_answered, session, NULL);
}
