#include "ui/present/pfo-share-actions.h"

#include "ui/present/pfo-export-dialog.h"
#include "ui/present/pfo-export-work.h"
#include "ui/present/pfo-presenter.h"
#include "ui/present/pfo-slide-list.h"

#define SESSION_KEY "pfo-share-session"

static void
on_action (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  PfoSession *session = g_object_get_data (window, SESSION_KEY);
  const char *name = g_action_get_name (G_ACTION (action));

  if (g_str_equal (name, "present"))
    pfo_presenter_start (window, session);
  else if (g_str_equal (name, "pin"))
    pfo_slides_ask_to_pin (window, session);
  else if (g_str_equal (name, "slides"))
    gtk_window_present (pfo_slide_list_new (window, session));
  else if (g_str_equal (name, "export"))
    gtk_window_present (pfo_export_dialog_new (window, session));
  else
    pfo_export_start_copy (window, session, PFO_EXPORT_PNG, &(PfoExportOptions){ 0 });
}

static const GActionEntry entries[] = {
  { "present", on_action }, { "pin", on_action },        { "slides", on_action },
  { "export", on_action },  { "copy-chart", on_action },
};

static void
on_changed (PfoSession *session, guint changes, GActionMap *window)
{
  for (guint i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      GAction *action = g_action_map_lookup_action (window, entries[i].name);

      if (action != NULL)
        g_simple_action_set_enabled (G_SIMPLE_ACTION (action), pfo_session_get_study (session)->runs->len > 0);
    }
}

void
pfo_share_add_actions (GtkApplicationWindow *window, PfoSession *session)
{
  g_object_set_data_full (G_OBJECT (window), SESSION_KEY, g_object_ref (session), g_object_unref);
  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  g_signal_connect_object (session, "changed", G_CALLBACK (on_changed), window, 0);
  on_changed (session, PFO_CHANGE_STUDY, G_ACTION_MAP (window));
}
