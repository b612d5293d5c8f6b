#include "ui/source/pfo-source-choices.h"

#include <glib/gi18n.h>

#include "ui/pfo-compat.h"
#include "ui/pfo-widgets.h"
#include "ui/state/pfo-settings.h"

void
pfo_source_use_file (gpointer owner, const char *file, const char *path)
{
  PfoDocument *document = pfo_pane_get_session (owner)->document;
  PfoStudy *study = pfo_study_copy (pfo_document_get_study (document));

  g_hash_table_insert (study->source_choices, g_strdup (file), g_strdup (path));
  pfo_document_commit (document, study, NULL);
}

static void
on_file_chosen (GtkWidget *owner, const char *const *paths, gpointer file)
{
  pfo_source_use_file (owner, file, paths[0]);
}

void
pfo_source_ask_for_file (gpointer owner, const char *file)
{
  pfo_choose (owner, PFO_CHOOSE_FILES, _ ("Choose Source File"), NULL, on_file_chosen, g_strdup (file), g_free);
}

static void
on_folder_chosen (GtkWidget *owner, const char *const *paths, gpointer data)
{
  pfo_settings_add_to_list ("source-folders", paths[0]);
}

void
pfo_source_ask_for_folder (gpointer owner)
{
  pfo_choose (owner, PFO_CHOOSE_FOLDER, _ ("Choose Source Folder"), NULL, on_folder_chosen, NULL, NULL);
}

static void
on_revision_given (GtkWidget *owner, const char *id, GtkWidget *entry, gpointer run)
{
  PfoDocument *document = pfo_pane_get_session (owner)->document;
  guint index = pfo_study_find_run (pfo_document_get_study (document), run);
  g_autofree char *revision = g_strstrip (g_strdup (gtk_editable_get_text (GTK_EDITABLE (entry))));
  PfoStudy *study;

  if (!g_str_equal (id, "use") || index == PFO_NONE)
    return;
  study = pfo_study_copy (pfo_document_get_study (document));
  pfo_request_set (&pfo_study_run (study, index)->revision, *revision != '\0' ? revision : NULL);
  pfo_document_commit (document, study, NULL);
}

void
pfo_source_ask_for_revision (gpointer owner, const char *run)
{
  const PfoStudy *study = pfo_document_get_study (pfo_pane_get_session (owner)->document);
  guint index = pfo_study_find_run (study, run);
  const char *revision = index != PFO_NONE ? pfo_study_run (study, index)->revision : NULL;
  g_autofree char *body = g_strdup_printf (_ ("Which commit, tag or branch was %s built from? Leave it empty to let "
                                              "Perfolio find the source by itself."),
                                           run);
  GtkWidget *entry = g_object_new (GTK_TYPE_ENTRY, "text", revision != NULL ? revision : "", "placeholder-text",
                                   "HEAD~1", "activates-default", TRUE, NULL);

  pfo_widget_set_name (entry, _ ("Git Revision"));
  pfo_ask (owner,
           &(PfoQuestion){ _ ("Git Revision"),
                           body,
                           entry,
                           { { "cancel", _ ("_Cancel") }, { "use", _ ("_Use Revision"), ADW_RESPONSE_SUGGESTED } } },
           on_revision_given, g_strdup (run), g_free);
}
