#include "ui/pfo-window-actions.h"

#include <glib/gi18n.h>

#include "ui/pfo-bars.h"
#include "ui/pfo-compat.h"
#include "ui/pfo-open.h"
#include "ui/pfo-pages.h"
#include "ui/pfo-record-dialog.h"
#include "ui/pfo-save.h"
#include "ui/pfo-table-page.h"
#include "ui/present/pfo-share-actions.h"

static void
on_inputs_chosen (GtkWidget *window, const char *const *paths, gpointer data)
{
  pfo_open_paths (pfo_window_get_session (PFO_WINDOW (window)), paths);
}

static void
open_files (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_choose (window, PFO_CHOOSE_FILES, _ ("Open Reports"), NULL, on_inputs_chosen, NULL, NULL);
}

static void
open_folder (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_choose (window, PFO_CHOOSE_FOLDER, _ ("Open a Folder of Reports"), NULL, on_inputs_chosen, NULL, NULL);
}

static void
open_recent (GSimpleAction *action, GVariant *path, gpointer window)
{
  pfo_open_paths (pfo_window_get_session (window), (const char *[]){ g_variant_get_string (path, NULL), NULL });
}

static void
paste (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_open_clipboard (pfo_window_get_session (window), gtk_widget_get_clipboard (window));
}

static void
copy (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkWidget *page = pfo_window_get_page (window);

  if (PFO_IS_TABLE_PAGE (page))
    pfo_table_view_copy (pfo_table_page_get_table (PFO_TABLE_PAGE (page)));
}

static void
record (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_record_dialog_present (window, pfo_window_get_session (window));
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_save (window, pfo_window_get_session (window), 0);
}

static void
save_as (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_save (window, pfo_window_get_session (window), PFO_SAVE_AS);
}

static void
undo (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_session_undo (pfo_window_get_session (window));
}

static void
redo (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_session_redo (pfo_window_get_session (window));
}

static void
go_back (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_session_go_back (pfo_window_get_session (window));
}

static void
search (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_window_start_search (window);
}

static void
show_page (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_window_show_page (window, pfo_pages_find (g_variant_get_string (parameter, NULL)));
}

static void
show_warnings (GSimpleAction *action, GVariant *parameter, gpointer window)
{
  pfo_banner_show_all (window, pfo_window_get_session (window));
}

static void
set_exact_match (GSimpleAction *action, GVariant *state, gpointer window)
{
  g_autoptr (PfoRequest) request = pfo_session_dup_request (pfo_window_get_session (window), NULL);

  request->match = g_variant_get_boolean (state) ? PFO_MATCH_EXACT : PFO_MATCH_SMART;
  pfo_session_navigate (pfo_window_get_session (window), request);
}

static void
set_inlining (GSimpleAction *action, GVariant *state, gpointer window)
{
  g_autoptr (PfoRequest) request = pfo_session_dup_request (pfo_window_get_session (window), NULL);

  request->inlining = (PfoInline) CLAMP (g_variant_get_int32 (state), PFO_INLINE_DEFAULT, PFO_INLINE_SHOW);
  pfo_session_navigate (pfo_window_get_session (window), request);
}

static void
set_fold_recursion (GSimpleAction *action, GVariant *state, gpointer window)
{
  pfo_session_switch_filter_step (pfo_window_get_session (window),
                                  &(PfoFilterStep){ .kind = PFO_FILTER_FOLD_RECURSION }, g_variant_get_boolean (state));
}

static GSimpleAction *
find (PfoWindow *window, const char *name)
{
  return G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (window), name));
}

static void
update (PfoWindow *window)
{
  static const char *const need_runs[] = { "save",     "save-as",     "copy",     "search",        "page",
                                           "warnings", "exact-match", "inlining", "fold-recursion" };
  PfoSession *session = pfo_window_get_session (window);
  g_autoptr (PfoRequest) request = pfo_session_dup_request (session, NULL);
  g_autoptr (PfoFilter) filter = pfo_session_dup_filter (session);

  for (gsize i = 0; i < G_N_ELEMENTS (need_runs); i++)
    g_simple_action_set_enabled (find (window, need_runs[i]), pfo_session_get_study (session)->runs->len > 0);
  g_simple_action_set_enabled (find (window, "undo"), pfo_session_can_undo (session));
  g_simple_action_set_enabled (find (window, "redo"), pfo_session_can_redo (session));
  g_simple_action_set_enabled (find (window, "back"), pfo_session_can_go_back (session));
  g_simple_action_set_state (find (window, "exact-match"), g_variant_new_boolean (request->match == PFO_MATCH_EXACT));
  g_simple_action_set_state (find (window, "inlining"), g_variant_new_int32 (request->inlining));
  g_simple_action_set_state (find (window, "fold-recursion"),
                             g_variant_new_boolean (pfo_filter_find (filter, PFO_FILTER_FOLD_RECURSION) != NULL));
}

void
pfo_window_add_actions (PfoWindow *window)
{
  static const GActionEntry entries[] = {
    { "open", open_files },
    { "open-folder", open_folder },
    { "open-recent", open_recent, "s" },
    { "paste", paste },
    { "copy", copy },
    { "record", record },
    { "save", save },
    { "save-as", save_as },
    { "undo", undo },
    { "redo", redo },
    { "back", go_back },
    { "search", search },
    { "page", show_page, "s" },
    { "warnings", show_warnings },
    { "exact-match", NULL, NULL, "false", set_exact_match },
    { "inlining", NULL, "i", "0", set_inlining },
    { "fold-recursion", NULL, NULL, "false", set_fold_recursion },
  };
  PfoSession *session = pfo_window_get_session (window);

  g_action_map_add_action_entries (G_ACTION_MAP (window), entries, G_N_ELEMENTS (entries), window);
  pfo_share_add_actions (GTK_APPLICATION_WINDOW (window), session);
  g_signal_connect_object (session, "changed", G_CALLBACK (update), window, G_CONNECT_SWAPPED);
  update (window);
}
